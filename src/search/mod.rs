//! Finding typed text and the text of PDFs on a board, whatever its case and accents.

mod passages;
mod query;

pub use passages::{Passage, Source, find, passages};
pub use query::{Excerpt, Query, normalize};
