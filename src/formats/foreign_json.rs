//! Reads JSON as other programs write it, where any field may be absent, null or of another type.

use std::collections::BTreeMap;

use glam::{DVec2, dvec2};
use serde_json::Value;
use serde_json::value::RawValue;

use super::conversions::parse_decimal;

/// Numbers are clamped to this, which is past the edge of any board but too small to overflow arithmetic.
const MAX_NUMBER: f64 = 1e15;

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

    /// Returns a member, or null if it is absent.
    pub fn value(&self, key: &str) -> Value {
        self.0.get(key).and_then(|member| serde_json::from_str(member.get()).ok()).unwrap_or_default()
    }
}

/// Returns the unparsed entries of a list, or `None` if it is not a list.
pub fn entries(list: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(list.get()).ok()
}

/// Accessors that return `None`, or something empty, for a value of the wrong type.
pub trait LenientValue {
    fn number(&self) -> Option<f64>;
    fn whole_number(&self) -> Option<u64>;
    fn point(&self) -> Option<DVec2>;
    fn text(&self) -> &str;
    fn list(&self) -> &[Value];
}

impl LenientValue for Value {
    fn number(&self) -> Option<f64> {
        let number = self.as_f64().or_else(|| parse_decimal(self.as_str()?.trim()))?;
        Some(number.clamp(-MAX_NUMBER, MAX_NUMBER)).filter(|number| number.is_finite())
    }

    fn whole_number(&self) -> Option<u64> {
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

/// Returns the fields of several objects as one object. A later object's fields win.
pub fn merged<const N: usize>(objects: [Value; N]) -> Value {
    let fields = |object| if let Value::Object(fields) = object { Some(fields) } else { None };
    Value::Object(objects.into_iter().filter_map(fields).flatten().collect())
}

/// Returns whether `error` means that `text` ends early. serde_json does not report that for a text which
/// ends in the middle of a number.
pub fn is_truncated(text: &str, error: &serde_json::Error) -> bool {
    error.is_eof() || (text.ends_with(['-', '+', '.', 'e', 'E']) && error.line() == text.lines().count())
}

/// Returns a truncated document, closed after its last complete member or entry. An entry of a list is kept
/// whole or not at all.
pub fn close_truncated(text: &str) -> String {
    let mut objects = 0usize;
    let mut depth_in_list = 0usize;
    let mut in_string = false;
    let mut last_comma = (0, objects, depth_in_list);
    let mut bytes = text.bytes().enumerate();
    while let Some((index, byte)) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            _ if in_string => {}
            b'{' if depth_in_list == 0 => objects += 1,
            b'}' if depth_in_list == 0 => objects = objects.saturating_sub(1),
            b'[' | b'{' => depth_in_list += 1,
            b']' | b'}' => depth_in_list = depth_in_list.saturating_sub(1),
            b',' if depth_in_list <= 1 => last_comma = (index, objects, depth_in_list),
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
        assert_eq!(
            close_truncated(r#"{"a":{"b":[{"c":"],\""},{"d":[1,2],"e"#),
            r#"{"a":{"b":[{"c":"],\""}]}}"#
        );
        assert_eq!(close_truncated(r#"{"a":[1,2],"b":"x,y"#), r#"{"a":[1,2]}"#);
    }
}
