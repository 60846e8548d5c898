//! Moves connectors and their labels out of the way of the rest of a diagram.
//!
//! `routing` joins two items as though nothing else were on the board. A route that is clear stays as it is.

use std::cmp::Ordering;
use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashSet;

use super::bind_target::CENTRE;
use super::detour::{self, MIN_GAP, Obstacles};
use super::elbow::Endpoint;
use super::{BindTarget, Change, Connector, Figure, Id, Item, Layers, Route, Scene, routing};
use crate::geometry::{Polyline, Rect, polyline};

/// A search knows only the obstacles that earlier tries ran into, which keeps its grid small. Other connectors
/// count in the first few tries, and boxes in all.
const MAX_TRIES: usize = 16;
const MAX_TRIES_FOR_CONNECTORS: usize = 5;
/// Two connectors that share less than this length only touch.
const MIN_SHARED_LENGTH: f64 = 4.0;
/// The distance between the middles of straight connectors that join the same two items.
const SPREAD: f64 = 44.0;
const MAX_SPREAD_STEPS: i32 = 24;
/// The positions that are tried for a label, besides the middles of its connector's segments.
const LABEL_POSITIONS: [f64; 9] = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82];

/// A scene as it is about to be, to which connectors are added one by one.
pub struct Router<'a> {
    scene: &'a Scene,
    /// The figures of `scene` that are gone or have changed.
    hidden: FxHashSet<Id>,
    added: Scene,
}

impl<'a> Router<'a> {
    pub fn new(scene: &'a Scene, hidden: FxHashSet<Id>, added: Vec<Arc<Item>>) -> Self {
        Self { scene, hidden, added: Scene::new(added, Layers::default()) }
    }

    /// Adds a connector, which later ones then avoid. Returns it with its route and its label moved, if either
    /// was in the way.
    pub fn add(&mut self, item: &Item, target_of: impl Fn(Id) -> Option<BindTarget>) -> Item {
        let detoured = self.detoured(item, target_of);
        self.add_with_route(detoured.as_ref().unwrap_or(item))
    }

    /// Adds several connectors, in the order that a transaction would.
    pub fn add_all(
        &mut self,
        mut items: Vec<Item>,
        target_of: impl Fn(Id) -> Option<BindTarget>,
    ) -> Vec<Item> {
        items.sort_by(shortest_first);
        items.iter().map(|item| self.add(item, &target_of)).collect()
    }

    /// Adds a connector, and moves only its label.
    pub fn add_with_route(&mut self, item: &Item) -> Item {
        let placed = self.with_clear_label(item).unwrap_or_else(|| item.clone());
        self.added.apply(Arc::new(Change { added: vec![Arc::new(placed.clone())], ..Change::default() }));
        placed
    }

    /// Returns a connector that has just been bound. It is bent if it would lie on another between the same two
    /// items, and is an elbow if it joins an item to itself.
    pub fn spread(&self, item: &Item, target_of: impl Fn(Id) -> Option<BindTarget>) -> Item {
        let Some((connector, [Some(start), Some(end)])) =
            item.connector().map(|connector| (connector, connector.bindings))
        else {
            return item.clone();
        };
        if connector.route == Route::Elbow || connector.points.len() > 2 || [start.at, end.at] != [CENTRE; 2]
        {
            return item.clone();
        }
        let [from, to] = connector.ends().map(|end| item.placement.transform_point2(end));
        let reshaped = |route, points| {
            routing::route(&item.with_connector(Connector { route, points, ..connector.clone() }), &target_of)
        };
        if start.to == end.to {
            return reshaped(Route::Elbow, vec![from, to]);
        }
        let is_twin = |other: &&Arc<Item>| {
            other.targets().eq([start.to, end.to]) || other.targets().eq([end.to, start.to])
        };
        let twins: Vec<Polyline> = self
            .near(item.bounds.inflated(SPREAD))
            .filter(is_twin)
            .map(|twin| twin.geometry().outline())
            .collect();
        let is_free = |point: &DVec2| {
            twins.iter().all(|twin| {
                polyline::point_along(twin, polyline::distance_along(twin, *point)).distance(*point)
                    > SPREAD / 2.0
            })
        };
        let aside = (from - to).perp().normalize_or_zero() * SPREAD;
        let middles = (0..MAX_SPREAD_STEPS).map(|step| {
            from.midpoint(to) + aside * f64::from((step + 1) / 2 * if step % 2 == 1 { 1 } else { -1 })
        });
        match middles.enumerate().find(|(_, middle)| is_free(middle)) {
            Some((1.., middle)) => reshaped(Route::Curved, vec![from, middle, to]),
            _ => item.clone(),
        }
    }

    fn detoured(&self, item: &Item, target_of: impl Fn(Id) -> Option<BindTarget>) -> Option<Item> {
        let connector = item.connector().filter(|_| is_routed_automatically(item))?;
        let mut connector =
            Connector { points: item.geometry().to_board(connector.points.clone()), ..connector.clone() };
        let targets = routing::targets(&connector, target_of);
        let ends = routing::endpoints(&connector, &targets);
        let mut obstacles = Obstacles::default();
        self.add_boxes(&connector.points, ends, &mut obstacles);
        let lies_on_another = self.add_connectors(&connector.points, &mut obstacles);
        if obstacles.boxes.is_empty() && !lies_on_another {
            return None;
        }

        for tries in 1..=MAX_TRIES {
            connector.points = detour::route(ends, &obstacles)?;
            let known = obstacles.count();
            self.add_boxes(&connector.points, ends, &mut obstacles);
            if tries < MAX_TRIES_FOR_CONNECTORS {
                self.add_connectors(&connector.points, &mut obstacles);
            }
            if obstacles.count() == known {
                break;
            }
        }
        Some(item.with_connector(connector))
    }

    /// Adds the boxes that a route runs into. It skips a box that holds an end, or lies within an end's item.
    fn add_boxes(&self, route: &[DVec2], ends: [Endpoint; 2], obstacles: &mut Obstacles) {
        let is_at_end = |area: Rect| {
            ends.iter().any(|end| area.contains(end.anchor) || end.bounds().inflated(1.0).encloses(area))
        };
        for segment in segments(route).map(|segment| segment.inflated(MIN_GAP - 1e-3)) {
            for area in
                self.near(segment).filter(|other| is_obstacle(other)).map(|other| other.layout_bounds())
            {
                if area.intersects(segment) && !is_at_end(area) {
                    push_new(&mut obstacles.boxes, area);
                }
            }
        }
    }

    /// Adds the segments and labels of the connectors that a route meets. Returns whether it runs along or through any.
    fn add_connectors(&self, route: &[DVec2], obstacles: &mut Obstacles) -> bool {
        let mut collides = false;
        for own in segments(route) {
            let reach = own.inflated(1.25 * MIN_GAP);
            for other in self.near(reach) {
                let Some(connector) = other.connector() else { continue };
                let points = other.geometry().to_board(connector.points.clone());
                let is_square =
                    |segment: &Rect| connector.route != Route::Curved && segment.size().min_element() < 1e-3;
                for segment in segments(&points).filter(is_square).filter(|segment| segment.intersects(reach))
                {
                    // Two corners that meet would look like a junction, so a segment counts as a little longer than it is.
                    let overhang = DVec2::AXES[segment.size().max_position()] * MIN_GAP;
                    let segment = Rect { min: segment.min - overhang, max: segment.max + overhang };
                    collides |= detour::shared_length(own, segment) > MIN_SHARED_LENGTH;
                    push_new(&mut obstacles.segments, segment);
                }
                if let Some(label) = label_area(other).filter(|label| label.intersects(own)) {
                    collides = true;
                    push_new(&mut obstacles.labels, label);
                }
            }
        }
        collides
    }

    /// Returns the connector with its label where it covers least, unless it is there already.
    fn with_clear_label(&self, item: &Item) -> Option<Item> {
        let connector = item.connector()?;
        let mut best = (self.clutter(item)?, None);
        let mut by_length: Vec<&[DVec2; 2]> =
            connector.points.array_windows().filter(|_| connector.route == Route::Elbow).collect();
        by_length.sort_by(|[a, b], [c, d]| c.distance(*d).total_cmp(&a.distance(*b)));
        let middles = by_length.into_iter().take(3).map(|[a, b]| connector.position_near(a.midpoint(*b)));
        for position in middles.chain(LABEL_POSITIONS) {
            if best.0 == 0 {
                break;
            }
            let moved = item.with_content(
                DVec2::ZERO,
                Figure::Connector(Connector { label_position: Some(position), ..connector.clone() }),
            );
            let clutter = self.clutter(&moved)?;
            if clutter < best.0 {
                best = (clutter, Some(moved));
            }
        }
        best.1
    }

    /// Returns a measure of what a connector's label covers, if it has one.
    fn clutter(&self, item: &Item) -> Option<usize> {
        let label = label_area(item)?.inflated(MIN_GAP / 2.0);
        let connector = item.connector()?;
        let own_points = item.geometry().to_board(connector.points.clone());
        let ends = [own_points[0], own_points[own_points.len() - 1]];
        let is_crossed = |line: Polyline| {
            line.array_windows().any(|&[a, b]| polyline::stretch_within(a, b, label).is_some())
        };
        let weight = |other: &Arc<Item>| match other.figure() {
            Some(Figure::Connector(_))
                if label_area(other).is_some_and(|theirs| theirs.intersects(label)) =>
            {
                4
            }
            Some(Figure::Connector(_)) => 2 * usize::from(is_crossed(other.geometry().outline())),
            Some(frame @ Figure::Frame(_)) => {
                usize::from(is_crossed(other.geometry().to_board(frame.outline(1.0))))
            }
            _ if is_obstacle(other) && !ends.iter().all(|&end| other.bounds.contains(end)) => 6,
            _ => 0,
        };
        let covers_bend = connector.route == Route::Elbow
            && own_points.iter().any(|&point| label.inflated(MIN_GAP).contains(point));
        let covers_head = ends.iter().any(|&end| label.inflated(2.0 * MIN_GAP).contains(end));
        Some(
            self.near(label).map(weight).sum::<usize>()
                + usize::from(covers_bend)
                + 3 * usize::from(covers_head),
        )
    }

    /// Returns the visible figures whose bounds meet `area`, in an order that does not depend on the index.
    fn near(&self, area: Rect) -> impl Iterator<Item = &Arc<Item>> {
        let mut figures = self.scene.intersecting(area);
        figures.retain(|item| item.figure().is_some() && !self.hidden.contains(&item.id));
        figures.extend(self.added.intersecting(area));
        figures.sort_by_key(|item| item.id);
        figures.into_iter().filter(|item| self.scene.is_visible(item))
    }
}

/// Short connectors are routed first, since they have the least room to give way.
pub fn shortest_first(a: &Item, b: &Item) -> Ordering {
    a.bounds.size().element_sum().total_cmp(&b.bounds.size().element_sum())
}

/// Returns whether an item is an elbow that is bound to something, and whose segments the user has not placed.
pub fn is_routed_automatically(item: &Item) -> bool {
    item.connector().is_some_and(|connector| {
        connector.route == Route::Elbow && !connector.pinned && connector.bindings != [None; 2]
    })
}

/// Returns whether elbows go round an item. They cross frames, pages and ink.
pub fn is_obstacle(item: &Item) -> bool {
    item.figure().is_some_and(|figure| figure.size().is_some() && !figure.is_container())
}

/// Returns whether an elbow runs through `area`.
pub fn crosses(item: &Item, area: Rect) -> bool {
    item.connector().is_some_and(|connector| {
        segments(&item.geometry().to_board(connector.points.clone())).any(|segment| segment.intersects(area))
    })
}

fn segments(route: &[DVec2]) -> impl Iterator<Item = Rect> {
    route.array_windows().map(|&[a, b]| Rect::spanning(a, b))
}

fn label_area(item: &Item) -> Option<Rect> {
    item.geometry().text_corners().map(Rect::enclosing)
}

fn push_new(known: &mut Vec<Rect>, area: Rect) {
    if !known.contains(&area) {
        known.push(area);
    }
}
