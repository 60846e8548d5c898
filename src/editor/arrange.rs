//! Commands that move, reorder and group the selection.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::selection::{unit_of, units};
use super::workspace::Workspace;
use crate::geometry::Rect;
use crate::model::{Change, Id, Item};

/// `transform` with `pivot` in place of the origin.
pub fn about(pivot: DVec2, transform: DAffine2) -> DAffine2 {
    DAffine2::from_translation(pivot) * transform * DAffine2::from_translation(-pivot)
}

/// `items` after `transform`. A connector that is taken away from all that it was bound to comes loose.
pub fn moved(items: &[Arc<Item>], transform: DAffine2) -> impl Iterator<Item = Item> {
    let ids: FxHashSet<Id> =
        items.iter().filter(|item| item.connector().is_none()).map(|item| item.id).collect();
    items.iter().map(move |item| {
        let stays_bound = item.targets().any(|id| ids.contains(&id));
        item.transformed(transform).with_targets(|id| stays_bound.then_some(id))
    })
}

impl Workspace {
    pub(super) fn transform_selection(&mut self, transform: DAffine2) {
        let items = self.cargo();
        self.board.apply(Change {
            added: moved(&items, transform).map(Arc::new).collect(),
            ..Change::removing(items.clone())
        });
        self.refresh_selection();
    }

    pub(super) fn flip(&mut self, axis: usize) {
        let mirror = DAffine2::from_scale(DVec2::ONE - 2.0 * DVec2::AXES[axis]);
        self.transform_selection(about(self.selection.bounds().centre(), mirror));
    }

    pub(super) fn align(&mut self, axis: usize, side: i8) {
        let mark = |rect: Rect| rect.centre()[axis] + f64::from(side) * rect.size()[axis] / 2.0;
        let target = mark(self.free_units().into_iter().map(|(_, bounds)| bounds).collect());
        let shifts = self.free_units().into_iter().map(|(unit, bounds)| (unit, target - mark(bounds)));
        self.shift_units(axis, shifts.collect());
    }

    /// Makes the gaps equal, leaving the first and last where they are.
    pub(super) fn distribute(&mut self, axis: usize) {
        let mut units = self.free_units();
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

    /// A bound connector is left out, since it goes where its items take it.
    fn free_units(&self) -> Vec<(Id, Rect)> {
        units(self.selection.items().iter().filter(|item| item.targets().next().is_none()))
    }

    fn shift_units(&mut self, axis: usize, shifts: FxHashMap<Id, f64>) {
        let negligible = self.pixel() * 1e-6;
        let (scene, mut moves) = (self.board.scene(), FxHashMap::default());
        for item in self.selection.items() {
            let Some(&shift) = shifts.get(&unit_of(item)).filter(|shift| shift.abs() >= negligible) else {
                continue;
            };
            let carried = if item.is_container() { scene.contents_of(item) } else { Vec::new() };
            moves.extend(carried.into_iter().map(|item| (item.id, (item.clone(), shift))));
            moves.entry(item.id).or_insert((item.clone(), shift));
        }
        let items: Vec<_> =
            scene.in_paint_order(moves.values().map(|(item, _)| item)).into_iter().cloned().collect();
        self.board
            .apply(Change::altering(&items, |item| item.translated(DVec2::AXES[axis] * moves[&item.id].1)));
        self.refresh_selection();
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
            let overlapping = self.board.scene().intersecting(self.selection.bounds()).into_iter();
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
