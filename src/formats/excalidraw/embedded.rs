//! Extracts the scene that Excalidraw can embed in a PNG or SVG that it exports.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use encoding_rs::mem::decode_latin1;
use flate2::read::ZlibDecoder;

use crate::formats::foreign_json::Object;
use crate::formats::source::{InflationLimit, decode_text, read_available_text};
use crate::formats::{ReadError, png_text};

const PNG_KEYWORD: &str = "application/vnd.excalidraw+json";
const SVG_MARKER: &str = "payload-type:application/vnd.excalidraw+json";

/// An embedded scene that is still encoded.
pub enum Payload<'a> {
    /// The text of the PNG's chunk.
    Png(&'a [u8]),
    /// All of the SVG that follows the marker.
    Svg(&'a str),
}

impl<'a> Payload<'a> {
    /// Returns the payload in an image, if it has one.
    pub fn find(image: &'a [u8]) -> Option<Self> {
        if png_text::is_png(image) {
            return png_text::find(image, b"tEXt", PNG_KEYWORD).map(Self::Png);
        }
        Some(Self::Svg(str::from_utf8(image).ok()?.split_once(SVG_MARKER)?.1))
    }

    /// Returns the scene's JSON.
    pub fn unpack(&self) -> Result<String, ReadError> {
        let text = match *self {
            Self::Png(bytes) => decode_latin1(bytes).into_owned(),
            Self::Svg(rest) => {
                let (before, rest) = rest.split_once("payload-start").ok_or(ReadError::Truncated)?;
                let digits = rest.split("payload-end").next().unwrap_or_default().bytes();
                // This drops white space, padding and the ends of the two comments.
                let digits: Vec<u8> =
                    digits.filter(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte)).collect();
                let bytes = BASE64_STANDARD_NO_PAD.decode(digits).map_err(|_| ReadError::DamagedPayload)?;
                if before.contains("payload-version:2") {
                    decode_latin1(&bytes).into_owned()
                } else {
                    read_available_text(decode_text(&bytes[..]))?
                }
            }
        };
        let wrapper = Object::parse(&text).map_err(|_| ReadError::DamagedPayload)?;
        let encoded = wrapper.value("encoded");
        // The oldest exports hold the scene itself.
        let Some(encoded) = encoded.as_str() else { return Ok(text) };
        let bytes: Vec<u8> = encoded.chars().map(|byte| byte as u8).collect();
        if wrapper.value("compressed") == true {
            let limit = InflationLimit::for_size(bytes.len() as u64);
            read_available_text(decode_text(limit.apply_to(ZlibDecoder::new(&bytes[..]))))
        } else {
            read_available_text(decode_text(&bytes[..]))
        }
    }
}
