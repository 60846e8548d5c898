//! Reads the enums and transforms that occur throughout Rnote's JSON.

use glam::DAffine2;
use serde_json::Value;

use crate::formats::foreign_json::LenientValue;

/// Returns which of `names` an enum's variant is, and its fields. Rnote writes it as an object with one key.
pub fn variant<'a>(value: &'a Value, names: &[&'static str]) -> Option<(&'static str, &'a Value)> {
    names.iter().find_map(|&name| Some((name, value.get(name)?)))
}

/// Returns an object's transform, which is a 3 by 3 matrix or, from Rnote 0.15, its top two rows.
pub fn transform_of(object: &Value) -> DAffine2 {
    let matrix = object.get("transform").unwrap_or(object)["affine"].list();
    match matrix.iter().filter_map(LenientValue::number).collect::<Vec<_>>()[..] {
        [a, b, c, d, e, f] | [a, b, _, c, d, _, e, f, _] => DAffine2::from_cols_array(&[a, b, c, d, e, f]),
        _ => DAffine2::IDENTITY,
    }
}
