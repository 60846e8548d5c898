//! The text files that can be edited in place: a JSON board, and an SVG with a board in it.

use std::path::Path;

use serde_json::{Map, Value};

use super::export::{ExportError, Output, svg};
use super::source::{decode_text, read_available_text};
use super::{Import, ReadError, conflict, embedded, json};
use crate::geometry::View;
use crate::jobs::Progress;
use crate::model::Scene;

/// All that such a file holds apart from its board. Writing the file puts this back as it was.
#[derive(Clone, Debug, Default)]
pub struct EditableFormat {
    is_svg: bool,
    /// Looking at another part of the board is no change to the file.
    view: Option<View>,
    unknown_fields: Map<String, Value>,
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
        let text = read_available_text(decode_text(bytes))?;
        conflict::check(&text)?;
        let (import, unknown_fields) = match text.trim_start().bytes().next() {
            None => Err(ReadError::Empty),
            Some(b'{') => json::read_with_unknown_fields(text.as_bytes()),
            Some(b'<') => read_svg(&text)?.ok_or(ReadError::NotEditable),
            Some(_) => Err(ReadError::NotEditable),
        }?;
        let format = Self { is_svg: import.format == SVG_FORMAT, view: import.contents.view, unknown_fields };
        Ok((import, format))
    }

    /// Returns the bytes of the file. They depend on nothing but the board and this format.
    pub fn write(&self, scene: &Scene, progress: &Progress) -> Result<Vec<u8>, ExportError> {
        let mut json = Vec::new();
        let layers = Some(scene.layers());
        json::write_with_unknown_fields(&mut json, &scene.items(), layers, self.view, &self.unknown_fields)?;
        if !self.is_svg {
            return Ok(json);
        }
        let mut out = Vec::new();
        svg::write_with_board(&mut out, &json, progress)?;
        Ok(out)
    }

    pub fn extension(&self) -> &'static str {
        if self.is_svg { Output::EditableSvg } else { Output::Json }.extension()
    }
}

const SVG_FORMAT: &str = "inkfield-svg";

/// A board, with the fields of its JSON that this build has no use for.
type Parsed = (Import, Map<String, Value>);

/// Returns the board that is embedded in an SVG, if there is one.
pub(super) fn read_svg(svg: &str) -> Result<Option<Parsed>, ReadError> {
    let Some(text) = embedded::find(svg)? else { return Ok(None) };
    let (import, unknown_fields) = json::read_with_unknown_fields(text.as_bytes())
        .map_err(|cause| ReadError::EmbeddedBoard(Box::new(cause)))?;
    Ok(Some((Import { format: SVG_FORMAT, ..import }, unknown_fields)))
}
