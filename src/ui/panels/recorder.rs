//! The bar that shows for as long as a recording is being made, even when the other panels are hidden.

use lucide_icons::Icon;

use super::PanelInputs;
use crate::commands;
use crate::i18n::tr;
use crate::recording::clock_time;
use crate::ui::RecorderModel;
use crate::ui::layout::Layout;
use crate::ui::panel::{Panel, PanelStyle};
use crate::ui::theme::{SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Visual, Widget};

pub fn bar(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<Panel> {
    let &RecorderModel { seconds, is_paused } = model.lessons.recorder.as_ref()?;
    let (icon, tone, status) = match model.lessons.level {
        _ if is_paused => (Icon::MicOff, Tone::Muted, tr!("recorder-paused")),
        Some(Err(_)) => (Icon::MicOff, Tone::Error, tr!("recorder-no-sound")),
        _ => (Icon::Mic, Tone::Error, tr!("recorder-recording")),
    };
    let mut bar = Layout::bar(fonts);
    bar.square(Widget { visual: Visual::Icon(icon.into(), tone), ..model.icon_button(commands::MICROPHONE) });
    let status = Label { bold: true, tone, ..Label::new(status) };
    let width = bar.measure(&status, 200.0).x + SPACE_S;
    bar.put(status, width, TARGET_SIZE);
    bar.put(Label::new(clock_time(seconds)).aligned(0.5), 56.0, TARGET_SIZE);
    let level = model.lessons.level.and_then(Result::ok).unwrap_or(0.0);
    bar.put(Widget::new(Visual::Meter(level)).tooltip(tr!("microphone-level")), 56.0, TARGET_SIZE);
    let pause = model.icon_button(commands::PAUSE_RECORDING);
    bar.square(if is_paused {
        Widget { visual: Visual::Icon(Icon::CircleDot.into(), Tone::Error), ..pause }
    } else {
        pause
    });
    bar.square(Widget::icon("recorder-stop", Icon::Square, commands::RECORD));
    Some(bar.finish("recorder").styled(if is_paused { PanelStyle::Card } else { PanelStyle::Error }))
}
