//! The sidebar, with a thumbnail of each page or frame, and the outline of the board's PDFs.

use std::sync::Arc;

use glam::{DVec2, dvec2};
use lucide_icons::Icon;

use super::PanelInputs;
use crate::commands::{DELETE_PAGE, DUPLICATE_PAGE, INSERT_PDF, NEW_PAGE, ROTATE_PAGE_RIGHT, SIDEBAR};
use crate::editor::EditorAction;
use crate::editor::actions::pages;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::model::Item;
use crate::ui::OutlineRow;
use crate::ui::action::{Menu, SidebarTab, UiAction};
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::panel_stack::PanelStack;
use crate::ui::theme::{SPACE_M, SPACE_S, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, PageCard, Tone, Trigger, Visual, Widget};

pub const NAME: &str = "sidebar";
const CONTENT_WIDTH: f64 = 6.0 * TARGET_SIZE;
pub const WIDTH: f64 = CONTENT_WIDTH + 2.0 * SPACE_XS;
/// The largest size of a thumbnail, in logical pixels.
pub const PAGE_PICTURE_SIZE: DVec2 = dvec2(176.0, 148.0);
/// The height of a row besides its thumbnail.
const CAPTION_ROOM: f64 = 32.0;
/// This much is kept clear on the right, for dragging the scroll bar.
const SCROLL_BAR_ROOM: f64 = 12.0;
const EXPANDER_WIDTH: f64 = 24.0;
const MAX_INDENTS: usize = 4;

pub fn panel(inputs: &PanelInputs) -> Panel {
    let PanelInputs { fonts, model, state, .. } = *inputs;
    let sidebar = &state.sidebar;
    let mut column = Layout::column(fonts, CONTENT_WIDTH, SPACE_XS);
    for (id, tab) in [("sidebar-pages", SidebarTab::Pages), ("sidebar-outline", SidebarTab::Outline)] {
        let button =
            Widget::from(Label::new(tr!(id)).aligned(0.5)).on_press(id, UiAction::ShowInSidebar(tab));
        column.put(button.selected(sidebar.tab == tab), (CONTENT_WIDTH - TARGET_SIZE) / 2.0, TARGET_SIZE);
    }
    column.square(Widget::icon("button-close", Icon::X, SIDEBAR));
    if sidebar.tab == SidebarTab::Pages {
        for command in [NEW_PAGE, INSERT_PDF, DUPLICATE_PAGE, ROTATE_PAGE_RIGHT, DELETE_PAGE] {
            column.square(model.icon_button(command));
        }
        column.square(Widget::icon("menu-this-page", Icon::Ellipsis, UiAction::DropDown(Menu::Thumbnail)));
    }
    column.divider();
    column.end_header();
    match sidebar.tab {
        SidebarTab::Pages => thumbnails(&mut column, inputs),
        SidebarTab::Outline => outline(&mut column, inputs),
    }
    column.finish(NAME)
}

/// Scrolls the thumbnails as little as shows the one with this index.
pub fn scroll_to_page(stack: &mut PanelStack, slides: &[&Arc<Item>], index: usize) {
    let row_height = page_row_height(slides);
    let height = stack
        .get(NAME)
        .map_or(2.0 * row_height, |panel| panel.content.size.y - panel.content.header - SPACE_XS);
    let top = index as f64 * row_height;
    stack.scroll_to(NAME, stack.scroll_of(NAME).max(top + row_height - height).min(top));
}

fn thumbnails(column: &mut Layout, inputs: &PanelInputs) {
    let model = inputs.model;
    let Some((slides, current)) = pages::with_current(model.state()) else {
        return say(column, "sidebar-no-pages");
    };
    let count = slides.len();
    let row_height = page_row_height(&slides);
    rows(column, inputs, count, row_height, |column, index| {
        let slide = slides[index];

        let card = PageCard {
            id: slide.id,
            title: format!("{}  {}", index + 1, slide.text()).trim_end().into(),
            size: picture_size(slide),
            picture: model.page_pictures.get(&slide.id).cloned(),
        };
        let widget = Widget {
            id: format!("page-{index}").into(),
            trigger: Trigger::Page { index, count },
            ..Widget::new(Visual::Page(card)).selected(index == current)
        };
        column.skip(SCROLL_BAR_ROOM);
        column.put(widget, CONTENT_WIDTH - 2.0 * SCROLL_BAR_ROOM, row_height);
        let is_last = index + 1 == count;
        if let Some(before) =
            inputs.drop_position.filter(|&before| before == index || (is_last && before == count))
        {
            column.overlay(Widget::new(Visual::DropMarker), |row| {
                Rect::at(
                    row.min.with_y(if before == index { row.min.y } else { row.max.y - SPACE_XS }),
                    dvec2(row.size().x, SPACE_XS),
                )
            });
        }
    });
}

fn picture_size(slide: &Item) -> DVec2 {
    let size = slide.layout_bounds().size();
    (size * (PAGE_PICTURE_SIZE / size).min_element()).round().max(DVec2::ONE)
}

/// Returns the height that every row has, which is enough for the tallest thumbnail.
fn page_row_height(slides: &[&Arc<Item>]) -> f64 {
    slides.iter().map(|slide| picture_size(slide).y).fold(0.0, f64::max) + CAPTION_ROOM
}

fn outline(column: &mut Layout, inputs: &PanelInputs) {
    let entries = match inputs.model.outline {
        None => return say(column, "find-reading"),
        Some([]) => return say(column, "sidebar-no-outline"),
        Some(entries) => entries,
    };
    // An outline that is all under one title starts expanded.
    let has_one_root = entries[1..].iter().all(|entry| entry.depth > entries[0].depth);
    let is_expanded =
        |index: usize| inputs.state.sidebar.toggled.contains(&index) != (has_one_root && index == 0);
    let shown = shown_entries(entries, is_expanded);
    let page = pages::with_current(inputs.model.state()).map_or(0, |(_, index)| index);
    let current =
        shown.iter().filter(|&&index| entries[index].page <= page).max_by_key(|&&index| entries[index].page);
    rows(column, inputs, shown.len(), TARGET_SIZE, |column, row| {
        let index = shown[row];
        let OutlineRow { title, depth, page } = &entries[index];
        column.skip((*depth).min(MAX_INDENTS) as f64 * SPACE_M);
        if entries.get(index + 1).is_some_and(|next| next.depth > *depth) {
            let icon = if is_expanded(index) { Icon::ChevronDown } else { Icon::ChevronRight };
            let expander = Widget::new(Visual::Icon(icon.into(), Tone::Muted));
            column.put(
                expander.on_press(format!("expand-{index}"), UiAction::ToggleOutlineEntry(index)),
                EXPANDER_WIDTH,
                TARGET_SIZE,
            );
        } else {
            column.skip(EXPANDER_WIDTH);
        }
        let entry = Widget::from(Label { size: 12, lines: 2, ..Label::new(title) })
            .on_press(format!("entry-{index}"), EditorAction::GoToPage(*page))
            .tooltip(tr!("sidebar-entry", title = title, number = page + 1));
        column.put(entry.selected(current == Some(&index)), column.room() - SPACE_S, TARGET_SIZE);
    });
}

/// Returns the indexes of the entries that are not nested in a collapsed one.
fn shown_entries(entries: &[OutlineRow], is_expanded: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut shown = Vec::new();
    let mut max_depth = usize::MAX;
    for (index, entry) in entries.iter().enumerate() {
        if entry.depth <= max_depth {
            shown.push(index);
            max_depth = if is_expanded(index) { usize::MAX } else { entry.depth };
        }
    }
    shown
}

/// Lays out those of `count` rows that may be in view, and leaves room for the others.
fn rows(
    column: &mut Layout,
    inputs: &PanelInputs,
    count: usize,
    height: f64,
    mut lay_out: impl FnMut(&mut Layout, usize),
) {
    let in_view = (inputs.window.y / height) as usize + 2;
    let start = ((inputs.sidebar_scroll / height) as usize).min(count.saturating_sub(in_view));
    let end = count.min(start + in_view);
    column.space(start as f64 * height);
    for index in start..end {
        lay_out(column, index);
        column.end_row();
    }
    column.space((count - end) as f64 * height);
}

fn say(column: &mut Layout, id: &str) {
    column.space(SPACE_S);
    column.line(Label::muted(tr!(id)).aligned(0.5).wrapped(), 2.0 * TARGET_SIZE);
}
