//! What each person tells the others about themselves. None of it is stored. `web/types.d.ts` has the same fields.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Role;
use crate::aids::LaserPoint;
use crate::geometry::Rect;
use crate::ink::{InkPoint, decimal_step, rounded};
use crate::model::{Id, LiveStroke, StrokeStyle};

pub const MAX_PRESENCE_BYTES: usize = 16 << 10;
const MAX_NAME_CHARACTERS: usize = 40;
const MAX_LASER_POINTS: usize = 32;
/// A server may skip some states, so each repeats this many points that will not move again.
const REPEATED_POINTS: usize = 40;
const MAX_INK_POINTS: usize = 160;
/// Nothing on a board is further from its origin.
const MAX_DISTANCE: f64 = 1e11;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Presence {
    pub name: String,
    /// The server fills in the role and the person, whatever the client has put there.
    pub role: Role,
    pub person: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<DVec2>,
    /// The top left and bottom right of what they see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<[DVec2; 2]>,
    /// This goes up each time that they bring everyone to their view.
    pub summons: u32,
    /// The x, y and strength of each point of the laser's trail, and whether it is joined to the one before.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub laser: Vec<(f64, f64, f64, bool)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ink: Option<LiveInk>,
    /// The top edge of their curtain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub curtain: Option<f64>,
    /// The centre and the radius of their spotlight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spotlight: Option<(DVec2, f64)>,
    /// The items that a browser has in view, and needs drawings of.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wants: Vec<Id>,
}

/// The end of a stroke that is being drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LiveInk {
    pub id: Id,
    #[serde(flatten)]
    pub style: StrokeStyle,
    pub origin: DVec2,
    /// The index in the stroke of the first of `points`. Those before it will not move again.
    pub first: usize,
    /// The x and y from the origin, and the pressure.
    pub points: Vec<[f64; 3]>,
}

impl LiveInk {
    pub fn of(stroke: &LiveStroke) -> Self {
        let (template, style) = (stroke.template(), stroke.style());
        let first = stroke.settled().len().saturating_sub(REPEATED_POINTS);
        let decimals = decimal_step(style.width / 50.0);
        let row = |InkPoint { position, pressure, .. }| {
            [rounded(position.x, decimals), rounded(position.y, decimals), rounded(pressure, 2)]
        };
        let points = stroke.settled()[first..].iter().copied().chain(stroke.tail(true));
        let points = points.take(MAX_INK_POINTS).map(row).collect();
        Self { id: template.id, style, origin: template.placement.translation, first, points }
    }

    fn is_valid(&self) -> bool {
        let is_valid_point =
            |&[x, y, pressure]: &[f64; 3]| is_on_board(DVec2::new(x, y)) && (0.0..=1.0).contains(&pressure);
        (1.0 / MAX_DISTANCE..MAX_DISTANCE).contains(&self.style.width)
            && is_on_board(self.origin)
            && (1..=MAX_INK_POINTS).contains(&self.points.len())
            && self.points.iter().all(is_valid_point)
    }
}

impl Presence {
    /// Reads another person's presence, and leaves out whatever could not be shown.
    pub(super) fn read(json: &str) -> Option<Self> {
        let sent: Self =
            serde_json::from_str(Some(json).filter(|json| json.len() <= MAX_PRESENCE_BYTES)?).ok()?;
        let is_view = |&[min, max]: &[DVec2; 2]| is_on_board(min) && is_on_board(max) && min.cmplt(max).all();
        let is_laser_point = |&(x, y, strength, _): &(f64, f64, f64, bool)| {
            is_on_board(DVec2::new(x, y)) && (0.0..=1.0).contains(&strength)
        };
        Some(Self {
            name: sent
                .name
                .trim()
                .chars()
                .filter(|letter| !letter.is_control())
                .take(MAX_NAME_CHARACTERS)
                .collect(),
            cursor: sent.cursor.filter(|&cursor| is_on_board(cursor)),
            view: sent.view.filter(is_view),
            laser: sent.laser.into_iter().filter(is_laser_point).take(2 * MAX_LASER_POINTS).collect(),
            ink: sent.ink.filter(LiveInk::is_valid),
            curtain: sent.curtain.filter(|top| top.abs() < MAX_DISTANCE),
            spotlight: sent
                .spotlight
                .filter(|&(centre, radius)| is_on_board(centre) && (0.0..MAX_DISTANCE).contains(&radius)),
            ..sent
        })
    }

    /// Returns what the others are shown of a person with this role. A viewer puts nothing on anyone's screen but a name.
    pub(super) fn shown_as(self, role: Role, person: &str) -> Self {
        let stamped = Self { role, person: person.into(), ..self };
        match role {
            Role::Host => stamped,
            Role::Editor => Self { curtain: None, spotlight: None, ..stamped },
            Role::Viewer => {
                Self { name: stamped.name, person: stamped.person, wants: stamped.wants, ..Self::default() }
            }
        }
    }

    pub fn area_in_view(&self) -> Option<Rect> {
        self.view.map(|[min, max]| Rect { min, max })
    }

    pub fn laser_points(&self) -> impl Iterator<Item = LaserPoint> {
        self.laser.iter().enumerate().map(|(index, &(x, y, strength, continues))| LaserPoint {
            position: DVec2::new(x, y),
            strength,
            continues: continues && index > 0,
        })
    }

    /// Sets the laser to some of a trail's points, which include the ends of each of its lines.
    pub fn set_laser(&mut self, trail: &[LaserPoint]) {
        let step = trail.len().div_ceil(MAX_LASER_POINTS);
        let is_kept = |&(index, point): &(usize, &LaserPoint)| {
            index % step == 0 || !point.continues || trail.get(index + 1).is_none_or(|next| !next.continues)
        };
        let row = |(_, point): (usize, &LaserPoint)| {
            (point.position.x, point.position.y, rounded(point.strength, 2), point.continues)
        };
        self.laser = trail.iter().enumerate().filter(is_kept).take(2 * MAX_LASER_POINTS).map(row).collect();
    }
}

fn is_on_board(point: DVec2) -> bool {
    point.abs().max_element() < MAX_DISTANCE
}
