//! Records SVG images as Skia pictures, so that they are sharp at any zoom.

use glam::DVec2;
use skia_safe::{Canvas, Picture, PictureRecorder};

use super::cache::Cache;
use super::{Asset, MediaError, svg_limits};
use crate::text;

/// The size that a browser gives an SVG that states none.
const DEFAULT_SIZE: DVec2 = DVec2::new(300.0, 150.0);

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

pub fn drawing(asset: &Asset) -> Result<Drawing, MediaError> {
    RECORDED.get((asset.hash(), [0, 0]), || {
        let bytes = asset.bytes()?;
        let view_box = svg_limits::check(&String::from_utf8_lossy(&bytes))?;
        // With only a font manager, Skia follows no links except `data:` URLs.
        let mut dom = skia_safe::svg::Dom::from_bytes(&bytes, text::font_manager())
            .map_err(|_| MediaError::InvalidSvg)?;
        let stated = dom.root().intrinsic_size();
        let is_usable = |size: &DVec2| size.min_element() > 0.0 && size.max_element() < 1e7;
        let size = [Some(DVec2::new(stated.width.into(), stated.height.into())), view_box]
            .into_iter()
            .flatten()
            .find(is_usable)
            .unwrap_or(DEFAULT_SIZE);
        let mut recorder = PictureRecorder::new();
        let area = skia_safe::Rect::from_wh(size.x as f32, size.y as f32);
        dom.set_container_size(area.size());
        dom.render(recorder.begin_recording(area, true));
        let picture = recorder.finish_recording_as_picture(None).ok_or(MediaError::UndrawableSvg)?;
        let memory_bytes = picture.approximate_bytes_used() + bytes.len();
        Ok((Drawing { picture, size }, memory_bytes))
    })
}
