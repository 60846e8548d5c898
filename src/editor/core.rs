use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::contacts::Contacts;
use super::selection::Selection;
use super::tools::{Gesture, Sample};
use super::touch::Fingers;
use super::workspace::Workspace;
use super::{Adornments, Command, Kit, LayerEdit};
use crate::board::{Board, Color, IdSource, Item, Layer, LiveStroke, Restyle, Style};
use crate::geometry::View;
use crate::motion::{Camera, Staged};
use crate::render::Lift;
use crate::settings::{Setting, Settings};

const LONG_PRESS_SECONDS: f64 = 0.6;
/// Within this many pixels of the window's edge a drag scrolls, at up to this many pixels a second.
const EDGE: f64 = 24.0;
const EDGE_SPEED: f64 = 700.0;
/// Past this many selected items, only the frame round them all is shown.
const MOST_OUTLINES: usize = 300;

/// All that the interface can ask of the editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Command(Command),
    /// Restyles the selection, or else the pen. A run of these is one step, up to the `last`.
    Restyle {
        to: Restyle,
        last: bool,
    },
    RememberColor(Color),
    /// Keeps the pen in hand as this preset.
    SavePreset(usize),
    Layers(LayerEdit),
    Set(Setting),
    CentreOn(DVec2),
    Jump(View),
    /// The clipboard's text.
    Paste(String),
    Resize(DVec2),
}

/// Something that the editor wants the user to see.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    Say(String),
    ContextMenu(DVec2),
}

#[derive(Debug)]
pub struct Editor {
    pub space: Workspace,
    pub kit: Kit,
    /// The board may be looked at and copied from, but not changed.
    pub view_only: bool,
    pub(super) gesture: Staged<Gesture>,
    pub(super) contacts: Contacts,
    pub(super) fingers: Fingers,
    /// The newest sample from the device that is in charge.
    pub(super) latest: Sample,
    pub(super) copied_style: Vec<Restyle>,
    pub(super) remarks: Vec<Remark>,
}

impl Editor {
    /// `epoch` is the time of day at time stamp zero, in milliseconds since 1970.
    pub fn new(viewport: DVec2, settings: Settings, kit: Kit, id_seed: u64, epoch: i64) -> Self {
        let mut camera = Camera::new(viewport);
        camera.reduced_motion = settings.reduced_motion;
        let (board, selection, ids) = (Board::default(), Selection::default(), IdSource::seeded(id_seed));
        let mut latest = Sample::default();
        latest.pointer.position = viewport / 2.0;
        Self {
            space: Workspace { board, camera, selection, settings, layer: Layer::FIRST, ids, epoch },
            kit,
            view_only: false,
            gesture: Staged::default(),
            contacts: Contacts::default(),
            fingers: Fingers::default(),
            latest,
            copied_style: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// Takes up another board, and answers the one that was open.
    pub fn swap_board(&mut self, board: Board) -> Board {
        self.interrupt();
        self.space.selection = Selection::default();
        self.space.layer = board
            .scene()
            .layers()
            .all()
            .iter()
            .rfind(|layer| layer.is_editable())
            .map_or(Layer::FIRST, |layer| layer.id);
        std::mem::replace(&mut self.space.board, board)
    }

    /// One fixed step: tools and strokes, then the camera.
    pub fn tick(&mut self, dt: f64) {
        self.gesture.step(dt);
        let held = self.gesture.time_in_state();
        match &mut self.gesture.state {
            Gesture::Drawing(drawing) => drawing.stroke.settle(),
            Gesture::Pressed(_) if held >= LONG_PRESS_SECONDS => {
                self.gesture.enter(Gesture::Idle);
                self.ask_for_context_menu();
            }
            gesture if gesture.scrolls() => self.scroll_at_edge(dt),
            _ => {}
        }
        let view = self.space.camera.view();
        self.space.camera.step(dt);
        if self.gesture.state.scrolls() && self.space.camera.view() != view {
            self.follow(self.latest);
        }
    }

    /// Brings up to date what is only for show. Called once a frame, and changes no result.
    pub fn preview(&mut self) {
        if let Gesture::Enclosing(enclosing) = &mut self.gesture.state {
            enclosing.preview(&mut self.space);
        }
    }

    /// Whether a tick would change nothing.
    pub fn is_resting(&self) -> bool {
        !self.is_busy() && self.space.camera.is_resting()
    }

    pub fn is_busy(&self) -> bool {
        !matches!(self.gesture.state, Gesture::Idle)
    }

    /// Ends any gesture and keeps its work.
    pub fn interrupt(&mut self) {
        self.gesture.enter(Gesture::Idle).finish(&mut self.space, None);
        self.space.board.commit();
    }

    pub fn take_remarks(&mut self) -> Vec<Remark> {
        std::mem::take(&mut self.remarks)
    }

    pub fn pointer(&self) -> DVec2 {
        self.latest.pointer.position
    }

    pub fn selected(&self) -> &[Arc<Item>] {
        self.space.selection.items()
    }

    pub fn live_stroke(&self) -> Option<&LiveStroke> {
        if let Gesture::Drawing(drawing) = &self.gesture.state { Some(&drawing.stroke) } else { None }
    }

    pub fn lift(&self) -> Option<Lift> {
        if let Gesture::Transforming(transforming) = &self.gesture.state {
            Some(transforming.lift.clone())
        } else {
            None
        }
    }

    pub fn shown_style(&self) -> Option<Style> {
        self.selected()
            .last()
            .and_then(|item| {
                Some(Style {
                    width: item.ink()?.style.width_after(item.placement) / self.space.pixel(),
                    ..item.ink()?.style
                })
            })
            .or(self.kit.pen())
    }

    pub fn wet_stroke(&self) -> Option<&LiveStroke> {
        self.live_stroke()
    }

    pub fn adornments(&self, view: View) -> Adornments {
        let (mut adornments, selection) = (Adornments::default(), &self.space.selection);
        if let Gesture::Transforming(transforming) = &self.gesture.state {
            transforming.adorn(&self.space, view, &mut adornments);
            return adornments;
        }
        if let Gesture::Enclosing(enclosing) = &self.gesture.state {
            enclosing.adorn(&mut adornments);
        } else if !selection.is_empty() && !self.view_only {
            adornments.handles = selection.frame().handles(view);
        }
        adornments.frame = (!selection.is_empty()).then(|| selection.frame().corners(view));
        if selection.items().len() <= MOST_OUTLINES
            && selection.has_units(2)
            && selection.frame().is_upright()
        {
            adornments.outlines = selection.units().into_iter().map(|(_, bounds)| bounds).collect();
        }
        adornments
    }

    pub(super) fn follow(&mut self, sample: Sample) {
        self.latest = sample;
        if let Some(next) = self.gesture.state.follow(&mut self.space, sample) {
            self.gesture.enter(next);
        }
    }

    pub(super) fn release(&mut self, at: Duration) {
        self.gesture.enter(Gesture::Idle).finish(&mut self.space, Some(at));
    }

    pub(super) fn say(&mut self, what: impl Into<String>) {
        self.remarks.push(Remark::Say(what.into()));
    }

    fn scroll_at_edge(&mut self, dt: f64) {
        let (pointer, viewport) = (self.pointer(), self.space.camera.viewport());
        let depth = |inside: DVec2| ((EDGE - inside) / EDGE).clamp(DVec2::ZERO, DVec2::splat(2.0));
        let push = depth(pointer) - depth(viewport - pointer);
        if push != DVec2::ZERO {
            self.space.camera.drag_by(push * EDGE_SPEED * dt);
            self.follow(self.latest);
        }
    }
}
