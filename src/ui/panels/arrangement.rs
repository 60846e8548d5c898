//! Where each panel goes.

use glam::{DVec2, dvec2};

use super::{
    PanelInputs, bars, color_picker, debug, formula, layers, lesson, link, minimap, notices, pdf_text, plot,
    presentation, recorder, sharing, sidebar, style, table, tabs, teaching,
};
use crate::editor::SidePanels;
use crate::editor::actions::pages;
use crate::geometry::Rect;
use crate::ui::Presentation;
use crate::ui::panel::Panel;
use crate::ui::theme::{SPACE_L, SPACE_M, SPACE_S, SPACE_XS, TARGET_SIZE};

/// The room above a selection that its handle for rotating takes.
const HANDLE_ROOM: f64 = 36.0;

/// The room that the panels so far have left for others.
struct FreeSpace {
    /// The area between the top row and the bottom row.
    sides: Rect,
    /// The area below the toolbar.
    middle: Rect,
}

/// Returns the panels from back to front.
pub fn lay_out(inputs: &PanelInputs) -> Vec<Panel> {
    let area = Rect::at(DVec2::ZERO, inputs.window).inflated(-SPACE_M);
    let mut free = FreeSpace { sides: area, middle: area };
    let mut panels = match inputs.model.presentation {
        Some(showing @ Presentation::Slideshow { .. }) => {
            let palette = presentation::bar(inputs, showing).within(area, [0.0, 1.0]);
            item_panels(inputs, area, &free, palette.position.y).into_iter().chain([palette]).collect()
        }
        Some(Presentation::Replay(player)) if let Some(playing) = &inputs.model.lessons.player => {
            lesson::panels(inputs, player, playing, area)
        }
        Some(showing) => vec![presentation::bar(inputs, showing).within(area, [0.5, 1.0])],
        None if inputs.state.is_hidden => vec![bars::show_panels_button(inputs).within(area, [0.0, 0.0])],
        None => editing_panels(inputs, area, &mut free),
    };
    let mut right_side = Rect { min: area.min.with_y(free.middle.min.y), max: free.sides.max };
    for bar in recorder::bar(inputs).into_iter().chain(sharing::bar(inputs)).chain(teaching::bars(inputs)) {
        let bar = bar.within(right_side, [1.0, 0.0]);
        right_side.min.y = bar.rect().max.y + SPACE_S;
        panels.push(bar);
    }
    panels.extend(pdf_text::bar(inputs).map(|(bar, area)| below(inputs, bar, area, free.sides)));
    let card = link::card(inputs).filter(|(_, area)| is_in_view(inputs, *area));
    panels.extend(card.map(|(card, area)| below(inputs, card, area, free.sides)));
    if let Some(info) = &inputs.model.debug_info {
        let down_to_bottom = Rect { max: free.sides.max.with_y(area.max.y), ..free.sides };
        panels.push(debug::panel(inputs.fonts, info).within(down_to_bottom, [1.0, 0.0]));
    }
    if inputs.is_finding {
        free.middle.min.y += TARGET_SIZE + SPACE_L;
    }
    for banner in notices::banners(inputs) {
        let mut banner = banner.within(free.middle, [0.5, 0.0]);
        // It moves clear of the panels on the left, as far as the window allows.
        banner.position.x = banner.position.x.max(free.sides.min.x.min(area.max.x - banner.content.size.x));
        free.middle.min.y = banner.rect().max.y + SPACE_S;
        panels.push(banner);
    }
    panels
}

/// Returns the room that the panels at the sides may take, with or without the sidebar and the layers.
pub fn side_panels(has_sidebar: bool, has_layers: bool) -> SidePanels {
    let sidebar = if has_sidebar { sidebar::WIDTH + SPACE_S } else { 0.0 };
    let right = if has_layers { SPACE_M + layers::WIDTH } else { 0.0 };
    SidePanels { left: SPACE_M + sidebar + style::MAX_WIDTH, right, has_sidebar }
}

fn editing_panels(inputs: &PanelInputs, area: Rect, free: &mut FreeSpace) -> Vec<Panel> {
    let mut panels = Vec::from_iter(notices::hints(inputs).map(|hints| hints.within(area, [0.5, 0.5])));
    let strip = tabs::strip(inputs, area.size().x).map(|strip| strip.within(area, [0.0, 0.0]));
    let top_edge = strip.as_ref().map_or(area.min.y, |strip| strip.rect().max.y + SPACE_S);
    panels.extend(strip);
    let (top, presets) = bars::top(inputs, Rect { min: area.min.with_y(top_edge), ..area });
    let zoom = bars::history_and_zoom(inputs).within(area, [0.0, 1.0]);
    let zoom_top = zoom.position.y;
    free.sides = Rect {
        min: area.min.with_y(top[0].rect().max.y + SPACE_M),
        max: area.max.with_y(zoom.position.y - SPACE_M),
    };
    free.middle.min.y = top.iter().map(|panel| panel.rect().max.y).fold(0.0, f64::max) + SPACE_M;
    // In a narrow window the presets take a second row, which a side panel may have to start below.
    let second_row = top.last().map_or(Rect::EMPTY, Panel::rect);
    let at_side = |panel: Panel, free: &FreeSpace, side: f64| {
        let placed = panel.clone().within(free.sides, [side, 0.0]);
        let below = Rect { min: free.sides.min.with_y(free.middle.min.y), ..free.sides };
        if placed.rect().intersects(second_row) { panel.within(below, [side, 0.0]) } else { placed }
    };

    let mut bottom_row: Vec<Panel> = presets.into_iter().chain(bars::pages(inputs)).collect();
    let width: f64 = bottom_row.iter().map(|bar| bar.content.size.x + SPACE_S).sum();
    let mut row_end = (area.centre().x - width / 2.0).round().max(zoom.rect().max.x);
    for bar in &mut bottom_row {
        bar.position = dvec2(row_end + SPACE_S, zoom.position.y);
        row_end = bar.rect().max.x;
    }
    panels.extend(top.into_iter().chain([zoom]).chain(bottom_row));

    if inputs.state.sidebar.is_open {
        let sidebar = at_side(sidebar::panel(inputs), free, 0.0);
        free.sides.min.x = sidebar.rect().max.x + SPACE_S;
        panels.push(sidebar);
    }
    if let Some(style) = style::panel(inputs).map(|style| at_side(style, free, 0.0)) {
        let beside = style.rect().corners()[1] + dvec2(SPACE_S, 0.0);
        free.sides.min.x = beside.x;
        panels.push(style);
        panels
            .extend(color_picker::panel(inputs).map(|picker| picker.near(beside.max(free.middle.min), area)));
    }
    // A keypad needs all of the window's lower part.
    let has_keypad = inputs.model.state().is_editing_source();
    let minimap = minimap::panel(inputs).map(|minimap| minimap.within(area, [1.0, 1.0]));
    if let Some(minimap) = minimap.filter(|minimap| minimap.position.x > row_end)
        && !has_keypad
        && !pages::is_at_fit_width(inputs.model.state())
    {
        free.sides.max.y = minimap.position.y - SPACE_M;
        panels.push(minimap);
    }
    if inputs.state.shows_layers {
        let layers = at_side(layers::panel(inputs), free, 1.0);
        free.sides.max.x = layers.position.x - SPACE_M;
        panels.push(layers);
    }
    panels.extend(item_panels(inputs, area, free, zoom_top));
    let above_bars = Rect { max: area.max - dvec2(0.0, 56.0), ..area };
    panels.extend(notices::back_to_content(inputs).map(|button| button.within(above_bars, [0.5, 1.0])));
    panels
}

/// Returns the panels for the formula, plot or table that is being worked on. `bottom_row` is the top of the lowest bars.
fn item_panels(inputs: &PanelInputs, area: Rect, free: &FreeSpace, bottom_row: f64) -> Vec<Panel> {
    let mut panels = Vec::new();
    let palette = formula::palette(inputs).or_else(|| plot::keypad(inputs)).map(|palette| {
        let beside_style = Rect { max: dvec2(area.max.x, bottom_row - SPACE_M), ..free.sides };
        palette.near(dvec2(area.centre().x - formula::PALETTE_WIDTH / 2.0, area.max.y), beside_style)
    });
    panels.extend(palette);
    panels.extend(formula::mistake(inputs).map(|(message, area)| below(inputs, message, area, free.sides)));
    if let Some((bar, item)) = table::bar(inputs).or_else(|| plot::bar(inputs))
        && is_in_view(inputs, item)
    {
        let corner = inputs.model.view.to_screen(item.min) - DVec2::Y * (bar.content.size.y + HANDLE_ROOM);
        let room = Rect { min: free.sides.min.max(free.middle.min), ..free.sides };
        let fits_only_below = corner.y < room.min.y - HANDLE_ROOM
            && inputs.model.view.to_screen(item.max).y + 2.0 * TARGET_SIZE < room.max.y;
        panels.push(if fits_only_below { below(inputs, bar, item, room) } else { bar.near(corner, room) });
    }
    panels
}

/// Places a panel below an area of the board, or as near to that as `free` allows.
fn below(inputs: &PanelInputs, panel: Panel, area: Rect, free: Rect) -> Panel {
    let area = inputs.model.view.rect_to_screen(area);
    panel.near(dvec2(area.min.x, area.max.y + SPACE_M + SPACE_XS), free)
}

/// Returns whether any of an area of the board is in the window. An item that has scrolled away takes its bar along.
fn is_in_view(inputs: &PanelInputs, area: Rect) -> bool {
    inputs.model.view.rect_to_screen(area).intersects(Rect::at(DVec2::ZERO, inputs.window))
}
