//! Carries out orders and commands.

use std::sync::Arc;
use std::time::Duration;

use glam::{DAffine2, DVec2, I8Vec2};

use super::contacts::ZOOM_PER_NOTCH;
use super::selection::{Selection, grouped_with};
use super::tools::Gesture;
use super::typing::Typing;
use super::{Command, Edit, Editor, Filing, Order, Paging, Panel, Tool, Viewing};
use crate::formats::json;
use crate::geometry::{Grid, Rect, View};
use crate::model::{Board, Change, Item, ItemKind, Scene};

/// In pixels.
const DUPLICATE_OFFSET: f64 = 16.0;
/// Fitting a dot should not fill the window with it.
const SMALLEST_FITTED_NIBS: f64 = 20.0;
const FIGURE_NIB: f64 = 16.0;
const NIBS_LOOKED_AT: usize = 100;

impl Editor {
    pub fn obey(&mut self, at: Duration, order: Order) {
        if self.space.typing.is_some() && self.obey_in_text(&order) {
            return;
        }
        if order == Order::Command(Command::Edit(Edit::Undo))
            && let Gesture::Connecting(line) = &mut self.gesture.state
            && line.take_back_point()
        {
            return self.follow(self.latest);
        }
        let keeps_gesture = matches!(
            order,
            Order::Resize(_)
                | Order::Jump(_)
                | Order::Set(_)
                | Order::RememberColor(_)
                | Order::StyleProperty { .. }
                | Order::Command(Command::View(_) | Command::Edit(Edit::Cancel))
        );
        let was_drawing = self.live_stroke().is_some();
        let was_connecting = self.gesture.state.awaits_click();
        if !keeps_gesture {
            self.interrupt();
        }
        match order {
            // It has ended the stroke. Only Escape takes away ink that is still under the pen.
            Order::Command(Command::Edit(Edit::Undo)) if was_drawing => {}
            // Either key ends a line that is being clicked out, and keeps its points.
            Order::Command(Command::Edit(Edit::Enter | Edit::Cancel)) if was_connecting => {
                self.interrupt();
                self.put_away_single_use_tool();
            }
            Order::Command(command) => self.run(at, command),
            Order::StyleProperty { to, last } => self.restyle(to, last),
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
            Order::Place(asset, size) if !self.view_only => self.place_image(at, asset, size),
            Order::PostponeSlide(number) if !self.view_only => self.postpone_slide(number),
            Order::Layers(_) | Order::Paste(_) | Order::Place(..) | Order::PostponeSlide(_) => {}
            Order::ViewOnly(view_only) => self.view_only = view_only,
            Order::GoToPage(number) => self.go_to_page(number),
            Order::Reveal(id) => self.reveal(id),
            Order::Fly(view) => self.space.camera.fly_to(view),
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
            Command::Edit(Edit::Undo | Edit::Redo) | Command::Copy | Command::Cut
                if self.space.typing.is_some() =>
            {
                true
            }
            Command::Page(Paging::Previous | Paging::Next)
            | Command::Panel(Panel::GoToPage | Panel::Slides) => self.pages_or_frames().is_some(),
            Command::Edit(Edit::SelectAll)
            | Command::CopyAsPng
            | Command::View(Viewing::FitAll)
            | Command::Replay
            | Command::File(Filing::Export) => board.item_count() > 0,
            Command::Copy | Command::Edit(Edit::CopyStyle) | Command::View(Viewing::FitSelection) => {
                !selection.is_empty()
            }
            Command::Edit(_)
            | Command::Cut
            | Command::Paste
            | Command::Page(_)
            | Command::File(Filing::InsertImage)
                if self.view_only =>
            {
                false
            }
            Command::Page(Paging::Delete | Paging::Rule(_)) => self.page_in_view().is_some(),
            Command::Edit(Edit::Enter) => {
                selection.sole().is_some_and(|item| !matches!(item.kind(), ItemKind::Stroke | ItemKind::Page))
            }
            Command::Edit(Edit::Branch(_)) => {
                selection.sole().is_some_and(|item| matches!(item.kind(), ItemKind::Shape | ItemKind::Note))
            }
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
        if let Some(Typing { buffer, .. }) = &self.space.typing {
            return Some(buffer.text()[buffer.selection()].to_owned()).filter(|text| !text.is_empty());
        }
        let (items, mut text) = (self.space.cargo(), Vec::new());
        json::write(&mut text, &items.iter().collect::<Vec<_>>(), None, None).ok()?;
        String::from_utf8(text).ok().filter(|_| !items.is_empty())
    }

    /// The selection, or else the whole board.
    pub fn subject(&self) -> Scene {
        let scene = self.space.board.scene();
        if self.selected().is_empty() {
            scene.clone()
        } else {
            Scene::new(self.space.cargo(), scene.layers().clone())
        }
    }

    /// The view that fits all that shows, if anything does.
    pub fn view_of_all(&self) -> Option<View> {
        self.view_of(self.space.board.scene().visible_bounds())
    }

    fn view_of(&self, content: Rect) -> Option<View> {
        let mut nibs = Vec::new();
        self.space.board.scene().any_in(content, |item| {
            nibs.push(item.stroke().map_or(FIGURE_NIB, |stroke| stroke.style.width_after(item.placement)));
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
            Command::Page(paging) if self.can(command) => self.page(at, paging),
            Command::Cut if self.can(command) => {
                self.space.apply_and_select(Change::removing(self.space.cargo()))
            }
            Command::Panel(Panel::ContextMenu) => {
                self.remarks.push(super::EditorEvent::ContextMenu(self.pointer()))
            }
            _ => {}
        }
        if !matches!(self.kit.tool, Tool::Select | Tool::Lasso | Tool::Hand) {
            self.space.selection = Selection::default();
        }
    }

    fn edit(&mut self, at: Duration, edit: Edit) {
        if !self.can(Command::Edit(edit)) {
            return;
        }
        let space = &mut self.space;
        match edit {
            Edit::Cancel
                if !matches!(self.gesture.state, Gesture::Reshaping(_))
                    && space.cropping.take().is_some() => {}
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
                    Selection::of(space.board.scene(), space.board.scene().intersecting(Rect::EVERYTHING));
                self.kit.tool = Tool::Select;
            }
            Edit::Delete => space.apply_and_select(Change::removing(space.selection.items().to_vec())),
            Edit::Duplicate => {
                let (selected, mut offset) = (space.cargo(), DVec2::splat(DUPLICATE_OFFSET * space.pixel()));
                // On top of its original, a frame would carry the contents of both.
                if selected.iter().any(|item| item.is_container()) {
                    offset = DVec2::X * (space.selection.bounds().size().x + 3.0 * offset.x);
                }
                let copies = space.copies(&selected, at).into_iter();
                space.apply_and_select(Change::adding(
                    copies.map(|copy| copy.transformed(DAffine2::from_translation(offset))),
                ));
            }
            Edit::Enter => {
                if let Some(item) = space.selection.sole().map(|item| Item::clone(item)) {
                    self.kit.tool = Tool::Select;
                    self.enter(item);
                }
            }
            Edit::Branch(direction) => self.branch(at, I8Vec2::from(direction).as_dvec2()),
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
        if self.kit.tool == Tool::Select
            && !change.added.is_empty()
            && change.added.iter().all(|item| !selected.contains(&item.id))
        {
            space.selection = Selection::of(space.board.scene(), &change.added);
        } else {
            space.refresh_selection();
        }
        if !shown.is_empty() && !shown.iter().any(|item| item.bounds.intersects(space.camera.visible())) {
            space.bring_into_view(shown.iter().map(|item| item.bounds).collect());
        }
    }

    fn unlock(&mut self, all: bool) {
        let scene = self.space.board.scene();
        let picked = || self.space.pick(self.pointer(), |item| item.locked).into_iter().collect();
        let found = if all { scene.intersecting(Rect::EVERYTHING) } else { grouped_with(scene, picked()) };
        let locked: Vec<_> =
            scene.in_paint_order(found.into_iter().filter(|item| item.locked)).into_iter().cloned().collect();
        self.space.apply_and_select(Change::altering(&locked, |item| Item { locked: false, ..item.clone() }));
        self.show_selection();
    }

    /// While typing, the editing commands are for the text. Answers whether `order` was one.
    fn obey_in_text(&mut self, order: &Order) -> bool {
        let mut is_used = true;
        match order {
            Order::Paste(text) => self.type_text(text),
            Order::Command(Command::Cut) => self.type_text(""),
            Order::Command(Command::Edit(Edit::SelectAll)) => {
                self.space.type_with(|buffer| buffer.select(0..usize::MAX))
            }
            Order::Command(Command::Edit(Edit::Redo)) => self.space.type_with(|buffer| {
                buffer.travel(true);
            }),
            // With nothing typed left to undo, it is the board's turn.
            Order::Command(Command::Edit(Edit::Undo)) => {
                self.space.type_with(|buffer| is_used = buffer.travel(false))
            }
            _ => is_used = false,
        }
        is_used
    }
}
