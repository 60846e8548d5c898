//! Finding typed text.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Editor;
use super::selection::Selection;
use crate::geometry::Rect;
use crate::model::Id;

/// A match is brought at least this near, in pixels to its font's size, so that it can be read.
const LEGIBLE: f64 = 16.0;

impl Editor {
    /// The items whose text holds `query`, whatever its case and accents, from the top down.
    pub fn find(&self, query: &str) -> Vec<Id> {
        let (scene, query) = (self.space.board.scene(), folded(query));
        let mut found = scene.intersecting(if query.is_empty() { Rect::EMPTY } else { Rect::EVERYTHING });
        found.retain(|item| {
            !item.text().is_empty() && scene.is_visible(item) && folded(item.text()).contains(&query)
        });
        found.sort_by(|a, b| {
            a.bounds.min.y.total_cmp(&b.bounds.min.y).then(a.bounds.min.x.total_cmp(&b.bounds.min.x))
        });
        found.into_iter().map(|item| item.id).collect()
    }

    /// Flies to an item's text, and selects the item.
    pub(super) fn reveal(&mut self, id: Id) {
        let Some(item) = self.space.board.get(id) else { return };
        let Some((outline, (words, _))) =
            item.geometry().text_corners().zip(item.figure().and_then(|figure| figure.text_content()))
        else {
            return;
        };
        let (camera, text) = (&self.space.camera, Rect::enclosing(outline));
        let zoom =
            camera.view().zoom.max(LEGIBLE / words.typography.font_size).min(camera.fitting(text).zoom);
        self.space.selection = Selection::of(self.space.board.scene(), [item]);
        self.space.camera.fly_to(camera.centred_on(text.centre(), zoom));
        self.show_selection();
    }
}

/// In lower case, with no accents and with single spaces.
fn folded(text: &str) -> String {
    let plain = text
        .nfkd()
        .filter(|&character| !is_combining_mark(character))
        .collect::<String>()
        .to_uppercase()
        .to_lowercase();
    plain.replace('ς', "σ").split_whitespace().collect::<Vec<_>>().join(" ")
}
