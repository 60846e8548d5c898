//! Records SVG images as Skia pictures, so that they are sharp at any zoom. usvg reads them and resolves their styles.

mod fonts;
mod limits;
mod painter;

use glam::DVec2;
use resvg::usvg::{self, ImageHrefResolver, ImageKind, Resolvers};
use skia_safe::{Canvas, Picture, PictureRecorder};

use super::cache::Cache;
use super::{Asset, Format, MediaError, bitmap, declared_encoding};
use fonts::SystemFonts;
use painter::Painter;

const MAX_SVG_BYTES: u64 = 64 << 20;
/// The size that a browser gives an SVG that states none.
const DEFAULT_SIZE: [f32; 2] = [300.0, 150.0];
/// An SVG may hold another as an image, to this depth.
const MAX_NESTED_IMAGES: usize = 4;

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
        if asset.len() as u64 > MAX_SVG_BYTES {
            return Err(MediaError::TooLarge { max_bytes: MAX_SVG_BYTES });
        }
        let tree = parse(&asset.bytes()?, &SystemFonts::default(), 0)?;
        let size = tree.size();
        let mut recorder = PictureRecorder::new();
        let canvas = recorder.begin_recording(skia_safe::Rect::from_wh(size.width(), size.height()), true);
        let mut painter = Painter::new(size);
        painter.paint(canvas, tree.root());
        let picture = recorder.finish_recording_as_picture(None).ok_or(MediaError::UndrawableSvg)?;
        let memory_bytes = picture.approximate_bytes_used() + painter.image_bytes() + asset.len();
        Ok((Drawing { picture, size: DVec2::new(size.width().into(), size.height().into()) }, memory_bytes))
    })
}

fn parse(bytes: &[u8], fonts: &SystemFonts, depth: usize) -> Result<usvg::Tree, MediaError> {
    let (text, ..) = declared_encoding(bytes).decode(bytes);
    limits::check(&text)?;
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(move |_, data, _, _| match Format::of(&data) {
            Format::Svg if depth < MAX_NESTED_IMAGES => {
                parse(&data, fonts, depth + 1).ok().map(ImageKind::SVG)
            }
            Format::Bitmap(format) if bitmap::is_within_limits(&data) => match format {
                image::ImageFormat::Png => Some(ImageKind::PNG(data)),
                image::ImageFormat::Jpeg => Some(ImageKind::JPEG(data)),
                image::ImageFormat::Gif => Some(ImageKind::GIF(data)),
                image::ImageFormat::WebP => Some(ImageKind::WEBP(data)),
                _ => None,
            },
            _ => None,
        }),
        // An image is never read from another file or from the network.
        resolve_string: Box::new(|_, _, _| None),
    };
    let defaults = usvg::Options::default();
    let default_size = usvg::Size::from_wh(DEFAULT_SIZE[0], DEFAULT_SIZE[1]).unwrap_or(defaults.default_size);
    let options = usvg::Options { default_size, font_size: 16.0, ..defaults };
    usvg::Tree::from_str(text.trim_start(), &options, &Resolvers { image_href, font: fonts })
        .map_err(|error| MediaError::InvalidSvg(error.to_string()))
}
