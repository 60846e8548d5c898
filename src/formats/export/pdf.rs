//! Exports a PDF. Skia draws the items, and pages that came from a PDF are then copied in underneath them.

use std::cell::Cell;
use std::io::Write;

use glam::{DAffine2, DVec2, dvec2};
use hayro_write::hayro_syntax::Pdf;
use hayro_write::pdf_writer::{self, Content, Finish, Name, Ref};
use hayro_write::{ChunkSettings, ExtractionQuery};
use rustc_hash::FxHashMap;

use super::framing::{Framing, PictureSource};
use crate::formats::error::{ExportError, PdfCopyError};
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::media::pdf::{UNITS_PER_POINT, document, page_sizes};
use crate::media::{Asset, Format, catch_panic};
use crate::model::{Figure, Item};
use crate::render::{Painter, Target, skia_color};

/// The longest side of a page in pixels, which is the 200 inches that PDF readers allow.
const MAX_SIDE: f64 = 19_200.0;

/// A page of the exported PDF. Its size is in points.
struct OutputPage<'a> {
    size: DVec2,
    underlays: Vec<Underlay<'a>>,
}

/// A page of an imported PDF that goes underneath what Skia draws.
struct Underlay<'a> {
    asset: &'a Asset,
    page: usize,
    /// Maps the unit square to the output page, both with y upwards.
    transform: DAffine2,
}

pub fn write(
    out: &mut impl Write,
    source: PictureSource,
    notes: &mut Vec<String>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let areas = page_areas(source, notes)?;
    let appearance = source.appearance();
    let mut bytes = Vec::new();
    let mut output_pages = Vec::new();
    // Skia rounds a page's size to whole dots, which would change an A4 page at its default of 72 an inch.
    let metadata = skia_safe::pdf::Metadata { raster_dpi: Some(720.0), ..Default::default() };
    let mut document = skia_safe::pdf::new_document(&mut bytes, Some(&metadata));
    for (number, &area) in areas.iter().enumerate() {
        let view = Framing::of(area, 1.0, MAX_SIDE, notes).view;
        let framing = Framing { view, size: (area.size() * view.zoom).max(DVec2::ONE) };
        let items = source.items_in(framing);
        let size = framing.size / UNITS_PER_POINT;
        let underlays: Vec<_> = items.iter().filter_map(|item| underlay(item, framing)).collect();
        let mut page = document.begin_page((size.x as f32, size.y as f32), None);
        let canvas = page.canvas().scale(DVec2::splat(1.0 / UNITS_PER_POINT).as_vec2().into());
        if appearance.paper.is_some() && underlays.is_empty() {
            canvas.draw_color(skia_color(appearance.paper_color()), None);
        }
        let mut painter = Painter::onto(canvas, Target::Pdf, framing.size, appearance, framing.view);
        for (done, item) in items.iter().enumerate() {
            progress.checkpoint(number * items.len() + done, areas.len() * items.len())?;
            painter.paint(item, &source.scene.background_of(item));
        }
        document = page.end_page();
        output_pages.push(OutputPage { size, underlays });
    }
    document.close();
    if output_pages.iter().any(|output_page| !output_page.underlays.is_empty()) {
        bytes = catch_panic(|| with_underlays(bytes, &output_pages)).map_err(ExportError::PdfCopy)?;
    }
    Ok(out.write_all(&bytes)?)
}

/// Returns the area of each output page: one for each page, or else for each frame, or else one for
/// everything.
pub fn page_areas(source: PictureSource, notes: &mut Vec<String>) -> Result<Vec<Rect>, ExportError> {
    let slides = source.scene.slides();
    if slides.is_empty() || source.crop.is_some() || source.options.one_page {
        return Ok(vec![source.area()?]);
    }
    let areas: Vec<Rect> = slides.iter().map(|slide| Rect::enclosing(slide.geometry().outline())).collect();
    let left_out = source.scene.visible_in([Rect::EVERYTHING]).len()
        - source.scene.visible_in(areas.iter().copied()).len();
    if left_out > 0 {
        notes.push(format!("what lies on no {} is left out: {left_out} in all", slides[0].kind()));
    }
    Ok(areas)
}

fn underlay(item: &Item, Framing { view, size }: Framing) -> Option<Underlay<'_>> {
    let Figure::Page(page) = item.figure()? else { return None };
    let asset = page.asset.as_ref().filter(|asset| {
        asset.format() == Format::Pdf && document(asset).is_ok_and(|pdf| page.asset_page < pdf.pages().len())
    })?;
    let flip_y =
        |size: DVec2| DAffine2::from_scale_angle_translation(dvec2(size.x, -size.y), 0.0, dvec2(0.0, size.y));
    let to_output = flip_y(size / UNITS_PER_POINT) * DAffine2::from_scale(size.recip());
    Some(Underlay {
        asset,
        page: page.asset_page,
        transform: to_output * view.compose(item.placement) * flip_y(page.size),
    })
}

/// Returns the PDF `overlay` with each page's underlays copied in beneath it.
fn with_underlays(overlay: Vec<u8>, output_pages: &[OutputPage]) -> Result<Vec<u8>, PdfCopyError> {
    let mut pdf = pdf_writer::Pdf::new();
    let last_ref = Cell::new(0);
    let new_ref = || Ref::new(last_ref.replace(last_ref.get() + 1) + 1);
    let mut copy_pages = |source: &Pdf, pages: Vec<usize>| {
        let queries: Vec<_> = pages.into_iter().map(ExtractionQuery::new_xobject).collect();
        let copied =
            hayro_write::extract(source, Box::new(new_ref), ChunkSettings::default(), &queries).ok()?;
        pdf.extend(&copied.chunk);
        copied.root_refs.into_iter().collect::<Result<Vec<Ref>, _>>().ok()
    };
    let overlay = Pdf::new(overlay)
        .ok()
        .and_then(|overlay| copy_pages(&overlay, (0..output_pages.len()).collect()))
        .ok_or(PdfCopyError::MissingPage)?;

    // Each source is copied in one go, so that its pages go on sharing their fonts.
    let underlays = output_pages.iter().flat_map(|output_page| &output_page.underlays);
    let mut forms = FxHashMap::default();
    for Underlay { asset, page, .. } in underlays.clone() {
        if !forms.contains_key(&(asset.hash(), *page)) {
            let pages: Vec<usize> =
                underlays.clone().filter(|other| other.asset == *asset).map(|other| other.page).collect();
            let copies = copy_pages(&*document(asset)?, pages.clone()).ok_or(PdfCopyError::MissingPage)?;
            let sizes = page_sizes(asset)?;
            forms.extend(
                pages
                    .into_iter()
                    .zip(copies)
                    .map(|(page, form)| ((asset.hash(), page), (form, sizes[page] / UNITS_PER_POINT))),
            );
        }
    }

    let tree = new_ref();
    let pages = output_pages.iter().map(|_| new_ref()).collect::<Vec<_>>();
    for ((output_page, &id), top) in output_pages.iter().zip(&pages).zip(overlay) {
        let backgrounds = output_page.underlays.iter().map(|Underlay { asset, page, transform }| {
            let (form, size) = forms[&(asset.hash(), *page)];
            (form, transform * DAffine2::from_scale(size.recip()))
        });
        let layers: Vec<_> = backgrounds
            .chain([(top, DAffine2::IDENTITY)])
            .map(|(form, transform)| (format!("F{}", form.get()), form, transform))
            .collect();
        let mut content = Content::new();
        let stream = new_ref();
        for (name, _, transform) in &layers {
            content
                .save_state()
                .transform(transform.to_cols_array().map(|value| value as f32))
                .x_object(Name(name.as_bytes()))
                .restore_state();
        }
        pdf.stream(stream, &content.finish());
        let mut page = pdf.page(id);
        page.parent(tree).contents(stream).media_box(pdf_writer::Rect::new(
            0.0,
            0.0,
            output_page.size.x as f32,
            output_page.size.y as f32,
        ));
        page.resources()
            .x_objects()
            .pairs(layers.iter().map(|(name, form, _)| (Name(name.as_bytes()), *form)));
        page.finish();
    }
    pdf.pages(tree).count(pages.len() as i32).kids(pages);
    pdf.catalog(new_ref()).pages(tree);
    Ok(pdf.finish())
}
