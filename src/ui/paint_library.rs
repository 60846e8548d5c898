//! Paints the library's cards and search results.

use glam::dvec2;
use lucide_icons::Icon;
use skia_safe::textlayout::{RectHeightStyle, RectWidthStyle};
use skia_safe::{FilterMode, Paint};

use super::brush::{Brush, ICON_SIZE, RADIUS, paint, point, rounded};
use super::layout::run_of;
use super::theme::{MATCH, SPACE_M, SPACE_S, TARGET_SIZE};
use super::widget::{Card, Glyph, Label, Tone};
use crate::geometry::Rect;
use crate::library::THUMBNAIL_SIZE;
use crate::render::skia_rect;
use crate::search::Excerpt;

const TAG_HEIGHT: f64 = 20.0;

pub fn card(brush: Brush, card: &Card, rect: Rect, has_focus: bool) {
    let theme = brush.theme;
    let inner = rect.inflated(-SPACE_S);
    let frame = Rect::at(inner.min, (THUMBNAIL_SIZE * inner.size().x / THUMBNAIL_SIZE.x).round());
    brush.fill(frame, RADIUS, if card.icon.is_some() { theme.selected } else { theme.hover });
    if let Some(picture) = &card.picture {
        let _restore = skia_safe::AutoCanvasRestore::guard(brush.canvas, true);
        brush.canvas.clip_rrect(rounded(frame, RADIUS), None, true);
        let paint = Paint::default();
        brush.canvas.draw_image_rect_with_sampling_options(
            &picture.image,
            None,
            skia_rect(frame),
            FilterMode::Linear,
            &paint,
        );
    } else if let Some(icon) = card.icon {
        let color = if card.detail.tone == Tone::Error { theme.error } else { theme.accent };
        brush.glyph_sized(icon, frame.centre(), 2.0 * ICON_SIZE, color);
    }
    let (edge, width) = if has_focus { (theme.accent, 2.0) } else { (theme.border, 1.0) };
    brush.outline(frame, RADIUS, edge, width);
    if card.is_pinned {
        let badge = Rect::around(frame.min + 18.0, 12.0);
        brush.fill(badge, 12.0, theme.accent);
        brush.glyph_sized(Icon::Pin.into(), badge.centre(), 14.0, theme.on_accent);
    }
    let mut corner = frame.corners()[3] + dvec2(6.0, -6.0 - TAG_HEIGHT);
    for tag in &card.tags {
        let label = Label::caption(tag);
        let room = frame.max.x - corner.x - 3.0 * SPACE_S;
        let width =
            f64::from(brush.fonts.lay_out(run_of(&label, room, theme.text.argb())).longest_line()).ceil();
        let pill = Rect::at(corner, dvec2(width + 2.0 * SPACE_S, TAG_HEIGHT));
        brush.fill(pill, TAG_HEIGHT / 2.0, theme.selected);
        brush.label(&label, Rect::at(corner + dvec2(SPACE_S, 0.0), dvec2(room, TAG_HEIGHT)), theme.text);
        corner.x = pill.max.x + 4.0;
    }
    // The button that opens the card's menu is on the right of these lines.
    let title =
        Rect::at(frame.corners()[3] + dvec2(2.0, 4.0), dvec2(inner.size().x - TARGET_SIZE + 2.0, 20.0));
    brush.label(&Label { bold: true, ..Label::new(&card.title) }, title, theme.text);
    brush.label(&card.detail, title.translated(dvec2(0.0, 18.0)), brush.tone(card.detail.tone));
}

pub fn search_result(brush: Brush, icon: Glyph, excerpt: &Excerpt, detail: &str, rect: Rect) {
    brush.glyph(icon, rect.min + dvec2(TARGET_SIZE + SPACE_S, rect.size().y) / 2.0, brush.theme.muted);
    let corner = rect.min + dvec2(TARGET_SIZE + SPACE_S, SPACE_S);
    let width = rect.max.x - corner.x - SPACE_M;
    let paragraph = brush.fonts.lay_out(run_of(&Label::new(&excerpt.text), width, brush.theme.text.argb()));
    let in_utf16 = |offset: usize| excerpt.text[..offset].encode_utf16().count();
    for range in &excerpt.matches {
        let range = in_utf16(range.start)..in_utf16(range.end);
        for found in paragraph.get_rects_for_range(range, RectHeightStyle::Max, RectWidthStyle::Tight) {
            brush.canvas.draw_rect(found.rect.with_offset(point(corner)), &paint(MATCH));
        }
    }
    paragraph.paint(brush.canvas, point(corner));
    brush.label(
        &Label::caption(detail),
        Rect::at(corner + dvec2(0.0, 19.0), dvec2(width, 18.0)),
        brush.theme.muted,
    );
}
