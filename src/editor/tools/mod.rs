//! What a press, drag and release do. Each tool is a file; `Gesture` is the machine that they share.

mod draw;
mod erase;
mod pan;
mod select;
mod transform;

use std::time::Duration;

use glam::DVec2;

use super::Handle;
use super::workspace::Workspace;
use crate::geometry::Rect;
use crate::input::Pointer;

pub use draw::Drawing;
pub use erase::{ERASER_RADIUS, Erasing};
pub use pan::Panning;
pub use select::{Enclosing, Pressed};
pub use transform::Transforming;

/// A pointer's state at one instant.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub at: Duration,
    pub pointer: Pointer,
}

impl Sample {
    pub fn on_board(self, space: &Workspace) -> DVec2 {
        space.camera.view().to_board(self.pointer.position)
    }
}

/// A gesture's data exists only while it is under way.
#[derive(Debug, Default)]
pub enum Gesture {
    #[default]
    Idle,
    Drawing(Box<Drawing>),
    Erasing(Erasing),
    Panning(Panning),
    /// The select tool is down, and may yet be a click, a drag or a long press.
    Pressed(Pressed),
    Enclosing(Enclosing),
    Transforming(Box<Transforming>),
}

impl Gesture {
    /// Follows the pointer, and answers the gesture that this one has become, if it has.
    pub fn follow(&mut self, space: &mut Workspace, sample: Sample) -> Option<Self> {
        match self {
            Self::Idle => {}
            Self::Drawing(drawing) => drawing.follow(space, sample),
            Self::Erasing(erasing) => erasing.follow(space, sample),
            Self::Panning(panning) => panning.follow(space, sample.at, sample.pointer.position),
            Self::Pressed(pressed) => return pressed.follow(space, sample),
            Self::Enclosing(enclosing) => enclosing.follow(space, sample),
            Self::Transforming(transforming) => transforming.follow(space, sample),
        }
        None
    }

    /// Ends it and keeps its work. `released` is when the pointer let go, if it did.
    pub fn finish(self, space: &mut Workspace, released: Option<Duration>) {
        match self {
            Self::Idle => {}
            Self::Drawing(drawing) => drawing.finish(space),
            Self::Erasing(_) => space.board.commit(),
            Self::Panning(panning) => released.into_iter().for_each(|at| panning.release(space, at)),
            Self::Pressed(pressed) => released.into_iter().for_each(|_| pressed.click(space)),
            Self::Enclosing(enclosing) => enclosing.finish(space),
            Self::Transforming(transforming) => transforming.finish(space),
        }
    }

    /// Ends it as though it had never begun.
    pub fn cancel(self, space: &mut Workspace) {
        space.board.revert();
        if let Self::Enclosing(enclosing) = self {
            enclosing.cancel(space);
        }
    }

    /// Whether holding it near the window's edge scrolls.
    pub fn scrolls(&self) -> bool {
        matches!(self, Self::Enclosing(_) | Self::Transforming(_))
    }
}

/// What to show over the board for the selection and the gesture, in board coordinates.
#[derive(Debug, Default)]
pub struct Adornments {
    /// Round each selected thing.
    pub outlines: Vec<Rect>,
    /// Round them all.
    pub frame: Option<[DVec2; 4]>,
    /// In logical pixels.
    pub handles: Vec<(Handle, DVec2)>,
    pub marquee: Option<Rect>,
    pub lasso: Vec<DVec2>,
    pub guides: Vec<[DVec2; 2]>,
}

/// What a press would do where the pointer is, for the cursor to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pointing {
    Pick,
    Move,
    Handle(Handle),
    Enclose,
    Pan,
    Draw(crate::board::Style),
    Erase,
    InsertSpace,
}
