//! Commands that move, reorder and group the selection.

use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;

use super::selection::unit_of;
use super::workspace::Workspace;
use crate::board::{Id, Item};
use crate::geometry::Rect;

/// `transform` with `pivot` in place of the origin.
pub fn about(pivot: DVec2, transform: DAffine2) -> DAffine2 {
    DAffine2::from_translation(pivot) * transform * DAffine2::from_translation(-pivot)
}

impl Workspace {
    pub(super) fn transform_selection(&mut self, transform: DAffine2) {
        self.alter_selection(|item| item.transformed(transform));
    }

    pub(super) fn flip(&mut self, axis: usize) {
        let mirror = DAffine2::from_scale(DVec2::ONE - 2.0 * DVec2::AXES[axis]);
        self.transform_selection(about(self.selection.bounds().centre(), mirror));
    }

    pub(super) fn align(&mut self, axis: usize, side: i8) {
        let mark = |rect: Rect| rect.centre()[axis] + f64::from(side) * rect.size()[axis] / 2.0;
        let target = mark(self.selection.bounds());
        let shifts = self.selection.units().into_iter().map(|(unit, bounds)| (unit, target - mark(bounds)));
        self.shift_units(axis, shifts.collect());
    }

    /// Makes the gaps equal, leaving the first and last where they are.
    pub(super) fn distribute(&mut self, axis: usize) {
        let mut units = self.selection.units();
        units.sort_by(|a, b| a.1.centre()[axis].total_cmp(&b.1.centre()[axis]));
        let [(_, first), .., (_, last)] = units[..] else { return };
        let filled: f64 = units.iter().map(|(_, bounds)| bounds.size()[axis]).sum();
        let gap = (last.max[axis] - first.min[axis] - filled) / (units.len() - 1) as f64;
        let mut next = first.min[axis];
        let shift = |(unit, bounds): (Id, Rect)| {
            let start = next;
            next += bounds.size()[axis] + gap;
            (unit, start - bounds.min[axis])
        };
        let shifts = units.into_iter().map(shift).collect();
        self.shift_units(axis, shifts);
    }

    fn shift_units(&mut self, axis: usize, shifts: FxHashMap<Id, f64>) {
        let negligible = self.pixel() * 1e-6;
        self.alter_selection(|item| match shifts[&unit_of(item)] {
            shift if shift.abs() < negligible => item.clone(),
            shift => item.transformed(DAffine2::from_translation(DVec2::AXES[axis] * shift)),
        });
    }

    /// Moves the selection past everything, or past the next thing that it overlaps.
    pub(super) fn restack(&mut self, forward: bool, all_the_way: bool) {
        let (items, ids) = (self.selection.items(), self.selection.ids());
        let (sign, count) = (if forward { 1.0 } else { -1.0 }, items.len() as f64);
        // Orders are mirrored for a move backward, so that one line of reasoning serves both.
        let beyond_all = if forward { self.board.next_order() } else { -self.board.order_behind_all() };
        let mut room = (beyond_all, beyond_all + count + 1.0);
        if !all_the_way {
            let mut layers: Vec<Id> = items.iter().map(|item| item.layer).collect();
            layers.dedup();
            let overlapping = self.board.scene().meeting(self.selection.bounds()).into_iter();
            let others =
                overlapping.filter(|other| !ids.contains(&other.id) && layers.contains(&other.layer));
            let own = Rect::enclosing(items.iter().map(|item| DVec2::splat(item.order * sign)));
            let mut ahead: Vec<f64> =
                others.map(|other| other.order * sign).filter(|&order| order >= own.min.x).collect();
            ahead.sort_by(f64::total_cmp);
            ahead.dedup();
            let Some(last) = ahead.len().checked_sub(1) else { return };
            let passed = ahead.partition_point(|&order| order < own.max.x).min(last);
            // Halving one gap again and again uses it up; then there is only going all the way.
            if let Some(&limit) =
                ahead.get(passed + 1).filter(|&limit| limit - ahead[passed] > count * limit.abs() * 1e-14)
            {
                room = (ahead[passed], limit);
            }
        }
        let (low, high) = if forward { room } else { (-room.1, -room.0) };
        let mut place = 0.0;
        self.alter_selection(|item| {
            place += 1.0;
            Item { order: low + (high - low) * place / (count + 1.0), ..item.clone() }
        });
    }

    pub(super) fn group(&mut self) {
        let group = self.fresh_id();
        self.alter_selection(|item| Item {
            groups: [&item.groups[..], &[group]].concat().into(),
            ..item.clone()
        });
    }

    pub(super) fn ungroup(&mut self) {
        self.alter_selection(|item| Item {
            groups: item.groups[..item.groups.len().saturating_sub(1)].into(),
            ..item.clone()
        });
    }
}
