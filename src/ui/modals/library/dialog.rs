//! The library's dialog.

use std::path::Path;

use glam::{DVec2, dvec2};
use lucide_icons::Icon;

use super::entry::{Entry, card_id};
use super::grid::{CARD_SIZE, Grid};
use super::selection::Selection;
use super::{MAX_RESULTS, header, keys};
use crate::commands;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::input::{Chord, Key};
use crate::library::entry_name;
use crate::text::Fonts;
use crate::ui::action::{LibrarySection, UiAction};
use crate::ui::field::TextField;
use crate::ui::panel::{BENEATH, MODAL, Panel, PanelContent};
use crate::ui::panel_stack::PanelStack;
use crate::ui::theme::{SPACE_L, SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Visual, Widget, WidgetId};
use crate::ui::{Action, LibraryAction, LibraryModel, TabLabel, ViewModel};

const MAX_COLUMNS: f64 = 7.0;
const MIN_COLUMNS: f64 = 3.0;
const MAX_HEIGHT: f64 = 900.0;

#[derive(Clone, Debug, PartialEq)]
pub struct LibraryDialog {
    pub field: TextField,
    selection: Selection,
    /// An arrow key has moved the focus since the last typing, so the caret's keys move the focus too.
    is_in_grid: bool,
    /// The user has put the focus where it is: by a key, with the pointer, or by acting on that card.
    has_chosen: bool,
    /// The id of a card that is to get the focus as soon as it is listed.
    awaited_card: Option<String>,
}

impl LibraryDialog {
    pub fn new(section: LibrarySection) -> Self {
        let selection = Selection { section, folder: None, sorts_by_name: false };
        Self {
            field: TextField::default(),
            selection,
            is_in_grid: false,
            has_chosen: false,
            awaited_card: None,
        }
    }

    /// Returns what is being searched for in all boards, if anything is.
    pub fn query(&self) -> Option<&str> {
        (self.selection.section == LibrarySection::Search).then(|| self.field.text())
    }

    /// Gives the focus to a file's card, once that is listed.
    pub fn focus_on(&mut self, path: &Path) {
        self.awaited_card = Some(card_id(path));
    }

    pub fn note_typing(&mut self) {
        self.is_in_grid = false;
        self.has_chosen = false;
        self.awaited_card = None;
    }

    pub fn note_pointing(&mut self) {
        self.has_chosen = true;
    }

    pub fn perform(&mut self, action: UiAction) {
        match action {
            UiAction::ShowSection(section) => self.selection.section = section,
            UiAction::ToggleSortOrder => self.selection.sorts_by_name ^= true,
            UiAction::Browse(folder) => {
                self.selection.folder = Some(folder);
                self.field = TextField::default();
            }
            _ => {}
        }
    }

    /// Moves the focus to the card that is awaited, or keeps it on the first one until the user chooses.
    pub fn settle_focus(&mut self, focus: &mut Option<WidgetId>, stack: &mut PanelStack, model: &ViewModel) {
        let has_gone = |id: &WidgetId| {
            [MODAL, BENEATH].iter().all(|name| stack.get(name).and_then(|panel| panel.widget(id)).is_none())
        };
        let is_at_top =
            stack.scroll_of(MODAL) <= 0.0 && stack.get(MODAL).is_none_or(|panel| panel.content.scroll == 0.0);
        focus.take_if(|id| is_at_top && (!self.has_chosen || has_gone(id)));
        let Some(library) = model.library.filter(|_| focus.is_none() || self.awaited_card.is_some()) else {
            return;
        };
        let entries = self.selection.entries(library, self.field.text());
        if let Some(awaited) = &self.awaited_card
            && let Some(index) = entries.iter().position(|entry| entry.id() == *awaited)
        {
            *focus = Some(self.show(&entries, index, stack));
            self.has_chosen = true;
            self.awaited_card = None;
        } else if focus.is_none() && stack.scroll_of(MODAL) <= 0.0 {
            self.has_chosen = false;
            // Enter should lead to another board than the one that shows.
            let active = model.tabs.get(model.active_tab).and_then(|tab| tab.path);
            let is_other =
                |entry: &&Entry| !matches!(entry, Entry::Board(board) if Some(&*board.path) == active);
            let other = entries.iter().find(is_other).filter(|_| self.field.text().is_empty());
            *focus = other.or(entries.first()).map(|entry| entry.id().into());
        }
    }

    /// Returns what a key asks for, or `None` if it means the same here as in any dialog.
    pub fn press(
        &mut self,
        chord: Chord,
        is_repeat: bool,
        focus: &mut Option<WidgetId>,
        stack: &mut PanelStack,
        model: &ViewModel,
    ) -> Option<Vec<Action>> {
        let library = model.library?;
        let grid = Grid::new(&stack.get(MODAL)?.content, self.selection.section);
        let entries = self.selection.entries(library, self.field.text());
        let focused = entries.iter().position(|entry| Some(&*entry.id()) == focus.as_deref());
        let moves_caret = matches!(chord.key, Key::Left | Key::Right | Key::Home | Key::End)
            && !self.field.text().is_empty()
            && !self.is_in_grid;
        let first_shown = grid.visible(stack.scroll_of(MODAL), entries.len()).start;
        if !moves_caret
            && let Some(next) = keys::move_focus(chord.key, focused.unwrap_or(0), entries.len(), grid)
        {
            *focus = Some(self.show(
                &entries,
                focused.map_or(first_shown.min(entries.len() - 1), |_| next),
                stack,
            ));
            self.is_in_grid = true;
            self.has_chosen = true;
            self.awaited_card = None;
            return Some(Vec::new());
        }
        if chord.key == Key::Tab {
            self.has_chosen = true;
            let entry = entries.get(focused.unwrap_or(first_shown)).map(|entry| entry.id().into());
            *focus = next_tab_stop(&stack.get(MODAL)?.content, entry, focus.as_ref(), chord.modifiers.shift);
            return Some(Vec::new());
        }
        let command = model
            .keymap
            .command(chord)
            .filter(|_| chord.modifiers.ctrl || matches!(chord.key, Key::Function(_)));
        let action = match focused.map(|index| entries[index]) {
            Some(entry) if chord.key == Key::Enter => Some(entry.action(self.field.text())),
            // Delete belongs to the text until the user has chosen a card.
            _ if chord.key == Key::Delete && (is_repeat || !self.has_chosen || !self.field.is_at_end()) => {
                None
            }
            Some(entry) => keys::act_on(entry, chord, command, library.listing),
            None => None,
        };
        let new_board = (command == Some(commands::NEW)).then(|| {
            let is_in_folder = self.selection.section == LibrarySection::Folders;
            LibraryAction::NewBoard(is_in_folder.then(|| self.selection.folder(library.listing).into()))
                .into()
        });
        Some(vec![action.or(new_board).or_else(|| keys::shortcut(command?, self.selection.section))?])
    }

    /// `room` is the size of the area that it may take.
    pub fn lay_out(
        &self,
        fonts: &Fonts,
        model: &ViewModel,
        room: DVec2,
        scroll: f64,
        focus: Option<&str>,
    ) -> Panel {
        let max_width = room.x - 2.0 * SPACE_L;
        let width =
            ((max_width / CARD_SIZE.x).floor().clamp(MIN_COLUMNS, MAX_COLUMNS) * CARD_SIZE.x).min(max_width);
        let entries = model.library.map(|library| self.selection.entries(library, self.field.text()));
        let entries = entries.unwrap_or_default();
        let summary = model.library.map(|library| self.summary(library, entries.len())).unwrap_or_default();
        let lay_out_header = |summary| {
            let mut panel =
                header::lay_out(fonts, width, &self.selection, &self.field, model, summary).finish(MODAL);
            panel.content.size = dvec2(width + 2.0 * SPACE_L, room.y.min(MAX_HEIGHT).floor());
            panel
        };
        let panel = lay_out_header(String::new());
        let grid = Grid::new(&panel.content, self.selection.section);
        let content_height = grid.content_height(entries.len());
        let scroll = scroll.min(content_height - panel.content.size.y).max(0.0);
        let visible = grid.visible(scroll, entries.len());

        let focused = entries[visible.clone()].iter().find(|entry| Some(&*entry.id()) == focus);
        let unread_ink = model.library.map_or(0, |library| library.listing.unread_ink);
        let handwriting = (self.selection.section == LibrarySection::Search && unread_ink > 0).then(|| {
            if model.handwriting.has_model {
                tr!("handwriting-reading-boards", count = unread_ink)
            } else {
                tr!("handwriting-not-searched")
            }
        });
        let details = [Some(summary), handwriting, focused.and_then(|entry| entry.description())];
        let mut panel = lay_out_header(
            Vec::from_iter(details.into_iter().flatten().filter(|text| !text.is_empty())).join("  ·  "),
        );
        panel.content.content_height = content_height;
        let Some(library) = model.library else { return panel };
        for index in visible {
            panel.content.widgets.extend(self.widgets(
                entries[index],
                grid.rect(index),
                library,
                &model.tabs,
            ));
        }
        if entries.is_empty() {
            let below_header = Rect { min: dvec2(0.0, panel.content.header), max: panel.content.size };
            panel.content.widgets.extend(self.explain_emptiness(library, below_header));
        }
        panel
    }

    /// Scrolls to an entry, and returns its id.
    fn show(&self, entries: &[Entry], index: usize, stack: &mut PanelStack) -> WidgetId {
        if let Some(grid) = stack.get(MODAL).map(|panel| Grid::new(&panel.content, self.selection.section)) {
            stack.scroll_to(MODAL, grid.scroll_to_show(index, stack.scroll_of(MODAL)));
        }
        entries[index].id().into()
    }

    /// Returns an entry's widget, and the button that opens its menu if it has one.
    fn widgets(
        &self,
        entry: Entry,
        rect: Rect,
        library: LibraryModel,
        tabs: &[TabLabel],
    ) -> impl Iterator<Item = Widget> + use<> {
        let button = entry.file().map(|file| Widget {
            rect: Rect::at(
                rect.max - dvec2(TARGET_SIZE + 4.0, TARGET_SIZE + 11.0),
                DVec2::splat(TARGET_SIZE),
            ),
            ..Widget::new(Visual::Icon(Icon::EllipsisVertical.into(), Tone::Muted))
                .on_press(format!("menu-{}", entry.id()), UiAction::OpenFileMenu(file))
                .tooltip(tr!("library-menu"))
        });
        let mut widget = Widget { rect, ..entry.widget(library, self.field.text()) };
        if let (Visual::Card(card), Entry::Board(board)) = (&mut widget.visual, entry) {
            let is_open = tabs.iter().any(|tab| tab.path == Some(&board.path));
            card.tags.extend(is_open.then(|| tr!("library-open")));
            let shows_folder = self.selection.section != LibrarySection::Folders && !board.folder.is_empty();
            card.tags.extend(shows_folder.then(|| board.folder.clone()));
        }
        [widget].into_iter().chain(button)
    }

    fn summary(&self, library: LibraryModel, count: usize) -> String {
        let listing = library.listing;
        match self.selection.section {
            LibrarySection::Search if listing.unread > 0 => tr!("library-reading", count = listing.unread),
            LibrarySection::Templates => tr!("library-template-advice"),
            LibrarySection::Folders if self.selection.folder(listing) != listing.default_folder => {
                tr!("file-in-folder", path = entry_name(self.selection.folder(listing)))
            }
            _ if count == 0 => String::new(),
            LibrarySection::Search if count == MAX_RESULTS => tr!("library-first-results", count = count),
            LibrarySection::Search => tr!("library-results", count = count),
            LibrarySection::Folders => String::new(),
            LibrarySection::All | LibrarySection::Pinned => tr!("library-count", count = count),
        }
    }

    /// Returns the line that says why there is no entry, and the button that may lead to some.
    fn explain_emptiness(&self, library: LibraryModel, area: Rect) -> Vec<Widget> {
        let has_text = !self.field.text().trim().is_empty();
        let (message, button) = match self.selection.section {
            LibrarySection::Search if !has_text => (tr!("library-search-advice"), None),
            LibrarySection::Search if library.is_searching || library.listing.unread > 0 => {
                return Vec::new();
            }
            LibrarySection::Search | LibrarySection::Templates => (tr!("find-no-match"), None),
            _ if has_text => {
                (tr!("library-no-match"), Some(("library-search-inside", LibrarySection::Search)))
            }
            LibrarySection::All => {
                (tr!("library-empty"), Some(("command-new_from_template", LibrarySection::Templates)))
            }
            LibrarySection::Pinned => (tr!("library-no-pins"), None),
            LibrarySection::Folders => (tr!("library-empty-folder"), None),
        };
        let line = Rect::centred(
            area.centre().round() - dvec2(0.0, TARGET_SIZE),
            dvec2(area.size().x - 2.0 * SPACE_L, TARGET_SIZE),
        );
        let label =
            Widget { id: "library-nothing".into(), rect: line, ..Label::muted(message).aligned(0.5).into() };
        let button = button.map(|(id, section)| Widget {
            rect: Rect::centred(line.centre() + dvec2(0.0, TARGET_SIZE + SPACE_S), dvec2(220.0, TARGET_SIZE)),
            ..Widget::button(id, UiAction::ShowSection(section))
        });
        [label].into_iter().chain(button).collect()
    }
}

/// Returns where Tab goes from `focus`. All of the entries together are one stop, which is `entry`.
fn next_tab_stop(
    content: &PanelContent,
    entry: Option<WidgetId>,
    focus: Option<&WidgetId>,
    is_backward: bool,
) -> Option<WidgetId> {
    let is_stop =
        |widget: &&Widget| widget.is_interactive() && (widget.rect.min.y < content.header || entry.is_none());
    let mut stops: Vec<WidgetId> =
        content.widgets.iter().filter(is_stop).map(|widget| widget.id.clone()).collect();
    stops.extend(entry);
    if is_backward {
        stops.reverse();
    }
    stops.iter().skip_while(|stop| Some(*stop) != focus).nth(1).or(stops.first()).cloned()
}
