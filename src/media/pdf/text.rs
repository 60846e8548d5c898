//! Reads the text of a PDF's pages when it is first asked for.

use std::cell::OnceCell;
use std::sync::Arc;

use hayro::hayro_interpret::InterpreterCache;
use hayro::hayro_syntax::Pdf;

use super::document::{document, open};
use super::lines::lines;
use super::page_text::PageText;
use super::{columns, glyphs};
use crate::jobs::Progress;
use crate::media::cache::{Cache, Key};
use crate::media::{Asset, MediaError};

static TEXTS: Cache<Arc<PageText>> = Cache::new(24 << 20);

pub fn page_text(asset: &Asset, index: usize) -> Result<Arc<PageText>, MediaError> {
    TEXTS.get(key(asset, index), || read(&*document(asset)?, index, &InterpreterCache::new()))
}

/// Returns the text of each of `pages`, or of the first few if it is cancelled. They share the work of
/// parsing their fonts.
pub fn page_texts(
    asset: &Asset,
    pages: &[usize],
    progress: &Progress,
) -> Vec<Result<Arc<PageText>, MediaError>> {
    // A parsed PDF keeps the content of every page that has been read, so the cached one is not used.
    let pdf = OnceCell::new();
    let fonts = InterpreterCache::new();
    let text = |&index: &usize| {
        TEXTS.get(key(asset, index), || {
            let pdf = pdf.get_or_init(|| open(asset.bytes()?.into_owned(), None));
            read(pdf.as_ref().map_err(Clone::clone)?, index, &fonts)
        })
    };
    pages.iter().take_while(|_| !progress.is_cancelled()).map(text).collect()
}

fn key(asset: &Asset, index: usize) -> Key {
    (asset.hash(), [index as u32, 0])
}

/// Returns a page's text, and the bytes that it takes.
fn read<'a>(
    pdf: &'a Pdf,
    index: usize,
    fonts: &InterpreterCache<'a>,
) -> Result<(Arc<PageText>, usize), MediaError> {
    let (glyphs, size) = glyphs::of_page(pdf.pages().get(index).ok_or(MediaError::NoSuchPage)?, fonts);
    let text = PageText::new(columns::in_reading_order(lines(glyphs)), size);
    let bytes = text.bytes();
    Ok((Arc::new(text), bytes))
}
