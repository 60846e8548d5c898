//! The background grid, whose spacing adapts to the zoom.

/// The grid's spacing at 100% zoom, in board units.
const BASE_SPACING: f64 = 24.0;
/// Each coarser grid keeps every fourth line of the one before.
pub const GRID_RATIO: i64 = 4;
/// The minimum spacing of the grid on screen, in logical pixels.
const MIN_SPACING: f64 = 12.0;

/// The grid that paper shows and items snap to at one zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The distance between lines, in board units.
    pub spacing: f64,
    /// The opacity, from 0 to 1, of the lines that the next coarser grid lacks.
    pub fine_strength: f64,
}

impl Grid {
    pub fn at_zoom(zoom: f64) -> Self {
        let ratio = GRID_RATIO as f64;
        let spacing = BASE_SPACING * ratio.powf((MIN_SPACING / (BASE_SPACING * zoom)).log(ratio).ceil());
        Self { spacing, fine_strength: (spacing * zoom / MIN_SPACING - 1.0).clamp(0.0, 1.0) }
    }
}

/// Returns the least of 1, 2 or 5 times a power of ten that is at least `min`.
pub fn round_step(min: f64) -> f64 {
    let power = 10f64.powf(min.log10().floor());
    [1.0, 2.0, 5.0].map(|factor| factor * power).into_iter().find(|&step| step >= min).unwrap_or(10.0 * power)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_is_neither_crowded_nor_sparse_at_any_zoom() {
        for zoom in (-50..=50).map(|tenths| 10f64.powf(f64::from(tenths) / 10.0)) {
            assert!((11.99..48.01).contains(&(Grid::at_zoom(zoom).spacing * zoom)));
        }
        assert_eq!(Grid::at_zoom(1.0), Grid { spacing: 24.0, fine_strength: 1.0 });
    }
}
