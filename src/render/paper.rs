//! Paints the paper: plain, dotted, lined or squared.

use skia_safe::{BlendMode, Canvas, Color, IRect, Paint, Rect};

use super::{Appearance, skia_color};
use crate::geometry::{GRID_RATIO, Grid, View};
use crate::settings::Paper;

/// Paints the paper and its pattern over `area`. The pattern lies on whole pixels, so it is crisp
/// and the same from tile to tile.
pub fn paint_paper(canvas: &Canvas, appearance: Appearance, view: View, area: IRect) {
    let color = appearance.paper.map_or(Color::TRANSPARENT, |_| skia_color(appearance.paper_color()));
    let mut paint = Paint::default();
    canvas.draw_irect(area, paint.set_color(color).set_blend_mode(BlendMode::Src));
    let Some(paper) = appearance.paper.filter(|&paper| paper != Paper::Plain) else { return };

    let grid = Grid::at_zoom(view.zoom / appearance.scale);
    let (weight, contrast) = if paper == Paper::Dotted { (1.6, 36.0) } else { (1.0, 22.0) };
    let thickness = (weight * appearance.scale).round().max(1.0) as f32;
    // This returns each line's position in pixels, and whether it also belongs to the coarser grid.
    let lines = |origin: f64, from: i32, to: i32| -> Vec<(f32, bool)> {
        let index = |pixel: i32| (origin + f64::from(pixel) / view.zoom) / grid.spacing;
        let pixel = |line: i64| ((line as f64 * grid.spacing - origin) * view.zoom + 0.03).floor() as f32;
        let range = index(from).floor() as i64..=index(to).ceil() as i64;
        range.map(|line| (pixel(line) - (thickness / 2.0).floor(), line % GRID_RATIO == 0)).collect()
    };
    let columns = lines(view.origin.x, area.left, area.right);
    let rows = lines(view.origin.y, area.top, area.bottom);

    let area = Rect::from(area);
    for coarse in [false, true] {
        let shift = (contrast * if coarse { 1.0 } else { grid.fine_strength }) as u8;
        let shade = |channel: u8| {
            if appearance.paper_is_dark() {
                channel.saturating_add(shift)
            } else {
                channel.saturating_sub(shift)
            }
        };
        paint.set_color(Color::from_rgb(shade(color.r()), shade(color.g()), shade(color.b())));
        let fill = |mut rect: Rect| {
            if rect.intersect(area) {
                canvas.draw_rect(rect, &paint);
            }
        };
        for &(y, row_is_coarse) in &rows {
            if paper == Paper::Dotted {
                for (x, _) in columns.iter().filter(|(_, is_coarse)| (*is_coarse && row_is_coarse) == coarse)
                {
                    fill(Rect::from_xywh(*x, y, thickness, thickness));
                }
            } else if row_is_coarse == coarse {
                fill(Rect::new(area.left, y, area.right, y + thickness));
            }
        }
        for (x, _) in columns.iter().filter(|(_, is_coarse)| paper == Paper::Squared && *is_coarse == coarse)
        {
            fill(Rect::new(*x, area.top, x + thickness, area.bottom));
        }
    }
}
