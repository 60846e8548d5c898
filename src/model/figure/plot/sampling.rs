//! Turns a function into lines. It samples more closely where the graph bends, and breaks where it jumps or has no value.

use glam::{DVec2, dvec2};

use crate::geometry::{Polyline, Rect, polyline};

/// The width is first cut into at least this many steps, and no more than the second number are in view.
const MIN_STEPS: f64 = 256.0;
const MAX_STEPS_IN_VIEW: f64 = 2048.0;
/// A step that still jumps when it has been split this many times is a break.
const MAX_DEPTH: u32 = 36;
/// Each first step may take this many samples, which bounds the cost of a function such as `sin(1/x)`.
const SAMPLES_PER_STEP: u32 = 200;
/// A step is split off centre, since a pole or a jump is often exactly half-way.
const SPLIT: f64 = 0.4859;
/// Heights are clamped to this many times the box's, so that a line towards one is as good as vertical.
const FAR: f64 = 1e6;

/// Returns the graph within a box of this `size`, at least as far as it is in `visible`. `height_at` maps the box's x to its y.
pub fn graph(height_at: impl Fn(f64) -> f64, size: DVec2, visible: Rect, tolerance: f64) -> Vec<Polyline> {
    let area = Rect::at(DVec2::ZERO, size);
    let [left, right] = [visible.min.x.max(0.0), visible.max.x.min(size.x)];
    let tolerance = tolerance.clamp(size.x * 1e-12, size.x / 2000.0);
    // Steps are a power of two of the width, so that neighbouring tiles take the same samples.
    let steps = (size.x / (200.0 * tolerance))
        .min(MAX_STEPS_IN_VIEW * size.x / (right - left).max(tolerance))
        .max(MIN_STEPS);
    let step = size.x / steps.log2().floor().exp2();
    let sample = |x: f64| {
        dvec2(
            x,
            Some(height_at(x))
                .filter(|y| y.is_finite())
                .map_or(f64::NAN, |y| y.clamp(-FAR * size.y, FAR * size.y)),
        )
    };
    let mut sampler = Sampler { sample, area, tolerance, budget: 0, lines: Vec::new() };
    for index in (left / step).floor() as i64..(right / step).ceil() as i64 {
        sampler.budget = SAMPLES_PER_STEP;
        sampler.join([index, index + 1].map(|index| sample(index as f64 * step)), 0);
    }
    sampler.lines
}

struct Sampler<F> {
    sample: F,
    area: Rect,
    tolerance: f64,
    budget: u32,
    lines: Vec<Polyline>,
}

impl<F: Fn(f64) -> DVec2> Sampler<F> {
    fn join(&mut self, [from, to]: [DVec2; 2], depth: u32) {
        if depth == MAX_DEPTH || self.budget == 0 {
            let longest = self.area.size().y / if depth == MAX_DEPTH { 500.0 } else { 4.0 };
            if (to.y - from.y).abs() <= longest {
                self.draw(from, to);
            }
            return;
        }
        self.budget -= 1;
        let middle = (self.sample)(from.x + (to.x - from.x) * SPLIT);
        let heights = [from.y, middle.y, to.y];
        let is_unseen = heights.iter().all(|y| y.is_nan())
            || heights.iter().all(|&y| y < 0.0)
            || heights.iter().all(|&y| y > self.area.max.y);
        // A steep line that is off by some height is much nearer than that, but a jump must never pass for a line.
        let slack = (self.tolerance * (to - from).length() / (to.x - from.x))
            .min(self.tolerance.max((to.y - from.y).abs() / 20.0));
        if (middle.y - from.lerp(to, SPLIT).y).abs() <= slack {
            self.draw(from, to);
        } else if !is_unseen {
            self.join([from, middle], depth + 1);
            self.join([middle, to], depth + 1);
        }
    }

    fn draw(&mut self, from: DVec2, to: DVec2) {
        let Some(shares) = polyline::stretch_within(from, to, self.area) else { return };
        let [start, end] = shares.map(|share| from.lerp(to, share));
        match self.lines.last_mut() {
            Some(line) if line[line.len() - 1].abs_diff_eq(start, self.tolerance) => line.push(end),
            _ => self.lines.push(vec![start, end]),
        }
    }
}
