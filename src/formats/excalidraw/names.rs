//! Excalidraw's names for a board's styles. If a value has several names, the first is the one that is
//! written.

use crate::model::{Dash, Head, Pattern};
use crate::text::{Align, FontFamily};

pub const HEADS: [(&str, Head); 19] = [
    ("arrow", Head::Arrow),
    ("bar", Head::Bar),
    ("circle", Head::Dot),
    ("circle_outline", Head::HollowDot),
    ("triangle", Head::Triangle),
    ("triangle_outline", Head::HollowTriangle),
    ("diamond", Head::Diamond),
    ("diamond_outline", Head::HollowDiamond),
    ("crowfoot_many", Head::CrowsFoot),
    ("dot", Head::Dot),
    ("crowfoot_one", Head::Bar),
    ("cardinality_one", Head::Bar),
    ("cardinality_many", Head::CrowsFoot),
    ("crowfoot_one_or_many", Head::OneOrMany),
    ("cardinality_one_or_many", Head::OneOrMany),
    ("cardinality_exactly_one", Head::ExactlyOne),
    ("cardinality_zero_or_one", Head::ZeroOrOne),
    ("cardinality_zero_or_many", Head::ZeroOrMany),
    ("bar", Head::Cross),
];
pub const DASHES: [(&str, Dash); 3] =
    [("solid", Dash::Solid), ("dashed", Dash::Dashed), ("dotted", Dash::Dotted)];
pub const PATTERNS: [(&str, Pattern); 4] = [
    ("solid", Pattern::Solid),
    ("hachure", Pattern::Hatched),
    ("cross-hatch", Pattern::CrossHatched),
    ("zigzag", Pattern::Hatched),
];
pub const ALIGNMENTS: [(&str, Align); 3] =
    [("left", Align::Start), ("center", Align::Centre), ("right", Align::End)];
/// Excalidraw's numbers for Helvetica, Cascadia, Excalifont, Virgil, Nunito, Lilita One, Comic Shanns,
/// Liberation Sans and Assistant.
pub const FONTS: [(u64, FontFamily); 9] = [
    (2, FontFamily::Sans),
    (3, FontFamily::Mono),
    (5, FontFamily::Hand),
    (1, FontFamily::Hand),
    (6, FontFamily::Sans),
    (7, FontFamily::Sans),
    (8, FontFamily::Mono),
    (9, FontFamily::Sans),
    (10, FontFamily::Sans),
];

/// A link to an element of the same scene is this, followed by the element's id.
pub const ELEMENT_LINK: &str = "https://excalidraw.com/?element=";

pub const BINDINGS: [&str; 2] = ["startBinding", "endBinding"];
