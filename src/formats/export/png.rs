use std::io::Write;

use anyhow::Result;

use super::framing::Framing;
use super::{Export, LONGEST_SIDE};
use crate::media;
use crate::render::{Painter, Raster, skia_color};
use crate::signal::Progress;

impl Export {
    /// Drawn by the code that draws the window, with no side over `longest` pixels.
    pub fn picture(&self, longest: f64, progress: &Progress) -> Result<Raster> {
        self.draw(self.framing(longest, &mut Vec::new())?, progress)
    }

    /// Of the PNG that `write` would make.
    pub fn pixel_size(&self) -> Result<glam::DVec2> {
        Ok(self.framing(LONGEST_SIDE.into(), &mut Vec::new())?.size)
    }

    pub(super) fn write_png(
        &self,
        out: &mut impl Write,
        notes: &mut Vec<String>,
        progress: &Progress,
    ) -> Result<()> {
        let framing = self.framing(LONGEST_SIDE.into(), notes)?;
        let pixels = self.draw(framing, progress)?.into_rgba();
        Ok(out.write_all(&media::encode_png(&pixels, framing.size.as_uvec2().into())?)?)
    }

    fn draw(&self, framing: Framing, progress: &Progress) -> Result<Raster> {
        let (mut raster, look, items) = (framing.raster(), self.look(), self.items_in(framing));
        let canvas = raster.canvas();
        look.paper.iter().for_each(|_| {
            canvas.clear(skia_color(look.paper_color()));
        });
        let mut painter = Painter::new(&canvas, look, framing.view);
        for (done, item) in items.iter().enumerate() {
            progress.reach(done, items.len())?;
            painter.paint(item, self.scene.color_under(item));
        }
        drop(canvas);
        Ok(raster)
    }
}
