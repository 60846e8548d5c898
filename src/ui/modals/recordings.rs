//! The list of a board's recordings, and the choice of a microphone.

use lucide_icons::Icon;

use super::dialogs::titled;
use crate::commands;
use crate::i18n::tr;
use crate::recording::clock_time;
use crate::text::Fonts;
use crate::ui::action::UiAction;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_M, SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Visual, Widget};
use crate::ui::{LessonAction, ViewModel};

const WIDTH: f64 = 480.0;

pub fn dialog(fonts: &Fonts, model: &ViewModel) -> Panel {
    let mut column = titled(fonts, &tr!("recordings-title"), WIDTH);
    column.end_header();
    let recordings = model.document.recordings();
    if recordings.is_empty() {
        column.paragraph(Label::muted(tr!("recordings-none")).wrapped());
    }
    let is_writable = model.document.file.refusal().is_none();
    for (recording, number) in recordings.iter().zip(1..) {
        let (id, name) = (recording.id, &recording.details.name);
        let is_finished = model.lessons.recorder.is_none() || number < recordings.len();
        let row = Widget::row(Some(Icon::Play), name, clock_time(recording.seconds()));
        let row = row.on_press(format!("recording-{number}"), LessonAction::Play(id, 0.0));
        column.put(row.enabled(is_finished), WIDTH - 3.0 * TARGET_SIZE, TARGET_SIZE);
        for button in [
            Widget::icon(
                "recordings-rename",
                Icon::TextCursorInput,
                UiAction::RenameRecording(id, name.clone()),
            )
            .enabled(is_writable),
            Widget::icon("recordings-export", Icon::Download, LessonAction::Export(id)).enabled(is_finished),
            Widget::icon("recordings-delete", Icon::Trash, LessonAction::AskToDelete(id))
                .enabled(is_writable && is_finished),
        ] {
            column.square(Widget { id: format!("{}-{number}", button.id).into(), ..button });
        }
    }
    column.space(SPACE_M);
    let record = if model.lessons.recorder.is_some() { "recorder-stop" } else { "recordings-new" };
    column.buttons(vec![
        Widget::button("command-microphone", commands::MICROPHONE),
        Widget::button(record, commands::RECORD).primary(),
    ]);
    column.finish(MODAL)
}

pub fn microphone_dialog(fonts: &Fonts, model: &ViewModel) -> Panel {
    let lessons = &model.lessons;
    let mut column = titled(fonts, &tr!("microphone-title"), WIDTH);
    match lessons.level {
        Some(Err(cause)) => column.paragraph(Label {
            tone: Tone::Error,
            ..Label::new(tr!("microphone-failed", cause = cause)).wrapped()
        }),
        level => {
            column.paragraph(Label::muted(tr!("microphone-on")).wrapped());
            let meter = Widget::new(Visual::Meter(level.and_then(Result::ok).unwrap_or(0.0)));
            column.line(meter.tooltip(tr!("microphone-level")), TARGET_SIZE);
        }
    }
    column.space(SPACE_S);
    column.end_header();
    let devices = std::iter::once(None).chain(lessons.microphones.iter().map(|name| Some(name.as_str())));
    for (index, device) in devices.enumerate() {
        let row =
            Widget::row(Some(Icon::Mic), device.map_or_else(|| tr!("microphone-default"), String::from), "");
        let row = row.on_press(
            format!("microphone-{index}"),
            LessonAction::ChooseMicrophone(device.map(String::from)),
        );
        column.line(row.selected(device == lessons.microphone), TARGET_SIZE);
    }
    column.space(SPACE_M);
    column.buttons(vec![Widget::button("button-done", UiAction::Close).primary()]);
    column.finish(MODAL)
}
