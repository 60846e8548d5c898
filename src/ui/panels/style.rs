//! The style panel, which shows only the properties that the tool or the selection has.

use glam::DVec2;
use lucide_icons::Icon;

use super::PanelInputs;
use crate::commands;
use crate::editor::actions::{formatting, styling};
use crate::editor::{ERASER_RADII, EditorAction, EditorState, Tool};
use crate::i18n::tr;
use crate::ink::rounded;
use crate::input::Modifiers;
use crate::model::{ColorRole, Figure, Id, Item, ItemKind, Shape, ShapeKind, ShapeStyle, StyleProperty};
use crate::settings::{Eraser, Setting};
use crate::text::{FontFamily, highlight};
use crate::ui::action::{Menu, UiAction};
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::slider::Slider;
use crate::ui::theme::{SPACE_S, TARGET_SIZE};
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
        && !properties
            .iter()
            .any(|property| matches!(property, StyleProperty::NoteColor(_) | StyleProperty::Fill(_)));
    let columns = if is_narrow { 4 } else { MAX_COLUMNS };
    let mut column = Layout::column(inputs.fonts, columns as f64 * TARGET_SIZE, SPACE_S);
    shape_kind(&mut column, state);
    if is_eraser {
        eraser(&mut column, state);
    }
    if properties.contains(&StyleProperty::Fill(None)) {
        properties.retain(|property| !matches!(property, StyleProperty::Pattern(_)));
    }
    properties.sort_by_key(|&property| place_of(property).0);
    let mut row = None;
    for property in properties {
        let label = place_of(property).1;
        if let Some(label) = label.filter(|_| label != row) {
            column.heading(&tr!(label), "");
        }
        row = label;
        match property {
            _ if let Some((role, _)) = ColorRole::of(property) => colors(&mut column, inputs, role, property),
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
    modifier_switches(&mut column, state);
    Some(column.finish("style"))
}

/// Returns a property's position, from the top of the panel down, and the message that labels its row.
fn place_of(property: StyleProperty) -> (u8, Option<&'static str>) {
    let (position, label) = match property {
        StyleProperty::Color(_) => (0, "style-color"),
        StyleProperty::LineColor(_) => (1, "style-stroke"),
        StyleProperty::Fill(_) => (2, "style-fill"),
        StyleProperty::NoteColor(_) => (2, "style-note"),
        StyleProperty::Ruling(_) => (3, "paper-title"),
        StyleProperty::Clips(_) => (3, "command-frame"),
        StyleProperty::Dash(_) => (4, "style-line"),
        StyleProperty::Pattern(_) => (5, "style-line"),
        StyleProperty::Sketchy(_) => (6, "style-line"),
        StyleProperty::Rounded(_) => (7, "style-line"),
        StyleProperty::Route(_) => (8, "style-arrow"),
        StyleProperty::StartHead(_) | StyleProperty::EndHead(_) => (9, "style-arrow"),
        StyleProperty::Width(_) | StyleProperty::Nib(_) => return (10, None),
        StyleProperty::Opacity(_) => return (11, None),
        StyleProperty::TextColor(_) => (12, "style-text-color"),
        StyleProperty::FontSize(_) => return (13, None),
        StyleProperty::Font(_) => (14, "style-font"),
        StyleProperty::Align(_) => (15, "style-format"),
        StyleProperty::Bold(_) | StyleProperty::Italic(_) => (16, "style-format"),
    };
    (position, Some(label))
}

/// Adds a row's colours, and the button that opens the picker for any other.
fn colors(column: &mut Layout, inputs: &PanelInputs, role: ColorRole, current: StyleProperty) {
    let swatches = style_buttons::buttons(current);
    let is_other = !swatches.iter().any(Widget::is_selected);
    for swatch in swatches {
        column.square(swatch);
    }
    let is_open = inputs.pointer.color_picker.is_some_and(|picker| picker.role == role);
    let mut more =
        Widget::icon("color-any", Icon::Palette, UiAction::ToggleColorPicker(role)).selected(is_open);
    if role == ColorRole::Ink {
        column.square(more);
        let room = (column.room() / TARGET_SIZE) as usize;
        for &color in inputs.model.state().tools.recent_colors.iter().take(room) {
            column.square(style_buttons::color(role, color, current));
        }
        return;
    }
    more.id = format!("color-any-{role:?}").to_lowercase().into();
    if let Some(color) = inputs.model.current_color(role).filter(|_| is_other) {
        more = Widget { visual: style_buttons::color(role, color, current).visual, ..more.selected(true) };
    }
    column.square(more);
}

fn buttons(column: &mut Layout, property: StyleProperty) {
    for button in style_buttons::buttons(property) {
        column.square(button);
    }
}

/// Adds the button that changes the kind of the selected shapes, if there are any.
fn shape_kind(column: &mut Layout, state: &EditorState) {
    let mut inspected = state.selection.items().iter().rev().take(styling::MAX_INSPECTED_ITEMS);
    if let Some(Figure::Shape(shape)) =
        inspected.find(|item| item.kind() == ItemKind::Shape).and_then(|item| item.figure())
    {
        let open = UiAction::DropDown(Menu::ShapeKinds);
        column.square(
            Widget::new(style_buttons::shape_sample(&shape.form))
                .on_press("style-shape-sample", open.clone())
                .tooltip(tr!("style-shape")),
        );
        column.put(
            Widget::row(None, tr!("style-shape"), "›").on_press("style-shape", open),
            column.room(),
            TARGET_SIZE,
        );
    }
}

/// Adds the generic fonts, and a button for the system's that names the one in use.
fn fonts(column: &mut Layout, model: &ViewModel, current: FontFamily) {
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

/// Adds a switch for each of Shift, Ctrl and Alt that the tool has a use for.
fn modifier_switches(column: &mut Layout, state: &EditorState) {
    let (usable, latched) = (state.usable_modifiers(), state.latched_modifiers());
    let [shift, alt] = match state.tools.tool {
        Tool::Select => [("latch-select-shift", Icon::Axis3d), ("latch-select-alt", Icon::CopyPlus)],
        Tool::Line | Tool::Arrow => [("latch-line-shift", Icon::TriangleRight); 2],
        _ if state.tools.pen().is_some() => [("latch-pen-shift", Icon::Slash); 2],
        _ => [("latch-shape-shift", Icon::Proportions), ("latch-shape-alt", Icon::Crosshair)],
    };
    let switches = [
        (usable.shift, latched.shift, shift, Modifiers { shift: !latched.shift, ..latched }),
        (usable.alt, latched.alt, alt, Modifiers { alt: !latched.alt, ..latched }),
        (
            usable.ctrl,
            latched.ctrl,
            ("latch-ctrl", Icon::Magnet),
            Modifiers { ctrl: !latched.ctrl, ..latched },
        ),
    ];
    if usable != Modifiers::default() {
        column.divider();
    }
    for (_, is_on, (id, icon), toggled) in switches.into_iter().filter(|(is_usable, ..)| *is_usable) {
        column.square(Widget::icon(id, icon, EditorAction::Latch(toggled)).selected(is_on));
    }
}

fn eraser(column: &mut Layout, state: &EditorState) {
    let settings = state.settings;
    column.heading(&tr!("eraser-size"), "");
    for (size, radius) in ERASER_RADII.into_iter().enumerate() {
        let side = 4.0 + radius * 0.75;
        let disc = Item::new(
            Id(0),
            DVec2::splat(-side / 2.0),
            Figure::Shape(Shape {
                style: ShapeStyle { width: 1.25, ..ShapeStyle::default() },
                ..Shape::new(ShapeKind::Ellipse, DVec2::splat(side))
            }),
        );
        let button = Widget::new(Visual::Sample(Box::new(disc)))
            .tooltip(tr!("style-pixels", number = (2.0 * radius).to_string()));
        column.square(
            button
                .on_press(format!("eraser-size-{size}"), EditorAction::SetEraserSize(size))
                .selected(state.tools.eraser_size == size),
        );
    }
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

    if model.is_enabled(TIDY) {
        column.square(model.icon_button(TIDY));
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
