use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Finish, Kind, TextArea, Words, are_sound, is_even};
use crate::board::{Id, Restyle};
use crate::geometry::{Polyline, Rect, polyline};

const ELBOW_RADIUS: f64 = 12.0;
/// A label wraps at this many times its font's size.
const LABEL_WIDTH: f64 = 12.0;
/// A line made curved gets a bend of this share of its length.
const BOW: f64 = 0.15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    #[default]
    Straight,
    Curved,
    Elbow,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Head {
    #[default]
    None,
    Arrow,
    Triangle,
    HollowTriangle,
    Dot,
    HollowDot,
    Diamond,
    HollowDiamond,
    Bar,
    CrowsFoot,
}

/// Ties a connector's end to an item.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub to: Id,
    /// The point that the end aims at, as fractions of the item's box.
    pub at: DVec2,
}

/// A line or an arrow. Pairs are its start and then its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Connector {
    /// As drawn: bound ends are at their items' outlines, and an elbow has all its corners.
    pub points: Polyline,
    #[serde(default)]
    pub route: Route,
    /// An elbow's segments were put where they are by hand, and stay there.
    #[serde(default)]
    pub pinned: bool,
    #[serde(default)]
    pub heads: [Head; 2],
    #[serde(default)]
    pub bindings: [Option<Binding>; 2],
    #[serde(flatten)]
    pub finish: Finish,
    #[serde(flatten)]
    pub label: Words,
    #[serde(default)]
    pub label_size: DVec2,
}

impl Connector {
    pub fn new(points: Polyline) -> Self {
        Self {
            points,
            route: Route::Straight,
            pinned: false,
            heads: [Head::None; 2],
            bindings: [None; 2],
            finish: Finish::default(),
            label: Words::label(),
            label_size: DVec2::ZERO,
        }
    }

    pub fn ends(&self) -> [DVec2; 2] {
        [self.points[0], self.points[self.points.len() - 1]]
    }

    pub fn head_length(&self) -> f64 {
        (9.0 + 2.5 * self.finish.width).min(polyline::length(&self.points) / 2.0)
    }

    /// Lays it afresh between its ends.
    pub fn set_route(&mut self, route: Route) {
        let [start, end] = self.ends();
        if self.route == Route::Elbow
            || route == Route::Elbow
            || (self.route == Route::Curved && route == Route::Straight && self.points.len() == 3)
        {
            self.points = vec![start, end];
        }
        if route == Route::Curved && self.points.len() == 2 {
            self.points.insert(1, start.midpoint(end) - (end - start).perp() * BOW);
        }
        (self.route, self.pinned) = (route, false);
    }
}

impl Kind for Connector {
    fn size(&self) -> Option<DVec2> {
        None
    }

    fn stretch(&mut self, by: DVec2) {
        self.points.iter_mut().for_each(|point| *point *= by);
        if is_even(by) {
            self.label.typography.font_size *= by.y;
            self.label_size *= by;
        }
    }

    fn contour(&self, tolerance: f64) -> Polyline {
        match self.route {
            Route::Straight => self.points.clone(),
            Route::Curved => polyline::curve_through(&self.points, tolerance),
            Route::Elbow => polyline::with_round_corners(&self.points, ELBOW_RADIUS, tolerance),
        }
    }

    fn is_solid(&self) -> bool {
        self.finish.fill.is_some()
    }

    fn reach(&self) -> f64 {
        self.finish.reach() + if self.heads == [Head::None; 2] { 0.0 } else { self.head_length() }
    }

    fn is_sound(&self) -> bool {
        let aims_well = self.bindings.iter().flatten().all(|binding| binding.at.abs().max_element() < 10.0);
        are_sound(&self.points) && self.finish.is_sound() && self.label_size.min_element() >= 0.0 && aims_well
    }

    fn words(&self) -> Option<(&Words, TextArea)> {
        let middle = match self.points.len() {
            count if self.route == Route::Curved && count % 2 == 1 => self.points[count / 2],
            0 => DVec2::ZERO,
            _ => {
                let line = self.contour(polyline::length(&self.points) / 1000.0);
                polyline::point_along(&line, polyline::length(&line) / 2.0)
            }
        };
        let wraps = self.label_size.x >= LABEL_WIDTH * self.label.typography.font_size * 0.999;
        Some((
            &self.label,
            TextArea { rect: Rect::centred(middle, self.label_size), wraps, is_centred: true },
        ))
    }

    fn edit_words(&mut self, edit: &dyn Fn(&mut Words)) {
        edit(&mut self.label);
        let (natural, widest) = (self.label.measure(None), LABEL_WIDTH * self.label.typography.font_size);
        self.label_size = if natural.x < widest { natural } else { self.label.measure(Some(widest)) };
    }

    fn vertices(&self) -> Polyline {
        self.points.clone()
    }

    fn styles(&self) -> Vec<Restyle> {
        let own =
            [Restyle::Route(self.route), Restyle::StartHead(self.heads[0]), Restyle::EndHead(self.heads[1])];
        self.finish.styles(self.is_solid()).into_iter().chain(own).collect()
    }

    fn restyle(&mut self, to: Restyle) {
        match to {
            Restyle::Route(route) if route != self.route => self.set_route(route),
            Restyle::StartHead(head) => self.heads[0] = head,
            Restyle::EndHead(head) => self.heads[1] = head,
            _ => self.finish.restyle(to, self.is_solid()),
        }
    }
}
