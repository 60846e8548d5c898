//! Fills in the objects that lopdf skips in a damaged PDF, such as a stream with a wrong length, from what
//! hayro reads. An export then has all that the board shows.

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{self as shown, MaybeRef, ObjectIdentifier};
use lopdf::{Dictionary, Document, Object, ObjectId, Stream};
use rustc_hash::FxHashSet;

pub fn restore_skipped_objects(document: &mut Document, pdf: &Pdf) {
    let mut pending = Vec::new();
    collect_references(&document.trailer.clone().into(), &mut pending);
    let mut seen = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if !seen.insert(id) {
            continue;
        }
        if may_be_incomplete(document.objects.get(&id))
            && let Some(object) = pdf.xref().get(ObjectIdentifier::new(id.0 as i32, id.1.into()))
        {
            document.objects.insert(id, convert(object));
            document.max_id = document.max_id.max(id.0);
        }
        if let Some(object) = document.objects.get(&id) {
            collect_references(object, &mut pending);
        }
    }
}

/// Returns whether an object is missing, or may be a stream that has lost its data.
fn may_be_incomplete(object: Option<&Object>) -> bool {
    match object {
        None => true,
        Some(Object::Stream(stream)) => stream.content.is_empty(),
        Some(Object::Dictionary(dictionary)) => dictionary.has(b"Length"),
        Some(_) => false,
    }
}

fn collect_references(object: &Object, references: &mut Vec<ObjectId>) {
    match object {
        Object::Reference(id) => references.push(*id),
        Object::Array(elements) => {
            for element in elements {
                collect_references(element, references);
            }
        }
        Object::Dictionary(dictionary) | Object::Stream(Stream { dict: dictionary, .. }) => {
            for (_, value) in dictionary {
                collect_references(value, references);
            }
        }
        _ => {}
    }
}

fn convert(object: shown::Object) -> Object {
    match object {
        shown::Object::Null(_) => Object::Null,
        shown::Object::Boolean(value) => value.into(),
        shown::Object::Number(number) if number.as_f64().fract() == 0.0 => number.as_i64().into(),
        shown::Object::Number(number) => number.as_f64().into(),
        shown::Object::String(string) => Object::string_literal(string.as_bytes()),
        shown::Object::Name(name) => Object::Name(name.to_vec()),
        shown::Object::Array(array) => Object::Array(array.raw_iter().map(convert_entry).collect()),
        shown::Object::Dict(dictionary) => convert_dictionary(&dictionary).into(),
        shown::Object::Stream(stream) => {
            Stream::new(convert_dictionary(stream.dict()), stream.raw_data().into_owned()).into()
        }
    }
}

fn convert_dictionary(dictionary: &shown::Dict) -> Dictionary {
    dictionary.entries().map(|(key, value)| (key.to_vec(), convert_entry(value))).collect()
}

fn convert_entry(entry: MaybeRef<shown::Object>) -> Object {
    match entry {
        MaybeRef::Ref(id) => Object::Reference((id.obj_number as u32, id.gen_number as u16)),
        MaybeRef::NotRef(object) => convert(object),
    }
}
