//! The font manager and font collection of each thread.

use skia_safe::FontMgr;
use skia_safe::textlayout::FontCollection;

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

pub fn font_collection() -> FontCollection {
    COLLECTION.with(FontCollection::clone)
}
