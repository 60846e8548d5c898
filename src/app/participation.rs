//! A tab's part in a shared board: what it takes from the other people, and what it shows them.

use std::time::Duration;

use super::log_event::LogEvent;
use super::tab::Tab;
use super::window::Window;
use crate::editor::EditorAction;
use crate::i18n::tr;
use crate::sharing::{Connection, LiveInk, Presence, Role, Session, SharingError};

/// Takes in the others' work, and any change of role.
pub fn receive(tab: &mut Tab, window: &mut Window) {
    let Some(session) = &tab.document.session else { return };
    let role = session.status().role;
    if role != session.role() {
        // What the user has begun is kept, and reaches the others once they may edit again.
        tab.send(LogEvent::Interrupt);
        if let Some(session) = &mut tab.document.session {
            session.accept_role();
        }
        tab.send(EditorAction::ViewOnly(tab.document.is_read_only() || tab.document.replay.is_some()));
        window.ui.toast(tr!(if role == Role::Viewer { "toast-now-viewer" } else { "toast-now-editor" }));
    }
    let is_inking = tab.editor.unfinished().stroke.is_some();
    // A replay's tiles are of an earlier board, and changes to the present one must not be painted on them.
    let is_replaying = tab.document.replay.is_some() || tab.document.jobs.is_preparing_replay();
    let is_due = !is_inking || tab.now >= tab.received_at + interval_while_inking(tab);
    if !is_replaying && is_due {
        tab.received_at = tab.now;
        tab.editor.set_time(tab.now);
        tab.editor.receive(&mut tab.document);
    }
    if start_saving_if_unsent(tab) {
        window.ui.toast(tr!("toast-keeping-shared-board"));
    }
}

/// While the user writes, the others' work is shown only this often, so that the user's own ink keeps up with the pen.
/// Showing it takes longer the more of them are drawing.
fn interval_while_inking(tab: &Tab) -> Duration {
    let drawing = tab.document.people().iter().filter(|person| person.stroke.is_some()).count();
    Duration::from_millis((10 * drawing as u64).clamp(100, 300))
}

/// Moves the view to that of whoever is being followed.
pub fn follow(tab: &mut Tab, window: &mut Window) {
    if let Some(summoner) = tab.following.follow_summoner(tab.document.people()) {
        window.ui.toast(tr!("toast-summoned", name = summoner.name()));
    }
    if let Some((area, view)) = tab.following.next_view(tab.document.people(), &tab.editor.state().camera)
        && !tab.editor.has_gesture()
    {
        tab.send(EditorAction::JumpTo(view));
        tab.following.note_shown(area, &tab.editor.state().camera);
    }
}

/// Returns what the others see of the user, in the tab that shows.
pub fn presence(tab: &Tab) -> Presence {
    let state = tab.state();
    let view = state.camera.view();
    let area = state.camera.visible();
    let aids = state.shown_aids(view, None);
    let mut presence = Presence {
        cursor: Some(view.to_board(state.pointer_position())),
        // Two people who followed each other would push each other's views ever wider.
        view: tab.following.leader().is_none().then_some([area.min, area.max]),
        ink: tab.editor.wet_stroke().map(LiveInk::of),
        curtain: aids.curtain_top,
        spotlight: aids.spotlight.map(|centre| (centre, aids.spotlight_radius())),
        ..Presence::default()
    };
    presence.set_laser(&state.laser_points());
    presence
}

/// Disconnects, with all that either side has done. With `ends_room`, the links stop working too.
pub fn stop(tab: &mut Tab, ends_room: bool) -> Result<(), SharingError> {
    tab.finish_large_edit(Duration::MAX);
    let Some(session) = &mut tab.document.session else { return Ok(()) };
    let outcome = session.stop(ends_room);
    tab.editor.receive(&mut tab.document);
    start_saving_if_unsent(tab);
    tab.document.session = None;
    tab.following = Default::default();
    outcome
}

/// A joined board is not saved, unless it has work that nobody else has. Returns whether saving has just begun.
fn start_saving_if_unsent(tab: &mut Tab) -> bool {
    let document = &mut tab.document;
    let status = document.session.as_ref().filter(|_| document.file.is_scratch()).map(Session::status);
    let is_stranded = status.is_some_and(|status| {
        status.has_unsent_edits && matches!(status.connection, Connection::Offline(_) | Connection::Ended(_))
    });
    if is_stranded {
        document.file.keep_as(tr!("name-copy", name = document.file.name()));
    }
    is_stranded
}
