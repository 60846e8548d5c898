//! The one bar that shows during a replay, the history view or a slideshow.

use lucide_icons::Icon;

use super::{PanelInputs, bars};
use crate::commands;
use crate::i18n::tr;
use crate::playback::{Control, HistoryPosition, Player};
use crate::recording::clock_time;
use crate::ui::action::{Menu, UiAction};
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::slider::Slider;
use crate::ui::theme::TARGET_SIZE;
use crate::ui::widget::{Label, Widget};
use crate::ui::{Action, Presentation};

/// The favourite pens that the slideshow's palette has room for: at first four colours and a highlighter.
const PALETTE_PRESETS: [usize; 5] = [0, 1, 2, 3, 6];

pub fn bar(inputs: &PanelInputs, presentation: Presentation) -> Panel {
    match presentation {
        Presentation::Replay(player) => match player.position_in_history() {
            Some(position) => history(inputs, player, position),
            None => replay(inputs, player),
        },
        Presentation::Slideshow { index, count } => slideshow(inputs, index, count),
    }
}

fn replay(inputs: &PanelInputs, player: &Player) -> Panel {
    let button = |id, icon, control| Widget::icon(id, icon, Action::Playback(control));
    let mut bar = Layout::bar(inputs.fonts);
    bar.square(button("replay-step-back", Icon::StepBack, Control::StepBack));
    bar.square(if player.is_playing {
        button("replay-play", Icon::Pause, Control::PlayOrPause).tooltip(tr!("replay-pause"))
    } else {
        button("replay-play", Icon::Play, Control::PlayOrPause)
    });
    bar.square(button("replay-step-forward", Icon::StepForward, Control::StepForward));
    let track = (inputs.window.x - 480.0).clamp(120.0, 480.0);
    // The knob is on whole pixels, so that the bar is painted again only when the knob has moved.
    let position = (player.time() / player.length() * track).round() / track;
    bar.put(Widget::slider(Slider::Time, position).tooltip(tr!("replay-position")), track, TARGET_SIZE);
    bar.put(
        Label::muted(format!("{} / {}", clock_time(player.time()), clock_time(player.length()))).aligned(0.5),
        112.0,
        TARGET_SIZE,
    );
    bar.square(button("replay-slower", Icon::Minus, Control::Slower));
    bar.put(Label::new(format!("{}×", player.speed)).aligned(0.5), 44.0, TARGET_SIZE);
    bar.square(button("replay-faster", Icon::Plus, Control::Faster));
    bar.square(button("replay-loop", Icon::Repeat, Control::Loop).selected(player.loops));
    bar.square(button("replay-follow", Icon::Focus, Control::Follow).selected(player.follows));
    bar.square(Widget::icon("replay-end", Icon::X, commands::REPLAY));
    bar.finish("replay")
}

fn history(inputs: &PanelInputs, player: &Player, position: HistoryPosition) -> Panel {
    let HistoryPosition { done, total, time, next_entry } = position;
    let mut bar = Layout::bar(inputs.fonts);
    bar.square(
        Widget::icon("history-earlier", Icon::StepBack, Action::Playback(Control::StepBack))
            .enabled(done > 0),
    );
    bar.square(
        Widget::icon("history-later", Icon::StepForward, Action::Playback(Control::StepForward))
            .enabled(done < total),
    );
    let track = (inputs.window.x - 500.0).clamp(80.0, 560.0);
    let knob = (player.time() / player.length() * track).round() / track;
    bar.put(
        Widget::slider(Slider::Time, knob).tooltip(tr!("history-position", done = done, total = total)),
        track,
        TARGET_SIZE,
    );
    let moment = match time.and_then(local_time) {
        _ if done == total => tr!("history-now"),
        Some(time) => time,
        None if done == 0 => tr!("history-start"),
        None => tr!("history-position", done = done, total = total),
    };
    bar.put(Label::new(moment).aligned(0.5), 172.0, TARGET_SIZE);
    let is_writable = inputs.model.is_enabled(commands::CLEAR_HISTORY);
    let restore = Widget::button("history-restore", Action::Restore(next_entry)).primary();
    bar.put(
        restore.enabled(is_writable && done < total),
        bar.button_width(&tr!("history-restore")),
        TARGET_SIZE,
    );
    bar.square(Widget::icon("history-save-copy", Icon::Save, commands::SAVE_COPY));
    bar.square(inputs.model.icon_button(commands::CLEAR_HISTORY));
    bar.square(Widget::icon("history-end", Icon::X, commands::HISTORY));
    bar.finish("history")
}

fn local_time(milliseconds: i64) -> Option<String> {
    let time =
        jiff::Timestamp::from_millisecond(milliseconds).ok()?.to_zoned_datetime(jiff::tz::TimeZone::system());
    Some(time.strftime("%-d %b %Y, %H:%M:%S").to_string())
}

/// The palette fades while the pen writes, since that may be beneath it.
fn slideshow(&PanelInputs { fonts, model, state, .. }: &PanelInputs, index: usize, count: usize) -> Panel {
    let mut bar = Layout::bar(fonts);
    let (id, icon) = if state.is_palette_folded {
        ("slideshow-unfold", Icon::ChevronsRight)
    } else {
        ("slideshow-fold", Icon::ChevronsLeft)
    };
    bar.square(Widget::icon(id, icon, UiAction::ToggleSlidePalette));
    if !state.is_palette_folded {
        bar.square(Widget::icon(
            "slideshow-previous",
            Icon::ChevronLeft,
            Action::GoToSlide(index.saturating_sub(1)),
        ));
        bar.put(Label::new(format!("{} / {}", index + 1, count.max(1))).aligned(0.5), 60.0, TARGET_SIZE);
        bar.square(Widget::icon("slideshow-next", Icon::ChevronRight, Action::GoToSlide(index + 1)));
        bar.square(
            Widget::icon("slideshow-add", Icon::FilePlus, Action::AddSlide)
                .enabled(model.is_enabled(commands::ADD_PAGE)),
        );
        bar.divider();
        for preset in PALETTE_PRESETS {
            bar.square(bars::preset(model, preset));
        }
        for command in [commands::ERASER, commands::LASER] {
            bar.square(model.icon_button(command).selected(command.tool() == Some(model.state().tools.tool)));
        }
        bar.divider();
        bar.square(model.icon_button(commands::UNDO));
        bar.square(Widget::icon("slideshow-more", Icon::Ellipsis, UiAction::DropDown(Menu::Presenting)));
        bar.square(Widget::icon("slideshow-end", Icon::X, commands::PRESENT));
    }
    Panel { opacity: if model.editor.has_gesture() { 0.2 } else { 1.0 }, ..bar.finish("slideshow") }
}
