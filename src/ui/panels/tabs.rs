//! The strip of tabs, which shows while more than one board is open.

use glam::dvec2;
use lucide_icons::Icon;

use super::PanelInputs;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::ui::Action;
use crate::ui::action::{Menu, UiAction};
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::theme::{SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Trigger, Visual, Widget};
use crate::{commands, disk};

const MIN_WIDTH: f64 = 128.0;
const MAX_WIDTH: f64 = 200.0;

pub fn strip(&PanelInputs { fonts, model, .. }: &PanelInputs, max_width: f64) -> Option<Panel> {
    let count = model.tabs.len();
    if count < 2 {
        return None;
    }
    let room = max_width - 3.0 * TARGET_SIZE - SPACE_S;
    let capacity = ((room / MIN_WIDTH) as usize).clamp(1, count);
    let width = (room / capacity as f64).min(MAX_WIDTH).floor();
    // Tabs that do not fit show a page at a time, so that none moves while its neighbour is chosen.
    let first = (model.active_tab / capacity * capacity).min(count - capacity);
    let mut bar = Layout::bar(fonts);
    for (index, tab) in model.tabs.iter().enumerate().skip(first).take(capacity) {
        let label =
            Label { tone: if tab.is_failing { Tone::Error } else { Tone::Plain }, ..Label::new(&tab.name) };
        let widget = Widget {
            id: format!("tab-{index}").into(),
            trigger: Trigger::Tab(index),
            tooltip: tab.path.map(disk::shown).unwrap_or_default(),
            ..Widget::new(Visual::Tab(label)).selected(index == model.active_tab)
        };
        bar.put(widget, width, TARGET_SIZE);
        let close = Widget::new(Visual::Icon(Icon::X.into(), Tone::Muted))
            .on_press(format!("close-tab-{index}"), Action::CloseTab(index))
            .tooltip(tr!("tab-close", name = &tab.name));
        bar.overlay(close, |tab| Rect { min: tab.max - dvec2(TARGET_SIZE, TARGET_SIZE), ..tab });
    }
    if capacity < count {
        bar.square(Widget::icon("tabs-all", Icon::ChevronDown, UiAction::DropDown(Menu::Tabs)));
    }
    bar.square(Widget {
        visual: Visual::Icon(Icon::Plus.into(), Tone::Plain),
        ..model.icon_button(commands::NEW)
    });
    bar.square(model.icon_button(commands::LIBRARY));
    Some(bar.finish("tabs"))
}
