//! What an item is called where a link leads to it.

use lucide_icons::Icon;

use super::widget::Glyph;
use crate::i18n::tr;
use crate::model::{Item, ItemKind, Scene};

const MAX_NAME_CHARACTERS: usize = 80;

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub icon: Glyph,
    pub name: String,
}

/// `page_number` gives the number of a page, from 1.
pub fn place_of(item: &Item, page_number: impl FnOnce() -> usize) -> Place {
    let first_line = item.text().lines().find(|line| !line.trim().is_empty());
    let words = first_line.map(|line| line.replace('\t', " ").chars().take(MAX_NAME_CHARACTERS).collect());
    let (icon, name) = match item.kind() {
        ItemKind::Page => (Icon::File, Some(tr!("page-number", number = page_number()))),
        ItemKind::Frame => (Icon::Frame, words),
        ItemKind::Formula => (Icon::Sigma, words),
        ItemKind::Plot => (Icon::ChartSpline, words),
        ItemKind::Table => (Icon::Table, words),
        ItemKind::Text | ItemKind::Note => (Icon::Type, words),
        ItemKind::Image => (Icon::Image, words),
        _ => (Icon::Shapes, words),
    };
    Place { icon: icon.into(), name: name.unwrap_or_else(|| tr!("link-place")) }
}

impl Place {
    pub fn of(scene: &Scene, item: &Item) -> Self {
        place_of(item, || 1 + scene.pages().iter().take_while(|page| page.id != item.id).count())
    }
}
