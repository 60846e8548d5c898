//! What the editor asks of the rest of the program.

use glam::DVec2;

#[derive(Clone, Debug, PartialEq)]
pub enum EditorEvent {
    /// Shows a short message.
    Toast(String),
    /// Opens the context menu at this place in the window.
    ContextMenu(DVec2),
    /// Puts this text on the clipboard.
    Copy(String),
    /// The user has tapped with two fingers, which undoes.
    UndoGesture,
}
