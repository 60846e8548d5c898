//! Draws a line as the recogniser expects it: level, black on white, of one height, and neither cramped nor spread out.

use std::ops::Range;

use glam::{DMat2, DVec2, dvec2};
use skia_safe::{Paint, PaintCap, PaintJoin, PaintStyle, PathBuilder, Point};

use super::stroke::{MeasuredStroke, median_size, quantile};
use crate::geometry::{Polyline, Rect, polyline};
use crate::render::Raster;

/// Lengths are in the picture's pixels.
pub const HEIGHT: usize = 48;
/// The recogniser answers once for each column of this width.
pub const COLUMN_WIDTH: usize = 8;
const MAX_WIDTH: f64 = 3200.0;
const MARGIN: f64 = 8.0;
const PEN_WIDTH: f32 = 2.4;
/// The picture is this many standard deviations of the ink high, unless too much of the ink would not fit.
const HEIGHT_IN_DEVIATIONS: f64 = 3.8;
/// At most this share of the ink is cut off at the top, and as much at the bottom.
const MAX_CUT_SHARE: f64 = 0.02;
/// A line is stretched so that its middle is crossed by ink this often.
const CROSSING_PITCH: f64 = 18.0;
/// A stroke of separate letters crosses the middle about this often. Joined-up writing has more crossings to a stroke
/// and to a letter, and so needs less room for each.
const CROSSINGS_PER_STROKE: f64 = 0.75;
const MAX_GAP: f64 = 24.0;
const GAP_FACTOR: f64 = 0.8;
/// The ink's shape is judged from this many evenly spaced points to a letter's height, and from this many in all.
const SAMPLES_PER_SIZE: f64 = 8.0;
const MAX_SAMPLES: f64 = 20_000.0;

pub struct LinePicture {
    /// How dark each pixel is, row by row.
    pub pixels: Vec<u8>,
    pub width: usize,
    /// Where each of the line's strokes is across the picture.
    pub spans: Vec<Range<f32>>,
}

impl LinePicture {
    pub fn draw(line: &[MeasuredStroke]) -> Self {
        let mut strokes = levelled(line);
        let stretch = stretch_for(&strokes);
        for point in strokes.iter_mut().flatten() {
            point.x *= stretch;
        }
        let right = close_gaps(&mut strokes);
        let width = ((right + 2.0 * MARGIN).min(MAX_WIDTH) as usize / COLUMN_WIDTH).max(2) * COLUMN_WIDTH;

        let mut raster = Raster::color((width as i32, HEIGHT as i32));
        let mut paint = Paint::default();
        paint
            .set_anti_alias(true)
            .set_style(PaintStyle::Stroke)
            .set_stroke_width(PEN_WIDTH)
            .set_stroke_cap(PaintCap::Round)
            .set_stroke_join(PaintJoin::Round);
        let canvas = raster.canvas();
        // Rounding gives a line the same pixels wherever it is moved to, so that it need not be read again.
        let rounded =
            |point: &DVec2| Point::from(<(f32, f32)>::from(((*point * 16.0).round() / 16.0).as_vec2()));
        for stroke in &strokes {
            // The repeated point makes a dot show.
            let points = Vec::from_iter(stroke.iter().chain(stroke.last()).map(rounded));
            canvas.draw_path(&PathBuilder::new().add_polygon(&points, false).detach(), &paint);
        }
        drop(canvas);
        let span = |stroke: &Polyline| extent(stroke).start as f32..extent(stroke).end as f32;
        Self {
            pixels: raster.bytes.as_chunks().0.iter().map(|&[_, _, _, alpha]| alpha).collect(),
            width,
            spans: strokes.iter().map(span).collect(),
        }
    }
}

/// Turns the line level, and scales it to the picture's height.
fn levelled(line: &[MeasuredStroke]) -> Vec<Polyline> {
    let size = median_size(line);
    let spacing =
        (size / SAMPLES_PER_SIZE).max(line.iter().map(|stroke| stroke.length).sum::<f64>() / MAX_SAMPLES);
    let samples = Vec::from_iter(line.iter().flat_map(|stroke| evenly_along(&stroke.points, spacing)));
    let mean_of =
        |value: &dyn Fn(DVec2) -> f64| samples.iter().copied().map(value).sum::<f64>() / samples.len() as f64;
    let centre = dvec2(mean_of(&|point| point.x), mean_of(&|point| point.y));
    // The added term keeps a short word level, whose letters' shapes would otherwise set the slope.
    let slope = mean_of(&|point| (point - centre).element_product())
        / (mean_of(&|point| (point.x - centre.x).powi(2)) + size * size);
    let rotation = DMat2::from_angle(-slope.atan());
    let level = |point: DVec2| rotation * (point - centre);

    let deviation = mean_of(&|point| level(point).y.powi(2)).sqrt();
    let mut heights = Vec::from_iter(samples.iter().map(|&point| level(point).y));
    let [top, bottom] = [MAX_CUT_SHARE, 1.0 - MAX_CUT_SHARE].map(|fraction| quantile(&mut heights, fraction));
    let zoom = HEIGHT as f64 / (HEIGHT_IN_DEVIATIONS * deviation).max(1.1 * (bottom - top)).max(size / 10.0);
    let place = |&point: &DVec2| {
        (level(point) - DVec2::Y * top.midpoint(bottom)) * zoom + DVec2::Y * (HEIGHT / 2) as f64
    };
    line.iter().map(|stroke| stroke.points.iter().map(place).collect()).collect()
}

fn evenly_along(points: &[DVec2], spacing: f64) -> Polyline {
    let mut samples = vec![points[0]];
    let mut until_next = spacing;
    for pair in points.windows(2) {
        let length = polyline::length(pair);
        while until_next < length {
            samples.push(pair[0].lerp(pair[1], until_next / length));
            until_next += spacing;
        }
        until_next -= length;
    }
    samples
}

fn stretch_for(strokes: &[Polyline]) -> f64 {
    const BAND: f64 = 12.0;
    let in_band = |point: DVec2| (point.y - (HEIGHT / 2) as f64).clamp(-BAND / 2.0, BAND / 2.0);
    let crossings = strokes
        .iter()
        .flat_map(|stroke| stroke.windows(2))
        .map(|pair| (in_band(pair[1]) - in_band(pair[0])).abs())
        .sum::<f64>()
        / BAND;
    let mut extents = Vec::from_iter(strokes.iter().map(|stroke| extent(stroke)));
    extents.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut right = extents[0].start;
    let mut written = 0.0;
    for Range { start, end } in extents {
        written += (end - start.max(right)).max(0.0) + (start - right).clamp(0.0, MARGIN);
        right = right.max(end);
    }
    let pitch = CROSSING_PITCH / (crossings / strokes.len() as f64 / CROSSINGS_PER_STROKE).max(1.0).cbrt();
    (pitch * crossings / written.max(1.0)).clamp(0.6, 2.0)
}

/// Moves the strokes to the left margin, narrows the gaps between them, and returns where they end.
fn close_gaps(strokes: &mut [Polyline]) -> f64 {
    let mut from_left = Vec::from_iter(strokes.iter_mut().map(|stroke| (extent(stroke), stroke)));
    from_left.sort_by(|(a, _), (b, _)| a.start.total_cmp(&b.start));
    let mut shift = MARGIN - from_left[0].0.start;
    let mut right = MARGIN;
    for (Range { start, end }, stroke) in from_left {
        let gap = (start + shift - right).max(0.0);
        shift -= gap - (gap * GAP_FACTOR).min(MAX_GAP);
        right = right.max(end + shift);
        for point in stroke {
            point.x += shift;
        }
    }
    right
}

fn extent(stroke: &[DVec2]) -> Range<f64> {
    let bounds = Rect::enclosing(stroke.iter().copied());
    bounds.min.x..bounds.max.x
}

#[cfg(test)]
mod tests {
    use glam::DAffine2;

    use super::super::grouping::lines_of;
    use super::super::grouping::tests::{phrase, scene_of};
    use super::*;

    #[test]
    fn joined_up_writing_is_drawn_narrower_than_the_same_ink_in_separate_strokes() {
        let zigzag =
            Vec::from_iter((0..=40).map(|step| dvec2(f64::from(step) * 12.0, f64::from(step % 2) * 48.0)));
        let separate = Vec::from_iter(zigzag.windows(2).map(Vec::from));
        let joined = Vec::from_iter((0..40).step_by(4).map(|start| zigzag[start..=start + 4].to_vec()));
        assert!(stretch_for(&joined) < 0.8 * stretch_for(&separate));
    }

    #[test]
    fn a_line_that_is_moved_or_enlarged_has_the_same_picture() {
        let picture = |transform| LinePicture::draw(&lines_of(&scene_of(&phrase(0.0, 0.0), transform))[0]);
        let [first, moved] = [
            DAffine2::IDENTITY,
            DAffine2::from_scale_angle_translation(DVec2::splat(3.0), 0.0, dvec2(1e5, -777.7)),
        ]
        .map(picture);
        assert!(
            first.pixels == moved.pixels
                && first.pixels.iter().filter(|&&darkness| darkness > 200).count() > 1000
        );
        assert!(first.spans.is_sorted_by(|a, b| a.end < b.start) && first.spans[9].end < first.width as f32);
    }
}
