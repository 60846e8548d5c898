//! The list of keys and gestures.

use super::dialogs::titled;
use crate::commands::{self, Section};
use crate::i18n::tr;
use crate::text::Fonts;
use crate::ui::ViewModel;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_L, SPACE_M};
use crate::ui::widget::Label;

const COLUMN_WIDTH: f64 = 272.0;
const GUTTER: f64 = 2.0 * SPACE_L;
const ROW_HEIGHT: f64 = 24.0;
/// The messages that say what each gesture does, and how it is made.
const GESTURES: [(&str, &str); 17] = [
    ("gesture-place", "gesture-place-how"),
    ("gesture-shape", "gesture-shape-how"),
    ("gesture-text", "gesture-text-how"),
    ("gesture-next-box", "gesture-next-box-how"),
    ("gesture-connect", "gesture-connect-how"),
    ("gesture-pan", "gesture-pan-how"),
    ("gesture-zoom", "gesture-zoom-how"),
    ("gesture-straight", "gesture-straight-how"),
    ("gesture-presets", "gesture-presets-how"),
    ("gesture-extend", "gesture-extend-how"),
    ("gesture-copy", "gesture-copy-how"),
    ("gesture-proportions", "gesture-proportions-how"),
    ("gesture-no-snap", "gesture-no-snap-how"),
    ("gesture-nudge", "gesture-nudge-how"),
    ("gesture-pen-erase", "gesture-pen-erase-how"),
    ("gesture-pen-pan", "gesture-pen-pan-how"),
    ("gesture-undo", "gesture-undo-how"),
];

pub fn dialog(fonts: &Fonts, model: &ViewModel, max_width: f64) -> Panel {
    let columns = ((max_width - 2.0 * SPACE_L + GUTTER) / (COLUMN_WIDTH + GUTTER)).floor().clamp(1.0, 3.0);
    let mut layout = titled(fonts, &tr!("help-title"), columns * (COLUMN_WIDTH + GUTTER) - GUTTER);
    layout.end_header();
    for commands in commands::ALL.chunk_by(|a, b| a.section == b.section) {
        let section = commands[0].section;
        let rows = commands
            .iter()
            .filter(|command| !command.is_in_family)
            .map(|command| (command.label(), model.keymap.shortcut(command)));
        add_section(
            &mut layout,
            columns as usize,
            section.title(),
            rows.filter(|(_, shortcut)| !shortcut.is_empty()).collect(),
        );
        if section == Section::Tools {
            let rows = GESTURES.map(|(what, how)| (tr!(what), tr!(how)));
            add_section(&mut layout, columns as usize, tr!("section-gestures"), rows.into());
        }
    }
    layout.finish(MODAL)
}

/// Adds rows that read down each column, as a list does, though they are laid out across.
fn add_section(layout: &mut Layout, columns: usize, title: String, rows: Vec<(String, String)>) {
    layout.line(Label { bold: true, ..Label::new(title) }, ROW_HEIGHT + 4.0);
    let height = rows.len().div_ceil(columns);
    for row in 0..height {
        for (label, shortcut) in rows.iter().skip(row).step_by(height) {
            let keys = Label::caption(shortcut).aligned(1.0);
            let width = layout.measure(&keys, COLUMN_WIDTH).x;
            layout.put(Label::new(label), COLUMN_WIDTH - width, ROW_HEIGHT);
            layout.put(keys, width, ROW_HEIGHT);
            layout.skip(GUTTER);
        }
        layout.end_row();
    }
    layout.space(SPACE_M);
}
