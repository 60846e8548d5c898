use super::{NAME, dialog};
use crate::editor::Order;
use crate::settings::{Paper, Setting, Settings, Theme, Wheel};
use crate::text::Fonts;
use crate::ui::ViewModel;
use crate::ui::layout::Layout;
use crate::ui::slide::Slide;
use crate::ui::theme::{SNUG, TARGET, TIGHT};
use crate::ui::widget::{Face, Label, Panel, Widget};

const WIDTH: f64 = 480.0;
const CONTROL: f64 = 304.0;

pub fn sheet(fonts: &Fonts, facts: &ViewModel) -> Panel {
    let mut form = Form { column: dialog(fonts, "Settings", WIDTH), settings: facts.editor.space.settings };
    let now = form.settings;
    form.column.end_header();
    form.choices(
        "Theme",
        Setting::Theme,
        [("System", Theme::System), ("Light", Theme::Light), ("Dark", Theme::Dark)],
    );
    let papers = [
        ("Plain", Paper::Plain),
        ("Dotted", Paper::Dotted),
        ("Squared", Paper::Squared),
        ("Ruled", Paper::Ruled),
    ];
    form.choices("Paper", Setting::Paper, papers);
    form.choices("The wheel", Setting::Wheel, [("Pans", Wheel::Pan), ("Zooms", Wheel::Zoom)]);
    form.column.divider();
    form.slider("Smoothing", Slide::Smoothing, now.smoothing, format!("{:.0}%", now.smoothing * 100.0));
    let touch = if now.pressure_curve < 0.9 {
        "Soft"
    } else if now.pressure_curve > 1.1 {
        "Firm"
    } else {
        "Even"
    };
    form.slider("Pen pressure", Slide::PressureCurve, now.pressure_curve, touch.into());
    form.column.divider();
    form.switch("Hold the pen still to make a shape", Setting::HoldToShape, now.hold_to_shape);
    form.switch("Snap to other items", Setting::SnapToItems, now.snap_to_items);
    form.switch("Snap to the grid", Setting::SnapToGrid, now.snap_to_grid);
    form.switch("Show the minimap", Setting::Minimap, now.minimap);
    form.switch("Reduce motion", Setting::ReducedMotion, now.reduced_motion);
    form.column.space(SNUG);
    form.column.paragraph(
        Label::caption("Shortcuts can be changed in settings.toml, in Inkfield's configuration folder.")
            .wrapped(),
    );
    form.column.finish(NAME)
}

struct Form<'a> {
    column: Layout<'a>,
    settings: Settings,
}

impl Form<'_> {
    fn name(&mut self, name: &str, control: f64) {
        self.column.space(TIGHT);
        self.column.put(Label::new(name), WIDTH - control, TARGET);
    }

    fn choices<T, const N: usize>(&mut self, name: &str, setting: fn(T) -> Setting, choices: [(&str, T); N]) {
        self.name(name, CONTROL);
        for (text, value) in choices {
            let setting = setting(value);
            let button =
                Widget::button(text, false).does(Order::Set(setting)).chosen(self.settings.has(setting));
            self.column.put(button, (CONTROL / N as f64).floor(), TARGET);
        }
    }

    fn slider(&mut self, name: &str, slide: Slide, value: f64, shown: String) {
        self.name(name, CONTROL);
        self.column.put(
            Widget::new(Face::Slider(slide.fraction(value))).slides(slide),
            CONTROL - 48.0,
            TARGET,
        );
        self.column.put(Label::muted(shown).aligned(1.0), 44.0, TARGET);
    }

    fn switch(&mut self, name: &str, setting: fn(bool) -> Setting, on: bool) {
        self.name(name, 48.0);
        self.column.put(Widget::new(Face::Switch(on)).does(Order::Set(setting(!on))), 48.0, TARGET);
    }
}
