//! Every kind of item but ink. A kind is a file that implements `Kind`, and a line in `figures!` below.

mod arrowheads;
mod connector;
mod drawing;
mod formula;
mod frame;
mod image;
mod kind;
mod note;
mod page;
mod plot;
mod ruling;
mod shape;
mod shape_kind;
mod shape_style;
mod sketch;
mod table;
mod text;
mod text_content;
mod unknown;

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::StyleProperty;

pub use connector::{Binding, Connector};
pub use drawing::{BORDER_COLOR, DrawContext, DrawOptions, LineWidth, Paint, Primitive, TextSlot};
pub use formula::Formula;
pub use frame::Frame;
pub use image::Image;
pub use kind::{Kind, MAX_VERTICES};
pub use note::Note;
pub use page::Page;
pub use plot::{MAX_FUNCTIONS, Plot};
pub use shape::{ROUNDED_RADIUS, Shape};
pub use shape_kind::ShapeKind;
pub use shape_style::ShapeStyle;
pub use table::{CellIndex, MAX_CELLS, Table, TableAxis};
pub use text::Text;
pub use text_content::{TextArea, TextContent};
pub use unknown::Unknown;

/// Declares `Figure` and `ItemKind` from a list of types and their names in files.
macro_rules! figures {
    ($($kind:ident = $name:literal),+ $(,)?) => {
        /// The content of any item but a stroke. Its lengths are in board units, because its
        /// placement only rotates, mirrors and moves it.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(remote = "Self", tag = "kind")]
        pub enum Figure {
            $(#[serde(rename = $name)] $kind($kind),)+
            #[serde(skip)]
            Unknown(Unknown),
        }

        /// Which kind an item is, without its data.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum ItemKind {
            Stroke,
            $($kind,)+
            Unknown,
        }

        impl ItemKind {
            pub fn of(figure: &Figure) -> Self {
                match figure {
                    $(Figure::$kind(_) => Self::$kind,)+
                    Figure::Unknown(_) => Self::Unknown,
                }
            }

            /// Returns the kind that has this name in files.
            pub fn named(name: &str) -> Self {
                match name {
                    "stroke" => Self::Stroke,
                    $($name => Self::$kind,)+
                    _ => Self::Unknown,
                }
            }

            /// Returns the kind's name in files.
            pub fn name(self) -> &'static str {
                match self {
                    Self::Stroke => "stroke",
                    $(Self::$kind => $name,)+
                    Self::Unknown => "placeholder",
                }
            }
        }

        impl Deref for Figure {
            type Target = dyn Kind;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$kind(kind) => kind,)+
                    Self::Unknown(unknown) => unknown,
                }
            }
        }

        impl DerefMut for Figure {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self {
                    $(Self::$kind(kind) => kind,)+
                    Self::Unknown(unknown) => unknown,
                }
            }
        }
    };
}

figures! {
    Shape = "shape",
    Connector = "connector",
    Text = "text",
    Note = "note",
    Image = "image",
    Frame = "frame",
    Page = "page",
    Formula = "formula",
    Table = "table",
    Plot = "plot",
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Unknown(unknown) => unknown.properties.serialize(serializer),
            // This is the derived function, which `remote = "Self"` has kept out of the trait.
            known => Self::serialize(known, serializer),
        }
    }
}

/// Only known kinds are read. A reader makes an `Unknown` itself, since that needs the item's bounds.
impl<'de> Deserialize<'de> for Figure {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

impl fmt::Display for ItemKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl Figure {
    /// Returns its own style properties, followed by those of its text if it has any.
    pub fn all_styles(&self) -> Vec<StyleProperty> {
        let text_styles = if self.plain_text().is_empty() { Vec::new() } else { self.text_styles() };
        let has_label = matches!(self, Self::Shape(_) | Self::Connector(_)) && !text_styles.is_empty();
        let label_color = self
            .text_content()
            .filter(|_| has_label)
            .map(|(label, _)| StyleProperty::TextColor(label.text_color.opaque()));
        StyleProperty::distinct(self.styles().into_iter().chain(text_styles).chain(label_color))
    }

    /// Returns the style properties of its text, even if the text is empty.
    pub fn text_styles(&self) -> Vec<StyleProperty> {
        self.text_content().map_or_else(Vec::new, |(content, _)| content.styles().into())
    }

    /// Sets a style property on both the figure and its text.
    pub fn restyle(&mut self, property: StyleProperty) {
        self.set_style(property);
        let changes_text = |(content, _): (&TextContent, _)| {
            let mut restyled = content.clone();
            restyled.set_style(property);
            restyled != *content
        };
        if self.text_content().is_some_and(changes_text) {
            self.edit_text(&|content| content.set_style(property));
        }
    }

    /// Returns whether its size, its text and its own numbers can all be drawn.
    pub fn is_drawable(&self) -> bool {
        /// Far below anything that shows at the greatest zoom, and far above where `f64` underflows.
        const MIN_SIZE: f64 = 1e-12;
        self.size().is_none_or(|size| size.is_finite() && size.min_element() >= MIN_SIZE)
            && self.is_valid()
            && self.text_content().is_none_or(|(content, _)| content.is_valid())
    }
}
