//! Skia writes what is on the board. Pages that came from a PDF are then slid underneath, as they were.

use std::cell::Cell;
use std::io::Write;

use anyhow::{Context, Result};
use glam::{DAffine2, DVec2, dvec2};
use hayro_write::hayro_syntax::Pdf;
use hayro_write::pdf_writer::{self, Content, Finish, Name, Ref};
use hayro_write::{ChunkSettings, ExtractionQuery};
use rustc_hash::FxHashMap;

use super::Export;
use super::framing::Framing;
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::media::pdf::{UNITS_PER_POINT, document, page_sizes};
use crate::media::{Asset, Format, guarded};
use crate::model::{Figure, Item};
use crate::render::{Painter, Target, skia_color};

/// The 200 inches that readers allow, in pixels.
const LONGEST_SIDE: f64 = 19_200.0;

/// A page of the result, in points.
struct Sheet<'a> {
    size: DVec2,
    underlays: Vec<Underlay<'a>>,
}

struct Underlay<'a> {
    asset: &'a Asset,
    page: usize,
    /// From the unit square to the sheet, both with y upwards.
    placed: DAffine2,
}

impl Export {
    pub(super) fn write_pdf(
        &self,
        out: &mut impl Write,
        notes: &mut Vec<String>,
        progress: &Progress,
    ) -> Result<()> {
        let (areas, look) = (self.sheet_areas(notes)?, self.look());
        let (mut bytes, mut sheets) = (Vec::new(), Vec::new());
        // Skia rounds a page's size to whole dots, and at its usual 72 an A4 page would not stay one.
        let metadata = skia_safe::pdf::Metadata { raster_dpi: Some(720.0), ..Default::default() };
        let mut document = skia_safe::pdf::new_document(&mut bytes, Some(&metadata));
        for (number, &area) in areas.iter().enumerate() {
            let view = Framing::of(area, 1.0, LONGEST_SIDE, notes).view;
            let framing = Framing { view, size: (area.size() * view.zoom).max(DVec2::ONE) };
            let (items, size) = (self.items_in(framing), framing.size / UNITS_PER_POINT);
            let underlays: Vec<_> = items.iter().filter_map(|item| underlay(item, framing)).collect();
            let mut page = document.begin_page((size.x as f32, size.y as f32), None);
            let canvas = page.canvas().scale(DVec2::splat(1.0 / UNITS_PER_POINT).as_vec2().into());
            if look.paper.is_some() && underlays.is_empty() {
                canvas.draw_color(skia_color(look.paper_color()), None);
            }
            let mut painter = Painter::onto(canvas, Target::Pdf, framing.size, look, framing.view);
            for (done, item) in items.iter().enumerate() {
                progress.checkpoint(number * items.len() + done, areas.len() * items.len())?;
                painter.paint(item, &self.scene.background_of(item));
            }
            document = page.end_page();
            sheets.push(Sheet { size, underlays });
        }
        document.close();
        if sheets.iter().any(|sheet| !sheet.underlays.is_empty()) {
            bytes = guarded(|| with_underlays(bytes, &sheets))
                .context("the PDF that it was written on cannot be copied")?;
        }
        Ok(out.write_all(&bytes)?)
    }

    /// One for each page, or else for each frame, or else one for everything.
    pub(super) fn sheet_areas(&self, notes: &mut Vec<String>) -> Result<Vec<Rect>> {
        let slides = self.scene.slides();
        if slides.is_empty() || self.crop.is_some() || self.options.one_page {
            return Ok(vec![self.area()?]);
        }
        let areas: Vec<Rect> =
            slides.iter().map(|slide| Rect::enclosing(slide.geometry().outline())).collect();
        let left_out = self.scene.visible_in([Rect::EVERYTHING]).len()
            - self.scene.visible_in(areas.iter().copied()).len();
        notes.extend(
            (left_out > 0)
                .then(|| format!("what lies on no {} is left out: {left_out} in all", slides[0].kind())),
        );
        Ok(areas)
    }
}

fn underlay(item: &Item, Framing { view, size }: Framing) -> Option<Underlay<'_>> {
    let Figure::Page(page) = item.figure()? else { return None };
    let asset = page.asset.as_ref().filter(|asset| {
        asset.format() == Format::Pdf && document(asset).is_ok_and(|pdf| page.asset_page < pdf.pages().len())
    })?;
    let upended =
        |size: DVec2| DAffine2::from_scale_angle_translation(dvec2(size.x, -size.y), 0.0, dvec2(0.0, size.y));
    let to_sheet = upended(size / UNITS_PER_POINT) * DAffine2::from_scale(size.recip());
    Some(Underlay {
        asset,
        page: page.asset_page,
        placed: to_sheet * view.compose(item.placement) * upended(page.size),
    })
}

fn with_underlays(overlay: Vec<u8>, sheets: &[Sheet]) -> Result<Vec<u8>> {
    let (mut pdf, last) = (pdf_writer::Pdf::new(), Cell::new(0));
    let fresh = || Ref::new(last.replace(last.get() + 1) + 1);
    let mut copy_pages = |source: &Pdf, pages: Vec<usize>| {
        let queries: Vec<_> = pages.into_iter().map(ExtractionQuery::new_xobject).collect();
        let copied =
            hayro_write::extract(source, Box::new(fresh), ChunkSettings::default(), &queries).ok()?;
        pdf.extend(&copied.chunk);
        copied.root_refs.into_iter().collect::<Result<Vec<Ref>, _>>().ok()
    };
    let overlay = Pdf::new(overlay)
        .ok()
        .and_then(|overlay| copy_pages(&overlay, (0..sheets.len()).collect()))
        .context("a page is missing")?;

    // Each source is copied in one go, so that its pages go on sharing their fonts.
    let (underlays, mut forms) = (sheets.iter().flat_map(|sheet| &sheet.underlays), FxHashMap::default());
    for Underlay { asset, page, .. } in underlays.clone() {
        if !forms.contains_key(&(asset.hash(), *page)) {
            let pages: Vec<usize> =
                underlays.clone().filter(|other| other.asset == *asset).map(|other| other.page).collect();
            let (copies, sizes) = (
                copy_pages(&*document(asset)?, pages.clone()).context("a page is missing")?,
                page_sizes(asset)?,
            );
            forms.extend(
                pages
                    .into_iter()
                    .zip(copies)
                    .map(|(page, form)| ((asset.hash(), page), (form, sizes[page] / UNITS_PER_POINT))),
            );
        }
    }

    let (tree, pages) = (fresh(), sheets.iter().map(|_| fresh()).collect::<Vec<_>>());
    for ((sheet, &id), top) in sheets.iter().zip(&pages).zip(overlay) {
        let background_of = sheet.underlays.iter().map(|Underlay { asset, page, placed }| {
            let (form, size) = forms[&(asset.hash(), *page)];
            (form, placed * DAffine2::from_scale(size.recip()))
        });
        let layers: Vec<_> = background_of
            .chain([(top, DAffine2::IDENTITY)])
            .map(|(form, placed)| (format!("F{}", form.get()), form, placed))
            .collect();
        let (mut content, stream) = (Content::new(), fresh());
        for (name, _, placed) in &layers {
            content
                .save_state()
                .transform(placed.to_cols_array().map(|value| value as f32))
                .x_object(Name(name.as_bytes()))
                .restore_state();
        }
        pdf.stream(stream, &content.finish());
        let mut page = pdf.page(id);
        page.parent(tree).contents(stream).media_box(pdf_writer::Rect::new(
            0.0,
            0.0,
            sheet.size.x as f32,
            sheet.size.y as f32,
        ));
        page.resources()
            .x_objects()
            .pairs(layers.iter().map(|(name, form, _)| (Name(name.as_bytes()), *form)));
        page.finish();
    }
    pdf.pages(tree).count(pages.len() as i32).kids(pages);
    pdf.catalog(fresh()).pages(tree);
    Ok(pdf.finish())
}
