//! An R-tree whose copies share their nodes.
//!
//! Copying it costs one reference count and an edit copies one path, so workers search a snapshot
//! while the board goes on changing, with no lock. The R-tree crates cannot do that.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Item;
use crate::geometry::Rect;

const FANOUT: usize = 24;

#[derive(Clone, Debug)]
struct Entry {
    bounds: Rect,
    child: Child,
}

#[derive(Clone, Debug)]
enum Child {
    Item(Arc<Item>),
    Node(Arc<Vec<Entry>>),
}

impl Entry {
    fn leaf(item: Arc<Item>) -> Self {
        Self { bounds: item.bounds, child: Child::Item(item) }
    }

    fn node(entries: Vec<Entry>) -> Self {
        Self { bounds: bounds_of(&entries), child: Child::Node(Arc::new(entries)) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    root: Arc<Vec<Entry>>,
}

impl Index {
    /// Packs the tree by sorting into strips, which is quicker than inserting and searches better.
    pub fn packed(items: impl IntoIterator<Item = Arc<Item>>) -> Self {
        let mut level: Vec<Entry> = items.into_iter().map(Entry::leaf).collect();
        while level.len() > FANOUT {
            let strip = level.len().div_ceil(FANOUT).isqrt() * FANOUT;
            sort_along(&mut level, 0);
            for strip in level.chunks_mut(strip) {
                sort_along(strip, 1);
            }
            let nodes = level.len().div_ceil(FANOUT);
            let mut entries = level.into_iter();
            level = (0..nodes).map(|_| Entry::node(entries.by_ref().take(FANOUT).collect())).collect();
        }
        Self { root: Arc::new(level) }
    }

    /// Returns a tree of the items that pass `keeps`. That needs no sorting, and no look at the items.
    pub fn filtered(&self, keeps: &impl Fn(&Arc<Item>) -> bool) -> Self {
        Self { root: filtered(&self.root, keeps) }
    }

    pub fn bounds(&self) -> Rect {
        bounds_of(&self.root)
    }

    pub fn insert(&mut self, item: Arc<Item>) {
        let root = Arc::make_mut(&mut self.root);
        if let Some(overflow) = insert(root, Entry::leaf(item)) {
            *root = vec![Entry::node(std::mem::take(root)), overflow];
        }
    }

    pub fn remove(&mut self, item: &Arc<Item>) {
        let mut path = Vec::new();
        if find(&self.root, item, &mut path) {
            remove(&mut self.root, &path);
        }
    }

    /// Visits the items whose bounds meet `area`, in no useful order.
    pub fn search<'a>(
        &'a self,
        area: Rect,
        visit: &mut impl FnMut(&'a Arc<Item>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        search(&self.root, area, visit)
    }
}

fn bounds_of(entries: &[Entry]) -> Rect {
    entries.iter().map(|entry| entry.bounds).collect()
}

/// Returns the node itself if it loses nothing, so that the two trees share it.
fn filtered(node: &Arc<Vec<Entry>>, keeps: &impl Fn(&Arc<Item>) -> bool) -> Arc<Vec<Entry>> {
    let mut is_unchanged = true;
    let kept = node.iter().filter_map(|entry| match &entry.child {
        Child::Item(item) => keeps(item).then(|| entry.clone()),
        Child::Node(child) => {
            let rest = filtered(child, keeps);
            is_unchanged &= Arc::ptr_eq(&rest, child);
            (!rest.is_empty()).then(|| Entry { bounds: bounds_of(&rest), child: Child::Node(rest) })
        }
    });
    let kept: Vec<Entry> = kept.collect();
    if is_unchanged && kept.len() == node.len() { node.clone() } else { Arc::new(kept) }
}

fn sort_along(entries: &mut [Entry], axis: usize) {
    let middle = |entry: &Entry| entry.bounds.min[axis] + entry.bounds.max[axis];
    entries.sort_unstable_by(|a, b| middle(a).total_cmp(&middle(b)));
}

fn search<'a>(
    entries: &'a [Entry],
    area: Rect,
    visit: &mut impl FnMut(&'a Arc<Item>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    entries.iter().filter(|entry| entry.bounds.intersects(area)).try_for_each(|entry| match &entry.child {
        Child::Item(item) => visit(item),
        Child::Node(node) => search(node, area, visit),
    })
}

/// Inserts `new`, and returns a new sibling if the node had to split.
fn insert(entries: &mut Vec<Entry>, new: Entry) -> Option<Entry> {
    let perimeter = |bounds: Rect| bounds.size().element_sum();
    let cost = |entry: &Entry| perimeter(entry.bounds.union(new.bounds)) - 0.9 * perimeter(entry.bounds);
    match entries.iter_mut().min_by(|a, b| cost(a).total_cmp(&cost(b))) {
        Some(Entry { bounds, child: Child::Node(node) }) => {
            let overflow = insert(Arc::make_mut(node), new);
            *bounds = bounds_of(node);
            entries.extend(overflow);
        }
        _ => entries.push(new),
    }
    (entries.len() > FANOUT).then(|| {
        let spread = Rect::enclosing(entries.iter().map(|entry| entry.bounds.centre())).size();
        sort_along(entries, spread.max_position());
        Entry::node(entries.split_off(FANOUT / 2))
    })
}

/// Fills `path` with the way to `item`, leaf first. Searching first avoids copying nodes that do not change.
fn find(entries: &[Entry], item: &Arc<Item>, path: &mut Vec<usize>) -> bool {
    let place = entries.iter().position(|entry| match &entry.child {
        Child::Item(other) => Arc::ptr_eq(other, item),
        Child::Node(node) => entry.bounds.encloses(item.bounds) && find(node, item, path),
    });
    path.extend(place);
    place.is_some()
}

fn remove(node: &mut Arc<Vec<Entry>>, path: &[usize]) {
    let Some((&place, deeper)) = path.split_last() else { return };
    let entries = Arc::make_mut(node);
    if let Entry { bounds, child: Child::Node(child) } = &mut entries[place] {
        remove(child, deeper);
        *bounds = bounds_of(child);
        if !child.is_empty() {
            return;
        }
    }
    entries.swap_remove(place);
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;
    use crate::model::Id;
    use crate::model::testing::scribble;

    fn found(index: &Index, area: Rect) -> Vec<Id> {
        let mut ids = Vec::new();
        let _ = index.search(area, &mut |item| {
            ids.push(item.id);
            ControlFlow::Continue(())
        });
        ids.sort();
        ids
    }

    #[test]
    fn searches_agree_with_a_plain_list_and_old_copies_do_not_change() {
        let mut random = fastrand::Rng::with_seed(11);
        let place = |random: &mut fastrand::Rng| dvec2(random.f64(), random.f64()) * 1000.0;
        let item = |random: &mut fastrand::Rng| {
            let at = place(random);
            Arc::new(scribble(random, at, 30.0, 3))
        };
        let mut items: Vec<_> = (0..1500).map(|_| item(&mut random)).collect();
        let mut index = Index::packed(items.clone());
        let copy = index.clone();
        let copied = found(&index, Rect::EVERYTHING);

        for round in 0..9000 {
            // The tree is emptied on the way, and grows again from nothing.
            if !items.is_empty() && random.f64() < if round < 4000 { 0.8 } else { 0.3 } {
                index.remove(&items.swap_remove(random.usize(..items.len())));
            } else {
                items.push(item(&mut random));
                index.insert(items[items.len() - 1].clone());
            }
            if round % 1000 == 500 {
                let keeps = |item: &Arc<Item>| item.bounds.min.x > 300.0 || item.id.0.is_multiple_of(3);
                items.retain(keeps);
                index = index.filtered(&keeps);
            }
            if round % 50 == 0 {
                let area = Rect::spanning(place(&mut random), place(&mut random));
                let mut expected: Vec<_> =
                    items.iter().filter(|i| i.bounds.intersects(area)).map(|i| i.id).collect();
                expected.sort();
                assert_eq!(found(&index, area), expected);
                assert_eq!(index.bounds(), items.iter().map(|item| item.bounds).collect());
            }
        }
        assert_eq!((found(&copy, Rect::EVERYTHING), copied.len()), (copied.clone(), 1500));
    }
}
