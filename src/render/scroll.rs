//! Finds the pixels that a pan has only moved. Without a GPU, copying them is several times faster than
//! drawing them again.

use glam::{DVec2, IVec2};
use skia_safe::region::{Iterator as Rects, RegionOp};
use skia_safe::{BlendMode, IRect, Region};

use super::{DrawCommand, Frame, Picture};

/// The steps from one frame to the next: fill `kept` with the old pixels moved by `by`, then draw `damage`.
#[derive(Debug)]
pub struct Scroll {
    pub by: IVec2,
    pub kept: Vec<IRect>,
    pub damage: Vec<IRect>,
}

/// Returns the picture and the position of its top left, if the command copies an opaque picture unscaled.
fn as_tile(command: &DrawCommand) -> Option<(&Picture, DVec2)> {
    match command {
        DrawCommand::Picture { picture, from, to, warp: None, blend: BlendMode::Src, .. }
            if from.size() == to.size() =>
        {
            Some((picture, to.min - from.min))
        }
        _ => None,
    }
}

impl Scroll {
    /// Returns the scroll from `earlier` to `later`, if the tiles have moved by whole pixels and enough of
    /// them are still visible.
    pub fn between(earlier: &Frame, later: &Frame, window: IRect) -> Option<Self> {
        let mut by = None;
        let mut kept = Region::new();
        for new in &later.commands {
            let Some((picture, corner)) = as_tile(new) else { continue };
            for old in &earlier.commands {
                let Some((_, old_corner)) = as_tile(old).filter(|(same, _)| *same == picture) else {
                    continue;
                };
                let moved = (corner - old_corner).as_ivec2();
                if moved == IVec2::ZERO {
                    return None;
                }
                if moved.as_dvec2() == corner - old_corner && *by.get_or_insert(moved) == moved {
                    let both = IRect::intersect(&new.bounds(), &old.bounds().with_offset((moved.x, moved.y)));
                    kept.op_rect(both.unwrap_or_default(), RegionOp::Union);
                }
            }
        }
        let by = by?;
        for (frame, offset) in [(later, (0, 0)), (earlier, (by.x, by.y))] {
            for other in frame.commands.iter().filter(|command| as_tile(command).is_none()) {
                kept.op_rect(other.bounds().with_offset(offset), RegionOp::Difference);
            }
        }
        let mut damage = Region::from_rect(window);
        damage.op_region(&kept, RegionOp::Difference);
        let scroll = Self { by, kept: Rects::new(&kept).collect(), damage: Rects::new(&damage).collect() };
        let area = |rect: &IRect| rect.width() * rect.height();
        (scroll.kept.iter().map(area).sum::<i32>() > area(&window) / 3).then_some(scroll)
    }
}
