//! Between other programs' words for things and a board's own.

use crate::text::FontFamily;

pub fn meaning<Name: PartialEq, T: Copy>(table: &[(Name, T)], name: Name) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|(_, meaning)| *meaning)
}

pub fn name<Name: Copy, T: PartialEq>(table: &[(Name, T)], meaning: T) -> Option<Name> {
    table.iter().find(|(_, known)| *known == meaning).map(|(name, _)| *name)
}

/// The face that stands in for a font of this name.
pub fn face_for(family: &str) -> FontFamily {
    let family = family.to_lowercase();
    let has_any = |words: &[&str]| words.iter().any(|word| family.contains(word));
    if has_any(&["mono", "courier", "consol", "code", "cascadia", "menlo"]) {
        FontFamily::Mono
    } else if !has_any(&["sans"]) && has_any(&["serif", "times", "roman", "georgia", "garamond", "cambria"]) {
        FontFamily::Serif
    } else {
        FontFamily::Sans
    }
}

/// With every kind of line break as a line feed.
pub fn with_plain_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A number with a decimal point or comma.
pub fn decimal(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}
