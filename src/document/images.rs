//! Images on their way to a board. Each is decoded first, so that a broken one changes nothing.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use glam::DVec2;

use crate::formats;
use crate::media::{self, Asset, Format, MediaError};

pub enum ImageSource {
    Chosen(PathBuf),
    /// A dropped file, which may turn out to hold an Excalidraw scene.
    Dropped(PathBuf),
    /// The bytes of an image file.
    Pasted(Vec<u8>),
}

pub enum LoadedImage {
    /// An image that can be drawn, and its size in pixels.
    Image(Asset, DVec2),
    /// A dropped image that holds an Excalidraw scene, and should be opened as a board.
    Scene(PathBuf),
}

#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("it is not an ordinary file")]
    NotAFile,
    #[error("it is a PDF, whose pages go in with Insert a PDF")]
    Pdf,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Media(#[from] MediaError),
}

impl ImageSource {
    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Self::Chosen(path) | Self::Dropped(path) => Some(path),
            Self::Pasted(_) => None,
        }
    }

    pub(super) fn load(self) -> Result<LoadedImage, ImageError> {
        let bytes = match self {
            Self::Dropped(path) if !formats::is_plain_image(&path) => return Ok(LoadedImage::Scene(path)),
            Self::Chosen(path) | Self::Dropped(path) => read(&path)?,
            Self::Pasted(bytes) => bytes,
        };
        if Format::of(&bytes) == Format::Pdf {
            return Err(ImageError::Pdf);
        }
        let asset = Asset::new(&bytes);
        let size = media::examine(&asset)?;
        Ok(LoadedImage::Image(asset, size))
    }
}

/// Returns whether the file begins as a bitmap or an SVG does.
pub fn is_image_file(path: &Path) -> bool {
    let mut start = Vec::new();
    let mut read_start = || File::open(path)?.take(Format::SNIFF_BYTES as u64).read_to_end(&mut start);
    path.is_file() && read_start().is_ok() && matches!(Format::of(&start), Format::Bitmap(_) | Format::Svg)
}

fn read(path: &Path) -> Result<Vec<u8>, ImageError> {
    let metadata = std::fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(ImageError::NotAFile);
    }
    media::check_size(metadata.len())?;
    Ok(std::fs::read(path)?)
}
