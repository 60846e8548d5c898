//! Turns the selected ink into text, to copy it or to put that in its place.

use crate::app::Request;
use crate::app::tab::Tab;
use crate::app::window::Window;
use crate::commands::HandwritingPurpose;
use crate::editor::EditorAction;
use crate::formats::markup::Clipping;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::recognition::handwriting::InkLine;

/// A font of this size has capitals as high as a line's tall letters, less the little by which handwriting is larger.
const FONT_SIZE_PER_LETTER_HEIGHT: f64 = 1.1;

pub fn finish(purpose: HandwritingPurpose, mut lines: Vec<InkLine>, tab: &mut Tab, window: &mut Window) {
    lines.retain(|line| !line.words().is_empty());
    if lines.is_empty() {
        return window.ui.toast(tr!("toast-no-handwriting"));
    }
    let text = text_of(&mut lines);
    match purpose {
        HandwritingPurpose::Copy => {
            window.requests.push(Request::Copy(Clipping::plain(text)));
            window.ui.toast(tr!("toast-copied-text"));
        }
        HandwritingPurpose::Convert => tab.send(EditorAction::ConvertInk {
            strokes: lines.iter().flat_map(|line| &line.strokes).map(|stroke| stroke.id).collect(),
            text,
            at: lines.iter().map(InkLine::bounds).collect::<Rect>().min,
            font_size: FONT_SIZE_PER_LETTER_HEIGHT * lines.iter().map(|line| line.size).sum::<f64>()
                / lines.len() as f64,
        }),
    }
}

/// Lines that lie side by side make one row of the text.
fn text_of(lines: &mut [InkLine]) -> String {
    let middle = |line: &InkLine| line.bounds().centre().y;
    lines.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
    let row_text = |row: &mut [InkLine]| {
        row.sort_by(|a, b| a.bounds().min.x.total_cmp(&b.bounds().min.x));
        Vec::from_iter(row.iter().flat_map(InkLine::words).map(|word| word.text)).join(" ")
    };
    Vec::from_iter(lines.chunk_by_mut(|a, b| middle(b) - middle(a) < a.size / 2.0).map(row_text)).join("\n")
}
