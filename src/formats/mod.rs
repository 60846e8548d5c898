//! Reads and writes boards in every supported format, with a file or folder for each. Opens no window.

mod builder;
mod conflict;
mod content_warnings;
mod conversions;
mod editable;
mod embedded;
mod error;
mod excalidraw;
pub mod export;
mod foreign_json;
mod formula_pictures;
mod id_names;
mod import;
pub mod json;
mod links;
pub mod markup;
pub mod mermaid;
mod plain;
mod read;
mod rnote;
mod source;
mod svg_text;
#[cfg(test)]
mod tests;
mod warnings;
mod writing;
mod xournal;

use std::path::Path;

pub use content_warnings::content_warnings;
pub use editable::EditableFormat;
pub use error::ReadError;
pub use import::Import;
pub use read::{READABLE, is_plain_image, read, read_clipboard, read_pdf, read_shape_library};
pub use source::{decode_text, is_own_format, read_editable_bytes};

/// Returns whether `path` ends in `extension`, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
