//! The dialog for a board's pattern and background.

use super::dialogs::titled;
use crate::editor::{EditorAction, EditorState};
use crate::i18n::tr;
use crate::model::Color;
use crate::settings::Paper;
use crate::text::Fonts;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Visual, Widget};

const WIDTH: f64 = 10.0 * TARGET_SIZE;

/// Each pattern, with the message that names it.
pub const PATTERNS: [(&str, Paper); 4] = [
    ("paper-plain", Paper::Plain),
    ("paper-dotted", Paper::Dotted),
    ("paper-squared", Paper::Squared),
    ("paper-ruled", Paper::Ruled),
];

const BACKGROUNDS: [(&str, u32); 7] = [
    ("background-white", 0xffffff),
    ("background-cream", 0xfdf6e3),
    ("background-grey", 0xf1f3f5),
    ("background-blue", 0xe7f5ff),
    ("background-green", 0x1e3a2f),
    ("background-navy", 0x1b2a49),
    ("background-black", 0x111111),
];

pub fn dialog(fonts: &Fonts, state: &EditorState) -> Panel {
    let mut column = titled(fonts, &tr!("paper-title"), WIDTH);
    for (id, pattern) in PATTERNS {
        let button = Widget::button(id, EditorAction::SetPattern(pattern));
        column.put(button.selected(state.pattern() == pattern), WIDTH / PATTERNS.len() as f64, TARGET_SIZE);
    }
    column.space(SPACE_S);
    column.heading(&tr!("paper-background"), "");
    let current = state.scene().layers().paper();
    let as_theme = Widget::button("background-theme", EditorAction::SetBackground(None));
    column.put(as_theme.selected(current.is_none()), 3.0 * TARGET_SIZE, TARGET_SIZE);
    for (id, hex) in BACKGROUNDS {
        let color = Color::rgb(hex);
        let swatch = Widget::new(Visual::Paper(color)).on_press(id, EditorAction::SetBackground(Some(color)));
        column.square(swatch.tooltip(tr!(id)).selected(current == Some(color)));
    }
    column.finish(MODAL)
}
