//! Groups strokes into lines of writing. Every distance is measured in heights of the letters nearby, so size does not
//! matter. A line is followed from left to right by its last few strokes, so it may slope or bend.

use std::ops::Range;

use glam::{DVec2, dvec2};

use super::stroke::{MeasuredStroke, Role, Strokes, median_size};
use crate::geometry::Rect;
use crate::model::Scene;

/// A wider gap is between two columns.
const MAX_GAP: f64 = 2.5;
/// A line that was begun within this many strokes of another's end continues it, even across this wider gap.
const MAX_STROKES_BETWEEN: usize = 4;
const MAX_GAP_IN_SEQUENCE: f64 = 4.0;
const MAX_SLOPE: f64 = 0.35;
/// A line's height at a place is that of this many strokes.
const LOCAL_STROKES: usize = 8;
/// A line with no more strokes than this may be a superscript or a stray part of a letter.
const MAX_STRAY_STROKES: usize = 4;
/// How far below a letter's centre a dot or an accent may be, and a stray stroke. Above it is negative.
const MARK_OFFSETS: Range<f64> = -1.1..0.6;
const STRAY_OFFSETS: Range<f64> = -0.8..0.7;
/// A longer line is read in parts, which bounds the memory that reading takes.
const MAX_LINE_WIDTH: f64 = 60.0;
const MAX_LINE_STROKES: usize = 300;

/// Returns the strokes of each line, from the top down. Drawings are left out.
pub fn lines_of(scene: &Scene) -> Vec<Vec<MeasuredStroke>> {
    let strokes = Strokes::measure(scene);
    let mut lines = Lines { strokes: &strokes, members: Vec::new(), line_of: vec![None; strokes.all.len()] };
    let with_role =
        |role| (0..strokes.all.len()).filter(|&index| strokes.all[index].role == role).collect::<Vec<_>>();
    let mut letters = with_role(Role::Letter);
    letters.sort_by(|&a, &b| strokes.all[a].bounds.min.x.total_cmp(&strokes.all[b].bounds.min.x));
    for letter in letters {
        lines.follow(letter);
    }
    for line in 0..lines.members.len() {
        lines.merge_into_earlier(line);
    }
    lines.absorb_strays();
    for mark in with_role(Role::Mark) {
        if let Some(line) = lines.host_for(mark, MARK_OFFSETS, |_| true) {
            lines.add(line, mark);
        }
    }

    let members = lines.members;
    let mut strokes = Vec::from_iter(strokes.all.into_iter().map(Some));
    let take = |line: Vec<usize>| Vec::from_iter(line.into_iter().filter_map(|index| strokes[index].take()));
    let bounds = |line: &[MeasuredStroke]| line.iter().map(|stroke| stroke.bounds).collect::<Rect>();
    let is_writing = |line: &Vec<MeasuredStroke>| {
        !line.is_empty() && bounds(line).size().x > 0.8 * bounds(line).size().y && bounds(line).size().y > 0.0
    };
    let mut lines = Vec::from_iter(members.into_iter().map(take).filter(is_writing));
    lines.sort_by(|a, b| a[0].centre.y.total_cmp(&b[0].centre.y));
    lines
}

struct Lines<'a> {
    strokes: &'a Strokes<'a>,
    /// The strokes of each line. One that has joined another is left empty.
    members: Vec<Vec<usize>>,
    line_of: Vec<Option<usize>>,
}

/// A line's position and letter size near one place, and its two ends.
struct LocalFit {
    y: f64,
    size: f64,
    left: f64,
    right: f64,
}

impl Lines<'_> {
    fn add(&mut self, line: usize, stroke: usize) {
        self.members[line].push(stroke);
        self.line_of[stroke] = Some(line);
    }

    /// Puts a letter at the end of the line that leads to it, or starts a line with it.
    fn follow(&mut self, index: usize) {
        let stroke = &self.strokes.all[index];
        let cost = |line: usize| {
            let fit = self.fit_at(line, stroke.bounds.min.x);
            let size = fit.size.midpoint(stroke.size);
            let gap = (stroke.bounds.min.x - fit.right) / size;
            let offset = (stroke.centre.y - fit.y).abs() / size;
            // A tall letter has its centre far from the line, but still crosses it.
            let crosses = gap < 1.0 && (stroke.bounds.min.y..stroke.bounds.max.y).contains(&fit.y);
            let fits = gap < MAX_GAP
                && offset < if crosses { 0.85 } else { 0.55 }
                && is_alike(fit.size, stroke.size, 2.5);
            let count = self.members[line].len();
            (fits && has_room(&fit, count, gap))
                .then(|| offset + 0.2 * gap.max(0.0) - 0.08 * count.min(4) as f64)
        };
        let line = cheapest(self.lines_before(stroke), cost).unwrap_or_else(|| {
            self.members.push(Vec::new());
            self.members.len() - 1
        });
        self.add(line, index);
    }

    /// Joins a line to one that began further left, if one odd stroke or a wide space has made two of them.
    fn merge_into_earlier(&mut self, line: usize) {
        let first_index = self.members[line][0];
        let first = &self.strokes.all[first_index];
        let own = self.fit_at(line, first.bounds.min.x);
        let cost = |other: usize| {
            let fit = self.fit_at(other, own.left);
            let size = fit.size.max(own.size);
            let gap = (own.left - fit.right) / size;
            let offset = (own.y - fit.y).abs() / size;
            let fits = gap < MAX_GAP
                && offset < if gap < 1.0 { 0.7 } else { 0.5 }
                && is_alike(fit.size, own.size, 2.2);
            let continues = (-0.5..MAX_GAP_IN_SEQUENCE).contains(&gap)
                && offset < 0.9
                && self.was_written_after(line, other);
            (other < line && (fits || continues) && has_room(&fit, self.members[other].len(), gap))
                .then_some(offset)
        };
        let just_written = &self.line_of[first_index.saturating_sub(MAX_STROKES_BETWEEN)..first_index];
        let mut candidates = self.lines_before(first);
        for &other in just_written.iter().flatten() {
            if !candidates.contains(&other) {
                candidates.push(other);
            }
        }
        if let Some(earlier) = cheapest(candidates, cost) {
            for stroke in std::mem::take(&mut self.members[line]) {
                self.add(earlier, stroke);
            }
        }
    }

    /// Returns whether the left end of `line` was written just after the right end of `other`.
    fn was_written_after(&self, line: usize, other: usize) -> bool {
        // The strokes of one letter may be written in any order.
        const END_STROKES: usize = 3;
        let start = self.members[line].iter().take(END_STROKES).min();
        let end = self.members[other].iter().rev().take(END_STROKES).max();
        start.zip(end).is_some_and(|(&start, &end)| (end + 1..=end + MAX_STROKES_BETWEEN).contains(&start))
    }

    /// Gives the strokes of each very short line to longer ones, if they all lie beside one.
    fn absorb_strays(&mut self) {
        let mut short = Vec::from_iter(
            (0..self.members.len()).filter(|&line| self.members[line].len() <= MAX_STRAY_STROKES),
        );
        short.sort_by_key(|&line| self.members[line].len());
        for line in short {
            let is_longer = |other: usize| self.members[other].len() > self.members[line].len();
            let hosts: Option<Vec<usize>> = self.members[line]
                .iter()
                .map(|&stroke| self.host_for(stroke, STRAY_OFFSETS, is_longer))
                .collect();
            if let Some(hosts) = hosts.filter(|_| self.members[line].len() <= MAX_STRAY_STROKES) {
                for (stroke, host) in std::mem::take(&mut self.members[line]).into_iter().zip(hosts) {
                    self.add(host, stroke);
                }
            }
        }
    }

    /// Returns the line of the nearest letter, among those from which a stroke has one of these vertical `offsets`.
    fn host_for(&self, index: usize, offsets: Range<f64>, may_host: impl Fn(usize) -> bool) -> Option<usize> {
        let stroke = &self.strokes.all[index];
        let cost = |other: usize| {
            let letter = &self.strokes.all[other];
            let offset = dvec2(stroke.gap_to(letter).x, stroke.centre.y - letter.centre.y) / letter.size;
            let is_near = offset.x < 0.8 && offsets.contains(&offset.y) && stroke.width() < 2.5 * letter.size;
            (is_near && letter.role == Role::Letter && self.line_of[other].is_some_and(&may_host))
                .then(|| offset.abs().element_sum())
        };
        self.line_of[cheapest(self.strokes.nearby(stroke.bounds.inflated(1.5 * stroke.size)), cost)?]
    }

    /// Returns the lines that pass just to the left of a stroke.
    fn lines_before(&self, stroke: &MeasuredStroke) -> Vec<usize> {
        let start = dvec2(stroke.bounds.min.x, stroke.centre.y);
        let area = Rect {
            min: start - stroke.size * dvec2(1.5 * MAX_GAP, 1.0),
            max: start + stroke.size * DVec2::ONE,
        };
        let mut lines =
            Vec::from_iter(self.strokes.nearby(area).into_iter().filter_map(|index| self.line_of[index]));
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    fn fit_at(&self, line: usize, x: f64) -> LocalFit {
        let mut strokes = Vec::from_iter(self.members[line].iter().map(|&index| &self.strokes.all[index]));
        let bounds: Rect = strokes.iter().map(|stroke| stroke.bounds).collect();
        let slope = slope_of(&strokes);
        if strokes.len() > LOCAL_STROKES {
            strokes.select_nth_unstable_by(LOCAL_STROKES, |a, b| {
                (a.centre.x - x).abs().total_cmp(&(b.centre.x - x).abs())
            });
            strokes.truncate(LOCAL_STROKES);
        }
        let centre = centre_of(&strokes);
        LocalFit {
            y: centre.y + slope * (x - centre.x),
            size: median_size(strokes),
            left: bounds.min.x,
            right: bounds.max.x,
        }
    }
}

fn centre_of(strokes: &[&MeasuredStroke]) -> DVec2 {
    let ink: f64 = strokes.iter().map(|stroke| stroke.length).sum();
    strokes.iter().map(|stroke| stroke.centre * stroke.length).sum::<DVec2>() / ink
}

/// Fits a line by ridge regression, so that a few letters count as level until more of them agree on a slope.
fn slope_of(strokes: &[&MeasuredStroke]) -> f64 {
    let centre = centre_of(strokes);
    let moments = |stroke: &&MeasuredStroke| {
        let offset = stroke.centre - centre;
        stroke.length * (offset.x * offset + DVec2::X * (1.5 * stroke.size).powi(2))
    };
    let sums: DVec2 = strokes.iter().map(moments).sum();
    (sums.y / sums.x).clamp(-MAX_SLOPE, MAX_SLOPE)
}

fn is_alike(a: f64, b: f64, factor: f64) -> bool {
    a.max(b) < factor * a.min(b)
}

/// A line that has grown long ends at the next gap between two words.
fn has_room(fit: &LocalFit, strokes: usize, gap: f64) -> bool {
    let fullness = (fit.right - fit.left) / fit.size / MAX_LINE_WIDTH;
    strokes < MAX_LINE_STROKES && fullness < if gap > 0.4 { 1.0 } else { 1.5 }
}

fn cheapest(candidates: Vec<usize>, cost: impl Fn(usize) -> Option<f64>) -> Option<usize> {
    let costs = candidates.into_iter().filter_map(|candidate| Some((candidate, cost(candidate)?)));
    costs.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(candidate, _)| candidate)
}

#[cfg(test)]
pub mod tests {
    use glam::DAffine2;
    use proptest::prelude::*;

    use super::*;
    use crate::ink::InkPoint;
    use crate::model::{Id, Item, Layers, StrokeStyle};

    /// Makes a scene of strokes, which are numbered in this order and have no times.
    pub fn scene_of(strokes: &[Vec<DVec2>], transform: DAffine2) -> Scene {
        let item = |(points, number): (&Vec<DVec2>, u32)| {
            let mut points =
                Vec::from_iter(points.iter().map(|&position| InkPoint { position, ..InkPoint::default() }));
            Item::stroke_through(Id(number.into()), StrokeStyle::default(), &mut points)
                .transformed(transform)
                .at_order(number.into())
                .into()
        };
        Scene::new(strokes.iter().zip(1..).map(item), Layers::default())
    }

    /// Returns ten zigzag letters that make two words, 190 wide and up to 20 high.
    pub fn phrase(x: f64, y: f64) -> Vec<Vec<DVec2>> {
        let letter = |index: u32| {
            let left = x + 18.0 * f64::from(index) + if index < 5 { 0.0 } else { 14.0 };
            let top = y - if index.is_multiple_of(3) { 20.0 } else { 11.0 };
            vec![dvec2(left, y), dvec2(left + 4.0, top), dvec2(left + 9.0, y), dvec2(left + 14.0, top)]
        };
        (0..10).map(letter).collect()
    }

    #[test]
    fn a_wide_space_divides_a_line_only_if_something_else_was_written_meanwhile() {
        let [left, right, below] = [phrase(0.0, 0.0), phrase(255.0, 0.0), phrase(0.0, 60.0)];
        let lengths = |order: [&[Vec<DVec2>]; 3]| {
            Vec::from_iter(lines_of(&scene_of(&order.concat(), DAffine2::IDENTITY)).iter().map(Vec::len))
        };
        assert_eq!(lengths([&left, &right, &below]), [20, 10]);
        assert_eq!(lengths([&left, &below, &right]), [10, 10, 10]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(40))]

        #[test]
        fn lines_and_columns_are_found_at_any_size_and_slant(exponent in -3.0..4.0f64, degrees in -12.0..12.0f64) {
            let box_round_one = [(-10.0, 150.0), (205.0, 150.0), (205.0, 215.0), (-10.0, 215.0), (-10.0, 150.0)];
            let late_strokes = vec![
                vec![dvec2(25.0, -17.0), dvec2(26.0, -17.5)],
                vec![dvec2(50.0, 22.0), dvec2(66.0, 22.0)],
                box_round_one.map(DVec2::from).into(),
                vec![dvec2(0.0, 47.0), dvec2(190.0, 48.0)],
            ];
            let strokes = [phrase(0.0, 0.0), phrase(0.0, 38.0), phrase(300.0, 0.0), phrase(0.0, 195.0), late_strokes];
            let transform = DAffine2::from_scale_angle_translation(
                DVec2::splat(10f64.powf(exponent)),
                degrees.to_radians(),
                dvec2(500.0, -90.0),
            );
            let numbers = |line: Vec<MeasuredStroke>| {
                let mut numbers = Vec::from_iter(line.iter().map(|stroke| stroke.id.0));
                numbers.sort();
                numbers
            };
            let mut lines = Vec::from_iter(lines_of(&scene_of(&strokes.concat(), transform)).into_iter().map(numbers));
            lines.sort();
            let with_mark = |first: u128, mark: Option<u128>| Vec::from_iter((first..first + 10).chain(mark));
            prop_assert_eq!(lines, [with_mark(1, Some(41)), with_mark(11, Some(42)), with_mark(21, None), with_mark(31, None)]);
        }
    }
}
