//! Carries out orders and commands.

use std::sync::Arc;
use std::time::Duration;

use glam::{DAffine2, DVec2, I8Vec2};

use super::contacts::ZOOM_PER_NOTCH;
use super::selection::{Selection, grouped_with};
use super::tools::Gesture;
use super::{Command, Edit, Editor, Order, Panel, Tool, Viewing};
use crate::board::{Board, Change, Item, Restyle, Scene};
use crate::formats::json;
use crate::geometry::{Grid, Rect, View};

/// In pixels.
const DUPLICATE_OFFSET: f64 = 16.0;
/// Fitting a dot should not fill the window with it.
const SMALLEST_FITTED_NIBS: f64 = 20.0;
const FIGURE_NIB: f64 = 16.0;
const NIBS_LOOKED_AT: usize = 100;

impl Editor {
    pub fn obey(&mut self, at: Duration, order: Order) {
        let keeps_gesture = matches!(
            order,
            Order::Resize(_)
                | Order::Jump(_)
                | Order::Set(_)
                | Order::Restyle { .. }
                | Order::Command(Command::View(_) | Command::Edit(Edit::Cancel))
        );
        let was_drawing = self.live_stroke().is_some();
        if !keeps_gesture {
            self.interrupt();
        }
        match order {
            // It has ended the stroke. Only Escape takes away ink that is still under the pen.
            Order::Command(Command::Edit(Edit::Undo)) if was_drawing => {}
            Order::Command(command) => self.run(at, command),
            Order::Restyle { to, last } => self.restyle(to, last),
            Order::RememberColor(color) => self.kit.remember(color),
            Order::SavePreset(number) => {
                if let (Some(pen), Some(preset)) = (self.kit.pen(), self.kit.presets.get_mut(number)) {
                    *preset = pen;
                    self.say(format!("Kept this pen as preset {}", number + 1));
                }
            }
            Order::Layers(edit) if !self.view_only => {
                let before = self.space.board.item_count();
                self.space.edit_layers(edit);
                if self.space.board.item_count() < before {
                    self.say("Deleted the layer and its ink. Undo brings them back.");
                }
            }
            Order::Paste(text) if !self.view_only => self.paste(at, &text),
            Order::Layers(_) | Order::Paste(_) => {}
            Order::Set(setting) => {
                self.space.settings.set(setting);
                self.space.camera.reduced_motion = self.space.settings.reduced_motion;
            }
            Order::CentreOn(point) => {
                self.space.camera.jump_to(self.space.camera.centred_on(point, self.space.camera.view().zoom))
            }
            Order::Jump(view) => self.space.camera.jump_to(view),
            Order::Resize(viewport) => self.space.camera.resize(viewport),
        }
    }

    /// Whether a command would do anything now.
    pub fn can(&self, command: Command) -> bool {
        let (selection, board) = (&self.space.selection, &self.space.board);
        match command {
            Command::Edit(Edit::Cancel) => true,
            Command::Edit(Edit::SelectAll) | Command::CopyAsPng | Command::View(Viewing::FitAll) => {
                board.item_count() > 0
            }
            Command::Copy | Command::Edit(Edit::CopyStyle) | Command::View(Viewing::FitSelection) => {
                !selection.is_empty()
            }
            Command::Edit(_) | Command::Cut | Command::Paste if self.view_only => false,
            Command::Edit(Edit::Undo) => board.history().can_undo(),
            Command::Edit(Edit::Redo) => board.history().can_redo(),
            Command::Edit(Edit::Group | Edit::Align(..)) => selection.has_units(2),
            Command::Edit(Edit::Distribute(_)) => selection.has_units(3),
            Command::Edit(Edit::Ungroup) => selection.items().iter().any(|item| !item.groups.is_empty()),
            Command::Edit(Edit::Unlock) => self.space.pick(self.pointer(), |item| item.locked).is_some(),
            Command::Edit(Edit::UnlockAll) => board.item_count() > 0,
            Command::Edit(Edit::PasteStyle) => !self.copied_style.is_empty() && !selection.is_empty(),
            Command::Edit(_) | Command::Cut => !selection.is_empty(),
            _ => true,
        }
    }

    /// The selection as text for the clipboard.
    pub fn copy(&self) -> Option<String> {
        let (items, mut text) = (self.selected().iter().collect::<Vec<_>>(), Vec::new());
        json::write(&mut text, &items, None, None).ok()?;
        String::from_utf8(text).ok().filter(|_| !items.is_empty())
    }

    /// The selection, or else the whole board.
    pub fn subject(&self) -> Scene {
        let scene = self.space.board.scene();
        if self.selected().is_empty() {
            scene.clone()
        } else {
            Scene::new(self.selected().to_vec(), scene.layers().clone())
        }
    }

    /// The view that fits all that shows, if anything does.
    pub fn view_of_all(&self) -> Option<View> {
        self.view_of(self.space.board.scene().shown_bounds())
    }

    fn view_of(&self, content: Rect) -> Option<View> {
        let mut nibs = Vec::new();
        self.space.board.scene().any_in(content, |item| {
            nibs.push(item.ink().map_or(FIGURE_NIB, |stroke| stroke.style.width_after(item.placement)));
            nibs.len() == NIBS_LOOKED_AT
        });
        let least = nibs.into_iter().reduce(f64::min)? * SMALLEST_FITTED_NIBS;
        Some(self.space.camera.fitting(content.union(Rect::around(content.centre(), least / 2.0))))
    }

    fn run(&mut self, at: Duration, command: Command) {
        match command {
            Command::Tool(tool) => self.kit.tool = tool,
            Command::Preset(number) => {
                self.kit.presets.get(number).copied().into_iter().for_each(|style| self.kit.take_up(style))
            }
            Command::LockTool => self.kit.tool_locked ^= true,
            Command::Edit(edit) => self.edit(at, edit),
            Command::View(viewing) => self.look(viewing),
            Command::Panel(Panel::ContextMenu) => {
                self.remarks.push(super::Remark::ContextMenu(self.pointer()))
            }
            _ => {}
        }
        if !matches!(self.kit.tool, Tool::Select | Tool::Lasso | Tool::Hand) {
            self.space.selection = Selection::default();
        }
    }

    pub(super) fn edit(&mut self, at: Duration, edit: Edit) {
        if !self.can(Command::Edit(edit)) {
            return;
        }
        let space = &mut self.space;
        match edit {
            Edit::Cancel if matches!(self.gesture.state, Gesture::Idle) => {
                // A style slider may be in the middle of its drag.
                space.board.revert();
                space.selection = Selection::default();
            }
            Edit::Cancel => self.gesture.enter(Gesture::Idle).cancel(space),
            Edit::Undo => self.travel(Board::undo),
            Edit::Redo => self.travel(Board::redo),
            Edit::SelectAll => {
                space.selection =
                    Selection::of(space.board.scene(), space.board.scene().meeting(Rect::EVERYTHING));
                self.kit.tool = Tool::Select;
            }
            Edit::Delete => space.apply_and_select(Change::removing(space.selection.items().to_vec())),
            Edit::Duplicate => {
                let (selected, offset) =
                    (space.selection.items().to_vec(), DVec2::splat(DUPLICATE_OFFSET * space.pixel()));
                let copies = space.copies(&selected, at).into_iter();
                space.apply_and_select(Change::adding(
                    copies.map(|copy| copy.transformed(DAffine2::from_translation(offset))),
                ));
            }
            Edit::Group => space.group(),
            Edit::Ungroup => space.ungroup(),
            Edit::Lock => {
                space.alter_selection(|item| Item { locked: true, ..item.clone() });
                self.say("Locked. To unlock it, open the context menu on it.");
            }
            Edit::Unlock | Edit::UnlockAll => self.unlock(edit == Edit::UnlockAll),
            Edit::Nudge(pixels) => {
                let direction = I8Vec2::from(pixels).as_dvec2();
                let step = if space.settings.snap_to_grid {
                    direction.normalize_or_zero() * Grid::at_zoom(space.camera.view().zoom).spacing
                } else {
                    direction * space.pixel()
                };
                space.transform_selection(DAffine2::from_translation(step));
            }
            Edit::Flip(axis) => space.flip(axis.min(1)),
            Edit::Align(axis, side) => space.align(axis.min(1), side),
            Edit::Distribute(axis) => space.distribute(axis.min(1)),
            Edit::Forward | Edit::Backward => space.restack(edit == Edit::Forward, false),
            Edit::ToFront | Edit::ToBack => space.restack(edit == Edit::ToFront, true),
            Edit::CopyStyle => {
                self.copied_style =
                    space.selection.items().last().map(|item| item.styles()).unwrap_or_default();
                self.say("Copied the style");
            }
            Edit::PasteStyle => {
                space.alter_selection(|item| {
                    self.copied_style.iter().fold(item.clone(), |item, &to| item.restyled(to))
                });
            }
        }
    }

    fn look(&mut self, viewing: Viewing) {
        let camera = &self.space.camera;
        let (centre, step) = (camera.viewport() / 2.0, ZOOM_PER_NOTCH * ZOOM_PER_NOTCH);
        let destination = match viewing {
            Viewing::ZoomIn => return self.space.camera.zoom_by(centre, step),
            Viewing::ZoomOut => return self.space.camera.zoom_by(centre, 1.0 / step),
            Viewing::ActualSize => Some(camera.centred_on(camera.visible().centre(), 1.0)),
            Viewing::FitAll => self.view_of_all(),
            Viewing::FitSelection => self.view_of(self.space.selection.bounds()),
        };
        destination.into_iter().for_each(|view| self.space.camera.fly_to(view));
    }

    /// Undoes or redoes, and makes sure that the user sees it happen.
    fn travel(&mut self, step: fn(&mut Board) -> Option<Arc<Change>>) {
        let Some(change) = step(&mut self.space.board) else { return };
        let (space, shown) =
            (&mut self.space, if change.added.is_empty() { &change.removed } else { &change.added });
        let selected = space.selection.ids();
        if self.kit.tool == Tool::Select && change.added.iter().any(|item| !selected.contains(&item.id)) {
            space.selection = Selection::of(space.board.scene(), &change.added);
        } else {
            space.refresh_selection();
        }
        let (camera, bounds) = (&mut space.camera, shown.iter().map(|item| item.bounds).collect::<Rect>());
        if !bounds.is_empty() && !shown.iter().any(|item| item.bounds.intersects(camera.visible())) {
            camera.fly_to(
                camera.centred_on(bounds.centre(), camera.view().zoom.min(camera.fitting(bounds).zoom)),
            );
        }
    }

    fn unlock(&mut self, all: bool) {
        let scene = self.space.board.scene();
        let picked = || self.space.pick(self.pointer(), |item| item.locked).into_iter().collect();
        let found = if all { scene.meeting(Rect::EVERYTHING) } else { grouped_with(scene, picked()) };
        let locked: Vec<_> =
            scene.in_paint_order(found.into_iter().filter(|item| item.locked)).into_iter().cloned().collect();
        self.space.apply_and_select(Change::altering(&locked, |item| Item { locked: false, ..item.clone() }));
        self.show_selection();
    }

    fn restyle(&mut self, to: Restyle, last: bool) {
        if self.is_busy() {
            self.interrupt();
        }
        let (pixel, space) = (self.space.pixel(), &mut self.space);
        if space.selection.is_empty() {
            return self.kit.pen().into_iter().for_each(|pen| self.kit.take_up(pen.restyled(to)));
        }
        if !self.view_only {
            space.board.stage(Change::altering(space.selection.items(), |item| {
                item.restyled(to.with_width_times(if item.ink().is_some() { pixel } else { 1.0 }))
            }));
            space.refresh_selection();
        }
        if last {
            space.board.commit();
        }
    }

    /// Puts the middle of what was copied at the pointer, or in the middle of the window.
    fn paste(&mut self, at: Duration, text: &str) {
        let items = json::read(text.as_bytes()).map(|import| import.contents.items).unwrap_or_default();
        if items.is_empty() {
            return self.say("The clipboard holds nothing that Inkfield can paste");
        }
        if !self.may_add_items() {
            return;
        }
        let (visible, pointer) = (self.space.camera.visible(), self.latest.on_board(&self.space));
        let bounds: Rect = items.iter().map(|item| item.bounds).collect();
        let shift = DAffine2::from_translation(
            if visible.contains(pointer) { pointer } else { visible.centre() } - bounds.centre(),
        );
        let (layer, copies) = (self.space.active_layer().id, self.space.copies(&items, at));
        self.space.apply_and_select(Change::adding(
            copies.iter().map(|copy| Item { layer, ..copy.transformed(shift) }),
        ));
        self.kit.tool = Tool::Select;
    }
}
