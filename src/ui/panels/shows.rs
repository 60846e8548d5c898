//! The one bar that there is during a replay or a presentation.

use lucide_icons::Icon;

use crate::editor::{Command, Tool};
use crate::playback::{Control, Player};
use crate::ui::layout::Layout;
use crate::ui::slide::Slide;
use crate::ui::theme::TARGET;
use crate::ui::widget::{Face, Label, Panel, Widget};
use crate::ui::{Action, Show, Ui, ViewModel};

pub fn bar(ui: &Ui, facts: &ViewModel, show: Show) -> Panel {
    match show {
        Show::Replay(player) => replay(ui, player),
        Show::Slides(number, count) => slides(ui, facts, number, count),
    }
}

fn replay(ui: &Ui, player: &Player) -> Panel {
    let (mut bar, button) = (Layout::bar(&ui.fonts), |icon, tip: &str, control| {
        Widget::icon(icon).tip(tip).does(Action::Playback(control))
    });
    let (icon, tip) =
        if player.is_playing { (Icon::Pause, "Pause   Space") } else { (Icon::Play, "Play   Space") };
    bar.square(button(Icon::StepBack, "One item back   Left", Control::StepBack));
    bar.square(button(icon, tip, Control::PlayOrPause));
    bar.square(button(Icon::StepForward, "One item on   Right", Control::StepForward));
    let track = (ui.window.x - 480.0).clamp(120.0, 480.0);
    // On whole pixels, so that the bar is painted again only when the knob has moved.
    bar.put(
        Widget::new(Face::Slider((player.time() / player.length() * track).round() / track))
            .slides(Slide::Time)
            .tip("Scrub"),
        track,
        TARGET,
    );
    bar.put(
        Label::muted(format!("{} / {}", clock(player.time()), clock(player.length()))).aligned(0.5),
        112.0,
        TARGET,
    );
    bar.square(button(Icon::Minus, "Slower   Down", Control::Slower));
    bar.put(Label::new(format!("{}×", player.speed)).aligned(0.5), 44.0, TARGET);
    bar.square(button(Icon::Plus, "Faster   Up", Control::Faster));
    bar.square(button(Icon::Repeat, "Loop   L", Control::Loop).chosen(player.loops));
    bar.square(button(Icon::Focus, "Follow the pen   F", Control::Follow).chosen(player.follows));
    bar.square(Widget::icon(Icon::X).tip("End the replay   Escape").does(Command::Replay));
    bar.finish("replay")
}

/// It shows only as the pointer nears the foot of the screen, so that the audience does not see it.
fn slides(ui: &Ui, facts: &ViewModel, number: usize, count: usize) -> Panel {
    let mut bar = Layout::bar(&ui.fonts);
    bar.square(
        Widget::icon(Icon::ChevronLeft).tip("Previous slide").does(Action::Slide(number.saturating_sub(1))),
    );
    bar.put(Label::new(format!("{} / {}", number + 1, count.max(1))).aligned(0.5), 68.0, TARGET);
    bar.square(Widget::icon(Icon::ChevronRight).tip("Next slide").does(Action::Slide(number + 1)));
    bar.divider();
    for tool in [Tool::Pen, Tool::Highlighter, Tool::Eraser, Tool::Laser] {
        bar.square(facts.icon_for(Command::Tool(tool)).chosen(facts.editor.kit.tool == tool));
    }
    bar.square(Widget::icon(Icon::X).tip("End the presentation   Escape").does(Command::Present));
    let is_near = ui.hover.state.is_some()
        || (facts.editor.pointer().y > ui.window.y - 2.5 * TARGET && !facts.editor.is_busy());
    Panel { opacity: f64::from(is_near), ..bar.finish("slides") }
}

fn clock(seconds: f64) -> String {
    let [hours, minutes, seconds] =
        [seconds / 3600.0, seconds / 60.0 % 60.0, seconds % 60.0].map(|part| part as u64);
    if hours > 0 { format!("{hours}:{minutes:02}:{seconds:02}") } else { format!("{minutes}:{seconds:02}") }
}
