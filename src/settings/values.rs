//! The settings and the values that each can take.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::i18n::Language;

pub const PRESSURE_CURVES: RangeInclusive<f64> = 0.25..=4.0;
pub const SCALES: RangeInclusive<f64> = 0.5..=4.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub language: LanguageChoice,
    pub theme: Theme,
    pub high_contrast: bool,
    /// In the dark theme, pages are shown dark too.
    pub dark_pages: bool,
    pub scale: Scale,
    pub paper: Paper,
    pub wheel: Wheel,
    pub eraser: Eraser,
    /// Pressure is raised to this power: below 1 a light touch counts for more.
    pub pressure_curve: f64,
    /// How much strokes are smoothed, from 0 to 1.
    pub smoothing: f64,
    pub snap_to_items: bool,
    pub snap_to_grid: bool,
    pub reduced_motion: bool,
    pub minimap: bool,
    /// Holding the pen still at the end of a rough shape makes it a clean one.
    pub hold_to_shape: bool,
    /// Ink is shown a little ahead of the pen, where the pen is expected to be.
    pub predict_ink: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            language: LanguageChoice::System,
            theme: Theme::System,
            high_contrast: false,
            dark_pages: false,
            scale: Scale::System,
            paper: Paper::Dotted,
            wheel: Wheel::Pan,
            eraser: Eraser::Whole,
            pressure_curve: 1.0,
            smoothing: 0.5,
            snap_to_items: true,
            snap_to_grid: false,
            reduced_motion: false,
            minimap: true,
            hold_to_shape: true,
            predict_ink: true,
        }
    }
}

impl Settings {
    pub fn set(&mut self, setting: Setting) {
        match setting {
            Setting::Language(value) => self.language = value,
            Setting::Theme(value) => self.theme = value,
            Setting::HighContrast(value) => self.high_contrast = value,
            Setting::DarkPages(value) => self.dark_pages = value,
            Setting::Scale(value) => self.scale = value,
            Setting::Paper(value) => self.paper = value,
            Setting::Wheel(value) => self.wheel = value,
            Setting::Eraser(value) => self.eraser = value,
            Setting::PressureCurve(value) => self.pressure_curve = value,
            Setting::Smoothing(value) => self.smoothing = value,
            Setting::SnapToItems(value) => self.snap_to_items = value,
            Setting::SnapToGrid(value) => self.snap_to_grid = value,
            Setting::ReducedMotion(value) => self.reduced_motion = value,
            Setting::Minimap(value) => self.minimap = value,
            Setting::HoldToShape(value) => self.hold_to_shape = value,
            Setting::PredictInk(value) => self.predict_ink = value,
        }
    }

    /// Returns whether `setting` already has this value.
    pub fn has(self, setting: Setting) -> bool {
        let mut changed = self;
        changed.set(setting);
        changed == self
    }
}

/// One setting with its value, which is also one line of the file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    Language(LanguageChoice),
    Theme(Theme),
    HighContrast(bool),
    DarkPages(bool),
    Scale(Scale),
    Paper(Paper),
    Wheel(Wheel),
    Eraser(Eraser),
    PressureCurve(f64),
    Smoothing(f64),
    SnapToItems(bool),
    SnapToGrid(bool),
    ReducedMotion(bool),
    Minimap(bool),
    HoldToShape(bool),
    PredictInk(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    System,
    Light,
    Dark,
}

/// The number of device pixels to a logical pixel, which sets the size of the whole interface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", expecting = "the scale is \"system\" or a number such as 1.5")]
pub enum Scale {
    System,
    #[serde(untagged)]
    Fixed(f64),
}

impl Scale {
    /// Returns the factor, or `None` if the desktop decides it.
    pub fn factor(self) -> Option<f64> {
        match self {
            Self::System => None,
            Self::Fixed(factor) => Some(factor.clamp(*SCALES.start(), *SCALES.end())),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Paper {
    Plain,
    Dotted,
    Squared,
    Ruled,
}

/// What the wheel does by itself. With Ctrl held, it does the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wheel {
    Pan,
    Zoom,
}

/// How much of a stroke the eraser takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Eraser {
    Whole,
    Part,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    rename_all = "snake_case",
    expecting = "the language is \"system\", or one of en, de, es, fr, pt, ru, ja and zh"
)]
pub enum LanguageChoice {
    System,
    #[serde(untagged)]
    Fixed(Language),
}

impl LanguageChoice {
    pub fn or(self, system: Language) -> Language {
        if let Self::Fixed(language) = self { language } else { system }
    }
}
