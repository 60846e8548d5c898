//! Styled text and tables as Markdown, HTML and tab-separated values, for the clipboard and for scripts.

mod clipboard;
mod html_reader;
mod html_writer;
mod lists;
mod markdown_reader;
mod markdown_writer;
mod parts;
mod reading_order;
#[cfg(test)]
mod tests;
mod tsv;

pub use clipboard::Clipping;
pub use html_reader::read_label;
pub use markdown_reader::read as read_markdown;
pub use markdown_writer::write_board;
pub use parts::{Part, TablePart, into_text};
pub use reading_order::in_reading_order;
