//! The style panel, which shows only the properties that the tool or the selection has.

use lucide_icons::Icon;

use super::PanelInputs;
use crate::commands;
use crate::editor::actions::{formatting, styling};
use crate::editor::{EditorAction, Tool};
use crate::i18n::tr;
use crate::ink::rounded;
use crate::model::StyleProperty;
use crate::settings::{Eraser, Setting, Settings};
use crate::text::{FontFamily, highlight};
use crate::ui::action::UiAction;
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::slider::{Slider, color_of, hsv_of};
use crate::ui::theme::{SPACE_S, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, Visual, Widget};
use crate::ui::{ViewModel, style_buttons};

const MAX_COLUMNS: usize = 6;
pub const MAX_WIDTH: f64 = MAX_COLUMNS as f64 * TARGET_SIZE + 2.0 * SPACE_S;

pub fn panel(inputs: &PanelInputs) -> Option<Panel> {
    let state = inputs.model.state();
    let mut properties = styling::current(state);
    let is_eraser = state.tools.tool == Tool::Eraser;
    if state.view_only || (!is_eraser && properties.is_empty() && state.selection.is_empty()) {
        return None;
    }
    // Ink has few properties, and its panel is narrow so as to keep out of the way of the writing.
    let is_narrow = properties.len() <= 4
        && !properties.iter().any(|property| matches!(property, StyleProperty::NoteColor(_)));
    let columns = if is_narrow { 4 } else { MAX_COLUMNS };
    let mut column = Layout::column(inputs.fonts, columns as f64 * TARGET_SIZE, SPACE_S);
    if is_eraser {
        eraser(&mut column, state.settings);
    }
    if properties.contains(&StyleProperty::Fill(None)) {
        properties.retain(|property| !matches!(property, StyleProperty::Pattern(_)));
    }
    properties.sort_by_key(|property| position_of(*property));
    for property in properties {
        match property {
            StyleProperty::Color(_) => colors(&mut column, inputs, property, columns),
            StyleProperty::Width(width) => {
                let number = if width < 0.1 {
                    "< 0.1".into()
                } else {
                    rounded(width, i32::from(width < 100.0)).to_string()
                };
                slider(&mut column, Slider::Width, width, &tr!("style-pixels", number = number));
            }
            StyleProperty::Opacity(alpha) => {
                let opacity = f64::from(alpha) / 255.0;
                slider(&mut column, Slider::Opacity, opacity, &format!("{:.0}%", opacity * 100.0));
            }
            StyleProperty::FontSize(size) => {
                slider(&mut column, Slider::FontSize, size, &format!("{size:.0}"))
            }
            StyleProperty::Font(font) => fonts(&mut column, inputs.model, font),
            _ => buttons(&mut column, property),
        }
    }
    if state.is_typing_rich_text() {
        formats(&mut column, inputs.model);
    }
    if !state.selection.is_empty() {
        selection_commands(&mut column, inputs.model);
    }
    Some(column.finish("style"))
}

pub fn color_picker(inputs: &PanelInputs) -> Option<Panel> {
    let picked = inputs.pointer.picked_color?;
    let color = inputs.model.current_color()?;
    // Black has no hue, so the last one that was picked is kept for as long as it gives this colour.
    let hsv = if color_of(picked) == color { picked } else { hsv_of(color) };
    let mut column = Layout::column(inputs.fonts, 200.0, SPACE_XS);
    column.line(Widget::new(Visual::Shades(hsv)).on_drag(Slider::Shade(hsv)), 160.0);
    column.line(Widget::new(Visual::Hues(hsv)).on_drag(Slider::Hue(hsv)), TARGET_SIZE);
    column.square(Widget::new(Visual::Swatch(color)));
    let code = Widget::from(Label::new(color.to_string()).aligned(0.5));
    column.put(
        code.on_press("color-type", UiAction::TypeColor).tooltip(tr!("color-type")),
        88.0,
        TARGET_SIZE,
    );
    column.skip(column.room() - TARGET_SIZE);
    column.square(Widget::icon("button-close", Icon::X, UiAction::ToggleColorPicker));
    Some(column.finish("color-picker"))
}

/// Returns a property's position, from the top of the panel down.
fn position_of(property: StyleProperty) -> u8 {
    match property {
        StyleProperty::Color(_) => 0,
        StyleProperty::Fill(_) | StyleProperty::NoteColor(_) => 1,
        StyleProperty::Dash(_) => 2,
        StyleProperty::Pattern(_) | StyleProperty::Route(_) | StyleProperty::Ruling(_) => 3,
        StyleProperty::StartHead(_) | StyleProperty::EndHead(_) => 4,
        StyleProperty::Sketchy(_) | StyleProperty::Rounded(_) => 5,
        StyleProperty::Width(_) | StyleProperty::Nib(_) => 6,
        StyleProperty::Opacity(_) => 7,
        StyleProperty::FontSize(_) => 8,
        StyleProperty::Font(_) => 9,
        StyleProperty::Align(_) => 10,
        StyleProperty::Bold(_) | StyleProperty::Italic(_) => 11,
    }
}

fn colors(column: &mut Layout, inputs: &PanelInputs, current: StyleProperty, columns: usize) {
    for swatch in style_buttons::buttons(current) {
        column.square(swatch);
    }
    column.square(
        Widget::icon("color-any", Icon::Palette, UiAction::ToggleColorPicker)
            .selected(inputs.pointer.picked_color.is_some()),
    );
    for &color in inputs.model.state().tools.recent_colors.iter().take(columns - 1) {
        column.square(style_buttons::custom_color(color, current));
    }
}

fn buttons(column: &mut Layout, property: StyleProperty) {
    if let StyleProperty::Fill(_) = property {
        column.heading(&tr!("style-fill"), "");
    }
    let buttons = style_buttons::buttons(property);
    let starts_row =
        matches!(property, StyleProperty::Fill(_) | StyleProperty::NoteColor(_) | StyleProperty::Dash(_));
    if starts_row || column.room() < buttons.len() as f64 * TARGET_SIZE {
        column.end_row();
    }
    for button in buttons {
        column.square(button);
    }
}

/// Adds the generic fonts, and a button for the system's that names the one in use.
fn fonts(column: &mut Layout, model: &ViewModel, current: FontFamily) {
    column.end_row();
    buttons(column, StyleProperty::Font(current));
    let is_named = !FontFamily::GENERIC.contains(&current);
    let text = if is_named { current.name().into() } else { tr!("font-more") };
    let visual = Visual::Label(Label { size: 12, ..Label::new(text).aligned(0.5) });
    column.put(
        Widget { visual, ..model.icon_button(commands::FONT).selected(is_named) },
        2.0 * TARGET_SIZE,
        TARGET_SIZE,
    );
}

/// Adds the formats of the text that is being typed, which go on from the row that has bold and italic.
fn formats(column: &mut Layout, model: &ViewModel) {
    use commands::*;
    let all = [
        UNDERLINE,
        STRIKETHROUGH,
        INLINE_CODE,
        LINK,
        BULLETED_LIST,
        NUMBERED_LIST,
        CODE_BLOCK,
        HEADING_1,
        HEADING_2,
        HEADING_3,
    ];
    for command in all {
        let is_on = command.format().is_some_and(|format| formatting::is_on(model.state(), format));
        column.square(model.icon_button(command).selected(is_on));
    }
    if let Some(language) = formatting::language(model.state()) {
        let name = Some(language).filter(|name| !name.is_empty()).and_then(highlight::name_of);
        let visual = Visual::Button {
            text: name.map_or_else(|| tr!("language-choose"), String::from),
            primary: false,
        };
        column.put(Widget { visual, ..model.icon_button(LANGUAGE) }, 3.0 * TARGET_SIZE, TARGET_SIZE);
    }
}

fn slider(column: &mut Layout, slider: Slider, value: f64, text: &str) {
    column.heading(&tr!(slider.id()), text);
    column.line(Widget::slider(slider, value), TARGET_SIZE);
}

fn eraser(column: &mut Layout, settings: Settings) {
    column.heading(&tr!("eraser-title"), "");
    for (id, eraser) in [("eraser-whole", Eraser::Whole), ("eraser-part", Eraser::Part)] {
        let button = Widget::from(Label::new(tr!(id)).aligned(0.5))
            .on_press(id, EditorAction::Set(Setting::Eraser(eraser)));
        column.line(button.selected(settings.eraser == eraser), TARGET_SIZE);
    }
}

fn selection_commands(column: &mut Layout, model: &ViewModel) {
    use commands::*;
    let grouping = if model.is_enabled(UNGROUP) && !model.is_enabled(GROUP) { UNGROUP } else { GROUP };
    column.divider();
    for command in [DUPLICATE, DELETE, grouping] {
        column.square(model.icon_button(command));
    }
    column.square(model.icon_button(CONTEXT_MENU).tooltip(tr!("style-more")));
    for command in [TO_BACK, BACKWARD, FORWARD, TO_FRONT, LINK] {
        column.square(model.icon_button(command));
    }
    if model.is_enabled(ALIGN_CENTRE) {
        for row in [
            [ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT, DISTRIBUTE_HORIZONTAL],
            [ALIGN_TOP, ALIGN_MIDDLE, ALIGN_BOTTOM, DISTRIBUTE_VERTICAL],
        ] {
            column.end_row();
            for command in row {
                column.square(model.icon_button(command));
            }
        }
    }
}
