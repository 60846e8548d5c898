//! The spacing scale, and the colour of matches.

use crate::model::Color;

/// The least width and height of anything that a pen must hit, in logical pixels.
pub const TARGET_SIZE: f64 = 36.0;
/// The spacing scale, for use inside a toolbar, inside a card, between cards, inside a dialog.
pub const SPACE_XS: f64 = 4.0;
pub const SPACE_S: f64 = 8.0;
pub const SPACE_M: f64 = 12.0;
pub const SPACE_L: f64 = 20.0;

/// The colour that marks the words that a search has found, in either theme.
pub const MATCH: Color = Color([0xff, 0xc4, 0x00, 0x60]);
