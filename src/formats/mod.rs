//! Reads and writes boards in every supported format, with a file or folder for each. Opens no window.

mod builder;
mod canvas;
mod conflict;
mod content_warnings;
mod conversions;
pub mod copied;
mod data_url;
mod diagram;
mod drawio;
mod editable;
mod embedded;
mod error;
mod excalidraw;
pub mod export;
mod foreign_json;
mod formula_pictures;
#[cfg(test)]
mod fuzz;
mod id_names;
mod import;
pub mod json;
mod links;
mod lz_string;
pub mod markup;
pub mod mermaid;
mod obsidian;
mod plain;
mod png_text;
mod read;
mod rnote;
mod source;
mod svg_text;
#[cfg(test)]
mod tests;
mod tldraw;
mod vault;
mod warnings;
mod writing;
mod xml_tag;
mod xournal;

use std::path::Path;

pub use content_warnings::content_warnings;
pub use editable::EditableFormat;
pub use error::ReadError;
pub use import::Import;
pub use read::{
    READABLE, is_plain_image, read, read_clipboard, read_foreign_clipboard, read_pdf, read_shape_library,
};
pub use source::{decode_text, is_own_format, read_editable_bytes};

/// Returns whether `path` ends in `extension`, in either case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
