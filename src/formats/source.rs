//! Opens a file, decompresses and decodes it, and detects which kind of content it has.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::{DeflateDecoder, MultiGzDecoder};
use zip::CompressionMethod;
use zip::result::ZipError;

use super::error::{LimitError, ReadError};
use crate::jobs::Progress;
use crate::media::{self, Format};
use crate::store;

/// A compressed file may inflate to this much, or to `MAX_INFLATION` times its size if that is more.
/// Real boards inflate about 4 times.
const MIN_INFLATION_LIMIT: u64 = 64 << 20;
const MAX_INFLATION: u64 = 100;
/// The most text that is held whole. Inkfield's own JSON and Xournal++'s XML are streamed, and have no such limit.
const MAX_TEXT_BYTES: u64 = 512 << 20;

/// A stream of UTF-8 from the first character that is not white space. Its buffer holds the start of the
/// text.
pub type Text = Box<dyn BufRead>;

/// The kind of content that a file has, with its text if it is text.
pub enum Source {
    Json(Text),
    Svg(Text),
    Xml(Text),
    Bitmap,
    Pdf,
    /// Anything else, which may be text. It keeps the blank lines at its start, so that the others keep their numbers.
    Other(Text),
    Unknown,
}

impl Source {
    pub fn open(path: &Path, progress: &Progress) -> Result<Self, ReadError> {
        let mut file = open_regular_file(path)?;
        let size = file.metadata()?.len();
        let start = read_start(&mut file)?;
        file.rewind()?;
        let reader = |file| ProgressReader::new(file, size, progress);
        let bytes: Box<dyn Read> = match (&start[..], Format::of(&start)) {
            ([0x1f, 0x8b, ..], _) => Box::new(MultiGzDecoder::new(reader(file))),
            ([b'P', b'K', ..], _) => match seek_to_zip_content(&mut file).map_err(ReadError::DamagedZip)? {
                Some((length, CompressionMethod::Stored)) => Box::new(reader(file).take(length)),
                Some((length, _)) => Box::new(DeflateDecoder::new(reader(file).take(length))),
                None => return Ok(Self::Unknown),
            },
            (_, Format::Bitmap(_)) => return Ok(Self::Bitmap),
            (_, Format::Pdf) => return Ok(Self::Pdf),
            _ => Box::new(reader(file)),
        };
        let mut bytes = InflationLimit::for_size(size).apply_to(bytes);
        let start = read_start(&mut bytes)?;
        let mut rest = decode(media::declared_encoding(&start), Cursor::new(start).chain(bytes));
        let start = Cursor::new(read_start(&mut rest)?);
        let mut text: Text = Box::new(BufReader::with_capacity(1 << 16, start.chain(rest)));
        let blank_lines = text
            .fill_buf()?
            .iter()
            .take_while(|byte| byte.is_ascii_whitespace())
            .filter(|&&byte| byte == b'\n')
            .count();
        Ok(match skip_white_space(&mut text)? {
            Some(b'{') => Self::Json(text),
            Some(b'<') if Format::of(text.fill_buf()?) == Format::Svg => Self::Svg(text),
            Some(b'<') => Self::Xml(text),
            _ => Self::Other(Box::new(BufReader::new(Cursor::new("\n".repeat(blank_lines)).chain(text)))),
        })
    }
}

/// Returns whether the file is an SQLite file, or the start of one. Fails for a folder, a special file or an
/// empty file.
pub fn is_own_format(path: &Path) -> Result<bool, ReadError> {
    let start = read_start(&mut open_regular_file(path)?)?;
    Ok(start.iter().zip(store::MAGIC).all(|(found, wanted)| found == wanted))
}

/// Returns the bytes of an image or a PDF. Any other file is refused after reading only its start.
pub fn read_media(path: &Path, progress: &Progress) -> Result<Vec<u8>, ReadError> {
    let file = open_regular_file(path)?;
    let size = file.metadata()?.len();
    media::check_size(size)?;
    let mut file = ProgressReader::new(file, size, progress).take(size);
    let mut bytes = read_start(&mut file)?;
    if Format::of(&bytes) == Format::Unknown {
        return Err(ReadError::NotMedia);
    }
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Returns the bytes of a file that may be edited in place. A file that is not text is refused after reading
/// only its start.
pub fn read_editable_bytes(path: &Path, progress: &Progress) -> Result<Vec<u8>, ReadError> {
    match Source::open(path, progress)? {
        Source::Json(_) | Source::Svg(_) | Source::Xml(_) if check_text_size(path).is_ok() => {
            Ok(fs::read(path)?)
        }
        _ => Err(ReadError::NotEditable),
    }
}

/// Returns whether a path that a file names begins with two separators, which on Windows leads to another
/// machine. Such a path must not even be looked up, since that connects to the machine.
pub fn is_remote(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', b'/' | b'\\', ..])
}

/// Decodes UTF-8, or UTF-16 with a byte order mark, to UTF-8. Invalid bytes become replacement characters.
pub fn decode_text(bytes: impl Read) -> impl Read {
    decode(encoding_rs::UTF_8, bytes)
}

/// Decodes an encoding, such as one that XML declares, to UTF-8. A byte order mark overrides it.
pub fn decode<R: Read>(encoding: &'static Encoding, bytes: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(bytes)
}

/// Returns all the text of the file at `path`, which has been opened as `text`.
pub fn read_whole_text(path: &Path, text: impl Read) -> Result<String, ReadError> {
    check_text_size(path)?;
    read_available_text(text)
}

/// Refuses a file that is too large to hold, before any of it is read.
pub fn check_text_size(path: &Path) -> Result<(), ReadError> {
    Ok(check_text_length(fs::metadata(path)?.len())?)
}

pub fn check_text_length(bytes: u64) -> Result<(), LimitError> {
    if bytes > MAX_TEXT_BYTES { Err(LimitError::TextSize { max_bytes: MAX_TEXT_BYTES }) } else { Ok(()) }
}

/// Returns as much of a UTF-8 stream as can be read. Damage ends the text early, for its parser to report.
pub fn read_available_text(stream: impl Read) -> Result<String, ReadError> {
    let mut text = String::new();
    let result = stream.take(MAX_TEXT_BYTES + 1).read_to_string(&mut text);
    check_text_length(text.len() as u64)?;
    match result {
        Err(error)
            if text.is_empty()
                || LimitError::inside(&error).is_some()
                || error.kind() == io::ErrorKind::OutOfMemory =>
        {
            Err(error.into())
        }
        _ => Ok(text),
    }
}

/// Opens a regular file that is not empty. It checks first, since opening a pipe would block for ever.
fn open_regular_file(path: &Path) -> Result<File, ReadError> {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        Err(ReadError::Folder)
    } else if !metadata.is_file() {
        Err(ReadError::SpecialFile)
    } else if metadata.len() == 0 {
        Err(ReadError::Empty)
    } else {
        Ok(File::open(path)?)
    }
}

/// Returns enough of a stream to detect its format. A later error is left for the next read to report.
fn read_start(bytes: &mut impl Read) -> Result<Vec<u8>, ReadError> {
    let mut start = Vec::new();
    match bytes.take(Format::SNIFF_BYTES as u64).read_to_end(&mut start) {
        Err(error) if start.is_empty() && error.kind() == io::ErrorKind::UnexpectedEof => {
            Err(ReadError::Truncated)
        }
        Err(error) if start.is_empty() => Err(error.into()),
        _ => Ok(start),
    }
}

/// Seeks to a zip's `content.xml`, and returns its stored length and its compression. Reading it in
/// place, and not through the archive, lets it be streamed like any other file.
fn seek_to_zip_content(file: &mut File) -> Result<Option<(u64, CompressionMethod)>, ZipError> {
    let mut archive = zip::ZipArchive::new(&mut *file)?;
    let Some(index) = archive.index_for_name("content.xml") else { return Ok(None) };
    let member = archive.by_index(index)?;
    let start = member.data_start().ok_or(ZipError::FileNotFound)?;
    let storage = (member.compressed_size(), member.compression());
    drop(member);
    file.seek(io::SeekFrom::Start(start))?;
    Ok(Some(storage))
}

/// Skips white space, and returns the next byte without consuming it.
fn skip_white_space(text: &mut Text) -> io::Result<Option<u8>> {
    loop {
        match text.fill_buf()?.first() {
            Some(byte) if byte.is_ascii_whitespace() => text.consume(1),
            first => return Ok(first.copied()),
        }
    }
}

/// Reads a file, reporting its progress and stopping if it is cancelled.
struct ProgressReader {
    file: File,
    done: u64,
    size: u64,
    progress: Progress,
}

impl ProgressReader {
    fn new(file: File, size: u64, progress: &Progress) -> Self {
        Self { file, done: 0, size, progress: progress.clone() }
    }
}

impl Read for ProgressReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.done += count as u64;
        self.progress.checkpoint(self.done as usize, self.size as usize)?;
        Ok(count)
    }
}

/// Counts the bytes that are inflated from one file against the limit for its size.
pub struct InflationLimit {
    remaining: u64,
    limit: u64,
}

impl InflationLimit {
    pub fn for_size(size: u64) -> Self {
        let limit = MIN_INFLATION_LIMIT.max(size.saturating_mul(MAX_INFLATION));
        Self { remaining: limit, limit }
    }

    pub fn remaining(&self) -> u64 {
        self.remaining
    }

    pub fn spend(&mut self, bytes: u64) -> Result<(), LimitError> {
        self.remaining =
            self.remaining.checked_sub(bytes).ok_or(LimitError::InflatedSize { max_bytes: self.limit })?;
        Ok(())
    }

    /// Returns a stream that fails once `bytes` has exceeded the limit.
    pub fn apply_to<R: Read>(self, bytes: R) -> impl Read {
        LimitedReader { bytes, limit: self }
    }
}

struct LimitedReader<R> {
    bytes: R,
    limit: InflationLimit,
}

impl<R: Read> Read for LimitedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.limit.spend(count as u64).map_err(io::Error::other)?;
        Ok(count)
    }
}
