//! Reads a PDF's outline, and the links on its pages.

use std::sync::Arc;

use glam::dvec2;
use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{self, Array, Dict, Name, Object, ObjectIdentifier};
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::{PageGeometry, document};
use crate::geometry::Rect;
use crate::media::cache::Cache;
use crate::media::{Asset, MediaError};

/// A damaged outline or name tree may go round in circles, so no more than this many nodes are read.
const MAX_NODES: usize = 100_000;
const MAX_TITLE_CHARACTERS: usize = 200;

static DESTINATIONS: Cache<Arc<Destinations>> = Cache::new(8 << 20);
static LINKS: Cache<Arc<[PdfLink]>> = Cache::new(1 << 20);

#[derive(Clone, Debug, PartialEq)]
pub enum PdfTarget {
    Url(String),
    /// The page of the same PDF that has this index.
    Page(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct PdfLink {
    /// Its place in the unit square, whose origin is the top left of the page as it is shown.
    pub area: Rect,
    pub target: PdfTarget,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OutlineEntry {
    pub title: String,
    /// How many entries it is nested in.
    pub depth: usize,
    /// The index of the page that it leads to.
    pub page: Option<usize>,
}

/// Returns the links on a page that lead to a URL or to another page.
pub fn page_links(asset: &Asset, index: usize) -> Result<Arc<[PdfLink]>, MediaError> {
    LINKS.get((asset.hash(), [index as u32, 0]), || {
        let pdf = document(asset)?;
        let page = pdf.pages().get(index).ok_or(MediaError::NoSuchPage)?;
        let to_unit_square = PageGeometry::of(page).to_unit_square;
        let destinations = Destinations::of(asset)?;
        let link = |annotation: Dict| {
            annotation.get::<Name>("Subtype").filter(|subtype| subtype.as_str() == "Link")?;
            let object::Rect { x0, y0, x1, y1 } = annotation.get("Rect")?;
            let area = Rect::spanning(dvec2(x0, y0), dvec2(x1, y1)).transformed(to_unit_square);
            Some(PdfLink { area, target: destinations.target_of(&annotation)? })
        };
        let links: Arc<[PdfLink]> = dictionaries(page.raw(), "Annots").filter_map(link).collect();
        let bytes = size_of_val(&*links);
        Ok((links, bytes))
    })
}

/// Returns the entries of the outline in order, each before those that are nested in it.
pub fn outline(asset: &Asset) -> Result<Vec<OutlineEntry>, MediaError> {
    let pdf = document(asset)?;
    let destinations = Destinations::of(asset)?;
    let first = catalog(&pdf).get::<Dict>("Outlines").and_then(|root| root.get::<Dict>("First"));
    let mut pending = Vec::from_iter(first.map(|first| (first, 0)));
    let mut seen = FxHashSet::default();
    let mut entries = Vec::new();
    while let Some((node, depth)) = pending.pop().filter(|_| entries.len() < MAX_NODES) {
        if node.obj_id().is_some_and(|id| !seen.insert(id)) {
            continue;
        }
        let page = match destinations.target_of(&node) {
            Some(PdfTarget::Page(index)) => Some(index),
            _ => None,
        };
        entries.push(OutlineEntry { title: title_of(&node).unwrap_or_default(), depth, page });
        pending.extend(node.get::<Dict>("Next").map(|next| (next, depth)));
        pending.extend(node.get::<Dict>("First").map(|child| (child, depth + 1)));
    }
    Ok(entries)
}

/// The two ways in which a link names a page, each with the page's index.
struct Destinations {
    pages: FxHashMap<ObjectIdentifier, usize>,
    names: FxHashMap<Vec<u8>, usize>,
}

impl Destinations {
    fn of(asset: &Asset) -> Result<Arc<Self>, MediaError> {
        DESTINATIONS.get((asset.hash(), [0, 0]), || {
            let destinations = Self::read(&*document(asset)?);
            let bytes = 64 * (destinations.pages.len() + destinations.names.len());
            Ok((Arc::new(destinations), bytes))
        })
    }

    fn read(pdf: &Pdf) -> Self {
        let pages =
            pdf.pages().iter().enumerate().filter_map(|(index, page)| Some((page.raw().obj_id()?, index)));
        let mut destinations = Self { pages: pages.collect(), names: FxHashMap::default() };
        let catalog = catalog(pdf);
        let old_style = catalog.get::<Dict>("Dests").unwrap_or_default();
        for name in old_style.keys() {
            destinations.add_name(&name, old_style.get(&*name));
        }
        let root = catalog.get::<Dict>("Names").and_then(|names| names.get::<Dict>("Dests"));
        let mut pending = Vec::from_iter(root);
        let mut seen = FxHashSet::default();
        while let Some(node) = pending.pop().filter(|_| seen.len() < MAX_NODES) {
            let mut pairs = node.get::<Array>("Names").unwrap_or_default().flex_iter();
            while let Some(name) = pairs.next::<object::String>() {
                destinations.add_name(&name, pairs.next());
            }
            pending.extend(dictionaries(&node, "Kids").filter(|kid| seen.insert(kid.data().as_ptr())));
        }
        destinations
    }

    fn add_name(&mut self, name: &[u8], destination: Option<Object>) {
        if let Some(page) = destination.and_then(|destination| self.page_of(destination)) {
            self.names.insert(name.into(), page);
        }
    }

    /// Returns where a link or an entry of the outline leads.
    fn target_of(&self, owner: &Dict) -> Option<PdfTarget> {
        let Some(action) = owner.get::<Dict>("A") else {
            return self.page_of(owner.get("Dest")?).map(PdfTarget::Page);
        };
        match action.get::<Name>("S")?.as_str() {
            "GoTo" => self.page_of(action.get("D")?).map(PdfTarget::Page),
            "URI" => {
                Some(PdfTarget::Url(String::from_utf8_lossy(&action.get::<object::String>("URI")?).into()))
            }
            _ => None,
        }
    }

    fn page_of(&self, destination: Object) -> Option<usize> {
        let parts = match destination {
            Object::Name(name) => return self.names.get(&*name).copied(),
            Object::String(name) => return self.names.get(&*name).copied(),
            Object::Dict(wrapper) => wrapper.get::<Array>("D")?,
            other => other.into_array()?,
        };
        match parts.raw_iter().next()?.as_obj_ref() {
            Some(page) => self.pages.get(&page.into()).copied(),
            // Only a link to another file may give a page's index, but readers accept it here too.
            None => parts.iter::<usize>().next(),
        }
    }
}

fn catalog(pdf: &Pdf) -> Dict<'_> {
    pdf.xref().get(pdf.xref().root_id()).unwrap_or_default()
}

/// Returns the dictionaries in the array that has this `key`.
fn dictionaries<'a>(owner: &Dict<'a>, key: &str) -> impl Iterator<Item = Dict<'a>> + use<'a> {
    owner.get::<Array>(key).unwrap_or_default().iter::<Object>().filter_map(Object::into_dict)
}

fn title_of(entry: &Dict) -> Option<String> {
    let bytes = entry.get::<object::String>("Title")?.to_vec();
    let title = lopdf::decode_text_string(&lopdf::Object::string_literal(bytes)).ok()?;
    let words: Vec<&str> = title
        .split(|character: char| character.is_whitespace() || character.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    Some(words.join(" ").chars().take(MAX_TITLE_CHARACTERS).collect())
}
