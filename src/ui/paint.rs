//! Paints a panel into a picture, which is then reused until the panel changes.

use glam::{DVec2, dvec2};
use skia_safe::{
    BlurStyle, Canvas, FilterMode, Font, MaskFilter, MipmapMode, Paint, PaintCap, PaintStyle, PathBuilder,
    Point, RRect, SamplingOptions,
};

use super::field::Field;
use super::layout::run_of;
use super::slide::{INSET, color_of};
use super::theme::{GAP, SNUG, TARGET, Theme};
use super::widget::{Face, Glyph, Label, Sheet, Surface, Tone, Widget};
use crate::geometry::{Rect, View};
use crate::ink::Nib;
use crate::model::{Color, StrokeStyle};
use crate::render::{Appearance, Painter, Picture, Raster, Target, skia_color, skia_rect};
use crate::text::Fonts;

/// Room round a panel for its shadow, in logical pixels.
pub const SHADOW: f64 = 12.0;
const CARD_RADIUS: f64 = 10.0;
const RADIUS: f64 = 7.0;
const ICON_SIZE: f32 = 18.0;
/// The frame time at the top of the graph, in milliseconds.
const GRAPH_TOP: f64 = 1000.0 / 30.0;

pub fn picture_of(sheet: &Sheet, look: Appearance, fonts: &Fonts) -> Picture {
    let size = ((sheet.size + 2.0 * SHADOW) * look.scale).ceil();
    let mut raster = Raster::color((size.x as i32, size.y as i32));
    let canvas = raster.canvas();
    canvas.scale((look.scale as f32, look.scale as f32)).translate((SHADOW as f32, SHADOW as f32));
    let theme = Theme::new(look.dark != (sheet.surface == Surface::Inverse));
    Brush { canvas: &canvas, theme, look, fonts }.sheet(sheet);
    drop(canvas);
    raster.to_picture()
}

struct Brush<'a> {
    canvas: &'a Canvas,
    theme: Theme,
    look: Appearance,
    fonts: &'a Fonts,
}

impl Brush<'_> {
    fn sheet(&self, sheet: &Sheet) {
        let whole = Rect::at(DVec2::ZERO, sheet.size);
        if sheet.surface != Surface::Bare {
            let mut shadow = paint(self.theme.shadow);
            shadow.set_mask_filter(MaskFilter::blur(BlurStyle::Normal, 3.5, true));
            self.canvas.draw_rrect(rounded(whole.translated(dvec2(0.0, 2.0)), CARD_RADIUS), &shadow);
            self.fill(
                whole,
                CARD_RADIUS,
                if sheet.surface == Surface::Trouble { self.theme.trouble_card } else { self.theme.card },
            );
            self.outline(whole, CARD_RADIUS, self.theme.border, 1.0);
        }
        for widget in &sheet.widgets {
            let (rect, clip) = sheet.placed(widget);
            if rect.intersects(clip) {
                let _restore = skia_safe::AutoCanvasRestore::guard(self.canvas, true);
                self.canvas.clip_rect(skia_rect(clip.inflated(-1.0)), None, false);
                if widget.disabled {
                    self.canvas.save_layer_alpha_f(skia_rect(rect), 0.35);
                }
                self.widget(widget, rect);
            }
        }
        if sheet.scroll_limit() > 0.0 {
            let track = sheet.size.y - sheet.header - 2.0 * SNUG;
            let thumb = (track * track / (track + sheet.scroll_limit())).max(GAP);
            let top = sheet.header + SNUG + (track - thumb) * sheet.scroll / sheet.scroll_limit();
            self.fill(
                Rect::at(dvec2(sheet.size.x - 6.0, top), dvec2(3.0, thumb)),
                1.5,
                self.theme.muted.with_alpha(130),
            );
        }
    }

    fn widget(&self, widget: &Widget, rect: Rect) {
        let theme = self.theme;
        let backing = if widget.chosen {
            Some(theme.chosen)
        } else {
            (widget.hot && widget.responds()).then_some(theme.hover)
        };
        if let Some(color) = backing.filter(|_| !matches!(widget.face, Face::Map { .. } | Face::Shades(_))) {
            self.fill(rect.inflated(-1.0), RADIUS, color);
        }
        if widget.hot && widget.chosen {
            self.outline(rect.inflated(-1.0), RADIUS, theme.accent.with_alpha(110), 1.0);
        }
        let ink = |tone: Tone| if widget.chosen { theme.accent } else { self.tone(tone) };
        match &widget.face {
            Face::Icon(glyph, tone) => self.glyph(*glyph, rect.centre(), ink(*tone)),
            Face::Label(label) => drop(self.label(label, rect, ink(label.tone))),
            Face::Button { text, primary } => {
                if *primary {
                    self.fill(rect.inflated(-1.0), RADIUS, theme.accent);
                } else if !widget.chosen {
                    self.outline(rect.inflated(-1.0), RADIUS, theme.muted.with_alpha(70), 1.0);
                }
                if *primary && widget.hot {
                    self.outline(rect.inflated(-3.0), RADIUS - 2.0, theme.on_accent, 1.0);
                }
                self.label(
                    &Label::new(text).aligned(0.5),
                    rect,
                    if *primary { theme.on_accent } else { ink(Tone::Plain) },
                );
            }
            Face::Row { icon, text, detail } => {
                icon.iter().for_each(|&icon| {
                    self.glyph(icon, rect.min + dvec2(TARGET, rect.size().y) / 2.0, ink(Tone::Muted))
                });
                let inner = Rect { min: rect.min + dvec2(TARGET, 0.0), max: rect.max - dvec2(GAP, 0.0) };
                let used = self.label(&Label::new(text), inner, ink(Tone::Plain));
                self.label(
                    &Label::caption(detail).aligned(1.0),
                    Rect { min: inner.min + dvec2(used + GAP, 0.0), ..inner },
                    theme.muted,
                );
            }
            Face::Swatch(color) | Face::Paper(color) => {
                let dot = Rect::around(rect.centre(), 10.0);
                let (radius, color) = if let Face::Paper(_) = widget.face {
                    (4.0, *color)
                } else {
                    (10.0, self.look.adapt(*color))
                };
                self.fill(dot, radius, color);
                self.outline(dot, radius, theme.text.with_alpha(36), 1.0);
            }
            Face::Pen(style) => self.pen(*style, rect.centre()),
            Face::Sample(item) => {
                let view = View::pinned(DVec2::ZERO, rect.centre(), 0.75);
                Painter::onto(self.canvas, Target::Pdf, rect.max, self.look, view)
                    .paint_in(item, self.look.on(Some(theme.card)));
            }
            Face::Picture(picture) => self.picture(picture, rect),
            Face::Switch(on) => {
                let track = Rect::at(rect.centre() - dvec2(17.0, 10.0), dvec2(34.0, 20.0));
                self.fill(track, 10.0, if *on { theme.accent } else { theme.muted.with_alpha(110) });
                self.fill(
                    Rect::around(rect.centre() + dvec2(if *on { 7.0 } else { -7.0 }, 0.0), 7.5),
                    7.5,
                    theme.card,
                );
            }
            Face::Slider(fraction) => {
                let track = Rect {
                    min: dvec2(rect.min.x + INSET, rect.centre().y - 2.0),
                    max: dvec2(rect.max.x - INSET, rect.centre().y + 2.0),
                };
                let knob = dvec2(track.min.x + track.size().x * fraction, rect.centre().y);
                self.fill(track, 2.0, theme.border);
                self.fill(Rect { max: track.max.with_x(knob.x), ..track }, 2.0, theme.accent);
                self.fill(Rect::around(knob, 7.0), 7.0, theme.accent);
            }
            Face::Hues([hue, ..]) => self.gamut(rect, dvec2(*hue, 0.5), |at| [at.x, 1.0, 1.0]),
            Face::Shades([hue, saturation, value]) => {
                self.gamut(rect, dvec2(*saturation, 1.0 - value), |at| [*hue, at.x, 1.0 - at.y])
            }
            Face::Field { field, hint } => self.field(field, hint, rect),
            Face::Divider => {
                let half = if rect.size().x > rect.size().y {
                    dvec2(rect.size().x / 2.0, 0.5)
                } else {
                    dvec2(0.5, 10.0)
                };
                self.fill(Rect::spanning(rect.centre() - half, rect.centre() + half), 0.0, theme.border);
            }
            Face::Spinner(turned) => {
                self.canvas.draw_arc(
                    skia_rect(Rect::around(rect.centre(), 7.0)),
                    *turned as f32 * 360.0,
                    270.0,
                    false,
                    &line(theme.accent, 2.0),
                );
            }
            Face::Graph(frames) => self.graph(frames, rect),
            Face::Map { picture, place, view } => {
                self.canvas.clip_rect(skia_rect(rect), None, false);
                let place = skia_rect(place.translated(rect.min));
                let sampling = SamplingOptions::new(FilterMode::Linear, MipmapMode::Linear);
                // At this size true darkness is too faint to steer by.
                for _ in 0..3 {
                    self.canvas.draw_image_rect_with_sampling_options(
                        &picture.0,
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
            Tone::Trouble => self.theme.trouble,
        }
    }

    fn fill(&self, rect: Rect, radius: f64, color: Color) {
        self.canvas.draw_rrect(rounded(rect, radius), &paint(color));
    }

    /// Inside the rectangle's edge.
    fn outline(&self, rect: Rect, radius: f64, color: Color, width: f64) {
        self.canvas.draw_rrect(rounded(rect.inflated(-width / 2.0), radius), &line(color, width));
    }

    fn glyph(&self, Glyph(character): Glyph, centre: DVec2, color: Color) {
        let Some(typeface) = self.fonts.icons.clone() else { return };
        let mut font = Font::new(typeface, ICON_SIZE);
        font.set_hinting(skia_safe::FontHinting::None);
        let corner = point(centre) + Point::new(-ICON_SIZE / 2.0, ICON_SIZE / 2.0);
        self.canvas.draw_str(character.to_string(), corner, &font, &paint(color));
    }

    /// Centred from top to bottom. Answers the width that it took.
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

    fn pen(&self, style: StrokeStyle, centre: DVec2) {
        let (color, _) = self.look.ink(style);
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

    /// As large as fits, on a ground that shows where it is transparent.
    fn picture(&self, picture: &Picture, rect: Rect) {
        self.fill(rect, RADIUS, self.theme.hover);
        let place = Rect::centred(
            rect.centre(),
            picture.size() * ((rect.size() - 2.0 * SNUG) / picture.size()).min_element(),
        );
        let sampling = SamplingOptions::new(FilterMode::Linear, MipmapMode::Linear);
        self.canvas.draw_image_rect_with_sampling_options(
            &picture.0,
            None,
            skia_rect(place),
            sampling,
            &Paint::default(),
        );
    }

    /// A field of colours to choose from, with a ring on the chosen one.
    fn gamut(&self, rect: Rect, chosen: DVec2, hsv_at: impl Fn(DVec2) -> [f64; 3]) {
        const CELLS: usize = 32;
        let mut colors = Raster::color((CELLS as i32, CELLS as i32));
        for (index, pixel) in colors.bytes.as_chunks_mut().0.iter_mut().enumerate() {
            let at = dvec2((index % CELLS) as f64, (index / CELLS) as f64) / (CELLS - 1) as f64;
            let Color([red, green, blue, alpha]) = color_of(hsv_at(at));
            *pixel = [blue, green, red, alpha];
        }
        let (track, area) = (rect.inflated(-INSET), rect.inflated(-SNUG));
        self.canvas.save();
        self.canvas.clip_rrect(rounded(area, RADIUS), None, true);
        self.canvas.draw_image_rect_with_sampling_options(
            &colors.to_picture().0,
            None,
            skia_rect(area),
            FilterMode::Linear,
            &Paint::default(),
        );
        self.canvas.restore();
        let ring = Rect::around(track.min + track.size() * chosen, 8.0);
        self.outline(ring.inflated(1.0), 9.0, Color::BLACK.with_alpha(90), 1.0);
        self.outline(ring, 8.0, Color::rgb(0xffffff), 2.5);
    }

    fn field(&self, field: &Field, hint: &str, rect: Rect) {
        self.outline(rect, RADIUS, self.theme.accent, 1.5);
        let inner = Rect { min: rect.min + dvec2(GAP, SNUG), max: rect.max - dvec2(GAP, SNUG) };
        let width_to = |offset: usize| {
            f64::from(
                self.fonts
                    .lay_out(run_of(&Label::new(&field.text()[..offset]), 1e5, 0))
                    .max_intrinsic_width(),
            )
        };
        let (caret, selection) = (width_to(field.0.caret()), field.0.selection());
        // A long text slides left to keep the caret in sight.
        let start = inner.min.with_x(inner.min.x.min(inner.max.x - caret));
        self.canvas.clip_rect(skia_rect(inner.inflated(2.0)), None, false);
        let [from, to] = [selection.start, selection.end].map(width_to);
        self.fill(Rect::at(start + dvec2(from, 0.0), inner.size().with_x(to - from)), 2.0, self.theme.chosen);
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
                &paint(if share < 1.0 { self.theme.accent } else { self.theme.trouble }),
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
