//! Pixel buffers: the mutable `Raster` and the immutable `Picture`.

use glam::DVec2;
use skia_safe::{AlphaType, ColorType, Data, IRect, ISize, Image, ImageInfo, OwnedCanvas, images};

/// An immutable image, compared by identity. Skia uploads it on first use and keeps the texture.
#[derive(Clone, Debug)]
pub struct Picture {
    pub image: Image,
    /// The id of the image that this one was made from, and the only area in which they differ.
    patched: Option<(u32, IRect)>,
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        self.image.unique_id() == other.image.unique_id()
    }
}

impl Picture {
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.image.width().into(), self.image.height().into())
    }

    /// Records that it is the same as `base` outside `area`.
    pub fn patched_from(self, base: &Self, area: IRect) -> Self {
        Self { patched: Some((base.image.unique_id(), area)), ..self }
    }

    /// Returns the area in which it differs from `base`, if it was made from that.
    pub fn difference_from(&self, base: &Self) -> Option<IRect> {
        self.patched.filter(|(id, _)| *id == base.image.unique_id()).map(|(_, area)| area)
    }
}

/// Pixels in memory that Skia can draw on.
#[derive(Clone)]
pub struct Raster {
    info: ImageInfo,
    pub bytes: Vec<u8>,
}

impl Raster {
    /// Returns a transparent raster with four premultiplied bytes per pixel: blue, green, red and alpha.
    pub fn color(size: impl Into<ISize>) -> Self {
        Self::blank(size.into(), ColorType::BGRA8888)
    }

    /// Returns an empty mask with one byte of coverage per pixel.
    pub fn mask(size: impl Into<ISize>) -> Self {
        Self::blank(size.into(), ColorType::Alpha8)
    }

    pub fn copy_of(picture: &Picture) -> Self {
        let bytes = picture.image.peek_pixels().and_then(|pixels| pixels.bytes().map(<[u8]>::to_vec));
        Self {
            info: picture.image.image_info().clone(),
            bytes: bytes.expect("pictures are made from rasters"),
        }
    }

    fn blank(size: ISize, color_type: ColorType) -> Self {
        let info =
            ImageInfo::new((size.width.max(1), size.height.max(1)), color_type, AlphaType::Premul, None);
        Self { bytes: vec![0; info.compute_min_byte_size()], info }
    }

    pub fn size(&self) -> ISize {
        self.info.dimensions()
    }

    pub fn canvas(&mut self) -> OwnedCanvas<'_> {
        skia_safe::Canvas::from_raster_direct(&self.info, &mut self.bytes, None, None)
            .expect("the bytes fit the size")
    }

    pub fn to_picture(&self) -> Picture {
        let image =
            images::raster_from_data(&self.info, Data::new_copy(&self.bytes), self.info.min_row_bytes());
        Picture { image: image.expect("the bytes fit the size"), patched: None }
    }

    /// Returns the pixels as red, green, blue and alpha, not premultiplied.
    pub fn into_rgba(mut self) -> Vec<u8> {
        for pixel in self.bytes.as_chunks_mut::<4>().0 {
            let [blue, green, red, alpha] = *pixel;
            let unpremultiply = |channel: u8| {
                if alpha == u8::MAX {
                    channel
                } else {
                    (u32::from(channel) * 255 / u32::from(alpha.max(1))) as u8
                }
            };
            *pixel = [unpremultiply(red), unpremultiply(green), unpremultiply(blue), alpha];
        }
        self.bytes
    }
}
