//! Lines through a list of points, and the curves that are flattened into them.

use std::f64::consts::TAU;

use glam::DVec2;

use super::Rect;

/// The maximum number of segments in a curve, which bounds the work when it is enlarged far past the
/// window.
const MAX_STEPS: f64 = 2048.0;
const MAX_DASHES: f64 = 20_000.0;

pub type Polyline = Vec<DVec2>;

pub fn length(line: &[DVec2]) -> f64 {
    line.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// Returns the point at `distance` along a non-empty line, or its last point if the line is shorter.
pub fn point_along(line: &[DVec2], mut distance: f64) -> DVec2 {
    for pair in line.windows(2) {
        let step = pair[0].distance(pair[1]);
        if distance < step {
            return pair[0].lerp(pair[1], distance.max(0.0) / step);
        }
        distance -= step;
    }
    line[line.len() - 1]
}

/// Returns how far along `line` its nearest point to `point` is.
pub fn distance_along(line: &[DVec2], point: DVec2) -> f64 {
    let mut travelled = 0.0;
    let mut nearest = (f64::INFINITY, 0.0);
    for &[a, b] in line.array_windows() {
        let along = (point - a).dot((b - a).normalize_or_zero()).clamp(0.0, a.distance(b));
        let distance = point.distance(a.move_towards(b, along));
        if distance < nearest.0 {
            nearest = (distance, travelled + along);
        }
        travelled += a.distance(b);
    }
    nearest.1
}

/// Returns the line with its first point repeated at the end.
pub fn closed(mut line: Polyline) -> Polyline {
    line.extend(line.first().copied());
    line
}

/// Returns an arc of an axis-aligned ellipse. `turns` are measured clockwise from its rightmost point.
pub fn arc(centre: DVec2, radii: DVec2, turns: [f64; 2], tolerance: f64) -> Polyline {
    let sweep = (turns[1] - turns[0]) * TAU;
    let steps =
        steps_for(radii.max_element() * sweep * sweep / 8.0, tolerance).max((sweep.abs() * 1.2) as u32);
    let at = |step| turns[0] * TAU + sweep * f64::from(step) / f64::from(steps);
    (0..=steps).map(|step| centre + DVec2::from_angle(at(step)) * radii).collect()
}

/// Returns the points of a flattened cubic Bézier curve, except the first.
pub fn cubic([a, b, c, d]: [DVec2; 4], tolerance: f64) -> impl Iterator<Item = DVec2> {
    let steps = steps_for(0.75 * (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length()), tolerance);
    (1..=steps).map(move |step| {
        let t = f64::from(step) / f64::from(steps);
        let (ab, bc, cd) = (a.lerp(b, t), b.lerp(c, t), c.lerp(d, t));
        ab.lerp(bc, t).lerp(bc.lerp(cd, t), t)
    })
}

/// Returns the flattened Catmull-Rom curve that passes through every point.
pub fn curve_through(points: &[DVec2], tolerance: f64) -> Polyline {
    let at = |index: usize| points[index.min(points.len() - 1)];
    let span = |index: usize| {
        let before = at(index.saturating_sub(1));
        let from = at(index);
        let to = at(index + 1);
        let after = at(index + 2);
        cubic([from, from + (to - before) / 6.0, to - (after - from) / 6.0, to], tolerance)
    };
    points.first().copied().into_iter().chain((1..points.len()).flat_map(|end| span(end - 1))).collect()
}

/// Returns the line with each corner rounded by up to `radius`. A closed line is also rounded where it
/// starts.
pub fn with_round_corners(line: &[DVec2], radius: f64, tolerance: f64) -> Polyline {
    /// This ratio places a cubic's control points so that a right angle becomes a quarter circle.
    const KAPPA: f64 = 0.5523;
    if line.len() < 3 || radius <= 0.0 {
        return line.to_vec();
    }
    let (first, last) = (line[0], line[line.len() - 1]);
    let wrapped = (first == last).then(|| [line[line.len() - 2], first, line[1]]);
    let mut rounded = if wrapped.is_some() { Vec::new() } else { vec![first] };
    for [before, corner, after] in line.array_windows().copied().chain(wrapped) {
        let cut = radius.min(corner.distance(before) / 2.0).min(corner.distance(after) / 2.0);
        let [from, to] = [before, after].map(|other| corner.move_towards(other, cut));
        rounded.push(from);
        rounded.extend(cubic([from, from.lerp(corner, KAPPA), to.lerp(corner, KAPPA), to], tolerance));
    }
    rounded.push(if wrapped.is_some() { rounded[0] } else { last });
    rounded
}

/// Returns the dashes of a line, where `pattern` holds alternating dash and gap lengths. Returns the solid
/// line if a length is negative, or if there would be too many dashes to tell apart.
pub fn dashed(line: &[DVec2], pattern: &[f64]) -> Vec<Polyline> {
    let period: f64 = pattern.iter().sum();
    let count = length(line) / period * pattern.len() as f64;
    if line.len() < 2 || pattern.iter().any(|&part| part < 0.0) || !(0.0..MAX_DASHES).contains(&count) {
        return vec![line.to_vec()];
    }
    let mut pieces = vec![vec![line[0]]];
    let mut phase = 0;
    let mut left = pattern[0];
    for &[mut from, to] in line.array_windows() {
        let mut remaining = from.distance(to);
        while remaining > left {
            from = from.move_towards(to, left);
            remaining -= left;
            phase += 1;
            pieces[phase - 1].push(from);
            pieces.push(vec![from]);
            left = pattern[phase % pattern.len()];
        }
        left -= remaining;
        pieces[phase].push(to);
    }
    pieces.into_iter().step_by(2).collect()
}

/// Returns the parts of a line that lie outside `hole`.
pub fn outside(line: &[DVec2], hole: Rect) -> Vec<Polyline> {
    let mut pieces = Vec::new();
    let mut piece = Vec::from_iter(line.first().copied());
    for &[from, to] in line.array_windows() {
        if let Some([enters, leaves]) = stretch_within(from, to, hole) {
            piece.extend((enters > 0.0).then(|| from.lerp(to, enters)));
            pieces.push(std::mem::replace(&mut piece, vec![from.lerp(to, leaves)]));
            if leaves >= 1.0 {
                continue;
            }
        }
        piece.push(to);
    }
    pieces.into_iter().chain([piece]).filter(|piece| piece.len() > 1).collect()
}

/// Returns the parameters, from 0 to 1, at which a segment enters and leaves `area`, or `None` if it
/// misses.
pub fn stretch_within(from: DVec2, to: DVec2, area: Rect) -> Option<[f64; 2]> {
    let (a, b) = ((area.min - from) / (to - from), (area.max - from) / (to - from));
    let enters = a.min(b).max_element().max(0.0);
    let leaves = a.max(b).min_element().min(1.0);
    (enters < leaves && Rect::spanning(from, to).intersects(area)).then_some([enters, leaves])
}

/// Returns the first point at which the segment from `from` to `to` crosses the line.
pub fn first_crossing(line: &[DVec2], from: DVec2, to: DVec2) -> Option<DVec2> {
    let within = |t: f64| (-1e-9..=1.0 + 1e-9).contains(&t);
    let crossing = |&[a, b]: &[DVec2; 2]| {
        let turn = (to - from).perp_dot(b - a);
        let along = (a - from).perp_dot(b - a) / turn;
        let across = (a - from).perp_dot(to - from) / turn;
        (within(along) && within(across)).then_some(along)
    };
    line.array_windows().filter_map(crossing).reduce(f64::min).map(|along| from + (to - from) * along)
}

/// Returns parallel lines along `direction`, about `gap` apart, that fill a closed outline.
pub fn hatching(outline: &[DVec2], direction: DVec2, gap: f64) -> Vec<Polyline> {
    let height = |point: DVec2| direction.perp_dot(point);
    let range = Rect::enclosing(outline.iter().map(|&point| DVec2::splat(height(point))));
    let count = (range.size().x / gap).ceil().min(MAX_STEPS);
    let mut lines = Vec::new();
    for row in 0..count as u32 {
        let level = range.min.x + range.size().x * (f64::from(row) + 0.5) / count;
        let cut = |&[a, b]: &[DVec2; 2]| {
            ((height(a) < level) != (height(b) < level))
                .then(|| a.lerp(b, (level - height(a)) / (height(b) - height(a))))
        };
        let mut cuts: Polyline = outline.array_windows().filter_map(cut).collect();
        cuts.sort_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
        lines.extend(cuts.as_chunks::<2>().0.iter().map(Vec::from));
    }
    lines
}

/// Returns about `count` rectangles that together enclose a line.
pub fn pieces(line: &[DVec2], count: usize) -> Vec<Rect> {
    let step = length(line) / count as f64;
    if step > 0.0 {
        // Gaps of zero length split the line without removing any of it.
        dashed(line, &[step, 0.0]).into_iter().map(Rect::enclosing).collect()
    } else {
        vec![Rect::enclosing(line.iter().copied())]
    }
}

/// Returns the number of segments that keeps a curve within `tolerance`. With n segments, its `sag` from
/// the chord is divided by n squared.
fn steps_for(sag: f64, tolerance: f64) -> u32 {
    ((sag / tolerance).sqrt().ceil().min(MAX_STEPS) as u32).max(1)
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    const BEND: [DVec2; 3] = [dvec2(0.0, 0.0), dvec2(10.0, 0.0), dvec2(10.0, 10.0)];

    #[test]
    fn dashes_turn_corners() {
        let dashes = dashed(&BEND, &[4.0, 4.0]);
        assert_eq!(dashes.iter().map(|dash| length(dash)).collect::<Vec<_>>(), [4.0, 4.0, 4.0]);
        assert_eq!(dashes[1], [dvec2(8.0, 0.0), dvec2(10.0, 0.0), dvec2(10.0, 2.0)]);
        assert_eq!(dashed(&BEND, &[0.0, 0.0]), [BEND]);
        assert_eq!(dashed(&BEND, &[]), [BEND]);
    }

    #[test]
    fn a_pattern_with_a_negative_length_gives_a_solid_line() {
        let dot = [DVec2::ONE; 2];
        assert_eq!(dashed(&dot, &[-1.0]), [dot]);
        assert_eq!(dashed(&BEND, &[-1.0, 5.0]), [BEND]);
    }

    #[test]
    fn a_hole_splits_a_line() {
        let pieces = outside(&BEND, Rect::around(dvec2(10.0, 0.0), 2.0));
        assert_eq!(pieces, [[dvec2(0.0, 0.0), dvec2(8.0, 0.0)], [dvec2(10.0, 2.0), dvec2(10.0, 10.0)]]);
    }

    #[test]
    fn an_arc_keeps_within_its_tolerance() {
        let circle = arc(DVec2::ZERO, DVec2::splat(100.0), [0.0, 1.0], 0.1);
        assert!(circle.windows(2).all(|pair| pair[0].midpoint(pair[1]).length() >= 99.9));
    }

    #[test]
    fn hatching_covers_the_area() {
        let square = closed(Rect::around(DVec2::ZERO, 50.0).corners().into());
        let lines = hatching(&square, DVec2::ONE.normalize(), 2.0);
        let area = lines.iter().map(|line| length(line)).sum::<f64>() * 2.0;
        assert!((area - 10_000.0).abs() < 100.0, "{area}");
    }
}
