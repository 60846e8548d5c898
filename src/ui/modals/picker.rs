//! The lists of fonts and of programming languages, which typing filters.

use super::menus::filtered_list;
use crate::editor::actions::{formatting, styling};
use crate::editor::{EditorAction, EditorState};
use crate::i18n::tr;
use crate::model::StyleProperty;
use crate::text::{self, FontFamily, Fonts, highlight};
use crate::ui::field::TextField;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::style_buttons::font_label;
use crate::ui::theme::TARGET_SIZE;
use crate::ui::widget::{Label, Visual, Widget};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Picker {
    Fonts,
    Languages,
}

impl Picker {
    pub(super) fn lay_out(self, fonts: &Fonts, state: &EditorState, field: &TextField) -> Panel {
        let (hint, mut rows) = match self {
            Self::Fonts => ("picker-font", font_rows(state)),
            Self::Languages => ("picker-language", language_rows(state)),
        };
        let query = field.text().trim().to_lowercase();
        rows.retain(|(name, _)| name.to_lowercase().contains(&query));
        rows.sort_by_key(|(name, _)| !name.to_lowercase().starts_with(&query));
        let mut column = filtered_list(fonts, 360.0, Widget::text_field(hint, field));
        if rows.is_empty() {
            column.line(Label::muted(tr!("picker-no-match")).aligned(0.5), TARGET_SIZE);
        }
        for (_, row) in rows {
            column.line(row, TARGET_SIZE);
        }
        column.finish(MODAL)
    }
}

/// Returns each row with the name that it is found by.
fn font_rows(state: &EditorState) -> Vec<(String, Widget)> {
    let current = styling::current(state);
    let installed = text::installed_families().iter().map(|name| FontFamily::named(name));
    let row = |font: FontFamily| {
        let property = StyleProperty::Font(font);
        let widget = Widget::new(Visual::FontSample { font, name: font_label(font) })
            .on_press(format!("font-{}", font.name()), EditorAction::Restyle { to: property, last: true });
        (font_label(font), widget.selected(current.contains(&property)))
    };
    FontFamily::GENERIC
        .into_iter()
        .chain(installed.filter(|font| !FontFamily::GENERIC.contains(font)))
        .map(row)
        .collect()
}

fn language_rows(state: &EditorState) -> Vec<(String, Widget)> {
    let current = formatting::language(state).and_then(highlight::name_of);
    let row = |name: &str, word: &str| {
        let widget = Widget::row(None, name, word)
            .on_press(format!("language-{word}"), EditorAction::SetLanguage(word.into()));
        (name.to_owned(), widget.selected(current.map_or(word.is_empty(), |current| current == name)))
    };
    let languages = highlight::languages().iter().map(|(name, word)| row(name, word));
    [row(&tr!("language-none"), "")].into_iter().chain(languages).collect()
}
