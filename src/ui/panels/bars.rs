//! The rows of buttons along the top and bottom.

use glam::dvec2;
use lucide_icons::Icon;

use crate::editor::{self, Command, Edit, Filing, Order, Paging, Viewing};
use crate::geometry::Rect;
use crate::text::Fonts;
use crate::ui::choices::toolbar;
use crate::ui::layout::Layout;
use crate::ui::modals::Menu;
use crate::ui::respond::Own;
use crate::ui::theme::{GAP, SNUG, TARGET};
use crate::ui::widget::{Face, Label, Panel, Tone, Trigger, Widget};
use crate::ui::{Saving, Ui, ViewModel};

/// The widths kept for the name at the left and the buttons at the right, when all share a row.
const CORNER: f64 = 230.0;
/// For the full toolbar.
const WIDE_ENOUGH: f64 = 1000.0;
const LONGEST_NAME: f64 = 260.0;

/// The title comes first. The presets go beside the tools if there is room. Otherwise they are answered
/// apart, for the bottom row, or in a narrow window they go beneath the tools while a pen is in hand.
pub fn top(ui: &Ui, facts: &ViewModel, area: Rect) -> (Vec<Panel>, Option<Panel>) {
    let is_narrow = area.size().x < WIDE_ENOUGH;
    let [mut tools, mut presets] = [tools(&ui.fonts, facts, is_narrow), presets(&ui.fonts, facts)]
        .map(|bar| bar.within(area, [0.5, 0.0]));
    let together = tools.sheet.size.x + SNUG + presets.sheet.size.x;
    let (presets, apart) = if together + 2.0 * CORNER <= area.size().x {
        tools.position.x = (area.centre().x - together / 2.0).round();
        presets.position = tools.rect().corners()[1] + dvec2(SNUG, 0.0);
        (Some(presets), None)
    } else if is_narrow {
        presets.position.y = tools.rect().max.y + SNUG;
        (facts.editor.kit.pen().map(|_| presets), None)
    } else {
        (None, Some(presets))
    };
    let title = title(&ui.fonts, facts, tools.position.x - area.min.x - GAP).within(area, [0.0, 0.0]);

    let mut corner = Layout::bar(&ui.fonts);
    corner.square(facts.icon_for(Command::Panel(editor::Panel::Layers)).chosen(ui.shows_layers));
    corner.square(facts.icon_for(Command::Panel(editor::Panel::Palette)));
    corner.square(facts.icon_for(Command::Panel(editor::Panel::Help)));

    (
        [title, tools, corner.finish("corner").within(area, [1.0, 0.0])].into_iter().chain(presets).collect(),
        apart,
    )
}

fn title(fonts: &Fonts, facts: &ViewModel, room: f64) -> Panel {
    let mut bar = Layout::bar(fonts);
    bar.square(facts.icon_for(Command::Panel(editor::Panel::Menu)));
    let (icon, tone, state) = match facts.saving {
        Saving::Saved => (Icon::Check, Tone::Muted, "Saved"),
        Saving::UnderWay => (Icon::RefreshCw, Tone::Muted, "Saving…"),
        Saving::Trouble => (Icon::TriangleAlert, Tone::Trouble, "Not saved"),
        Saving::ViewOnly => (Icon::Eye, Tone::Muted, "View only"),
        Saving::Never => (Icon::CircleDashed, Tone::Muted, "Not kept"),
    };
    const STATE_WIDTH: f64 = 64.0;
    let room = room - 2.0 * TARGET - SNUG;
    let name = Label { bold: true, ..Label::new(&facts.name).aligned(0.5) };
    let width = (bar.measure(&name, LONGEST_NAME).x + 2.0 * SNUG).min(room).max(TARGET);
    let rename = Command::File(Filing::Name);
    bar.put(Widget::from(name).does(rename).tip(facts.tip_for(rename)), width, TARGET);
    bar.put(Widget::new(Face::Icon(icon.into(), tone)).tip(state), TARGET - SNUG, TARGET);
    if room - width >= STATE_WIDTH {
        bar.put(Label { tone, ..Label::caption(state) }, STATE_WIDTH, TARGET);
    }
    bar.finish("title")
}

fn tools(fonts: &Fonts, facts: &ViewModel, is_narrow: bool) -> Panel {
    let (mut bar, kit) = (Layout::bar(fonts), &facts.editor.kit);
    let lock = Face::Icon((if kit.tool_locked { Icon::Lock } else { Icon::LockOpen }).into(), Tone::Muted);
    if !is_narrow {
        bar.square(Widget { face: lock, ..facts.icon_for(Command::LockTool).chosen(kit.tool_locked) });
    }
    for (place, group) in toolbar(is_narrow).into_iter().enumerate() {
        if place > 0 || !is_narrow {
            bar.divider();
        }
        group
            .iter()
            .for_each(|&tool| bar.square(facts.icon_for(Command::Tool(tool)).chosen(kit.tool == tool)));
    }
    let is_in_menu = !toolbar(is_narrow).concat().contains(&kit.tool);
    let more = if is_in_menu { facts.icon_for(Command::Tool(kit.tool)) } else { Widget::icon(Icon::Shapes) };
    bar.square(more.does(Own::DropDown(Menu::Tools(is_narrow))).tip("More tools").chosen(is_in_menu));
    bar.finish("tools")
}

fn presets(fonts: &Fonts, facts: &ViewModel) -> Panel {
    let (mut bar, kit) = (Layout::bar(fonts), &facts.editor.kit);
    for (number, &style) in kit.presets.iter().enumerate() {
        let trigger = Trigger::PressOrHold(Command::Preset(number).into(), Order::SavePreset(number).into());
        let tip = format!("{}\nHold to keep the pen in hand here", facts.tip_for(Command::Preset(number)));
        bar.square(Widget {
            trigger,
            ..Widget::new(Face::Pen(style)).tip(tip).chosen(kit.pen() == Some(style))
        });
    }
    bar.finish("presets")
}

pub fn history_and_zoom(fonts: &Fonts, facts: &ViewModel) -> Panel {
    let mut bar = Layout::bar(fonts);
    bar.square(facts.icon_for(Command::Edit(Edit::Undo)));
    bar.square(facts.icon_for(Command::Edit(Edit::Redo)));
    bar.divider();
    bar.square(facts.icon_for(Command::View(Viewing::ZoomOut)));
    let zoom = Face::Label(Label::new(percentage(facts.view.zoom)).aligned(0.5));
    bar.put(Widget { face: zoom, ..facts.icon_for(Command::View(Viewing::ActualSize)) }, 68.0, TARGET);
    bar.square(facts.icon_for(Command::View(Viewing::ZoomIn)));
    bar.square(facts.icon_for(Command::View(Viewing::FitAll)));
    bar.finish("zoom")
}

pub fn pages(fonts: &Fonts, facts: &ViewModel) -> Option<Panel> {
    let (pages_or_frames, nearest) = facts.editor.pages_or_frames()?;
    let (mut bar, place) =
        (Layout::bar(fonts), Label::new(format!("{} / {}", nearest + 1, pages_or_frames.len())).aligned(0.5));
    bar.square(facts.icon_for(Command::Page(Paging::Previous)).enabled(nearest > 0));
    bar.put(
        Widget { face: Face::Label(place), ..facts.icon_for(Command::Panel(editor::Panel::GoToPage)) },
        68.0,
        TARGET,
    );
    bar.square(facts.icon_for(Command::Page(Paging::Next)).enabled(nearest + 1 < pages_or_frames.len()));
    [Command::Panel(editor::Panel::Pages), Command::Present]
        .into_iter()
        .for_each(|command| bar.square(facts.icon_for(command)));
    Some(bar.finish("pages"))
}

/// With the panels hidden, a pen still needs a way to bring them back. It shows as the pointer nears.
pub fn way_back(ui: &Ui, facts: &ViewModel) -> Panel {
    let mut bar = Layout::bar(&ui.fonts);
    bar.square(facts.icon_for(Command::Panel(editor::Panel::HideAll)).tip("Show the panels"));
    let is_near = ui.hover.state.is_some() || facts.editor.pointer().max_element() < 4.0 * TARGET;
    Panel { opacity: f64::from(is_near), ..bar.finish("way back") }
}

fn percentage(zoom: f64) -> String {
    match zoom * 100.0 {
        percent @ ..0.995 => format!("{percent:.*}%", (-percent.log10()).ceil().max(1.0) as usize),
        percent @ ..9_999.5 => format!("{percent:.0}%"),
        _ => format!("{zoom:.0}×"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_zoom_reads_in_a_few_characters() {
        assert_eq!(
            [1e-5, 0.004, 1.0, 12.5, 1e5].map(super::percentage),
            ["0.001%", "0.4%", "100%", "1250%", "100000×"]
        );
    }
}
