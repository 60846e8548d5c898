//! The encoding of an XML file.

use encoding_rs::{Encoding, UTF_8};
use quick_xml::events::Event;

/// Returns the encoding that a file which begins with `start` declares, or else UTF-8. A byte order mark overrides it.
pub fn declared_encoding(start: &[u8]) -> &'static Encoding {
    match quick_xml::Reader::from_reader(start.trim_ascii_start()).read_event() {
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Ok(Event::Decl(declaration)) => declaration.encoder().map_or(UTF_8, Encoding::output_encoding),
        _ => UTF_8,
    }
}
