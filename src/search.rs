//! Finding typed text on a board.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::geometry::Rect;
use crate::model::{Id, Scene};

/// Returns the visible items whose text contains `query`, ignoring case and accents, from the top down.
pub fn find(scene: &Scene, query: &str) -> Vec<Id> {
    let query = normalize(query);
    if query.is_empty() {
        return Vec::new();
    }
    let mut found = scene.intersecting(Rect::EVERYTHING);
    found.retain(|item| {
        !item.text().is_empty() && scene.is_visible(item) && normalize(item.text()).contains(&query)
    });
    found.sort_by(|a, b| {
        a.bounds.min.y.total_cmp(&b.bounds.min.y).then(a.bounds.min.x.total_cmp(&b.bounds.min.x))
    });
    found.into_iter().map(|item| item.id).collect()
}

/// Returns `text` in lower case, with no accents and with single spaces.
fn normalize(text: &str) -> String {
    let unaccented: String = text.nfkd().filter(|&character| !is_combining_mark(character)).collect();
    let folded = unaccented.to_uppercase().to_lowercase().replace('ς', "σ");
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}
