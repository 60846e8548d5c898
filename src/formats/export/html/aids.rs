//! A lesson's instruments, spotlight and curtain, as shapes and words that the player can draw.

use glam::DVec2;
use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::aids::{AidPainter, Instrument, Mark, Scale, ShownAids, Stamp, Viewer};
use crate::formats::export::web::significant;
use crate::geometry::{Rect, View};
use crate::ink::rounded;
use crate::lesson::Lesson;
use crate::render::{Appearance, DrawCommand};

/// An instrument is drawn anew only this many times as the zoom doubles.
const ZOOM_STEPS: f64 = 3.0;

/// Returns the aids from each time on, and the JSON of the marks that those name by index.
pub fn collect(lesson: &Lesson, appearance: Appearance) -> (Vec<Value>, IndexSet<String>) {
    let mut marks = IndexSet::new();
    let moments = lesson.aids.iter().map(|(time, aids)| {
        let pixel = ((aids.pixel.log2() * ZOOM_STEPS).round() / ZOOM_STEPS).exp2();
        let instruments = aids.instruments.iter().map(|&(instrument, scale)| {
            let own = marks_of(instrument, scale, pixel, appearance).into_iter();
            let indexes = Vec::from_iter(own.map(|mark| marks.insert_full(mark.to_string()).0));
            json!({ "at": instrument.origin, "angle": rounded(instrument.angle, 5), "pixel": significant(pixel), "marks": indexes })
        });
        json!({
            "from": rounded(*time, 3),
            "instruments": Vec::from_iter(instruments),
            "reading": aids.reading,
            "spotlight": aids.spotlight.map(|centre| (centre, significant(aids.spotlight_radius()))),
            "curtain": aids.curtain_top,
        })
    });
    (moments.collect(), marks)
}

/// Draws an instrument level and at the origin, in the teacher's pixels, so that moving it needs no new marks.
fn marks_of(instrument: Instrument, scale: Scale, pixel: f64, appearance: Appearance) -> Vec<Value> {
    let instrument = Instrument { origin: DVec2::ZERO, angle: 0.0, ..instrument };
    let reach = DVec2::splat(3.0 * instrument.size / pixel + 400.0).round();
    let view = View::pinned(DVec2::ZERO, reach, pixel.recip());
    let mut painter =
        AidPainter::new(Appearance { scale: 1.0, ..appearance }, view, 2.0 * reach, Viewer::Audience);
    painter.draw(&ShownAids { instruments: vec![(instrument, scale)], pixel, ..ShownAids::default() });

    let place = |point: DVec2| (point - reach).map(|coordinate| rounded(coordinate, 1));
    let path = |points: &[DVec2]| Vec::from_iter(points.iter().copied().map(place));
    let ring = |bounds: Rect| {
        let point = |step| {
            bounds.centre()
                + DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 12.0) * bounds.size() / 2.0
        };
        path(&Vec::from_iter((0..=12).map(point)))
    };
    let to_json = |mark| match mark {
        Mark::Shape(DrawCommand::Polygons { polygons, color }) => Some(
            json!({ "color": color, "paths": Vec::from_iter(polygons.iter().map(|polygon| path(polygon))) }),
        ),
        Mark::Shape(DrawCommand::Line { points, color, width }) => {
            Some(json!({ "color": color, "width": width, "paths": [path(&points)] }))
        }
        Mark::Shape(DrawCommand::Boxes { rects, edge, edge_width, .. }) => Some(
            json!({ "color": edge, "width": edge_width, "paths": Vec::from_iter(rects.into_iter().map(ring)) }),
        ),
        Mark::Stamp(Stamp::Number(text), at) => Some(json!({ "text": text, "at": place(at) })),
        Mark::Stamp(Stamp::Reading(text, _), at) => {
            Some(json!({ "text": text, "at": place(at), "plate": true }))
        }
        Mark::Shape(DrawCommand::Picture { .. } | DrawCommand::Paper { .. })
        | Mark::Stamp(Stamp::Button(_) | Stamp::Cursor(..), _) => None,
    };
    painter.finish().into_iter().filter_map(to_json).collect()
}
