//! The pointer's picture. The system draws it, so it never lags and costs no frame.

use lucide_icons::Icon;
use skia_safe::Font;

use super::brush::{line, paint};
use crate::aids::{InstrumentPart, LASER_COLOR};
use crate::editor::{Handle, PressAction};
use crate::model::Color;
use crate::render::{Appearance, Raster};
use crate::text::Fonts;

/// Cursors may not be larger than this on some systems.
const MAX_SIZE: f64 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cursor {
    /// What a press would do on the board. It is `None` over the interface.
    pub press_action: Option<PressAction>,
    pub appearance: Appearance,
    pub eraser_radius: f64,
}

pub enum CursorShape {
    Arrow,
    Crosshair,
    Move,
    Text,
    /// A double arrow. `slope` is the product of its direction's x and y, and `across` is whether x is not 0.
    Resize {
        slope: i8,
        across: bool,
    },
    /// A picture whose hot spot is its centre.
    Drawn(Raster),
}

impl Cursor {
    pub(super) fn shape(self, fonts: &Fonts) -> CursorShape {
        match self.press_action {
            None | Some(PressAction::Select | PressAction::Handle(Handle::Add(_))) => CursorShape::Arrow,
            Some(
                PressAction::PickColor
                | PressAction::Lasso
                | PressAction::CreateFigure
                | PressAction::Handle(Handle::Grip(_)),
            ) => CursorShape::Crosshair,
            Some(PressAction::PlaceCaret | PressAction::SelectPdfText) => CursorShape::Text,
            Some(PressAction::Listen) => self.icon(Icon::Ear, fonts),
            Some(PressAction::Laser) => self.disc(4.0, LASER_COLOR, false),
            Some(PressAction::Mark | PressAction::UseInstrument(_, InstrumentPart::Edge(_))) => {
                CursorShape::Crosshair
            }
            Some(PressAction::Move | PressAction::UseInstrument(_, InstrumentPart::Body)) => {
                CursorShape::Move
            }
            Some(PressAction::UseInstrument(..)) => CursorShape::Arrow,
            Some(PressAction::InsertSpace | PressAction::MoveCurtain) => {
                CursorShape::Resize { slope: 0, across: false }
            }
            Some(PressAction::Handle(Handle::Resize(side))) => {
                CursorShape::Resize { slope: side.x * side.y, across: side.x != 0 }
            }
            Some(PressAction::Handle(Handle::Rotate)) => self.icon(Icon::RotateCw, fonts),
            Some(PressAction::Pan) => self.icon(Icon::Hand, fonts),
            Some(PressAction::Erase) => {
                self.disc(self.eraser_radius, self.appearance.paper_color().with_alpha(120), true)
            }
            Some(PressAction::Draw(pen)) => {
                self.disc((pen.width / 2.0).max(2.5), self.appearance.ink(pen).0, pen.width > 8.0)
            }
        }
    }

    fn disc(self, radius: f64, color: Color, ringed: bool) -> CursorShape {
        let radius = radius.min(MAX_SIZE / 2.0 / self.appearance.scale - 3.0) as f32;
        self.drawn(f64::from(radius) + 3.0, |canvas| {
            canvas.draw_circle((0.0, 0.0), radius + 0.5, &line(self.appearance.paper_color(), 2.0));
            canvas.draw_circle((0.0, 0.0), radius, &paint(color));
            if ringed {
                canvas.draw_circle(
                    (0.0, 0.0),
                    radius,
                    &line(self.appearance.adapt(Color::BLACK).with_alpha(170), 1.0),
                );
            }
        })
    }

    fn icon(self, icon: Icon, fonts: &Fonts) -> CursorShape {
        let Some(typeface) = fonts.icons.clone() else { return CursorShape::Move };
        let font = Font::new(typeface, 20.0);
        let text = icon.unicode().to_string();
        self.drawn(13.0, |canvas| {
            for paint in
                [line(self.appearance.paper_color(), 3.5), paint(self.appearance.adapt(Color::BLACK))]
            {
                canvas.draw_str(&text, (-10.0, 10.0), &font, &paint);
            }
        })
    }

    fn drawn(self, radius: f64, draw: impl FnOnce(&skia_safe::Canvas)) -> CursorShape {
        let half = (radius * self.appearance.scale).ceil() as f32;
        let scale = self.appearance.scale as f32;
        let mut raster = Raster::color((2 * half as i32, 2 * half as i32));
        draw(raster.canvas().translate((half, half)).scale((scale, scale)));
        CursorShape::Drawn(raster)
    }
}
