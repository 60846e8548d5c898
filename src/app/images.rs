//! Images on their way to the board. Each is decoded first, so that a broken one changes nothing.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::App;
use super::errands::Done;
use crate::formats;
use crate::media::{self, Asset, Format};

impl App {
    pub(super) fn insert_image(&mut self, path: PathBuf) {
        self.long_errands.run(move || inserted(&path));
    }

    /// One that holds an Excalidraw scene is opened instead, which takes reading all of it to tell.
    pub(super) fn drop_image(&mut self, path: PathBuf) {
        self.long_errands.run(move || {
            if formats::is_plain_image(&path) { inserted(&path) } else { Ok(Done::FoundScene(path)) }
        });
    }

    pub(super) fn paste_image(&mut self, bytes: Vec<u8>) {
        self.long_errands.run(move || examined(&bytes).context("cannot paste the image"));
    }
}

pub fn begins_like_an_image(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && File::open(path)
            .and_then(|file| file.take(Format::SNIFF_BYTES as u64).read_to_end(&mut start))
            .is_ok();
    is_read && matches!(Format::of(&start), Format::Bitmap(_) | Format::Svg)
}

fn inserted(path: &Path) -> Result<Done> {
    read(path).and_then(|bytes| examined(&bytes)).with_context(|| format!("cannot insert {}", path.display()))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = std::fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not an ordinary file");
    media::check_size(metadata.len())?;
    Ok(std::fs::read(path)?)
}

fn examined(bytes: &[u8]) -> Result<Done> {
    ensure!(Format::of(bytes) != Format::Pdf, "it is a PDF, which opens as a board of its own");
    let asset = Asset::new(bytes);
    Ok(Done::Examined(media::examine(&asset)?, asset))
}
