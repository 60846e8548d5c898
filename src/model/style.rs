//! Style properties, through which the style panel, the tools and "paste style" treat every kind alike.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::Color;
use crate::ink::Nib;
use crate::text::{Align, FontFamily};

/// One style property with its value. Setting a colour keeps the item's opacity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StyleProperty {
    Color(Color),
    Width(f64),
    Opacity(u8),
    Nib(Nib),
    Fill(Option<Color>),
    Pattern(Pattern),
    Dash(Dash),
    Sketchy(bool),
    Rounded(bool),
    Route(Route),
    StartHead(Head),
    EndHead(Head),
    FontSize(f64),
    Font(FontFamily),
    Bold(bool),
    Italic(bool),
    Align(Align),
    #[serde(rename = "tint")]
    NoteColor(Color),
    Ruling(Ruling),
}

impl StyleProperty {
    /// Returns whether both are the same property, whatever their values.
    pub fn is_same_property(self, other: Self) -> bool {
        discriminant(&self) == discriminant(&other)
    }

    /// Keeps the first value of each property.
    pub fn distinct(properties: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut kept: Vec<Self> = Vec::new();
        for property in properties {
            if !kept.iter().any(|other| other.is_same_property(property)) {
                kept.push(property);
            }
        }
        kept
    }

    /// Multiplies a width by `factor`, and returns any other property unchanged.
    pub fn scale_width(self, factor: f64) -> Self {
        if let Self::Width(width) = self { Self::Width(width * factor) } else { self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dash {
    #[default]
    Solid,
    Dashed,
    Dotted,
}

/// How a fill covers its shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    #[default]
    Solid,
    Hatched,
    CrossHatched,
}

/// How a connector gets from one end to the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    #[default]
    Straight,
    Curved,
    Elbow,
}

/// The arrowhead at one end of a connector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Head {
    #[default]
    None,
    Arrow,
    Triangle,
    HollowTriangle,
    Dot,
    HollowDot,
    Diamond,
    HollowDiamond,
    Bar,
    CrowsFoot,
}

/// The lines or dots that are printed on a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    #[default]
    Plain,
    Ruled,
    /// Ruled, with a margin.
    Lined,
    Squared,
    Dotted,
    Isometric,
    IsometricDots,
    Staves,
}

impl Ruling {
    /// Returns the usual distance between its lines, in board units.
    pub fn default_spacing(self) -> f64 {
        match self {
            Self::Plain | Self::Ruled | Self::Lined => 32.0,
            Self::Staves => 20.0 / 3.0,
            _ => 18.9,
        }
    }
}
