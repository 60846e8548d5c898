//! Layout of the short runs of text in panels and menus.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use skia_safe::font_style::{Slant, Weight, Width};
use skia_safe::textlayout::{FontCollection, Paragraph, ParagraphBuilder, ParagraphStyle, TextStyle};
use skia_safe::{FontStyle, Typeface};

use super::FontFamily;
use super::fonts::{font_collection, font_manager};
use crate::i18n::{self, Language};

const LINE_HEIGHT: f32 = 1.35;
/// The cache is cleared at this size, because changing numbers would otherwise grow it without limit.
const MAX_CACHED: usize = 1000;
/// The font sizes and numbers of lines that a line which is too long is tried at, in order.
const TIGHTER_FITS: [(u8, usize); 5] = [(14, 1), (12, 1), (11, 1), (11, 2), (10, 1)];

/// A run of text in one style. Sizes are in logical pixels.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub text: String,
    pub size: u8,
    pub bold: bool,
    pub argb: u32,
    /// Text that does not fit in this width and number of lines ends in an ellipsis.
    pub width: u32,
    pub lines: usize,
    /// If it has this height to itself, a line that is too long is made smaller or broken in two before it is cut off.
    pub height: Option<u32>,
}

pub struct Fonts {
    collection: FontCollection,
    pub icons: Option<Typeface>,
    cache: RefCell<FxHashMap<(Run, Language), Rc<Paragraph>>>,
}

impl Fonts {
    pub fn load() -> Self {
        let collection = font_collection();
        let icons = font_manager().new_from_data(lucide_icons::LUCIDE_FONT_BYTES, None);
        Self { collection, icons, cache: RefCell::default() }
    }

    pub fn lay_out(&self, run: Run) -> Rc<Paragraph> {
        let mut cache = self.cache.borrow_mut();
        if cache.len() > MAX_CACHED {
            cache.clear();
        }
        cache.entry((run, i18n::language())).or_insert_with_key(|(run, _)| Rc::new(self.fit(run))).clone()
    }

    #[cfg(test)]
    pub fn cut_off_texts(&self) -> Vec<String> {
        let cache = self.cache.borrow();
        let cut_off = cache
            .iter()
            .filter(|((run, _), paragraph)| run.height.is_some() && paragraph.did_exceed_max_lines());
        cut_off.map(|((run, _), _)| format!("{} ({} px)", run.text, run.width)).collect()
    }

    /// Other languages take more room than English, which the panels are sized for.
    fn fit(&self, run: &Run) -> Paragraph {
        let whole = self.shape(run);
        let Some(height) = run.height.filter(|_| whole.did_exceed_max_lines() && run.lines == 1) else {
            return whole;
        };
        let mut tighter = TIGHTER_FITS
            .into_iter()
            .filter(|&(size, _)| size < run.size)
            .map(|(size, lines)| self.shape(&Run { size, lines, ..run.clone() }));
        tighter
            .find(|paragraph| !paragraph.did_exceed_max_lines() && paragraph.height() <= height as f32)
            .unwrap_or(whole)
    }

    fn shape(&self, run: &Run) -> Paragraph {
        let weight = if run.bold { Weight::SEMI_BOLD } else { Weight::NORMAL };
        let mut text = TextStyle::new();
        text.set_font_families(&FontFamily::Sans.families())
            .set_font_size(run.size.into())
            .set_color(run.argb);
        text.set_font_style(FontStyle::new(weight, Width::NORMAL, Slant::Upright));
        // Japanese and Chinese draw some of the characters that they share differently.
        text.set_locale(i18n::language().tag());
        text.set_height(LINE_HEIGHT).set_height_override(true).set_half_leading(true);
        // Tabular digits keep a changing number from shifting.
        if run.text.starts_with(|first: char| first.is_ascii_digit()) {
            text.add_font_feature("tnum", 1);
        }
        let mut style = ParagraphStyle::new();
        style.set_text_style(&text).set_max_lines(run.lines).set_ellipsis("…");
        let mut paragraph = ParagraphBuilder::new(&style, &self.collection).add_text(&run.text).build();
        paragraph.layout(run.width as f32);
        paragraph
    }
}
