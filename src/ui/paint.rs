//! Paints a panel into a picture, which is then reused until the panel changes.

use glam::{DVec2, dvec2};
use skia_safe::textlayout::{RectHeightStyle, RectWidthStyle};
use skia_safe::{
    BlurStyle, Canvas, FilterMode, Font, MaskFilter, MipmapMode, Paint, PaintCap, PaintStyle, PathBuilder,
    Point, RRect, SamplingOptions,
};

use super::field::TextField;
use super::layout::run_of;
use super::panel::{PanelContent, PanelStyle};
use super::slider::{INSET, color_of};
use super::theme::{MATCH, SPACE_M, SPACE_S, TARGET_SIZE, Theme};
use super::widget::{Card, Glyph, Label, Tone, Visual, Widget};
use crate::geometry::{Rect, View};
use crate::ink::Nib;
use crate::library::THUMBNAIL_SIZE;
use crate::model::{Color, StrokeStyle};
use crate::render::{Appearance, Painter, Picture, Raster, Target, skia_color, skia_rect};
use crate::search::Excerpt;
use crate::text::Fonts;

/// The room round a panel for its shadow, in logical pixels.
pub const SHADOW: f64 = 12.0;
const CARD_RADIUS: f64 = 10.0;
const RADIUS: f64 = 7.0;
const ICON_SIZE: f32 = 18.0;
/// The frame time at the top of the graph, in milliseconds.
const GRAPH_TOP: f64 = 1000.0 / 30.0;

pub fn paint_panel(content: &PanelContent, appearance: Appearance, fonts: &Fonts) -> Picture {
    let size = ((content.size + 2.0 * SHADOW) * appearance.scale).ceil();
    let mut raster = Raster::color((size.x as i32, size.y as i32));
    let canvas = raster.canvas();
    canvas
        .scale((appearance.scale as f32, appearance.scale as f32))
        .translate((SHADOW as f32, SHADOW as f32));
    let theme = Theme::new(appearance.dark != (content.style == PanelStyle::Inverse));
    WidgetPainter { canvas: &canvas, theme, appearance, fonts }.panel(content);
    drop(canvas);
    raster.to_picture()
}

struct WidgetPainter<'a> {
    canvas: &'a Canvas,
    theme: Theme,
    appearance: Appearance,
    fonts: &'a Fonts,
}

impl WidgetPainter<'_> {
    fn panel(&self, content: &PanelContent) {
        let whole = Rect::at(DVec2::ZERO, content.size);
        if content.style != PanelStyle::Bare {
            let mut shadow = paint(self.theme.shadow);
            shadow.set_mask_filter(MaskFilter::blur(BlurStyle::Normal, 3.5, true));
            self.canvas.draw_rrect(rounded(whole.translated(dvec2(0.0, 2.0)), CARD_RADIUS), &shadow);
            self.fill(
                whole,
                CARD_RADIUS,
                if content.style == PanelStyle::Error { self.theme.error_card } else { self.theme.card },
            );
            self.outline(whole, CARD_RADIUS, self.theme.border, 1.0);
        }
        for widget in &content.widgets {
            let (rect, clip) = content.visible_rect(widget);
            if rect.intersects(clip) {
                let _restore = skia_safe::AutoCanvasRestore::guard(self.canvas, true);
                self.canvas.clip_rect(skia_rect(clip.inflated(-1.0)), None, false);
                if widget.disabled {
                    self.canvas.save_layer_alpha_f(skia_rect(rect), 0.35);
                }
                self.widget(widget, rect);
            }
        }
        if content.scroll_limit() > 0.0 {
            let track = content.size.y - content.header - 2.0 * SPACE_S;
            let thumb = (track * track / (track + content.scroll_limit())).max(SPACE_M);
            let top = content.header + SPACE_S + (track - thumb) * content.scroll / content.scroll_limit();
            self.fill(
                Rect::at(dvec2(content.size.x - 6.0, top), dvec2(3.0, thumb)),
                1.5,
                self.theme.muted.with_alpha(130),
            );
        }
    }

    fn widget(&self, widget: &Widget, rect: Rect) {
        let theme = self.theme;
        let background = if widget.is_selected() {
            Some(theme.selected)
        } else {
            (widget.highlighted && widget.is_interactive()).then_some(theme.hover)
        };
        if let Some(color) =
            background.filter(|_| !matches!(widget.visual, Visual::Minimap { .. } | Visual::Shades(_)))
        {
            self.fill(rect.inflated(-1.0), RADIUS, color);
        }
        if widget.highlighted && widget.is_selected() {
            self.outline(rect.inflated(-1.0), RADIUS, theme.accent.with_alpha(110), 1.0);
        }
        let ink = |tone: Tone| if widget.is_selected() { theme.accent } else { self.tone(tone) };
        match &widget.visual {
            Visual::Icon(glyph, tone) => self.glyph(*glyph, rect.centre(), ink(*tone)),
            Visual::Label(label) => {
                self.label(label, rect, ink(label.tone));
            }
            Visual::Button { text, primary } => {
                if *primary {
                    self.fill(rect.inflated(-1.0), RADIUS, theme.accent);
                } else if !widget.is_selected() {
                    self.outline(rect.inflated(-1.0), RADIUS, theme.muted.with_alpha(70), 1.0);
                }
                if *primary && widget.highlighted {
                    self.outline(rect.inflated(-3.0), RADIUS - 2.0, theme.on_accent, 1.0);
                }
                self.label(
                    &Label::new(text).aligned(0.5),
                    rect,
                    if *primary { theme.on_accent } else { ink(Tone::Plain) },
                );
            }
            Visual::Row { icon, text, detail } => {
                if let Some(icon) = *icon {
                    self.glyph(icon, rect.min + dvec2(TARGET_SIZE, rect.size().y) / 2.0, ink(Tone::Muted));
                }
                let inner =
                    Rect { min: rect.min + dvec2(TARGET_SIZE, 0.0), max: rect.max - dvec2(SPACE_M, 0.0) };
                let used = self.label(&Label::new(text), inner, ink(Tone::Plain));
                self.label(
                    &Label::caption(detail).aligned(1.0),
                    Rect { min: inner.min + dvec2(used + SPACE_M, 0.0), ..inner },
                    theme.muted,
                );
            }
            Visual::Card(card) => self.card(card, rect, widget.highlighted),
            Visual::SearchResult { icon, excerpt, detail } => {
                self.search_result(*icon, excerpt, detail, rect)
            }
            Visual::Tab(label) => {
                if !widget.is_selected() {
                    self.fill(
                        Rect::centred(rect.centre().with_x(rect.max.x - 0.5), dvec2(1.0, 20.0)),
                        0.0,
                        theme.border,
                    );
                }
                let inner = Rect {
                    min: rect.min + dvec2(SPACE_M, 0.0),
                    max: rect.max - dvec2(TARGET_SIZE - SPACE_S, 0.0),
                };
                self.label(
                    label,
                    inner,
                    if label.tone == Tone::Error { theme.error } else { ink(label.tone) },
                );
            }
            Visual::Swatch(color) | Visual::Paper(color) => {
                let dot = Rect::around(rect.centre(), 10.0);
                let (radius, color) = if let Visual::Paper(_) = widget.visual {
                    (4.0, *color)
                } else {
                    (10.0, self.appearance.adapt(*color))
                };
                self.fill(dot, radius, color);
                self.outline(dot, radius, theme.text.with_alpha(36), 1.0);
            }
            Visual::Pen(style) => self.pen(*style, rect.centre()),
            Visual::Sample(item) => {
                let view = View::pinned(DVec2::ZERO, rect.centre(), 0.75);
                Painter::onto(self.canvas, Target::Pdf, rect.max, self.appearance, view)
                    .paint_in(item, self.appearance.on(Some(theme.card)));
            }
            Visual::Picture(picture) => self.picture(picture, rect),
            Visual::Switch(on) => {
                let track = Rect::at(rect.centre() - dvec2(17.0, 10.0), dvec2(34.0, 20.0));
                self.fill(track, 10.0, if *on { theme.accent } else { theme.muted.with_alpha(110) });
                self.fill(
                    Rect::around(rect.centre() + dvec2(if *on { 7.0 } else { -7.0 }, 0.0), 7.5),
                    7.5,
                    theme.card,
                );
            }
            Visual::Slider(fraction) => {
                let track = Rect {
                    min: dvec2(rect.min.x + INSET, rect.centre().y - 2.0),
                    max: dvec2(rect.max.x - INSET, rect.centre().y + 2.0),
                };
                let knob = dvec2(track.min.x + track.size().x * fraction, rect.centre().y);
                self.fill(track, 2.0, theme.border);
                self.fill(Rect { max: track.max.with_x(knob.x), ..track }, 2.0, theme.accent);
                self.fill(Rect::around(knob, 7.0), 7.0, theme.accent);
            }
            Visual::Hues([hue, ..]) => self.color_area(rect, dvec2(*hue, 0.5), |at| [at.x, 1.0, 1.0]),
            Visual::Shades([hue, saturation, value]) => {
                self.color_area(rect, dvec2(*saturation, 1.0 - value), |at| [*hue, at.x, 1.0 - at.y])
            }
            Visual::TextField { field, hint } => self.field(field, hint, rect),
            Visual::Divider => {
                let half = if rect.size().x > rect.size().y {
                    dvec2(rect.size().x / 2.0, 0.5)
                } else {
                    dvec2(0.5, 10.0)
                };
                self.fill(Rect::spanning(rect.centre() - half, rect.centre() + half), 0.0, theme.border);
            }
            Visual::Spinner(turns) => {
                self.canvas.draw_arc(
                    skia_rect(Rect::around(rect.centre(), 7.0)),
                    *turns as f32 * 360.0,
                    270.0,
                    false,
                    &line(theme.accent, 2.0),
                );
            }
            Visual::Graph(frames) => self.graph(frames, rect),
            Visual::Minimap { picture, bounds, view } => {
                self.canvas.clip_rect(skia_rect(rect), None, false);
                let place = skia_rect(bounds.translated(rect.min));
                let sampling = SamplingOptions::new(FilterMode::Linear, MipmapMode::Linear);
                // At this size ink is too faint to navigate by, so it is drawn three times.
                for _ in 0..3 {
                    self.canvas.draw_image_rect_with_sampling_options(
                        &picture.image,
                        None,
                        place,
                        sampling,
                        &Paint::default(),
                    );
                }
                self.fill(view.translated(rect.min), 3.0, theme.accent.with_alpha(20));
                self.outline(view.translated(rect.min), 3.0, theme.accent, 1.5);
            }
        }
    }

    fn tone(&self, tone: Tone) -> Color {
        match tone {
            Tone::Plain => self.theme.text,
            Tone::Muted => self.theme.muted,
            Tone::Error => self.theme.error,
        }
    }

    fn fill(&self, rect: Rect, radius: f64, color: Color) {
        self.canvas.draw_rrect(rounded(rect, radius), &paint(color));
    }

    /// Draws a line just inside the rectangle's edge.
    fn outline(&self, rect: Rect, radius: f64, color: Color, width: f64) {
        self.canvas.draw_rrect(rounded(rect.inflated(-width / 2.0), radius), &line(color, width));
    }

    fn glyph(&self, glyph: Glyph, centre: DVec2, color: Color) {
        self.glyph_sized(glyph, centre, ICON_SIZE, color);
    }

    fn glyph_sized(&self, Glyph(character): Glyph, centre: DVec2, size: f32, color: Color) {
        let Some(typeface) = self.fonts.icons.clone() else { return };
        let mut font = Font::new(typeface, size);
        font.set_hinting(skia_safe::FontHinting::None);
        let corner = point(centre) + Point::new(-size / 2.0, size / 2.0);
        self.canvas.draw_str(character.to_string(), corner, &font, &paint(color));
    }

    /// Draws a label centred vertically, and returns its width.
    fn label(&self, label: &Label, rect: Rect, color: Color) -> f64 {
        if label.text.is_empty() || rect.size().x < 2.0 {
            return 0.0;
        }
        let paragraph = self.fonts.lay_out(run_of(label, rect.size().x, color.argb()));
        let size = dvec2(paragraph.longest_line().into(), paragraph.height().into());
        paragraph.paint(
            self.canvas,
            point((rect.min + (rect.size() - size) * dvec2(label.align.into(), 0.5)).round()),
        );
        size.x
    }

    fn card(&self, card: &Card, rect: Rect, has_focus: bool) {
        let theme = self.theme;
        let inner = rect.inflated(-SPACE_S);
        let frame = Rect::at(inner.min, (THUMBNAIL_SIZE * inner.size().x / THUMBNAIL_SIZE.x).round());
        self.fill(frame, RADIUS, if card.icon.is_some() { theme.selected } else { theme.hover });
        if let Some(picture) = &card.picture {
            let _restore = skia_safe::AutoCanvasRestore::guard(self.canvas, true);
            self.canvas.clip_rrect(rounded(frame, RADIUS), None, true);
            let paint = Paint::default();
            self.canvas.draw_image_rect_with_sampling_options(
                &picture.image,
                None,
                skia_rect(frame),
                FilterMode::Linear,
                &paint,
            );
        } else if let Some(icon) = card.icon {
            let color = if card.detail.tone == Tone::Error { theme.error } else { theme.accent };
            self.glyph_sized(icon, frame.centre(), 2.0 * ICON_SIZE, color);
        }
        let (edge, width) = if has_focus { (theme.accent, 2.0) } else { (theme.border, 1.0) };
        self.outline(frame, RADIUS, edge, width);
        if card.is_pinned {
            let badge = Rect::around(frame.min + 18.0, 12.0);
            self.fill(badge, 12.0, theme.accent);
            self.glyph_sized(lucide_icons::Icon::Pin.into(), badge.centre(), 14.0, theme.on_accent);
        }
        // The button that opens the card's menu is on the right of these lines.
        let title =
            Rect::at(frame.corners()[3] + dvec2(2.0, 4.0), dvec2(inner.size().x - TARGET_SIZE + 2.0, 20.0));
        self.label(&Label { bold: true, ..Label::new(&card.title) }, title, theme.text);
        self.label(&card.detail, title.translated(dvec2(0.0, 18.0)), self.tone(card.detail.tone));
    }

    fn search_result(&self, icon: Glyph, excerpt: &Excerpt, detail: &str, rect: Rect) {
        self.glyph(icon, rect.min + dvec2(TARGET_SIZE + SPACE_S, rect.size().y) / 2.0, self.theme.muted);
        let corner = rect.min + dvec2(TARGET_SIZE + SPACE_S, SPACE_S);
        let width = rect.max.x - corner.x - SPACE_M;
        let paragraph = self.fonts.lay_out(run_of(&Label::new(&excerpt.text), width, self.theme.text.argb()));
        let in_utf16 = |offset: usize| excerpt.text[..offset].encode_utf16().count();
        for range in &excerpt.matches {
            let range = in_utf16(range.start)..in_utf16(range.end);
            for found in paragraph.get_rects_for_range(range, RectHeightStyle::Max, RectWidthStyle::Tight) {
                self.canvas.draw_rect(found.rect.with_offset(point(corner)), &paint(MATCH));
            }
        }
        paragraph.paint(self.canvas, point(corner));
        self.label(
            &Label::caption(detail),
            Rect::at(corner + dvec2(0.0, 19.0), dvec2(width, 18.0)),
            self.theme.muted,
        );
    }

    fn pen(&self, style: StrokeStyle, centre: DVec2) {
        let (color, _) = self.appearance.ink(style);
        let at = |x: f64, y: f64| point(centre + dvec2(x, y));
        let mut path = PathBuilder::new();
        path.move_to(at(-8.0, 5.0));
        if style.nib == Nib::Pen {
            path.cubic_to(at(-2.0, -16.0), at(2.0, 16.0), at(8.0, -5.0));
        } else {
            path.line_to(at(8.0, -5.0));
        }
        let strong = color.with_alpha(color.alpha().saturating_add(70));
        self.canvas
            .draw_path(&path.detach(), &line(strong, style.width.min(2.0 * style.width.sqrt()).max(1.5)));
    }

    /// Draws a picture as large as fits, on a background that shows where it is transparent.
    fn picture(&self, picture: &Picture, rect: Rect) {
        self.fill(rect, RADIUS, self.theme.hover);
        let place = Rect::centred(
            rect.centre(),
            picture.size() * ((rect.size() - 2.0 * SPACE_S) / picture.size()).min_element(),
        );
        let sampling = SamplingOptions::new(FilterMode::Linear, MipmapMode::Linear);
        self.canvas.draw_image_rect_with_sampling_options(
            &picture.image,
            None,
            skia_rect(place),
            sampling,
            &Paint::default(),
        );
    }

    /// Draws an area of colours to choose from, with a ring round the selected one.
    fn color_area(&self, rect: Rect, selected: DVec2, hsv_at: impl Fn(DVec2) -> [f64; 3]) {
        const CELLS: usize = 32;
        let mut colors = Raster::color((CELLS as i32, CELLS as i32));
        for (index, pixel) in colors.bytes.as_chunks_mut().0.iter_mut().enumerate() {
            let at = dvec2((index % CELLS) as f64, (index / CELLS) as f64) / (CELLS - 1) as f64;
            let Color([red, green, blue, alpha]) = color_of(hsv_at(at));
            *pixel = [blue, green, red, alpha];
        }
        let track = rect.inflated(-INSET);
        let area = rect.inflated(-SPACE_S);
        self.canvas.save();
        self.canvas.clip_rrect(rounded(area, RADIUS), None, true);
        self.canvas.draw_image_rect_with_sampling_options(
            &colors.to_picture().image,
            None,
            skia_rect(area),
            FilterMode::Linear,
            &Paint::default(),
        );
        self.canvas.restore();
        let ring = Rect::around(track.min + track.size() * selected, 8.0);
        self.outline(ring.inflated(1.0), 9.0, Color::BLACK.with_alpha(90), 1.0);
        self.outline(ring, 8.0, Color::rgb(0xffffff), 2.5);
    }

    fn field(&self, field: &TextField, hint: &str, rect: Rect) {
        self.outline(rect, RADIUS, self.theme.accent, 1.5);
        let inner = Rect { min: rect.min + dvec2(SPACE_M, SPACE_S), max: rect.max - dvec2(SPACE_M, SPACE_S) };
        let width_to = |offset: usize| {
            f64::from(
                self.fonts
                    .lay_out(run_of(&Label::new(&field.text()[..offset]), 1e5, 0))
                    .max_intrinsic_width(),
            )
        };
        let caret = width_to(field.0.caret());
        let selection = field.0.selection();
        // A long text slides left to keep the caret in sight.
        let start = inner.min.with_x(inner.min.x.min(inner.max.x - caret));
        self.canvas.clip_rect(skia_rect(inner.inflated(2.0)), None, false);
        let [from, to] = [selection.start, selection.end].map(width_to);
        self.fill(
            Rect::at(start + dvec2(from, 0.0), inner.size().with_x(to - from)),
            2.0,
            self.theme.selected,
        );
        let label = if field.text().is_empty() { Label::muted(hint) } else { Label::new(field.text()) };
        self.label(&label, Rect::at(start, inner.size().with_x(1e5)), self.tone(label.tone));
        self.fill(
            Rect::at(start + dvec2(caret.round(), 1.0), dvec2(1.0, inner.size().y - 2.0)),
            0.0,
            self.theme.text,
        );
    }

    fn graph(&self, frames: &[f32], rect: Rect) {
        self.fill(rect, 3.0, self.theme.hover);
        for (age, &milliseconds) in frames.iter().rev().take(rect.size().x as usize / 2).enumerate() {
            let share = f64::from(milliseconds) / GRAPH_TOP;
            let foot = rect.max - dvec2(2.0 * age as f64, 0.0);
            let bar = Rect::spanning(foot, foot - dvec2(2.0, (rect.size().y * share.min(1.0)).round()));
            self.canvas.draw_rect(
                skia_rect(bar),
                &paint(if share < 1.0 { self.theme.accent } else { self.theme.error }),
            );
        }
        self.fill(
            Rect::at(rect.min.with_y(rect.centre().y), dvec2(rect.size().x, 1.0)),
            0.0,
            self.theme.muted.with_alpha(90),
        );
    }
}

pub fn paint(color: Color) -> Paint {
    let mut paint = Paint::default();
    paint.set_anti_alias(true).set_color(skia_color(color));
    paint
}

pub fn line(color: Color, width: f64) -> Paint {
    let mut line = paint(color);
    line.set_style(PaintStyle::Stroke).set_stroke_width(width as f32).set_stroke_cap(PaintCap::Round);
    line
}

fn rounded(rect: Rect, radius: f64) -> RRect {
    RRect::new_rect_xy(skia_rect(rect), radius as f32, radius as f32)
}

fn point(point: DVec2) -> Point {
    Point::new(point.x as f32, point.y as f32)
}
