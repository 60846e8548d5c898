//! JSON as other programs write it, where any field may be absent, null or of another type.

use std::collections::BTreeMap;

use glam::{DVec2, dvec2};
use serde_json::Value;
use serde_json::value::RawValue;

use super::vocabulary::decimal;

/// Past the edge of any board, and small enough that no arithmetic on it overflows.
const LARGEST: f64 = 1e15;

/// An object whose members are parsed only when asked for, so that a document is never one large tree.
#[derive(Default)]
pub struct Object<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(Self)
    }

    pub fn object(&self, key: &str) -> Option<Self> {
        Self::parse(self.0.get(key)?.get()).ok()
    }

    pub fn list(&self, key: &str) -> Option<Vec<&'a RawValue>> {
        entries(self.0.get(key)?)
    }

    /// Null if it is absent.
    pub fn value(&self, key: &str) -> Value {
        self.0.get(key).and_then(|member| serde_json::from_str(member.get()).ok()).unwrap_or_default()
    }
}

pub fn entries(list: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(list.get()).ok()
}

/// Readings of a value that answer nothing, or something empty, where it is of no use.
pub trait Loose {
    fn number(&self) -> Option<f64>;
    fn whole(&self) -> Option<u64>;
    fn point(&self) -> Option<DVec2>;
    fn text(&self) -> &str;
    fn list(&self) -> &[Value];
}

impl Loose for Value {
    fn number(&self) -> Option<f64> {
        let number = self.as_f64().or_else(|| decimal(self.as_str()?.trim()))?;
        Some(number.clamp(-LARGEST, LARGEST)).filter(|number| number.is_finite())
    }

    fn whole(&self) -> Option<u64> {
        self.number().map(|number| number as u64)
    }

    fn point(&self) -> Option<DVec2> {
        Some(dvec2(self[0].number()?, self[1].number()?))
    }

    fn text(&self) -> &str {
        self.as_str().unwrap_or_default()
    }

    fn list(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }
}

/// A text that ends in the middle of a number is not reported as ending early.
pub fn is_cut_short(text: &str, error: &serde_json::Error) -> bool {
    error.is_eof() || (text.ends_with(['-', '+', '.', 'e', 'E']) && error.line() == text.lines().count())
}

/// A document that is cut short, closed after its last whole member or entry. An entry of a list is
/// kept whole or not at all.
pub fn closed_early(text: &str) -> String {
    let (mut objects, mut depth_in_list, mut in_string) = (0usize, 0usize, false);
    let mut last_comma = (0, objects, depth_in_list);
    let mut bytes = text.bytes().enumerate();
    while let Some((place, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            _ if in_string => {}
            b'{' if depth_in_list == 0 => objects += 1,
            b'}' if depth_in_list == 0 => objects = objects.saturating_sub(1),
            b'[' | b'{' => depth_in_list += 1,
            b']' | b'}' => depth_in_list = depth_in_list.saturating_sub(1),
            b',' if depth_in_list <= 1 => last_comma = (place, objects, depth_in_list),
            _ => {}
        }
    }
    let (end, objects, lists) = last_comma;
    [&text[..end], &"]".repeat(lists), &"}".repeat(objects)].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_document_keeps_its_whole_entries() {
        assert_eq!(closed_early(r#"{"a":{"b":[{"c":"],\""},{"d":[1,2],"e"#), r#"{"a":{"b":[{"c":"],\""}]}}"#);
        assert_eq!(closed_early(r#"{"a":[1,2],"b":"x,y"#), r#"{"a":[1,2]}"#);
    }
}
