//! Finds the text that a program has put in a PNG.

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

pub fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// Returns what follows `keyword` in the first chunk of this kind that has it. The PNG may be cut short.
pub fn find<'a>(png: &'a [u8], wanted: &[u8; 4], keyword: &str) -> Option<&'a [u8]> {
    let mut chunks = png.strip_prefix(SIGNATURE)?;
    loop {
        let (length, rest) = chunks.split_first_chunk()?;
        let (kind, rest) = rest.split_first_chunk()?;
        let (data, rest) = rest.split_at(rest.len().min(u32::from_be_bytes(*length) as usize));
        if kind == wanted
            && let Some([0, text @ ..]) = data.strip_prefix(keyword.as_bytes())
        {
            return Some(text);
        }
        let (_checksum, rest) = rest.split_first_chunk::<4>()?;
        chunks = rest;
    }
}
