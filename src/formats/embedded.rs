//! The JSON board inside an `.inkfield.svg`.

use std::io::{self, Write};

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::ReadError;

/// The id of the `metadata` element that holds the board.
const ELEMENT_ID: &str = "inkfield-board";

/// Writes the element. What XML would take for markup, or cannot hold, is escaped in the way of JSON,
/// so that a script can take the lines between the tags as they are.
pub fn write(out: &mut impl Write, json: &str) -> io::Result<()> {
    writeln!(out, r#"<metadata id="{ELEMENT_ID}">"#)?;
    let mut written = 0;
    for (start, character) in json.match_indices(['<', '>', '&', '\u{fffe}', '\u{ffff}']) {
        let code = character.chars().next().map_or(0, u32::from);
        write!(out, "{}\\u{code:04x}", &json[written..start])?;
        written = start + character.len();
    }
    writeln!(out, "{}</metadata>", &json[written..])
}

/// Returns the JSON that is embedded in an SVG, if there is any.
pub fn find(svg: &str) -> Result<Option<String>, ReadError> {
    if !svg.contains(ELEMENT_ID) {
        return Ok(None);
    }
    let mut reader = Reader::from_str(svg);
    loop {
        match reader.read_event().map_err(ReadError::InvalidXml)? {
            Event::Start(tag) if holds_board(&tag) => {
                let span = reader.read_to_end(tag.name()).map_err(ReadError::InvalidXml)?;
                let text = unescape(&svg[span.start as usize..span.end as usize]);
                return Ok(Some(text.map_err(|error| ReadError::InvalidXml(error.into()))?.into_owned()));
            }
            Event::Eof => return Ok(None),
            _ => {}
        }
    }
}

fn holds_board(tag: &BytesStart) -> bool {
    matches!(tag.try_get_attribute("id"), Ok(Some(id)) if &*id.value == ELEMENT_ID)
}
