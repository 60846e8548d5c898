//! The selection's frame and handles, the lasso and the guides, as marks over the board.

use glam::DVec2;

use super::theme::Theme;
use crate::editor::{Adornments, Handle};
use crate::geometry::{Rect, View};
use crate::render::{Look, Mark};

const HANDLE_RADIUS: f64 = 4.5;

/// `view` and `size` are in device pixels.
pub fn adorn(adornments: Adornments, look: Look, view: View, size: DVec2, marks: &mut Vec<Mark>) {
    let (theme, thin) = (Theme::new(look.dark), look.scale.round().max(1.0));
    // Far enough out to be unseen, and near enough for `f32`.
    let limit = Rect::at(DVec2::ZERO, size).inflated(1e5);
    let crisp = |point: DVec2| (point.clamp(limit.min, limit.max) - thin / 2.0).round() + thin / 2.0;
    let crisp_box = |rect: Rect| Rect { min: crisp(rect.min), max: crisp(rect.max) };
    let boxes = |marks: &mut Vec<Mark>, rects: Vec<Rect>, radius: f64, fill, edge| {
        if !rects.is_empty() {
            marks.push(Mark::Boxes {
                rects: rects.into_iter().map(crisp_box).collect(),
                radius,
                fill,
                edge,
                edge_width: thin,
            });
        }
    };
    let on_screen = |rects: Vec<Rect>| rects.into_iter().map(|rect| view.rect_to_screen(rect)).collect();
    boxes(marks, on_screen(adornments.outlines), 0.0, None, theme.accent.with_alpha(90));
    boxes(
        marks,
        on_screen(Vec::from_iter(adornments.marquee)),
        0.0,
        Some(theme.accent.with_alpha(18)),
        theme.accent,
    );
    if let Some(corners) = adornments.frame {
        let points =
            corners.iter().chain(&corners[..1]).map(|&corner| crisp(view.to_screen(corner))).collect();
        marks.push(Mark::Line { points, color: theme.accent, width: thin });
    }
    for (rotates, radius) in [(false, 2.0), (true, HANDLE_RADIUS)] {
        let handles = adornments.handles.iter().filter(|(handle, _)| (*handle == Handle::Rotate) == rotates);
        let rects = handles
            .map(|(_, place)| Rect::around(crisp(*place * look.scale), (HANDLE_RADIUS * look.scale).floor()));
        boxes(marks, rects.collect(), radius * look.scale, Some(theme.card), theme.accent);
    }

    if !adornments.lasso.is_empty() {
        let points =
            adornments.lasso.iter().map(|&point| view.to_screen(point).clamp(limit.min, limit.max)).collect();
        marks.push(Mark::Line { points, color: theme.accent, width: 1.25 * look.scale });
    }
    for guide in adornments.guides {
        marks.push(Mark::Line {
            points: guide.map(|end| crisp(view.to_screen(end))).into(),
            color: theme.trouble,
            width: thin,
        });
    }
}
