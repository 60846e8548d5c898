//! The scene that Excalidraw can put into a PNG or SVG that it exports.

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use flate2::read::ZlibDecoder;

use crate::formats::foreign_json::Object;
use crate::formats::source::{Allowance, surviving_text};

const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const PNG_KEYWORD: &[u8] = b"application/vnd.excalidraw+json\0";
const SVG_MARK: &str = "payload-type:application/vnd.excalidraw+json";

pub enum Payload<'a> {
    /// The text of a chunk.
    Png(&'a [u8]),
    /// All that follows the mark.
    Svg(&'a str),
}

impl<'a> Payload<'a> {
    pub fn within(image: &'a [u8]) -> Option<Self> {
        let Some(mut chunks) = image.strip_prefix(PNG_SIGNATURE) else {
            return Some(Self::Svg(str::from_utf8(image).ok()?.split_once(SVG_MARK)?.1));
        };
        loop {
            let (length, rest) = chunks.split_first_chunk()?;
            let (kind, rest) = rest.split_first_chunk()?;
            let (data, rest) = rest.split_at(rest.len().min(u32::from_be_bytes(*length) as usize));
            if let (b"tEXt", Some(text)) = (kind, data.strip_prefix(PNG_KEYWORD)) {
                return Some(Self::Png(text));
            }
            let (_checksum, rest) = rest.split_first_chunk::<4>()?;
            chunks = rest;
        }
    }

    /// The scene's JSON.
    pub fn unpack(&self) -> Result<String> {
        let text = match *self {
            Self::Png(bytes) => latin1(bytes),
            Self::Svg(rest) => {
                let (before, rest) = rest.split_once("payload-start").context("it is cut short")?;
                let digits = rest.split("payload-end").next().unwrap_or_default().bytes();
                // Leaves out white space, padding and the ends of the two comments.
                let digits: Vec<u8> =
                    digits.filter(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte)).collect();
                let bytes =
                    BASE64_STANDARD_NO_PAD.decode(digits).ok().context("it is damaged or cut short")?;
                if before.contains("payload-version:2") {
                    latin1(&bytes)
                } else {
                    String::from_utf8_lossy(&bytes).into()
                }
            }
        };
        let wrapper = Object::parse(&text).ok().context("it is damaged or cut short")?;
        let encoded = wrapper.value("encoded");
        // The oldest exports hold the scene itself.
        let Some(encoded) = encoded.as_str() else { return Ok(text) };
        let bytes: Vec<u8> = encoded.chars().map(|byte| byte as u8).collect();
        Ok(if wrapper.value("compressed") == true {
            surviving_text(Allowance::for_size(bytes.len() as u64).limiting(ZlibDecoder::new(&bytes[..])))?
        } else {
            surviving_text(&bytes[..])?
        })
    }
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}
