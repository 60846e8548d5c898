//! Helpers that the writers of other formats share.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::warnings::Warnings;
use crate::geometry::Rect;
use crate::model::{DrawOptions, Item, Scene, TextArea, TextContent};
use crate::render::Appearance;
use crate::text::{Block, FontFamily, ParagraphKind, RichText, TextPaint, Typography};

/// Asks for a drawing without hatching or sketchy lines, which would take hundreds of elements.
pub const SIMPLE_DRAWING: DrawOptions =
    DrawOptions { tolerance: 0.05, min_detail: f64::INFINITY, visible: Rect::EVERYTHING, for_print: false };

/// Returns the visible items from back to front. Neither Excalidraw nor Xournal++ can save hidden ones.
pub fn visible_items<'a>(scene: &'a Scene, warnings: &mut Warnings) -> Vec<&'a Arc<Item>> {
    let (visible, hidden): (Vec<_>, Vec<_>) =
        scene.items().into_iter().partition(|item| scene.is_visible(item));
    for _ in hidden {
        warnings.add("left out an item on a hidden layer");
    }
    visible
}

/// Returns the appearance that an item is shown in. Other programs do not lighten ink on dark paper, so they
/// are given the colours as shown.
pub fn appearance_of(scene: &Scene, item: &Item) -> Appearance {
    Appearance::PRINT.on(scene.layers().paper()).over(scene.background_color(item).as_ref())
}

/// Escapes text, and leaves out the characters that XML cannot hold even so.
pub fn xml_text(text: &str) -> String {
    let is_forbidden = |character: char| {
        (character < ' ' && !matches!(character, '\t' | '\n')) || matches!(character, '\u{fffe}' | '\u{ffff}')
    };
    quick_xml::escape::escape(text.replace(is_forbidden, "")).into()
}

/// Returns a text without its styles, but with the bullets and numbers of its lists as characters.
pub fn with_list_markers(text: &RichText) -> String {
    let lines = text.paragraphs().map(|paragraph| {
        let margin = "    ".repeat(paragraph.style.indent.into());
        let line = &text[paragraph.range];
        match paragraph.number {
            Some(number) => format!("{margin}{number}. {line}"),
            None if paragraph.style.kind.is_list() => format!("{margin}• {line}"),
            None => line.into(),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// An item's text as it is shown, for programs that neither wrap nor shrink it on opening.
pub struct TextLayout {
    /// The text, with a line break wherever it wraps.
    pub text: String,
    pub typography: Typography,
    pub size: DVec2,
    /// Maps the text's box, whose top left is the origin, to the board.
    pub placement: DAffine2,
}

impl TextLayout {
    /// Lays out `content` in an `area` of `item`.
    pub fn new(item: &Item, content: &TextContent, area: TextArea) -> Self {
        let (block, placement) = item.geometry().typeset_in(content, area, TextPaint::default());
        let mut typography = Typography { font_size: block.font_size(), ..content.typography };
        if content.text.paragraphs().all(|paragraph| paragraph.style.is_code()) {
            typography.font = FontFamily::Mono;
            typography.font_size *= ParagraphKind::Code.size_factor();
        }
        let wrap = |paragraph: &str| {
            let block =
                Block::lay_out(&paragraph.into(), typography, Some(block.size.x), TextPaint::default());
            block.lines().iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
        };
        let plain = with_list_markers(&content.text);
        let text =
            if area.wraps { plain.split('\n').map(wrap).collect::<Vec<_>>().join("\n") } else { plain };
        Self { text, typography, size: block.size, placement }
    }
}
