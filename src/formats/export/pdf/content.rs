//! Reads and writes content streams, which hold the drawing operators of a page.

use glam::DAffine2;
use hayro::hayro_syntax::content::UntypedIter;
use lopdf::{DEFAULT_MAX_DECOMPRESSED_SIZE, Dictionary, Document, Object, Stream, dictionary};

use super::objects::{Lookup, matrix_array, rect_array};
use crate::geometry::Rect;

/// Returns references to the streams of a page.
pub fn streams_of(pdf: &Document, page: &Dictionary) -> Vec<Object> {
    let mut streams = pdf.array(page, "Contents").to_vec();
    streams.extend(page.get(b"Contents").ok().cloned());
    streams.retain(|stream| matches!(pdf.resolve(stream), Some(Object::Stream(_))));
    streams
}

pub fn decode(stream: &Stream) -> lopdf::Result<Vec<u8>> {
    stream.get_plain_content_with_limit(DEFAULT_MAX_DECOMPRESSED_SIZE)
}

/// Returns the operators of several streams in one piece.
pub fn decode_all<'a>(
    pdf: &'a Document,
    streams: impl IntoIterator<Item = &'a Object>,
) -> lopdf::Result<Vec<u8>> {
    let mut content = Vec::new();
    for stream in streams {
        content.extend(decode(pdf.dereference(stream)?.1.as_stream()?)?);
        content.push(b'\n');
    }
    Ok(content)
}

/// Returns a form XObject that draws the part of a page that is in `crop_box`, moved by `transform`.
pub fn page_as_form(
    pdf: &Document,
    page: &Dictionary,
    crop_box: Rect,
    transform: DAffine2,
) -> lopdf::Result<Stream> {
    let mut form = match &streams_of(pdf, page)[..] {
        [only] => pdf.dereference(only)?.1.as_stream()?.clone(),
        streams => Stream::new(Dictionary::new(), decode_all(pdf, streams)?),
    };
    form.compress()?;
    let entries = dictionary! {
        "Type" => "XObject",
        "Subtype" => "Form",
        "BBox" => rect_array(crop_box),
        "Matrix" => matrix_array(transform),
        "Resources" => Dictionary::new(),
    };
    let inherited = page.iter().filter(|(key, _)| matches!(&key[..], b"Resources" | b"Group"));
    for (key, value) in entries.iter().chain(inherited) {
        form.dict.set(key.clone(), value.clone());
    }
    Ok(form)
}

/// Returns the operators to put before and after `content`, so that nothing that it leaves open or changed
/// affects what is drawn next. With `clip`, it draws nothing outside that rectangle.
pub fn isolate(content: &[u8], clip: Option<Rect>) -> [String; 2] {
    let mut unmatched_restores = 0;
    let mut open_saves = 0;
    let mut open_marks = 0_usize;
    let mut is_in_text = false;
    let mut instructions = UntypedIter::new(content);
    while let Some(instruction) = instructions.next() {
        match &instruction.operator[..] {
            b"q" => open_saves += 1,
            b"Q" if open_saves == 0 => unmatched_restores += 1,
            b"Q" => open_saves -= 1,
            b"BMC" | b"BDC" => open_marks += 1,
            b"EMC" => open_marks = open_marks.saturating_sub(1),
            b"BT" => is_in_text = true,
            b"ET" => is_in_text = false,
            _ => {}
        }
    }
    let clip = clip.map_or(String::new(), |rect| {
        format!("{:.4} {:.4} {:.4} {:.4} re W n\n", rect.min.x, rect.min.y, rect.size().x, rect.size().y)
    });
    let end_text = if is_in_text { "ET\n" } else { "" };
    [
        format!("q\n{clip}{}", "q\n".repeat(unmatched_restores)),
        format!("\n{end_text}{}{}", "EMC\n".repeat(open_marks), "Q\n".repeat(open_saves + 1)),
    ]
}
