//! Measures each stroke, and tells letters from dots and from drawings.

use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::geometry::{Polyline, Rect, polyline};
use crate::ink::Nib;
use crate::model::{Id, Item, Scene};

/// The size of a stroke's writing is judged from up to this many strokes before it and after it.
const NEIGHBOURS_IN_TIME: usize = 15;
/// At most this many strokes are looked at in any one place, however many are piled up there.
const MAX_NEARBY: usize = 48;
const MIN_SIZE: f64 = 1e-6;
/// A stroke that is lower than this share of the tall letters is no letter itself.
const MAX_MARK_HEIGHT: f64 = 0.22;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A letter, a part of one, or a joined-up word.
    Letter,
    /// A dot, an accent or the bar of a t, which may have been added long afterwards.
    Mark,
    /// A box, an arrow, an underline and the like.
    Drawing,
}

#[derive(Debug)]
pub struct MeasuredStroke {
    pub id: Id,
    /// Its points on the board.
    pub points: Polyline,
    pub bounds: Rect,
    pub length: f64,
    /// The centre of its ink.
    pub centre: DVec2,
    /// The height of the tall letters around it.
    pub size: f64,
    pub role: Role,
    /// How far it goes up and down in all. Writing does so again and again, and a box only twice.
    vertical_travel: f64,
    /// The longer side of its ink, which even a dot has.
    extent: f64,
}

impl MeasuredStroke {
    fn of(item: &Item) -> Option<Self> {
        let stroke = item.stroke().filter(|stroke| stroke.style.nib != Nib::Highlighter)?;
        let points: Polyline = stroke
            .points
            .unpack()
            .iter()
            .map(|point| item.placement.transform_point2(point.position))
            .collect();
        let length = polyline::length(&points);
        let moment: DVec2 =
            points.windows(2).map(|pair| pair[0].midpoint(pair[1]) * pair[0].distance(pair[1])).sum();
        Some(Self {
            id: item.id,
            bounds: Rect::enclosing(points.iter().copied()),
            length,
            centre: if length > 0.0 { moment / length } else { *points.first()? },
            size: 0.0,
            role: Role::Letter,
            extent: item.bounds.size().max_element(),
            vertical_travel: points.windows(2).map(|pair| (pair[1].y - pair[0].y).abs()).sum(),
            points,
        })
    }

    pub fn width(&self) -> f64 {
        self.bounds.size().x
    }

    pub fn height(&self) -> f64 {
        self.bounds.size().y
    }

    /// Returns the empty space between it and another stroke, along each axis.
    pub fn gap_to(&self, other: &Self) -> DVec2 {
        (other.bounds.min - self.bounds.max).max(self.bounds.min - other.bounds.max).max(DVec2::ZERO)
    }

    fn turns_rarely(&self) -> bool {
        self.vertical_travel < 2.8 * self.height()
    }

    fn role_among_letters(&self) -> Role {
        let is_long =
            self.width() > 2.0 * self.size && (self.length < 1.1 * self.width() || self.turns_rarely());
        let is_dash = self.height() < self.width() / 4.0 && self.length < 1.3 * self.width();
        if is_long || self.height() > 2.8 * self.size {
            Role::Drawing
        } else if is_dash || self.height() < MAX_MARK_HEIGHT * self.size {
            Role::Mark
        } else {
            Role::Letter
        }
    }
}

/// The visible strokes of a scene, in the order in which they were written. Imported ink has no times, but keeps that order.
pub struct Strokes<'a> {
    pub all: Vec<MeasuredStroke>,
    scene: &'a Scene,
    indexes: FxHashMap<Id, usize>,
}

impl<'a> Strokes<'a> {
    pub fn measure(scene: &'a Scene) -> Self {
        let all = Vec::from_iter(
            scene.visible_in([Rect::EVERYTHING]).into_iter().filter_map(|item| MeasuredStroke::of(item)),
        );
        let indexes = all.iter().enumerate().map(|(index, stroke)| (stroke.id, index)).collect();
        let mut strokes = Self { all, scene, indexes };
        for index in 0..strokes.all.len() {
            if strokes.is_frame(&strokes.all[index]) {
                strokes.all[index].role = Role::Drawing;
            }
        }
        let sizes = Vec::from_iter((0..strokes.all.len()).map(|index| strokes.size_around(index)));
        for (stroke, size) in strokes.all.iter_mut().zip(sizes) {
            stroke.size = size.max(MIN_SIZE);
            if stroke.role == Role::Letter {
                stroke.role = stroke.role_among_letters();
            }
        }
        strokes
    }

    /// Returns the indexes of the strokes that reach into `area`.
    pub fn nearby(&self, area: Rect) -> Vec<usize> {
        let mut found = Vec::new();
        self.scene.any_in(area, |item| {
            found
                .extend(self.indexes.get(&item.id).filter(|&&index| self.all[index].bounds.intersects(area)));
            found.len() == MAX_NEARBY
        });
        found.sort_unstable();
        found
    }

    /// Returns whether a stroke is drawn round others.
    fn is_frame(&self, stroke: &MeasuredStroke) -> bool {
        let is_held = |&index: &usize| {
            let other = &self.all[index];
            stroke.bounds.encloses(other.bounds) && (0.2..0.8).contains(&(other.height() / stroke.height()))
        };
        let least = if stroke.width() > stroke.height() { 2 } else { 4 };
        stroke.vertical_travel < 3.0 * stroke.height()
            && self.nearby(stroke.bounds).into_iter().filter(is_held).count() >= least
    }

    /// Takes the size from what was written just before and after a stroke on its line, or else from what lies beside it.
    fn size_around(&self, index: usize) -> f64 {
        let stroke = &self.all[index];
        let is_letter_on_line = |other: &&MeasuredStroke| {
            let is_flat = other.width() > 2.0 * other.height() && other.turns_rarely();
            let reach = stroke.height().max(other.height()) * DVec2::new(12.0, 1.0);
            other.role == Role::Letter && !is_flat && stroke.gap_to(other).cmple(reach).all()
        };
        let in_time = &self.all
            [index.saturating_sub(NEIGHBOURS_IN_TIME)..self.all.len().min(index + NEIGHBOURS_IN_TIME + 1)];
        let mut heights =
            Vec::from_iter(in_time.iter().filter(is_letter_on_line).map(MeasuredStroke::height));
        if heights.len() < 4 {
            if let Some(size) = self.size_of_letters_marked_by(stroke) {
                return size;
            }
            let beside = Rect::centred(
                stroke.bounds.centre(),
                stroke.bounds.size() + stroke.height() * DVec2::new(6.0, 1.0),
            );
            heights = self.nearby(beside).into_iter().map(|index| self.all[index].height()).collect();
        }
        // A few brackets or arrows among small letters must not count as the tall ones.
        if heights.len() > 2 {
            quantile(&mut heights, 0.85).min(2.6 * quantile(&mut heights, 0.65))
        } else {
            stroke.height()
        }
    }

    /// Returns the size of the far taller letters that a stroke lies among, if it is a dot or a bar that was added later.
    fn size_of_letters_marked_by(&self, stroke: &MeasuredStroke) -> Option<f64> {
        let mut reaches = (0..6).map(|doublings| stroke.extent * f64::from(1 << doublings) / 2.0);
        reaches.find_map(|reach| {
            let others = self.nearby(stroke.bounds.inflated(reach)).into_iter().map(|index| &self.all[index]);
            let letters = others.filter(|other| other.role == Role::Letter && other.id != stroke.id);
            let mut heights = Vec::from_iter(letters.map(MeasuredStroke::height));
            let size = (heights.len() > 2).then(|| quantile(&mut heights, 0.85))?;
            Some((stroke.height() < MAX_MARK_HEIGHT * size && reach < 3.0 * size).then_some(size))
        })?
    }
}

/// Returns the median height of the tall letters around some strokes. There must be at least one.
pub fn median_size<'a>(strokes: impl IntoIterator<Item = &'a MeasuredStroke>) -> f64 {
    quantile(&mut Vec::from_iter(strokes.into_iter().map(|stroke| stroke.size)), 0.5)
}

/// Returns the value that `fraction` of the values are below. There must be at least one.
pub fn quantile(values: &mut [f64], fraction: f64) -> f64 {
    let index = ((values.len() as f64 * fraction) as usize).min(values.len() - 1);
    *values.select_nth_unstable_by(index, f64::total_cmp).1
}
