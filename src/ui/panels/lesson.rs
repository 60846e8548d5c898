//! The controls of a recording that is being played, and its caption.

use lucide_icons::Icon;

use super::{PanelInputs, transcript};
use crate::geometry::Rect;
use crate::history::Direction;
use crate::i18n::tr;
use crate::playback::{Control, Player};
use crate::recording::clock_time;
use crate::ui::layout::Layout;
use crate::ui::panel::{Panel, PanelStyle};
use crate::ui::slider::Slider;
use crate::ui::theme::{SPACE_S, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, Visual, Widget};
use crate::ui::{Action, LessonAction, PlayerModel};

const MAX_CAPTION_WIDTH: f64 = 620.0;

/// Returns the panels, which stack up from the bottom of `area`.
pub fn panels(inputs: &PanelInputs, player: &Player, lesson: &PlayerModel, mut area: Rect) -> Vec<Panel> {
    let bars =
        [Some(controls(inputs, player, lesson)), lesson.is_cutting.then(|| cutting(inputs, player, lesson))];
    let mut panels = Vec::new();
    for bar in bars.into_iter().flatten() {
        let bar = bar.within(area, [0.5, 1.0]);
        area.max.y = bar.position.y - SPACE_S;
        panels.push(bar);
    }
    if lesson.shows_transcript {
        panels.push(transcript::panel(inputs, player, lesson, area.size().y).within(area, [1.0, 0.0]));
    } else {
        panels.extend(caption(inputs, player, lesson).map(|caption| caption.within(area, [0.5, 1.0])));
    }
    panels
}

fn controls(inputs: &PanelInputs, player: &Player, lesson: &PlayerModel) -> Panel {
    let mut bar = Layout::bar(inputs.fonts);
    let (icon, tooltip) =
        if player.is_playing { (Icon::Pause, tr!("replay-pause")) } else { (Icon::Play, tr!("replay-play")) };
    bar.square(Widget::icon("replay-play", icon, Action::Playback(Control::PlayOrPause)).tooltip(tooltip));
    let track = (inputs.window.x - 490.0).clamp(100.0, 560.0);
    // The knob is on whole pixels, so that the bar is painted again only when the knob has moved.
    let position = (player.time() / player.length() * track).round() / track;
    bar.put(Widget::slider(Slider::Time, position).tooltip(tr!("replay-position")), track, TARGET_SIZE);
    let time = format!("{} / {}", clock_time(player.time()), clock_time(player.length()));
    bar.put(Label::muted(time).aligned(0.5), 112.0, TARGET_SIZE);
    bar.square(Widget::icon("replay-slower", Icon::Minus, LessonAction::ChangeSpeed(-1)));
    bar.put(Label::new(format!("{}×", player.speed)).aligned(0.5), 44.0, TARGET_SIZE);
    bar.square(Widget::icon("replay-faster", Icon::Plus, LessonAction::ChangeSpeed(1)));
    bar.square(
        Widget::icon("lesson-follow", Icon::Focus, Action::Playback(Control::Follow))
            .selected(player.follows),
    );
    bar.square(
        Widget::icon("lesson-captions", Icon::Captions, LessonAction::ToggleTranscript)
            .selected(lesson.shows_transcript),
    );
    let is_writable = inputs.model.document.file.refusal().is_none();
    bar.square(
        Widget::icon("lesson-edit", Icon::Scissors, LessonAction::ToggleCutting)
            .selected(lesson.is_cutting)
            .enabled(is_writable),
    );
    bar.square(Widget::icon("recordings-export", Icon::Download, LessonAction::Export(lesson.recording.id)));
    bar.square(Widget::icon("button-close", Icon::X, LessonAction::Close));
    bar.finish("lesson")
}

fn cutting(inputs: &PanelInputs, player: &Player, lesson: &PlayerModel) -> Panel {
    let mut bar = Layout::bar(inputs.fonts);
    let is_inside = player.time() > 0.0 && player.time() < player.length();
    let cut = match lesson.cut_mark {
        None => tr!("lesson-cut-from"),
        Some(mark) => {
            let [from, to] = [mark.min(player.time()), mark.max(player.time())].map(clock_time);
            tr!("lesson-cut-to", from = from, to = to)
        }
    };
    for (id, text, action, is_possible) in [
        ("lesson-trim-start", tr!("lesson-trim-start"), LessonAction::TrimStart, is_inside),
        ("lesson-cut", cut, LessonAction::Cut, true),
        ("lesson-trim-end", tr!("lesson-trim-end"), LessonAction::TrimEnd, is_inside),
    ] {
        let width = bar.button_width(&text).max(160.0);
        let primary = action == LessonAction::Cut && lesson.cut_mark.is_some();
        bar.put(
            Widget::new(Visual::Button { text, primary }).on_press(id, action).enabled(is_possible),
            width,
            TARGET_SIZE,
        );
        bar.skip(SPACE_XS);
    }
    bar.square(
        Widget::icon("command-undo", Icon::Undo2, LessonAction::Step(Direction::Undo))
            .enabled(lesson.can_undo),
    );
    bar.square(
        Widget::icon("command-redo", Icon::Redo2, LessonAction::Step(Direction::Redo))
            .enabled(lesson.can_redo),
    );
    bar.finish("cutting")
}

fn caption(inputs: &PanelInputs, player: &Player, lesson: &PlayerModel) -> Option<Panel> {
    let (_, caption) =
        lesson.captions.iter().find(|(_, caption)| (caption.start..caption.end).contains(&player.time()))?;
    let label = Label { size: 17, ..Label::new(&caption.text).aligned(0.5).wrapped() };
    let width = Layout::bar(inputs.fonts).measure(&label, MAX_CAPTION_WIDTH.min(inputs.window.x - 48.0)).x;
    let mut column = Layout::column(inputs.fonts, width, SPACE_S);
    column.paragraph(label);
    Some(column.finish("caption").styled(PanelStyle::Inverse).click_through())
}
