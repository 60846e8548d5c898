//! Small pictures of words and icons that are drawn over the board. They are kept, so that a frame that shows the same
//! ones has no damage.

use glam::DVec2;
use rustc_hash::FxHashMap;
use skia_safe::{BlendMode, Canvas, Font, FontHinting, Paint, PaintStyle, Path};

use crate::geometry::Rect;
use crate::model::Color;
use crate::render::{Appearance, DrawCommand, Picture, Raster, skia_color, skia_rect};
use crate::text::{Fonts, Run};

/// All are dropped when there are this many, since a changing reading makes one after another.
const MAX_KEPT: usize = 400;
const BUTTON_SIDE: f64 = 28.0;
const ICON_SIZE: f32 = 15.0;
const NUMBER_SIZE: u8 = 11;
/// The room round a stamp's words, in logical pixels.
const PADDING: DVec2 = DVec2::new(8.0, 4.0);

/// One part of the drawing of the aids, in device pixels.
#[derive(Clone, Debug)]
pub enum Mark {
    Shape(DrawCommand),
    /// A stamp, and where its centre goes.
    Stamp(Stamp, DVec2),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stamp {
    /// A number on an instrument's scale.
    Number(String),
    /// Words on a dark plate, in this size.
    Reading(String, u8),
    /// A round button with this character of the icon font.
    Button(char),
    /// Another person's pointer with their name. It is placed by its tip.
    Cursor(String, Color),
}

/// All that decides a stamp's pixels.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    stamp: Stamp,
    dark: bool,
    high_contrast: bool,
    scale_bits: u64,
}

#[derive(Default)]
pub struct Stamps(FxHashMap<Key, Picture>);

impl Stamps {
    /// Adds the commands that draw `marks` to a frame.
    pub fn draw(
        &mut self,
        marks: Vec<Mark>,
        appearance: Appearance,
        fonts: &Fonts,
        commands: &mut Vec<DrawCommand>,
    ) {
        commands.extend(marks.into_iter().map(|mark| match mark {
            Mark::Shape(command) => command,
            Mark::Stamp(stamp, centre) => self.stamp(stamp, centre, appearance, fonts),
        }));
    }

    fn stamp(&mut self, stamp: Stamp, centre: DVec2, appearance: Appearance, fonts: &Fonts) -> DrawCommand {
        if self.0.len() >= MAX_KEPT {
            self.0.clear();
        }
        let is_cursor = matches!(stamp, Stamp::Cursor(..));
        let Appearance { dark, high_contrast, scale, .. } = appearance;
        let key = Key { stamp, dark, high_contrast, scale_bits: scale.to_bits() };
        let picture = self.0.entry(key).or_insert_with_key(|key| paint(&key.stamp, appearance, fonts));
        DrawCommand::stamp(
            picture.clone(),
            (if is_cursor { centre } else { centre - picture.size() / 2.0 }).round(),
            Color::BLACK,
            BlendMode::SrcOver,
        )
    }
}

fn paint(stamp: &Stamp, appearance: Appearance, fonts: &Fonts) -> Picture {
    let is_reading = matches!(stamp, Stamp::Reading(..));
    let theme = if is_reading { appearance.inverse_theme() } else { appearance.theme() };
    let (text, size) = match stamp {
        Stamp::Number(text) => (text.clone(), NUMBER_SIZE),
        Stamp::Reading(text, size) => (text.clone(), *size),
        Stamp::Button(glyph) => return paint_button(*glyph, appearance, fonts),
        Stamp::Cursor(name, color) => return paint_cursor(name, *color, appearance, fonts),
    };
    let words = fonts.lay_out(Run {
        text,
        size,
        bold: is_reading,
        argb: theme.text.argb(),
        width: 1000,
        lines: 1,
        height: None,
    });
    let size = DVec2::new(words.longest_line().into(), words.height().into()).ceil() + 2.0 * PADDING;
    picture(size, appearance, |canvas| {
        if is_reading {
            fill(canvas, Rect::at(DVec2::ZERO, size), PADDING.x, theme.card, PaintStyle::Fill);
        }
        words.paint(canvas, (PADDING.x as f32, PADDING.y as f32));
    })
}

fn paint_button(glyph: char, appearance: Appearance, fonts: &Fonts) -> Picture {
    let theme = appearance.theme();
    let area = Rect::at(DVec2::ZERO, DVec2::splat(BUTTON_SIDE));
    picture(area.size(), appearance, |canvas| {
        fill(canvas, area, BUTTON_SIDE / 2.0, theme.card, PaintStyle::Fill);
        fill(canvas, area.inflated(-0.5), BUTTON_SIDE / 2.0, theme.accent, PaintStyle::Stroke);
        if let Some(typeface) = fonts.icons.clone() {
            let mut font = Font::new(typeface, ICON_SIZE);
            font.set_hinting(FontHinting::None);
            let margin = (BUTTON_SIDE as f32 - ICON_SIZE) / 2.0;
            let mut paint = Paint::default();
            paint.set_anti_alias(true).set_color(skia_color(theme.accent));
            canvas.draw_str(glyph.to_string(), (margin, margin + ICON_SIZE), &font, &paint);
        }
    })
}

fn paint_cursor(name: &str, color: Color, appearance: Appearance, fonts: &Fonts) -> Picture {
    let run = Run {
        text: name.into(),
        size: NUMBER_SIZE,
        bold: true,
        argb: Color::WHITE.argb(),
        width: 160,
        lines: 1,
        height: None,
    };
    let words = fonts.lay_out(run);
    let margin = PADDING / 2.0;
    let plate = Rect::at(
        DVec2::new(9.0, 15.0),
        DVec2::new(words.longest_line().into(), words.height().into()).ceil() + 2.0 * margin,
    );
    picture(plate.max, appearance, |canvas| {
        let arrow = [(0.5, 0.5), (12.0, 9.0), (6.0, 10.0), (2.5, 15.0)].map(skia_safe::Point::from);
        let mut paint = Paint::default();
        canvas.draw_path(
            &Path::polygon(&arrow, true, None, None),
            paint.set_anti_alias(true).set_color(skia_color(color)),
        );
        fill(canvas, plate, margin.x, color, PaintStyle::Fill);
        let corner = (plate.min + margin).as_vec2();
        words.paint(canvas, (corner.x, corner.y));
    })
}

/// Makes a picture of `size` logical pixels.
fn picture(size: DVec2, appearance: Appearance, draw: impl FnOnce(&Canvas)) -> Picture {
    let pixels = (size * appearance.scale).ceil();
    let mut raster = Raster::color((pixels.x as i32, pixels.y as i32));
    draw(raster.canvas().scale((appearance.scale as f32, appearance.scale as f32)));
    raster.to_picture()
}

fn fill(canvas: &Canvas, area: Rect, radius: f64, color: Color, style: PaintStyle) {
    let mut paint = Paint::default();
    paint.set_anti_alias(true).set_color(skia_color(color)).set_style(style).set_stroke_width(1.0);
    canvas.draw_round_rect(skia_rect(area), radius as f32, radius as f32, &paint);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_is_painted_again_for_high_contrast() {
        let fonts = Fonts::load();
        let mut stamps = Stamps::default();
        let [usual, again, strong] = [false, false, true].map(|high_contrast| {
            let appearance = Appearance { high_contrast, ..Appearance::PRINT };
            stamps.stamp(Stamp::Number("1".into()), DVec2::ZERO, appearance, &fonts)
        });
        assert_eq!(usual, again);
        assert_ne!(usual, strong);
    }
}
