//! SVG images, kept as recorded drawing so that they are sharp at any zoom.

use anyhow::{Context, Result};
use glam::DVec2;

use skia_safe::{Canvas, Picture, PictureRecorder};

use super::Asset;
use super::cache::Cache;
use super::survey::survey;
use crate::text;

/// What a browser gives an SVG that states no size.
const USUAL_SIZE: DVec2 = DVec2::new(300.0, 150.0);

static RECORDED: Cache<Drawing> = Cache::new(64 << 20);

#[derive(Clone)]
pub struct Drawing {
    picture: Picture,
    pub size: DVec2,
}

impl Drawing {
    pub fn paint(&self, canvas: &Canvas, opacity: u8) {
        let _restore = skia_safe::AutoCanvasRestore::guard(canvas, true);
        canvas.clip_rect(skia_safe::Rect::from_wh(1.0, 1.0), None, true);
        if opacity < u8::MAX {
            canvas.save_layer_alpha(None, opacity.into());
        }
        canvas.scale(self.size.recip().as_vec2().into());
        self.picture.playback(canvas);
    }
}

pub fn drawing(asset: &Asset) -> Result<Drawing> {
    RECORDED.get((asset.hash(), [0, 0]), || {
        let bytes = asset.bytes()?;
        let view_box = survey(&String::from_utf8_lossy(&bytes))?;
        // Given only fonts, Skia follows no link but one that holds its own data.
        let mut dom = skia_safe::svg::Dom::from_bytes(&bytes, text::font_manager())
            .ok()
            .context("its SVG is not valid")?;
        let stated = dom.root().intrinsic_size();
        let is_usable = |size: &DVec2| size.min_element() > 0.0 && size.max_element() < 1e7;
        let size = [Some(DVec2::new(stated.width.into(), stated.height.into())), view_box]
            .into_iter()
            .flatten()
            .find(is_usable)
            .unwrap_or(USUAL_SIZE);
        let (mut recorder, area) =
            (PictureRecorder::new(), skia_safe::Rect::from_wh(size.x as f32, size.y as f32));
        dom.set_container_size(area.size());
        dom.render(recorder.begin_recording(area, true));
        let picture = recorder.finish_recording_as_picture(None).context("its SVG cannot be drawn")?;
        let weight = picture.approximate_bytes_used() + bytes.len();
        Ok((Drawing { picture, size }, weight))
    })
}
