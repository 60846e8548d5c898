//! The colour picker: the standard and the recent colours, a square of shades, a code and an eyedropper.

use lucide_icons::Icon;

use super::PanelInputs;
use crate::editor::EditorAction;
use crate::i18n::tr;
use crate::model::{Color, StyleProperty};
use crate::ui::action::UiAction;
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::slider::{Mixture, Slider, color_of, hsv_of};
use crate::ui::style_buttons;
use crate::ui::theme::{SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Visual, Widget};

pub fn panel(inputs: &PanelInputs) -> Option<Panel> {
    let Mixture { role, hsv } = inputs.pointer.color_picker?;
    let current = inputs.model.color_property(role)?;
    let color = inputs.model.current_color(role).unwrap_or(Color::WHITE);
    // Black has no hue, so the last one that was picked is kept for as long as it gives this colour.
    let mixture = Mixture { role, hsv: if color_of(hsv) == color { hsv } else { hsv_of(color) } };
    let mut column = Layout::column(inputs.fonts, 6.0 * TARGET_SIZE, SPACE_XS);
    // The style panel has all of the standard colours for ink, and the recent ones.
    if !matches!(current, StyleProperty::Color(_)) {
        for swatch in style_buttons::palette(role, current) {
            column.square(swatch);
        }
        let recent = &inputs.model.state().tools.recent_colors;
        if !recent.is_empty() {
            column.heading(&tr!("color-recent"), "");
        }
        for &color in recent {
            column.square(style_buttons::color(role, color, current));
        }
    }
    column.line(Widget::new(Visual::Shades(mixture.hsv)).on_drag(Slider::Shade(mixture)), 160.0);
    column.line(Widget::new(Visual::Hues(mixture.hsv)).on_drag(Slider::Hue(mixture)), TARGET_SIZE);
    column.square(Widget::new(style_buttons::color(role, color, current).visual));
    let code = Widget::new(Visual::Button { text: color.to_string(), primary: false });
    column.put(
        code.on_press("color-type", UiAction::TypeColor(role)).tooltip(tr!("color-type")),
        3.0 * TARGET_SIZE,
        TARGET_SIZE,
    );
    column.square(Widget::icon("color-pick", Icon::Pipette, EditorAction::PickColor(role)));
    column.square(Widget::icon("button-close", Icon::X, UiAction::ToggleColorPicker(role)));
    Some(column.finish("color-picker"))
}
