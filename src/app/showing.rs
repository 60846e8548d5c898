//! Replaying the board and presenting it. Each puts the panels away and takes some of the keys.

use std::time::Duration;

use glam::DVec2;

use super::errands::Done;
use super::recording::Cue;
use super::{App, Request};
use crate::editor::{Command, Edit, Filing, Order, Tool};
use crate::geometry::{Rect, View};
use crate::input::{Chord, Input, Key, Phase, Pointer, TouchPhase};
use crate::model::Scene;
use crate::playback::{Control, Player, Script};
use crate::ui::{Action, Show};

/// The camera goes after a pen that is outside this share of the window.
const FOLLOWED_SHARE: f64 = 0.7;

pub enum Showing {
    Replay(Box<Player>),
    Slides { number: usize, is_blank: bool },
}

impl Showing {
    pub fn summary(&self, scene: &Scene) -> Show<'_> {
        match self {
            Self::Replay(player) => Show::Replay(player),
            Self::Slides { number, .. } => Show::Slides(*number, scene.slides().len()),
        }
    }
}

impl App {
    pub(super) fn toggle_replay(&mut self) {
        if matches!(self.end_show(), Some(Showing::Replay(_))) {
            return;
        }
        self.cue(self.now, Cue::End);
        // One figure has no drawing to show, and is most likely selected only because it was just made.
        let is_one_figure =
            matches!(self.editor.selected(), [only] if only.stroke().is_none() && !only.is_container());
        let board = &self.editor.space.board;
        let (scene, revision) =
            (if is_one_figure { board.scene().clone() } else { self.editor.subject() }, board.revision());
        if scene.visible_bounds().is_empty() {
            return self.ui.say("There is nothing to replay yet");
        }
        self.long_errands.run(move || Ok(Done::Scripted(Script::of(&scene), revision)));
    }

    pub(super) fn begin_replay(&mut self, script: Script) {
        self.end_show();
        self.cue(self.now, Cue::End);
        self.cue(self.now, Cue::Order(Order::Command(Command::Edit(Edit::Cancel))));
        self.cue(self.now, Cue::Order(Order::ViewOnly(true)));
        let begins_unseen =
            script.pen_at(0.0).is_some_and(|pen| !self.editor.space.camera.visible().contains(pen));
        let mut player = Player::new(script);
        player.follows = begins_unseen;
        self.showing = Some(Showing::Replay(Box::new(player)));
        self.note_damage();
        self.stage.clear();
    }

    pub(super) fn toggle_presenting(&mut self) {
        if matches!(self.end_show(), Some(Showing::Slides { .. })) {
            return;
        }
        let slides = self.editor.space.board.scene().slides();
        let selected =
            slides.iter().position(|slide| self.editor.selected().iter().any(|item| item.id == slide.id));
        let visible = self.editor.space.camera.visible();
        let in_view: Vec<usize> =
            (0..slides.len()).filter(|&slide| visible.contains(slides[slide].bounds.centre())).collect();
        let selected = selected.or(if let [only] = in_view[..] { Some(only) } else { None });
        if slides.is_empty() {
            self.ui.say("With no frames or pages for slides, the whole board is shown");
        }
        if self.editor.kit.pen().is_none() && self.editor.kit.tool != Tool::Laser {
            self.cue(self.now, Cue::Order(Order::Command(Command::Tool(Tool::Pen))));
        }
        (self.showing, self.shows_overlay, self.pace.paused) =
            (Some(Showing::Slides { number: 0, is_blank: false }), false, false);
        self.requests.push(Request::HoldFullScreen(true));
        self.go_to_slide(selected.unwrap_or(0), Order::Fly);
    }

    /// Answers what was showing.
    pub(super) fn end_show(&mut self) -> Option<Showing> {
        match self.showing {
            Some(Showing::Replay(_)) => {
                self.cue(self.now, Cue::Order(Order::ViewOnly(self.document.refusal.is_some())));
                self.stage.invalidate();
            }
            Some(Showing::Slides { .. }) => self.requests.push(Request::HoldFullScreen(false)),
            None => {}
        }
        self.showing.take()
    }

    /// A number past the end means the last.
    pub(super) fn go_to_slide(&mut self, wanted: usize, travel: fn(View) -> Order) {
        let Some(Showing::Slides { number, is_blank }) = &mut self.showing else { return };
        let (slides, camera) = (self.editor.space.board.scene().slides(), &self.editor.space.camera);
        (*number, *is_blank) = (wanted.min(slides.len().saturating_sub(1)), false);
        let view = slides
            .get(*number)
            .map(|slide| camera.framing(Rect::enclosing(slide.geometry().outline()), DVec2::ZERO))
            .or(self.editor.view_of_all());
        view.into_iter().for_each(|view| self.cue(self.now, Cue::Order(travel(view))));
    }

    /// A press on a blank screen brings the slide back, and must not write unseen. Answers whether it did.
    pub(super) fn unblank_on(&mut self, input: &Input) -> bool {
        let is_press = matches!(
            input,
            Input::Pointer(Pointer { phase: Phase::Down(_), .. })
                | Input::Touch { phase: TouchPhase::Down, .. }
        );
        if let Some(Showing::Slides { is_blank, .. }) = &mut self.showing
            && is_press
        {
            std::mem::take(is_blank)
        } else {
            false
        }
    }

    /// Answers whether the show took the key.
    pub(super) fn show_takes(&mut self, at: Duration, chord: Chord) -> bool {
        let (command, key) = (
            self.keymap.command(chord),
            Some(chord.key).filter(|_| !chord.modifiers.ctrl && !chord.modifiers.alt),
        );
        let action = match (&mut self.showing, key) {
            (None, _) => return false,
            (Some(Showing::Slides { is_blank, .. }), Some(key @ (Key::Char('b' | '.') | Key::Escape)))
                if *is_blank || key != Key::Escape =>
            {
                *is_blank ^= true;
                return true;
            }
            (Some(_), Some(Key::Escape)) if !self.editor.is_busy() => return self.end_show().is_some(),
            (Some(Showing::Slides { number, .. }), key) => Action::Slide(match key {
                Some(Key::Right | Key::Down | Key::PageDown | Key::Space | Key::Enter) => *number + 1,
                Some(Key::Left | Key::Up | Key::PageUp | Key::Backspace) => number.saturating_sub(1),
                Some(Key::Home) => 0,
                Some(Key::End) => usize::MAX,
                // Clickers send F5.
                _ => return matches!(command, Some(Command::Debug(_))),
            }),
            (Some(Showing::Replay(_)), key) => Action::Playback(match key {
                Some(Key::Space) => Control::PlayOrPause,
                Some(Key::Left) => Control::StepBack,
                Some(Key::Right) => Control::StepForward,
                Some(Key::Up) => Control::Faster,
                Some(Key::Down) => Control::Slower,
                Some(key @ (Key::Home | Key::End)) => Control::Seek(f64::from(key == Key::End)),
                Some(Key::Char('l')) => Control::Loop,
                Some(Key::Char('f')) => Control::Follow,
                _ => return !command.is_some_and(suits_a_replay),
            }),
        };
        self.act(at, action);
        true
    }

    pub(super) fn tick_show(&mut self, dt: f64) {
        let Some(Showing::Replay(player)) = &mut self.showing else { return };
        player.step(dt);
        let camera = &self.editor.space.camera;
        let middle = Rect::centred(camera.visible().centre(), camera.visible().size() * FOLLOWED_SHARE);
        if let Some(pen) = (player.is_playing && self.editor.is_resting())
            .then(|| player.followed_point())
            .flatten()
            .filter(|&pen| !middle.contains(pen))
        {
            self.cue(self.now, Cue::Order(Order::Fly(camera.centred_on(pen, camera.view().zoom))));
        }
    }
}

fn suits_a_replay(command: Command) -> bool {
    use Command::{Debug, File, FullScreen, Present, Replay, Tool as Take, View};
    matches!(
        command,
        View(_)
            | Debug(_)
            | Replay
            | Present
            | FullScreen
            | File(Filing::Quit | Filing::Export)
            | Take(Tool::Laser | Tool::Hand)
    )
}
