//! Exports an SVG. Skia draws each item's paths and bitmaps. Text, blending, SVG images and PDF pages are
//! written here, because Skia's SVG canvas would spoil them.

use std::io::{self, Write};

use glam::DVec2;
use quick_xml::escape::escape;
use skia_safe::BlendMode;

use super::framing::{Framing, PictureSource};
use super::{ExportError, Options};
use crate::formats::links::{Destination, ExportedLinks};
use crate::formats::svg_text::{matrix, write_text};
use crate::formats::writing::SIMPLE_DRAWING;
use crate::formats::{embedded, json};
use crate::geometry::{Rect, View};
use crate::jobs::Progress;
use crate::media::{Asset, Format, pdf};
use crate::model::{DrawOptions, Item, Primitive, Scene};
use crate::render::{Appearance, Painter, Target, skia_rect};

/// The longest side in pixels. Past it, `f32` could not place a point within a tenth of a pixel.
const MAX_SIDE: f64 = 1e6;
/// The picture of an embedded board is enlarged until its longer side has about this many pixels.
const MIN_SIDE: f64 = 32.0;
/// That picture's origin is a multiple of this, so it is near the items and yet rarely moves.
const ORIGIN_STEP: f64 = 65_536.0;
const STYLE: &str = "<style>text { font-feature-settings: 'liga' 0, 'calt' 0 }</style>";
const EMPTY_SIZE: DVec2 = DVec2::new(320.0, 200.0);

pub fn write(
    out: &mut impl Write,
    source: PictureSource,
    notes: &mut Vec<String>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let framing = source.framing(MAX_SIDE, notes)?;
    let items = source.items_in(framing);
    write_root(out, Rect::at(DVec2::ZERO, framing.size), source.appearance())?;
    writeln!(out, "{STYLE}")?;
    let links = ExportedLinks::among(&items, notes);
    for (number, item) in items.iter().enumerate() {
        progress.checkpoint(number, items.len())?;
        write_item(out, item, source.scene, source.appearance(), framing, &number.to_string())?;
        write_links(out, item, &links, framing.view)?;
    }
    Ok(writeln!(out, "</svg>")?)
}

/// Writes a picture of a JSON board, with the board embedded. An item's lines depend on nothing but the
/// item, so that an edit changes few of them.
pub fn write_with_board(out: &mut impl Write, json: &[u8], progress: &Progress) -> Result<(), ExportError> {
    // The picture is of the board as it will be read, and so does not change when that is written again.
    let import = json::read(json).map_err(|cause| ExportError::Embedding(Box::new(cause)))?;
    let board = import.contents.into_board();
    let scene = board.scene();
    let crop = scene.visible_bounds().is_empty().then_some(Rect::at(DVec2::ZERO, EMPTY_SIZE));
    let source = PictureSource { scene, board: None, crop, options: Options::default(), words: &[] };
    let area = source.area()?;
    let side = area.size().max_element();
    let zoom = (side.clamp(MIN_SIDE, MAX_SIDE) / side).log2().round().exp2();
    let origin = (area.min * zoom / ORIGIN_STEP).round() * ORIGIN_STEP;
    let in_pixels =
        |rect: Rect| Rect { min: (rect.min * zoom - origin).floor(), max: (rect.max * zoom - origin).ceil() };

    write_root(out, in_pixels(area), source.appearance())?;
    embedded::write(out, &String::from_utf8_lossy(json))?;
    writeln!(out, "{STYLE}")?;
    let items = scene.visible_in([area]);
    // The embedded board keeps the links that the picture cannot have.
    let links = ExportedLinks::among(&items, &mut Vec::new());
    for (number, item) in items.iter().enumerate() {
        progress.checkpoint(number, items.len())?;
        let place = in_pixels(item.bounds).inflated(1.0);
        let framing =
            Framing { view: View { origin: (origin + place.min) / zoom, zoom }, size: place.size() };
        let mut elements = Vec::new();
        write_item(&mut elements, item, source.scene, source.appearance(), framing, &item.id.to_string())?;
        write_links(&mut elements, item, &links, framing.view)?;
        // Each item has one line, with a blank one before it, as it has in the board.
        let elements = String::from_utf8_lossy(&elements).replace('\n', "");
        writeln!(out, "\n<g transform=\"translate({} {})\">{elements}</g>", place.min.x, place.min.y)?;
    }
    Ok(writeln!(out, "</svg>")?)
}

/// Returns an SVG of one item of a scene, with no paper behind it. Its top left is the origin of `view`.
pub fn of_item(
    item: &Item,
    scene: &Scene,
    appearance: Appearance,
    view: View,
    size: DVec2,
) -> io::Result<String> {
    let mut out = Vec::new();
    write_root(&mut out, Rect::at(DVec2::ZERO, size), Appearance { paper: None, ..appearance })?;
    writeln!(out, "{STYLE}")?;
    write_item(&mut out, item, scene, appearance, Framing { view, size }, "0")?;
    writeln!(out, "</svg>")?;
    Ok(String::from_utf8_lossy(&out).into())
}

/// Writes the opening tag and the background, which have all that depends on the picture's size, on one line.
fn write_root(out: &mut impl Write, view_box: Rect, appearance: Appearance) -> io::Result<()> {
    let [x, y] = (view_box.min + 0.0).into();
    let [width, height] = view_box.size().into();
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    write!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}">"#
    )?;
    if appearance.paper.is_some() {
        let color = appearance.paper_color();
        write!(out, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{color}"/>"#)?;
    }
    writeln!(out)
}

/// `key` must differ from item to item.
fn write_item(
    out: &mut impl Write,
    item: &Item,
    scene: &Scene,
    appearance: Appearance,
    framing: Framing,
    key: &str,
) -> io::Result<()> {
    let appearance = appearance.over(scene.background_color(item).as_ref());
    let paths = paths_of(item, appearance, framing, key);
    let clip = scene.background_of(item).clip;
    if let Some(corners) = clip {
        let polygon = format!(r#"<polygon points="{}"/>"#, points_of(corners, framing.view));
        writeln!(
            out,
            r##"<clipPath id="frame_{key}">{polygon}</clipPath><g clip-path="url(#frame_{key})">"##
        )?;
    }
    match item.stroke().map(|stroke| appearance.ink(stroke.style).1) {
        Some(BlendMode::Multiply) => writeln!(out, r#"<g style="mix-blend-mode:multiply">{paths}</g>"#),
        Some(BlendMode::Screen) => writeln!(out, r#"<g style="mix-blend-mode:screen">{paths}</g>"#),
        _ if paths.is_empty() => Ok(()),
        _ => writeln!(out, "{paths}"),
    }?;
    write_images_and_text(out, item, appearance, framing)?;
    clip.map_or(Ok(()), |_| writeln!(out, "</g>"))
}

fn points_of(corners: [DVec2; 4], view: View) -> String {
    corners.map(|corner| view.to_screen(corner)).map(|DVec2 { x, y }| format!("{x:.2},{y:.2}")).join(" ")
}

/// Writes an unpainted shape for each of an item's links, and one that links to the item can lead to.
fn write_links(out: &mut impl Write, item: &Item, links: &ExportedLinks, view: View) -> io::Result<()> {
    let points = |corners| points_of(corners, view);
    if let Some(name) = links.name_of(item.id) {
        writeln!(out, r#"<polygon id="{name}" points="{}" fill="none"/>"#, points(item.bounds.corners()))?;
    }
    for (destination, corners) in links.areas(item) {
        let address = escape(match destination {
            Destination::Url(url) => url,
            Destination::Named(name) => format!("#{name}"),
        });
        write!(out, r#"<a href="{address}" xlink:href="{address}"><title>{address}</title>"#)?;
        writeln!(out, r#"<polygon points="{}" fill="none" pointer-events="all"/></a>"#, points(corners))?;
    }
    Ok(())
}

/// Returns the elements that Skia draws for an item. Skia restarts its ids on each canvas, so `key` is
/// added to keep them unique.
fn paths_of(item: &Item, appearance: Appearance, Framing { view, size }: Framing, key: &str) -> String {
    let canvas = skia_safe::svg::Canvas::new(
        skia_rect(Rect::at(DVec2::ZERO, size)),
        skia_safe::svg::canvas::Flags::NO_PRETTY_XML,
    );
    Painter::onto(&canvas, Target::Svg, size, appearance, view).paint_in(item, appearance);
    let document = canvas.end();
    let text = String::from_utf8_lossy(&document);
    let inside = text.split_once("<svg").and_then(|(_, root)| root.split_once('>')?.1.rsplit_once("</svg>"));
    let body = inside.map_or("", |(body, _)| body);
    ["img_", "cl_"]
        .into_iter()
        .fold(body.to_owned(), |body, prefix| body.replace(prefix, &format!("{prefix}{key}_")))
}

/// Writes the parts of an item's drawing that Skia leaves out.
fn write_images_and_text(
    out: &mut impl Write,
    item: &Item,
    appearance: Appearance,
    framing: Framing,
) -> io::Result<()> {
    // The paths are not used here, so they may be coarse.
    let options = DrawOptions { tolerance: framing.view.zoom.recip(), ..SIMPLE_DRAWING };
    for primitive in item.drawing(options) {
        match primitive {
            Primitive::Image { asset, page, rect, opacity, .. } => {
                if let Some(svg) = as_svg(asset, page) {
                    write_image(out, item, &svg, rect, opacity, framing)?;
                }
            }
            Primitive::Text(slot) => write_text(out, item, slot, appearance, framing.view)?,
            Primitive::Fill { .. } | Primitive::Lines { .. } | Primitive::Formula { .. } => {}
        }
    }
    Ok(())
}

/// Returns an SVG image or a page of a PDF as an SVG, or `None` for a bitmap or a damaged PDF.
fn as_svg(asset: &Asset, page: usize) -> Option<Asset> {
    match asset.format() {
        Format::Svg => Some(asset.clone()),
        Format::Pdf => pdf::to_svg(asset, page).ok().map(|svg| Asset::new(svg.as_bytes())),
        Format::Bitmap(_) | Format::Unknown => None,
    }
}

/// Writes an SVG image over `rect`, clipped to the item's box.
fn write_image(
    out: &mut impl Write,
    item: &Item,
    svg: &Asset,
    rect: Rect,
    opacity: u8,
    framing: Framing,
) -> io::Result<()> {
    let transform = matrix(framing.view.compose(item.placement));
    let opacity = f64::from(opacity) / 255.0;
    let clip = item.figure().and_then(|figure| figure.size()).unwrap_or(rect.max);
    let DVec2 { x, y } = rect.min;
    let DVec2 { x: width, y: height } = rect.size();
    write!(
        out,
        r#"<g transform="{transform}" opacity="{opacity:.3}"><svg width="{}" height="{}">"#,
        clip.x, clip.y
    )?;
    write!(out, r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" "#)?;
    writeln!(out, r#"xlink:href="data:image/svg+xml;base64,{}"/></svg></g>"#, svg.to_base64()?)
}
