//! The selection's frame and handles, the lasso, guides, the caret and the laser, drawn over the board.

use glam::DVec2;

use super::theme::MATCH;
use crate::aids::draw_laser;
use crate::editor::{Grip, Handle, Overlay};
use crate::geometry::{Rect, View};
use crate::model::Color;
use crate::render::{Appearance, DrawCommand, Theme};

const HANDLE_RADIUS: f64 = 4.5;
const ADD_RADIUS: f64 = 8.0;

/// Adds the overlay to a frame. `view` and `size` are in device pixels.
pub fn draw_overlay(
    overlay: Overlay,
    appearance: Appearance,
    view: View,
    size: DVec2,
    commands: &mut Vec<DrawCommand>,
) {
    let theme = appearance.theme();
    let thin = appearance.scale.round().max(1.0);
    // Points are clamped to where they cannot be seen, and still fit an `f32`.
    let limit = Rect::at(DVec2::ZERO, size).inflated(1e5);
    let crisp = |point: DVec2| (point.clamp(limit.min, limit.max) - thin / 2.0).round() + thin / 2.0;
    let crisp_box = |rect: Rect| Rect { min: crisp(rect.min), max: crisp(rect.max) };
    let boxes = |commands: &mut Vec<DrawCommand>, rects: Vec<Rect>, radius: f64, fill, edge| {
        if !rects.is_empty() {
            commands.push(DrawCommand::Boxes {
                rects: rects.into_iter().map(crisp_box).collect(),
                radius,
                fill,
                edge,
                edge_width: thin,
            });
        }
    };
    let on_screen = |rects: Vec<Rect>| rects.into_iter().map(|rect| view.rect_to_screen(rect)).collect();
    boxes(commands, on_screen(overlay.outlines), 0.0, None, theme.accent.with_alpha(90));
    boxes(
        commands,
        on_screen(Vec::from_iter(overlay.marquee)),
        0.0,
        Some(theme.accent.with_alpha(18)),
        theme.accent,
    );
    if let Some(corners) = overlay.frame {
        let points =
            corners.iter().chain(&corners[..1]).map(|&corner| crisp(view.to_screen(corner))).collect();
        commands.push(DrawCommand::Line { points, color: theme.accent, width: thin });
    }
    let placed = |line: &[DVec2]| {
        line.iter().map(|&point| view.to_screen(point).clamp(limit.min, limit.max)).collect::<Vec<_>>()
    };
    let lines = |lines: Vec<Vec<DVec2>>, color: Color, width: f64| {
        lines.into_iter().map(move |line| DrawCommand::Line { points: placed(&line), color, width })
    };
    commands.extend(lines(overlay.targets, theme.accent.with_alpha(110), 4.0 * appearance.scale));
    commands.extend(lines(
        overlay.carets.into_iter().map(Vec::from).collect(),
        theme.accent,
        2.0 * appearance.scale,
    ));
    commands.extend(lines(
        Vec::from_iter(Some(overlay.lasso).filter(|lasso| !lasso.is_empty())),
        theme.accent,
        1.25 * appearance.scale,
    ));
    for (boxes, color) in [
        (overlay.matches, MATCH),
        (overlay.mistakes, theme.error.with_alpha(90)),
        (overlay.highlights, theme.accent.with_alpha(70)),
    ] {
        if !boxes.is_empty() {
            let polygons = boxes.iter().map(|corners| placed(corners)).collect();
            commands.push(DrawCommand::Polygons { polygons, color });
        }
    }
    for (radius, fill) in
        [(2.0, theme.card), (HANDLE_RADIUS, theme.card), (HANDLE_RADIUS, theme.selected), (2.0, theme.accent)]
    {
        let handles =
            overlay.handles.iter().filter(|(handle, _)| handle_style(*handle, theme) == (radius, fill));
        let rects = handles.map(|(_, place)| {
            Rect::around(crisp(*place * appearance.scale), (HANDLE_RADIUS * appearance.scale).floor())
        });
        boxes(commands, rects.collect(), radius * appearance.scale, Some(fill), theme.accent);
    }

    let add_buttons = overlay.handles.iter().filter(|(handle, _)| matches!(handle, Handle::Add(_)));
    for centre in add_buttons.map(|(_, place)| crisp(*place * appearance.scale)) {
        let radius = (ADD_RADIUS * appearance.scale).round();
        boxes(commands, vec![Rect::around(centre, radius)], radius, Some(theme.selected), theme.selected);
        let arm = |axis: DVec2| DrawCommand::Line {
            points: vec![centre - axis * radius / 2.0, centre + axis * radius / 2.0],
            color: theme.accent,
            width: thin,
        };
        commands.extend(DVec2::AXES.map(arm));
    }
    for (centre, radius) in overlay
        .snapped_to
        .map(|point| (point, 5.0 * appearance.scale / view.zoom))
        .into_iter()
        .chain(overlay.eraser)
    {
        let radius = radius * view.zoom;
        boxes(commands, vec![Rect::around(view.to_screen(centre), radius)], radius, None, theme.accent);
    }
    commands.extend(draw_laser(&overlay.laser, appearance, view, size));
    for guide in overlay.guides {
        commands.push(DrawCommand::Line {
            points: guide.map(|end| crisp(view.to_screen(end))).into(),
            color: theme.error,
            width: thin,
        });
    }
}

/// Returns the radius of a handle's corners, and its colour.
fn handle_style(handle: Handle, theme: Theme) -> (f64, Color) {
    match handle {
        Handle::Resize(_) => (2.0, theme.card),
        Handle::Rotate | Handle::Grip(Grip::Vertex(_)) => (HANDLE_RADIUS, theme.card),
        Handle::Add(_) => (ADD_RADIUS, theme.selected),
        Handle::Grip(Grip::Label | Grip::Midpoint(_) | Grip::Segment(_) | Grip::TableEdge(..)) => {
            (HANDLE_RADIUS, theme.selected)
        }
        Handle::Grip(Grip::Crop(_)) => (2.0, theme.accent),
    }
}
