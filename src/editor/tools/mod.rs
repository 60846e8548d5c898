//! What a press, drag and release do. Each tool is a file; `Gesture` is the machine that they share.

mod connect;
mod draw;
mod erase;
mod pan;
mod reshape;
mod select;
mod shape;
mod transform;

use std::time::Duration;

use glam::DVec2;

use super::Handle;
use super::laser::Spark;
use super::workspace::Workspace;
use crate::geometry::{Polyline, Rect, View};
use crate::input::Pointer;
use crate::model::StrokeStyle;

pub use connect::Connecting;
pub use draw::Drawing;
pub use erase::{ERASER_RADIUS, Erasing};
pub use pan::Panning;
pub use reshape::Reshaping;
pub use select::{Enclosing, Pressed};
pub use shape::Shaping;
pub use transform::Transforming;

/// In pixels: how far a press may wander and still be a click, and the lasso's shortest edge.
pub const DRAG_BEGINS: f64 = 4.0;
const ANGLE_STEP: f64 = 15f64.to_radians();

/// `to`, turned about `from` onto the nearest whole step.
fn stepped(from: DVec2, to: DVec2) -> DVec2 {
    let direction = DVec2::from_angle(((to - from).to_angle() / ANGLE_STEP).round() * ANGLE_STEP);
    from + direction * direction.dot(to - from)
}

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
    Shaping(Box<Shaping>),
    Connecting(Box<Connecting>),
    Reshaping(Reshaping),
    /// Selecting in the text that is being typed.
    Marking,
    Beaming,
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
            Self::Shaping(shaping) => shaping.follow(space, sample),
            Self::Connecting(connecting) => connecting.follow(space, sample),
            Self::Reshaping(reshaping) => reshaping.follow(space, sample),
            Self::Marking => {
                let offset = space.offset_at(sample.on_board(space));
                space.type_with(|buffer| buffer.move_to(offset, true));
            }
            Self::Beaming => space.laser.add(sample.on_board(space), true),
        }
        None
    }

    /// Ends it and keeps its work. `released` is when the pointer let go, if it did.
    pub fn finish(self, space: &mut Workspace, released: Option<Duration>) {
        match self {
            Self::Idle | Self::Marking | Self::Beaming => {}
            Self::Drawing(drawing) => drawing.finish(space),
            Self::Erasing(erasing) => erasing.finish(space),
            Self::Shaping(shaping) => shaping.finish(space),
            Self::Connecting(connecting) => connecting.finish(space),
            Self::Reshaping(reshaping) => space.commit_and_select(reshaping.id()),
            Self::Panning(panning) => released.into_iter().for_each(|at| panning.release(space, at)),
            Self::Pressed(pressed) => released.into_iter().for_each(|_| pressed.click(space)),
            Self::Enclosing(enclosing) => enclosing.finish(space),
            Self::Transforming(transforming) => transforming.finish(space),
        }
    }

    /// Ends it as though it had never begun.
    pub fn cancel(self, space: &mut Workspace) {
        if space.typing.is_none() {
            space.board.revert();
        }
        match self {
            Self::Enclosing(enclosing) => enclosing.cancel(space),
            _ => space.refresh_selection(),
        }
    }

    /// Whether holding it near the window's edge scrolls.
    pub fn scrolls(&self) -> bool {
        matches!(self, Self::Enclosing(_) | Self::Transforming(_) | Self::Shaping(_) | Self::Reshaping(_))
            || (matches!(self, Self::Connecting(_)) && !self.awaits_click())
    }

    /// Whether it goes on with nothing held.
    pub fn awaits_click(&self) -> bool {
        matches!(self, Self::Connecting(connecting) if connecting.is_by_clicks)
    }

    /// Adds what it has to show, and answers whether the selection shows as well.
    pub fn adorn(&self, space: &Workspace, view: View, adornments: &mut Adornments) -> bool {
        let (snapper, item) = match self {
            Self::Transforming(transforming) => {
                transforming.adorn(space, view, adornments);
                return false;
            }
            Self::Enclosing(enclosing) => {
                enclosing.adorn(adornments);
                return true;
            }
            Self::Shaping(shaping) => (&shaping.snapper, None),
            Self::Connecting(connecting) => (&connecting.snapper, space.board.get(connecting.id())),
            Self::Reshaping(reshaping) => (&reshaping.snapper, space.board.get(reshaping.id())),
            _ => return true,
        };
        adornments.guides = snapper.guides.clone();
        adornments.targets = item
            .into_iter()
            .flat_map(|item| item.targets())
            .filter_map(|id| Some(space.board.hull(id)?.outline))
            .collect();
        true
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
    /// Round what a connector is being bound to, or all of an image that is being cropped.
    pub targets: Vec<Polyline>,
    /// Selected text.
    pub highlights: Vec<[DVec2; 4]>,
    /// The caret, and the lines under what an input method is composing.
    pub carets: Vec<[DVec2; 2]>,
    pub laser: Vec<Spark>,
}

/// What a press would do where the pointer is, for the cursor to show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pointing {
    Pick,
    Move,
    Handle(Handle),
    Enclose,
    Pan,
    Draw(StrokeStyle),
    Erase,
    InsertSpace,
    /// With a tool that makes a figure.
    Make,
    Type,
    Beam,
}
