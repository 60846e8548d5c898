//! The style of the tool or selection, showing only what applies.

use lucide_icons::Icon;

use crate::board::{Color, Restyle, Style};
use crate::editor::{self, Command, Edit, Order, Tool};
use crate::ink::rounded;
use crate::settings::{Eraser, Setting};
use crate::ui::layout::Layout;
use crate::ui::respond::Own;
use crate::ui::slide::{Slide, color_of, hsv_of};
use crate::ui::theme::{SNUG, TARGET, TIGHT};
use crate::ui::widget::{Face, Label, Panel, Widget};
use crate::ui::{Facts, Ui};

const COLUMNS: usize = 4;
const PALETTE: [(u32, &str); 12] = [
    (0x000000, "Black"),
    (0x868e96, "Grey"),
    (0x1971c2, "Blue"),
    (0x4dabf7, "Light blue"),
    (0xe03131, "Red"),
    (0xf783ac, "Pink"),
    (0x2f9e44, "Green"),
    (0x69db7c, "Light green"),
    (0xf76707, "Orange"),
    (0xffd43b, "Yellow"),
    (0x7048e8, "Violet"),
    (0x8d5524, "Brown"),
];

pub fn panel(ui: &Ui, facts: &Facts) -> Option<Panel> {
    let (mut column, editor) = (Layout::column(&ui.fonts, COLUMNS as f64 * TARGET, SNUG), facts.editor);
    match editor.shown_style() {
        _ if editor.view_only => return None,
        None if editor.kit.tool == Tool::Eraser => eraser(&mut column, facts),
        None => return None,
        Some(style) => {
            colors(&mut column, ui, facts, style);
            let opacity = f64::from(style.color.alpha()) / 255.0;
            let width = if style.width < 0.1 {
                "< 0.1".into()
            } else {
                rounded(style.width, i32::from(style.width < 100.0)).to_string()
            };
            slider(&mut column, "Width", &format!("{width} px"), Slide::Width, style.width);
            slider(&mut column, "Opacity", &format!("{:.0}%", opacity * 100.0), Slide::Opacity, opacity);
        }
    }
    if !editor.selected().is_empty() {
        arrange(&mut column, facts);
    }
    Some(column.finish("style"))
}

/// Any colour at all.
pub fn mixer(ui: &Ui, facts: &Facts) -> Option<Panel> {
    let (mixing, color) = (ui.mixing?, facts.editor.shown_style()?.color.opaque());
    // Black has no hue, so the last one mixed is remembered for as long as it gives this colour.
    let hsv = if color_of(mixing) == color { mixing } else { hsv_of(color) };
    let mut column = Layout::column(&ui.fonts, 200.0, TIGHT);
    column.line(Widget::new(Face::Shades(hsv)).slides(Slide::Shade(hsv)), 160.0);
    column.line(Widget::new(Face::Hues(hsv)).slides(Slide::Hue(hsv)), TARGET);
    column.square(Widget::new(Face::Swatch(color)));
    column.put(
        Widget::from(Label::new(color.to_string()).aligned(0.5)).does(Own::TypeColor).tip("Type a colour"),
        88.0,
        TARGET,
    );
    column.skip(column.room() - TARGET);
    column.square(Widget::icon(Icon::X).does(Own::ToggleMixer).tip("Close"));
    Some(column.finish("mixer"))
}

fn colors(column: &mut Layout, ui: &Ui, facts: &Facts, style: Style) {
    let swatch = |color: Color, name: String| {
        let restyle = Order::Restyle { to: Restyle::Color(color), last: true };
        Widget::new(Face::Swatch(color)).does(restyle).tip(name).chosen(color == style.color.opaque())
    };
    PALETTE.iter().for_each(|&(hex, name)| column.square(swatch(Color::rgb(hex), name.into())));
    column.square(
        Widget::icon(Icon::Palette).does(Own::ToggleMixer).tip("Any colour").chosen(ui.mixing.is_some()),
    );
    for &color in facts.editor.kit.recent_colors.iter().take(COLUMNS - 1) {
        column.square(swatch(color, color.to_string()));
    }
}

fn slider(column: &mut Layout, name: &str, shown: &str, slide: Slide, value: f64) {
    column.heading(name, shown);
    column.line(Widget::new(Face::Slider(slide.fraction(value))).slides(slide), TARGET);
}

fn eraser(column: &mut Layout, facts: &Facts) {
    column.heading("Erase", "");
    for (name, eraser) in [("Whole strokes", Eraser::Whole), ("Just what it touches", Eraser::Part)] {
        let (setting, label) = (Setting::Eraser(eraser), Label::new(name).aligned(0.5));
        column.line(
            Widget::from(label).does(Order::Set(setting)).chosen(facts.editor.space.settings.has(setting)),
            TARGET,
        );
    }
}

fn arrange(column: &mut Layout, facts: &Facts) {
    let can = |edit| facts.editor.can(Command::Edit(edit));
    let grouping = if can(Edit::Ungroup) && !can(Edit::Group) { Edit::Ungroup } else { Edit::Group };
    column.divider();
    for edit in [Edit::Duplicate, Edit::Delete, grouping] {
        column.square(facts.icon_for(Command::Edit(edit)));
    }
    column.square(facts.icon_for(Command::Panel(editor::Panel::ContextMenu)).tip("More"));
    for edit in [Edit::ToBack, Edit::Backward, Edit::Forward, Edit::ToFront] {
        column.square(facts.icon_for(Command::Edit(edit)));
    }
    for axis in (0..2).filter(|_| can(Edit::Align(0, 0))) {
        for edit in
            [Edit::Align(axis, -1), Edit::Align(axis, 0), Edit::Align(axis, 1), Edit::Distribute(axis)]
        {
            column.square(facts.icon_for(Command::Edit(edit)));
        }
    }
}
