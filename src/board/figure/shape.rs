use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use super::{Finish, Kind, TextArea, Words, are_sound, is_even};
use crate::board::Restyle;
use crate::geometry::polyline::{arc, closed, with_round_corners};
use crate::geometry::{Polyline, Rect};

const ROUNDED_RADIUS: f64 = 14.0;
const LABEL_PADDING: f64 = 5.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[default]
    Rectangle,
    Ellipse,
    Diamond,
    Triangle,
    Cylinder,
    /// Its corners, as fractions of the shape's size.
    Polygon(Polyline),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    #[serde(default)]
    pub form: Form,
    pub size: DVec2,
    /// Of its corners.
    #[serde(default)]
    pub radius: f64,
    #[serde(flatten)]
    pub finish: Finish,
    #[serde(flatten)]
    pub label: Words,
}

impl Shape {
    pub fn new(form: Form, size: DVec2) -> Self {
        Self { form, size, radius: 0.0, finish: Finish::default(), label: Words::label() }
    }

    /// The same style through other corners, and where its origin is among them.
    pub fn through(&self, corners: &[DVec2]) -> (Self, DVec2) {
        let bounds = Rect::enclosing(corners.iter().copied());
        let size = bounds.size().max(DVec2::splat(1e-6));
        let form = Form::Polygon(corners.iter().map(|corner| (corner - bounds.min) / size).collect());
        (Self { form, size, ..self.clone() }, bounds.min)
    }

    /// A line inside the contour: the near rim of a cylinder's top.
    pub fn detail(&self, tolerance: f64) -> Option<Polyline> {
        (self.form == Form::Cylinder).then(|| arc(self.rim(), self.rim(), [0.0, 0.5], tolerance))
    }

    /// The radii of a cylinder's top, which are also that top's centre.
    fn rim(&self) -> DVec2 {
        dvec2(self.size.x / 2.0, (self.size.x * 0.12).min(self.size.y * 0.2))
    }

    fn has_corners(&self) -> bool {
        !matches!(self.form, Form::Ellipse | Form::Cylinder)
    }

    fn label_rect(&self) -> Rect {
        let (size, middle) = (self.size, self.size / 2.0);
        let inside = match self.form {
            Form::Rectangle => Rect::at(DVec2::ZERO, size),
            Form::Ellipse | Form::Polygon(_) => Rect::centred(middle, size * FRAC_1_SQRT_2),
            Form::Diamond => Rect::centred(middle, size * dvec2(0.6, 0.5)),
            Form::Triangle => Rect::at(size * dvec2(0.25, 0.5), middle),
            Form::Cylinder => {
                Rect { min: dvec2(0.0, 2.0 * self.rim().y), max: size - dvec2(0.0, self.rim().y / 2.0) }
            }
        };
        inside.inflated(-LABEL_PADDING.min(inside.size().min_element() / 8.0))
    }
}

impl Kind for Shape {
    fn size(&self) -> Option<DVec2> {
        Some(self.size)
    }

    fn stretch(&mut self, by: DVec2) {
        self.size *= by;
        if is_even(by) {
            self.label.typography.font_size *= by.y;
        }
    }

    fn contour(&self, tolerance: f64) -> Polyline {
        let (middle, rim) = (self.size / 2.0, self.rim());
        let fractions: &[DVec2] = match &self.form {
            Form::Rectangle => &[DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y],
            Form::Diamond => &[dvec2(0.5, 0.0), dvec2(1.0, 0.5), dvec2(0.5, 1.0), dvec2(0.0, 0.5)],
            Form::Triangle => &[dvec2(0.5, 0.0), DVec2::ONE, DVec2::Y],
            Form::Polygon(corners) => corners,
            Form::Ellipse => return closed(arc(middle, middle, [0.0, 1.0], tolerance)),
            Form::Cylinder => {
                let foot = dvec2(rim.x, self.size.y - rim.y);
                return closed(
                    [arc(rim, rim, [0.5, 1.0], tolerance), arc(foot, rim, [0.0, 0.5], tolerance)].concat(),
                );
            }
        };
        let corners = closed(fractions.iter().map(|fraction| fraction * self.size).collect());
        with_round_corners(&corners, self.radius.min(self.size.min_element() / 4.0), tolerance)
    }

    fn is_solid(&self) -> bool {
        self.finish.fill.is_some() || !self.label.text.is_empty()
    }

    fn reach(&self) -> f64 {
        self.finish.reach()
    }

    fn is_sound(&self) -> bool {
        self.finish.is_sound()
            && self.radius >= 0.0
            && !matches!(&self.form, Form::Polygon(corners) if !are_sound(corners))
    }

    fn words(&self) -> Option<(&Words, TextArea)> {
        Some((&self.label, TextArea { rect: self.label_rect(), wraps: true, is_centred: true }))
    }

    fn edit_words(&mut self, edit: &dyn Fn(&mut Words)) {
        edit(&mut self.label);
        if self.label.text.is_empty() {
            return;
        }
        let needed = self.label.measure(Some(self.label_rect().size().x)).y;
        // The label's share of the height changes a little as the shape grows.
        for _ in 0..3 {
            self.size.y = (self.size.y * (needed / self.label_rect().size().y)).max(self.size.y);
        }
    }

    fn vertices(&self) -> Polyline {
        let Form::Polygon(corners) = &self.form else { return Vec::new() };
        corners.iter().map(|corner| corner * self.size).collect()
    }

    fn styles(&self) -> Vec<Restyle> {
        let corners = self.has_corners().then_some(Restyle::Rounded(self.radius > 0.0));
        self.finish.styles(true).into_iter().chain(corners).collect()
    }

    fn restyle(&mut self, to: Restyle) {
        match to {
            Restyle::Rounded(rounded) if self.has_corners() => {
                self.radius = if rounded { ROUNDED_RADIUS } else { 0.0 }
            }
            _ => self.finish.restyle(to, true),
        }
    }
}
