//! The font of a text: a generic family, or one of the system's by name.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

const MAX_NAME_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum FontFamily {
    #[default]
    Sans,
    Serif,
    Mono,
    /// Lettering that looks drawn by hand.
    Hand,
    /// A font that may or may not be installed. Its name is interned, so that styles stay `Copy`.
    Named(&'static str),
}

impl FontFamily {
    pub const GENERIC: [Self; 4] = [Self::Sans, Self::Serif, Self::Mono, Self::Hand];

    /// Returns the family that has this name in files.
    pub fn named(name: &str) -> Self {
        static INTERNED: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let name = name[..name.floor_char_boundary(MAX_NAME_BYTES)].replace(char::is_control, "");
        let name = name.trim();
        if let Some(generic) =
            Self::GENERIC.into_iter().find(|family| family.name().eq_ignore_ascii_case(name))
        {
            return generic;
        }
        match name.to_ascii_lowercase().as_str() {
            "" | "sans-serif" | "sans serif" => return Self::Sans,
            "monospace" => return Self::Mono,
            _ => {}
        }
        let mut interned = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
        let name = interned.get(name).copied().unwrap_or_else(|| String::from(name).leak());
        interned.insert(name);
        Self::Named(name)
    }

    /// Returns its name in files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sans => "sans",
            Self::Serif => "serif",
            Self::Mono => "mono",
            Self::Hand => "hand",
            Self::Named(name) => name,
        }
    }

    /// Returns the generic family that stands in for a font, going by the words in its name.
    pub fn generic_for(name: &str) -> Self {
        let name = name.to_lowercase();
        let has_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
        if has_any(&["mono", "courier", "consol", "code", "cascadia", "menlo"]) {
            Self::Mono
        } else if has_any(&["comic", "hand", "virgil", "excalifont"]) {
            Self::Hand
        } else if !has_any(&["sans"])
            && has_any(&["serif", "times", "roman", "georgia", "garamond", "cambria"])
        {
            Self::Serif
        } else {
            Self::Sans
        }
    }

    /// Returns the font names in order of preference. The last is the generic name.
    pub fn families(self) -> Vec<&'static str> {
        match self {
            Self::Sans => vec!["Inter", "Segoe UI", "Helvetica Neue", "DejaVu Sans", "sans-serif"],
            // These are as narrow as any common serif font, so that imported text still fits.
            Self::Serif => vec!["Liberation Serif", "Times New Roman", "serif"],
            Self::Mono => vec!["DejaVu Sans Mono", "Consolas", "Menlo", "monospace"],
            Self::Hand => vec!["Comic Neue", "Segoe Print", "Chalkboard SE", "Comic Sans MS", "cursive"],
            Self::Named(name) => [vec![name], Self::generic_for(name).families()].concat(),
        }
    }
}

impl Serialize for FontFamily {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for FontFamily {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| Self::named(&name))
    }
}
