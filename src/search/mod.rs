//! Finding typed text, the text of PDFs, handwriting and speech in a board, whatever its case and accents.

mod find;
mod ink;
mod passages;
mod phrase;
mod query;

pub use find::{Match, PdfIndex, find};
pub use ink::{find_in_ink, spot_query};
pub use passages::{PageNumbers, Passage, Source, Spoken, passages};
pub use phrase::Phrase;
pub use query::{Excerpt, Query, normalize};
