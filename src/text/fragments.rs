//! A laid-out text as pieces with positions, for the formats that draw text themselves.

use std::ops::Range;

use glam::DVec2;

use super::block::Line;
use super::shaping::ResolvedStyle;
use super::{Block, CharStyle, style};
use crate::geometry::Rect;

/// A list's marker, or a stretch of a line that has no tab and no formula in it.
pub struct Fragment<'a> {
    /// The left end of its baseline.
    pub origin: DVec2,
    pub width: f64,
    pub is_rtl: bool,
    /// Its runs in reading order.
    pub runs: Vec<TextRun<'a>>,
}

/// Some characters in one style.
pub struct TextRun<'a> {
    pub text: &'a str,
    pub left: f64,
    pub style: ResolvedStyle,
}

/// Returns all of a block's glyphs, from the top down.
pub fn fragments(block: &Block) -> Vec<Fragment<'_>> {
    let markers = block.layout.markers.iter().map(|marker| {
        let origin = (marker.origin.as_dvec2() + DVec2::Y * f64::from(marker.baseline)) * block.scale;
        let style = marker.style.resolve(CharStyle::PLAIN, block.paint);
        let runs = vec![TextRun { text: &marker.text, left: origin.x, style }];
        Fragment { origin, width: f64::from(marker.width) * block.scale, is_rtl: false, runs }
    });
    let mut fragments: Vec<Fragment> = markers.collect();
    for line in block.lines() {
        fragments.extend(stretches(block, &line).into_iter().map(|range| fragment(block, &line, range)));
    }
    // A marker's baseline can differ from its line's by rounding.
    fragments.sort_by_key(|fragment| (fragment.origin.y / block.font_size() * 4.0).round() as i64);
    fragments
}

/// Returns the parts of a line that lie between its tabs and formulas.
fn stretches(block: &Block, line: &Line) -> Vec<Range<usize>> {
    let end = line.start + line.text.len();
    let mut start = line.start;
    let mut stretches = Vec::new();
    for segment in block.segments_in(start..end, Rect::EVERYTHING) {
        for inline in block.with_shaped(segment, |shaped| shaped.inlines.clone()) {
            let [from, to] =
                [inline.range.start, inline.range.end].map(|offset| segment.range.start + offset);
            if (start..end).contains(&from) {
                stretches.push(std::mem::replace(&mut start, to)..from);
            }
        }
    }
    stretches.push(start..end);
    stretches.retain(|stretch| !stretch.is_empty());
    stretches
}

fn fragment<'a>(block: &'a Block, line: &Line, range: Range<usize>) -> Fragment<'a> {
    let extent = |range: Range<usize>| {
        let boxes: Rect = if range.len() == line.text.len() {
            Rect::EMPTY
        } else {
            block.boxes(range, Rect::EVERYTHING).into_iter().collect()
        };
        if boxes.is_empty() { (line.origin.x, line.width) } else { (boxes.min.x, boxes.size().x) }
    };
    let paragraph = block.segment_at(range.start).style;
    let runs = style::runs(&block.layout.spans, range.clone()).map(|(run, own)| TextRun {
        text: &block.text()[run.clone()],
        left: extent(run).0,
        style: paragraph.resolve(own, block.paint),
    });
    let (left, width) = extent(range);
    Fragment { origin: line.origin.with_x(left), width, is_rtl: line.is_rtl, runs: runs.collect() }
}
