//! The clickable areas of a PDF or an SVG.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashSet;
use skia_safe::{Canvas, Data};

use super::warnings::Warnings;
use crate::geometry::{Rect, View};
use crate::model::{Id, Item, LinkTarget};
use crate::render::skia_rect;

/// The links among the items of one export.
#[derive(Default)]
pub struct ExportedLinks {
    /// The exported items that a link leads to.
    destinations: FxHashSet<Id>,
}

/// Where a link in an export leads.
pub enum Destination {
    Url(String),
    /// A place in the same file, by the name that `ExportedLinks::name_of` gives it.
    Named(String),
}

impl ExportedLinks {
    /// Adds a note about each kind of link that cannot be exported.
    pub fn among(items: &[&Arc<Item>], notes: &mut Vec<String>) -> Self {
        let mut warnings = Warnings::default();
        let mut wanted = FxHashSet::default();
        for link in items.iter().flat_map(|item| links_of(item)) {
            match LinkTarget::of(link) {
                LinkTarget::Item(id) => drop(wanted.insert(id)),
                LinkTarget::Url(url) if url.is_web_or_mail() => {}
                LinkTarget::Url(_) => warnings.add("left out a link that is not to a web or mail address"),
            }
        }
        let destinations = items.iter().map(|item| item.id).filter(|id| wanted.remove(id)).collect();
        for _ in wanted {
            warnings.add("left out a link to an item that is not in the export");
        }
        notes.extend(warnings.into_lines());
        Self { destinations }
    }

    /// Returns the name of an item's place, if a link leads there.
    pub fn name_of(&self, id: Id) -> Option<String> {
        self.destinations.contains(&id).then(|| format!("item-{id}"))
    }

    /// Returns the corners of each area of an item that can be clicked, from back to front.
    pub fn areas(&self, item: &Item) -> Vec<(Destination, [DVec2; 4])> {
        // All that lies in a frame would otherwise be a link.
        let whole = item.geometry().badge.filter(|_| item.is_container()).unwrap_or(item.bounds);
        let own = item.link().map(|link| (link.to_owned(), whole.corners()));
        let in_text =
            item.texts().into_iter().flat_map(|slot| item.geometry().links_in(slot, Rect::EVERYTHING));
        own.into_iter()
            .chain(in_text)
            .filter_map(|(link, corners)| Some((self.destination(&link)?, corners)))
            .collect()
    }

    /// Adds an item's links, and its name if it has one, to the page of a PDF that shows `view`.
    pub fn annotate(&self, canvas: &Canvas, item: &Item, view: View) {
        // Skia reads each of these as a C string.
        let data = |text: String| Data::new_copy(format!("{text}\0").as_bytes());
        if let Some(name) = self.name_of(item.id) {
            let corner = view.to_screen(item.bounds.min).max(DVec2::ZERO).as_vec2();
            canvas.annotate_named_destination((corner.x, corner.y), &data(name));
        }
        for (destination, corners) in self.areas(item) {
            let rect = skia_rect(view.rect_to_screen(Rect::enclosing(corners)));
            match destination {
                Destination::Url(url) => canvas.annotate_rect_with_url(rect, &data(url)),
                Destination::Named(name) => canvas.annotate_link_to_destination(rect, &data(name)),
            };
        }
    }

    fn destination(&self, link: &str) -> Option<Destination> {
        match LinkTarget::of(link) {
            LinkTarget::Url(url) => url.is_web_or_mail().then(|| Destination::Url(url.encoded())),
            LinkTarget::Item(id) => self.name_of(id).map(Destination::Named),
        }
    }
}

fn links_of(item: &Item) -> impl Iterator<Item = &str> {
    let spans = item.texts().into_iter().flat_map(|slot| slot.content.text.spans());
    item.link().into_iter().chain(spans.filter_map(|span| span.style.link.as_deref()))
}
