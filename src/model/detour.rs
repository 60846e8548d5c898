//! Finds an elbow's way round obstacles, by A* search on a grid of the lines that pass beside them.

use std::cell::OnceCell;

use glam::{DVec2, dvec2};
use pathfinding::prelude::astar;
use rustc_hash::FxHashSet;

use super::elbow::{self, DIRECTIONS, Endpoint};
use crate::geometry::{Polyline, Rect, polyline};

/// How far a detour keeps from boxes where there is room, which is enough for a round corner and an arrowhead.
const CLEARANCE: f64 = 34.0;
/// The cost of a bend, as a length.
const BEND_COST: f64 = 64.0;
/// A route never comes nearer than this to a box, unless the boxes at its ends are that near each other.
pub const MIN_GAP: f64 = 8.0;
/// The distance between connectors that run side by side, and between their ends on one side of a box.
const LANE_GAP: f64 = 16.0;
const PORT_GAP: f64 = 28.0;
/// An end stays within this share of the way from a side's middle to its corner.
const MAX_PORT_OFFSET: f64 = 0.72;
/// Costs, as lengths: of crossing another connector, and for each unit along one or through its label.
const CROSSING_COST: f64 = 50.0;
const OVERLAP_COST: f64 = 25.0;
/// Costs for each unit that an end is from its side's middle, and that a bend is from half way. They break ties.
const OFF_CENTRE_COST: f64 = 1.2;
const LOPSIDED_COST: f64 = 0.02;
/// Among more obstacles than this, a search settles for a good route, since the best would take several frames to
/// find. Its grid has fewer lines, and it overestimates the distance left by a factor (weighted A*).
const MAX_OBSTACLES_FOR_BEST_ROUTE: usize = 20;
const OVERESTIMATE: f64 = 1.25;
/// Costs are rounded to this many parts of a unit.
const COST_STEPS: f64 = 64.0;

/// What a route must keep out of, and what it had better keep off.
#[derive(Default)]
pub struct Obstacles {
    pub boxes: Vec<Rect>,
    /// The horizontal and vertical segments of other connectors, as rectangles with no width or no height.
    pub segments: Vec<Rect>,
    pub labels: Vec<Rect>,
}

impl Obstacles {
    pub fn count(&self) -> usize {
        self.boxes.len() + self.segments.len() + self.labels.len()
    }

    fn meeting(&self, area: Rect) -> Self {
        let [boxes, segments, labels] = [&self.boxes, &self.segments, &self.labels]
            .map(|all| all.iter().copied().filter(|one| one.intersects(area)).collect());
        Self { boxes, segments, labels }
    }

    /// Returns the cost of a straight piece of a route, or `None` if it enters a box.
    fn cost(&self, [from, to]: [DVec2; 2]) -> Option<f64> {
        let segment = Rect::spanning(from, to);
        if self.boxes.iter().any(|area| area.intersects(segment)) {
            return None;
        }
        let length = from.distance(to);
        let mut cost = length;
        for &other in &self.segments {
            // A crossing at a point of the grid counts for only one of the two segments that meet there.
            let crosses = other.intersects(segment)
                && !other.contains(from)
                && other.size().max_position() != segment.size().max_position();
            cost += OVERLAP_COST * shared_length(segment, other) + if crosses { CROSSING_COST } else { 0.0 };
        }
        for &label in self.labels.iter().filter(|label| label.intersects(segment)) {
            cost += polyline::stretch_within(from, to, label)
                .map_or(0.0, |[start, end]| OVERLAP_COST * (end - start) * length);
        }
        Some(cost)
    }
}

/// Returns the length over which two segments run so close together that they look like one.
pub fn shared_length(a: Rect, b: Rect) -> f64 {
    let along = a.size().max_position();
    let is_beside = b.size().max_position() == along && (a.min - b.min)[1 - along].abs() < LANE_GAP * 0.6;
    if is_beside { a.intersection(b).size()[along].max(0.0) } else { 0.0 }
}

/// A way out of the box at one end.
struct Port<'a> {
    endpoint: Endpoint<'a>,
    /// The index of the direction that it leaves in. A free end has none.
    direction: Option<usize>,
    /// Its first point that is clear of the box.
    outside: DVec2,
    cost: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Start,
    /// The port of the start that has this index.
    Port(usize),
    /// A point of the grid, and the index of the direction that it was reached in.
    At([usize; 2], usize),
    /// The port of the end that has this index.
    End(usize),
}

/// Returns the cheapest route, or `None` if an end is shut in.
pub fn route(ends: [Endpoint; 2], obstacles: &Obstacles) -> Option<Polyline> {
    let search = Search::new(ends, obstacles);
    let to_steps = |cost: f64| (cost * COST_STEPS) as u64;

    // An overestimate would otherwise have the same nodes expanded again and again, for slightly cheaper ways to them.
    let mut expanded = FxHashSet::default();
    let (nodes, _) = astar(
        &Node::Start,
        |&node| {
            expanded.insert(node);
            let new = search.successors(node).into_iter().filter(|(next, _)| !expanded.contains(next));
            Vec::from_iter(new.map(|(next, cost)| (next, to_steps(cost))))
        },
        |&node| to_steps(search.estimate(node)),
        |node| matches!(node, Node::End(_)),
    )?;
    let points = nodes.into_iter().filter_map(|node| match node {
        Node::Start => None,
        Node::Port(index) => Some(search.tip(&search.ports[0][index])),
        Node::At(cell, _) => Some(search.point(cell)),
        Node::End(index) => Some(search.tip(&search.ports[1][index])),
    });
    Some(elbow::simplified(&Vec::from_iter(points)))
}

struct Search<'a> {
    obstacles: &'a Obstacles,
    /// The obstacles together with the boxes at the ends, with the least gap round every box.
    padded: Obstacles,
    ports: [Vec<Port<'a>>; 2],
    /// The x and the y of the grid's lines, in order.
    lines: [Vec<f64>; 2],
    /// The part of `padded` that is on or beside each of those lines.
    by_line: [Vec<OnceCell<Obstacles>>; 2],
    clearance: f64,
    middle: DVec2,
    goal: Rect,
    distance_weight: f64,
}

impl<'a> Search<'a> {
    fn new(ends: [Endpoint<'a>; 2], obstacles: &'a Obstacles) -> Self {
        let [from, to] = ends.map(Endpoint::bounds);
        let apart = (from.min - to.max).max(to.min - from.max).max_element();
        let clearance = if apart > 0.0 { CLEARANCE.min(apart / 2.0) } else { CLEARANCE };
        let ports = [0, 1].map(|end| ports(ends[end], ends[1 - end].anchor, clearance));
        let bound = ends.into_iter().filter(|end| end.target.is_some()).map(Endpoint::bounds);
        let barred = bound
            .map(|own| own.inflated(MIN_GAP.min(clearance / 2.0)))
            .chain(obstacles.boxes.iter().map(|other| other.inflated(MIN_GAP)));
        let middle = from.min.max(to.min).midpoint(from.max.min(to.max));
        let lanes = (obstacles.boxes.iter().map(|other| other.inflated(CLEARANCE)))
            .chain(obstacles.labels.iter().map(|label| label.inflated(MIN_GAP)))
            .chain(obstacles.segments.iter().map(|segment| segment.inflated(LANE_GAP)));
        let corners: Vec<DVec2> = lanes.flat_map(|lane| [lane.min, lane.max]).collect();
        let (lane_spacing, distance_weight) = if obstacles.count() > MAX_OBSTACLES_FOR_BEST_ROUTE {
            (LANE_GAP, OVERESTIMATE)
        } else {
            (0.0, 1.0)
        };
        let needed: Vec<DVec2> = ports.iter().flatten().map(|port| port.outside).chain([middle]).collect();
        let lines = [0, 1].map(|axis| {
            let lanes = distinct(corners.iter().map(|corner| corner[axis]), lane_spacing);
            distinct(lanes.into_iter().chain(needed.iter().map(|point| point[axis])), 1e-6)
        });
        Self {
            obstacles,
            padded: Obstacles {
                boxes: barred.collect(),
                segments: obstacles.segments.clone(),
                labels: obstacles.labels.clone(),
            },
            ports,
            by_line: lines.each_ref().map(|lines| lines.iter().map(|_| OnceCell::new()).collect()),
            lines,
            clearance,
            middle,
            goal: to.inflated(clearance),
            distance_weight,
        }
    }

    fn successors(&self, node: Node) -> Vec<(Node, f64)> {
        match node {
            Node::Start => self.ports[0]
                .iter()
                .enumerate()
                .filter_map(|(index, port)| Some((Node::Port(index), self.port_cost(port)?)))
                .collect(),
            Node::Port(index) => {
                let Port { direction, outside, .. } = self.ports[0][index];
                let directions = direction.map_or(0..DIRECTIONS.len(), |only| only..only + 1);
                directions.map(|direction| (Node::At(self.cell(outside), direction), 0.0)).collect()
            }
            Node::At(cell, heading) => {
                self.steps(cell, heading).chain(self.arrivals(cell, heading)).collect()
            }
            Node::End(_) => Vec::new(),
        }
    }

    fn steps(&self, cell: [usize; 2], heading: usize) -> impl Iterator<Item = (Node, f64)> {
        (0..DIRECTIONS.len()).filter_map(move |direction| {
            let axis = DIRECTIONS[direction].abs().max_position();
            let mut next = cell;
            next[axis] = cell[axis]
                .checked_add_signed(DIRECTIONS[direction][axis] as isize)
                .filter(|&index| index < self.lines[axis].len())?;
            let cost = self.turn_cost(cell, heading, DIRECTIONS[direction])?
                + self.obstacles_along(cell, axis).cost([cell, next].map(|end| self.point(end)))?;
            Some((Node::At(next, direction), cost))
        })
    }

    fn arrivals(&self, cell: [usize; 2], heading: usize) -> impl Iterator<Item = (Node, f64)> {
        let here = self.ports[1]
            .iter()
            .enumerate()
            .filter(move |(_, port)| port.outside.abs_diff_eq(self.point(cell), 1e-5));
        here.filter_map(move |(index, port)| {
            let inwards = port.direction.map_or(DIRECTIONS[heading], |direction| -DIRECTIONS[direction]);
            Some((Node::End(index), self.turn_cost(cell, heading, inwards)? + self.port_cost(port)?))
        })
    }

    /// Returns `None` for turning back.
    fn turn_cost(&self, cell: [usize; 2], heading: usize, direction: DVec2) -> Option<f64> {
        match DIRECTIONS[heading].dot(direction) {
            1.0 => Some(0.0),
            0.0 => Some(BEND_COST + LOPSIDED_COST * (self.point(cell) - self.middle).abs().element_sum()),
            _ => None,
        }
    }

    fn port_cost(&self, port: &Port) -> Option<f64> {
        let inwards = port.direction.map_or(DVec2::ZERO, |direction| -DIRECTIONS[direction]);
        Some(port.cost + self.obstacles.cost([port.outside, port.outside + inwards * self.clearance])?)
    }

    /// Returns the obstacles that bear on the grid line through `cell` that runs along `axis`.
    fn obstacles_along(&self, cell: [usize; 2], axis: usize) -> &Obstacles {
        self.by_line[1 - axis][cell[1 - axis]].get_or_init(|| {
            let ends = [0, self.lines[axis].len() - 1].map(|index| {
                let mut end = cell;
                end[axis] = index;
                self.point(end)
            });
            self.padded.meeting(Rect::enclosing(ends).inflated(LANE_GAP))
        })
    }

    /// Returns a guess at the cost of the rest of the way. With a weight of one, it is never too high.
    fn estimate(&self, node: Node) -> f64 {
        let Node::At(cell, heading) = node else { return 0.0 };
        let point = self.point(cell);
        let remaining = point.clamp(self.goal.min, self.goal.max) - point;
        let must_turn = remaining != DVec2::ZERO && remaining.normalize() != DIRECTIONS[heading];
        self.distance_weight * remaining.abs().element_sum() + if must_turn { BEND_COST } else { 0.0 }
    }

    fn tip(&self, port: &Port) -> DVec2 {
        port.direction
            .map_or(port.outside, |direction| port.endpoint.exit(DIRECTIONS[direction], self.clearance)[0])
    }

    fn point(&self, [column, row]: [usize; 2]) -> DVec2 {
        dvec2(self.lines[0][column], self.lines[1][row])
    }

    fn cell(&self, point: DVec2) -> [usize; 2] {
        [0, 1].map(|axis| self.lines[axis].partition_point(|&line| line <= point[axis]) - 1)
    }
}

/// Returns the ways out of an end. One that aims at a box's centre may use several places on each side,
/// including any that is level with the `other` end.
fn ports(end: Endpoint, other: DVec2, clearance: f64) -> Vec<Port> {
    if !end.is_centred {
        let port = |[tip, outside]: [DVec2; 2]| {
            let direction = (0..DIRECTIONS.len())
                .find(|&index| DIRECTIONS[index].dot((outside - tip).normalize_or_zero()) > 0.9);
            Port { endpoint: end, direction, outside, cost: 0.0 }
        };
        return end.exits(clearance).into_iter().map(port).collect();
    }
    let clear = end.bounds().inflated(clearance);
    let mut ports = Vec::new();
    for (index, direction) in DIRECTIONS.into_iter().enumerate() {
        let across = direction.perp().abs();
        let reach = MAX_PORT_OFFSET * end.bounds().size().dot(across) / 2.0;
        let gap = PORT_GAP.min(reach);
        let offsets = (-3..=3).map(|step| f64::from(step) * gap).chain([(other - end.anchor).dot(across)]);
        for offset in offsets.filter(|offset| offset.abs() <= reach) {
            let anchor = end.anchor + across * offset;
            let outside = (anchor + direction * clear.size()).clamp(clear.min, clear.max);
            ports.push(Port {
                endpoint: Endpoint { anchor, ..end },
                direction: Some(index),
                outside,
                cost: OFF_CENTRE_COST * offset.abs(),
            });
        }
    }
    ports
}

/// Sorts `values`, and drops those that are within `tolerance` of the one before.
fn distinct(values: impl IntoIterator<Item = f64>, tolerance: f64) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.dedup_by(|next, previous| *next - *previous < tolerance);
    values
}
