use std::io::Write;

use anyhow::Result;

use super::framing::Framing;
use super::{Export, LONGEST_SIDE, Output};
use crate::jobs::Progress;
use crate::media;
use crate::render::{Painter, Raster, skia_color};

impl Export {
    /// Drawn by the code that draws the window, with no side over `longest` pixels.
    pub fn picture(&self, longest: f64, progress: &Progress) -> Result<Raster> {
        self.draw(self.framing(longest, &mut Vec::new())?, progress)
    }

    /// A picture of what `write` would make, or of a PDF's first page, and what there is to say of it.
    pub fn preview(&self, output: Output, longest: f64, progress: &Progress) -> Result<(Raster, String)> {
        let (mut notes, mut shown) = (Vec::new(), self.clone());
        if output == Output::Png {
            let size = self.framing(LONGEST_SIDE.into(), &mut notes)?.size;
            notes.extend(notes.is_empty().then(|| format!("{} × {} pixels", size.x, size.y)));
        } else if output == Output::Pdf {
            let areas = self.sheet_areas(&mut notes)?;
            notes.insert(0, format!("{} page{}", areas.len(), if areas.len() == 1 { "" } else { "s" }));
            shown.crop = areas.first().copied();
        }
        Ok((shown.picture(longest, progress)?, notes.join("; ")))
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
            progress.checkpoint(done, items.len())?;
            painter.paint(item, &self.scene.background_of(item));
        }
        drop(canvas);
        Ok(raster)
    }
}
