//! Changing the axes and the colours of a plot.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::editor::{Context, EditorState};
use crate::model::{Figure, Item, Plot};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlotEdit {
    /// Sets the range of x, which is axis 0, or of y.
    Range(usize, [f64; 2]),
    /// Multiplies both ranges by this, about their middles.
    Zoom(f64),
    /// Moves both ranges by these fractions of their lengths.
    Pan([f64; 2]),
    TogglePiTicks,
    ToggleGrid,
    ToggleNumberLine,
    CycleColor(usize),
}

/// Returns the plot that alone is selected.
pub fn current(state: &EditorState) -> Option<(&Arc<Item>, &Plot)> {
    let item = state.selection.single().filter(|_| !state.view_only)?;
    if let Figure::Plot(plot) = item.figure()? { Some((item, plot)) } else { None }
}

pub fn edit(cx: &mut Context, edit: PlotEdit) {
    if current(cx.state).is_some() {
        cx.edit_selection(|item| {
            item.edited(|figure| {
                if let Figure::Plot(plot) = figure {
                    apply(plot, edit)
                }
            })
        });
    }
}

fn apply(plot: &mut Plot, edit: PlotEdit) {
    let ranges = [&mut plot.x_range, &mut plot.y_range];
    match edit {
        PlotEdit::Range(0, range) => plot.x_range = range,
        PlotEdit::Range(_, range) => plot.y_range = range,
        PlotEdit::Zoom(factor) => {
            for range in ranges {
                let middle = range[0].midpoint(range[1]);
                *range = range.map(|end| middle + (end - middle) * factor);
            }
        }
        PlotEdit::Pan(shares) => {
            for (range, share) in ranges.into_iter().zip(shares) {
                *range = range.map(|end| end + (range[1] - range[0]) * share);
            }
        }
        PlotEdit::TogglePiTicks => plot.pi_ticks ^= true,
        PlotEdit::ToggleGrid => plot.grid ^= true,
        PlotEdit::ToggleNumberLine => {
            plot.number_line ^= true;
            let unit = plot.size.x / (plot.x_range[1] - plot.x_range[0]);
            let with_y_axis =
                (unit * (plot.y_range[1] - plot.y_range[0])).clamp(plot.size.x / 4.0, plot.size.x);
            plot.size.y = if plot.number_line { 4.0 * plot.font_size } else { with_y_axis };
        }
        PlotEdit::CycleColor(curve) if curve < plot.functions().count() => plot.cycle_color(curve),
        PlotEdit::CycleColor(_) => {}
    }
}
