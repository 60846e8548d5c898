//! Reads name trees and number trees, which are a PDF's sorted maps, and writes name trees.

use std::collections::BTreeMap;

use lopdf::{Dictionary, Document, Object, dictionary};
use rustc_hash::FxHashSet;

use super::objects::Lookup;

pub type NameMap = BTreeMap<Vec<u8>, Object>;

/// Returns the tree with this `key` in the catalog's `Names`.
pub fn read_names(pdf: &Document, catalog: &Dictionary, key: &str) -> NameMap {
    let root = pdf.dictionary(catalog, "Names").and_then(|names| pdf.dictionary(names, key));
    let entries = root.map(|root| entries(pdf, root, "Names")).unwrap_or_default();
    entries
        .into_iter()
        .filter_map(|(name, value)| Some((name.as_str().ok()?.to_vec(), value.clone())))
        .collect()
}

pub fn read_numbers<'a>(pdf: &'a Document, root: &'a Dictionary) -> BTreeMap<i64, &'a Object> {
    entries(pdf, root, "Nums")
        .into_iter()
        .filter_map(|(key, value)| Some((key.as_i64().ok()?, value)))
        .collect()
}

/// Adds a name tree to the document and returns a reference to it, unless it would be empty.
pub fn write_names(pdf: &mut Document, map: NameMap) -> Option<Object> {
    let names: Vec<Object> =
        map.into_iter().flat_map(|(name, value)| [Object::string_literal(name), value]).collect();
    (!names.is_empty()).then(|| pdf.add_object(dictionary! { "Names" => names }).into())
}

fn entries<'a>(pdf: &'a Document, root: &'a Dictionary, leaf_key: &str) -> Vec<(&'a Object, &'a Object)> {
    let mut entries = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        for [key, value] in pdf.array(node, leaf_key).as_chunks().0 {
            entries.extend(pdf.resolve(key).map(|key| (key, value)));
        }
        let kids = pdf.array(node, "Kids").iter().filter_map(|kid| pdf.resolve(kid)?.as_dict().ok());
        pending.extend(kids.filter(|&kid| seen.insert(std::ptr::from_ref(kid))));
    }
    entries
}
