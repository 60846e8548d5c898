//! The font manager and font collection of each thread, the installed fonts, and the choice of emoji fonts.

use std::sync::LazyLock;

use skia_safe::textlayout::FontCollection;
use skia_safe::{Font, FontMgr, FontStyle, Paint, Typeface, surfaces};

/// Fonts that usually hold bitmaps come first, and monochrome ones last.
const EMOJI_FAMILIES: [&str; 8] = [
    "Noto Color Emoji",
    "Twemoji",
    "JoyPixels",
    "Apple Color Emoji",
    "Segoe UI Emoji",
    "Noto Emoji",
    "Symbola",
    "DejaVu Sans",
];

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

/// Returns the names of the system's font families, in alphabetical order.
pub fn installed_families() -> &'static [String] {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        let mut names: Vec<String> = font_manager().family_names().collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup();
        names
    });
    &NAMES
}

/// Returns whether the system has this font family, or one that is made to take its place.
pub fn is_installed(family: &str) -> bool {
    font_manager().match_family_style(family, FontStyle::normal()).is_some()
}

/// Returns the installed emoji fonts that can be drawn, best first. Some builds of Skia accept a COLRv1 font,
/// such as Fedora's Noto Color Emoji, and then draw its glyphs blank.
pub fn emoji_families() -> &'static [&'static str] {
    static USABLE: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let is_usable = |family: &&str| {
            let typeface = font_manager().match_family_style(family, FontStyle::normal());
            typeface.is_some_and(|typeface| draws(typeface, '😀'))
        };
        EMOJI_FAMILIES.into_iter().filter(is_usable).collect()
    });
    &USABLE
}

/// Returns whether a font has a glyph for `character` that leaves a mark.
fn draws(typeface: Typeface, character: char) -> bool {
    let has_glyph = typeface.unichar_to_glyph(character as i32) != 0;
    let Some(mut surface) = surfaces::raster_n32_premul((32, 32)).filter(|_| has_glyph) else { return false };
    surface.canvas().draw_str(character.to_string(), (4, 24), &Font::new(typeface, 20.0), &Paint::default());
    surface
        .peek_pixels()
        .and_then(|pixels| pixels.bytes())
        .is_some_and(|bytes| bytes.iter().any(|&byte| byte != 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_font_whose_glyph_is_blank_or_missing_is_not_used() {
        let sans = font_manager().match_family_style("DejaVu Sans", FontStyle::normal()).unwrap();
        assert_eq!(
            ['A', ' ', '\u{10ffff}'].map(|character| draws(sans.clone(), character)),
            [true, false, false]
        );
        assert_eq!(emoji_families().first(), Some(&"Noto Color Emoji"));
    }
}
