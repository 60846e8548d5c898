//! Whatever the program has to say: hints, banners, toasts and tooltips.

use glam::dvec2;
use lucide_icons::Icon;

use crate::editor::{self, Command, Viewing};
use crate::geometry::Rect;
use crate::text::Fonts;
use crate::ui::layout::Layout;
use crate::ui::theme::{GAP, SNUG, TARGET, TIGHT};
use crate::ui::widget::{Face, Label, Panel, Surface, Tone, Widget};
use crate::ui::{Action, Banner, Ui, ViewModel};

const WIDEST_TEXT: f64 = 420.0;
/// A panel is cached under its name, so each banner on show needs its own.
const BANNER_NAMES: [&str; 3] = ["first banner", "second banner", "third banner"];

pub fn hints(fonts: &Fonts, facts: &ViewModel) -> Option<Panel> {
    let editor = facts.editor;
    if editor.space.board.item_count() > 0 || editor.is_busy() || editor.view_only || facts.working.is_some()
    {
        return None;
    }
    let mut column = Layout::column(fonts, 400.0, 0.0);
    column.line(Label { size: 20, ..Label::muted("Draw anywhere").aligned(0.5) }, TARGET);
    let help = facts.keymap.shortcut(Command::Panel(editor::Panel::Help));
    for hint in [
        "Everything is saved as you go".into(),
        format!("Hold Space and drag to move about  ·  {help} for help"),
    ] {
        column.line(Label::muted(hint).aligned(0.5), 24.0);
    }
    Some(column.finish("hints").on(Surface::Bare).passive())
}

pub fn back_to_content(fonts: &Fonts, facts: &ViewModel) -> Option<Panel> {
    let (scene, visible) = (facts.editor.space.board.scene(), facts.editor.space.camera.visible());
    let shows_any = |area: Rect| scene.any_in(area, |item| scene.is_visible(item));
    if facts.editor.is_busy() || shows_any(visible) || !shows_any(Rect::EVERYTHING) {
        return None;
    }
    let (mut bar, text) = (Layout::bar(fonts), "Back to content");
    let width = bar.button_width(text) + TARGET;
    bar.put(
        Widget::row(Some(Icon::Scan), text, "").does(Command::View(Viewing::FitAll)),
        width - GAP,
        TARGET,
    );
    Some(bar.finish("back to content"))
}

pub fn banners(ui: &Ui, facts: &ViewModel, alpha: f64) -> Vec<Panel> {
    let working = facts.working.as_ref().map(|(what, percent)| {
        let mut bar = Layout::bar(&ui.fonts);
        bar.square(Widget::new(Face::Spinner(ui.spinner.at(alpha))));
        let label = Label::new(what);
        let width = bar.measure(&label, WIDEST_TEXT).x;
        bar.put(label, width, TARGET);
        bar.put(Label::muted(format!("{percent}%")).aligned(0.5), 52.0, TARGET);
        bar.square(Widget::icon(Icon::X).tip("Cancel this").does(Action::CancelWork));
        bar.finish("working")
    });
    facts
        .banners
        .iter()
        .zip(BANNER_NAMES)
        .map(|(each, name)| banner(&ui.fonts, each, name))
        .chain(working)
        .collect()
}

fn banner(fonts: &Fonts, banner: &Banner, name: &'static str) -> Panel {
    let (mut bar, label) = (Layout::bar(fonts), Label::new(&banner.text).wrapped());
    let (icon, tone) =
        if banner.is_trouble { (Icon::TriangleAlert, Tone::Trouble) } else { (Icon::Info, Tone::Muted) };
    let size = bar.measure(&label, WIDEST_TEXT);
    let height = TARGET.max(size.y + 2.0 * TIGHT);
    bar.put(Widget::new(Face::Icon(icon.into(), tone)), TARGET, height);
    bar.put(label, size.x, height);
    bar.skip(SNUG);
    for (text, action) in &banner.buttons {
        bar.skip(TIGHT);
        bar.put(Widget::button(*text, false).does(action.clone()), bar.button_width(text), TARGET);
    }
    let mut panel = bar.finish(name).on(if banner.is_trouble { Surface::Trouble } else { Surface::Card });
    for button in panel.sheet.widgets.iter_mut().filter(|widget| widget.responds()) {
        button.rect = button.rect.translated(dvec2(0.0, ((height - TARGET) / 2.0).round()));
    }
    panel
}

pub fn toast(fonts: &Fonts, text: &str, window: Rect) -> Panel {
    bubble(fonts, Label::new(text), GAP, "toast")
        .within(Rect { max: window.max - dvec2(0.0, 124.0), ..window }, [0.5, 1.0])
}

/// Below its widget, or above where there is no room.
pub fn tooltip(fonts: &Fonts, text: &str, widget: Rect, window: Rect) -> Panel {
    let bubble = bubble(fonts, Label { size: 12, ..Label::new(text) }, SNUG, "tooltip");
    let (size, below) = (bubble.sheet.size, widget.max.y + GAP);
    let top = if below + size.y < window.max.y { below } else { widget.min.y - GAP - size.y };
    bubble.near(dvec2(widget.centre().x - size.x / 2.0, top), window.inflated(-TIGHT))
}

fn bubble(fonts: &Fonts, label: Label, padding: f64, name: &'static str) -> Panel {
    let label = label.wrapped();
    let mut column = Layout::column(fonts, Layout::bar(fonts).measure(&label, WIDEST_TEXT).x, padding);
    column.paragraph(label);
    column.finish(name).on(Surface::Inverse).passive()
}
