//! Helpers for reading, walking and renumbering the objects of a PDF.

use std::collections::BTreeMap;

use glam::{DAffine2, dvec2};
use lopdf::{Dictionary, Document, Object, ObjectId};
use rustc_hash::FxHashMap;

use crate::geometry::Rect;

/// Trees such as the outline are followed only this deep, so that a damaged one cannot overflow the stack.
pub const MAX_DEPTH: usize = 128;

/// Reads entries of a dictionary through any references. An entry that is null, that refers to nothing or
/// that has the wrong type counts as absent.
pub trait Lookup {
    fn resolve<'a>(&'a self, object: &'a Object) -> Option<&'a Object>;

    fn entry<'a>(&'a self, owner: &'a Dictionary, key: &str) -> Option<&'a Object> {
        self.resolve(owner.as_hashmap().get(key.as_bytes())?)
    }

    fn dictionary<'a>(&'a self, owner: &'a Dictionary, key: &str) -> Option<&'a Dictionary> {
        self.entry(owner, key)?.as_dict().ok()
    }

    fn array<'a>(&'a self, owner: &'a Dictionary, key: &str) -> &'a [Object] {
        self.entry(owner, key).and_then(|entry| entry.as_array().ok()).map_or(&[], Vec::as_slice)
    }

    fn has_name(&self, owner: &Dictionary, key: &str, name: &str) -> bool {
        matches!(self.entry(owner, key), Some(Object::Name(own)) if own == name.as_bytes())
    }

    fn integer(&self, owner: &Dictionary, key: &str) -> Option<i64> {
        self.entry(owner, key)?.as_i64().ok()
    }

    fn numbers(&self, array: &[Object]) -> Vec<f64> {
        array.iter().filter_map(|number| self.resolve(number)?.as_float_f64().ok()).collect()
    }

    fn rect(&self, owner: &Dictionary, key: &str) -> Option<Rect> {
        let [left, bottom, right, top] = *self.numbers(self.array(owner, key)).first_chunk()?;
        Some(Rect::spanning(dvec2(left, bottom), dvec2(right, top)))
    }
}

impl Lookup for Document {
    fn resolve<'a>(&'a self, object: &'a Object) -> Option<&'a Object> {
        self.dereference(object).ok().map(|(_, object)| object).filter(|object| !object.is_null())
    }
}

pub fn reference(owner: &Dictionary, key: &str) -> Option<ObjectId> {
    owner.as_hashmap().get(key.as_bytes())?.as_reference().ok()
}

pub fn remove_keys(dictionary: &mut Dictionary, keys: &[&str]) {
    for key in keys {
        dictionary.remove(key.as_bytes());
    }
}

/// Sets an entry, or removes it for `None`.
pub fn set_or_remove(dictionary: &mut Dictionary, key: &str, value: Option<impl Into<Object>>) {
    match value {
        Some(value) => dictionary.set(key, value),
        None => remove_keys(dictionary, &[key]),
    }
}

/// Returns a number as an object, without the digits that only rounding errors fill.
pub fn number(value: f64) -> Object {
    Object::Real(if value.is_finite() { crate::ink::rounded(value, 6) } else { 0.0 })
}

pub fn number_array(values: impl IntoIterator<Item = f64>) -> Object {
    Object::Array(values.into_iter().map(number).collect())
}

pub fn rect_array(rect: Rect) -> Object {
    number_array(rect.edges())
}

pub fn matrix_array(transform: DAffine2) -> Object {
    number_array(transform.to_cols_array())
}

/// Returns a dictionary, or the dictionary of a stream.
pub fn dictionary_mut(object: &mut Object) -> Option<&mut Dictionary> {
    match object {
        Object::Dictionary(dictionary) => Some(dictionary),
        Object::Stream(stream) => Some(&mut stream.dict),
        _ => None,
    }
}

/// Calls `visit` on everything that is nested in an object, and then on the object. References are not followed.
pub fn walk(object: &mut Object, visit: &mut impl FnMut(&mut Object)) {
    if let Object::Array(elements) = object {
        for element in elements {
            walk(element, visit);
        }
    } else if let Some(dictionary) = dictionary_mut(object) {
        for (_, value) in dictionary.iter_mut() {
            walk(value, visit);
        }
    }
    visit(object);
}

/// Moves the objects that `roots` lead to from `objects` into `pdf`, under new numbers, and updates the
/// references to them. A reference to a missing object becomes null.
pub fn move_reachable(
    mut objects: BTreeMap<ObjectId, Object>,
    roots: &mut [&mut Object],
    pdf: &mut Document,
) {
    let mut new_ids = FxHashMap::default();
    let mut renumber = |object: &mut Object, pdf: &mut Document, pending: &mut Vec<(ObjectId, Object)>| {
        walk(object, &mut |part| {
            let Object::Reference(old) = *part else { return };
            if let Some(target) = objects.remove(&old) {
                let new = pdf.new_object_id();
                new_ids.insert(old, new);
                pending.push((new, target));
            }
            *part = new_ids.get(&old).map_or(Object::Null, |&new| new.into());
        });
    };
    let mut pending = Vec::new();
    for root in roots {
        renumber(root, pdf, &mut pending);
    }
    while let Some((id, mut object)) = pending.pop() {
        renumber(&mut object, pdf, &mut pending);
        pdf.objects.insert(id, object);
    }
}
