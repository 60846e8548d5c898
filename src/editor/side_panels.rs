//! The room that the interface takes beside the board.

use serde::{Deserialize, Serialize};

/// Widths are in logical pixels, and are the most that the panels take with any tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SidePanels {
    pub left: f64,
    pub right: f64,
    /// The sidebar of pages is among those on the left.
    pub has_sidebar: bool,
}
