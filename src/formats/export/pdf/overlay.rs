//! Draws the items with Skia, into a PDF that has a page for each sheet.

use std::io;

use glam::DVec2;
use skia_safe::{AutoCanvasRestore, Canvas, ClipOp, Path, Point};

use super::sheet::Sheet;
use crate::formats::export::framing::PictureSource;
use crate::formats::links::ExportedLinks;
use crate::jobs::Progress;
use crate::media::pdf::UNITS_PER_POINT;
use crate::model::Color;
use crate::render::{Painter, Target, skia_color};
use crate::text::{Block, FontFamily, TextPaint, Typography};

pub fn draw(
    sheets: &[Sheet],
    links: &ExportedLinks,
    source: PictureSource,
    progress: &Progress,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Skia rounds a page's size to whole dots, which would change an A4 page at its default of 72 an inch.
    let metadata = skia_safe::pdf::Metadata { raster_dpi: Some(720.0), ..Default::default() };
    let mut document = skia_safe::pdf::new_document(&mut bytes, Some(&metadata));
    let total = sheets.iter().map(|sheet| sheet.items.len()).sum();
    let mut done = 0;
    for sheet in sheets {
        let size = sheet.framing.size / UNITS_PER_POINT;
        let mut page = document.begin_page((size.x as f32, size.y as f32), None);
        let canvas = page.canvas().scale(DVec2::splat(1.0 / UNITS_PER_POINT).as_vec2().into());
        paint_paper(canvas, sheet, source);
        paint_words(canvas, sheet, source);
        paint_items(canvas, sheet, source, || {
            done += 1;
            progress.checkpoint(done, total)
        })?;
        for item in sheet.ink.iter().chain(&sheet.items) {
            links.annotate(canvas, item, sheet.framing.view);
        }
        document = page.end_page();
    }
    document.close();
    Ok(bytes)
}

/// Paints the board's paper wherever no original will lie.
fn paint_paper(canvas: &Canvas, sheet: &Sheet, source: PictureSource) {
    let appearance = source.appearance();
    let color = appearance.paper_color();
    let is_hidden =
        sheet.originals.iter().any(|original| color == Color::WHITE || sheet.coincides_with(original));
    if appearance.paper.is_none() || is_hidden {
        return;
    }
    let _restore = AutoCanvasRestore::guard(canvas, true);
    for original in &sheet.originals {
        let corners = original.geometry.crop_box().corners().map(|corner| {
            let corner = original.to_canvas.transform_point2(corner);
            Point::new(corner.x as f32, corner.y as f32)
        });
        canvas.clip_path(&Path::polygon(&corners, true, None, None), ClipOp::Difference, false);
    }
    canvas.draw_color(skia_color(color), None);
}

/// Writes each handwritten word under its ink. Skia leaves out text that is wholly transparent, so this has the paper's
/// colour and the least opacity that there is.
fn paint_words(canvas: &Canvas, sheet: &Sheet, source: PictureSource) {
    let paint = TextPaint { color: source.appearance().paper_color().with_alpha(1), is_on_dark: false };
    let typography = Typography { font: FontFamily::Sans, ..Typography::default() };
    for word in &sheet.words {
        let block = Block::lay_out(&word.text.as_str().into(), typography, None, paint);
        let place = sheet.framing.view.rect_to_screen(word.bounds);
        let _restore = AutoCanvasRestore::guard(canvas, true);
        canvas
            .translate(<(f32, f32)>::from(place.min.as_vec2()))
            .scale((place.size() / block.size).as_vec2().into());
        block.paint(canvas);
    }
}

fn paint_items(
    canvas: &Canvas,
    sheet: &Sheet,
    source: PictureSource,
    mut checkpoint: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    let framing = sheet.framing;
    let mut painter = Painter::onto(canvas, Target::Pdf, framing.size, source.appearance(), framing.view);
    for item in &sheet.items {
        checkpoint()?;
        painter.paint(item, &source.scene.background_of(item));
    }
    Ok(())
}
