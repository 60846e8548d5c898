//! All that the interface is told about the program.

use std::path::Path;

use lucide_icons::Icon;
use rustc_hash::FxHashMap;

use super::widget::{Tone, Visual, Widget};
use super::{Action, Leader};
use crate::commands::{Command, Keymap};
use crate::document::{Document, SaveStatus};
use crate::editor::actions::styling;
use crate::editor::{Editor, EditorState};
use crate::geometry::View;
use crate::library::{Hit, Listing, ShapeEntry, ThumbnailKey};
use crate::model::{Color, ColorRole, Id, StyleProperty};
use crate::playback::Player;
use crate::recognition::handwriting::InkLine;
use crate::recording::{Caption, Recording};
use crate::render::{Picture, Thumbnail};
use crate::search::{Excerpt, PdfIndex};
use crate::sharing::{LinkKind, RelayAddress, Status};

pub struct ViewModel<'a> {
    pub editor: &'a Editor,
    pub document: &'a Document,
    pub keymap: &'a Keymap,
    /// The view as it is drawn, in logical pixels.
    pub view: View,
    pub save_status: SaveStatus,
    pub banners: Vec<Banner>,
    pub task: Option<Task>,
    pub presentation: Option<Presentation<'a>>,
    /// The export dialog's preview and a line that describes it, or else why there can be none.
    pub export_preview: Option<&'a Result<(Picture, String), String>>,
    /// The text of the board's PDFs, once it has been read for the find bar.
    pub pdf_index: Option<&'a PdfIndex>,
    /// The thumbnails that have been drawn for the sidebar.
    pub page_pictures: &'a FxHashMap<Id, Picture>,
    /// The outlines of the board's PDFs, once they have been read for the sidebar.
    pub outline: Option<&'a [OutlineRow]>,
    /// The library, once it has been listed for its dialog.
    pub library: Option<LibraryModel<'a>>,
    /// The shape library, once it has been read for its panel.
    pub shapes: Option<&'a [ShapeEntry]>,
    pub tabs: Vec<TabLabel<'a>>,
    pub active_tab: usize,
    pub thumbnail: Option<&'a Thumbnail>,
    pub debug_info: Option<DebugInfo>,
    /// What the audience window shows, if it is open.
    pub audience: Option<AudienceMode>,
    pub timer: Option<TimerModel>,
    pub is_welcoming: bool,
    pub handwriting: HandwritingModel<'a>,
    pub lessons: LessonModel<'a>,
    pub sharing: SharingModel<'a>,
}

impl ViewModel<'_> {
    pub(super) fn state(&self) -> &EditorState {
        self.editor.state()
    }

    pub(super) fn is_enabled(&self, command: &Command) -> bool {
        command.is_enabled(self.editor, self.document)
    }

    /// Makes an icon button for a command.
    pub(super) fn icon_button(&self, command: &'static Command) -> Widget {
        let icon = Widget::new(Visual::Icon(command.icon.unwrap_or(Icon::Circle).into(), Tone::Plain));
        icon.on_press(command.name, command).tooltip(self.tooltip(command)).enabled(self.is_enabled(command))
    }

    pub(super) fn menu_item(&self, command: &'static Command) -> Widget {
        let row = Widget::row(command.icon, command.label(), self.keymap.shortcut(command));
        row.on_press(command.name, command).enabled(self.is_enabled(command))
    }

    /// Returns a command's label and shortcut.
    pub(super) fn tooltip(&self, command: &Command) -> String {
        format!("{}   {}", command.label(), self.keymap.shortcut(command)).trim_end().into()
    }

    /// Returns the style panel's property for one of its colours, if it has that one.
    pub(super) fn color_property(&self, role: ColorRole) -> Option<StyleProperty> {
        styling::current(self.state())
            .into_iter()
            .find(|&property| ColorRole::of(property).is_some_and(|(own, _)| own == role))
    }

    pub(super) fn current_color(&self, role: ColorRole) -> Option<Color> {
        ColorRole::of(self.color_property(role)?)?.1
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct OutlineRow {
    pub title: String,
    /// How many entries it is nested in.
    pub depth: usize,
    /// The index of the board's page that it leads to.
    pub page: usize,
}

pub struct TabLabel<'a> {
    pub name: String,
    pub path: Option<&'a Path>,
    /// Its board has work that is not saved.
    pub is_failing: bool,
}

#[derive(Clone, Copy)]
pub struct LibraryModel<'a> {
    pub listing: &'a Listing,
    /// What the search of all boards has found.
    pub results: &'a [(Hit, Excerpt)],
    pub is_searching: bool,
    pub thumbnails: &'a FxHashMap<ThumbnailKey, Option<Picture>>,
    pub status: Option<&'a LibraryStatus>,
    pub can_undo: bool,
}

/// How the last operation on a file went.
pub struct LibraryStatus {
    pub text: String,
    pub is_error: bool,
}

/// What is showing in place of the panels.
#[derive(Clone, Copy)]
pub enum Presentation<'a> {
    Replay(&'a Player),
    Slideshow { index: usize, count: usize },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Banner {
    /// Banners that show together have different names.
    pub name: &'static str,
    pub text: String,
    pub is_error: bool,
    /// Each button's message id, and its action.
    pub buttons: Vec<(&'static str, Action)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AudienceMode {
    Live,
    Frozen,
    Blank,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TimerModel {
    /// The time that is left, or else the time since it ran out.
    pub text: String,
    pub is_running: bool,
    pub has_run_out: bool,
}

#[derive(Default)]
pub struct LessonModel<'a> {
    /// The recording that is being made, in whichever tab.
    pub recorder: Option<RecorderModel>,
    pub player: Option<PlayerModel<'a>>,
    /// The names of the microphones, and the chosen one unless that is the system's default.
    pub microphones: &'a [String],
    pub microphone: Option<&'a str>,
    /// How loud the microphone is, from 0 to 1, or why it does not work.
    pub level: Option<Result<f64, &'a str>>,
    pub has_speech_model: bool,
    pub is_transcribing: bool,
}

#[derive(Clone, Copy)]
pub struct HandwritingModel<'a> {
    pub has_model: bool,
    /// How far the model's download has come, in percent.
    pub download: Option<u32>,
    /// The lines of the board that have been read for the find bar so far.
    pub lines: &'a [InkLine],
    /// How far that reading has come, in percent, until it ends.
    pub reading: Option<u32>,
}

pub struct SharingModel<'a> {
    /// There is none unless the board is shared.
    pub status: Option<Status>,
    /// The name that the other people see.
    pub name: &'a str,
    pub relay: Option<&'a RelayAddress>,
    /// The link that the QR code is of.
    pub coded_link: LinkKind,
    pub leader: Option<Leader>,
}

pub struct RecorderModel {
    pub seconds: f64,
    pub is_paused: bool,
}

/// The recording that is being played.
pub struct PlayerModel<'a> {
    pub recording: &'a Recording,
    /// The captions as they play, each with its index in the recording.
    pub captions: &'a [(usize, Caption)],
    pub shows_transcript: bool,
    pub is_cutting: bool,
    /// One end of the stretch that is about to be cut out.
    pub cut_mark: Option<f64>,
    pub can_undo: bool,
    pub can_redo: bool,
}

/// A long job that the user can cancel.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub text: String,
    pub percent: u32,
}

/// What the debug overlay shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DebugInfo {
    /// Each row's message id, and its value.
    pub rows: Vec<(&'static str, String)>,
    pub frame_ms: Vec<f32>,
    pub renderer: String,
}
