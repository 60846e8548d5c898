//! Highlighting, underlining and striking through the selected text of a PDF. Each mark is ordinary ink.

use glam::DVec2;

use crate::editor::Context;
use crate::ink::{InkPoint, Nib};
use crate::media::pdf::TextSpan;
use crate::model::{Color, Item, Operation, StrokeStyle};

const LINE_COLOR: Color = Color::rgb(0xe03131);
/// The width of an underline, and how far below the baseline it and a strikethrough are, in ems.
const LINE_WIDTH: f64 = 0.08;
const UNDERLINE_DEPTH: f64 = 0.16;
const STRIKETHROUGH_DEPTH: f64 = -0.27;
/// A highlight's round ends reach this share of its width beyond the text.
const HIGHLIGHT_OVERHANG: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Highlight(Color),
    Underline,
    Strikethrough,
}

pub fn highlight(cx: &mut Context) {
    add(cx, Mark::Highlight(cx.state.tools.highlighter_color()));
}

/// Draws a stroke along each line of the selected text. Those of one selection are a group.
pub fn add(cx: &mut Context, mark: Mark) {
    let Some(selection) = cx.state.pdf_selection.clone().filter(|_| cx.check_active_layer()) else { return };
    let groups = Box::from_iter((selection.spans.len() > 1).then(|| cx.new_id()));
    let front = cx.state.scene().order_in_front();
    let mut strokes = Vec::new();
    for (span, order) in selection.spans.into_iter().zip(front..) {
        let (style, ends) = stroke_along(span, mark);
        let mut points = ends.map(|position| InkPoint {
            position,
            pressure: InkPoint::ORDINARY_PRESSURE,
            ..InkPoint::default()
        });
        let Item { placement, content, .. } = Item::stroke_through(cx.new_id(), style, &mut points);
        strokes.push(Item {
            groups: groups.clone(),
            ..cx.new_item(placement.translation, content, cx.state.now).at_order(order)
        });
    }
    cx.apply([Operation::insert(strokes)]);
}

fn stroke_along(span: TextSpan, mark: Mark) -> (StrokeStyle, [DVec2; 2]) {
    let line = StrokeStyle { nib: Nib::Fineliner, color: LINE_COLOR, width: LINE_WIDTH * span.font_size() };
    match mark {
        Mark::Underline => (line, span.line_at(UNDERLINE_DEPTH)),
        Mark::Strikethrough => (line, span.line_at(STRIKETHROUGH_DEPTH)),
        Mark::Highlight(color) => {
            let width = (TextSpan::ASCENT + TextSpan::DESCENT) * span.font_size();
            let [start, end] = span.line_at((TextSpan::DESCENT - TextSpan::ASCENT) / 2.0);
            let ends = [start, end]
                .map(|each| each.move_towards(start.midpoint(end), (0.5 - HIGHLIGHT_OVERHANG) * width));
            (StrokeStyle { nib: Nib::Highlighter, color, width }, ends)
        }
    }
}
