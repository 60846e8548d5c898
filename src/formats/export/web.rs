//! Items as the scripts in `web/` draw them. `web/types.d.ts` describes the same fields.

use std::io;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::DVec2;
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use serde::Serialize;
use skia_safe::BlendMode;

use super::svg;
use crate::geometry::{Rect, View};
use crate::ink::rounded;
use crate::media::Format;
use crate::model::{Color, Figure, Item, Scene, Stroke};
use crate::render::{Appearance, Painter, Raster};

/// A stroke's points are whole multiples of its width divided by this.
const STEPS_PER_WIDTH: f64 = 32.0;
/// A figure's SVG has a pixel for each board unit, unless its longer side would then be outside this range. Its hairlines
/// are one pixel wide, and its shapes are exact to a fiftieth of one.
const SVG_SIDES: [f64; 2] = [120.0, 1200.0];
const MAX_IMAGE_SIDE: f64 = 2048.0;
const JPEG_QUALITY: u8 = 85;
/// In the fonts of another computer, text may reach this fraction of its item's size beyond the item.
const MARGIN: f64 = 0.15;

/// What an item looks like. It is the same wherever the item is, so copies can share one.
#[derive(Debug, Serialize)]
pub struct Drawing {
    /// The size of the area that it is drawn in, in board units.
    size: DVec2,
    #[serde(flatten)]
    content: Content,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Content {
    Ink(Ink),
    Svg(String),
    /// A data URL. It has only the pixels that show, so what has been cropped away is not in it.
    Image(String),
}

#[derive(Debug, Serialize)]
struct Ink {
    color: Color,
    #[serde(skip_serializing_if = "Option::is_none")]
    blend: Option<&'static str>,
    /// The board units in one unit of `discs`.
    unit: f64,
    /// The x, y and radius of the nib at each point, each as its difference from the point before.
    discs: Vec<i64>,
    curved: bool,
}

impl Drawing {
    /// Returns the drawing of an item of `scene`, and where on the board its top left is.
    pub fn of(item: &Item, scene: &Scene, appearance: Appearance) -> io::Result<(DVec2, Self)> {
        let has_text = !item.text().is_empty();
        let side = item.bounds.size().max_element();
        let zoom = side.clamp(SVG_SIDES[0], SVG_SIDES[1]) / side;
        let has_outline = item.figure().is_some_and(|figure| !matches!(figure, Figure::Image(_)));
        let area = item.bounds.inflated(if has_text { side * MARGIN } else { f64::from(has_outline) / zoom });
        let appearance = appearance.on(scene.layers().paper());
        let is_clipped = || {
            scene
                .background_of(item)
                .clip
                .is_some_and(|corners| !Rect::enclosing(corners).encloses(item.bounds))
        };
        let content = match (item.stroke(), item.asset().map(|asset| asset.format())) {
            (Some(stroke), _) if stroke.decoration.is_none() && !is_clipped() => {
                Content::Ink(ink(item, stroke, area, appearance.over(scene.background_color(item).as_ref())))
            }
            (_, Some(Format::Bitmap(_))) => Content::Image(image(item, scene, appearance, area)?),
            _ => {
                let size = (area.size() * zoom).map(|side| rounded(side, 3));
                Content::Svg(svg::of_item(item, scene, appearance, View { origin: area.min, zoom }, size)?)
            }
        };
        Ok((area.min, Self { size: area.size().map(significant), content }))
    }

    pub fn is_ink(&self) -> bool {
        matches!(self.content, Content::Ink(_))
    }
}

/// Rounds a length to six digits.
pub fn significant(length: f64) -> f64 {
    rounded(length, crate::ink::decimal_step(length.abs() * 1e-5))
}

fn ink(item: &Item, stroke: &Stroke, area: Rect, appearance: Appearance) -> Ink {
    let unit = significant(stroke.style.width_after(item.placement) / STEPS_PER_WIDTH);
    let mut previous = [0; 3];
    let mut discs = Vec::new();
    for disc in item.geometry().discs(View { origin: area.min, zoom: unit.recip() }) {
        let numbers = [disc.centre.x, disc.centre.y, disc.radius].map(|number| number.round() as i64);
        discs.extend([0, 1, 2].map(|index| numbers[index].wrapping_sub(previous[index])));
        previous = numbers;
    }
    let (color, blend) = appearance.ink(stroke.style);
    let blend = match blend {
        BlendMode::Multiply => Some("multiply"),
        BlendMode::Screen => Some("screen"),
        _ => None,
    };
    Ink { color, blend, unit, discs, curved: stroke.style.nib.is_curved() }
}

fn image(item: &Item, scene: &Scene, appearance: Appearance, area: Rect) -> io::Result<String> {
    let zoom = (MAX_IMAGE_SIDE / area.size().max_element()).min(3.0);
    let size = (area.size() * zoom).ceil().as_uvec2().max(glam::UVec2::ONE);
    let mut raster = Raster::color((size.x as i32, size.y as i32));
    Painter::new(&raster.canvas(), appearance, View { origin: area.min, zoom })
        .paint(item, &scene.background_of(item));
    let pixels = raster.into_rgba();
    let mut bytes = Vec::new();
    let opaque = pixels.as_chunks::<4>().0.iter().filter(|[.., alpha]| *alpha == u8::MAX).count();
    let (name, outcome) = if opaque as f64 > 0.99 * f64::from(size.x * size.y) {
        let rgb = Vec::from_iter(
            pixels.as_chunks::<4>().0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]),
        );
        let mut encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
        ("jpeg", encoder.encode(&rgb, size.x, size.y, ExtendedColorType::Rgb8))
    } else {
        let encoder = PngEncoder::new(&mut bytes);
        ("png", image::ImageEncoder::write_image(encoder, &pixels, size.x, size.y, ExtendedColorType::Rgba8))
    };
    outcome.map_err(io::Error::other)?;
    Ok(format!("data:image/{name};base64,{}", BASE64_STANDARD.encode(bytes)))
}
