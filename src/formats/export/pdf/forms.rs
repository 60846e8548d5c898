//! Joins the interactive forms of the originals, with the fields that are on the exported pages.

use std::collections::BTreeMap;

use lopdf::{Dictionary, Document, Object, ObjectId, decode_text_string, text_string};
use rustc_hash::FxHashSet;

use super::objects::{Lookup, MAX_DEPTH, reference};
use super::source::Source;
use crate::formats::warnings::Warnings;

/// Returns the form of the exported PDF, if any original has one. The widgets of omitted pages must have been
/// deleted from the document.
pub fn merge(
    pdf: &mut Document,
    sources: &[Source],
    copied_widgets: &[ObjectId],
    warnings: &mut Warnings,
) -> Option<Dictionary> {
    let forms = sources.iter().filter_map(|source| pdf.dictionary(&source.catalog, "AcroForm").cloned());
    let forms: Vec<Dictionary> = forms.collect();
    let mut merged = forms.first()?.clone();
    let mut fields = pdf.array(&merged, "Fields").to_vec();
    for other in &forms[1..] {
        take_settings(pdf, &mut merged, other);
        let added = pdf.array(other, "Fields").to_vec();
        append_fields(pdf, &mut fields, added);
    }
    let mut copies: BTreeMap<Option<ObjectId>, Vec<Object>> = BTreeMap::new();
    for &widget in copied_widgets {
        let parent = pdf.get_dictionary(widget).ok().and_then(|widget| reference(widget, "Parent"));
        copies.entry(parent).or_default().push(widget.into());
    }
    for (parent, added) in copies {
        if let Some(id) = parent
            && let Ok(mut parent) = pdf.get_dictionary(id).cloned()
        {
            let mut kids = pdf.array(&parent, "Kids").to_vec();
            append_fields(pdf, &mut kids, added);
            parent.set("Kids", kids);
            pdf.set_object(id, parent);
        } else {
            append_fields(pdf, &mut fields, added);
        }
    }
    merged.set("Fields", prune(pdf, fields, &mut FxHashSet::default(), 0, warnings));
    if merged.has(b"CO") {
        let order = pdf.array(&merged, "CO").iter().filter(|field| pdf.resolve(field).is_some());
        merged.set("CO", Vec::from_iter(order.cloned()));
    }
    Some(merged)
}

/// Adds fields to a list. Fields of one name share a value, so one whose name is taken is renamed.
fn append_fields(pdf: &mut Document, fields: &mut Vec<Object>, added: Vec<Object>) {
    let name_of = |pdf: &Document, field: &Object| {
        decode_text_string(pdf.entry(pdf.resolve(field)?.as_dict().ok()?, "T")?).ok()
    };
    let mut taken: FxHashSet<String> = fields.iter().filter_map(|field| name_of(pdf, field)).collect();
    for field in &added {
        if let Some(name) = name_of(pdf, field)
            && !taken.insert(name.clone())
            && let Ok(field) = field.as_reference().and_then(|id| pdf.get_dictionary_mut(id))
        {
            let mut names = (2..).map(|number| format!("{name} {number}"));
            let free = names.find(|name| taken.insert(name.clone())).expect("the names never run out");
            field.set("T", text_string(&free));
        }
    }
    fields.extend(added);
}

/// Makes the fields of the form `other` look and calculate the same when they are in `merged`.
fn take_settings(pdf: &mut Document, merged: &mut Dictionary, other: &Dictionary) {
    for key in ["DA", "Q"] {
        let Some(default) = pdf.entry(other, key).cloned() else { continue };
        for field in pdf.array(other, "Fields").to_vec() {
            if let Ok(field) = field.as_reference().and_then(|id| pdf.get_dictionary_mut(id))
                && !field.has(key.as_bytes())
            {
                field.set(key, default.clone());
            }
        }
    }
    if pdf.entry(other, "NeedAppearances") == Some(&Object::Boolean(true)) {
        merged.set("NeedAppearances", true);
    }
    if other.has(b"CO") {
        merged.set("CO", [pdf.array(merged, "CO"), pdf.array(other, "CO")].concat());
    }
    let fonts_of = |form| pdf.dictionary(pdf.dictionary(form, "DR")?, "Font");
    let mut fonts = Dictionary::new();
    for (name, font) in [other, merged].into_iter().filter_map(fonts_of).flatten() {
        fonts.set(name.clone(), font.clone());
    }
    let mut resources = pdf.dictionary(merged, "DR").cloned().unwrap_or_default();
    resources.set("Font", fonts);
    merged.set("DR", resources);
}

/// Returns the fields that still have a widget, or never had one, and deletes the others with their values.
fn prune(
    pdf: &mut Document,
    fields: Vec<Object>,
    seen: &mut FxHashSet<ObjectId>,
    depth: usize,
    warnings: &mut Warnings,
) -> Vec<Object> {
    let mut kept = Vec::new();
    for id in fields.iter().filter_map(|field| field.as_reference().ok()) {
        let Some(mut field) = pdf.get_dictionary(id).ok().filter(|_| seen.insert(id)).cloned() else {
            continue;
        };
        let kids = pdf.array(&field, "Kids").to_vec();
        if !kids.is_empty() && depth < MAX_DEPTH {
            let kids = prune(pdf, kids, seen, depth + 1, warnings);
            if kids.is_empty() {
                pdf.objects.remove(&id);
                continue;
            }
            field.set("Kids", kids);
        }
        if pdf.dictionary(&field, "V").is_some_and(|value| value.has(b"ByteRange")) {
            warnings.add("made a digital signature of the original PDF invalid");
        }
        pdf.set_object(id, field);
        kept.push(id.into());
    }
    kept
}
