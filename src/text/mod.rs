//! Shaping, layout and carets, with fallback to whichever font has a character.

mod block;
mod buffer;
mod interface;
mod typography;

use skia_safe::FontMgr;
use skia_safe::textlayout::FontCollection;

pub use block::{Block, Line};
pub use buffer::{Buffer, MAX_BYTES, Reach};
pub use interface::{Fonts, Run};
pub use typography::{Align, FontFamily, Typography};

// Skia's font objects cannot cross threads, and are slow to make.
thread_local! {
    static MANAGER: FontMgr = FontMgr::new();
    static COLLECTION: FontCollection = {
        let mut collection = FontCollection::new();
        collection.set_default_font_manager(font_manager(), None);
        collection
    };
}

pub fn font_manager() -> FontMgr {
    MANAGER.with(FontMgr::clone)
}

fn font_collection() -> FontCollection {
    COLLECTION.with(FontCollection::clone)
}
