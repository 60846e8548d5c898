//! A stroke that is still being drawn.

use glam::{DAffine2, DVec2};

use super::{Item, StrokeStyle};
use crate::ink::{InkPoint, Smoother, Smoothing, decimal_step, rounded};

/// Drawn points are rounded to this fraction of a screen pixel.
const PRECISION: f64 = 0.001;

#[derive(Clone, Debug)]
pub struct LiveStroke {
    /// The finished item, apart from its points.
    template: Item,
    smoother: Smoother,
    /// The two ends of a straight line, which replace the smoother's points.
    line: Option<[InkPoint; 2]>,
    decimals: i32,
}

impl LiveStroke {
    /// Starts at `first`, whose position is on the board.
    pub fn begin(template: Item, smoothing: Smoothing, first: InkPoint, straight: bool) -> Self {
        let decimals = decimal_step(smoothing.pixel * PRECISION);
        let origin = first.position.map(|coordinate| rounded(coordinate, decimals));
        let first = InkPoint { position: DVec2::ZERO, ..first };
        Self {
            template: Item { placement: DAffine2::from_translation(origin), ..template },
            smoother: Smoother::new(smoothing, first),
            line: straight.then_some([first; 2]),
            decimals,
        }
    }

    pub fn style(&self) -> StrokeStyle {
        self.template.stroke().map(|stroke| stroke.style).unwrap_or_default()
    }

    pub fn template(&self) -> &Item {
        &self.template
    }

    /// Takes a sample whose position is on the board.
    pub fn feed(&mut self, sample: InkPoint) {
        let sample = InkPoint { position: sample.position - self.template.placement.translation, ..sample };
        self.smoother.feed(sample);
        if let Some([start, end]) = &mut self.line {
            // A straight line has one width throughout, set by the greatest pressure so far.
            start.pressure = start.pressure.max(sample.pressure);
            *end = InkPoint { pressure: start.pressure, tilt: start.tilt, ..sample };
        }
    }

    pub fn settle(&mut self) {
        self.smoother.settle();
    }

    /// Returns the points that will not move again.
    pub fn settled(&self) -> &[InkPoint] {
        if self.line.is_some() { &[] } else { self.smoother.settled() }
    }

    /// Returns the points after the settled ones, up to the newest sample.
    pub fn tail(&self, smoothed: bool) -> Vec<InkPoint> {
        match self.line {
            Some(ends) => ends.to_vec(),
            None if smoothed => self.smoother.tail().collect(),
            None => self.smoother.raw_tail().to_vec(),
        }
    }

    /// Returns where the pen is expected to be in a moment. It is only shown, and never stored.
    pub fn predicted(&self) -> Option<InkPoint> {
        self.smoother.predicted().filter(|_| self.line.is_none())
    }

    pub fn sample_count(&self) -> usize {
        self.smoother.sample_count()
    }

    /// Returns the stroke as an item, from its point number `first`, which must have settled or be 0.
    pub fn item_from(&self, first: usize) -> Item {
        let quantize = |point: InkPoint| InkPoint {
            position: point.position.map(|coordinate| rounded(coordinate, self.decimals)),
            pressure: rounded(point.pressure, 3),
            milliseconds: rounded(point.milliseconds, 1),
            tilt: point.tilt.round(),
        };
        let points: Vec<InkPoint> =
            self.settled()[first..].iter().copied().chain(self.tail(true)).map(quantize).collect();
        self.template.with_points(&points)
    }
}
