//! Tables, whose rows and columns grow with their text.

mod record;
#[allow(clippy::module_inception)]
mod table;

pub use table::{CellIndex, MAX_CELLS, Table, TableAxis};
