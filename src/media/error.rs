//! The ways in which an image or a PDF can fail to load.

use std::io;
use std::sync::Arc;

/// Why an image or a PDF cannot be used. It can be cloned, because the caches remember failures too.
#[derive(Clone, Debug, thiserror::Error)]
pub enum MediaError {
    #[error("it is larger than {} MB", max_bytes >> 20)]
    TooLarge { max_bytes: u64 },
    #[error("it is not a PNG, JPEG, WebP, GIF, BMP or SVG image")]
    UnknownFormat,
    #[error("it is {width} by {height} pixels, and the limit is {} megapixels", max_pixels / 1_000_000)]
    PixelCount { width: u32, height: u32, max_pixels: u64 },
    #[error("it has no pixels")]
    NoPixels,
    #[error("its pixels do not match its size")]
    SizeMismatch,
    #[error("it is damaged or cut short")]
    DamagedJpeg,
    #[error("it is damaged")]
    DecoderPanicked,
    #[error("it is a PDF that needs a password")]
    EncryptedPdf,
    #[error("the password is wrong")]
    WrongPassword,
    #[error("it is a PDF that is encrypted in a way that Inkfield cannot read")]
    UnsupportedEncryption,
    #[error("it is a PDF that is damaged or cut short")]
    DamagedPdf,
    #[error("it is a PDF with no pages")]
    EmptyPdf,
    #[error("the PDF has no such page")]
    NoSuchPage,
    #[error("an installed font cannot be read")]
    UnreadableFont,
    #[error("its SVG is not valid: {0}")]
    SvgSyntax(quick_xml::Error),
    #[error("its SVG is not valid: {0:.200}")]
    InvalidSvg(String),
    #[error("its SVG is nested more than {max_depth} deep")]
    SvgTooDeep { max_depth: usize },
    #[error("its SVG refers to itself, or draws more than {max_elements} elements")]
    SvgTooComplex { max_elements: usize },
    #[error("its SVG cannot be drawn")]
    UndrawableSvg,
    #[error("{0}")]
    Codec(Arc<image::ImageError>),
    #[error("{0}")]
    Io(Arc<io::Error>),
}

impl From<image::ImageError> for MediaError {
    fn from(error: image::ImageError) -> Self {
        Self::Codec(Arc::new(error))
    }
}

impl From<io::Error> for MediaError {
    fn from(error: io::Error) -> Self {
        Self::Io(Arc::new(error))
    }
}
