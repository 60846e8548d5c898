//! What can be wrong with an expression.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{problem}, at character {column}")]
pub struct ExpressionError {
    pub problem: Problem,
    /// The bytes of the source that are wrong.
    pub at: Range<usize>,
    /// The number of the first wrong character, from 1.
    column: usize,
}

impl ExpressionError {
    pub(super) fn new(problem: Problem, source: &str, at: Range<usize>) -> Self {
        Self { problem, column: source[..at.start].chars().count() + 1, at }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("a number, x or a function is missing")]
    MissingValue,
    #[error("\"{0}\" is not x, a constant or a function")]
    UnknownName(String),
    #[error("\"{0}\" does not belong here")]
    Unexpected(char),
    #[error("\"{0}\" is never closed")]
    Unclosed(char),
    #[error("it is too long, or is nested too deep")]
    TooComplex,
}
