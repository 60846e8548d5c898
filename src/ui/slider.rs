//! What the position of each draggable widget means.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::Action;
use crate::editor::{EditorAction, PEN_WIDTHS};
use crate::geometry::Rect;
use crate::ink::rounded;
use crate::model::{Color, ColorRole, StyleProperty};
use crate::playback::Control;
use crate::settings::{PRESSURE_CURVES, Setting};

/// A track ends this far inside its widget, to leave room for the knob.
pub const INSET: f64 = 12.0;
const FONT_SIZES: RangeInclusive<f64> = 8.0..=160.0;
const OPACITIES: RangeInclusive<f64> = 0.1..=1.0;

/// A colour that is being mixed in the picker.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mixture {
    pub role: ColorRole,
    /// Its hue, saturation and value.
    pub hsv: [f64; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slider {
    Width,
    Opacity,
    FontSize,
    /// The position in a replay.
    Time,
    Smoothing,
    PressureCurve,
    Hue(Mixture),
    Shade(Mixture),
    /// This holds the part of the board that the minimap spans.
    Minimap(Rect),
}

impl Slider {
    pub fn id(self) -> &'static str {
        match self {
            Self::Width => "style-width",
            Self::Opacity => "style-opacity",
            Self::FontSize => "style-font-size",
            Self::Time => "replay-position",
            Self::Smoothing => "setting-smoothing",
            Self::PressureCurve => "setting-pressure",
            Self::Hue(_) => "hue",
            Self::Shade(_) => "shade",
            Self::Minimap(_) => "minimap",
        }
    }

    /// Returns how far along its track a plain slider shows `value`.
    pub fn fraction(self, value: f64) -> f64 {
        let logarithmic =
            |range: RangeInclusive<f64>| (value / range.start()).log(range.end() / range.start());
        let fraction = match self {
            Self::Width => logarithmic(PEN_WIDTHS),
            Self::FontSize => logarithmic(FONT_SIZES),
            Self::PressureCurve => logarithmic(PRESSURE_CURVES),
            Self::Opacity => (value - OPACITIES.start()) / (OPACITIES.end() - OPACITIES.start()),
            _ => value,
        };
        fraction.clamp(0.0, 1.0)
    }

    pub fn fraction_at(self, widget: Rect, point: DVec2) -> DVec2 {
        let track = if matches!(self, Self::Minimap(_)) { widget } else { widget.inflated(-INSET) };
        ((point - track.min) / track.size()).clamp(DVec2::ZERO, DVec2::ONE)
    }

    /// Returns the colour that is being mixed, with the knob at `at`.
    pub fn mixed(self, at: DVec2) -> Option<Mixture> {
        let (Self::Hue(mixture) | Self::Shade(mixture)) = self else { return None };
        let hsv = match (self, mixture.hsv) {
            (Self::Hue(_), [_, saturation, value]) if saturation * value > 0.0 => [at.x, saturation, value],
            // Grey has no hue to change, and the user plainly wants one.
            (Self::Hue(_), _) => [at.x, 0.85, 0.85],
            (_, [hue, ..]) => [hue, at.x, 1.0 - at.y],
        };
        Some(Mixture { hsv, ..mixture })
    }

    /// Returns what moving the knob to `at` asks for. `last` is set when the drag ends.
    pub fn action(self, at: DVec2, last: bool) -> Action {
        let logarithmic =
            |range: RangeInclusive<f64>| range.start() * (range.end() / range.start()).powf(at.x);
        let to = match self {
            Self::Width => StyleProperty::Width((logarithmic(PEN_WIDTHS) * 2.0).round() / 2.0),
            Self::FontSize => StyleProperty::FontSize(logarithmic(FONT_SIZES).round()),
            Self::Time => return Action::Playback(Control::Seek(at.x)),
            Self::Opacity => {
                let opacity = OPACITIES.start() + at.x * (OPACITIES.end() - OPACITIES.start());
                StyleProperty::Opacity(((opacity * 20.0).round() / 20.0 * 255.0).round() as u8)
            }
            Self::Hue(before) | Self::Shade(before) => {
                before.role.property(color_of(self.mixed(at).unwrap_or(before).hsv))
            }
            Self::Smoothing => {
                return EditorAction::Set(Setting::Smoothing((at.x * 20.0).round() / 20.0)).into();
            }
            Self::PressureCurve => {
                return EditorAction::Set(Setting::PressureCurve(rounded(logarithmic(PRESSURE_CURVES), 2)))
                    .into();
            }
            Self::Minimap(area) => return EditorAction::CentreOn(area.min + area.size() * at).into(),
        };
        EditorAction::Restyle { to, last }.into()
    }
}

pub fn color_of([hue, saturation, value]: [f64; 3]) -> Color {
    Color(
        csscolorparser::Color::from_hsva(hue as f32 * 360.0, saturation as f32, value as f32, 1.0).to_rgba8(),
    )
}

pub fn hsv_of(Color([red, green, blue, _]): Color) -> [f64; 3] {
    let [hue, saturation, value, _] = csscolorparser::Color::from_rgba8(red, green, blue, 255).to_hsva();
    [hue / 360.0, saturation, value].map(|part| if part.is_finite() { part.into() } else { 0.0 })
}
