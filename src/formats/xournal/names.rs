//! Xournal's names for colours, rulings and dashes.

use crate::formats::conversions::value_of;
use crate::model::{Color, Ruling};

/// Xournal's ink colours, which differ from the CSS colours of the same names.
const INKS: [(&str, u32); 11] = [
    ("black", 0x000000),
    ("blue", 0x3333cc),
    ("red", 0xff0000),
    ("green", 0x008000),
    ("gray", 0x808080),
    ("lightblue", 0x00c0ff),
    ("lightgreen", 0x00ff00),
    ("magenta", 0xff00ff),
    ("orange", 0xff8000),
    ("yellow", 0xffff00),
    ("white", 0xffffff),
];
const PAPERS: [(&str, u32); 5] =
    [("blue", 0xa0e8ff), ("pink", 0xffc0d4), ("green", 0x80ffc0), ("orange", 0xffc080), ("yellow", 0xffff80)];

pub const RULINGS: [(&str, Ruling); 8] = [
    ("plain", Ruling::Plain),
    ("ruled", Ruling::Ruled),
    ("lined", Ruling::Lined),
    ("graph", Ruling::Squared),
    ("dotted", Ruling::Dotted),
    ("isograph", Ruling::Isometric),
    ("isodotted", Ruling::IsometricDots),
    ("staves", Ruling::Staves),
];
/// Xournal's dash patterns, as lengths on and off in points.
pub const DASHES: [(&str, &[f64]); 3] =
    [("dash", &[6.0, 3.0]), ("dashdot", &[6.0, 3.0, 0.5, 3.0]), ("dot", &[0.5, 3.0])];

pub fn ink_color(name: &str) -> Color {
    color(name).unwrap_or(Color::BLACK)
}

pub fn paper_color(name: &str) -> Color {
    value_of(&PAPERS, name).map(Color::rgb).or_else(|| color(name)).unwrap_or(Color::WHITE)
}

/// Returns a named or hexadecimal colour without its alpha, since the tool decides the opacity.
fn color(name: &str) -> Option<Color> {
    let from_hex = || u32::from_str_radix(name.strip_prefix('#')?.get(..6)?, 16).ok();
    value_of(&INKS, name).or_else(from_hex).map(Color::rgb)
}
