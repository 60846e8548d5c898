//! The cards that float at the window's edges.

mod bars;
mod debug;
mod layers;
mod minimap;
mod notices;
mod shows;
mod style;

use glam::{DVec2, dvec2};

use super::theme::{GAP, SNUG};
use super::widget::Panel;
use super::{Ui, ViewModel};
use crate::geometry::Rect;

pub use notices::{toast, tooltip};

/// Back to front.
pub fn lay_out(ui: &Ui, facts: &ViewModel, alpha: f64) -> Vec<Panel> {
    let (fonts, area) = (&ui.fonts, Rect::at(DVec2::ZERO, ui.window).inflated(-GAP));
    let mut panels = Vec::new();
    // What is left between the top and bottom rows, and beneath the toolbar.
    let (mut sides, mut middle) = (area, area);

    if let Some(show) = facts.show {
        panels.push(shows::bar(ui, facts, show).within(area, [0.5, 1.0]));
    } else if ui.hidden {
        panels.push(bars::way_back(ui, facts).within(area, [0.0, 0.0]));
    } else {
        panels.extend(notices::hints(fonts, facts).map(|hints| hints.within(area, [0.5, 0.5])));
        let (top, presets) = bars::top(ui, facts, area);
        let bottom = bars::history_and_zoom(fonts, facts).within(area, [0.0, 1.0]);
        sides = Rect {
            min: dvec2(area.min.x, top[0].rect().max.y + GAP),
            max: dvec2(area.max.x, bottom.position.y - GAP),
        };
        middle.min.y = top.iter().map(|panel| panel.rect().max.y).fold(0.0, f64::max) + GAP;
        // In a narrow window the presets take a second row, which a side panel may have to start below.
        let second_row = top.last().map_or(Rect::EMPTY, Panel::rect);
        let at_side = |panel: Panel, sides: Rect, side: f64| {
            let placed = panel.clone().within(sides, [side, 0.0]);
            let below = Rect { min: sides.min.with_y(middle.min.y), ..sides };
            if placed.rect().intersects(second_row) { panel.within(below, [side, 0.0]) } else { placed }
        };
        let mut row: Vec<Panel> = presets.into_iter().chain(bars::pages(fonts, facts)).collect();
        let width: f64 = row.iter().map(|bar| bar.sheet.size.x + SNUG).sum();
        let mut row_end = (area.centre().x - width / 2.0).round().max(bottom.rect().max.x);
        for bar in &mut row {
            bar.position = dvec2(row_end + SNUG, bottom.position.y);
            row_end = bar.rect().max.x;
        }
        panels.extend(top.into_iter().chain([bottom]).chain(row));
        if let Some(style) = style::panel(ui, facts).map(|style| at_side(style, sides, 0.0)) {
            let beside = style.rect().corners()[1] + dvec2(SNUG, 0.0);
            panels.push(style);
            panels.extend(style::mixer(ui, facts).map(|mixer| mixer.near(beside.max(middle.min), area)));
        }
        if let Some(minimap) = minimap::panel(ui, facts)
            .map(|minimap| minimap.within(area, [1.0, 1.0]))
            .filter(|minimap| minimap.position.x > row_end)
        {
            sides.max.y = minimap.position.y - GAP;
            panels.push(minimap);
        }
        if ui.shows_layers {
            let layers = at_side(layers::panel(fonts, facts), sides, 1.0);
            sides.max.x = layers.position.x - GAP;
            panels.push(layers);
        }
        let above_bars = Rect { max: area.max - dvec2(0.0, 56.0), ..area };
        panels.extend(
            notices::back_to_content(fonts, facts).map(|button| button.within(above_bars, [0.5, 1.0])),
        );
    }

    let overlay_area = Rect { max: sides.max.with_y(area.max.y), ..sides };
    panels.extend(
        facts.readout.as_ref().map(|readout| debug::panel(fonts, readout).within(overlay_area, [1.0, 0.0])),
    );
    for banner in notices::banners(ui, facts, alpha) {
        let banner = banner.within(middle, [0.5, 0.0]);
        middle.min.y = banner.rect().max.y + SNUG;
        panels.push(banner);
    }
    panels
}
