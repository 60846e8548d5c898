use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::contacts::Contacts;
use super::selection::Selection;
use super::tools::{Gesture, Sample};
use super::touch::Fingers;
use super::workspace::Workspace;
use super::{Adornments, Command, LayerEdit, ToolSettings};
use crate::geometry::{View, polyline};
use crate::media::Asset;
use crate::model::{Board, Color, Figure, Id, IdSource, Item, Layer, LiveStroke, StyleProperty};
use crate::motion::{Camera, TimedState};
use crate::render::DragPreview;
use crate::settings::{Setting, Settings};

const LONG_PRESS_SECONDS: f64 = 0.6;
/// Within this many pixels of the window's edge a drag scrolls, at up to this many pixels a second.
const EDGE: f64 = 24.0;
const EDGE_SPEED: f64 = 700.0;
/// Past this many selected items, only the frame round them all is shown.
const MAX_OUTLINES: usize = 300;

/// All that the interface can ask of the editor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Command(Command),
    /// Restyles the selection, or else the pen. A run of these is one step, up to the `last`.
    StyleProperty {
        to: StyleProperty,
        last: bool,
    },
    RememberColor(Color),
    /// Keeps the pen in hand as this preset.
    SavePreset(usize),
    Layers(LayerEdit),
    Set(Setting),
    CentreOn(DVec2),
    Jump(View),
    Fly(View),
    /// Counting from 0.
    GoToPage(usize),
    /// Swaps this slide with the next.
    PostponeSlide(usize),
    /// Flies to an item's text.
    Reveal(Id),
    /// An image, and its size in pixels.
    Place(Asset, DVec2),
    /// The clipboard's text.
    Paste(String),
    /// Sets `view_only`.
    ViewOnly(bool),
    Resize(DVec2),
}

/// Something that the editor wants the user to see.
#[derive(Clone, Debug, PartialEq)]
pub enum EditorEvent {
    Say(String),
    ContextMenu(DVec2),
}

#[derive(Debug)]
pub struct Editor {
    pub space: Workspace,
    pub kit: ToolSettings,
    /// The board may be looked at and copied from, but not changed.
    pub view_only: bool,
    pub(super) gesture: TimedState<Gesture>,
    pub(super) contacts: Contacts,
    pub(super) fingers: Fingers,
    /// The newest sample from the device that is in charge.
    pub(super) latest: Sample,
    pub(super) copied_style: Vec<StyleProperty>,
    pub(super) remarks: Vec<EditorEvent>,
}

impl Editor {
    /// `epoch` is the time of day at time stamp zero, in milliseconds since 1970.
    pub fn new(viewport: DVec2, settings: Settings, kit: ToolSettings, id_seed: u64, epoch: i64) -> Self {
        let mut camera = Camera::new(viewport);
        camera.reduced_motion = settings.reduced_motion;
        let (board, selection, ids) = (Board::default(), Selection::default(), IdSource::seeded(id_seed));
        let mut latest = Sample::default();
        latest.pointer.position = viewport / 2.0;
        Self {
            space: Workspace {
                board,
                camera,
                selection,
                settings,
                layer: Layer::FIRST,
                typing: None,
                cropping: None,
                laser: Default::default(),
                ids,
                epoch,
            },
            kit,
            view_only: false,
            gesture: TimedState::default(),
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
            Gesture::Drawing(drawing) => drawing.tick(&mut self.space, dt),
            Gesture::Pressed(_) if held >= LONG_PRESS_SECONDS => {
                self.gesture.enter(Gesture::Idle);
                self.ask_for_context_menu();
            }
            gesture if gesture.scrolls() => self.scroll_at_edge(dt),
            _ => {}
        }
        self.space.laser.step(dt, matches!(self.gesture.state, Gesture::Beaming));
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
        !self.is_busy() && self.space.camera.is_resting() && self.space.laser.is_gone()
    }

    pub fn is_busy(&self) -> bool {
        !matches!(self.gesture.state, Gesture::Idle)
    }

    /// Ends any gesture or typing, and keeps its work.
    pub fn interrupt(&mut self) {
        self.gesture.enter(Gesture::Idle).finish(&mut self.space, None);
        self.stop_typing();
        self.space.board.commit();
    }

    pub fn take_remarks(&mut self) -> Vec<EditorEvent> {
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

    pub fn lift(&self) -> Option<DragPreview> {
        if let Gesture::Transforming(transforming) = &self.gesture.state {
            Some(transforming.lift.clone())
        } else {
            None
        }
    }

    /// The live stroke, unless a shape shows in its place.
    pub fn wet_stroke(&self) -> Option<&LiveStroke> {
        self.live_stroke()
            .filter(|_| !matches!(&self.gesture.state, Gesture::Drawing(drawing) if drawing.shape.is_some()))
    }

    pub fn adornments(&self, view: View) -> Adornments {
        let (mut adornments, selection) = (Adornments::default(), &self.space.selection);
        adornments.laser = self.space.laser.sparks();
        self.adorn_typing(&mut adornments);
        if !self.gesture.state.adorn(&self.space, view, &mut adornments) {
            return adornments;
        }
        if !self.view_only && !matches!(self.gesture.state, Gesture::Enclosing(_)) {
            adornments.handles = self.space.handles(view);
        }
        adornments.frame = self.space.shows_frame().then(|| selection.frame().corners(view));
        if let Some(item) = selection.sole().filter(|item| self.space.cropping == Some(item.id))
            && let Some(Figure::Image(image)) = item.figure()
        {
            adornments
                .targets
                .push(item.geometry().to_board(polyline::closed(image.uncropped().corners().into())));
        }
        if selection.items().len() <= MAX_OUTLINES && selection.has_units(2) && selection.frame().is_upright()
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
        if let Gesture::Connecting(connecting) = &mut self.gesture.state
            && connecting.release(&self.space)
        {
            return;
        }
        let is_double_click = self.is_double_click();
        self.gesture.enter(Gesture::Idle).finish(&mut self.space, Some(at));
        if is_double_click {
            self.double_click();
        }
        self.put_away_single_use_tool();
    }

    pub(super) fn say(&mut self, what: impl Into<String>) {
        self.remarks.push(EditorEvent::Say(what.into()));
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
