//! What the editor asks of the rest of the program.

use std::sync::Arc;

use glam::DVec2;

use crate::formats::markup::Clipping;
use crate::model::Item;

#[derive(Clone, Debug, PartialEq)]
pub enum EditorEvent {
    /// Shows a short message.
    Toast(String),
    /// Opens the context menu at this place in the window.
    ContextMenu(DVec2),
    Copy(Clipping),
    /// The user has asked to open this URL, which may be of any scheme.
    OpenUrl(String),
    /// The user wants to hear what was said as this item was made.
    Listen(Arc<Item>),
    /// The user has tapped with two fingers, which undoes.
    UndoGesture,
}
