//! Finds installed fonts for those that a PDF names and does not embed.

use std::sync::Arc;

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_interpret::font::{FallbackFontQuery, FontQuery, StandardFont};
use hayro::hayro_interpret::hayro_cmap::CidFamily;
use skia_safe::{FontStyle, Typeface};

use crate::media::font_files::read_file;
use crate::text::font_manager;

/// A language, and a character that only a font for that language is sure to have.
#[derive(Clone, Copy)]
struct Language {
    tag: &'static str,
    sample: char,
}

const SIMPLIFIED_CHINESE: Language = Language { tag: "zh-CN", sample: '这' };
const TRADITIONAL_CHINESE: Language = Language { tag: "zh-TW", sample: '這' };
const JAPANESE: Language = Language { tag: "ja", sample: 'あ' };
const KOREAN: Language = Language { tag: "ko", sample: '한' };

/// Parts of the names of common fonts, for a PDF that does not say which language a font is for.
const NAME_HINTS: [(Language, &[&str]); 4] = [
    (SIMPLIFIED_CHINESE, &["simsun", "simhei", "yahei", "kaiti", "song", "dengxian", "pingfang"]),
    (TRADITIONAL_CHINESE, &["mingliu", "jhenghei", "dfkai"]),
    (JAPANESE, &["mincho", "msgothic", "mspgothic", "yugothic", "meiryo", "hiragino"]),
    (KOREAN, &["batang", "gulim", "dotum", "malgun", "nanum"]),
];

/// Returns the settings for drawing a page. Where no installed font fits, hayro's own Latin fonts stand in.
pub fn interpreter_settings() -> InterpreterSettings {
    let resolve = |query: &FontQuery| {
        let (typeface, standard) = match query {
            FontQuery::Standard(font) => (match_standard(*font), *font),
            FontQuery::Fallback(query) => (match_query(query), query.pick_standard_font()),
        };
        Some(typeface.and_then(read_file).unwrap_or_else(|| standard.get_font_data()))
    };
    InterpreterSettings { font_resolver: Arc::new(resolve), ..InterpreterSettings::default() }
}

/// Returns a font with the widths of one of PDF's standard fonts, and with more alphabets.
fn match_standard(font: StandardFont) -> Option<Typeface> {
    use StandardFont::*;
    let families = match font {
        Helvetica | HelveticaBold | HelveticaOblique | HelveticaBoldOblique => ["Arial", "Liberation Sans"],
        TimesRoman | TimesBold | TimesItalic | TimesBoldItalic => ["Times New Roman", "Liberation Serif"],
        Courier | CourierBold | CourierOblique | CourierBoldOblique => ["Courier New", "Liberation Mono"],
        Symbol | ZapfDingBats => return None,
    };
    let style = match font {
        HelveticaBold | TimesBold | CourierBold => FontStyle::bold(),
        HelveticaOblique | TimesItalic | CourierOblique => FontStyle::italic(),
        HelveticaBoldOblique | TimesBoldItalic | CourierBoldOblique => FontStyle::bold_italic(),
        _ => FontStyle::normal(),
    };
    families.into_iter().find_map(|family| font_manager().match_family_style(family, style))
}

/// Returns the font that is named if it is installed, or else one for the same language.
fn match_query(query: &FallbackFontQuery) -> Option<Typeface> {
    let style = match (query.is_bold, query.is_italic) {
        (false, false) => FontStyle::normal(),
        (true, false) => FontStyle::bold(),
        (false, true) => FontStyle::italic(),
        (true, true) => FontStyle::bold_italic(),
    };
    let name = query.post_script_name.as_deref().unwrap_or_default();
    let language = language_of(query, name);
    let is_fit = |typeface: &Typeface| {
        language.is_none_or(|language| typeface.unichar_to_glyph(language.sample as i32) != 0)
    };
    // A name such as "Georgia-Bold" or "SimSun,Italic" begins with the family.
    let families = [name.replace('-', " "), name.split(['-', ',']).next().unwrap_or_default().into()];
    let named = families
        .iter()
        .filter(|family| !family.is_empty() && !family.contains('\0'))
        .find_map(|family| font_manager().match_family_style(family, style).filter(is_fit));
    named.or_else(|| {
        let Some(Language { tag, sample }) = language else {
            return match_standard(query.pick_standard_font());
        };
        let is_serif = ["Song", "Sun", "Min", "Batang"].iter().any(|part| name.contains(part));
        let generic = if is_serif { "serif" } else { "sans-serif" };
        font_manager().match_family_style_character(generic, style, &[tag], sample as i32)
    })
}

fn language_of(query: &FallbackFontQuery, name: &str) -> Option<Language> {
    match query.character_collection.as_ref().map(|collection| &collection.family) {
        Some(CidFamily::AdobeGB1) => Some(SIMPLIFIED_CHINESE),
        Some(CidFamily::AdobeCNS1) => Some(TRADITIONAL_CHINESE),
        Some(CidFamily::AdobeJapan1) => Some(JAPANESE),
        Some(CidFamily::AdobeKorea1) => Some(KOREAN),
        _ => {
            let name = name.to_ascii_lowercase().replace(['-', ' '], "");
            let hinted = NAME_HINTS.iter().find(|(_, parts)| parts.iter().any(|part| name.contains(part)));
            hinted.map(|(language, _)| *language)
        }
    }
}
