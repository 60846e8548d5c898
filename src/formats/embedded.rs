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
    // Git merges changes to two lines only if there is another between them. With the comma in front, adding
    // an item changes no other line, and keeping both sides of a conflict leaves valid JSON.
    let json = json.replace("},\n{", "}\n\n,{");
    let mut written = 0;
    for (start, character) in json.match_indices(['<', '>', '&', '\u{fffe}', '\u{ffff}']) {
        let code = character.chars().next().map_or(0, u32::from);
        write!(out, "{}\\u{code:04x}", &json[written..start])?;
        written = start + character.len();
    }
    writeln!(out, "{}</metadata>", &json[written..])
}

/// Returns the JSON that is embedded in an SVG, if there is any. The rest of the file must be well formed,
/// or a bad merge could have left a part of the board outside the element.
pub fn find(svg: &str) -> Result<Option<String>, ReadError> {
    if !svg.contains(ELEMENT_ID) {
        return Ok(None);
    }
    let mut reader = Reader::from_str(svg);
    let mut json = None;
    let mut open_elements = 0;
    loop {
        match reader.read_event().map_err(ReadError::InvalidXml)? {
            Event::Start(tag) if holds_board(&tag) => {
                let span = reader.read_to_end(tag.name()).map_err(ReadError::InvalidXml)?;
                let text = unescape(&svg[span.start as usize..span.end as usize]);
                if json.replace(text.map_err(|error| ReadError::InvalidXml(error.into()))?).is_some() {
                    return Err(ReadError::TwoBoards);
                }
            }
            Event::Start(_) => open_elements += 1,
            Event::End(_) => open_elements -= 1,
            Event::Eof if open_elements > 0 && json.is_some() => return Err(ReadError::UnclosedElement),
            Event::Eof => return Ok(json.map(Into::into)),
            _ => {}
        }
    }
}

fn holds_board(tag: &BytesStart) -> bool {
    matches!(tag.try_get_attribute("id"), Ok(Some(id)) if &*id.value == ELEMENT_ID)
}
