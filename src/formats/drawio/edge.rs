//! Converts a draw.io edge to a connector. A file holds only an edge's waypoints, so the route is worked out from those.

use glam::{DVec2, dvec2};

use super::cells::Cell;
use super::style::Style;
use super::vertex;
use crate::formats::diagram::Targets;
use crate::formats::warnings::Warnings;
use crate::geometry::{Polyline, Rect, polyline};
use crate::model::{
    BindTarget, Binding, Connector, Figure, Head, Id, Item, Route, ShapeStyle, TextContent, elbow, routing,
};

pub const FONT_SIZE: f64 = 11.0;
/// Waypoints this near to being in line are in line.
const TOLERANCE: f64 = 1.0;

/// What an edge's end is attached to.
pub struct Terminal<'a> {
    pub cell: &'a Cell,
    pub id: Id,
    pub area: Rect,
}

/// Where an end may be: anywhere on a box, or at one point.
#[derive(Clone, Copy)]
struct End {
    area: Rect,
    fixed: Option<DVec2>,
}

impl End {
    fn aim(self) -> DVec2 {
        self.fixed.unwrap_or(self.area.centre())
    }

    /// Returns where a horizontal or vertical segment from `point` meets it, and that segment's axis, if there is one.
    fn in_line_with(self, point: DVec2) -> Option<(DVec2, usize)> {
        let nearest = self.fixed.unwrap_or(point.clamp(self.area.min, self.area.max));
        let offset = (point - nearest).abs();
        (offset.min_element() < TOLERANCE && offset.max_element() >= TOLERANCE)
            .then_some((nearest, offset.max_position()))
    }

    /// Returns the axis that is square to the side that a fixed end is on.
    fn axis(self) -> Option<usize> {
        let outwards = (self.fixed? - self.area.centre()) / self.area.size();
        outwards.is_finite().then(|| outwards.abs().max_position())
    }
}

/// Returns the connector without its label, or `None` if the file does not say where an end is. `origin` is that of the
/// edge's parent.
pub fn to_item(
    cell: &Cell,
    id: Id,
    origin: DVec2,
    terminals: [Option<Terminal>; 2],
    targets: &Targets,
    warnings: &mut Warnings,
) -> Option<Item> {
    let style = &cell.style;
    let [start, end] = [0, 1].map(|end| match &terminals[end] {
        Some(terminal) => {
            Some(End { area: terminal.area, fixed: fixed_point(style, ["exit", "entry"][end], terminal) })
        }
        None => cell.geometry.ends[end]
            .map(|point| End { area: Rect::around(origin + point, 0.0), fixed: Some(origin + point) }),
    });
    let mut ends = [start?, end?];
    let waypoints: Polyline = cell.geometry.waypoints.iter().map(|point| origin + point).collect();
    for (end, neighbour) in [waypoints.first(), waypoints.last()].into_iter().enumerate() {
        let towards = neighbour.copied().unwrap_or(ends[1 - end].aim());
        ends[end].fixed = ends[end].fixed.or_else(|| constrained_point(terminals[end].as_ref()?, towards));
    }
    let is_loop =
        !cell.terminals[0].is_empty() && cell.terminals[0] == cell.terminals[1] && waypoints.len() < 2;
    let is_elbow = is_loop || !(matches!(style.get("edgeStyle"), "" | "none") || style.is_on("noEdgeStyle"));
    let points = match waypoints[..] {
        _ if is_loop => ends.map(End::aim).into(),
        [bend, ..] if is_elbow && style.get("edgeStyle") == "elbowEdgeStyle" => {
            square_route(ends, &lane(ends, bend, usize::from(style.get("elbow") == "vertical")))
        }
        [_, ..] if is_elbow => square_route(ends, &waypoints),
        _ => [ends[0].aim()].into_iter().chain(waypoints).chain([ends[1].aim()]).collect(),
    };
    // Waypoints that are all in line keep an edge straight, whichever sides its ends are on.
    let is_straightened = points.len() == 2 && !is_loop && !cell.geometry.waypoints.is_empty();
    let mut connector = Connector {
        route: if is_elbow && !is_straightened { Route::Elbow } else { Route::Straight },
        pinned: is_elbow && points.len() > 2,
        heads: [head(style, "start", "none", warnings), head(style, "end", "classic", warnings)],
        style: ShapeStyle { fill: None, ..style.of_shape(warnings) },
        ..Connector::new(points)
    };
    let tips = connector.ends();
    connector.bindings = [0, 1].map(|end| {
        let target = targets.item_or_group(terminals[end].as_ref()?.id)?;
        Some(binding(&target, tips[end], ends[end]))
    });
    if !matches!(style.get("shape"), "" | "connector") {
        warnings.add("drew a broad arrow or a double line as a plain connector");
    }
    let route = |item: Item| routing::route(&item, |id| targets.item(id));
    let item = route(Item::new(id, DVec2::ZERO, Figure::Connector(connector)));
    Some(if style.is_on("curved") { curved(&item, targets).map_or(item, route) } else { item })
}

fn binding(target: &BindTarget, tip: DVec2, end: End) -> Binding {
    let centre = target.centre_binding();
    if tip == end.area.centre() {
        centre
    } else {
        Binding { at: target.to_unit(tip).clamp(DVec2::ZERO, DVec2::ONE), ..centre }
    }
}

/// Returns the point that keys such as `exitX` and `exitDx` name on a terminal.
fn fixed_point(style: &Style, prefix: &str, terminal: &Terminal) -> Option<DVec2> {
    let [x, y, dx, dy] = ["X", "Y", "Dx", "Dy"].map(|suffix| style.number(&format!("{prefix}{suffix}")));
    let at = match (terminal.cell.style.get("direction"), dvec2(x?, y?)) {
        ("south", at) => dvec2(1.0 - at.y, at.x),
        ("west", at) => 1.0 - at,
        ("north", at) => dvec2(at.y, 1.0 - at.x),
        (_, at) => at,
    };
    let placement = vertex::placement_of(terminal.cell, terminal.area) * vertex::mirror_of(terminal.cell);
    Some(placement.transform_point2(at * terminal.area.size() + dvec2(dx.unwrap_or(0.0), dy.unwrap_or(0.0))))
}

/// Returns where an edge that comes from `towards` meets a terminal that does not let it aim at its centre: a lifeline,
/// or a row of a class or a table.
fn constrained_point(Terminal { cell, area, .. }: &Terminal, towards: DVec2) -> Option<DVec2> {
    let nearest = towards.clamp(area.min, area.max);
    match (cell.style.get("perimeter"), cell.style.get("portConstraint")) {
        (_, "eastwest") => {
            Some(area.centre().with_x(if towards.x < area.centre().x { area.min.x } else { area.max.x }))
        }
        ("orthogonalPerimeter", _) => Some(nearest),
        _ => (cell.style.get("shape") == "umlLifeline").then_some(area.centre().with_y(nearest.y)),
    }
}

/// Returns the two corners of an elbow whose middle segment passes through `bend`, square to the axis `across`.
fn lane(ends: [End; 2], bend: DVec2, across: usize) -> [DVec2; 2] {
    ends.map(|end| {
        let mut corner =
            if end.in_line_with(bend).is_some_and(|(_, axis)| axis == across) { bend } else { end.aim() };
        corner[across] = bend[across];
        corner
    })
}

/// Returns a route of horizontal and vertical segments through the waypoints.
fn square_route([start, end]: [End; 2], waypoints: &[DVec2]) -> Polyline {
    let (first, mut axis) =
        start.in_line_with(waypoints[0]).unwrap_or((start.aim(), start.axis().unwrap_or(0)));
    let mut points = vec![first];
    let mut go_to = |mut next: DVec2, last_axis: Option<usize>| {
        let from = points[points.len() - 1];
        let offset = (next - from).abs();
        if offset.min_element() < TOLERANCE {
            axis = offset.min_position();
            next[axis] = from[axis];
        } else {
            axis = last_axis.map_or(axis, |last| 1 - last);
            let mut corner = from;
            corner[axis] = next[axis];
            points.push(corner);
        }
        points.push(next);
    };
    for &waypoint in waypoints {
        go_to(waypoint, None);
    }
    go_to(end.in_line_with(waypoints[waypoints.len() - 1]).map_or(end.aim(), |(point, _)| point), end.axis());
    elbow::simplified(&points)
}

/// draw.io rounds each corner with a parabola between the middles of its two segments. This returns a curve through
/// the tips of those parabolas.
fn curved(item: &Item, targets: &Targets) -> Option<Item> {
    let mut connector = item.connector().filter(|connector| connector.points.len() > 2)?.clone();
    let corners = item.geometry().to_board(connector.points);
    let last = corners.len() - 1;
    let tip = |index: usize| {
        let middle = |neighbour: usize| {
            if neighbour == 0 || neighbour == last {
                corners[neighbour]
            } else {
                corners[neighbour].midpoint(corners[index])
            }
        };
        middle(index - 1).midpoint(middle(index + 1)).midpoint(corners[index])
    };
    connector.points = (0..=last)
        .map(|index| if index == 0 || index == last { corners[index] } else { tip(index) })
        .collect();
    for (binding, [end, neighbour]) in connector.bindings.iter_mut().zip([[0, 1], [last, last - 1]]) {
        *binding = binding.and_then(|old| {
            Some(
                targets
                    .item(old.to)?
                    .for_binding(old)
                    .binding_along(connector.points[neighbour], connector.points[end]),
            )
        });
    }
    Some(item.with_connector(Connector { route: Route::Curved, pinned: false, ..connector }))
}

fn head(style: &Style, end: &str, default: &str, warnings: &mut Warnings) -> Head {
    let name = Some(style.get(&format!("{end}Arrow"))).filter(|name| !name.is_empty()).unwrap_or(default);
    let filled = |solid, hollow| if style.get(&format!("{end}Fill")) == "0" { hollow } else { solid };
    match name.trim_end_matches("Thin") {
        "none" => Head::None,
        "classic" | "block" => filled(Head::Triangle, Head::HollowTriangle),
        "open" => Head::Arrow,
        "oval" => filled(Head::Dot, Head::HollowDot),
        "circle" => Head::HollowDot,
        "diamond" => filled(Head::Diamond, Head::HollowDiamond),
        "cross" => Head::Cross,
        "dash" | "baseDash" | "ERone" => Head::Bar,
        "ERmandOne" => Head::ExactlyOne,
        "ERmany" => Head::CrowsFoot,
        "ERoneToMany" => Head::OneOrMany,
        "ERzeroToOne" => Head::ZeroOrOne,
        "ERzeroToMany" => Head::ZeroOrMany,
        _ => {
            warnings.add("gave an arrow the nearest head that Inkfield has");
            Head::Arrow
        }
    }
}

/// Returns the place on the page of the edge's own label, or of a vertex whose parent is the edge.
pub fn label_point(connector: &Item, cell: &Cell) -> DVec2 {
    let line = connector.geometry().outline();
    let distance = polyline::length(&line) * (cell.geometry.position.x.clamp(-1.0, 1.0) + 1.0) / 2.0;
    let [before, point, after] = [(distance - 1.0).max(0.0), distance, distance + 1.0]
        .map(|distance| polyline::point_along(&line, distance));
    point - (after - before).normalize_or_zero().perp() * cell.geometry.position.y + cell.geometry.offset
}

/// Gives a connector a label, as near to `point` as its line comes.
pub fn with_label(item: &Item, label: TextContent, point: DVec2) -> Item {
    let point = item.geometry().to_local(point);
    item.edited(|figure| {
        if let Figure::Connector(connector) = figure {
            connector.label_position = Some(connector.position_near(point).clamp(0.0, 1.0))
                .filter(|share| (share - 0.5).abs() > 0.01);
            connector.label = label.clone();
            connector.set_label(label.text);
        }
    })
}
