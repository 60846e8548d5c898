//! The marks for an angle, a right angle and equal sides, each of which one tap adds.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;

use super::exact_ink;
use crate::aids::describe_angle;
use crate::editor::Context;
use crate::editor::construction::Construction;
use crate::geometry::{Curve, Rect};
use crate::i18n::tr;
use crate::model::{Connector, Figure, Item, Operation, ShapeStyle, Text, TextContent};

/// These lengths are in pixels. An angle's arc is as far from its vertex as the tap was, within these bounds.
const MIN_ARC_RADIUS: f64 = 22.0;
const MAX_ARC_RADIUS: f64 = 90.0;
const SQUARE_SIDE: f64 = 16.0;
const FONT_SIZE: f64 = 16.0;
const SIDE_REACH: f64 = 16.0;
const TICK_LENGTH: f64 = 14.0;
const TICK_GAP: f64 = 5.0;
const MAX_TICKS: usize = 3;
/// An angle within this of a quarter turn is a right angle.
const RIGHT_ANGLE_TOLERANCE: f64 = 0.05f64.to_radians();

/// Marks the angle that `point` is in, with its size unless it is a right angle.
pub fn angle(cx: &mut Context, point: DVec2) {
    let pixel = cx.state.pixel_size();
    let construction = Construction::in_view(cx.state, point, None);
    let mut vertices = Vec::from_iter(
        construction.points.iter().copied().filter(|vertex| vertex.distance(point) <= MAX_ARC_RADIUS * pixel),
    );
    vertices.sort_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
    let Some((vertex, [start, sweep])) = vertices
        .into_iter()
        .find_map(|vertex| Some((vertex, arms_round(&construction, vertex, point, pixel)?)))
    else {
        return cx.state.toast(tr!("toast-no-angle"));
    };
    let stroke = exact_ink::template(cx, cx.state.now);
    let pen = stroke.stroke().map(|stroke| stroke.style).unwrap_or_default();
    if (sweep - FRAC_PI_2).abs() <= RIGHT_ANGLE_TOLERANCE {
        let side = DVec2::from_angle(start) * SQUARE_SIDE * pixel;
        let style = ShapeStyle { color: pen.color, width: pen.width, ..ShapeStyle::default() };
        let corners = [side, side + side.perp(), side.perp()].map(|corner| vertex + corner);
        cx.apply([Operation::insert([
            stroke.with_connector(Connector { style, ..Connector::new(corners.into()) })
        ])]);
        return;
    }
    let radius = vertex.distance(point).max(MIN_ARC_RADIUS * pixel);
    let arc = Curve::Arc { centre: vertex, radius, start, sweep };
    let mut content =
        TextContent { text: describe_angle(sweep).into(), text_color: pen.color, ..TextContent::default() };
    content.typography.font_size = FONT_SIZE * pixel;
    let text = Text::new(content, None);
    let centre = vertex + DVec2::from_angle(start + sweep / 2.0) * (radius + 0.6 * text.size.length());
    let label = cx
        .new_item(centre - text.size / 2.0, Figure::Text(text), cx.state.now)
        .at_order(cx.state.scene().order_in_front() + 1);
    cx.apply([Operation::insert([
        exact_ink::along(&stroke, &arc.between([0.0, arc.length()], 0.01 * pixel), Duration::ZERO),
        label,
    ])]);
}

/// Returns the direction of the arm before `point` and the turn to the one after it, if two lines meet at `vertex`.
fn arms_round(construction: &Construction, vertex: DVec2, point: DVec2, pixel: f64) -> Option<[f64; 2]> {
    let towards = (point - vertex).to_angle();
    let arms = construction.segments_through(vertex).flatten().filter(|end| end.distance(vertex) > pixel);
    let turns = Vec::from_iter(arms.map(|end| ((end - vertex).to_angle() - towards).rem_euclid(TAU)));
    let is_one_line = turns.iter().all(|turn| {
        ((turn - turns[0] + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2).abs() <= RIGHT_ANGLE_TOLERANCE
    });
    let [after, before] =
        [turns.iter().copied().reduce(f64::min)?, turns.iter().copied().reduce(f64::max)? - TAU];
    (!is_one_line).then_some([towards + before, after - before])
}

/// Adds a tick across the side at `point`, or takes its ticks away if it has three.
pub fn equal_side(cx: &mut Context, point: DVec2) {
    let pixel = cx.state.pixel_size();
    let Some([from, to]) = side_at(&Construction::in_view(cx.state, point, None), point, pixel) else {
        return cx.state.toast(tr!("toast-no-side"));
    };
    let middle = from.midpoint(to);
    let along = (to - from).normalize_or_zero() * pixel;
    let scene = cx.state.scene();
    let is_tick = |item: &&Arc<Item>| match item.geometry().outline()[..] {
        [a, b] if item.stroke().is_some() && scene.is_editable(item) => {
            Curve::Segment([from, to]).distance_to(a.midpoint(b)) < 0.1 * pixel
                && a.distance(b) < 3.0 * TICK_LENGTH * pixel
                && (b - a).normalize().dot(along).abs() < 0.01 * pixel
        }
        _ => false,
    };
    let old = Vec::from_iter(
        scene.visible_in([Rect::around(middle, 2.0 * TICK_GAP * pixel)]).into_iter().filter(is_tick).cloned(),
    );
    let count = if old.len() < MAX_TICKS { old.len() + 1 } else { 0 };
    let front = scene.order_in_front();
    let tick = |index: usize| {
        let centre = middle + along * TICK_GAP * (index as f64 - (count - 1) as f64 / 2.0);
        let ends = [-0.5, 0.5].map(|side| centre + along.perp() * TICK_LENGTH * side);
        exact_ink::along(&exact_ink::template(cx, cx.state.now), &ends, Duration::ZERO)
            .at_order(front + index as i64)
    };
    let new = Vec::from_iter((0..count).map(tick));
    cx.apply([Operation::remove(&old), Operation::insert(new)]);
}

/// Returns the part of a segment at `point`, as far as the nearest segments that meet it.
fn side_at(construction: &Construction, point: DVec2, pixel: f64) -> Option<[DVec2; 2]> {
    let segments = construction.curves.iter().copied().filter(|curve| matches!(curve, Curve::Segment(_)));
    let side = segments
        .clone()
        .min_by(|a, b| a.distance_to(point).total_cmp(&b.distance_to(point)))
        .filter(|side| side.distance_to(point) <= SIDE_REACH * pixel)?;
    let place = side.distance_along(point).clamp(0.0, side.length());
    let cuts =
        segments.flat_map(|other| side.intersections(other, 0.1 * pixel)).map(|cut| side.distance_along(cut));
    let ends =
        cuts.fold(
            [0.0, side.length()],
            |[from, to], cut| if cut < place { [cut.max(from), to] } else { [from, cut.min(to)] },
        );
    Some(ends.map(|end| side.point_at(end)))
}
