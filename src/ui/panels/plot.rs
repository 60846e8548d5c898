//! The bar over a selected plot, and the keypad that shows while its functions are typed.

use lucide_icons::Icon;

use super::PanelInputs;
use super::formula::PALETTE_WIDTH;
use crate::commands;
use crate::editor::EditorAction;
use crate::editor::actions::plots::{self, PlotEdit};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::ink::rounded;
use crate::input::Key;
use crate::model::ItemKind;
use crate::ui::action::UiAction;
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::theme::{SPACE_S, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, Visual, Widget};

/// The text that each key types, and the LaTeX that it shows.
#[rustfmt::skip]
const KEYS: [&[(&str, &str)]; 3] = [
    &[
        ("x", "x"), ("^2", "{□}^{2}"), ("^", "{□}^{□}"), ("(", "("), (")", ")"), ("|", "|"),
        ("7", "7"), ("8", "8"), ("9", "9"), ("+", "+"), ("-", "-"), ("*", r"\times"),
    ],
    &[
        ("sin ", r"\sin"), ("cos ", r"\cos"), ("tan ", r"\tan"), ("sqrt(", r"\sqrt{□}"), ("pi", r"\pi"), ("e", "e"),
        ("4", "4"), ("5", "5"), ("6", "6"), ("/", r"\div"), (".", "."), ("0", "0"),
    ],
    &[
        ("ln ", r"\ln"), ("log ", r"\log"), ("exp(", r"\exp"), ("asin ", r"\sin^{-1}"), ("°", r"{□}^{\circ}"), ("=", "="),
        ("1", "1"), ("2", "2"), ("3", "3"),
    ],
];
/// The bar has a swatch for this many curves.
const MAX_SWATCHES: usize = 4;
const PAN_STEP: f64 = 0.25;
const MIN_WINDOW_FOR_PANS: f64 = 1000.0;

/// Returns the bar, and the plot's bounds.
pub fn bar(&PanelInputs { fonts, model, window, .. }: &PanelInputs) -> Option<(Panel, Rect)> {
    let (item, plot) = plots::current(model.state()).filter(|_| model.editor.drag_preview().is_none())?;
    let button = |id, icon, edit| Widget::icon(id, icon, EditorAction::EditPlot(edit));
    let axes = if plot.number_line { 1 } else { 2 };
    let mut bar = Layout::bar(fonts);
    if !plot.number_line {
        bar.square(Widget::icon("plot-functions", Icon::SquareFunction, commands::EDIT));
        for curve in 0..plot.functions().count().min(MAX_SWATCHES) {
            let swatch = Widget::new(Visual::Swatch(plot.color_of(curve))).tooltip(tr!("plot-color"));
            bar.square(swatch.on_press(
                format!("plot-color-{curve}"),
                EditorAction::EditPlot(PlotEdit::CycleColor(curve)),
            ));
        }
        bar.divider();
    }
    for (axis, id) in ["plot-x-range", "plot-y-range"].into_iter().enumerate().take(axes) {
        let visual = Visual::Label(Label::new(tr!(id)).aligned(0.5));
        let width = bar.button_width(&tr!(id)) - SPACE_S;
        let [low, high] = [plot.x_range, plot.y_range][axis].map(|end| rounded(end, 4).to_string());
        bar.put(
            Widget::new(visual)
                .on_press(id, UiAction::TypeRange(axis, tr!("plot-range", low = low, high = high))),
            width,
            TARGET_SIZE,
        );
    }
    bar.square(button("plot-zoom-out", Icon::ZoomOut, PlotEdit::Zoom(2.0)));
    bar.square(button("plot-zoom-in", Icon::ZoomIn, PlotEdit::Zoom(0.5)));
    let pans = [
        ("plot-left", Icon::ArrowLeft, [-PAN_STEP, 0.0]),
        ("plot-right", Icon::ArrowRight, [PAN_STEP, 0.0]),
        ("plot-up", Icon::ArrowUp, [0.0, PAN_STEP]),
        ("plot-down", Icon::ArrowDown, [0.0, -PAN_STEP]),
    ];
    // A narrow window has no room for these.
    for (id, icon, shares) in pans.into_iter().take(if window.x < MIN_WINDOW_FOR_PANS { 0 } else { 2 * axes })
    {
        bar.square(button(id, icon, PlotEdit::Pan(shares)));
    }
    bar.divider();
    bar.square(button("plot-pi", Icon::Pi, PlotEdit::TogglePiTicks).selected(plot.pi_ticks));
    bar.square(
        button("plot-grid", Icon::Grid3x3, PlotEdit::ToggleGrid)
            .selected(plot.grid)
            .enabled(!plot.number_line),
    );
    bar.square(
        button("plot-number-line", Icon::MoveHorizontal, PlotEdit::ToggleNumberLine)
            .selected(plot.number_line),
    );
    Some((bar.finish("plot"), item.bounds))
}

pub fn keypad(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<Panel> {
    model.state().typed_item().filter(|item| item.kind() == ItemKind::Plot)?;
    let key_width = PALETTE_WIDTH / KEYS[0].len() as f64;
    let mut grid = Layout::column(fonts, PALETTE_WIDTH, SPACE_XS);
    let done = Widget::button("button-done", EditorAction::PressKey(Key::Escape)).primary();
    grid.skip(SPACE_S);
    grid.put(
        Label::muted(tr!("plot-hint")),
        grid.room() - grid.buttons_width(std::slice::from_ref(&done)),
        TARGET_SIZE,
    );
    grid.buttons(vec![done]);
    grid.divider();
    for (text, tex) in KEYS.concat() {
        let key = Widget::new(Visual::Formula(tex)).tooltip(text.trim().to_owned());
        grid.put(
            key.on_press(format!("key-{}", text.trim()), EditorAction::Paste(text.into())),
            key_width,
            TARGET_SIZE,
        );
    }
    grid.put(
        Widget::icon("formula-erase", Icon::Delete, EditorAction::PressKey(Key::Backspace)),
        key_width,
        TARGET_SIZE,
    );
    grid.put(
        Widget::icon("plot-next", Icon::CornerDownLeft, EditorAction::PressKey(Key::Enter)),
        2.0 * key_width,
        TARGET_SIZE,
    );
    Some(grid.finish("keypad"))
}
