//! What the first board says at the first launch. It lies under the pen, so drawing is all that it takes to be rid of it.

use lucide_icons::Icon;

use crate::commands;
use crate::i18n::tr;
use crate::text::Fonts;
use crate::ui::ViewModel;
use crate::ui::layout::Layout;
use crate::ui::panel::{Panel, PanelStyle};
use crate::ui::theme::{SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Widget};

const ROW_HEIGHT: f64 = 30.0;
const GESTURES: [(Icon, &str, &str); 4] = [
    (Icon::Shapes, "gesture-shape", "gesture-shape-how"),
    (Icon::Type, "gesture-text", "gesture-text-how"),
    (Icon::Hand, "gesture-pan", "gesture-pan-how"),
    (Icon::ZoomIn, "gesture-zoom", "gesture-zoom-how"),
];

pub fn panel(fonts: &Fonts, model: &ViewModel) -> Panel {
    let mut rows = Vec::from(GESTURES.map(|(icon, what, how)| (Some(icon), tr!(what), tr!(how))));
    rows.push((Some(Icon::FolderOpen), tr!("welcome-open"), model.keymap.shortcut(commands::OPEN)));
    for command in [commands::PALETTE, commands::HELP] {
        rows.push((command.icon, command.label(), model.keymap.shortcut(command)));
    }
    let bar = Layout::bar(fonts);
    let widths = rows.iter().map(|(_, what, how)| bar.button_width(what) + bar.button_width(how) + SPACE_S);
    let mut column = Layout::column(fonts, widths.fold(360.0, f64::max), 0.0);
    column.line(Label { size: 22, ..Label::new(tr!("welcome-title")).aligned(0.5) }, TARGET_SIZE);
    column.paragraph(Label::muted(tr!("welcome-text")).aligned(0.5));
    column.space(SPACE_S);
    for (icon, what, how) in rows {
        column.line(Widget::row(icon, what, how), ROW_HEIGHT);
    }
    column.finish("hints").styled(PanelStyle::Bare).click_through()
}
