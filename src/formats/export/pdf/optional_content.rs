//! Joins the layers of the originals, which PDF calls optional content, so that hidden ones stay hidden.

use lopdf::{Dictionary, Document, Object, dictionary};
use rustc_hash::FxHashSet;

use super::objects::Lookup;
use super::source::Source;

/// Returns the `OCProperties` of the exported PDF, if any original has layers.
pub fn merge(pdf: &Document, sources: &[Source]) -> Option<Dictionary> {
    let all: Vec<&Dictionary> =
        sources.iter().filter_map(|source| pdf.dictionary(&source.catalog, "OCProperties")).collect();
    if all.len() < 2 {
        return all.first().copied().cloned();
    }
    let defaults = || all.iter().filter_map(|properties| pdf.dictionary(properties, "D"));
    let mut merged = Dictionary::new();
    for key in ["Order", "RBGroups", "Locked", "AS"] {
        merged.set(key, Vec::from_iter(defaults().flat_map(|own| pdf.array(own, key)).cloned()));
    }
    merged.set("OFF", Vec::from_iter(all.iter().flat_map(|properties| hidden_groups(pdf, properties))));
    let groups = all.iter().flat_map(|properties| pdf.array(properties, "OCGs")).cloned();
    Some(dictionary! { "OCGs" => Vec::from_iter(groups), "D" => merged })
}

fn hidden_groups(pdf: &Document, properties: &Dictionary) -> Vec<Object> {
    let Some(defaults) = pdf.dictionary(properties, "D") else { return Vec::new() };
    let mut hidden = pdf.array(defaults, "OFF").to_vec();
    if pdf.has_name(defaults, "BaseState", "OFF") {
        let shown: FxHashSet<_> = pdf.array(defaults, "ON").iter().flat_map(Object::as_reference).collect();
        let groups = pdf.array(properties, "OCGs").iter().flat_map(Object::as_reference);
        hidden.extend(groups.filter(|group| !shown.contains(group)).map(Object::from));
    }
    hidden
}
