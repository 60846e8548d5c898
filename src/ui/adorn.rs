//! The selection's frame and handles, the lasso, guides, the caret and the laser, as marks over the board.

use glam::DVec2;

use super::theme::Theme;
use crate::editor::{Adornments, Grip, Handle, Spark};
use crate::geometry::{Rect, View};
use crate::ink::{self, Disc};
use crate::model::Color;
use crate::render::{Appearance, DrawCommand};

const HANDLE_RADIUS: f64 = 4.5;
pub const LASER: Color = Color::rgb(0xff2b2b);

/// `view` and `size` are in device pixels.
pub fn adorn(
    adornments: Adornments,
    look: Appearance,
    view: View,
    size: DVec2,
    commands: &mut Vec<DrawCommand>,
) {
    let (theme, thin) = (Theme::new(look.dark), look.scale.round().max(1.0));
    // Far enough out to be unseen, and near enough for `f32`.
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
    boxes(commands, on_screen(adornments.outlines), 0.0, None, theme.accent.with_alpha(90));
    boxes(
        commands,
        on_screen(Vec::from_iter(adornments.marquee)),
        0.0,
        Some(theme.accent.with_alpha(18)),
        theme.accent,
    );
    if let Some(corners) = adornments.frame {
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
    commands.extend(lines(adornments.targets, theme.accent.with_alpha(110), 4.0 * look.scale));
    commands.extend(lines(
        adornments.carets.into_iter().map(Vec::from).collect(),
        theme.accent,
        2.0 * look.scale,
    ));
    commands.extend(lines(
        Vec::from_iter(Some(adornments.lasso).filter(|lasso| !lasso.is_empty())),
        theme.accent,
        1.25 * look.scale,
    ));
    if !adornments.highlights.is_empty() {
        let polygons = adornments.highlights.iter().map(|corners| placed(corners)).collect();
        commands.push(DrawCommand::Polygons { polygons, color: theme.accent.with_alpha(70) });
    }
    for (radius, fill) in
        [(2.0, theme.card), (HANDLE_RADIUS, theme.card), (HANDLE_RADIUS, theme.chosen), (2.0, theme.accent)]
    {
        let handles =
            adornments.handles.iter().filter(|(handle, _)| look_of(*handle, theme) == (radius, fill));
        let rects = handles
            .map(|(_, place)| Rect::around(crisp(*place * look.scale), (HANDLE_RADIUS * look.scale).floor()));
        boxes(commands, rects.collect(), radius * look.scale, Some(fill), theme.accent);
    }

    commands.extend(laser(&adornments.laser, look, view, size));
    for guide in adornments.guides {
        commands.push(DrawCommand::Line {
            points: guide.map(|end| crisp(view.to_screen(end))).into(),
            color: theme.trouble,
            width: thin,
        });
    }
}

/// The radius of a handle's corners, and its colour.
fn look_of(handle: Handle, theme: Theme) -> (f64, Color) {
    match handle {
        Handle::Resize(_) => (2.0, theme.card),
        Handle::Rotate | Handle::Grip(Grip::Vertex(_)) => (HANDLE_RADIUS, theme.card),
        Handle::Grip(Grip::Midpoint(_) | Grip::Segment(_)) => (HANDLE_RADIUS, theme.chosen),
        Handle::Grip(Grip::Crop(_)) => (2.0, theme.accent),
    }
}

/// A glow, a beam and its hot core, each thinning as it fades.
fn laser(sparks: &[Spark], look: Appearance, view: View, size: DVec2) -> impl Iterator<Item = DrawCommand> {
    let layers = [(8.0, LASER.with_alpha(50)), (3.2, LASER), (1.1, Color::rgb(0xffe3e3))];
    layers.into_iter().filter(|_| !sparks.is_empty()).map(move |(radius, color)| {
        let mut polygons = Vec::new();
        for run in sparks.chunk_by(|_, next| next.continues) {
            let disc = |spark: &Spark| Disc {
                centre: view.to_screen(spark.position),
                radius: radius * look.scale * spark.strength.sqrt(),
            };
            let discs: Vec<Disc> = run.iter().map(disc).collect();
            ink::outline(&discs, 0..discs.len(), true, Rect::at(DVec2::ZERO, size), 0.2, |polygon| {
                polygons.push(polygon.to_vec())
            });
        }
        DrawCommand::Polygons { polygons, color }
    })
}
