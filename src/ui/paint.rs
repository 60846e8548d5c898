//! Paints a panel into a picture, which is then reused until the panel changes.

use glam::{DVec2, dvec2};
use qrcode::{EcLevel, QrCode};
use skia_safe::{BlurStyle, FilterMode, MaskFilter, MipmapMode, Paint, PathBuilder, SamplingOptions};

use super::brush::{Brush, RADIUS, line, paint, point, rounded};
use super::field::TextField;
use super::layout::run_of;
use super::paint_library;
use super::panel::{PanelContent, PanelStyle};
use super::slider::{INSET, color_of};
use super::theme::{SPACE_L, SPACE_M, SPACE_S, SPACE_XS, TARGET_SIZE};
use super::widget::{Label, PageCard, Tone, Visual, Widget};
use crate::geometry::{Rect, View};
use crate::ink::Nib;
use crate::model::{Color, StrokeStyle};
use crate::render::{Appearance, Painter, Picture, Raster, Target, skia_rect};
use crate::text::{Block, FontFamily, Fonts, MathStyle, TextPaint, TypesetFormula, Typography};

/// The room round a panel for its shadow, in logical pixels.
pub const SHADOW: f64 = 12.0;
const CARD_RADIUS: f64 = 10.0;
/// The frame time at the top of the graph, in milliseconds.
const GRAPH_TOP: f64 = 1000.0 / 30.0;

pub fn paint_panel(content: &PanelContent, appearance: Appearance, fonts: &Fonts) -> Picture {
    let size = ((content.size + 2.0 * SHADOW) * appearance.scale).ceil();
    let mut raster = Raster::color((size.x as i32, size.y as i32));
    let canvas = raster.canvas();
    canvas
        .scale((appearance.scale as f32, appearance.scale as f32))
        .translate((SHADOW as f32, SHADOW as f32));
    let theme =
        if content.style == PanelStyle::Inverse { appearance.inverse_theme() } else { appearance.theme() };
    WidgetPainter { brush: Brush { canvas: &canvas, theme, fonts }, appearance }.panel(content);
    drop(canvas);
    raster.to_picture()
}

struct WidgetPainter<'a> {
    brush: Brush<'a>,
    appearance: Appearance,
}

impl WidgetPainter<'_> {
    fn panel(&self, content: &PanelContent) {
        let whole = Rect::at(DVec2::ZERO, content.size);
        if content.style != PanelStyle::Bare {
            let mut shadow = paint(self.brush.theme.shadow);
            shadow.set_mask_filter(MaskFilter::blur(BlurStyle::Normal, 3.5, true));
            self.brush.canvas.draw_rrect(rounded(whole.translated(dvec2(0.0, 2.0)), CARD_RADIUS), &shadow);
            self.brush.fill(
                whole,
                CARD_RADIUS,
                if content.style == PanelStyle::Error {
                    self.brush.theme.error_card
                } else {
                    self.brush.theme.card
                },
            );
            self.brush.outline(whole, CARD_RADIUS, self.brush.theme.border, 1.0);
        }
        for widget in &content.widgets {
            let (rect, clip) = content.visible_rect(widget);
            if rect.intersects(clip) {
                let _restore = skia_safe::AutoCanvasRestore::guard(self.brush.canvas, true);
                self.brush.canvas.clip_rect(skia_rect(clip.inflated(-1.0)), None, false);
                if widget.disabled {
                    self.brush.canvas.save_layer_alpha_f(skia_rect(rect), 0.35);
                }
                self.widget(widget, rect);
                if widget.focused {
                    self.brush.outline(rect.inflated(-1.0), RADIUS, self.brush.theme.text, 2.0);
                }
            }
        }
        if content.scroll_limit() > 0.0 {
            let track = content.size.y - content.header - 2.0 * SPACE_S;
            let thumb = (track * track / (track + content.scroll_limit())).max(SPACE_M);
            let top = content.header + SPACE_S + (track - thumb) * content.scroll / content.scroll_limit();
            self.brush.fill(
                Rect::at(dvec2(content.size.x - 6.0, top), dvec2(3.0, thumb)),
                1.5,
                self.brush.theme.muted.with_alpha(130),
            );
        }
    }

    fn widget(&self, widget: &Widget, rect: Rect) {
        let theme = self.brush.theme;
        let background = if widget.is_selected() {
            Some(theme.selected)
        } else {
            (widget.highlighted && widget.is_interactive()).then_some(theme.hover)
        };
        if let Some(color) =
            background.filter(|_| !matches!(widget.visual, Visual::Minimap { .. } | Visual::Shades(_)))
        {
            self.brush.fill(rect.inflated(-1.0), RADIUS, color);
        }
        if self.appearance.high_contrast && widget.is_selected() {
            self.brush.outline(rect.inflated(-1.0), RADIUS, theme.accent, 1.5);
        } else if widget.highlighted && widget.is_selected() {
            self.brush.outline(rect.inflated(-1.0), RADIUS, theme.accent.with_alpha(110), 1.0);
        }
        let ink = |tone: Tone| if widget.is_selected() { theme.accent } else { self.brush.tone(tone) };
        match &widget.visual {
            Visual::Icon(glyph, tone) => self.brush.glyph(*glyph, rect.centre(), ink(*tone)),
            Visual::Label(label) => {
                self.brush.label(label, rect, ink(label.tone));
            }
            Visual::Button { text, primary } => {
                if *primary {
                    self.brush.fill(rect.inflated(-1.0), RADIUS, theme.accent);
                } else if !widget.is_selected() {
                    let edge =
                        if self.appearance.high_contrast { theme.border } else { theme.muted.with_alpha(70) };
                    self.brush.outline(rect.inflated(-1.0), RADIUS, edge, 1.0);
                }
                if *primary && widget.highlighted {
                    self.brush.outline(rect.inflated(-3.0), RADIUS - 2.0, theme.on_accent, 1.0);
                }
                self.brush.label(
                    &Label::new(text).aligned(0.5),
                    rect,
                    if *primary { theme.on_accent } else { ink(Tone::Plain) },
                );
            }
            Visual::Row { icon, text, detail } => {
                if let Some(icon) = *icon {
                    self.brush.glyph(
                        icon,
                        rect.min + dvec2(TARGET_SIZE, rect.size().y) / 2.0,
                        ink(Tone::Muted),
                    );
                }
                let inner =
                    Rect { min: rect.min + dvec2(TARGET_SIZE, 0.0), max: rect.max - dvec2(SPACE_M, 0.0) };
                let used = self.brush.label(&Label::new(text), inner, ink(Tone::Plain));
                self.brush.label(
                    &Label::caption(detail).aligned(1.0),
                    Rect { min: inner.min + dvec2(used + SPACE_M, 0.0), ..inner },
                    theme.muted,
                );
            }
            Visual::Card(card) => paint_library::card(self.brush, card, rect, widget.highlighted),
            Visual::Page(page) => self.page(page, rect, ink(Tone::Muted)),
            Visual::Shape { name, picture } => {
                let name_top = rect.max.y - SPACE_L;
                self.picture(picture, Rect { max: rect.max.with_y(name_top), ..rect }.inflated(-SPACE_XS));
                self.brush.label(
                    &Label::caption(name).aligned(0.5),
                    Rect { min: rect.min.with_y(name_top), ..rect },
                    ink(Tone::Plain),
                );
            }
            Visual::DropMarker => self.brush.fill(rect, rect.size().y / 2.0, theme.accent),
            Visual::SearchResult { icon, excerpt, detail } => {
                paint_library::search_result(self.brush, *icon, excerpt, detail, rect)
            }
            Visual::Tab(label) => {
                if !widget.is_selected() {
                    self.brush.fill(
                        Rect::centred(rect.centre().with_x(rect.max.x - 0.5), dvec2(1.0, 20.0)),
                        0.0,
                        theme.border,
                    );
                }
                let inner = Rect {
                    min: rect.min + dvec2(SPACE_M, 0.0),
                    max: rect.max - dvec2(TARGET_SIZE - SPACE_S, 0.0),
                };
                self.brush.label(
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
                self.brush.fill(dot, radius, color);
                self.brush.outline(dot, radius, theme.text.with_alpha(36), 1.0);
            }
            Visual::Pen(style) => self.pen(*style, rect.centre()),
            Visual::Sample(item) => {
                let view = View::pinned(DVec2::ZERO, rect.centre(), 0.75);
                Painter::onto(self.brush.canvas, Target::Pdf, rect.max, self.appearance, view)
                    .paint_in(item, self.appearance.on(Some(theme.card)));
            }
            Visual::Formula(tex) => self.formula(tex, rect),
            Visual::FontSample { font, name } => self.font_sample(*font, name, rect, ink(Tone::Plain)),
            Visual::Picture(picture) => self.picture(picture, rect),
            Visual::QrCode(text) => self.qr_code(text, rect),
            Visual::Switch(on) => {
                let track = Rect::at(rect.centre() - dvec2(17.0, 10.0), dvec2(34.0, 20.0));
                self.brush.fill(track, 10.0, if *on { theme.accent } else { theme.muted.with_alpha(110) });
                self.brush.fill(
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
                self.brush.fill(track, 2.0, theme.border);
                self.brush.fill(Rect { max: track.max.with_x(knob.x), ..track }, 2.0, theme.accent);
                self.brush.fill(Rect::around(knob, 7.0), 7.0, theme.accent);
            }
            Visual::Meter(level) => {
                let track = Rect::centred(rect.centre(), dvec2(rect.size().x - SPACE_S, 8.0));
                let color = if *level < 1.0 { theme.accent } else { theme.error };
                self.brush.fill(track, 4.0, theme.border);
                self.brush.fill(Rect::at(track.min, track.size() * dvec2(*level, 1.0)), 4.0, color);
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
                self.brush.fill(
                    Rect::spanning(rect.centre() - half, rect.centre() + half),
                    0.0,
                    theme.border,
                );
            }
            Visual::Spinner(turns) => {
                self.brush.canvas.draw_arc(
                    skia_rect(Rect::around(rect.centre(), 7.0)),
                    *turns as f32 * 360.0,
                    270.0,
                    false,
                    &line(theme.accent, 2.0),
                );
            }
            Visual::Graph(frames) => self.graph(frames, rect),
            Visual::Minimap { picture, bounds, view } => {
                self.brush.canvas.clip_rect(skia_rect(rect), None, false);
                let place = skia_rect(bounds.translated(rect.min));
                let sampling = SamplingOptions::new(FilterMode::Linear, MipmapMode::Linear);
                // The more the picture is shrunk, the fainter its lines, so it is drawn that many times over.
                for _ in 0..(picture.size().x / bounds.size().x).clamp(1.0, 8.0) as usize {
                    self.brush.canvas.draw_image_rect_with_sampling_options(
                        &picture.image,
                        None,
                        place,
                        sampling,
                        &Paint::default(),
                    );
                }
                self.brush.fill(view.translated(rect.min), 3.0, theme.accent.with_alpha(20));
                self.brush.outline(view.translated(rect.min), 3.0, theme.accent, 1.5);
            }
        }
    }

    fn page(&self, page: &PageCard, rect: Rect, ink: Color) {
        const TITLE_HEIGHT: f64 = 24.0;
        let title = Rect { min: rect.min.with_y(rect.max.y - TITLE_HEIGHT), ..rect };
        self.brush.label(&Label::caption(&page.title).aligned(0.5), title.inflated(-2.0), ink);
        let corner = dvec2(rect.centre().x - page.size.x / 2.0, title.min.y - page.size.y);
        let place = Rect::at(corner.round(), page.size);
        self.brush.fill(place, 0.0, self.brush.theme.hover);
        if let Some(picture) = &page.picture {
            self.brush.canvas.draw_image_rect_with_sampling_options(
                &picture.image,
                None,
                skia_rect(place),
                FilterMode::Linear,
                &Paint::default(),
            );
        }
        self.brush.outline(place.inflated(1.0), 0.0, self.brush.theme.muted.with_alpha(110), 1.0);
    }

    fn formula(&self, tex: &str, rect: Rect) {
        let Ok(formula) = TypesetFormula::new(tex, MathStyle::Display) else { return };
        let marks = formula.ink_bounds();
        let font_size = ((rect.size() - SPACE_S) / marks.size()).min_element().min(19.0);
        // Small symbols share a baseline, which tells a full stop from a raised dot.
        let middle = if marks.size().y < 1.0 { formula.ascent - 0.25 } else { marks.centre().y };
        self.brush.canvas.translate(point(rect.centre() - marks.centre().with_y(middle) * font_size));
        formula.paint(
            self.brush.canvas,
            font_size,
            TextPaint { color: self.brush.theme.text, is_on_dark: false },
        );
    }

    fn font_sample(&self, font: FontFamily, name: &str, rect: Rect, color: Color) {
        let typography = Typography { font, font_size: 15.0, ..Typography::default() };
        let block = Block::lay_out(&name.into(), typography, None, TextPaint { color, is_on_dark: false });
        block.paint(
            self.brush
                .canvas
                .translate(point(dvec2(rect.min.x + SPACE_M, rect.centre().y - block.size.y / 2.0))),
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
        self.brush
            .canvas
            .draw_path(&path.detach(), &line(strong, style.width.min(2.0 * style.width.sqrt()).max(1.5)));
    }

    /// Draws a QR code. It is black on white in either theme, since not every camera reads the reverse.
    fn qr_code(&self, text: &str, rect: Rect) {
        const QUIET_MODULES: usize = 3;
        let Ok(code) = QrCode::with_error_correction_level(text, EcLevel::L) else { return };
        self.brush.fill(rect, RADIUS, Color::WHITE);
        let module = (rect.size().min_element() / (code.width() + 2 * QUIET_MODULES) as f64).floor();
        let corner = (rect.centre() - module * code.width() as f64 / 2.0).round();
        for (index, color) in code.to_colors().into_iter().enumerate() {
            if color == qrcode::Color::Dark {
                let at =
                    corner + module * dvec2((index % code.width()) as f64, (index / code.width()) as f64);
                self.brush.canvas.draw_rect(skia_rect(Rect::at(at, DVec2::splat(module))), &Paint::default());
            }
        }
    }

    /// Draws a picture as large as fits, on a background that shows where it is transparent.
    fn picture(&self, picture: &Picture, rect: Rect) {
        self.brush.fill(rect, RADIUS, self.brush.theme.hover);
        let place = Rect::centred(
            rect.centre(),
            picture.size() * ((rect.size() - 2.0 * SPACE_S) / picture.size()).min_element(),
        );
        let sampling = SamplingOptions::new(FilterMode::Linear, MipmapMode::Linear);
        self.brush.canvas.draw_image_rect_with_sampling_options(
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
        self.brush.canvas.save();
        self.brush.canvas.clip_rrect(rounded(area, RADIUS), None, true);
        self.brush.canvas.draw_image_rect_with_sampling_options(
            &colors.to_picture().image,
            None,
            skia_rect(area),
            FilterMode::Linear,
            &Paint::default(),
        );
        self.brush.canvas.restore();
        let ring = Rect::around(track.min + track.size() * selected, 8.0);
        self.brush.outline(ring.inflated(1.0), 9.0, Color::BLACK.with_alpha(90), 1.0);
        self.brush.outline(ring, 8.0, Color::rgb(0xffffff), 2.5);
    }

    fn field(&self, field: &TextField, hint: &str, rect: Rect) {
        self.brush.outline(rect, RADIUS, self.brush.theme.accent, 1.5);
        let inner = Rect { min: rect.min + dvec2(SPACE_M, SPACE_S), max: rect.max - dvec2(SPACE_M, SPACE_S) };
        let width_to = |offset: usize| {
            f64::from(
                self.brush
                    .fonts
                    .lay_out(run_of(&Label::new(&field.text()[..offset]), 1e5, 0))
                    .max_intrinsic_width(),
            )
        };
        let caret = width_to(field.0.caret());
        let selection = field.0.selection();
        // A long text slides left to keep the caret in sight.
        let start = inner.min.with_x(inner.min.x.min(inner.max.x - caret));
        self.brush.canvas.clip_rect(skia_rect(inner.inflated(2.0)), None, false);
        let [from, to] = [selection.start, selection.end].map(width_to);
        self.brush.fill(
            Rect::at(start + dvec2(from, 0.0), inner.size().with_x(to - from)),
            2.0,
            self.brush.theme.selected,
        );
        let label = if field.text().is_empty() { Label::muted(hint) } else { Label::new(field.text()) };
        self.brush.label(&label, Rect::at(start, inner.size().with_x(1e5)), self.brush.tone(label.tone));
        self.brush.fill(
            Rect::at(start + dvec2(caret.round(), 1.0), dvec2(1.0, inner.size().y - 2.0)),
            0.0,
            self.brush.theme.text,
        );
    }

    fn graph(&self, frames: &[f32], rect: Rect) {
        self.brush.fill(rect, 3.0, self.brush.theme.hover);
        for (age, &milliseconds) in frames.iter().rev().take(rect.size().x as usize / 2).enumerate() {
            let share = f64::from(milliseconds) / GRAPH_TOP;
            let foot = rect.max - dvec2(2.0 * age as f64, 0.0);
            let bar = Rect::spanning(foot, foot - dvec2(2.0, (rect.size().y * share.min(1.0)).round()));
            self.brush.canvas.draw_rect(
                skia_rect(bar),
                &paint(if share < 1.0 { self.brush.theme.accent } else { self.brush.theme.error }),
            );
        }
        self.brush.fill(
            Rect::at(rect.min.with_y(rect.centre().y), dvec2(rect.size().x, 1.0)),
            0.0,
            self.brush.theme.muted.with_alpha(90),
        );
    }
}
