//! The recording that the user has opened: its playback, its panels and its edits.

use super::edits::{Edit, EditStacks};
use super::playback::{Playback, Start};
use crate::app::tab::Tab;
use crate::app::window::Window;
use crate::commands::{self, Command};
use crate::history::Direction;
use crate::i18n::tr;
use crate::input::{Chord, Key};
use crate::model::Id;
use crate::playback::Player;
use crate::recording::{Caption, Details, Recording};
use crate::store::RecordingEdit;
use crate::ui::{LessonAction, PlayerModel};

const SPEEDS: [f64; 7] = [0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0];
const SKIP_SECONDS: f64 = 5.0;
/// A cut takes at least this many seconds, and leaves at least as many.
const MIN_CUT_SECONDS: f64 = 0.1;

pub struct OpenRecording {
    pub playback: Playback,
    captions: Vec<(usize, Caption)>,
    edits: EditStacks,
    shows_transcript: bool,
    is_cutting: bool,
    cut_mark: Option<f64>,
}

impl OpenRecording {
    pub fn new(tab: &Tab, recording: Id, start: Start) -> Self {
        let mut open = Self {
            playback: Playback::new(tab.document.id(), recording),
            captions: Vec::new(),
            edits: EditStacks::default(),
            shows_transcript: false,
            is_cutting: false,
            cut_mark: None,
        };
        open.playback.load(tab, start);
        open.read_captions(tab);
        open
    }

    pub fn read_captions(&mut self, tab: &Tab) {
        self.captions = tab
            .document
            .recording(self.playback.recording)
            .map(Recording::edited_captions)
            .unwrap_or_default();
    }

    pub fn model<'a>(&'a self, tab: &'a Tab) -> Option<PlayerModel<'a>> {
        let recording =
            tab.document.recording(self.playback.recording).filter(|_| tab.document.lesson.is_some())?;
        let Self { ref captions, shows_transcript, is_cutting, cut_mark, .. } = *self;
        let [can_undo, can_redo] =
            [Direction::Undo, Direction::Redo].map(|step| self.edits.can_step(step, &recording.details));
        Some(PlayerModel { recording, captions, shows_transcript, is_cutting, cut_mark, can_undo, can_redo })
    }

    /// Returns what a key does here, if that differs from what it does in a replay. `command` is what it is bound to.
    pub fn action_for(chord: Chord, command: Option<&Command>) -> Option<LessonAction> {
        Some(match chord.key {
            _ if command == Some(commands::UNDO) => LessonAction::Step(Direction::Undo),
            _ if command == Some(commands::REDO) => LessonAction::Step(Direction::Redo),
            _ if chord.modifiers.ctrl || chord.modifiers.alt => return None,
            Key::Left => LessonAction::Skip(-SKIP_SECONDS),
            Key::Right => LessonAction::Skip(SKIP_SECONDS),
            Key::Up => LessonAction::ChangeSpeed(1),
            Key::Down => LessonAction::ChangeSpeed(-1),
            Key::Char('c') => LessonAction::ToggleTranscript,
            Key::Char('[') => LessonAction::TrimStart,
            Key::Char(']') => LessonAction::TrimEnd,
            Key::Char('x') => LessonAction::Cut,
            _ => return None,
        })
    }

    pub fn perform(&mut self, action: LessonAction, tab: &mut Tab, window: &mut Window) {
        // Until an edit has been read back, the player's times are not the recording's.
        let Some(player) = tab.document.replay.as_deref_mut().filter(|_| !self.playback.is_loading()) else {
            return;
        };
        let time = player.time();
        let length = player.length();
        match action {
            LessonAction::Skip(seconds) => player.seek(time + seconds),
            LessonAction::ChangeSpeed(steps) => change_speed(player, steps),
            LessonAction::ToggleTranscript => self.shows_transcript ^= true,
            LessonAction::ToggleCutting => {
                self.is_cutting ^= true;
                self.cut_mark = None;
            }
            LessonAction::TrimStart => self.cut(tab, window, [0.0, time], length),
            LessonAction::TrimEnd => self.cut(tab, window, [time, length], length),
            LessonAction::Cut => match self.cut_mark.take() {
                Some(mark) => self.cut(tab, window, [mark.min(time), mark.max(time)], length),
                None => {
                    self.is_cutting = true;
                    self.cut_mark = Some(time);
                }
            },
            LessonAction::Step(direction) => {
                self.edit(tab, time, |edits, details| edits.step(direction, details))
            }
            LessonAction::SetCaption(index, text) => {
                self.edit(tab, time, |edits, details| edits.apply(Edit::Caption(index, text), details))
            }
            _ => {}
        }
    }

    fn cut(&mut self, tab: &mut Tab, window: &mut Window, [from, to]: [f64; 2], length: f64) {
        if !(MIN_CUT_SECONDS..=length - MIN_CUT_SECONDS).contains(&(to - from)) {
            return window.ui.toast(tr!("toast-nothing-to-cut"));
        }
        self.is_cutting = true;
        self.edit(tab, from, |edits, details| {
            let mut cuts = details.cuts.clone();
            cuts.add(from..to);
            edits.apply(Edit::Cuts(cuts), details);
        });
    }

    /// Changes the recording. If that changes its cuts, playback waits at what was the time `resume_at`.
    fn edit(&mut self, tab: &mut Tab, resume_at: f64, change: impl FnOnce(&mut EditStacks, &mut Details)) {
        let id = self.playback.recording;
        let Some(recording) = tab.document.recording(id).filter(|_| tab.document.file.refusal().is_none())
        else {
            return;
        };
        let before = recording.details.cuts.clone();
        let mut details = recording.details.clone();
        change(&mut self.edits, &mut details);
        let start = (details.cuts != before)
            .then(|| Start::Paused(details.cuts.edited_time(before.recorded_time(resume_at))));
        tab.document.edit_recordings(RecordingEdit::SetDetails(id, details));
        self.read_captions(tab);
        if let Some(start) = start {
            self.cut_mark = None;
            self.playback.load(tab, start);
        }
    }
}

fn change_speed(player: &mut Player, steps: isize) {
    let index = SPEEDS.partition_point(|&speed| speed < player.speed).saturating_add_signed(steps);
    player.speed = SPEEDS[index.min(SPEEDS.len() - 1)];
}
