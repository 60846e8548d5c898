//! Finds an elbow's way round obstacles, by A* search on a grid of the lines that pass beside them.

use glam::{DVec2, dvec2};
use pathfinding::prelude::astar;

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
    let (nodes, _) = astar(
        &Node::Start,
        |&node| search.successors(node).into_iter().map(|(next, cost)| (next, to_steps(cost))),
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
    /// The boxes that no route may enter, with the least gap round them.
    barred: Vec<Rect>,
    ports: [Vec<Port<'a>>; 2],
    /// The x and the y of the grid's lines, in order.
    lines: [Vec<f64>; 2],
    clearance: f64,
    middle: DVec2,
    goal: Rect,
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
        let corners = lanes.flat_map(|lane| [lane.min, lane.max]);
        let points: Vec<DVec2> =
            corners.chain(ports.iter().flatten().map(|port| port.outside)).chain([middle]).collect();
        let lines = [0, 1].map(|axis| {
            let mut line: Vec<f64> = points.iter().map(|point| point[axis]).collect();
            line.sort_by(f64::total_cmp);
            line.dedup_by(|next, previous| *next - *previous < 1e-6);
            line
        });
        Self {
            obstacles,
            barred: barred.collect(),
            ports,
            lines,
            clearance,
            middle,
            goal: to.inflated(clearance),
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
                + self.segment_cost([cell, next].map(|end| self.point(end)), &self.barred)?;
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
        Some(
            port.cost
                + self.segment_cost(
                    [port.outside, port.outside + inwards * self.clearance],
                    &self.obstacles.boxes,
                )?,
        )
    }

    /// Returns `None` if the segment enters one of the `barred` boxes.
    fn segment_cost(&self, [from, to]: [DVec2; 2], barred: &[Rect]) -> Option<f64> {
        let segment = Rect::spanning(from, to);
        if barred.iter().any(|area| area.intersects(segment)) {
            return None;
        }
        let length = from.distance(to);
        let mut cost = length;
        for &other in &self.obstacles.segments {
            // A crossing at a point of the grid counts for only one of the two segments that meet there.
            let crosses = other.intersects(segment)
                && !other.contains(from)
                && other.size().max_position() != segment.size().max_position();
            cost += OVERLAP_COST * shared_length(segment, other) + if crosses { CROSSING_COST } else { 0.0 };
        }
        for &label in self.obstacles.labels.iter().filter(|label| label.intersects(segment)) {
            cost += polyline::stretch_within(from, to, label)
                .map_or(0.0, |[start, end]| OVERLAP_COST * (end - start) * length);
        }
        Some(cost)
    }

    /// Returns a cost that the rest of the way cannot be less than.
    fn estimate(&self, node: Node) -> f64 {
        let Node::At(cell, heading) = node else { return 0.0 };
        let point = self.point(cell);
        let remaining = point.clamp(self.goal.min, self.goal.max) - point;
        let must_turn = remaining != DVec2::ZERO && remaining.normalize() != DIRECTIONS[heading];
        remaining.abs().element_sum() + if must_turn { BEND_COST } else { 0.0 }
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
