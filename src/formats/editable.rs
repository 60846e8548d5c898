//! The text files that can be edited in place: a JSON board, and an SVG with a board in it.

use std::path::Path;

use serde_json::{Map, Value};

use super::export::{ExportError, Output, svg};
use super::id_names::IdNames;
use super::source::{check_text_length, decode, read_available_text};
use super::{Import, ReadError, conflict, embedded, json};
use crate::geometry::View;
use crate::jobs::Progress;
use crate::media::declared_encoding;
use crate::model::Scene;

/// All that such a file holds apart from its board. Writing the file puts this back as it was.
#[derive(Clone, Debug, Default)]
pub struct EditableFormat {
    is_svg: bool,
    /// Looking at another part of the board is no change to the file.
    view: Option<View>,
    unknown_fields: Map<String, Value>,
    id_names: IdNames,
    has_crlf: bool,
}

impl EditableFormat {
    /// Returns the format for a new file with this name, if it names one that can be edited in place.
    pub fn named_by(path: &Path) -> Option<Self> {
        match Output::named_by(path)? {
            Output::Json => Some(Self::default()),
            Output::EditableSvg | Output::Svg => Some(Self { is_svg: true, ..Self::default() }),
            _ => None,
        }
    }

    pub fn read(bytes: &[u8]) -> Result<(Import, Self), ReadError> {
        let text = read_available_text(decode(declared_encoding(bytes), bytes))?;
        conflict::check(&text)?;
        if text.trim_start().is_empty() {
            return Err(ReadError::Empty);
        }
        let is_svg = !text.trim_start().starts_with('{');
        let embedded =
            if is_svg { Some(embedded::find(&text)?.ok_or(ReadError::NotEditable)?) } else { None };
        let json = embedded.as_ref().unwrap_or(&text);
        let (import, unknown_fields) =
            json::read_with_unknown_fields(json.as_bytes()).map_err(|cause| match cause {
                _ if is_svg => ReadError::EmbeddedBoard(Box::new(cause)),
                ReadError::UnknownJson => ReadError::NotEditable,
                _ => cause,
            })?;
        let view = import.contents.view;
        let format = Self {
            is_svg,
            view,
            unknown_fields,
            id_names: IdNames::read(json),
            has_crlf: text.contains("\r\n"),
        };
        Ok((import, format))
    }

    /// Returns the bytes of the file. They depend on nothing but the board and this format.
    pub fn write(&self, scene: &Scene, progress: &Progress) -> Result<Vec<u8>, ExportError> {
        let mut json = Vec::new();
        let layers = Some(scene.layers());
        json::write_with_unknown_fields(&mut json, &scene.items(), layers, self.view, &self.unknown_fields)?;
        let mut bytes = self.id_names.restore(&String::from_utf8_lossy(&json)).into_bytes();
        if self.is_svg {
            let json = std::mem::take(&mut bytes);
            svg::write_with_board(&mut bytes, &json, progress)?;
        }
        if self.has_crlf {
            bytes = String::from_utf8_lossy(&bytes).replace('\n', "\r\n").into_bytes();
        }
        check_text_length(bytes.len() as u64).map_err(ExportError::Unreadable)?;
        Ok(bytes)
    }

    pub fn extension(&self) -> &'static str {
        if self.is_svg { Output::EditableSvg } else { Output::Json }.extension()
    }
}
