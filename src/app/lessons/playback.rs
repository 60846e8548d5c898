//! A recording that is open in the window. The document's player shows it, and this keeps the sound and the camera
//! in step with that.

use std::sync::Arc;

use glam::DVec2;

use crate::app::presentation;
use crate::app::tab::Tab;
use crate::app::window::Window;
use crate::audio::Output;
use crate::document::DocumentId;
use crate::editor::EditorAction;
use crate::geometry::View;
use crate::i18n::tr;
use crate::ink::{Sweep, decimal_step, rounded};
use crate::input::{Button, Input, Phase, Pointer, TouchPhase};
use crate::jobs::{Job, Priority};
use crate::lesson::{Lesson, LessonError};
use crate::model::{Id, Item};
use crate::playback::Player;

/// A tap on a stroke plays from this many seconds before it, since people begin to speak before they write.
const LEAD_SECONDS: f64 = 1.0;
/// A press that moves less than this many pixels is a tap, and picks what is as near.
const TAP_PIXELS: f64 = 8.0;
/// The speaker is about this many seconds behind the samples that it has taken.
const SPEAKER_DELAY: f64 = 0.03;
/// The picture is moved to the sound when they are this many seconds apart.
const MAX_DRIFT: f64 = 0.04;

/// Where playing starts.
pub enum Start {
    Playing(f64),
    Paused(f64),
    /// Just before this item was made.
    Item(Arc<Item>),
}

pub struct Playback {
    pub document: DocumentId,
    pub recording: Id,
    loading: Option<(Job<Result<Lesson, LessonError>>, Start)>,
    /// The lesson that the document was given. Once the document has dropped it, playback has ended.
    lesson: Option<Arc<Lesson>>,
    pub speaker: Option<Output>,
    /// The speed that the speaker plays at, and how far it had come at the last update.
    sounding: Option<(f64, f64)>,
    /// The view that following the teacher last gave, and the window's size then.
    followed: Option<(View, DVec2)>,
    press: Option<DVec2>,
}

impl Playback {
    pub fn new(document: DocumentId, recording: Id) -> Self {
        Self {
            document,
            recording,
            loading: None,
            lesson: None,
            speaker: None,
            sounding: None,
            followed: None,
            press: None,
        }
    }

    /// Reads the recording as it is now, in the background, since that goes through the board's log.
    pub fn load(&mut self, tab: &Tab, start: Start) {
        let Some(recording) = tab.document.recording(self.recording).cloned() else { return };
        let board = tab.document.snapshot();
        let job =
            tab.document.jobs.pool.spawn(Priority::Interactive, move |_| Lesson::of(&recording, &board));
        self.loading = Some((job, start));
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Returns false once playback has ended.
    pub fn update(&mut self, tab: &mut Tab, window: &mut Window, is_simulating: bool) -> bool {
        let has_been_dropped = self.lesson.is_some() && tab.document.lesson.is_none();
        if tab.document.id() != self.document || has_been_dropped {
            return false;
        }
        if let Some(result) = self.loading.as_ref().and_then(|(job, _)| job.poll())
            && let Some((_, start)) = self.loading.take()
        {
            match result
                .map_err(|panicked| panicked.to_string())
                .and_then(|read| read.map_err(|error| error.to_string()))
            {
                Ok(lesson) => self.show(tab, window, lesson, start),
                Err(cause) => window.show_error(tr!("error-play-recording", cause = cause)),
            }
        }
        if let Some(player) = tab.document.replay.as_mut().filter(|_| self.lesson.is_some()) {
            self.follow_with_speaker(player, is_simulating);
            self.follow_with_camera(tab);
        }
        self.lesson.is_some() || self.is_loading()
    }

    /// Plays from when the item under a tap was made.
    pub fn watch_for_tap(&mut self, tab: &mut Tab, input: &Input) {
        let tap = match *input {
            Input::Pointer(Pointer { phase: Phase::Down(Button::Left), position, .. })
            | Input::Touch { phase: TouchPhase::Down, position, .. } => return self.press = Some(position),
            Input::Pointer(Pointer { phase: Phase::Up(Button::Left), position, .. })
            | Input::Touch { phase: TouchPhase::Up, position, .. } => {
                self.press.take().filter(|press| press.distance(position) < TAP_PIXELS)
            }
            _ => None,
        };
        let view = tab.state().camera.view();
        let (Some(pixel), Some(lesson), Some(player)) = (tap, &self.lesson, &mut tab.document.replay) else {
            return;
        };
        let sweep = Sweep { from: pixel, to: pixel, radius: TAP_PIXELS };
        let scene = lesson.script.versions.scene_after(lesson.script.finished_by(player.time()));
        let near = scene.visible_in([view.rect_to_board(sweep.bounds())]).into_iter().rev();
        let mut touched = near.filter(|item| !item.is_container() && item.geometry().touches(view, sweep));
        if let Some(time) = touched.find_map(|item| lesson.time_of(item)) {
            player.seek(time - LEAD_SECONDS);
            player.is_playing = true;
        }
    }

    fn show(&mut self, tab: &mut Tab, window: &mut Window, lesson: Lesson, start: Start) {
        let (time, is_playing) = match start {
            Start::Playing(time) => (time, true),
            Start::Paused(time) => (time, false),
            Start::Item(item) => match lesson.time_of(&item) {
                Some(time) => (time - LEAD_SECONDS, true),
                None => return window.ui.toast(tr!("toast-not-recorded")),
            },
        };
        let earlier = tab.document.playing_lesson().map(|(_, player)| (player.speed, player.follows));
        presentation::start_replay(tab, window, Box::new(Player::new(lesson.script.clone())));
        if let Some(player) = &mut tab.document.replay {
            (player.speed, player.follows) = earlier.unwrap_or((1.0, true));
            player.is_playing = is_playing;
            player.seek(time);
        }
        self.speaker = Output::new(lesson.sound.clone()).inspect_err(|error| log::warn!("{error}")).ok();
        self.sounding = None;
        self.lesson = Some(Arc::new(lesson));
        tab.document.lesson.clone_from(&self.lesson);
    }

    /// The speaker follows whatever the user does to the player. Otherwise the picture follows the sound, since a jump
    /// in that would be heard.
    fn follow_with_speaker(&mut self, player: &mut Player, is_simulating: bool) {
        let Some(speaker) = &self.speaker else { return };
        let has_jumped = player.take_jump();
        match self.sounding {
            _ if !player.is_playing || !is_simulating => {
                speaker.pause();
                self.sounding = None;
                return;
            }
            Some((speed, seconds)) if speed == player.speed && !has_jumped => {
                let heard = speaker.seconds() - SPEAKER_DELAY * speed;
                // A speaker that takes no samples, because there is none, must not hold the picture back.
                if speaker.seconds() != seconds && (heard - player.time()).abs() > MAX_DRIFT * speed {
                    player.seek(heard);
                    player.take_jump();
                }
            }
            _ => speaker.play(player.time(), player.speed),
        }
        self.sounding = Some((player.speed, speaker.seconds()));
    }

    /// Shows what the teacher saw, until the user moves the view.
    fn follow_with_camera(&mut self, tab: &mut Tab) {
        let camera = &tab.editor.state().camera;
        let (Some(lesson), Some(player)) = (&self.lesson, &mut tab.document.replay) else { return };
        let size = camera.viewport();
        player.follows &=
            self.followed.take().is_none_or(|(view, then)| view == camera.view() || then != size);
        if player.follows {
            let area = lesson.area_at(player.time());
            // Rounding errors in the zoom would make every frame of a pan need new tiles.
            let zoom = (size / area.size()).min_element();
            let view = View::pinned(area.centre(), size / 2.0, rounded(zoom, decimal_step(zoom * 1e-6)));
            if view != camera.view() {
                tab.send(EditorAction::JumpTo(view));
            }
            self.followed = Some((tab.state().camera.view(), size));
        }
    }
}
