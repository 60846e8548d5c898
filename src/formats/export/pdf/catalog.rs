//! Builds the catalog, which holds all that belongs to the exported PDF as a whole.

use lopdf::{Dictionary, Document, Object, ObjectId};

use super::destinations::{NamedDestinations, is_broken_action};
use super::objects::{Lookup, remove_keys, set_or_remove};
use super::source::{PageOrigin, Source};
use super::trees::{self, NameMap};
use super::{forms, labels, optional_content, outline, tags};
use crate::formats::warnings::Warnings;

/// What the catalog needs to know about the pages, once they have been built.
pub struct Pages {
    pub tree: ObjectId,
    /// The origin of each exported page that shows one original.
    pub origins: Vec<Option<PageOrigin>>,
    pub destinations: NamedDestinations,
    pub copied_widgets: Vec<ObjectId>,
    /// Whether every page of every source is exported.
    pub has_all: bool,
}

/// Returns the catalog of the `main` source, joined with what the others have.
pub fn build(
    pdf: &mut Document,
    sources: &[Source],
    main: &Source,
    pages: Pages,
    warnings: &mut Warnings,
) -> Dictionary {
    let mut catalog = main.catalog.clone();
    catalog.set("Type", "Catalog");
    catalog.set("Pages", pages.tree);
    // These rights are granted by signing the original's bytes.
    remove_keys(&mut catalog, &["Perms"]);
    if pdf.dictionary(&catalog, "OpenAction").is_some_and(|action| is_broken_action(pdf, action)) {
        remove_keys(&mut catalog, &["OpenAction"]);
    }
    if !pages.has_all {
        // A program's private data may hold the whole document.
        remove_keys(&mut catalog, &["PieceInfo"]);
        if !pdf.array(&catalog, "Threads").is_empty() {
            warnings.add("left out the order in which the original's articles are read");
        }
        remove_keys(&mut catalog, &["Threads"]);
    }

    let mut form = forms::merge(pdf, sources, &pages.copied_widgets, warnings);
    // An XFA form is a second copy of all of the pages and values, which some readers show instead.
    if !pages.has_all && form.as_mut().and_then(|form| form.remove(b"XFA")).is_some() {
        remove_keys(&mut catalog, &["NeedsRendering"]);
        warnings.add("left out the XFA version of the original's form");
    }
    set_or_remove(&mut catalog, "AcroForm", form.map(|form| pdf.add_object(form)));
    set_or_remove(&mut catalog, "Outlines", outline::merge(pdf, sources));
    set_or_remove(&mut catalog, "OCProperties", optional_content::merge(pdf, sources));
    set_or_remove(&mut catalog, "PageLabels", labels::merge(pdf, sources, &pages.origins));
    tags::prune(pdf, &catalog);

    let NamedDestinations { in_dictionary, in_tree } = pages.destinations;
    let in_dictionary = Some(Dictionary::from_iter(in_dictionary)).filter(|names| !names.is_empty());
    set_or_remove(&mut catalog, "Dests", in_dictionary.map(|names| pdf.add_object(names)));
    let mut names = pdf.dictionary(&catalog, "Names").cloned().unwrap_or_default();
    set_or_remove(&mut names, "Dests", trees::write_names(pdf, in_tree));
    for key in ["EmbeddedFiles", "JavaScript"] {
        let joined = join_names(pdf, sources, key);
        set_or_remove(&mut names, key, trees::write_names(pdf, joined));
    }
    set_or_remove(&mut catalog, "Names", Some(names).filter(|names| !names.is_empty()));
    catalog.as_hashmap_mut().retain(|_, value| !Object::is_null(value));
    catalog
}

/// Returns all entries of one name tree of each source. A name that is taken is lengthened until it is free.
fn join_names(pdf: &Document, sources: &[Source], key: &str) -> NameMap {
    let mut joined = NameMap::new();
    for (mut name, value) in sources.iter().flat_map(|source| trees::read_names(pdf, &source.catalog, key)) {
        while joined.contains_key(&name) {
            // Two bytes keep a name valid if it is in UTF-16.
            name.extend(b"__");
        }
        joined.insert(name, value);
    }
    joined
}
