//! The bar under the text that is selected in a PDF.

use super::PanelInputs;
use crate::commands::{COPY, HIGHLIGHT_PDF_TEXT, STRIKE_PDF_TEXT, UNDERLINE_PDF_TEXT};
use crate::editor::EditorAction;
use crate::geometry::Rect;
use crate::ink::Nib;
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::widget::{Visual, Widget};

/// Returns the bar, and the part of the selection that is in view. The find bar has a button of its own.
pub fn bar(&PanelInputs { fonts, model, is_modal, .. }: &PanelInputs) -> Option<(Panel, Rect)> {
    let state = model.state();
    let area = state.pdf_selection()?.bounds().intersection(state.camera.visible());
    if area.is_empty() || is_modal || model.editor.has_gesture() {
        return None;
    }
    let mut bar = Layout::bar(fonts);
    bar.square(model.icon_button(COPY));
    if !state.view_only {
        bar.divider();
        bar.square(model.icon_button(HIGHLIGHT_PDF_TEXT));
        for (index, pen) in
            state.tools.presets.iter().enumerate().filter(|(_, pen)| pen.nib == Nib::Highlighter)
        {
            let swatch = Widget::new(Visual::Paper(pen.color))
                .on_press(format!("highlight-{index}"), EditorAction::HighlightPdfText(pen.color));
            bar.square(swatch.tooltip(HIGHLIGHT_PDF_TEXT.label()));
        }
        bar.divider();
        bar.square(model.icon_button(UNDERLINE_PDF_TEXT));
        bar.square(model.icon_button(STRIKE_PDF_TEXT));
    }
    Some((bar.finish("pdf-text"), area))
}
