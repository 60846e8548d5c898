//! Draws the instruments, the reading, the spotlight and the curtain over the board.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, dvec2};
use lucide_icons::Icon;

use super::{Instrument, InstrumentKind, InstrumentPart, Mark, Scale, ShownAids, Stamp, describe_angle};
use crate::geometry::{Polyline, Rect, View, polyline};
use crate::model::Color;
use crate::render::{Appearance, DrawCommand, Theme};

/// These lengths are in logical pixels.
const TICK_LENGTHS: [f64; 3] = [6.0, 10.0, 14.0];
const NUMBER_DEPTH: f64 = 24.0;

/// An instrument that has been zoomed to a size outside this range is not drawn.
const DRAWN_SIZES: std::ops::Range<f64> = 4.0..50_000.0;
/// No scale of a size that is drawn has more ticks than this, unless it comes from a damaged recording.
const MAX_TICKS: f64 = DRAWN_SIZES.end;
const CURTAIN: Color = Color::rgb(0x39405f);

/// Who is looking, which decides whether handles show and how much the curtain hides.
#[derive(Clone, Copy, PartialEq)]
pub enum Viewer {
    /// The teacher, on a screen that the class may see too.
    Teacher,
    /// The teacher, while the class has a window of its own.
    TeacherAlone,
    Audience,
}

pub struct AidPainter {
    appearance: Appearance,
    /// The view and the window's size are in device pixels.
    view: View,
    size: DVec2,
    viewer: Viewer,
    marks: Vec<Mark>,
}

impl AidPainter {
    pub fn new(appearance: Appearance, view: View, size: DVec2, viewer: Viewer) -> Self {
        Self { appearance, view, size, viewer, marks: Vec::new() }
    }

    /// Returns what has been drawn, from back to front.
    pub fn finish(self) -> Vec<Mark> {
        self.marks
    }

    fn push(&mut self, command: DrawCommand) {
        self.marks.push(Mark::Shape(command));
    }

    pub fn draw(&mut self, aids: &ShownAids) {
        for &(instrument, scale) in aids
            .instruments
            .iter()
            .filter(|(instrument, _)| DRAWN_SIZES.contains(&(instrument.size / aids.pixel)))
        {
            self.instrument(instrument, scale, aids.pixel);
        }
        if let Some((at, text)) = &aids.reading {
            self.reading(text.clone(), self.view.to_screen(*at) + dvec2(0.0, -36.0) * self.appearance.scale);
        }
        if let Some(centre) = aids.spotlight {
            self.spotlight(self.view.to_screen(centre), aids.spotlight_radius() * self.view.zoom);
        }
        if let Some(top) = aids.curtain_top {
            self.curtain(self.view.to_screen(DVec2::Y * top).y.max(0.0));
        }
    }

    /// Draws another person's pointer, at a point on the board.
    pub fn cursor(&mut self, at: DVec2, name: String, color: Color) {
        let tip = self.view.to_screen(at);
        if Rect::at(DVec2::ZERO, self.size).contains(tip) {
            self.marks.push(Mark::Stamp(Stamp::Cursor(name, color), tip));
        }
    }

    /// Draws words on a plate, round a point in the window.
    pub fn plate(&mut self, text: String, font_size: u8, centre: DVec2) {
        self.stamp(Stamp::Reading(text, font_size), centre);
    }

    fn reading(&mut self, text: String, centre: DVec2) {
        self.plate(text, 15, centre);
    }

    fn stamp(&mut self, stamp: Stamp, centre: DVec2) {
        if Rect::at(DVec2::ZERO, self.size).contains(centre) {
            self.marks.push(Mark::Stamp(stamp, centre));
        }
    }

    fn theme(&self) -> Theme {
        self.appearance.theme()
    }

    fn on_screen(&self, points: impl IntoIterator<Item = DVec2>) -> Polyline {
        points.into_iter().map(|point| self.view.to_screen(point)).collect()
    }

    fn line(&mut self, points: impl IntoIterator<Item = DVec2>, color: Color, width: f64) {
        self.push(DrawCommand::Line {
            points: self.on_screen(points),
            color,
            width: width * self.appearance.scale,
        });
    }

    fn instrument(&mut self, instrument: Instrument, scale: Scale, pixel: f64) {
        let outline = instrument.outline();
        if !outline.is_empty() {
            self.push(DrawCommand::Polygons {
                polygons: vec![self.on_screen(outline.clone())],
                color: self.theme().selected.with_alpha(150),
            });
            self.line(polyline::closed(outline), self.theme().accent.with_alpha(150), 1.0);
        }
        let [along, across] =
            [DVec2::X, DVec2::Y].map(|axis| DVec2::from_angle(instrument.angle).rotate(axis));
        match instrument.kind {
            InstrumentKind::Ruler => self.straight_scale(instrument, scale, [along, across], 0.0..1.0),
            InstrumentKind::SetSquare => {
                self.straight_scale(instrument, scale, [along, -across], 0.1..0.86);
                self.straight_scale(instrument, scale, [-across, along], 0.1..0.86);
            }
            InstrumentKind::Protractor => self.protractor(instrument),
            InstrumentKind::Compass => self.compass(instrument, scale, pixel),
        }
        let origin = Rect::around(self.view.to_screen(instrument.origin), 2.5 * self.appearance.scale);
        self.push(DrawCommand::Boxes {
            rects: vec![origin],
            radius: origin.size().x,
            fill: None,
            edge: self.theme().accent,
            edge_width: self.appearance.scale,
        });
        let shows_handles = self.viewer != Viewer::Audience;
        for (part, at) in instrument.handles(pixel).into_iter().filter(|_| shows_handles) {
            let icon = match part {
                InstrumentPart::Body | InstrumentPart::Edge(_) => Icon::Move,
                InstrumentPart::Turn | InstrumentPart::Arm => Icon::RotateCw,
                InstrumentPart::Resize => Icon::MoveHorizontal,
                InstrumentPart::Close => Icon::X,
                InstrumentPart::Pencil => Icon::Pencil,
            };
            self.stamp(Stamp::Button(icon.unicode()), self.view.to_screen(at));
        }
    }

    /// Draws a scale from the origin in the first direction, with ticks that point in the second. It has numbers within
    /// the `numbered` fractions of its length.
    fn straight_scale(
        &mut self,
        instrument: Instrument,
        scale: Scale,
        [along, inward]: [DVec2; 2],
        numbered: std::ops::Range<f64>,
    ) {
        let start = self.view.to_screen(instrument.origin);
        let step = along * scale.tick * self.view.zoom;
        let count = instrument.size * (numbered.end + 0.08).min(1.0) / scale.tick;
        if !(0.0..=MAX_TICKS).contains(&count) || scale.ticks_per_number < 1 {
            return;
        }
        let Some([first, last]) = polyline::stretch_within(
            start,
            start + step * count,
            Rect::at(DVec2::ZERO, self.size).inflated(NUMBER_DEPTH * self.appearance.scale),
        ) else {
            return;
        };
        let mut ticks = Vec::new();
        for index in (first * count).ceil() as i64..=(last * count + 1e-9) as i64 {
            let at = start + step * index as f64;
            let length = index as f64 * scale.tick;
            let has_number = index % scale.ticks_per_number == 0;
            ticks.push(self.tick(
                at,
                inward,
                if has_number { 2 } else { usize::from(2 * index % scale.ticks_per_number == 0) },
            ));
            if has_number && numbered.contains(&(length / instrument.size)) {
                self.stamp(
                    Stamp::Number(scale.number(length)),
                    at + inward * NUMBER_DEPTH * self.appearance.scale,
                );
            }
        }
        self.push(DrawCommand::Polygons { polygons: ticks, color: self.theme().text });
    }

    fn tick(&self, at: DVec2, inward: DVec2, rank: usize) -> Polyline {
        let [length, side] =
            [inward * TICK_LENGTHS[rank], inward.perp() * 0.45].map(|offset| offset * self.appearance.scale);
        vec![at - side, at + side, at + side + length, at - side + length]
    }

    fn protractor(&mut self, protractor: Instrument) {
        let radius = protractor.size * self.view.zoom / self.appearance.scale;
        let centre = self.view.to_screen(protractor.origin);
        let degrees_per_number = if radius < 190.0 { 30 } else { 10 };
        let mut ticks = Vec::new();
        for degrees in (0..=180).step_by(if radius < 150.0 { 5 } else { 1 }) {
            let outward = DVec2::from_angle(protractor.angle - f64::from(degrees).to_radians());
            let at = centre + outward * radius * self.appearance.scale;
            ticks.push(self.tick(
                at,
                -outward,
                usize::from(degrees % 5 == 0) + usize::from(degrees % 10 == 0),
            ));
            if degrees % degrees_per_number == 0 && degrees % 180 != 0 {
                self.stamp(
                    Stamp::Number(degrees.to_string()),
                    at - outward * NUMBER_DEPTH * self.appearance.scale,
                );
            }
            // The inner scale runs the other way.
            if degrees % 30 == 0 && degrees % 90 != 0 && radius >= 150.0 {
                self.stamp(
                    Stamp::Number((180 - degrees).to_string()),
                    at - outward * 2.0 * NUMBER_DEPTH * self.appearance.scale,
                );
            }
        }
        self.push(DrawCommand::Polygons { polygons: ticks, color: self.theme().text });
        self.line(protractor.arm_line(), self.theme().accent, 1.25);
        let beside_arm = protractor.to_board(DVec2::from_angle(-protractor.arm - 0.2) * 1.3);
        self.reading(describe_angle(protractor.arm), self.view.to_screen(beside_arm));
    }

    fn compass(&mut self, compass: Instrument, scale: Scale, pixel: f64) {
        let [needle, hinge, pencil] = compass.legs(pixel);
        for (tip, color) in [(needle, self.theme().muted), (pencil, self.theme().accent)] {
            let shoulder = tip.move_towards(hinge, 22.0 * pixel);
            let side = (hinge - tip).normalize_or_zero().perp() * 3.5 * pixel;
            let leg = self.on_screen([tip, shoulder + side, hinge + side, hinge - side, shoulder - side]);
            self.push(DrawCommand::Polygons { polygons: vec![leg], color });
        }
        let below =
            needle.midpoint(pencil) + (needle.midpoint(pencil) - hinge).normalize_or_zero() * 24.0 * pixel;
        self.stamp(Stamp::Number(scale.describe(compass.size)), self.view.to_screen(below));
    }

    /// The shade is four boxes round a square with a round hole, since boxes are much quicker to draw than a large path.
    fn spotlight(&mut self, centre: DVec2, radius: f64) {
        let color = Color::BLACK.with_alpha(if self.viewer == Viewer::TeacherAlone { 90 } else { 200 });
        let square = Rect::around(centre.round(), radius.ceil() + 1.0);
        let Rect { min, max } = square.union(Rect::at(DVec2::ZERO, self.size));
        for (from, to) in [
            (min, max.with_y(square.min.y)),
            (min.with_y(square.max.y), max),
            (min.with_y(square.min.y), square.corners()[3]),
            (square.corners()[1], max.with_y(square.max.y)),
        ] {
            self.fill(Rect { min: from, max: to }, color);
        }
        let hole = (0..96)
            .map(|step| centre + DVec2::from_angle(PI - TAU * f64::from(step) / 96.0) * radius)
            .collect();
        self.push(DrawCommand::Polygons { polygons: vec![square.corners().into(), hole], color });
    }

    fn curtain(&mut self, top: f64) {
        let color = if self.viewer == Viewer::TeacherAlone { CURTAIN.with_alpha(120) } else { CURTAIN };
        self.fill(Rect { min: DVec2::Y * top.round(), max: self.size }, color);
        if self.viewer != Viewer::Audience {
            self.stamp(
                Stamp::Button(Icon::ChevronsUpDown.unicode()),
                dvec2(self.size.x / 2.0, top + 22.0 * self.appearance.scale),
            );
        }
    }

    /// Fills a part of the window.
    pub fn fill(&mut self, area: Rect, color: Color) {
        if area.size().min_element() > 0.0 {
            self.push(DrawCommand::Boxes {
                rects: vec![area],
                radius: 0.0,
                fill: Some(color),
                edge: color.with_alpha(0),
                edge_width: 0.0,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_damaged_scale_is_left_out() {
        let size = dvec2(800.0, 600.0);
        let ruler = Instrument::new(InstrumentKind::Ruler, size / 2.0, 1.0);
        let has_numbers = |tick: f64, ticks_per_number: i64| {
            let scale = json!({ "unit": "inch", "unit_length": 96, "tick": tick, "ticks_per_number": ticks_per_number });
            let instruments = vec![(ruler, serde_json::from_value(scale).unwrap())];
            let view = View { origin: DVec2::ZERO, zoom: 1.0 };
            let mut painter = AidPainter::new(Appearance::PRINT, view, size, Viewer::Audience);
            painter.draw(&ShownAids { instruments, pixel: 1.0, ..ShownAids::default() });
            painter.finish().iter().any(|mark| matches!(mark, Mark::Stamp(Stamp::Number(_), _)))
        };
        assert!(has_numbers(9.6, 10));
        assert!(!has_numbers(9.6, 0));
        assert!(!has_numbers(1e-12, 10));
    }
}
