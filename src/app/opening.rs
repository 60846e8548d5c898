//! A board that a tab is going to show. Until it has loaded, the tab has a scratch board to draw on.

use crate::document::{BoardSource, Loader};
use crate::editor::EditorAction;
use crate::model::{Id, Layers, Scene};

pub enum AfterOpening {
    Edit(EditorAction),
    /// Plays a recording from a time in seconds.
    Play(Id, f64),
}

pub struct Opening {
    pub source: BoardSource,
    /// Such a board is made if it is missing, and a failure to open it is the program's result.
    pub is_from_command_line: bool,
    /// There is none until the tab is first shown.
    pub loader: Option<Loader>,
    /// The library is moving the board's file, so loading must wait.
    pub is_held: bool,
    /// What to do once it has loaded.
    pub then: Option<AfterOpening>,
    /// The board's layers, once the tab shows its stored overview with the camera where the board was left.
    pub overview_layers: Option<Layers>,
    /// What is drawn until the board has loaded, if it has thumbnails.
    pub preview_scene: Option<Scene>,
}

impl Opening {
    pub fn new(source: BoardSource) -> Self {
        Self {
            source,
            is_from_command_line: false,
            loader: None,
            is_held: false,
            then: None,
            overview_layers: None,
            preview_scene: None,
        }
    }

    pub fn shows_overview(&self) -> bool {
        self.overview_layers.is_some()
    }
}
