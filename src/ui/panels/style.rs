//! The style of the tool or selection, showing only what applies.

use lucide_icons::Icon;

use crate::editor::{self, Command, Edit, Order, Tool};
use crate::ink::rounded;
use crate::model::StyleProperty;
use crate::settings::{Eraser, Setting};
use crate::ui::choices::{choices, swatch};
use crate::ui::layout::Layout;
use crate::ui::respond::Own;
use crate::ui::slide::{Slide, color_of, hsv_of};
use crate::ui::theme::{SNUG, TARGET, TIGHT};
use crate::ui::widget::{Face, Label, Panel, Widget};
use crate::ui::{Ui, ViewModel};

pub fn panel(ui: &Ui, facts: &ViewModel) -> Option<Panel> {
    let (editor, styles) = (facts.editor, facts.editor.shown_styles());
    // Ink has few sides to its style, and its panel keeps out of the way of the writing.
    let is_plain =
        styles.len() <= 4 && !styles.iter().any(|style| matches!(style, StyleProperty::NoteColor(_)));
    let columns = if is_plain { 4 } else { 6 };
    let mut column = Layout::column(&ui.fonts, columns as f64 * TARGET, SNUG);
    match editor.kit.tool {
        _ if editor.view_only => return None,
        Tool::Eraser => eraser(&mut column, facts),
        _ if styles.is_empty() && editor.selected().is_empty() => return None,
        _ => {}
    }
    let mut sorted = styles.clone();
    sorted.sort_by_key(|style| place_of(*style));
    for style in sorted {
        match style {
            StyleProperty::Color(_) => colors(&mut column, ui, facts, style, columns),
            StyleProperty::Width(width) => {
                let shown = if width < 0.1 {
                    "< 0.1".into()
                } else {
                    rounded(width, i32::from(width < 100.0)).to_string()
                };
                slider(&mut column, "Width", &format!("{shown} px"), Slide::Width, width);
            }
            StyleProperty::Opacity(alpha) => {
                let opacity = f64::from(alpha) / 255.0;
                slider(&mut column, "Opacity", &format!("{:.0}%", opacity * 100.0), Slide::Opacity, opacity);
            }
            StyleProperty::FontSize(size) => {
                slider(&mut column, "Text size", &format!("{size:.0}"), Slide::FontSize, size)
            }
            StyleProperty::Pattern(_) if styles.contains(&StyleProperty::Fill(None)) => {}
            _ => {
                if let StyleProperty::Fill(_) = style {
                    column.heading("Fill", "");
                }
                let buttons = choices(style);
                if column.room() < buttons.len() as f64 * TARGET
                    || matches!(
                        style,
                        StyleProperty::Fill(_) | StyleProperty::NoteColor(_) | StyleProperty::Dash(_)
                    )
                {
                    column.end_row();
                }
                buttons.into_iter().for_each(|button| column.square(button));
            }
        }
    }
    if !editor.selected().is_empty() {
        arrange(&mut column, facts);
    }
    Some(column.finish("style"))
}

/// From the top of the panel down.
fn place_of(style: StyleProperty) -> u8 {
    match style {
        StyleProperty::Color(_) => 0,
        StyleProperty::Fill(_) | StyleProperty::NoteColor(_) => 1,
        StyleProperty::Dash(_) => 2,
        StyleProperty::Pattern(_) | StyleProperty::Route(_) | StyleProperty::Ruling(_) => 3,
        StyleProperty::StartHead(_) | StyleProperty::EndHead(_) => 4,
        StyleProperty::Sketchy(_) | StyleProperty::Rounded(_) => 5,
        StyleProperty::Width(_) | StyleProperty::Nib(_) => 6,
        StyleProperty::Opacity(_) => 7,
        StyleProperty::FontSize(_) => 8,
        StyleProperty::Font(_) | StyleProperty::Align(_) => 9,
        StyleProperty::Bold(_) | StyleProperty::Italic(_) => 10,
    }
}

/// Any colour at all.
pub fn mixer(ui: &Ui, facts: &ViewModel) -> Option<Panel> {
    let (mixing, color) = (ui.mixing?, facts.shown_color()?);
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

fn colors(column: &mut Layout, ui: &Ui, facts: &ViewModel, now: StyleProperty, columns: usize) {
    choices(now).into_iter().for_each(|swatch| column.square(swatch));
    column.square(
        Widget::icon(Icon::Palette).does(Own::ToggleMixer).tip("Any colour").chosen(ui.mixing.is_some()),
    );
    for &color in facts.editor.kit.recent_colors.iter().take(columns - 1) {
        column.square(swatch(color, &color.to_string(), now));
    }
}

fn slider(column: &mut Layout, name: &str, shown: &str, slide: Slide, value: f64) {
    column.heading(name, shown);
    column.line(Widget::new(Face::Slider(slide.fraction(value))).slides(slide), TARGET);
}

fn eraser(column: &mut Layout, facts: &ViewModel) {
    column.heading("Erase", "");
    for (name, eraser) in [("Whole strokes", Eraser::Whole), ("Just what it touches", Eraser::Part)] {
        let (setting, label) = (Setting::Eraser(eraser), Label::new(name).aligned(0.5));
        column.line(
            Widget::from(label).does(Order::Set(setting)).chosen(facts.editor.space.settings.has(setting)),
            TARGET,
        );
    }
}

fn arrange(column: &mut Layout, facts: &ViewModel) {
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
        column.end_row();
        for edit in
            [Edit::Align(axis, -1), Edit::Align(axis, 0), Edit::Align(axis, 1), Edit::Distribute(axis)]
        {
            column.square(facts.icon_for(Command::Edit(edit)));
        }
    }
}
