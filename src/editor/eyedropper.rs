//! Finds the colour that is under the pointer.

use super::EditorState;
use crate::formats::export::Export;
use crate::geometry::Rect;
use crate::ink::Sweep;
use crate::jobs::Progress;
use crate::model::{Color, ColorRole, Item, ItemKind};

/// A press within this many pixels of a shape's outline is on it.
const OUTLINE_REACH: f64 = 2.0;

/// Returns the colour as the light theme shows it. A line or a text gives its own, though its pixels are blended.
pub fn color_under_pointer(state: &EditorState) -> Option<Color> {
    let pixel = state.pointer_position();
    let sweep = Sweep { from: pixel, to: pixel, radius: OUTLINE_REACH };
    let is_line_or_text = |item: &Item| match item.kind() {
        ItemKind::Shape => item.geometry().is_crossed_by(state.camera.view(), sweep),
        kind => matches!(kind, ItemKind::Stroke | ItemKind::Connector | ItemKind::Text | ItemKind::Formula),
    };
    match state.pick(pixel, |_| true).filter(|item| is_line_or_text(item)) {
        Some(item) => {
            item.styles().into_iter().filter_map(ColorRole::of).find(|(role, _)| *role == ColorRole::Ink)?.1
        }
        None => {
            let crop = Some(Rect::around(state.to_board(state.pointer), state.pixel_size() / 2.0));
            let export = Export { scene: state.scene().clone(), crop, ..Export::default() };
            Some(Color(*export.picture(1.0, &Progress::default()).ok()?.into_rgba().first_chunk()?).opaque())
        }
    }
}
