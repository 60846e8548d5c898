//! Makes Skia images from pixels, and draws them.

use skia_safe::{
    AlphaType, Canvas, ColorType, Data, FilterMode, Image, ImageInfo, MipmapMode, Paint, Rect,
    SamplingOptions,
};

use super::MediaError;

pub fn image_from_rgba(
    rgba: &[u8],
    [width, height]: [u32; 2],
    alpha: AlphaType,
) -> Result<Image, MediaError> {
    let info = ImageInfo::new((width as i32, height as i32), ColorType::RGBA8888, alpha, None);
    skia_safe::images::raster_from_data(&info, Data::new_copy(rgba), info.min_row_bytes())
        .ok_or(MediaError::NoPixels)
}

/// Draws `image` over the unit square.
pub fn draw_image(canvas: &Canvas, image: &Image, paint: &Paint) {
    let sampling = SamplingOptions::new(FilterMode::Linear, MipmapMode::Nearest);
    canvas.draw_image_rect_with_sampling_options(image, None, Rect::from_wh(1.0, 1.0), sampling, paint);
}
