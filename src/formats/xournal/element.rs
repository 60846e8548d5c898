//! What lies on a layer: a stroke, a text or an image.

use anyhow::{Context, Result, ensure};
use glam::{DAffine2, DVec2};

use super::attachments::Attachments;
use super::names::ink_color;
use super::stroke::Pen;
use super::tag::Tag;
use crate::board::{Content, Figure, Id, Image, Item, Text, Words};
use crate::formats::pile::{LEAST_SIZE, Pile};
use crate::formats::vocabulary::{face_for, with_plain_breaks};
use crate::formats::warnings::Warnings;
use crate::geometry::Rect;
use crate::media::Asset;
use crate::media::pdf::UNITS_PER_POINT;
use crate::text::{Align, Typography};

/// Xournal++ leaves this to the font. It is that of the usual ones.
const LINE_HEIGHT: f64 = 1.17;

/// An element whose tag has been read, and whose body is still to come. Lengths are in points.
pub enum Element {
    Stroke(Pen),
    Text { corner: Option<DVec2>, wrap: Option<f64>, words: Words },
    Image { corners: Option<(DVec2, DVec2)>, attachment: Option<String> },
}

impl Element {
    /// None if the tag begins something else.
    pub fn begun_by(name: &str, tag: &Tag, warnings: &mut Warnings) -> Option<Self> {
        let element = match name {
            "stroke" => Self::Stroke(Pen::of(tag, warnings)),
            "text" | "link" => {
                let wrap = tag.number("wrap").filter(|&wrap| wrap > 0.0);
                Self::Text { corner: tag.point("x", "y"), wrap, words: words_of(tag) }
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

    /// Adds it to the page whose top left is `page`.
    pub fn finish(self, body: &str, page: DVec2, layer: Id, attachments: &mut Attachments, pile: &mut Pile) {
        let (id, on_board) = (pile.ids.next(), |point: DVec2| page + point * UNITS_PER_POINT);
        let (kind, item) = match self {
            Self::Stroke(pen) => (
                "a stroke",
                pen.draw(body).map(|(origin, ink)| {
                    // The points stay as they were written, which packs them smaller.
                    let placement = DAffine2::from_scale_angle_translation(
                        DVec2::splat(UNITS_PER_POINT),
                        0.0,
                        on_board(origin),
                    );
                    Item::placed_by(id, placement, Content::Stroke(ink))
                }),
            ),
            Self::Text { corner, wrap, words } => {
                let words = Words { text: with_plain_breaks(body), ..words };
                ("a text", text(id, corner.map(on_board), wrap, words))
            }
            Self::Image { corners, attachment } => {
                let asset = match attachment {
                    Some(name) => attachments.attached(&name),
                    None => Asset::from_base64(body)
                        .ok()
                        .filter(|asset| asset.len() > 0)
                        .context("they are damaged"),
                };
                let asset = asset
                    .inspect_err(|cause| pile.warnings.add(format!("found no bytes for an image: {cause}")))
                    .ok();
                (
                    "an image",
                    corners.context("no position").map(|(near, far)| {
                        let area = Rect::spanning(on_board(near), on_board(far));
                        Item::new(
                            id,
                            area.min,
                            Figure::Image(Image {
                                size: area.size().max(LEAST_SIZE),
                                asset,
                                ..Image::default()
                            }),
                        )
                    }),
                )
            }
        };
        match item {
            Ok(item) => pile.add(Item { layer, ..item }),
            Err(fault) => pile.warnings.add(format!("skipped {kind} with {fault}")),
        }
    }
}

fn text(id: Id, corner: Option<DVec2>, wrap: Option<f64>, words: Words) -> Result<Item> {
    ensure!(!words.text.is_empty(), "no characters");
    let text = Text::new(words, wrap.map(|wrap| wrap * UNITS_PER_POINT));
    Ok(Item::new(id, corner.context("no position")?, Figure::Text(text)))
}

/// All but the characters. `font` is a family followed by styles, such as "Sans Bold Italic".
fn words_of(tag: &Tag) -> Words {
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
    Words { text: String::new(), text_color: ink_color(tag.get("color")), typography }
}
