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
    /// The colour of ink, of a text, or of both the outline and the label of a shape.
    Color(Color),
    LineColor(Color),
    TextColor(Color),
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
    /// Whether a frame hides what reaches over its edge.
    Clips(bool),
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

/// Which of an item's colours is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ColorRole {
    #[default]
    Ink,
    Line,
    Fill,
    Text,
}

impl ColorRole {
    pub fn property(self, color: Color) -> StyleProperty {
        match self {
            Self::Ink => StyleProperty::Color(color),
            Self::Line => StyleProperty::LineColor(color),
            Self::Fill => StyleProperty::Fill(Some(color)),
            Self::Text => StyleProperty::TextColor(color),
        }
    }

    /// Returns the role that a property is for, with its colour unless it is the lack of a fill.
    pub fn of(property: StyleProperty) -> Option<(Self, Option<Color>)> {
        match property {
            StyleProperty::Color(color) => Some((Self::Ink, Some(color))),
            StyleProperty::LineColor(color) => Some((Self::Line, Some(color))),
            StyleProperty::Fill(color) => Some((Self::Fill, color)),
            StyleProperty::TextColor(color) => Some((Self::Text, Some(color))),
            _ => None,
        }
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
    /// These four are the cardinalities of an entity diagram.
    ExactlyOne,
    ZeroOrOne,
    OneOrMany,
    ZeroOrMany,
    Cross,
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
