//! Runs the fixed steps that are due, and says when the next frame is needed.

use std::time::Duration;

use super::Wake;
use super::dispatcher::perform_all;
use super::log_event::LogEvent;
use super::workspace::Workspace;

/// How often the progress of a job is drawn again.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

/// Runs the ticks, and any events of a log that is being played, up to `instant`.
pub fn run_until(workspace: &mut Workspace, instant: Duration) {
    while workspace.is_simulating()
        && let Some((at, ticks)) = workspace.tabs.active().log.peek().filter(|(at, _)| *at <= instant)
    {
        step_to(workspace, at);
        while workspace.tabs.active().log.ticks < ticks && !workspace.tabs.active().editor.is_resting() {
            tick(workspace);
        }
        workspace.tabs.active_mut().play_next();
        workspace.handle_editor_events();
    }
    step_to(workspace, instant);
}

/// Returns when the next frame is needed, if no event comes first.
pub fn wake(workspace: &Workspace) -> Wake {
    let Workspace { tabs, window, clock, library, lessons, handwriting, now, .. } = workspace;
    let is_simulating = workspace.is_simulating();
    let is_animating =
        clock.shows_overlay || workspace.is_opening() || (is_simulating && !workspace.is_resting());
    if clock.never_idles || (is_animating && !window.is_minimised) {
        return Wake::NextFrame;
    }
    let deadlines = [
        tabs.active().log.peek().filter(|_| is_simulating).map(|(at, _)| at),
        workspace.has_task().then(|| *now + PROGRESS_INTERVAL),
        window.timer.as_ref().and_then(|timer| timer.deadline(*now)),
        library.deadline(),
        lessons.deadline(),
        handwriting.deadline(),
    ];
    let file_deadlines = tabs.iter().map(|tab| tab.document.file.deadline(*now));
    file_deadlines.chain(deadlines).flatten().min().map_or(Wake::OnEvent, Wake::At)
}

fn step_to(workspace: &mut Workspace, instant: Duration) {
    workspace.tabs.set_time(instant);
    if !workspace.is_simulating() {
        return workspace.clock.timeline.hold_until(instant);
    }
    if workspace.is_resting() && !workspace.clock.never_idles && !workspace.clock.shows_overlay {
        return workspace.clock.timeline.skip_to(instant);
    }
    let timeline = &mut workspace.clock.timeline;
    let dropped_before = timeline.step.dropped();
    let ticks = timeline.advance_to(instant, workspace.now);
    let dropped = timeline.step.dropped() - dropped_before;
    if !dropped.is_zero() {
        workspace.tabs.active_mut().log.record(instant, &LogEvent::Dropped(dropped.as_micros() as u64));
    }
    for _ in 0..ticks {
        // A tick can open a menu, and the rest are then not due.
        if workspace.is_simulating() {
            tick(workspace);
        }
    }
}

fn tick(workspace: &mut Workspace) {
    let actions = workspace.tick();
    perform_all(workspace, actions);
}
