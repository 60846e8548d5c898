//! Excalidraw's names for a board's styles. If a value has several names, the first is the one that is
//! written.

use crate::model::{Dash, Head, Pattern};
use crate::text::{Align, FontFamily};

pub const HEADS: [(&str, Head); 13] = [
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
/// Excalidraw's numbers for Helvetica, Cascadia and Comic Shanns.
pub const FONTS: [(u64, FontFamily); 3] =
    [(2, FontFamily::Sans), (3, FontFamily::Mono), (8, FontFamily::Mono)];
