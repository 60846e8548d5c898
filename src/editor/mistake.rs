//! What can be wrong with a source that is being typed.

use std::ops::Range;

use crate::expression::{self, Problem};
use crate::model::MAX_FUNCTIONS;
use crate::text::FormulaError;

#[derive(Clone, Debug)]
pub enum Mistake {
    Formula(FormulaError),
    Function(Problem),
    TooManyFunctions,
}

/// Returns the first mistake among a plot's functions, and the range of `source` that is wrong.
pub fn in_functions(source: &str) -> Option<(Mistake, Range<usize>)> {
    let lines = source
        .split('\n')
        .scan(0, |start, line| Some((std::mem::replace(start, *start + line.len() + 1), line)));
    lines.filter(|(_, line)| !line.trim().is_empty()).enumerate().find_map(|(index, (start, line))| {
        if index == MAX_FUNCTIONS {
            return Some((Mistake::TooManyFunctions, start..source.len()));
        }
        let error = expression::parse(line).err()?;
        Some((Mistake::Function(error.problem), start + error.at.start..start + error.at.end))
    })
}
