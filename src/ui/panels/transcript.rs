//! The list of a recording's captions, in which they are made and corrected.

use lucide_icons::Icon;

use super::PanelInputs;
use crate::i18n::tr;
use crate::playback::Player;
use crate::recognition::Model;
use crate::recording::clock_time;
use crate::ui::action::UiAction;
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::theme::{SPACE_M, SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Visual, Widget};
use crate::ui::{LessonAction, PlayerModel};

const WIDTH: f64 = 360.0;
const ROW_HEIGHT: f64 = 56.0;
const TIME_WIDTH: f64 = 64.0;

/// It shows as many captions as fit in `max_height`, and turns its pages as the recording plays.
pub fn panel(inputs: &PanelInputs, player: &Player, lesson: &PlayerModel, max_height: f64) -> Panel {
    let PlayerModel { recording, captions, .. } = *lesson;
    let per_page = (((max_height - TARGET_SIZE - 2.0 * SPACE_M) / ROW_HEIGHT) as usize).max(1);
    let current = captions.partition_point(|(_, caption)| caption.start <= player.time()).saturating_sub(1);
    let first = current / per_page * per_page;
    let play = |index: usize| {
        LessonAction::Play(recording.id, captions.get(index).map_or(0.0, |(_, caption)| caption.start))
    };

    let mut column = Layout::column(inputs.fonts, WIDTH, SPACE_M);
    column.put(
        Label { bold: true, ..Label::new(tr!("lesson-captions")) },
        WIDTH - 3.0 * TARGET_SIZE,
        TARGET_SIZE,
    );
    column.square(
        Widget::icon("transcript-earlier", Icon::ChevronUp, play(first.saturating_sub(per_page)))
            .enabled(first > 0),
    );
    column.square(
        Widget::icon("transcript-later", Icon::ChevronDown, play(first + per_page))
            .enabled(first + per_page < captions.len()),
    );
    column.square(Widget::icon("button-close", Icon::X, LessonAction::ToggleTranscript));
    if captions.is_empty() {
        explain_absence(&mut column, inputs, lesson);
    }
    let is_writable = inputs.model.document.file.refusal().is_none();
    for (row, (index, caption)) in captions.iter().enumerate().skip(first).take(per_page) {
        column.end_row();
        let time = Widget::new(Visual::Button { text: clock_time(caption.start), primary: false });
        column.put(
            time.on_press(format!("caption-{index}-play"), play(row)).selected(row == current),
            TIME_WIDTH,
            TARGET_SIZE,
        );
        column.skip(SPACE_S);
        let words =
            Widget::from(Label { lines: 3, ..Label::new(&caption.text) }).tooltip(tr!("transcript-correct"));
        let words =
            words.on_press(format!("caption-{index}"), UiAction::EditCaption(*index, caption.text.clone()));
        let height = column
            .measure(&Label { lines: 3, ..Label::new(&caption.text) }, column.room())
            .y
            .max(TARGET_SIZE);
        column.put(words.enabled(is_writable), column.room(), height);
        column.space((ROW_HEIGHT - height).clamp(0.0, SPACE_S));
    }
    column.finish("transcript")
}

fn explain_absence(column: &mut Layout, inputs: &PanelInputs, lesson: &PlayerModel) {
    let lessons = &inputs.model.lessons;
    let (text, button) = match lesson.recording.details.captions {
        Some(_) => (tr!("transcript-no-speech"), None),
        None if lessons.is_transcribing => (tr!("transcript-waiting"), None),
        None if inputs.model.document.file.refusal().is_some() => (tr!("transcript-none"), None),
        None if lessons.has_speech_model => (tr!("transcript-none"), Some(tr!("transcript-make"))),
        None => (
            tr!("transcript-needs-model"),
            Some(tr!("transcript-download", megabytes = Model::SPEECH.megabytes())),
        ),
    };
    column.paragraph(Label::muted(text).wrapped());
    if let Some(text) = button {
        column.space(SPACE_M);
        column.buttons(vec![
            Widget::new(Visual::Button { text, primary: true })
                .on_press("transcribe", LessonAction::Transcribe),
        ]);
    }
}
