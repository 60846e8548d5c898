//! Replaying the board, going through its history, and presenting it as a slideshow. Each hides the panels and takes some of the keys.

use super::Request;
use super::log_event::LogEvent;
use super::tab::{Slideshow, Tab};
use super::window::Window;
use crate::commands::{self, Command, Section};
use crate::editor::actions::view;
use crate::editor::{EditorAction, Tool};
use crate::geometry::{Rect, View};
use crate::i18n::tr;
use crate::input::{Chord, Input, Key, Phase, Pointer, TouchPhase};
use crate::playback::{Control, Player};
use crate::ui::Presentation;

/// The camera follows a pen that leaves this fraction of the window.
const FOLLOWED_FRACTION: f64 = 0.7;

pub fn current(tab: &Tab) -> Option<Presentation<'_>> {
    let slideshow = || {
        Some(Presentation::Slideshow {
            index: tab.slideshow?.index,
            count: tab.state().scene().slides().len(),
        })
    };
    tab.document.replay.as_deref().map(Presentation::Replay).or_else(slideshow)
}

/// Ends any replay or slideshow, including a replay that is still being prepared.
pub fn end(tab: &mut Tab, window: &mut Window) {
    tab.document.jobs.cancel_replay();
    tab.document.lesson = None;
    if tab.document.replay.take().is_some() {
        tab.send(EditorAction::ViewOnly(tab.document.is_read_only()));
        tab.view.invalidate();
    }
    if let Some(Slideshow { index, .. }) = tab.slideshow.take() {
        tab.last_slide =
            tab.state().scene().slides().get(index).map(|slide| (slide.bounds, tab.state().camera.view()));
        window.requests.push(Request::HoldFullScreen(false));
    }
}

pub fn toggle_replay(tab: &mut Tab, window: &mut Window) {
    let was_replaying = tab.document.replay.is_some();
    end(tab, window);
    if was_replaying {
        return;
    }
    tab.send(LogEvent::Interrupt);
    // A single figure has no drawing to show, and is most likely selected only because it was just made.
    let is_one_figure =
        tab.state().selection.single().is_some_and(|item| item.figure().is_some() && !item.is_container());
    let scene = if is_one_figure { tab.state().scene().clone() } else { tab.selection_or_board() };
    if scene.visible_bounds().is_empty() && tab.document.history().numbers().is_empty() {
        return window.ui.toast(tr!("toast-nothing-to-replay"));
    }
    let is_whole = is_one_figure || tab.state().selection.is_empty();
    let area = if is_whole { Rect::EVERYTHING } else { scene.bounds() };
    let board = tab.document.snapshot();
    let revision = tab.document.revision();
    tab.document.jobs.prepare_replay(move || Player::replay(&scene, area, &board), revision);
}

pub fn toggle_history(tab: &mut Tab, window: &mut Window) {
    let was_showing = history_view(tab).is_some();
    end(tab, window);
    if !was_showing {
        tab.send(LogEvent::Interrupt);
        let board = tab.document.snapshot();
        let revision = tab.document.revision();
        tab.document.jobs.prepare_replay(move || Player::history(&board), revision);
    }
}

/// Returns the player of the history view, if that is showing.
pub fn history_view(tab: &Tab) -> Option<&Player> {
    tab.document.replay.as_deref().filter(|player| player.position_in_history().is_some())
}

/// Leaves the history view, and puts the board back as it was before the entry with this number.
pub fn restore(tab: &mut Tab, window: &mut Window, number: u64) {
    end(tab, window);
    let revision = tab.document.revision();
    tab.send(EditorAction::Restore(number));
    if tab.document.revision() != revision {
        window.ui.toast(tr!("toast-restored"));
    }
}

pub fn start_replay(tab: &mut Tab, window: &mut Window, mut player: Box<Player>) {
    end(tab, window);
    tab.send(LogEvent::Interrupt);
    tab.send(commands::CANCEL);
    tab.send(EditorAction::ViewOnly(true));
    let starts_out_of_view =
        player.first_point().is_some_and(|pen| !tab.state().camera.visible().contains(pen));
    player.follows = starts_out_of_view && player.is_playing;
    tab.document.replay = Some(player);
    tab.view.apply_damage(&mut tab.editor);
    tab.view.clear();
}

/// Runs one fixed step of any replay, and keeps its pen in view if it is set to.
pub fn tick(tab: &mut Tab, dt: f64) {
    let Some(player) = &mut tab.document.replay else { return };
    player.step(dt);
    let camera = &tab.editor.state().camera;
    let middle = Rect::centred(camera.visible().centre(), camera.visible().size() * FOLLOWED_FRACTION);
    // A lesson follows the teacher's view instead.
    if player.is_playing
        && tab.document.lesson.is_none()
        && tab.editor.is_resting()
        && let Some(pen) = player.followed_point().filter(|&pen| !middle.contains(pen))
    {
        tab.send(EditorAction::FlyTo(camera.centred_on(pen, camera.view().zoom)));
    }
}

pub fn toggle_slideshow(tab: &mut Tab, window: &mut Window) {
    let was_presenting = tab.slideshow.is_some();
    end(tab, window);
    if was_presenting {
        return;
    }
    let state = tab.state();
    let slides = state.scene().slides();
    let selected = slides.iter().position(|slide| state.selection.contains(slide.id));
    let in_view: Vec<usize> = (0..slides.len())
        .filter(|&index| state.camera.visible().contains(slides[index].bounds.centre()))
        .collect();
    let first = selected.or(if let [only] = in_view[..] { Some(only) } else { None });
    if slides.is_empty() {
        window.ui.toast(tr!("toast-no-slides"));
    }
    if state.tools.pen().is_none() && state.tools.tool != Tool::Laser {
        tab.send(commands::PEN);
    }
    tab.slideshow = Some(Slideshow::default());
    window.requests.push(Request::HoldFullScreen(true));
    go_to_slide(tab, first.unwrap_or(0), EditorAction::FlyTo);
}

/// Shows the slide with this index, or the last if there are fewer. `travel` flies or jumps there.
pub fn go_to_slide(tab: &mut Tab, index: usize, travel: fn(View) -> EditorAction) {
    let Some(slideshow) = &mut tab.slideshow else { return };
    let state = tab.editor.state();
    let slides = state.scene().slides();
    *slideshow = Slideshow { index: index.min(slides.len().saturating_sub(1)), is_blank: false };
    let view = match slides.get(slideshow.index) {
        Some(slide) => Some(state.camera.filling(Rect::enclosing(slide.geometry().outline()))),
        None => view::fitting_all(state),
    };
    if let Some(view) = view {
        tab.send(travel(view));
    }
}

/// Adds a blank slide after the present one, and goes to it.
pub fn add_slide(tab: &mut Tab) {
    if let Some(Slideshow { index, .. }) = tab.slideshow {
        tab.send(EditorAction::AddSlide(index));
        go_to_slide(tab, index + 1, EditorAction::FlyTo);
    }
}

/// Brings the slide back if `input` is a press on a blank screen, which must not draw unseen. Returns whether it was.
pub fn unblank(tab: &mut Tab, input: &Input) -> bool {
    let is_press = matches!(
        input,
        Input::Pointer(Pointer { phase: Phase::Down(_), .. }) | Input::Touch { phase: TouchPhase::Down, .. }
    );
    is_press && tab.slideshow.as_mut().is_some_and(|slideshow| std::mem::take(&mut slideshow.is_blank))
}

/// Offers a key to the replay or slideshow, given the `command` that it is bound to. Returns whether it was taken.
pub fn handle_key(tab: &mut Tab, window: &mut Window, chord: Chord, command: Option<&Command>) -> bool {
    let key = Some(chord.key).filter(|_| !chord.modifiers.ctrl && !chord.modifiers.alt);
    match (&mut tab.slideshow, &mut tab.document.replay, key) {
        (None, None, _) => return false,
        (Some(slideshow), _, Some(Key::Char('b' | '.'))) => slideshow.is_blank ^= true,
        (Some(slideshow), _, Some(Key::Escape)) if slideshow.is_blank => slideshow.is_blank = false,
        (_, _, Some(Key::Escape)) if tab.editor.state().aids.spotlight.is_some() => return false,
        (_, _, Some(Key::Escape)) if !tab.editor.has_gesture() => end(tab, window),
        (Some(slideshow), _, key) => match key.and_then(|key| slide_for(key, slideshow.index)) {
            Some(index) => go_to_slide(tab, index, EditorAction::FlyTo),
            // A presenter's remote control sends F5, which must not pause the simulation.
            None => return command.is_some_and(|command| command.section == Section::Debug),
        },
        (None, Some(player), Some(Key::Enter)) if let Some(position) = player.position_in_history() => {
            if !tab.document.is_read_only() {
                restore(tab, window, position.next_entry);
            }
        }
        (None, Some(player), _)
            if player.position_in_history().is_some() && command == Some(commands::SAVE_COPY) =>
        {
            return false;
        }
        (None, Some(player), key) => match key.and_then(replay_control_for) {
            Some(control) => player.control(control),
            None if tab.document.lesson.is_some() && command == Some(commands::FIND) => return false,
            None => return !command.is_some_and(|command| command.works_in_replay),
        },
    }
    true
}

fn slide_for(key: Key, current: usize) -> Option<usize> {
    match key {
        Key::Right | Key::Down | Key::PageDown | Key::Space | Key::Enter => Some(current + 1),
        Key::Left | Key::Up | Key::PageUp | Key::Backspace => Some(current.saturating_sub(1)),
        Key::Home => Some(0),
        Key::End => Some(usize::MAX),
        _ => None,
    }
}

fn replay_control_for(key: Key) -> Option<Control> {
    Some(match key {
        Key::Space => Control::PlayOrPause,
        Key::Left => Control::StepBack,
        Key::Right => Control::StepForward,
        Key::Up => Control::Faster,
        Key::Down => Control::Slower,
        Key::Home => Control::Seek(0.0),
        Key::End => Control::Seek(1.0),
        Key::Char('l') => Control::Loop,
        Key::Char('f') => Control::Follow,
        _ => return None,
    })
}
