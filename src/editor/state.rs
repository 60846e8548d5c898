//! What tools and commands work on, apart from the document.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;

use super::large_edit::LargeEdit;
use super::preview::Preview;
use super::sample::Sample;
use super::text_editor::TextEditor;
use super::{
    EditorEvent, Mistake, PdfSelection, PlacedLink, Selection, SidePanels, TeachingAids, Tool, ToolSettings,
};
use crate::aids::{LaserPoint, LaserTrail, Scale, ShownAids};
use crate::geometry::{Rect, View};
use crate::ink::Sweep;
use crate::input::Modifiers;
use crate::model::{Board, ColorRole, Id, IdSource, Item, Layer, Scene, StyleProperty};
use crate::motion::Camera;
use crate::settings::{Paper, Settings};
use crate::text::Buffer;

/// A click picks ink that is within this many pixels.
const PICK_RADIUS: f64 = 6.0;
/// The bars at the top and the bottom of the window take this many pixels.
const BAR_ROOM: f64 = 64.0;

#[derive(Debug)]
pub struct EditorState {
    pub camera: Camera,
    pub selection: Selection,
    pub settings: Settings,
    pub tools: ToolSettings,
    /// The board may be looked at and copied from, but not changed.
    pub view_only: bool,
    /// An input log from before version 3 is being played, and must give the board that it gave then. Typing
    /// knows no styles within a text, no Markdown and no tab stops, and pages behave as they did.
    pub replays_old_log: bool,
    pub copied_style: Vec<StyleProperty>,
    pub side_panels: SidePanels,
    pub aids: TeachingAids,
    pub(super) preview: Preview,
    pub(super) large_edit: Option<LargeEdit>,
    /// The layer that new items go on.
    pub(super) active_layer: Id,
    pub(super) text: Option<TextEditor>,
    /// The image whose handles crop it, for as long as it alone is selected.
    pub(super) cropping: Option<Id>,
    /// The item that an arrow is being drawn from by keyboard.
    pub(super) arrow_start: Option<Id>,
    /// The corners of the words that a search has found. They show until the next edit or Escape.
    pub(super) matches: Vec<[DVec2; 4]>,
    /// The link that was clicked. It shows until the next press or edit.
    pub(super) clicked_link: Option<PlacedLink>,
    /// The selected text of a PDF. It stays until the next press, edit or Escape.
    pub(super) pdf_selection: Option<PdfSelection>,
    /// The colour that the next press sets, to the one that is under it.
    pub(super) eyedropper: Option<ColorRole>,
    pub(super) laser: LaserTrail,
    /// The newest sample from the device that is in control.
    pub(super) pointer: Sample,
    /// The time stamp of the input or command that is being handled.
    pub(super) now: Duration,
    /// The time of day at time stamp zero, in milliseconds since 1970.
    pub(super) start_time: i64,
    pub(super) ids: IdSource,
    pub(super) events: Vec<EditorEvent>,
}

impl EditorState {
    /// `viewport` is the window's size in logical pixels.
    pub fn new(
        viewport: DVec2,
        settings: Settings,
        tools: ToolSettings,
        ids: IdSource,
        start_time: i64,
    ) -> Self {
        let mut camera = Camera::new(viewport);
        camera.reduced_motion = settings.reduced_motion;
        let mut pointer = Sample::default();
        pointer.pointer.position = viewport / 2.0;
        Self {
            camera,
            selection: Selection::default(),
            settings,
            tools,
            view_only: false,
            replays_old_log: false,
            copied_style: Vec::new(),
            side_panels: SidePanels::default(),
            aids: TeachingAids::default(),
            preview: Preview::new(&Board::default()),
            large_edit: None,
            active_layer: Layer::FIRST,
            text: None,
            cropping: None,
            arrow_start: None,
            matches: Vec::new(),
            clicked_link: None,
            pdf_selection: None,
            eyedropper: None,
            laser: LaserTrail::default(),
            pointer,
            now: Duration::ZERO,
            start_time,
            ids,
            events: Vec::new(),
        }
    }

    /// Returns the board as it is shown, including the preview of any gesture.
    pub fn scene(&self) -> &Scene {
        self.preview.scene()
    }

    /// Returns the board's pattern, or the one in the settings if it has none.
    pub fn pattern(&self) -> Paper {
        self.scene().layers().pattern().unwrap_or(self.settings.paper)
    }

    pub fn active_layer(&self) -> &Layer {
        self.scene().layers().get(self.active_layer)
    }

    /// Returns the item whose text is being edited, with the text as it is so far.
    pub fn typed_item(&self) -> Option<&Arc<Item>> {
        self.text.as_ref().map(TextEditor::item)
    }

    /// Returns the text that is being typed, with its caret.
    pub fn typed_text(&self) -> Option<&Buffer> {
        self.text.as_ref().map(TextEditor::buffer)
    }

    pub fn pdf_selection(&self) -> Option<&PdfSelection> {
        self.pdf_selection.as_ref()
    }

    pub fn is_typing_rich_text(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.is_rich)
    }

    /// Returns whether the source of a formula or a plot is being typed.
    pub fn is_editing_source(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.source_box().is_some())
    }

    /// Returns what is wrong with the formula or function that is being typed, and where on the board it is being typed.
    pub fn mistake(&self) -> Option<(Mistake, Rect)> {
        let text = self.text.as_ref()?;
        let area = text.source_box().map_or(Rect::enclosing(text.caret()?), |source_box| source_box.bounds);
        Some((text.mistake()?.0, area))
    }

    /// Returns the pointer's position in the window.
    pub fn pointer_position(&self) -> DVec2 {
        self.pointer.pixel()
    }

    pub fn laser_points(&self) -> Vec<LaserPoint> {
        self.laser.points()
    }

    pub fn toast(&mut self, message: String) {
        self.events.push(EditorEvent::Toast(message));
    }

    /// Returns the scale that instruments measure in at a point on the board.
    pub fn scale_at(&self, point: DVec2) -> Scale {
        Scale::at(point, self.tools.unit, self.scene(), self.pixel_size())
    }

    /// Returns the aids as `view` shows them, with the `reading` of any gesture.
    pub fn shown_aids(&self, view: View, reading: Option<(DVec2, String)>) -> ShownAids {
        let instruments = self.aids.instruments().iter();
        ShownAids {
            instruments: instruments
                .map(|&instrument| (instrument, self.scale_at(instrument.origin)))
                .collect(),
            reading,
            spotlight: self.aids.spotlight.map(|centre| view.to_board(centre)),
            curtain_top: self.aids.curtain.map(|top| view.to_board(self.camera.viewport() * top).y),
            pixel: 1.0 / view.zoom,
        }
    }

    /// Returns the modifier keys that the style panel has switches for, since they mean something to the tool.
    pub fn usable_modifiers(&self) -> Modifiers {
        let [shift, ctrl, alt] = match self.tools.tool {
            _ if self.text.is_some() => [false; 3],
            Tool::Select => [!self.selection.is_empty(); 3],
            Tool::Line | Tool::Arrow => [true, true, false],
            tool if tool.shape_kind().is_some() => [true; 3],
            _ => [
                self.tools.pen().is_some(),
                self.tools.pen().is_some() && !self.aids.instruments().is_empty(),
                false,
            ],
        };
        Modifiers { shift, ctrl, alt }
    }

    /// Returns the modifier keys that those switches hold down. They hold them only for the tool that they were set for.
    pub fn latched_modifiers(&self) -> Modifiers {
        let (usable, latched) = (self.usable_modifiers(), self.tools.latched());
        Modifiers {
            shift: usable.shift && latched.shift,
            ctrl: usable.ctrl && latched.ctrl,
            alt: usable.alt && latched.alt,
        }
    }

    /// Returns the frontmost item under a pixel that passes `filter`, preferring a hit to a near miss.
    pub fn pick(&self, pixel: DVec2, filter: impl Fn(&Item) -> bool) -> Option<&Arc<Item>> {
        let view = self.camera.view();
        // Testing from the front stops early, however many items lie on top of each other.
        let frontmost = |radius| {
            let sweep = Sweep { from: pixel, to: pixel, radius };
            let near = self.scene().visible_in([view.rect_to_board(sweep.bounds())]);
            near.into_iter().rfind(|item| filter(item) && item.geometry().touches(view, sweep))
        };
        [1.0, PICK_RADIUS].into_iter().find_map(frontmost)
    }

    /// Returns the visible items that a sweep across the window touches and that pass `filter`, back to front.
    pub(super) fn touched_by(&self, sweep: Sweep, filter: impl Fn(&Item) -> bool) -> Vec<&Arc<Item>> {
        let scene = self.scene();
        let view = self.camera.view();
        let near = scene.intersecting(view.rect_to_board(sweep.bounds())).into_iter();
        scene.in_paint_order(
            near.filter(|item| {
                scene.is_visible(item) && filter(item) && item.geometry().touches(view, sweep)
            }),
        )
    }

    pub(super) fn is_behind_curtain(&self, pixel: DVec2) -> bool {
        self.aids.curtain.is_some_and(|top| pixel.y >= top * self.camera.viewport().y)
    }

    /// Returns where on the board a sample points.
    pub(super) fn to_board(&self, sample: Sample) -> DVec2 {
        self.camera.view().to_board(sample.pixel())
    }

    /// Returns the size of a logical pixel in board units.
    pub(super) fn pixel_size(&self) -> f64 {
        1.0 / self.camera.view().zoom
    }

    /// Returns `text` with spaces for its tabs, if that is how they are typed.
    pub(super) fn with_tabs_as_typed(&self, text: &str) -> String {
        text.replace('\t', if self.replays_old_log { "    " } else { "\t" })
    }

    /// Converts a time stamp to milliseconds since 1970.
    pub fn time_of_day(&self, at: Duration) -> i64 {
        self.start_time.saturating_add(at.as_millis() as i64)
    }

    /// Switches to the select tool if anything is selected, since no other tool can work on a selection.
    pub(super) fn activate_selection(&mut self) {
        if !self.selection.is_empty() && self.tools.tool != Tool::Lasso {
            self.tools.tool = Tool::Select;
        }
    }

    /// Flies to `bounds` unless they are in view and clear of the panels.
    pub(super) fn bring_clear_of_panels(&mut self, bounds: Rect) {
        let size = self.camera.viewport();
        let min = DVec2::new(self.side_panels.left, self.camera.top_inset + BAR_ROOM).min(size / 3.0);
        let clear = Rect { min, max: size - DVec2::new(self.side_panels.right, BAR_ROOM).min(size / 4.0) };
        if !self.camera.view().rect_to_board(clear).encloses(bounds) {
            let zoom = self.camera.view().zoom.min(0.95 * (clear.size() / bounds.size()).min_element());
            self.camera.fly_to(View::pinned(bounds.centre(), clear.centre(), zoom));
        }
    }

    /// Flies to `bounds` unless they are in view.
    pub(super) fn bring_into_view(&mut self, bounds: Rect) {
        let camera = &mut self.camera;
        if !camera.visible().encloses(bounds) {
            let zoom = camera.view().zoom.min(camera.fitting(bounds).zoom);
            camera.fly_to(camera.centred_on(bounds.centre(), zoom));
        }
    }
}
