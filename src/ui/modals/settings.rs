//! The settings dialog.

use super::dialogs::titled;
use super::paper::PATTERNS;
use crate::editor::EditorAction;
use crate::i18n::{Language, tr};
use crate::settings::{LanguageChoice, Scale, Setting, Settings, Theme, Wheel};
use crate::text::Fonts;
use crate::ui::action::UiAction;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::slider::Slider;
use crate::ui::theme::{SPACE_S, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, Visual, Widget};

const WIDTH: f64 = 520.0;
const CONTROL_WIDTH: f64 = 328.0;
const SWITCH_WIDTH: f64 = 48.0;

pub fn dialog(fonts: &Fonts, settings: Settings) -> Panel {
    let mut form = Form { column: titled(fonts, &tr!("settings-title"), WIDTH), settings };
    form.column.end_header();
    let themes =
        [("theme-system", Theme::System), ("theme-light", Theme::Light), ("theme-dark", Theme::Dark)];
    form.choices("setting-theme", Setting::Theme, themes);
    form.choices("setting-paper", Setting::Paper, PATTERNS);
    form.choices("setting-wheel", Setting::Wheel, [("wheel-pans", Wheel::Pan), ("wheel-zooms", Wheel::Zoom)]);
    let scales = [
        ("scale-system", Scale::System),
        ("scale-100", Scale::Fixed(1.0)),
        ("scale-150", Scale::Fixed(1.5)),
        ("scale-200", Scale::Fixed(2.0)),
    ];
    form.choices("setting-scale", Setting::Scale, scales);
    form.label("setting-language", CONTROL_WIDTH);
    let language = Widget::new(Visual::Button { text: language_name(settings.language), primary: false });
    form.column.put(
        language.on_press("setting-language", UiAction::ChooseLanguage).tooltip(tr!("setting-language")),
        CONTROL_WIDTH,
        TARGET_SIZE,
    );
    form.column.divider();
    form.slider(Slider::Smoothing, settings.smoothing, format!("{:.0}%", settings.smoothing * 100.0));
    let pressure = match settings.pressure_curve {
        ..0.9 => tr!("pressure-soft"),
        ..=1.1 => tr!("pressure-even"),
        _ => tr!("pressure-firm"),
    };
    form.slider(Slider::PressureCurve, settings.pressure_curve, pressure);
    form.column.divider();
    form.switch("setting-predict-ink", Setting::PredictInk);
    form.switch("setting-hold-to-shape", Setting::HoldToShape);
    form.switch("setting-snap-to-items", Setting::SnapToItems);
    form.switch("setting-snap-to-grid", Setting::SnapToGrid);
    form.switch("setting-dark-pages", Setting::DarkPages);
    form.switch("setting-minimap", Setting::Minimap);
    form.switch("setting-reduced-motion", Setting::ReducedMotion);
    form.switch("setting-high-contrast", Setting::HighContrast);
    form.column.space(SPACE_S);
    form.column.paragraph(Label::caption(tr!("settings-shortcuts")).wrapped());
    form.column.finish(MODAL)
}

pub fn languages(fonts: &Fonts, settings: Settings) -> Panel {
    let mut column = titled(fonts, &tr!("setting-language"), 360.0);
    column.end_header();
    for (index, choice) in [LanguageChoice::System]
        .into_iter()
        .chain(Language::ALL.iter().copied().map(LanguageChoice::Fixed))
        .enumerate()
    {
        let is_translation = choice.or(Language::English) != Language::English;
        let note = if is_translation { tr!("language-machine-translated") } else { String::new() };
        let row = Widget::row(None, language_name(choice), note).selected(settings.language == choice);
        column.line(
            row.on_press(format!("language-{index}"), EditorAction::Set(Setting::Language(choice))),
            TARGET_SIZE,
        );
    }
    column.finish(MODAL)
}

fn language_name(choice: LanguageChoice) -> String {
    match choice {
        LanguageChoice::System => tr!("language-system"),
        LanguageChoice::Fixed(language) => language.name().into(),
    }
}

/// Each row is labelled by the message that has its id.
struct Form<'a> {
    column: Layout<'a>,
    settings: Settings,
}

impl Form<'_> {
    fn label(&mut self, id: &str, control_width: f64) {
        self.column.space(SPACE_XS);
        self.column.put(Label::new(tr!(id)), WIDTH - control_width, TARGET_SIZE);
    }

    fn choices<T, const N: usize>(
        &mut self,
        id: &str,
        setting: fn(T) -> Setting,
        choices: [(&'static str, T); N],
    ) {
        self.label(id, CONTROL_WIDTH);
        for (id, value) in choices {
            let setting = setting(value);
            let button = Widget::button(id, EditorAction::Set(setting)).selected(self.settings.has(setting));
            self.column.put(button, (CONTROL_WIDTH / N as f64).floor(), TARGET_SIZE);
        }
    }

    fn slider(&mut self, slider: Slider, value: f64, text: String) {
        self.label(slider.id(), CONTROL_WIDTH);
        self.column.put(Widget::slider(slider, value), CONTROL_WIDTH - 72.0, TARGET_SIZE);
        self.column.put(Label::muted(text).aligned(1.0), 68.0, TARGET_SIZE);
    }

    fn switch(&mut self, id: &'static str, setting: fn(bool) -> Setting) {
        let is_on = self.settings.has(setting(true));
        self.label(id, SWITCH_WIDTH);
        self.column.put(
            Widget::new(Visual::Switch(is_on)).on_press(id, EditorAction::Set(setting(!is_on))),
            SWITCH_WIDTH,
            TARGET_SIZE,
        );
    }
}
