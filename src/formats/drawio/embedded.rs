//! Extracts the diagram that draw.io can embed in a PNG or SVG that it exports.

use quick_xml::events::Event;

use super::cells::{decode_base64, inflate, percent_decoded};
use crate::formats::source::InflationLimit;
use crate::formats::xml_tag::Tag;
use crate::formats::{ReadError, png_text};

/// An embedded diagram that is still encoded.
pub enum Payload<'a> {
    /// A PNG's chunk of text.
    Text(&'a [u8]),
    /// A PNG's chunk of compressed text.
    Compressed(&'a [u8]),
    /// The `content` attribute of an SVG.
    Attribute(String),
}

impl<'a> Payload<'a> {
    /// Returns the payload in an image, if it has one.
    pub fn find(image: &'a [u8]) -> Option<Self> {
        if png_text::is_png(image) {
            let chunk = |kind| super::ROOTS.iter().find_map(|keyword| png_text::find(image, kind, keyword));
            return chunk(b"tEXt")
                .map(Self::Text)
                .or_else(|| Some(Self::Compressed(chunk(b"zTXt")?.get(1..)?)));
        }
        let mut xml = quick_xml::Reader::from_str(str::from_utf8(image).ok()?);
        let content = loop {
            match xml.read_event().ok()? {
                Event::Start(root) | Event::Empty(root) => break Tag::of(&root).text("content"),
                Event::Eof => return None,
                _ => {}
            }
        };
        // The last of these is "<mx" in base64.
        ["<mx", "%3Cmx", "PG14"]
            .iter()
            .any(|start| content.starts_with(start))
            .then_some(Self::Attribute(content))
    }

    /// Returns the diagram's XML.
    pub fn unpack(&self) -> Result<String, ReadError> {
        let bytes = match self {
            Self::Text(bytes) => bytes.to_vec(),
            Self::Compressed(bytes) => {
                // draw.io has written this with and without the header of two bytes that PNG requires.
                let stream =
                    if bytes.starts_with(&[0x78]) { bytes.get(2..).unwrap_or_default() } else { bytes };
                inflate(stream, &mut InflationLimit::for_size(bytes.len() as u64))?
            }
            Self::Attribute(content) if content.starts_with('P') => decode_base64(content)?,
            Self::Attribute(content) => content.clone().into(),
        };
        if bytes.starts_with(b"<") {
            return Ok(String::from_utf8_lossy(&bytes).into());
        }
        // Its server writes a space as a plus sign. A true plus sign is always encoded.
        Ok(percent_decoded(String::from_utf8_lossy(&bytes).replace('+', " ").as_bytes()))
    }
}
