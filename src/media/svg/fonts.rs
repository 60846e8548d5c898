//! Gives usvg the fonts that the system would choose.

use std::sync::{Mutex, PoisonError};

use resvg::usvg::{self, FontData, FontFamily, FontKey, FontResolver};
use skia_safe::font_style::{Slant, Weight, Width};
use skia_safe::{FontStyle, Typeface};

use crate::media::font_files::read_file;
use crate::text::font_manager;

/// The faces that have been chosen so far. A key is an index into them.
#[derive(Default)]
pub struct SystemFonts(Mutex<Vec<Typeface>>);

impl SystemFonts {
    fn key_of(&self, typeface: Typeface) -> FontKey {
        let mut faces = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |known: &Typeface| {
            known.family_name() == typeface.family_name() && known.font_style() == typeface.font_style()
        };
        let index = faces.iter().position(is_same).unwrap_or(faces.len());
        if index == faces.len() {
            faces.push(typeface);
        }
        FontKey(index as u64)
    }
}

impl FontResolver for SystemFonts {
    fn select_font(&self, font: &usvg::Font) -> Option<FontKey> {
        let mut names = font.families().iter().map(name_of).chain(["sans-serif"]);
        names
            .find_map(|name| font_manager().match_family_style(name.replace('\0', ""), style_of(font)))
            .map(|typeface| self.key_of(typeface))
    }

    fn select_fallback(&self, character: char, font: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        let family = font.families().first().map_or("sans-serif", name_of).replace('\0', "");
        let typeface =
            font_manager().match_family_style_character(family, style_of(font), &[], character as i32)?;
        Some(self.key_of(typeface))
    }

    fn load(&self, FontKey(index): FontKey) -> Option<FontData> {
        let typeface = self.0.lock().unwrap_or_else(PoisonError::into_inner).get(index as usize)?.clone();
        read_file(typeface).map(|(data, index)| FontData { data, index })
    }
}

fn name_of(family: &FontFamily) -> &str {
    match family {
        FontFamily::Serif => "serif",
        FontFamily::SansSerif | FontFamily::Fantasy => "sans-serif",
        FontFamily::Cursive => "cursive",
        FontFamily::Monospace => "monospace",
        FontFamily::Named(name) => name,
    }
}

fn style_of(font: &usvg::Font) -> FontStyle {
    let slant = if font.style() == usvg::FontStyle::Normal { Slant::Upright } else { Slant::Italic };
    FontStyle::new(Weight::from(i32::from(font.weight())), Width::NORMAL, slant)
}
