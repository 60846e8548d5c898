//! What lies on a layer: a stroke, a text or an image.

use anyhow::{Context, Result};
use glam::{DAffine2, DMat2, DVec2};

use super::attachments::Attachments;
use super::names::ink_color;
use super::stroke::Pen;
use super::tag::Tag;
use crate::formats::builder::{ImportBuilder, MIN_SIZE};
use crate::formats::vocabulary::{face_for, with_plain_breaks};
use crate::formats::warnings::Warnings;
use crate::geometry::Rect;
use crate::media::Asset;
use crate::media::pdf::UNITS_PER_POINT;
use crate::model::{Content, Figure, Image, Item, Text, TextContent};
use crate::text::{Align, Typography};

/// Xournal++ leaves this to the font. It is that of the usual ones.
const LINE_HEIGHT: f64 = 1.17;

/// An element whose tag has been read, and whose body is still to come. Lengths are in points.
pub enum Element {
    Stroke(Pen),
    Text { corner: Option<DVec2>, wrap: Option<f64>, content: TextContent },
    Image { corners: Option<(DVec2, DVec2)>, attachment: Option<String> },
}

impl Element {
    /// None if the tag begins something else.
    pub fn begun_by(name: &str, tag: &Tag, warnings: &mut Warnings) -> Option<Self> {
        let element = match name {
            "stroke" => Self::Stroke(Pen::of(tag, warnings)),
            "text" | "link" => {
                let wrap = tag.number("wrap").filter(|&wrap| wrap > 0.0);
                Self::Text { corner: tag.point("x", "y"), wrap, content: words_of(tag) }
            }
            "image" | "teximage" => Self::Image {
                corners: tag.point("left", "top").zip(tag.point("right", "bottom")),
                attachment: None,
            },
            _ => return None,
        };
        for (is_lost, loss) in [
            (name == "link", "kept a link's text but not its address"),
            (name == "teximage", "kept a formula's picture but not its LaTeX"),
            (tag.get("justify") == "true", "left a justified text ragged"),
            (!tag.get("fn").is_empty(), "left out a tie to an audio recording"),
        ] {
            if is_lost {
                warnings.add(loss);
            }
        }
        Some(element)
    }

    /// As a warning names it.
    pub fn description(&self) -> &'static str {
        match self {
            Self::Stroke(_) => "a stroke",
            Self::Text { .. } => "a text",
            Self::Image { .. } => "an image",
        }
    }

    /// On the page whose top left is `page`. The error completes "with".
    pub fn into_item(
        self,
        body: &str,
        page: DVec2,
        attachments: &mut Attachments,
        builder: &mut ImportBuilder,
    ) -> Result<Item> {
        let (id, on_board) = (builder.ids.next(), |point: DVec2| page + point * UNITS_PER_POINT);
        Ok(match self {
            Self::Stroke(pen) => {
                let (origin, ink) = pen.draw(body)?;
                // Its points stay as they were written, which packs them smaller.
                let matrix2 = DMat2::IDENTITY * UNITS_PER_POINT;
                Item::placed_by(id, DAffine2 { matrix2, translation: on_board(origin) }, Content::Stroke(ink))
            }
            Self::Text { corner, wrap, content } => {
                let content = TextContent { text: with_plain_breaks(body), ..content };
                let text = Text::new(content, wrap.map(|wrap| wrap * UNITS_PER_POINT));
                Item::new(id, on_board(corner.context("no position")?), Figure::Text(text))
            }
            Self::Image { corners, attachment } => {
                let (near, far) = corners.context("no position")?;
                let area = Rect::spanning(on_board(near), on_board(far));
                let asset = match attachment {
                    Some(name) => attachments.attached(&name),
                    None => Asset::from_base64(body).ok().context("they are damaged"),
                };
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

/// All but the characters. `font` is a family followed by styles, such as "Sans Bold Italic".
fn words_of(tag: &Tag) -> TextContent {
    let font = tag.get("font").to_lowercase();
    let typography = Typography {
        font: face_for(&font),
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
    TextContent { text: String::new(), text_color: ink_color(tag.get("color")), typography }
}
