//! Boards in and out of files of every kind, with a file or folder for each. Opens no window.

mod builder;
mod excalidraw;
pub mod export;
mod foreign_json;
mod import;
pub mod json;
mod outgoing;
mod plain;
mod rnote;
mod source;
#[cfg(test)]
mod tests;
mod vocabulary;
mod warnings;
mod xournal;

use std::path::Path;

pub use import::{Import, READABLE, is_plain_image, read, read_clipboard};
pub use source::is_own_format;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
