//! Bringing out and putting away the instruments, the spotlight and the curtain.

use crate::editor::EditorState;
use crate::editor::instrument::{Instrument, InstrumentKind};

/// A new curtain leaves this fraction of the window showing.
const CURTAIN_START: f64 = 0.22;

/// Puts an instrument away if it can be seen and used, and otherwise brings it into view.
pub fn toggle_instrument(state: &mut EditorState, kind: InstrumentKind) {
    let visible = state.camera.visible();
    let fresh = Instrument::new(kind, visible.centre(), state.pixel_size());
    let has_usable_size = |instrument: &Instrument| (0.05..20.0).contains(&(instrument.size / fresh.size));
    match state.aids.instrument(kind).filter(has_usable_size) {
        Some(old) if old.handles(state.pixel_size()).iter().any(|(_, at)| visible.contains(*at)) => {
            state.aids.put_away(kind)
        }
        Some(old) => state.aids.put(Instrument { origin: fresh.origin, ..old }),
        None => state.aids.put(fresh),
    }
}

pub fn toggle_spotlight(state: &mut EditorState) {
    state.aids.spotlight = state.aids.spotlight.is_none().then(|| state.pointer_position());
}

pub fn toggle_curtain(state: &mut EditorState) {
    state.aids.curtain = state.aids.curtain.is_none().then_some(CURTAIN_START);
}
