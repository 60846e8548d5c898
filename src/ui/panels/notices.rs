//! Whatever the program has to say: hints, banners, toasts and tooltips.

use glam::{DVec2, dvec2};
use lucide_icons::Icon;

use super::{PanelInputs, welcome};
use crate::commands;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::motion::{Animation, Timer};
use crate::text::Fonts;
use crate::ui::layout::Layout;
use crate::ui::panel::{Panel, PanelStyle};
use crate::ui::theme::{SPACE_M, SPACE_S, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Visual, Widget};
use crate::ui::{Action, Banner, Task};

const MAX_TEXT_WIDTH: f64 = 420.0;
/// A toast stays for this many seconds, plus the time that it takes to read.
const TOAST_SECONDS: f64 = 2.5;
const TOAST_FADE_SECONDS: f64 = 0.25;

/// A message that goes away by itself.
pub struct Toast {
    text: String,
    stay: Timer,
    fade: Animation,
}

impl Toast {
    pub fn new(text: String) -> Self {
        let stay = Timer::new(TOAST_SECONDS + text.len() as f64 / 40.0);
        Self { text, stay, fade: Animation::once(TOAST_FADE_SECONDS) }
    }

    /// Runs one fixed step, and returns whether the toast still shows.
    pub fn step(&mut self, dt: f64) -> bool {
        if self.stay.is_done() {
            self.fade.step(dt);
        } else {
            self.stay.step(dt);
        }
        !self.fade.is_done()
    }

    /// `alpha` interpolates the fade between ticks. Without it, the toast does not fade.
    pub fn lay_out(&self, fonts: &Fonts, window: Rect, alpha: Option<f64>) -> Panel {
        let area = Rect { max: window.max - dvec2(0.0, 124.0), ..window };
        let opacity = 1.0 - alpha.map_or(0.0, |alpha| self.fade.at(alpha));
        Panel {
            opacity,
            ..bubble(fonts, Label::new(&self.text), SPACE_M, "toast").announced().within(area, [0.5, 1.0])
        }
    }
}

/// Returns the hints that show on an empty board.
pub fn hints(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<Panel> {
    if !model.state().scene().is_empty()
        || model.editor.has_gesture()
        || model.state().view_only
        || model.task.is_some()
        || !model.state().aids.instruments().is_empty()
    {
        return None;
    }
    if model.is_welcoming {
        return Some(welcome::panel(fonts, model));
    }
    let mut column = Layout::column(fonts, 400.0, 0.0);
    column.line(Label { size: 20, ..Label::muted(tr!("hint-draw")).aligned(0.5) }, TARGET_SIZE);
    for hint in [tr!("hint-saved"), tr!("hint-keys", help = model.keymap.shortcut(commands::HELP))] {
        column.line(Label::muted(hint).aligned(0.5), 24.0);
    }
    Some(column.finish("hints").styled(PanelStyle::Bare).click_through())
}

/// Returns the button that shows when every item is out of view.
pub fn back_to_content(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<Panel> {
    let scene = model.state().scene();
    let has_visible_item = |area: Rect| scene.any_in(area, |item| scene.is_visible(item));
    if model.editor.has_gesture()
        || has_visible_item(model.state().camera.visible())
        || !has_visible_item(Rect::EVERYTHING)
    {
        return None;
    }
    let text = tr!("back-to-content");
    let mut bar = Layout::bar(fonts);
    let width = bar.button_width(&text) + TARGET_SIZE - SPACE_M;
    bar.put(
        Widget::row(Some(Icon::Scan), text, "").on_press("back-to-content", commands::FIT_ALL),
        width,
        TARGET_SIZE,
    );
    Some(bar.finish("back-to-content"))
}

pub fn banners(inputs: &PanelInputs) -> Vec<Panel> {
    let banners = inputs.model.banners.iter().map(|each| banner(inputs.fonts, each));
    banners.chain(inputs.model.task.as_ref().map(|task| progress(inputs, task))).collect()
}

/// Returns a tooltip below its widget, or above it where there is no room.
pub fn tooltip(fonts: &Fonts, text: &str, widget: Rect, window: Rect) -> Panel {
    let bubble = bubble(fonts, Label { size: 12, ..Label::new(text) }, SPACE_S, "tooltip");
    let size = bubble.content.size;
    let below = widget.max.y + SPACE_M;
    let top = if below + size.y < window.max.y { below } else { widget.min.y - SPACE_M - size.y };
    bubble.near(dvec2(widget.centre().x - size.x / 2.0, top), window.inflated(-SPACE_XS))
}

/// Returns a faint copy of a widget that is being dragged, beside the pointer.
pub fn dragged(fonts: &Fonts, widget: &Widget, pointer: DVec2) -> Panel {
    let mut bar = Layout::bar(fonts);
    bar.put(Widget::new(widget.visual.clone()), widget.rect.size().x, widget.rect.size().y);
    Panel { position: (pointer + SPACE_M).round(), opacity: 0.8, ..bar.finish("dragged").click_through() }
}

fn progress(inputs: &PanelInputs, task: &Task) -> Panel {
    let mut bar = Layout::bar(inputs.fonts);
    bar.square(Widget::new(Visual::Spinner(inputs.spinner)));
    let label = Label::new(&task.text);
    let width = bar.measure(&label, MAX_TEXT_WIDTH).x;
    bar.put(label, width, TARGET_SIZE);
    bar.put(Label::muted(format!("{}%", task.percent)).aligned(0.5), 52.0, TARGET_SIZE);
    bar.square(Widget::icon("task-cancel", Icon::X, Action::CancelTask));
    bar.finish("task").announced()
}

fn banner(fonts: &Fonts, banner: &Banner) -> Panel {
    let (icon, tone, style) = match banner.is_error {
        true => (Icon::TriangleAlert, Tone::Error, PanelStyle::Error),
        false => (Icon::Info, Tone::Muted, PanelStyle::Card),
    };
    let mut bar = Layout::bar(fonts);
    let label = Label::new(&banner.text).wrapped();
    let size = bar.measure(&label, MAX_TEXT_WIDTH);
    let height = TARGET_SIZE.max(size.y + 2.0 * SPACE_XS);
    bar.put(Widget::new(Visual::Icon(icon.into(), tone)), TARGET_SIZE, height);
    bar.put(label, size.x, height);
    bar.skip(SPACE_S);
    for (id, action) in &banner.buttons {
        bar.skip(SPACE_XS);
        bar.put(Widget::button(id, action.clone()), bar.button_width(&tr!(id)), TARGET_SIZE);
    }
    let mut panel = bar.finish(banner.name).styled(style).announced();
    for button in panel.content.widgets.iter_mut().filter(|widget| widget.is_interactive()) {
        button.rect = button.rect.translated(dvec2(0.0, ((height - TARGET_SIZE) / 2.0).round()));
    }
    panel
}

fn bubble(fonts: &Fonts, label: Label, padding: f64, name: &'static str) -> Panel {
    let label = label.wrapped();
    let mut column = Layout::column(fonts, Layout::bar(fonts).measure(&label, MAX_TEXT_WIDTH).x, padding);
    column.paragraph(label);
    column.finish(name).styled(PanelStyle::Inverse).click_through()
}
