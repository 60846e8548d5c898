//! What is in the user's hand: the tool, each pen's style, presets and recent colours.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::board::{Color, Style};
use crate::ink::Nib;

/// The widths on offer, in screen pixels.
pub const WIDTHS: RangeInclusive<f64> = 1.0..=48.0;
const RECENT_COLORS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tool {
    Select,
    Lasso,
    Hand,
    #[default]
    Pen,
    Fineliner,
    Highlighter,
    Eraser,
    InsertSpace,
}

/// Kept between launches, but for the tool: every launch has the pen in hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Kit {
    #[serde(skip)]
    pub tool: Tool,
    /// The lasso and insert space give way to the select tool after one use, unless this is set.
    pub tool_locked: bool,
    /// The pen, fineliner and highlighter.
    pens: [Style; 3],
    pub presets: [Style; 9],
    /// Mixed by the user, newest first.
    pub recent_colors: Vec<Color>,
}

impl Default for Kit {
    fn default() -> Self {
        let style = |nib, hex, width| Style { nib, color: Color::rgb(hex), width };
        let presets = [
            Style::default(),
            style(Nib::Pen, 0x1971c2, 2.0),
            style(Nib::Pen, 0xe03131, 2.0),
            style(Nib::Pen, 0x2f9e44, 2.0),
            style(Nib::Pen, 0x000000, 5.0),
            style(Nib::Fineliner, 0x000000, 2.0),
            style(Nib::Highlighter, 0xffd43b, 20.0),
            style(Nib::Highlighter, 0x69db7c, 20.0),
            style(Nib::Highlighter, 0xf783ac, 20.0),
        ];
        let pens = [presets[0], presets[5], presets[6]];
        Self { tool: Tool::Pen, tool_locked: false, pens, presets, recent_colors: Vec::new() }
    }
}

const PENS: [(Tool, Nib); 3] =
    [(Tool::Pen, Nib::Pen), (Tool::Fineliner, Nib::Fineliner), (Tool::Highlighter, Nib::Highlighter)];

impl Kit {
    /// The style that the tool draws in, if it draws.
    pub fn pen(&self) -> Option<Style> {
        let index = PENS.iter().position(|(tool, _)| *tool == self.tool)?;
        // The kit comes from a file, so its numbers are not taken on trust.
        let width = self.pens[index].width.clamp(*WIDTHS.start(), *WIDTHS.end());
        Some(Style { nib: PENS[index].1, width, ..self.pens[index] })
    }

    /// Takes up the pen that has this style's nib, and gives it the style.
    pub fn take_up(&mut self, style: Style) {
        let index = PENS.iter().position(|(_, nib)| *nib == style.nib).unwrap_or(0);
        (self.tool, self.pens[index]) = (PENS[index].0, style);
    }

    pub fn remember(&mut self, color: Color) {
        self.recent_colors.retain(|&recent| recent != color);
        self.recent_colors.insert(0, color);
        self.recent_colors.truncate(RECENT_COLORS);
    }
}
