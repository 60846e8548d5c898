//! Converts the elements on a layer, which are strokes, text and images, to items.

use glam::{DAffine2, DMat2, DVec2};

use super::attachments::{AttachmentError, Attachments};
use super::formula;
use super::names::ink_color;
use super::stroke::StrokeAttributes;
use crate::formats::builder::{ImportBuilder, MIN_SIZE};
use crate::formats::conversions::normalize_line_breaks;
use crate::formats::error::ItemError;
use crate::formats::warnings::Warnings;
use crate::formats::xml_tag::Tag;
use crate::geometry::Rect;
use crate::media::Asset;
use crate::media::pdf::UNITS_PER_POINT;
use crate::model::{Content, Figure, Image, Item, Text, TextContent};
use crate::text::{Align, CharStyle, FontFamily, RichText, Typography};

/// Xournal++ takes the line height from the font. This is the line height of the usual fonts.
const LINE_HEIGHT: f64 = 1.17;

/// An element whose tag has been read, and whose body is still to come. Lengths are in points.
pub enum Element {
    Stroke(StrokeAttributes),
    Text {
        corner: Option<DVec2>,
        wrap: Option<f64>,
        content: TextContent,
        link: Option<String>,
    },
    /// A formula is an image that has its LaTeX.
    Image {
        corners: Option<(DVec2, DVec2)>,
        attachment: Option<String>,
        tex: Option<String>,
    },
}

impl Element {
    /// Returns the element that a tag opens, or `None` if it is not a stroke, a text or an image.
    pub fn from_tag(name: &str, tag: &Tag, warnings: &mut Warnings) -> Option<Self> {
        let element = match name {
            "stroke" => Self::Stroke(StrokeAttributes::of(tag, warnings)),
            "text" | "link" => {
                let wrap = tag.number("wrap").filter(|&wrap| wrap > 0.0);
                let link = Some(tag.text("url")).filter(|url| !url.is_empty());
                Self::Text { corner: tag.point("x", "y"), wrap, content: text_style_of(tag), link }
            }
            "image" | "teximage" => Self::Image {
                corners: tag.point("left", "top").zip(tag.point("right", "bottom")),
                attachment: None,
                tex: Some(tag.text("text")).filter(|tex| !tex.is_empty()),
            },
            _ => return None,
        };
        for (is_lost, loss) in [
            (tag.get("justify") == "true", "left a justified text ragged"),
            (!tag.get("fn").is_empty(), "left out a tie to an audio recording"),
        ] {
            if is_lost {
                warnings.add(loss);
            }
        }
        Some(element)
    }

    /// Returns the words that a warning uses for this element.
    pub fn description(&self) -> &'static str {
        match self {
            Self::Stroke(_) => "a stroke",
            Self::Text { .. } => "a text",
            Self::Image { .. } => "an image",
        }
    }

    /// Returns the element as an item on the page whose top left corner is `page`.
    pub fn into_item(
        self,
        body: &str,
        page: DVec2,
        attachments: &mut Attachments,
        builder: &mut ImportBuilder,
    ) -> Result<Item, ItemError> {
        let id = builder.ids.next();
        let on_board = |point: DVec2| page + point * UNITS_PER_POINT;
        Ok(match self {
            Self::Stroke(attributes) => {
                let (origin, ink) = attributes.into_stroke(body)?;
                // Its points stay as they were written, which packs them smaller.
                let matrix2 = DMat2::IDENTITY * UNITS_PER_POINT;
                Item::placed_by(id, DAffine2 { matrix2, translation: on_board(origin) }, Content::Stroke(ink))
            }
            Self::Text { corner, wrap, content, link } => {
                let style = CharStyle { link: link.map(Into::into), ..CharStyle::default() };
                let content =
                    TextContent { text: RichText::styled(&normalize_line_breaks(body), &style), ..content };
                let text = Text::new(content, wrap.map(|wrap| wrap * UNITS_PER_POINT));
                Item::new(id, on_board(corner.ok_or(ItemError::Missing("position"))?), Figure::Text(text))
            }
            Self::Image { corners, attachment, tex } => {
                let (near, far) = corners.ok_or(ItemError::Missing("position"))?;
                let area = Rect::spanning(on_board(near), on_board(far));
                let asset = match attachment {
                    Some(name) => attachments.attached(&name),
                    None => Asset::from_base64(body).map_err(|_| AttachmentError::Base64),
                };
                if let Some(tex) = tex {
                    let (origin, formula) =
                        formula::in_place_of(&normalize_line_breaks(&tex), asset.ok(), area);
                    return Ok(Item::new(id, origin, Figure::Formula(formula)));
                }
                let warn = |cause| builder.warnings.add(format!("found no bytes for an image: {cause}"));
                let image = Image {
                    size: area.size().max(MIN_SIZE),
                    asset: asset.map_err(warn).ok(),
                    ..Image::default()
                };
                Item::new(id, area.min, Figure::Image(image))
            }
        })
    }
}

/// Returns empty text in a tag's style. Its `font` is a family followed by styles, such as "Sans Bold
/// Italic".
fn text_style_of(tag: &Tag) -> TextContent {
    let font = tag.get("font").to_lowercase();
    let typography = Typography {
        font: family_of(&tag.text("font")),
        font_size: tag.number("size").unwrap_or(12.0) * UNITS_PER_POINT,
        line_height: LINE_HEIGHT,
        bold: font.contains("bold") || font.ends_with(" heavy"),
        italic: font.contains("italic") || font.contains("oblique"),
        align: match tag.get("align") {
            "center" => Align::Centre,
            "right" => Align::End,
            _ => Align::Start,
        },
    };
    TextContent { text: RichText::default(), text_color: ink_color(tag.get("color")), typography }
}

/// Returns the family of a font's description, without the styles that follow it.
fn family_of(font: &str) -> FontFamily {
    const STYLES: [&str; 14] = [
        "bold",
        "italic",
        "oblique",
        "regular",
        "normal",
        "book",
        "medium",
        "light",
        "heavy",
        "thin",
        "semi-bold",
        "ultra-bold",
        "ultra-light",
        "condensed",
    ];
    let mut words: Vec<&str> = font.split(',').next().unwrap_or_default().split_whitespace().collect();
    while words.pop_if(|word| STYLES.iter().any(|style| style.eq_ignore_ascii_case(word))).is_some() {}
    FontFamily::named(&words.join(" "))
}
