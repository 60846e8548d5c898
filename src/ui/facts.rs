//! What the interface is told, and what it can ask for.

use std::path::PathBuf;

use crate::editor::{Command, Editor, Keymap, Order};
use crate::geometry::View;
use crate::render::Thumbnail;

pub struct Facts<'a> {
    pub editor: &'a Editor,
    pub keymap: &'a Keymap,
    /// As drawn, in logical pixels.
    pub view: View,
    pub name: String,
    pub saving: Saving,
    pub banners: Vec<Banner>,
    /// What is being opened, and the percentage done.
    pub opening: Option<(String, u32)>,
    pub recent: &'a [PathBuf],
    pub thumbnail: Option<&'a Thumbnail>,
    pub readout: Option<Readout>,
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
}

impl Choice {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a board",
            Self::Name => "Name this board",
            Self::Copy => "Save a copy",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Order(Order),
    Chose(Choice, PathBuf),
    /// The user was warned, and wants this all the same.
    Regardless(Box<Action>),
    DismissMessage,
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
