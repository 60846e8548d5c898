//! Reads the text of a PDF's pages when it is first asked for.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::DAffine2;
use hayro::hayro_interpret::InterpreterCache;

use super::document::open;
use super::glyphs;
use super::lines::lines;
use super::paragraphs::{Paragraph, paragraphs};
use crate::jobs::Progress;
use crate::media::cache::Cache;
use crate::media::{Asset, MediaError};

/// The paragraphs of a page, or why they cannot be read.
pub type PageText = Result<Arc<[Paragraph]>, MediaError>;

static TEXTS: Cache<Arc<[Paragraph]>> = Cache::new(24 << 20);

/// Returns the text of each of `pages`, or of the first few if it is cancelled. Bounds are in the unit
/// square, whose origin is the top left of the page as it is shown.
///
/// Pages that are read in one call share the work of parsing their fonts.
pub fn page_texts(asset: &Asset, pages: &[usize], progress: &Progress) -> Vec<PageText> {
    // A parsed PDF keeps the content of every page that has been read, so the cached one is not used.
    let pdf = OnceCell::new();
    let fonts = InterpreterCache::new();
    let read = |index: usize| {
        let pdf = pdf.get_or_init(|| open(asset.bytes()?.into_owned(), None));
        let page = pdf.as_ref().map_err(Clone::clone)?.pages().get(index).ok_or(MediaError::NoSuchPage)?;
        let (glyphs, size) = glyphs::of_page(page, &fonts);
        let mut paragraphs = paragraphs(&lines(glyphs));
        for paragraph in &mut paragraphs {
            paragraph.bounds = paragraph.bounds.transformed(DAffine2::from_scale(size.recip()));
        }
        let bytes = paragraphs.iter().map(|paragraph| size_of::<Paragraph>() + paragraph.text.len()).sum();
        Ok((paragraphs.into(), bytes))
    };
    let text = |&index: &usize| TEXTS.get((asset.hash(), [index as u32, 0]), || read(index));
    pages.iter().take_while(|_| !progress.is_cancelled()).map(text).collect()
}
