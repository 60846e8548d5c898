//! The pointer's picture. The system draws it, so it never lags and costs no frame.

use lucide_icons::Icon;
use skia_safe::Font;

use super::paint::{line, paint};
use crate::editor::{ERASER_RADIUS, Handle, Pointing};
use crate::model::Color;
use crate::render::{Appearance, Raster};
use crate::text::Fonts;

/// Cursors may not be larger than this on some systems.
const LARGEST: f64 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cursor {
    /// None over the interface.
    pub pointing: Option<Pointing>,
    pub look: Appearance,
}

pub enum CursorShape {
    Arrow,
    Crosshair,
    Move,
    Text,
    /// Along an axis or a diagonal: the product of the direction's x and y, and whether x is in it.
    Resize {
        slope: i8,
        across: bool,
    },
    /// Its hot spot is its centre.
    Drawn(Raster),
}

impl Cursor {
    pub(super) fn shape(self, fonts: &Fonts) -> CursorShape {
        match self.pointing {
            None | Some(Pointing::Pick) => CursorShape::Arrow,
            Some(Pointing::Enclose | Pointing::Make | Pointing::Handle(Handle::Grip(_))) => {
                CursorShape::Crosshair
            }
            Some(Pointing::Type) => CursorShape::Text,
            Some(Pointing::Beam) => self.disc(4.0, super::adorn::LASER, false),
            Some(Pointing::Move) => CursorShape::Move,
            Some(Pointing::InsertSpace) => CursorShape::Resize { slope: 0, across: false },
            Some(Pointing::Handle(Handle::Resize(side))) => {
                CursorShape::Resize { slope: side.x * side.y, across: side.x != 0 }
            }
            Some(Pointing::Handle(Handle::Rotate)) => self.icon(Icon::RotateCw, fonts),
            Some(Pointing::Pan) => self.icon(Icon::Hand, fonts),
            Some(Pointing::Erase) => self.disc(ERASER_RADIUS, self.look.paper_color().with_alpha(120), true),
            Some(Pointing::Draw(pen)) => {
                self.disc((pen.width / 2.0).max(2.5), self.look.ink(pen).0, pen.width > 8.0)
            }
        }
    }

    fn disc(self, radius: f64, color: Color, ringed: bool) -> CursorShape {
        let radius = radius.min(LARGEST / 2.0 / self.look.scale - 3.0) as f32;
        self.drawn(f64::from(radius) + 3.0, |canvas| {
            canvas.draw_circle((0.0, 0.0), radius + 0.5, &line(self.look.paper_color(), 2.0));
            canvas.draw_circle((0.0, 0.0), radius, &paint(color));
            if ringed {
                canvas.draw_circle(
                    (0.0, 0.0),
                    radius,
                    &line(self.look.adapt(Color::BLACK).with_alpha(170), 1.0),
                );
            }
        })
    }

    fn icon(self, icon: Icon, fonts: &Fonts) -> CursorShape {
        let Some(typeface) = fonts.icons.clone() else { return CursorShape::Move };
        let (font, text) = (Font::new(typeface, 20.0), icon.unicode().to_string());
        self.drawn(13.0, |canvas| {
            for paint in [line(self.look.paper_color(), 3.5), paint(self.look.adapt(Color::BLACK))] {
                canvas.draw_str(&text, (-10.0, 10.0), &font, &paint);
            }
        })
    }

    fn drawn(self, reach: f64, draw: impl FnOnce(&skia_safe::Canvas)) -> CursorShape {
        let (half, scale) = ((reach * self.look.scale).ceil() as f32, self.look.scale as f32);
        let mut raster = Raster::color((2 * half as i32, 2 * half as i32));
        draw(raster.canvas().translate((half, half)).scale((scale, scale)));
        CursorShape::Drawn(raster)
    }
}
