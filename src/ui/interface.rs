//! The interface as the rest of the program sees it.

use std::path::Path;

use glam::{DVec2, dvec2};

use super::action::{LibrarySection, Menu, NamePurpose, UiAction};
use super::field::TextField;
use super::keyboard::OpenModal;
use super::modals::{LibraryDialog, NamePrompt, Prompt};
use super::panel::{BENEATH, MODAL, Panel};
use super::panel_stack::PanelStack;
use super::panels::{self, PanelInputs, Toast};
use super::pointer::PointerState;
use super::theme::{SPACE_M, SPACE_S, TARGET_SIZE};
use super::widget::Visual;
use super::{Action, Cursor, CursorShape, ExportRequest, Modal, ViewModel};
use crate::commands::{self, PanelKind};
use crate::editor::EditorAction;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::input::{Input, Phase, Pointer};
use crate::library::ThumbnailKey;
use crate::model::Color;
use crate::motion::Animation;
use crate::render::{Appearance, DrawCommand};
use crate::text::Fonts;

const ROWS_PER_NOTCH: f64 = 2.0;

pub struct Ui {
    /// The window's size in logical pixels.
    pub size: DVec2,
    fonts: Fonts,
    stack: PanelStack,
    pointer: PointerState,
    open: Option<OpenModal>,
    /// The library, while one of its menus or questions is open over it.
    beneath: Option<OpenModal>,
    toast: Option<Toast>,
    spinner: Animation,
    hides_panels: bool,
    shows_layers: bool,
}

impl Ui {
    pub fn new(size: DVec2) -> Self {
        Self {
            size,
            fonts: Fonts::load(),
            stack: PanelStack::default(),
            pointer: PointerState::new(),
            open: None,
            beneath: None,
            toast: None,
            spinner: Animation::looping(1.0),
            hides_panels: false,
            shows_layers: false,
        }
    }

    pub fn is_modal(&self) -> bool {
        self.open.is_some()
    }

    /// Returns whether the simulation waits. It goes on behind the find bar, whose camera moves must show.
    pub fn pauses_simulation(&self) -> bool {
        self.modal().is_some_and(|modal| !matches!(modal, Modal::Find(_)))
    }

    /// Returns what the export dialog is set to, if it is open.
    pub fn export_request(&self) -> Option<ExportRequest> {
        if let Modal::Export(request) = self.modal()? { Some(*request) } else { None }
    }

    pub fn shows_library(&self) -> bool {
        self.library().is_some()
    }

    /// Returns what is being searched for in all boards, if anything is.
    pub fn library_query(&self) -> Option<&str> {
        self.library()?.query()
    }

    /// Gives the focus to the card of a board or a folder, once the library lists it.
    pub fn focus_in_library(&mut self, path: &Path) {
        if let Some(OpenModal { modal: Modal::Library(dialog), .. }) =
            self.beneath.as_mut().or(self.open.as_mut())
        {
            dialog.focus_on(path);
        }
    }

    /// Returns the thumbnails that the cards in view should have.
    pub fn shown_thumbnails(&self) -> Vec<&ThumbnailKey> {
        let widgets = self.stack.panels.iter().flat_map(|panel| &panel.content.widgets);
        widgets
            .filter_map(
                |widget| if let Visual::Card(card) = &widget.visual { card.key.as_ref() } else { None },
            )
            .collect()
    }

    pub fn is_typing(&self) -> bool {
        self.modal().is_some_and(Modal::has_field)
    }

    /// Returns whether a pointer at `position` belongs to the interface, and not to the board.
    pub fn has_pointer(&self, position: DVec2) -> bool {
        self.is_modal() || self.pointer.is_pressed() || self.stack.at(position, false).is_some()
    }

    pub fn shows_panels(&self) -> bool {
        !self.hides_panels
    }

    /// Returns whether a tick would change nothing.
    pub fn is_resting(&self) -> bool {
        self.toast.is_none() && self.pointer.is_resting()
    }

    pub fn open(&mut self, modal: Modal) {
        self.close_all();
        self.open = Some(OpenModal { modal, focus: None });
        self.toast = None;
    }

    pub fn open_context_menu(&mut self, at: DVec2) {
        self.open(Modal::Menu(Menu::Context, at + 2.0));
    }

    pub fn show(&mut self, panel: PanelKind, board_name: &str) {
        let modal = match panel {
            PanelKind::MainMenu => {
                let top = self.stack.get("title").map_or(SPACE_M, |title| title.position.y);
                Modal::Menu(Menu::Main, dvec2(SPACE_M, top + TARGET_SIZE + 2.0 * SPACE_S))
            }
            PanelKind::PagesMenu => {
                Modal::Menu(Menu::Pages, dvec2(self.size.x / 2.0 - 140.0, self.size.y - 440.0))
            }
            PanelKind::Palette => Modal::Palette(TextField::default()),
            PanelKind::GoToPage => Modal::Prompt(Prompt::PageNumber, TextField::default()),
            PanelKind::SlideOrder => Modal::SlideOrder,
            PanelKind::Find => Modal::Find(Default::default()),
            PanelKind::Library => Modal::Library(LibraryDialog::new(LibrarySection::All)),
            PanelKind::Search => Modal::Library(LibraryDialog::new(LibrarySection::Search)),
            PanelKind::Templates => Modal::Library(LibraryDialog::new(LibrarySection::Templates)),
            PanelKind::TemplateName => Modal::Name(NamePrompt::new(NamePurpose::NewTemplate, board_name)),
            PanelKind::Paper => Modal::Paper,
            PanelKind::Help => Modal::Help,
            PanelKind::Settings => Modal::Settings,
            PanelKind::Layers => {
                self.shows_layers = self.hides_panels || !self.shows_layers;
                self.hides_panels = false;
                return;
            }
            PanelKind::All => {
                self.hides_panels ^= true;
                self.pointer.clear_hover();
                self.toast = self.hides_panels.then(|| Toast::new(tr!("toast-panels-hidden")));
                return;
            }
        };
        self.open(modal);
    }

    /// Shows a message that goes away by itself.
    pub fn toast(&mut self, text: String) {
        self.toast = Some(Toast::new(text));
    }

    /// Runs one fixed step, and returns what a long press asks for.
    pub fn tick(&mut self, dt: f64) -> Option<Action> {
        self.toast.take_if(|toast| !toast.step(dt));
        self.pointer.tick(dt)
    }

    /// Turns the spinner. It runs on real time, since it shows while the simulation waits.
    pub fn spin(&mut self, seconds: f64) {
        self.spinner.step(seconds);
    }

    /// Returns what an input asks of the program, or `None` if the input is not for the interface.
    pub fn handle(&mut self, input: &Input, model: &ViewModel) -> Option<Vec<Action>> {
        let is_modal = self.is_modal();
        let mut actions = Vec::new();
        match input {
            Input::Pointer(pointer) if self.has_pointer(pointer.position) => {
                actions = self.handle_pointer(*pointer)
            }
            Input::Scroll { position, notches, modifiers, .. } => {
                let can_scroll = |panel: &&Panel| !modifiers.ctrl && panel.content.scroll_limit() > 0.0;
                let panel =
                    if is_modal { MODAL } else { self.stack.at(*position, false).filter(can_scroll)?.name };
                self.stack.scroll_by(panel, notches.y * ROWS_PER_NOTCH * TARGET_SIZE);
            }
            &Input::KeyDown { chord, repeat } => {
                let open = self.open.as_mut()?;
                let in_library = match &mut open.modal {
                    Modal::Library(dialog) => {
                        dialog.press(chord, repeat, &mut open.focus, &mut self.stack, model)
                    }
                    _ => None,
                };
                actions = in_library
                    .unwrap_or_else(|| Vec::from_iter(open.press(chord, &mut self.stack, model.keymap)));
            }
            Input::Text(text) => {
                self.open.as_mut()?.edit_field(&mut self.stack, |field| {
                    field.insert(text);
                    true
                });
            }
            Input::Pinch { .. } | Input::Touch { .. } | Input::Preedit(_) if is_modal => {}
            Input::Pointer(Pointer { phase: Phase::Down(_), .. }) => {
                self.pointer.picked_color = None;
                return None;
            }
            Input::Pointer(_) | Input::PointerLeft => {
                self.pointer.clear_hover();
                return None;
            }
            _ => return None,
        }
        if let Some(OpenModal { modal: Modal::Find(bar), .. }) = &mut self.open {
            actions.extend(bar.search(model.state().scene()));
        }
        Some(actions.into_iter().flat_map(|action| self.perform(action, model)).collect())
    }

    /// Ends a press whose release will never come, and returns what a slider had reached.
    pub fn end_press(&mut self) -> Vec<Action> {
        self.pointer.end_press()
    }

    /// Lays everything out afresh, for the next frame or the next press.
    pub fn lay_out(&mut self, model: &ViewModel, alpha: f64) {
        let window = Rect::at(DVec2::ZERO, self.size);
        let mut panels = panels::lay_out(&PanelInputs {
            fonts: &self.fonts,
            model,
            window: self.size,
            pointer: &self.pointer,
            hides_panels: self.hides_panels,
            shows_layers: self.shows_layers,
            spinner: self.spinner.at(alpha),
        });
        if let Some(OpenModal { modal: Modal::Library(dialog), focus }) = &mut self.open {
            dialog.settle_focus(focus, &mut self.stack, model);
        }
        for (name, open) in [(BENEATH, &self.beneath), (MODAL, &self.open)] {
            let Some(OpenModal { modal, focus }) = open else { continue };
            let scroll = self.stack.scroll_of(name);
            panels
                .push(Panel { name, ..modal.lay_out(&self.fonts, model, window, scroll, focus.as_deref()) });
        }
        self.stack.set(panels);

        if let Some(OpenModal { focus: Some(focus), .. }) = &self.beneath {
            self.stack.highlight(BENEATH, focus);
        }
        if let Some(open) = &mut self.open {
            open.focus_first_row(&self.stack);
            self.stack.highlight(MODAL, open.focus.as_deref().unwrap_or_default());
        } else if let Some(hovered) = self.pointer.hovered() {
            self.stack.highlight(hovered.panel, &hovered.widget);
        }
        let tooltip = self.pointer.tooltip_target().and_then(|path| self.stack.find(path));
        let tooltip = tooltip.filter(|(_, widget)| !widget.tooltip.is_empty()).map(|(panel, widget)| {
            panels::tooltip(&self.fonts, &widget.tooltip, panel.rect_of(widget), window)
        });
        let fades = !model.state().settings.reduced_motion;
        let toast =
            self.toast.as_ref().map(|toast| toast.lay_out(&self.fonts, window, fades.then_some(alpha)));
        self.stack.panels.extend(tooltip.into_iter().chain(toast));
    }

    /// Adds the panels to a frame.
    pub fn draw(&mut self, appearance: Appearance, commands: &mut Vec<DrawCommand>) {
        let is_dialog = |modal: &Modal| {
            !matches!(modal, Modal::Menu(..) | Modal::FileMenu(..) | Modal::Find(_) | Modal::Paper)
        };
        let dimmed =
            [self.beneath.is_some().then_some(BENEATH), self.modal().is_some_and(is_dialog).then_some(MODAL)];
        self.stack.draw(appearance, &self.fonts, commands, |name| {
            dimmed.contains(&Some(name)).then(|| {
                let color = Color::BLACK.with_alpha(if appearance.dark { 110 } else { 50 });
                let rects = vec![Rect::at(DVec2::ZERO, self.size * appearance.scale).inflated(4.0)];
                DrawCommand::Boxes { rects, radius: 0.0, fill: Some(color), edge: color, edge_width: 1.0 }
            })
        });
    }

    pub fn cursor_shape(&self, cursor: Cursor) -> CursorShape {
        cursor.shape(&self.fonts)
    }

    /// Returns the panels as they were last laid out, from back to front.
    #[cfg(test)]
    pub fn panels(&self) -> &[Panel] {
        &self.stack.panels
    }

    fn modal(&self) -> Option<&Modal> {
        self.open.as_ref().map(|open| &open.modal)
    }

    fn library(&self) -> Option<&LibraryDialog> {
        if let Modal::Library(dialog) = &self.beneath.as_ref().or(self.open.as_ref())?.modal {
            Some(dialog)
        } else {
            None
        }
    }

    /// Opens a menu or a question over the library, in place of any that is there.
    fn open_over_library(&mut self, modal: Modal) {
        if self.beneath.is_none() {
            self.beneath = self.open.take();
            self.stack.scroll_to(BENEATH, self.stack.scroll_of(MODAL));
        }
        self.open = Some(OpenModal { modal, focus: None });
        self.stack.scroll_to(MODAL, 0.0);
        self.pointer.reset();
    }

    /// Closes the menu or dialog that is on top.
    fn close(&mut self) {
        self.open = self.beneath.take();
        self.stack.scroll_to(MODAL, if self.open.is_some() { self.stack.scroll_of(BENEATH) } else { 0.0 });
        self.pointer.reset();
    }

    fn close_all(&mut self) {
        self.beneath = None;
        self.close();
    }

    fn handle_pointer(&mut self, pointer: Pointer) -> Vec<Action> {
        let hovered = self.pointer.hovered().cloned();
        let actions = self.pointer.handle(pointer, &mut self.stack, self.open.is_some());
        let opens_file_menu = matches!(actions[..], [Action::Ui(UiAction::OpenFileMenu(_))]);
        let has_moved_on = pointer.phase == Phase::Move && self.pointer.hovered() != hovered.as_ref();
        if let Some(open) = self.open.as_mut().filter(|_| has_moved_on || opens_file_menu) {
            // In the library something always has the focus, and the gaps between the cards must not reset it.
            let kept = open.focus.take().filter(|_| matches!(open.modal, Modal::Library(_)));
            open.focus = self.pointer.hovered().map(|path| path.widget.clone()).or(kept);
        }
        actions
    }

    /// Handles an action that is the interface's own, and returns those that are left for the program.
    fn perform(&mut self, action: Action, model: &ViewModel) -> Vec<Action> {
        let Action::Ui(action) = action else {
            let pastes_in_field = action == commands::PASTE.into()
                && self.is_typing()
                && !matches!(self.modal(), Some(Modal::Palette(_)));
            let is_in_place = matches!(
                action,
                Action::Editor(
                    EditorAction::Set(_)
                        | EditorAction::SetPattern(_)
                        | EditorAction::SetBackground(_)
                        | EditorAction::Reveal(_)
                        | EditorAction::SwapSlides(_)
                )
            );
            if matches!(&action, Action::Library(action) if action.stays_in_library()) {
                if self.beneath.is_some() {
                    self.close();
                }
            } else if self.is_modal() && !pastes_in_field && !is_in_place {
                self.close_all();
            }
            return vec![action];
        };
        match action {
            UiAction::Close => self.close(),
            UiAction::SwitchMenu(menu) if let Some(&Modal::Menu(_, at)) = self.modal() => {
                self.open(Modal::Menu(menu, at))
            }
            UiAction::DropDown(menu) => {
                self.open(Modal::Menu(menu, self.pointer.last_pressed.corners()[3] + SPACE_S * DVec2::Y))
            }
            UiAction::ToggleColorPicker => {
                self.pointer.picked_color = self.pointer.picked_color.xor(Some([0.0; 3]))
            }
            UiAction::TypeColor => {
                let color = model.current_color().unwrap_or(Color::BLACK);
                self.open(Modal::Prompt(Prompt::Color, TextField::with_text(color)));
            }
            UiAction::RenameLayer => self.open(Modal::Prompt(
                Prompt::LayerName,
                TextField::with_text(&model.state().active_layer().name),
            )),
            UiAction::OpenFileMenu(file) => {
                let panel = self.stack.get(MODAL);
                let focused = self
                    .open
                    .as_ref()
                    .and_then(|open| Some(panel?.rect_of(panel?.widget(open.focus.as_ref()?)?)));
                self.open_over_library(Modal::FileMenu(
                    file,
                    focused.unwrap_or(self.pointer.last_pressed).centre(),
                ));
            }
            UiAction::AskForName(purpose) => {
                self.open_over_library(Modal::Name(NamePrompt::new(purpose, "")))
            }
            UiAction::AskForFolder(path) => self.open_over_library(Modal::FolderChoice(path)),
            action => {
                let Some(open) = &mut self.open else { return Vec::new() };
                if matches!(
                    action,
                    UiAction::Browse(_) | UiAction::ShowSection(_) | UiAction::ToggleSortOrder
                ) {
                    open.edit_field(&mut self.stack, |_| true);
                }
                let results = open.modal.perform(action);
                return results.into_iter().flat_map(|action| self.perform(action, model)).collect();
            }
        }
        Vec::new()
    }
}
