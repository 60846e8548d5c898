//! Takes unused entries out of resource dictionaries. Many PDFs have one dictionary for all of their pages,
//! through which the pictures of omitted pages would stay in the file.

use std::collections::BTreeSet;

use hayro::hayro_syntax::object::Name;
use lopdf::{Dictionary, Document, Object, ObjectId};

use super::content;
use super::objects::{Lookup, dictionary_mut};
use super::source::Source;

/// The kinds of resource that hold drawings, and that only count if the content names them.
const CATEGORIES: [&str; 5] = ["XObject", "Pattern", "Shading", "Font", "ExtGState"];

/// Leaves each exported page of a source, and each of its forms, patterns and fonts, only what it uses.
pub fn prune(pdf: &mut Document, source: &Source, is_omitted: impl Fn(ObjectId) -> bool) {
    let objects = pdf.objects.range(source.objects.clone()).filter(|&(&id, _)| !is_omitted(id));
    let pruned: Vec<_> = objects.filter_map(|(&id, owner)| Some((id, used_resources(pdf, owner)?))).collect();
    for (id, resources) in pruned {
        if let Some(owner) = pdf.objects.get_mut(&id).and_then(dictionary_mut) {
            owner.set("Resources", resources);
        }
    }
}

/// Returns `None` if the object has no resources, or if its content cannot be read.
fn used_resources(pdf: &Document, owner: &Object) -> Option<Dictionary> {
    let resources = own_resources(pdf, owner)?;
    let categories = CATEGORIES.map(|category| pdf.dictionary(resources, category));
    let mut used = BTreeSet::new();
    let mut pending = vec![owner];
    while let Some(user) = pending.pop() {
        for name in names_in(&content_of(pdf, user)?) {
            if used.contains(&name) {
                continue;
            }
            // A form or a font with no resources of its own uses those of the page.
            let named = categories.iter().flatten().filter_map(|entries| entries.as_hashmap().get(&name));
            let named = named.filter_map(|resource| pdf.resolve(resource));
            pending
                .extend(named.filter(|named| is_drawing(pdf, named) && own_resources(pdf, named).is_none()));
            used.insert(name);
        }
    }
    let others = resources.iter().filter(|(key, _)| !CATEGORIES.iter().any(|own| own.as_bytes() == *key));
    let mut pruned: Dictionary = others.map(|(key, value)| (key.clone(), value.clone())).collect();
    for (category, entries) in CATEGORIES.into_iter().zip(categories) {
        if let Some(entries) = entries {
            let kept =
                used.iter().filter_map(|name| Some((name.clone(), entries.as_hashmap().get(name)?.clone())));
            pruned.set(category, Dictionary::from_iter(kept));
        }
    }
    Some(pruned)
}

fn own_resources<'a>(pdf: &'a Document, owner: &'a Object) -> Option<&'a Dictionary> {
    match owner {
        Object::Stream(stream) => pdf.dictionary(&stream.dict, "Resources"),
        other => pdf.dictionary(other.as_dict().ok()?, "Resources"),
    }
}

/// Returns whether a resource is a form, a tiling pattern or a Type 3 font, which are made of operators.
fn is_drawing(pdf: &Document, resource: &Object) -> bool {
    match resource {
        Object::Stream(stream) => {
            pdf.has_name(&stream.dict, "Subtype", "Form") || stream.dict.has(b"PatternType")
        }
        other => other.as_dict().is_ok_and(|font| font.has(b"CharProcs")),
    }
}

fn content_of(pdf: &Document, owner: &Object) -> Option<Vec<u8>> {
    match owner {
        Object::Stream(stream) => content::decode(stream).ok(),
        Object::Dictionary(font) if let Some(glyphs) = pdf.dictionary(font, "CharProcs") => {
            content::decode_all(pdf, glyphs.iter().map(|(_, glyph)| glyph)).ok()
        }
        page => content::decode_all(pdf, &content::streams_of(pdf, page.as_dict().ok()?)).ok(),
    }
}

/// Returns everything in a content stream that may be a name. It does not parse, so no damage can hide one.
fn names_in(content: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let ends_name = |byte: &u8| b"\0\t\n\x0c\r ()<>[]{}%".contains(byte);
    let pieces = content.split(|&byte| byte == b'/').skip(1);
    let names = pieces.filter_map(move |piece| piece.split(ends_name).next());
    names.map(|name| Name::new(name).map_or_else(|| name.to_vec(), |unescaped| unescaped.to_vec()))
}
