//! Finds what a pan has left intact. Without a GPU, sliding those pixels along is several times
//! quicker than drawing them again.

use glam::{DVec2, IVec2};
use skia_safe::region::{Iterator as Rects, RegionOp};
use skia_safe::{BlendMode, IRect, Region};

use super::{DrawCommand, Frame, Picture};

/// How to get from one frame to the next: move what belongs in `kept` there, then draw `damage`.
#[derive(Debug)]
pub struct Scroll {
    pub by: IVec2,
    pub kept: Vec<IRect>,
    pub damage: Vec<IRect>,
}

/// An opaque picture copied pixel for pixel, and where its corner lies.
fn as_tile(mark: &DrawCommand) -> Option<(&Picture, DVec2)> {
    match mark {
        DrawCommand::Picture { picture, from, to, warp: None, blend: BlendMode::Src, .. }
            if from.size() == to.size() =>
        {
            Some((picture, to.min - from.min))
        }
        _ => None,
    }
}

impl Frame {
    /// None unless the tiles have moved by whole pixels, and enough of them still show.
    pub fn scroll_since(&self, earlier: &Self, window: IRect) -> Option<Scroll> {
        let (mut by, mut kept) = (None, Region::new());
        for new in &self.commands {
            let Some((picture, corner)) = as_tile(new) else { continue };
            for old in &earlier.commands {
                let Some((_, was)) = as_tile(old).filter(|(same, _)| *same == picture) else { continue };
                let moved = (corner - was).as_ivec2();
                if moved.as_dvec2() == corner - was && *by.get_or_insert(moved) == moved {
                    let both = IRect::intersect(&new.bounds(), &old.bounds().with_offset((moved.x, moved.y)));
                    kept.op_rect(both.unwrap_or_default(), RegionOp::Union);
                }
            }
        }
        let by = by.filter(|&by| by != IVec2::ZERO)?;
        for (frame, offset) in [(self, (0, 0)), (earlier, (by.x, by.y))] {
            for other in frame.commands.iter().filter(|mark| as_tile(mark).is_none()) {
                kept.op_rect(other.bounds().with_offset(offset), RegionOp::Difference);
            }
        }
        let mut damage = Region::from_rect(window);
        damage.op_region(&kept, RegionOp::Difference);
        let scroll = Scroll { by, kept: Rects::new(&kept).collect(), damage: Rects::new(&damage).collect() };
        let area = |rect: &IRect| rect.width() * rect.height();
        (scroll.kept.iter().map(area).sum::<i32>() > area(&window) / 3).then_some(scroll)
    }
}
