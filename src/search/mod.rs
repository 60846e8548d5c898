//! Finding typed text, the text of PDFs and speech in a board, whatever its case and accents.

mod find;
mod passages;
mod phrase;
mod query;

pub use find::{Match, PdfIndex, find};
pub use passages::{Passage, Source, Spoken, passages};
pub use phrase::Phrase;
pub use query::{Excerpt, Query, normalize};
