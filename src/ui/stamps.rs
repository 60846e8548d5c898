//! Small pictures of words and icons that are drawn over the board. They are kept, so that a frame that shows the same
//! ones has no damage.

use glam::DVec2;
use rustc_hash::FxHashMap;
use skia_safe::BlendMode;

use super::brush::Brush;
use super::layout::Layout;
use super::theme::{SPACE_S, SPACE_XS, Theme};
use super::widget::{Glyph, Label, Tone};
use crate::geometry::Rect;
use crate::model::Color;
use crate::render::{Appearance, DrawCommand, Picture, Raster};
use crate::text::Fonts;

/// All are dropped when there are this many, since a changing reading makes one after another.
const MAX_KEPT: usize = 400;
const BUTTON_SIDE: f64 = 28.0;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Stamp {
    /// A number on an instrument's scale.
    Number(String),
    /// Words on a dark plate, in this size.
    Reading(String, u8),
    /// A round button with this character of the icon font.
    Button(char),
}

#[derive(Default)]
pub struct Stamps(FxHashMap<(Stamp, bool, u64), Picture>);

impl Stamps {
    /// Returns the command that draws a stamp round `centre`, which is in device pixels.
    pub fn draw(
        &mut self,
        stamp: Stamp,
        centre: DVec2,
        appearance: Appearance,
        fonts: &Fonts,
    ) -> DrawCommand {
        if self.0.len() >= MAX_KEPT {
            self.0.clear();
        }
        let picture = self
            .0
            .entry((stamp, appearance.dark, appearance.scale.to_bits()))
            .or_insert_with_key(|(stamp, ..)| paint(stamp, appearance, fonts));
        DrawCommand::stamp(
            picture.clone(),
            (centre - picture.size() / 2.0).round(),
            Color::BLACK,
            BlendMode::SrcOver,
        )
    }
}

fn paint(stamp: &Stamp, appearance: Appearance, fonts: &Fonts) -> Picture {
    let label = match stamp {
        Stamp::Number(text) => Label { size: 11, ..Label::new(text) },
        Stamp::Reading(text, size) => Label { size: *size, bold: true, ..Label::new(text) },
        Stamp::Button(_) => Label::new(""),
    };
    let size = match stamp {
        Stamp::Button(_) => DVec2::splat(BUTTON_SIDE),
        _ => Layout::bar(fonts).measure(&label, 1000.0) + 2.0 * DVec2::new(SPACE_S, SPACE_XS),
    };
    let pixels = (size * appearance.scale).ceil();
    let mut raster = Raster::color((pixels.x as i32, pixels.y as i32));
    let canvas = raster.canvas();
    canvas.scale((appearance.scale as f32, appearance.scale as f32));
    let brush = Brush {
        canvas: &canvas,
        theme: Theme::new(appearance.dark != matches!(stamp, Stamp::Reading(..))),
        fonts,
    };
    let area = Rect::at(DVec2::ZERO, size);
    match stamp {
        Stamp::Number(_) => {}
        Stamp::Reading(..) => brush.fill(area, SPACE_S, brush.theme.card),
        Stamp::Button(glyph) => {
            brush.fill(area, BUTTON_SIDE / 2.0, brush.theme.card);
            brush.outline(area, BUTTON_SIDE / 2.0, brush.theme.accent, 1.0);
            brush.glyph_sized(Glyph(*glyph), area.centre(), 15.0, brush.theme.accent);
        }
    }
    brush.label(&label.aligned(0.5), area, brush.tone(Tone::Plain));
    drop(canvas);
    raster.to_picture()
}
