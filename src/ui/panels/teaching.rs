//! The bars for the audience window, the timer, the instruments, and the spotlight and curtain. Each shows only while
//! its subject is in use.

use lucide_icons::Icon;

use super::PanelInputs;
use crate::aids::{InstrumentKind, Unit};
use crate::commands;
use crate::editor::Tool;
use crate::i18n::tr;
use crate::ui::layout::Layout;
use crate::ui::panel::{Panel, PanelStyle};
use crate::ui::theme::{SPACE_L, TARGET_SIZE};
use crate::ui::widget::{Label, Visual, Widget};
use crate::ui::{Action, AudienceMode, TimerControl};

pub fn bars(inputs: &PanelInputs) -> impl Iterator<Item = Panel> {
    [audience(inputs), timer(inputs), instruments(inputs), covers(inputs)].into_iter().flatten()
}

fn audience(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<Panel> {
    let mode = model.audience?;
    let label = |mode| match mode {
        AudienceMode::Live => Label::muted(tr!("audience-live")),
        AudienceMode::Frozen => Label { bold: true, ..Label::new(tr!("audience-frozen")) },
        AudienceMode::Blank => Label { bold: true, ..Label::new(tr!("audience-blank")) },
    };
    let mut bar = Layout::bar(fonts);
    let width = bar.measure(&label(mode), 400.0).x + SPACE_L;
    bar.put(label(mode).aligned(0.5), width, TARGET_SIZE);
    bar.square(model.icon_button(commands::FREEZE_AUDIENCE).selected(mode == AudienceMode::Frozen));
    bar.square(model.icon_button(commands::BLANK_AUDIENCE).selected(mode == AudienceMode::Blank));
    bar.square(Widget::icon("audience-close", Icon::X, commands::AUDIENCE));
    Some(bar.finish("audience"))
}

fn timer(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<Panel> {
    let timer = model.timer.as_ref()?;
    let button = |id, icon, control| Widget::icon(id, icon, Action::Timer(control));
    let mut bar = Layout::bar(fonts);
    bar.square(button("timer-less", Icon::Minus, TimerControl::AddMinutes(-1)));
    bar.put(Label { size: 24, bold: true, ..Label::new(&timer.text).aligned(0.5) }, 104.0, TARGET_SIZE);
    bar.square(button("timer-more", Icon::Plus, TimerControl::AddMinutes(1)));
    bar.square(button(
        "timer-start",
        if timer.is_running { Icon::Pause } else { Icon::Play },
        TimerControl::StartOrPause,
    ));
    bar.square(button("timer-reset", Icon::RotateCcw, TimerControl::Reset));
    bar.square(Widget::icon("timer-close", Icon::X, commands::TIMER));
    Some(bar.finish("timer").styled(if timer.has_run_out { PanelStyle::Error } else { PanelStyle::Card }))
}

fn instruments(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<Panel> {
    use commands::*;
    let state = model.state();
    let is_marking = matches!(state.tools.tool, Tool::AngleMark | Tool::EqualMark);
    if state.aids.instruments().is_empty() && !is_marking {
        return None;
    }
    let mut bar = Layout::bar(fonts);
    for (command, kind) in [
        (RULER, InstrumentKind::Ruler),
        (SET_SQUARE, InstrumentKind::SetSquare),
        (PROTRACTOR, InstrumentKind::Protractor),
        (COMPASS, InstrumentKind::Compass),
    ] {
        bar.square(model.icon_button(command).selected(state.aids.instrument(kind).is_some()));
    }
    bar.divider();
    for command in [ANGLE_MARK, EQUAL_MARK] {
        bar.square(model.icon_button(command).selected(command.tool() == Some(state.tools.tool)));
    }
    bar.divider();
    let (name, next) = match state.tools.unit {
        Unit::Centimetre => (tr!("unit-centimetres"), MEASURE_IN_INCHES),
        Unit::Inch => (tr!("unit-inches"), MEASURE_IN_SQUARES),
        Unit::Square => (tr!("unit-squares"), MEASURE_IN_CENTIMETRES),
    };
    bar.put(
        Widget {
            id: "unit".into(),
            visual: Visual::Label(Label::new(name).aligned(0.5)),
            ..model.icon_button(next)
        },
        64.0,
        TARGET_SIZE,
    );
    Some(bar.finish("instruments"))
}

fn covers(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<Panel> {
    let aids = &model.state().aids;
    let covers =
        [(commands::SPOTLIGHT, aids.spotlight.is_some()), (commands::CURTAIN, aids.curtain.is_some())];
    let mut bar = Layout::bar(fonts);
    for (command, is_on) in covers {
        bar.square(model.icon_button(command).selected(is_on));
    }
    covers.iter().any(|(_, is_on)| *is_on).then(|| bar.finish("covers"))
}
