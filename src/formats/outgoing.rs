//! What the writers of other programs' files share.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::warnings::Warnings;
use crate::model::{Item, Scene};
use crate::render::Appearance;
use crate::text::{Block, Typography};

/// Back to front. Neither Excalidraw nor Xournal++ can save anything as hidden.
pub fn shown_items<'a>(scene: &'a Scene, warnings: &mut Warnings) -> Vec<&'a Arc<Item>> {
    let (shown, hidden): (Vec<_>, Vec<_>) =
        scene.items().into_iter().partition(|item| scene.is_visible(item));
    hidden.iter().for_each(|_| warnings.add("left out an item on a hidden layer"));
    shown
}

/// Other programs do not lighten ink on dark paper, so they are given the colours as shown.
pub fn look_of(scene: &Scene, item: &Item) -> Appearance {
    Appearance::PRINT.on(scene.layers().paper()).on(scene.background_color(item))
}

/// An item's text as it is shown, for programs that neither wrap nor shrink it on opening.
pub struct Setting {
    /// With a line break wherever it wraps.
    pub text: String,
    pub typography: Typography,
    pub size: DVec2,
    /// From the top left of its box to the board.
    pub placement: DAffine2,
}

impl Setting {
    /// None if it has no text.
    pub fn of(item: &Item) -> Option<Self> {
        let (content, area) =
            item.figure()?.text_content().filter(|(content, _)| !content.text.is_empty())?;
        let (block, placement) = item.geometry().typeset(0)?;
        let typography = Typography { font_size: block.font_size(), ..content.typography };
        let broken = |paragraph: &str| {
            let block = Block::lay_out(paragraph, typography, Some(block.size.x), 0);
            block.lines().iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
        };
        let text = if area.wraps {
            content.text.split('\n').map(broken).collect::<Vec<_>>().join("\n")
        } else {
            content.text.clone()
        };
        Some(Self { text, typography, size: block.size, placement })
    }
}
