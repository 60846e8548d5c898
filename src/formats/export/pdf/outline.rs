//! Joins the outlines of the originals, without the entries whose pages are not exported.

use lopdf::{Dictionary, Document, ObjectId, dictionary};
use rustc_hash::FxHashSet;

use super::destinations::leads_nowhere;
use super::objects::{Lookup, MAX_DEPTH, reference, remove_keys};
use super::source::Source;

struct Entry {
    /// The title, the destination and the style, with no links to other entries.
    fields: Dictionary,
    is_open: bool,
    children: Vec<Entry>,
}

/// Adds the outline to the document and returns its root, unless it would be empty.
pub fn merge(pdf: &mut Document, sources: &[Source]) -> Option<ObjectId> {
    let mut seen = FxHashSet::default();
    let roots = sources.iter().filter_map(|source| pdf.dictionary(&source.catalog, "Outlines"));
    let children: Vec<Entry> = roots.flat_map(|root| read_children(pdf, root, &mut seen, 0)).collect();
    if children.is_empty() {
        return None;
    }
    let root = pdf.new_object_id();
    write(pdf, root, Entry { fields: dictionary! { "Type" => "Outlines" }, is_open: true, children });
    Some(root)
}

/// Returns the children of an entry. One that is dropped leaves its own children in its place.
fn read_children(
    pdf: &Document,
    parent: &Dictionary,
    seen: &mut FxHashSet<ObjectId>,
    depth: usize,
) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut next = reference(parent, "First").filter(|_| depth < MAX_DEPTH);
    while let Some(node) = next.filter(|&id| seen.insert(id)).and_then(|id| pdf.get_dictionary(id).ok()) {
        next = reference(node, "Next");
        let children = read_children(pdf, node, seen, depth + 1);
        let is_heading = !node.has(b"Dest") && !node.has(b"A") && node.has(b"First");
        if leads_nowhere(pdf, node) || (is_heading && children.is_empty()) {
            entries.extend(children);
        } else {
            let mut fields = node.clone();
            remove_keys(&mut fields, &["Parent", "Prev", "Next", "First", "Last", "Count", "SE"]);
            let is_open = pdf.integer(node, "Count").is_some_and(|count| count > 0);
            entries.push(Entry { fields, is_open, children });
        }
    }
    entries
}

/// Writes an entry and its descendants, and returns how many of those show.
fn write(pdf: &mut Document, id: ObjectId, Entry { mut fields, is_open, children }: Entry) -> i64 {
    let ids: Vec<ObjectId> = children.iter().map(|_| pdf.new_object_id()).collect();
    let mut count = 0;
    for (index, mut child) in children.into_iter().enumerate() {
        child.fields.set("Parent", id);
        if index > 0 {
            child.fields.set("Prev", ids[index - 1]);
        }
        if let Some(&next) = ids.get(index + 1) {
            child.fields.set("Next", next);
        }
        count += 1 + write(pdf, ids[index], child);
    }
    if let (Some(&first), Some(&last)) = (ids.first(), ids.last()) {
        fields.set("First", first);
        fields.set("Last", last);
        fields.set("Count", if is_open { count } else { -count });
    }
    pdf.set_object(id, fields);
    if is_open { count } else { 0 }
}
