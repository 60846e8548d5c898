//! Reads the attributes of an XML tag.

use std::borrow::Cow;

use glam::{DVec2, dvec2};
use quick_xml::events::BytesStart;

use super::conversions::parse_decimal;

/// An opening tag's attributes, parsed once.
pub struct Tag<'a>(Vec<(&'a str, Cow<'a, str>)>);

impl<'a> Tag<'a> {
    pub fn of(start: &'a BytesStart) -> Self {
        let mut attributes = start.attributes();
        let found = attributes.with_checks(false).map_while(Result::ok);
        Self(found.map(|attribute| (attribute.key.0, attribute.value)).collect())
    }

    /// Returns an attribute without unescaping it, which suits a number or a keyword. It is empty if it is
    /// absent.
    pub fn get(&self, name: &str) -> &str {
        self.0.iter().find(|(key, _)| *key == name).map_or("", |(_, value)| value.trim())
    }

    /// Returns an attribute with its character references resolved.
    pub fn text(&self, name: &str) -> String {
        quick_xml::escape::unescape(self.get(name)).map_or_else(|_| self.get(name).into(), String::from)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|(name, _)| *name)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        parse_decimal(self.get(name)).filter(|number| number.is_finite())
    }

    pub fn point(&self, x: &str, y: &str) -> Option<DVec2> {
        Some(dvec2(self.number(x)?, self.number(y)?))
    }

    /// Returns the digits at the start of an attribute. Some versions of Xournal++ wrote letters after them.
    pub fn whole_number(&self, name: &str) -> Option<usize> {
        self.get(name).split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
    }
}

/// Returns the numbers in a list, with NaN for each word that is not a number.
pub fn numbers(text: &str) -> Vec<f64> {
    text.split_ascii_whitespace().map(|word| parse_decimal(word).unwrap_or(f64::NAN)).collect()
}
