//! What the interface is told, and what it can ask for.

use std::path::PathBuf;

use crate::editor::{Command, Editor, Keymap, Order};
use crate::formats;
use crate::formats::export::{Options, Output};
use crate::geometry::View;
use crate::media;
use crate::model::Id;
use crate::playback::{Control, Player};
use crate::render::{Picture, Thumbnail};

pub struct ViewModel<'a> {
    pub editor: &'a Editor,
    pub keymap: &'a Keymap,
    /// As drawn, in logical pixels.
    pub view: View,
    pub name: String,
    pub saving: Saving,
    pub banners: Vec<Banner>,
    /// A long job that can be cancelled, and the percentage done.
    pub working: Option<(String, u32)>,
    pub show: Option<Show<'a>>,
    /// For the export dialog, with a line that describes it.
    pub preview: Option<&'a (Picture, String)>,
    pub recent: &'a [PathBuf],
    pub thumbnail: Option<&'a Thumbnail>,
    pub readout: Option<Readout>,
}

/// What takes the place of the panels.
#[derive(Clone, Copy)]
pub enum Show<'a> {
    Replay(&'a Player),
    /// The slide's number from 0, and how many there are.
    Slides(usize, usize),
}

/// What the export dialog is set to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExportRequest {
    pub output: Output,
    pub scope: Scope,
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Board,
    Selection,
    /// A frame or a page.
    Sheet(Id),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Saving {
    Saved,
    UnderWay,
    Trouble,
    ViewOnly,
    /// A scratch board, which is not meant to be kept.
    Never,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Banner {
    pub text: String,
    pub is_trouble: bool,
    pub buttons: Vec<(&'static str, Action)>,
}

/// The debug overlay's content.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Readout {
    pub rows: Vec<(&'static str, String)>,
    pub frame_ms: Vec<f32>,
    pub renderer: String,
}

/// Why a file is being chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Open,
    Name,
    Copy,
    Image,
    Export,
}

impl Choice {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a board",
            Self::Name => "Name this board",
            Self::Copy => "Save a copy",
            Self::Image => "Insert an image",
            Self::Export => "Export",
        }
    }

    /// The usual extensions of what it reads. Empty if it writes.
    pub fn readable(self) -> &'static [&'static str] {
        match self {
            Self::Open => &formats::READABLE,
            Self::Image => &media::EXTENSIONS,
            Self::Name | Self::Copy | Self::Export => &[],
        }
    }

    pub fn writes(self) -> bool {
        self.readable().is_empty()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Order(Order),
    Chose(Choice, PathBuf),
    /// The user was warned, and wants this all the same.
    Regardless(Box<Action>),
    DismissMessage,
    CancelWork,
    Export(ExportRequest),
    Playback(Control),
    /// Goes to this slide, from 0.
    Slide(usize),
    /// The interface sees to these itself.
    Own(super::respond::Own),
}

impl Action {
    pub(super) fn is_risky(&self) -> bool {
        matches!(self, Self::Regardless(_))
    }
}

impl From<Order> for Action {
    fn from(order: Order) -> Self {
        Self::Order(order)
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Order::Command(command).into()
    }
}
