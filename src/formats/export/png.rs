//! Exports a picture as pixels, drawn by the same code as the window.

use std::io::Write;

use super::ExportError;
use super::framing::{Framing, MAX_SIDE, PictureSource};
use crate::jobs::Progress;
use crate::media;
use crate::render::{Painter, Raster, skia_color};

pub fn write(
    out: &mut impl Write,
    source: PictureSource,
    notes: &mut Vec<String>,
    progress: &Progress,
) -> Result<(), ExportError> {
    let framing = source.framing(MAX_SIDE.into(), notes)?;
    let pixels = render(source, framing, progress)?.into_rgba();
    Ok(out.write_all(&media::encode_png(&pixels, framing.size.as_uvec2().into())?)?)
}

pub fn render(source: PictureSource, framing: Framing, progress: &Progress) -> Result<Raster, ExportError> {
    let appearance = source.appearance();
    let items = source.items_in(framing);
    let mut raster = framing.raster();
    let canvas = raster.canvas();
    if appearance.paper.is_some() {
        canvas.clear(skia_color(appearance.paper_color()));
    }
    let mut painter = Painter::new(&canvas, appearance, framing.view);
    for (done, item) in items.iter().enumerate() {
        progress.checkpoint(done, items.len())?;
        painter.paint(item, &source.scene.background_of(item));
    }
    drop(canvas);
    Ok(raster)
}
