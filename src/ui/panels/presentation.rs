//! The one bar that shows during a replay or a slideshow.

use lucide_icons::Icon;

use super::PanelInputs;
use crate::commands;
use crate::i18n::tr;
use crate::playback::{Control, Player};
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::slider::Slider;
use crate::ui::theme::TARGET_SIZE;
use crate::ui::widget::{Label, Widget};
use crate::ui::{Action, Presentation};

pub fn bar(inputs: &PanelInputs, presentation: Presentation) -> Panel {
    match presentation {
        Presentation::Replay(player) => replay(inputs, player),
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
        Label::muted(format!("{} / {}", clock(player.time()), clock(player.length()))).aligned(0.5),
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

/// The bar shows only when the pointer is near the bottom, so that the audience does not see it.
fn slideshow(
    &PanelInputs { fonts, model, window, pointer, .. }: &PanelInputs,
    index: usize,
    count: usize,
) -> Panel {
    let mut bar = Layout::bar(fonts);
    bar.square(Widget::icon(
        "slideshow-previous",
        Icon::ChevronLeft,
        Action::GoToSlide(index.saturating_sub(1)),
    ));
    bar.put(Label::new(format!("{} / {}", index + 1, count.max(1))).aligned(0.5), 68.0, TARGET_SIZE);
    bar.square(Widget::icon("slideshow-next", Icon::ChevronRight, Action::GoToSlide(index + 1)));
    bar.divider();
    for command in [commands::PEN, commands::HIGHLIGHTER, commands::ERASER, commands::LASER] {
        bar.square(model.icon_button(command).selected(command.tool() == Some(model.state().tools.tool)));
    }
    bar.square(Widget::icon("slideshow-end", Icon::X, commands::PRESENT));
    let is_near =
        model.state().pointer_position().y > window.y - 2.5 * TARGET_SIZE && !model.editor.has_gesture();
    Panel { opacity: f64::from(is_near || pointer.hovered().is_some()), ..bar.finish("slideshow") }
}

fn clock(seconds: f64) -> String {
    let [hours, minutes, seconds] =
        [seconds / 3600.0, seconds / 60.0 % 60.0, seconds % 60.0].map(|part| part as u64);
    if hours > 0 { format!("{hours}:{minutes:02}:{seconds:02}") } else { format!("{minutes}:{seconds:02}") }
}
