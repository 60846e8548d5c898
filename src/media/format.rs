//! Detects the format of an image or a PDF from its first bytes.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Bitmap(image::ImageFormat),
    Svg,
    Pdf,
    Unknown,
}

impl Format {
    /// The number of bytes at the start of a file that `of` looks at.
    pub const SNIFF_BYTES: usize = 8192;

    /// Returns the format of a file that begins with `start`.
    pub fn of(start: &[u8]) -> Self {
        let contains = |word: &[u8], within: usize| {
            start[..start.len().min(within)].windows(word.len()).any(|window| window == word)
        };
        let first = start.iter().find(|byte| byte.is_ascii_graphic());
        let may_be_pdf = !matches!(first, Some(b'<' | b'{')) && !start.starts_with(b"PK");
        match image::guess_format(start) {
            Ok(format) => Self::Bitmap(format),
            _ if first == Some(&b'<') && contains(b"<svg", Self::SNIFF_BYTES) => Self::Svg,
            _ if may_be_pdf && contains(b"%PDF-", 1024) => Self::Pdf,
            _ => Self::Unknown,
        }
    }

    pub fn mime_type(self) -> &'static str {
        match self {
            Self::Bitmap(format) => format.to_mime_type(),
            Self::Svg => "image/svg+xml",
            Self::Pdf => "application/pdf",
            Self::Unknown => "application/octet-stream",
        }
    }
}
