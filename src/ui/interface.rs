//! The interface as the rest of the program sees it.

use std::path::Path;

use accesskit::{ActionData, ActionRequest};
use glam::{DVec2, dvec2};

use super::accessibility::{self, Subtree};
use super::action::{Menu, SidebarTab, UiAction};
use super::focus::PanelFocus;
use super::keyboard::OpenModal;
use super::modal_stack::ModalStack;
use super::modals::{self, NamePrompt};
use super::panel::{MODAL, Panel};
use super::panel_stack::{PanelStack, WidgetPath};
use super::panel_state::PanelState;
use super::panels::{self, PanelInputs, Toast, sidebar};
use super::pointer::PointerState;
use super::slider::Mixture;
use super::theme::{SPACE_M, SPACE_S, TARGET_SIZE};
use super::widget::Visual;
use super::{Action, Cursor, CursorShape, ExportRequest, Modal, ViewModel};
use crate::aids::{Mark, Stamps};
use crate::commands::PanelKind;
use crate::editor::actions::pages;
use crate::editor::{EditorAction, SidePanels};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::input::{Input, Phase, Pointer, Step};
use crate::library::ThumbnailKey;
use crate::model::{Color, Id};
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
    modals: ModalStack,
    focus: PanelFocus,
    toast: Option<Toast>,
    spinner: Animation,
    panels: PanelState,
    stamps: Stamps,
}

impl Ui {
    pub fn new(size: DVec2) -> Self {
        Self {
            size,
            fonts: Fonts::load(),
            stack: PanelStack::default(),
            pointer: PointerState::new(),
            modals: ModalStack::default(),
            focus: PanelFocus::default(),
            toast: None,
            spinner: Animation::looping(1.0),
            panels: PanelState::default(),
            stamps: Stamps::default(),
        }
    }

    pub fn is_modal(&self) -> bool {
        self.modals.top.is_some()
    }

    /// Returns whether the simulation waits. It goes on behind the find bar and a thumbnail's menu, whose camera
    /// moves must show.
    pub fn pauses_simulation(&self) -> bool {
        self.modal().is_some_and(|modal| !matches!(modal, Modal::Find(_) | Modal::Menu(Menu::Thumbnail, _)))
    }

    /// Returns what the export dialog is set to, if it is open.
    pub fn export_request(&self) -> Option<ExportRequest> {
        if let Modal::Export(form) = self.modal()? { form.request() } else { None }
    }

    pub fn is_finding(&self) -> bool {
        matches!(self.modal(), Some(Modal::Find(_)))
    }

    /// Brings the find bar's matches up to date, and returns what shows the first of them.
    pub fn refresh_matches(&mut self, model: &ViewModel) -> Option<Action> {
        let Some(OpenModal { modal: Modal::Find(bar), .. }) = &mut self.modals.top else { return None };
        bar.search(model)
    }

    pub fn side_panels(&self) -> SidePanels {
        if self.panels.is_hidden {
            SidePanels::default()
        } else {
            panels::side_panels(self.panels.sidebar.is_open, self.panels.shows_layers)
        }
    }

    /// Returns the pages or frames whose thumbnails the sidebar has laid out.
    pub fn shown_pages(&self) -> Vec<Id> {
        let widgets = self.stack.get(sidebar::NAME).into_iter().flat_map(|panel| &panel.content.widgets);
        widgets
            .filter_map(|widget| if let Visual::Page(page) = &widget.visual { Some(page.id) } else { None })
            .collect()
    }

    pub fn shows_outline(&self) -> bool {
        self.panels.sidebar.is_open && self.panels.sidebar.tab == SidebarTab::Outline
    }

    pub fn shows_shapes(&self) -> bool {
        matches!(self.modal(), Some(Modal::Shapes(_)))
    }

    pub fn shows_microphones(&self) -> bool {
        matches!(self.modal(), Some(Modal::Microphone))
    }

    pub fn shows_library(&self) -> bool {
        self.modals.library().is_some()
    }

    /// Returns what is being searched for in all boards, if anything is.
    pub fn library_query(&self) -> Option<&str> {
        self.modals.library()?.query()
    }

    /// Gives the focus to the card of a board or a folder, once the library lists it.
    pub fn focus_in_library(&mut self, path: &Path) {
        if let Some(dialog) = self.modals.library_mut() {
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
        !self.panels.is_hidden
    }

    /// Returns whether a tick would change nothing.
    pub fn is_resting(&self) -> bool {
        self.toast.is_none() && self.pointer.is_resting()
    }

    pub fn open(&mut self, modal: Modal) {
        self.replace_modals(Some(modal));
        self.toast = None;
    }

    pub fn open_context_menu(&mut self, at: DVec2) {
        self.open(Modal::Menu(Menu::Context, at + 2.0));
    }

    /// Opens a menu or a dialog, or shows or hides a panel.
    pub fn show(&mut self, panel: PanelKind, model: &ViewModel) {
        match panel {
            PanelKind::MainMenu => {
                let top = self.stack.get("title").map_or(SPACE_M, |title| title.position.y);
                self.open(Modal::Menu(Menu::Main, dvec2(SPACE_M, top + TARGET_SIZE + 2.0 * SPACE_S)));
            }
            PanelKind::PagesMenu => {
                self.open(Modal::Menu(Menu::Pages, dvec2(self.size.x / 2.0 - 140.0, self.size.y - 460.0)))
            }
            PanelKind::SlideOrder if !model.state().scene().pages().is_empty() => self.panels.show_pages(),
            PanelKind::Sidebar => self.panels.toggle_sidebar(),
            PanelKind::Layers => self.panels.toggle_layers(),
            PanelKind::All => {
                self.panels.is_hidden ^= true;
                self.pointer.clear_hover();
                self.toast = self.panels.is_hidden.then(|| Toast::new(tr!("toast-panels-hidden")));
            }
            _ => {
                if let Some(dialog) = modals::dialog_for_command(panel, model) {
                    self.open(dialog);
                }
            }
        }
    }

    /// Shows a message that goes away by itself.
    pub fn toast(&mut self, text: String) {
        self.toast = Some(Toast::new(text));
    }

    /// Runs one fixed step, and returns what a long press asks for.
    pub fn tick(&mut self, dt: f64) -> Option<Action> {
        self.toast.take_if(|toast| !toast.step(dt));
        self.pointer.scroll_at_edge(&mut self.stack, dt);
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
            Input::KeyDown { .. } => self.focus.is_visible = true,
            Input::Pointer(Pointer { phase: Phase::Down(_), .. }) | Input::Touch { .. } => {
                self.focus = PanelFocus::default()
            }
            Input::Pointer(_) => self.focus.is_visible = self.focus.widget.is_some(),
            _ => {}
        }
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
            &Input::KeyDown { chord, .. } if !is_modal => {
                actions = self.focus.press(chord, &mut self.stack)?
            }
            &Input::KeyDown { chord, repeat } => {
                let open = self.modals.top.as_mut()?;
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
                self.modals.top.as_mut()?.edit_field(&mut self.stack, |field| {
                    field.insert(text);
                    true
                });
            }
            Input::Pinch { .. } | Input::Touch { .. } | Input::Preedit(_) if is_modal => {}
            Input::Pointer(Pointer { phase: Phase::Down(_), .. }) => {
                self.pointer.color_picker = None;
                return None;
            }
            Input::Pointer(_) | Input::PointerLeft => {
                self.pointer.clear_hover();
                return None;
            }
            _ => return None,
        }
        actions.extend(self.refresh_matches(model));
        Some(actions.into_iter().flat_map(|action| self.perform(action, model)).collect())
    }

    pub fn focus_panel(&mut self, step: Step) {
        self.focus.move_to_panel(step, &mut self.stack);
    }

    /// Describes the panels, as they were last laid out, to a screen reader.
    pub fn describe(&self) -> Subtree {
        accessibility::describe(&self.stack, self.focused().as_ref())
    }

    /// Returns what a screen reader's request asks of the program, or `None` if it is for something on the board.
    pub fn handle_screen_reader(
        &mut self,
        request: &ActionRequest,
        model: &ViewModel,
    ) -> Option<Vec<Action>> {
        use accesskit::Action::{Click, Decrement, Focus, Increment, SetValue};
        let Some((path, widget)) = accessibility::find(&self.stack, request.target_node) else {
            self.focus.widget = None;
            return self.is_modal().then(Vec::new);
        };
        self.pointer.last_pressed = self.stack.get(path.panel)?.rect_of(widget);
        let action = match (request.action, &request.data) {
            (Click, _) => widget.action(),
            (Increment, _) => widget.slide(Step::Next),
            (Decrement, _) => widget.slide(Step::Previous),
            (SetValue, Some(ActionData::NumericValue(percent))) => widget.slide_to(percent / 100.0),
            (Focus, _) => {
                match &mut self.modals.top {
                    Some(open) => open.focus = Some(path.widget),
                    None => self.focus.move_to(Some(path), &mut self.stack),
                }
                None
            }
            _ => None,
        };
        Some(action.map(|action| self.perform(action, model)).unwrap_or_default())
    }

    /// Ends a press whose release will never come, and returns what a slider had reached.
    pub fn end_press(&mut self) -> Vec<Action> {
        self.pointer.end_press()
    }

    /// Lays everything out afresh, for the next frame or the next press.
    pub fn lay_out(&mut self, model: &ViewModel, alpha: f64) {
        let window = Rect::at(DVec2::ZERO, self.size);
        self.follow_current_page(model);
        let mut panels = panels::lay_out(&PanelInputs {
            fonts: &self.fonts,
            model,
            window: self.size,
            pointer: &self.pointer,
            state: &self.panels,
            is_modal: self.is_modal(),
            is_finding: self.is_finding(),

            sidebar_scroll: self.stack.scroll_of(sidebar::NAME),
            drop_position: self.pointer.drop_position(&self.stack),

            spinner: self.spinner.at(alpha),
        });
        panels.extend(self.modals.lay_out(&self.fonts, model, window, &mut self.stack));
        self.stack.set(panels);

        if self.is_modal() {
            self.modals.highlight_focus(&mut self.stack);
        } else if let Some(hovered) = self.pointer.hovered() {
            self.stack.highlight(hovered.panel, &hovered.widget);
        }
        self.focus.follow_layout(&self.stack);
        let focused = self.focused().filter(|_| self.focus.is_visible);
        if let Some(path) = &focused {
            self.stack.show_focus(path);
        }
        // A menu that is opened by keyboard drops down from the button that has the focus.
        let in_panel = focused.as_ref().filter(|_| !self.is_modal());
        if let Some((panel, widget)) = in_panel.and_then(|path| self.stack.find(path)) {
            self.pointer.last_pressed = panel.rect_of(widget);
        }
        let tooltip = self.pointer.tooltip_target().or(in_panel).and_then(|path| self.stack.find(path));
        let tooltip = tooltip.filter(|(_, widget)| !widget.tooltip.is_empty()).map(|(panel, widget)| {
            panels::tooltip(&self.fonts, &widget.tooltip, panel.rect_of(widget), window)
        });
        let fades = !model.state().settings.reduced_motion;
        let toast =
            self.toast.as_ref().map(|toast| toast.lay_out(&self.fonts, window, fades.then_some(alpha)));
        let dragged = self
            .pointer
            .dragged()
            .and_then(|(path, at)| Some(panels::dragged(&self.fonts, self.stack.find(&path)?.1, at)));
        self.stack.panels.extend(tooltip.into_iter().chain(toast).chain(dragged));
    }

    /// Adds the panels to a frame.
    pub fn draw(&mut self, appearance: Appearance, commands: &mut Vec<DrawCommand>) {
        self.stack.draw(appearance, &self.fonts, commands, |name| {
            self.modals.dims_behind(name).then(|| {
                let color = Color::BLACK.with_alpha(if appearance.dark { 110 } else { 50 });
                let rects = vec![Rect::at(DVec2::ZERO, self.size * appearance.scale).inflated(4.0)];
                DrawCommand::Boxes { rects, radius: 0.0, fill: Some(color), edge: color, edge_width: 1.0 }
            })
        });
    }

    /// Adds the instruments and the like to a frame of any window.
    pub fn draw_aids(&mut self, marks: Vec<Mark>, appearance: Appearance, commands: &mut Vec<DrawCommand>) {
        self.stamps.draw(marks, appearance, &self.fonts, commands);
    }

    pub fn cursor_shape(&self, cursor: Cursor) -> CursorShape {
        cursor.shape(&self.fonts)
    }

    /// Returns the texts that have been painted with an ellipsis.
    #[cfg(test)]
    pub fn cut_off_texts(&self) -> Vec<String> {
        self.fonts.cut_off_texts()
    }

    /// Returns the panels as they were last laid out, from back to front.
    #[cfg(test)]
    pub fn panels(&self) -> &[Panel] {
        &self.stack.panels
    }

    fn modal(&self) -> Option<&Modal> {
        self.modals.modal()
    }

    fn focused(&self) -> Option<WidgetPath> {
        match &self.modals.top {
            Some(open) => Some(WidgetPath { panel: MODAL, widget: open.focus.clone()? }),
            None => self.focus.widget.clone(),
        }
    }

    /// Keeps the thumbnail of the page in view in the sidebar, whenever that becomes another page.
    fn follow_current_page(&mut self, model: &ViewModel) {
        if self.panels.sidebar.is_open
            && self.panels.sidebar.tab == SidebarTab::Pages
            && let Some((slides, index)) = pages::with_current(model.state())
            && self.panels.sidebar.followed_page.replace(index) != Some(index)
        {
            sidebar::scroll_to_page(&mut self.stack, &slides, index);
        }
    }

    fn replace_modals(&mut self, modal: Option<Modal>) {
        self.modals.replace_all(modal, &mut self.stack);
        self.pointer.reset();
    }

    fn open_over_library(&mut self, modal: Modal) {
        self.modals.open_over_library(modal, &mut self.stack);
        self.pointer.reset();
    }

    fn close(&mut self) {
        self.modals.close_top(&mut self.stack);
        self.pointer.reset();
    }

    fn handle_pointer(&mut self, pointer: Pointer) -> Vec<Action> {
        let hovered = self.pointer.hovered().cloned();
        let actions = self.pointer.handle(pointer, &mut self.stack, self.modals.top.is_some());
        let opens_file_menu = matches!(actions[..], [Action::Ui(UiAction::OpenFileMenu(_))]);
        let has_moved_on = pointer.phase == Phase::Move && self.pointer.hovered() != hovered.as_ref();
        if let Some(open) = self.modals.top.as_mut().filter(|_| has_moved_on || opens_file_menu) {
            // In the library something always has the focus, and the gaps between the cards must not reset it.
            let kept = open.focus.take().filter(|_| matches!(open.modal, Modal::Library(_)));
            open.focus = self.pointer.hovered().map(|path| path.widget.clone()).or(kept);
            if let (Modal::Library(dialog), Some(_)) = (&mut open.modal, self.pointer.hovered()) {
                dialog.note_pointing();
            }
        }
        actions
    }

    /// Handles an action that is the interface's own, and returns those that are left for the program.
    fn perform(&mut self, action: Action, model: &ViewModel) -> Vec<Action> {
        let Action::Ui(action) = action else {
            if action == Action::InstallHandwriting && matches!(self.modal(), Some(Modal::Confirm { .. })) {
                self.close();
            } else if matches!(self.modal(), Some(Modal::Language)) {
                self.open(Modal::Settings);
            } else if matches!(&action, Action::Library(action) if action.stays_in_library()) {
                if self.modals.is_over_library() {
                    self.close();
                }
            } else if self.modal().is_some_and(|modal| !modal.stays_open_after(&action)) {
                self.replace_modals(None);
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
            UiAction::ToggleColorPicker(role) => {
                let was_open = self.pointer.color_picker.is_some_and(|picker| picker.role == role);
                self.pointer.color_picker = (!was_open).then_some(Mixture { role, hsv: [0.0; 3] });
            }
            UiAction::InsertShape(index, at) => {
                self.close();
                let at = at.unwrap_or(self.size / 2.0);
                return Vec::from_iter(
                    model
                        .shapes
                        .and_then(|shapes| shapes.get(index))
                        .map(|shape| EditorAction::InsertItems { json: shape.json.clone(), at }.into()),
                );
            }
            UiAction::ShowInSidebar(tab) => {
                self.panels.sidebar.show(tab);
                self.stack.scroll_to(sidebar::NAME, 0.0);
            }
            UiAction::ToggleOutlineEntry(index) => self.panels.sidebar.toggle_entry(index),
            UiAction::ToggleSlidePalette => self.panels.is_palette_folded ^= true,
            UiAction::ShowSymbols(page) => self.panels.symbols_page = page,

            UiAction::OpenFileMenu(file) => {
                let near = self.modals.focused_rect(&self.stack).unwrap_or(self.pointer.last_pressed);
                self.open_over_library(Modal::FileMenu(file, near.centre()));
            }
            UiAction::AskForName(purpose) => {
                self.open_over_library(Modal::Name(NamePrompt::new(purpose, "")))
            }
            UiAction::AskForFolder(path) => self.open_over_library(Modal::FolderChoice(path)),
            action if let Some(dialog) = modals::dialog_for_widget(&action, model) => self.open(dialog),
            action => {
                let Some(open) = &mut self.modals.top else { return Vec::new() };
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
