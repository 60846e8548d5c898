//! Bringing out and putting away the instruments, the spotlight and the curtain.

use glam::{DVec2, dvec2};

use super::pages;
use crate::aids::{Instrument, InstrumentKind};
use crate::editor::{EditorEvent, EditorState};

/// A new curtain leaves this fraction of the window showing.
const CURTAIN_START: f64 = 0.22;
/// The pixels that the panels take of the window, and those that the largest instrument needs.
const PANEL_ROOM: DVec2 = dvec2(360.0, 220.0);
const ROOM_NEEDED: DVec2 = dvec2(620.0, 360.0);

/// Puts an instrument away if it can be seen and used, and otherwise brings it into view.
pub fn toggle_instrument(state: &mut EditorState, kind: InstrumentKind) {
    let visible = state.camera.visible();
    let viewport = state.camera.viewport();
    let page = pages::current(state)
        .map(|(page, _)| page.bounds.intersection(visible))
        .filter(|page| page.contains(visible.centre()));
    // It is smaller, and lower, where the panels or a narrow page leave less room.
    let room = (viewport - PANEL_ROOM)
        .min(page.map_or(viewport, |page| viewport.with_x(page.size().x / state.pixel_size())));
    let factor = (room / ROOM_NEEDED).min_element().clamp(0.5, 1.0);
    let centre = visible.centre() + DVec2::Y * (ROOM_NEEDED.y - room.y).max(0.0) * state.pixel_size();
    let fresh = Instrument::new(
        kind,
        centre.with_x(page.map_or(centre.x, |page| page.centre().x)),
        factor * state.pixel_size(),
    );
    let has_usable_size = |instrument: &Instrument| (0.05..20.0).contains(&(instrument.size / fresh.size));
    match state.aids.instrument(kind).filter(has_usable_size) {
        Some(old) if old.handles(state.pixel_size()).iter().any(|(_, at)| visible.contains(*at)) => {
            state.aids.put_away(kind)
        }
        Some(old) if kind == InstrumentKind::Compass => {
            state.aids.put(Instrument { size: old.size, ..fresh })
        }
        _ => state.aids.put(fresh),
    }
}

pub fn toggle_spotlight(state: &mut EditorState) {
    state.aids.spotlight = state.aids.spotlight.is_none().then(|| state.pointer_position());
}

pub fn toggle_curtain(state: &mut EditorState) {
    state.aids.curtain = state.aids.curtain.is_none().then_some(CURTAIN_START);
}

/// Asks to hear what was said as the oldest of the selected items was made.
pub fn play_from_selection(state: &mut EditorState) {
    let oldest = state.selection.items().iter().min_by_key(|item| item.created).cloned();
    state.events.extend(oldest.map(EditorEvent::Listen));
}
