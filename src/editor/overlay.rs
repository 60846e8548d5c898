//! What is drawn over the board for the selection and the gesture.

use glam::DVec2;

use super::Handle;
use crate::aids::LaserPoint;
use crate::geometry::{Polyline, Rect};

/// Everything but the handles is in board coordinates.
#[derive(Debug, Default)]
pub struct Overlay {
    /// The bounds of each selected item or group.
    pub outlines: Vec<Rect>,
    /// The corners of the frame round the whole selection.
    pub frame: Option<[DVec2; 4]>,
    /// Each handle, with its position in logical pixels.
    pub handles: Vec<(Handle, DVec2)>,
    pub marquee: Option<Rect>,
    pub lasso: Vec<DVec2>,
    pub guides: Vec<[DVec2; 2]>,
    /// The outlines of what a connector is being bound to, of a whole image that is being cropped, or of the
    /// cell that is being typed in.
    pub targets: Vec<Polyline>,
    /// The corners of each line of selected text.
    pub highlights: Vec<[DVec2; 4]>,
    /// The corners of the words that a search has found.
    pub matches: Vec<[DVec2; 4]>,
    /// The corners of the part of a formula's source that is wrong.
    pub mistakes: Vec<[DVec2; 4]>,
    /// The caret, and the lines under what an input method is composing.
    pub carets: Vec<[DVec2; 2]>,
    pub laser: Vec<LaserPoint>,
    /// The point that a construction has snapped to.
    pub snapped_to: Option<DVec2>,
    /// The length or angle that is being drawn or set, and where.
    pub reading: Option<(DVec2, String)>,
    /// The eraser's centre and radius.
    pub eraser: Option<(DVec2, f64)>,
}
