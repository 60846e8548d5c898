//! Functions of x, as people type them: `2x+1`, `sin x`, `|x|`, `e^-x`.

mod error;
mod functions;
mod latex;
mod parser;
#[cfg(test)]
mod tests;
mod tree;

pub use error::{ExpressionError, Problem};
pub use latex::equation;
pub use parser::{MAX_EXPRESSION_BYTES, parse, parse_range};
pub use tree::Expression;
