//! Skia draws each item's paths. Text, blending, SVG images and PDF pages, which its SVG canvas
//! would spoil, are written here.

use std::io::Write;

use anyhow::Result;
use glam::{DAffine2, DVec2};
use quick_xml::escape::escape;
use skia_safe::BlendMode;

use super::Export;
use super::framing::Framing;
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::media::{Asset, Format, pdf};
use crate::model::{Figure, Item};
use crate::render::{Appearance, Painter, Target, skia_rect};
use crate::text::{Align, Line};

/// Past this, `f32` could not place a point within a tenth of a pixel.
const LONGEST_SIDE: f64 = 1e6;

impl Export {
    pub(super) fn write_svg(
        &self,
        out: &mut impl Write,
        notes: &mut Vec<String>,
        progress: &Progress,
    ) -> Result<()> {
        let (framing, look) = (self.framing(LONGEST_SIDE, notes)?, self.look());
        let ([width, height], items) = (framing.size.into(), self.items_in(framing));
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        )?;
        writeln!(out, "<style>text {{ font-feature-settings: 'liga' 0, 'calt' 0 }}</style>")?;
        if look.paper.is_some() {
            writeln!(out, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, look.paper_color())?;
        }
        for (number, item) in items.iter().enumerate() {
            progress.checkpoint(number, items.len())?;
            let look = look.on(self.scene.background_color(item));
            let paths = paths_of(item, look, framing, number);
            match item.stroke().map(|stroke| look.ink(stroke.style).1) {
                Some(BlendMode::Multiply) => {
                    writeln!(out, r#"<g style="mix-blend-mode:multiply">{paths}</g>"#)
                }
                Some(BlendMode::Screen) => writeln!(out, r#"<g style="mix-blend-mode:screen">{paths}</g>"#),
                _ if paths.is_empty() => Ok(()),
                _ => writeln!(out, "{paths}"),
            }?;
            if let Some(figure) = item.figure() {
                write_drawing(out, item, figure, framing)?;
                write_text(out, item, figure, look, framing)?;
            }
        }
        Ok(writeln!(out, "</svg>")?)
    }
}

/// Skia numbers its ids afresh on each canvas, so `number` keeps them apart.
fn paths_of(item: &Item, look: Appearance, Framing { view, size }: Framing, number: usize) -> String {
    let canvas = skia_safe::svg::Canvas::new(
        skia_rect(Rect::at(DVec2::ZERO, size)),
        skia_safe::svg::canvas::Flags::NO_PRETTY_XML,
    );
    Painter::onto(&canvas, Target::Svg, size, look, view).paint_in(item, look);
    let document = canvas.end();
    let text = String::from_utf8_lossy(&document);
    let inside = text.split_once("<svg").and_then(|(_, root)| root.split_once('>')?.1.rsplit_once("</svg>"));
    let body = inside.map_or("", |(body, _)| body);
    ["img_", "cl_"]
        .into_iter()
        .fold(body.to_owned(), |body, prefix| body.replace(prefix, &format!("{prefix}{number}_")))
}

fn write_drawing(out: &mut impl Write, item: &Item, figure: &Figure, framing: Framing) -> Result<()> {
    let (size, whole, page, opacity) = match figure {
        Figure::Image(image) => (image.size, image.uncropped(), 0, f64::from(image.opacity) / 255.0),
        Figure::Page(page) => (page.size, Rect::at(DVec2::ZERO, page.size), page.asset_page, 1.0),
        _ => return Ok(()),
    };
    let drawing = match figure.asset() {
        Some(asset) if asset.format() == Format::Svg => asset.to_base64()?,
        Some(asset)
            if asset.format() == Format::Pdf
                && let Ok(svg) = pdf::to_svg(asset, page) =>
        {
            Asset::new(svg.as_bytes()).to_base64()?
        }
        _ => return Ok(()),
    };
    let (transform, [x, y], [width, height]) =
        (matrix(framing.view.compose(item.placement)), whole.min.into(), whole.size().into());
    write!(
        out,
        r#"<g transform="{transform}" opacity="{opacity:.3}"><svg width="{}" height="{}">"#,
        size.x, size.y
    )?;
    write!(out, r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" "#)?;
    Ok(writeln!(out, r#"xlink:href="data:image/svg+xml;base64,{drawing}"/></svg></g>"#)?)
}

fn write_text(
    out: &mut impl Write,
    item: &Item,
    figure: &Figure,
    look: Appearance,
    framing: Framing,
) -> Result<()> {
    let Some((content, _)) = figure.text_content().filter(|(content, _)| !content.text.is_empty()) else {
        return Ok(());
    };
    let (color, set) = (look.text_color(content, figure.text_background()), content.typography);
    let Some((block, placement)) = item.geometry().typeset(color.argb()) else { return Ok(()) };
    let (transform, families, size) =
        (matrix(framing.view.compose(placement)), set.font.families().join(", "), block.font_size());
    let anchor = match set.align {
        Align::Start => "start",
        Align::Centre => "middle",
        Align::End => "end",
    };
    write!(
        out,
        r#"<g transform="{transform}" font-family="{families}" font-size="{size}" text-anchor="{anchor}" fill="{}""#,
        color.opaque()
    )?;
    for (attribute, applies) in
        [(r#" font-weight="bold""#, set.bold), (r#" font-style="italic""#, set.italic)]
    {
        out.write_all(if applies { attribute.as_bytes() } else { b"" })?;
    }
    writeln!(out, r#" fill-opacity="{:.3}">"#, f64::from(color.alpha()) / 255.0)?;
    for Line { text, origin, width, is_rtl } in block.lines() {
        let (share, direction) =
            if is_rtl { (1.0 - set.align.share(), r#" direction="rtl""#) } else { (set.align.share(), "") };
        // XML has no way to write these, even escaped.
        let text = text.replace(
            |character: char| {
                (character < ' ' && character != '\t') || ['\u{fffe}', '\u{ffff}'].contains(&character)
            },
            "",
        );
        let [x, y] = origin.with_x(origin.x + width * share).as_vec2().into();
        writeln!(out, r#"<text x="{x}" y="{y}"{direction} xml:space="preserve">{}</text>"#, escape(text))?;
    }
    Ok(writeln!(out, "</g>")?)
}

fn matrix(transform: DAffine2) -> String {
    format!("matrix({})", transform.to_cols_array().map(|value| (value as f32).to_string()).join(" "))
}
