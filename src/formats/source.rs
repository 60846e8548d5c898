//! Unwraps a file down to its text or its bytes, however those were compressed or encoded.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::{DeflateDecoder, MultiGzDecoder};

use crate::jobs::Progress;
use crate::media::{self, Format};
use crate::store;

/// A compressed file may inflate to this much, or to `MAX_INFLATION` times its size if that is more.
/// Real boards inflate about 4 times.
const ALWAYS_ALLOWED: u64 = 64 << 20;
const MAX_INFLATION: u64 = 100;

/// UTF-8, from its first character that is not white space. Its buffer holds the start of it.
pub type Text = Box<dyn BufRead>;

pub enum Source {
    Json(Text),
    Svg(Text),
    Xml(Text),
    Bitmap,
    Pdf,
    Unknown,
}

impl Source {
    pub fn open(path: &Path, progress: &Progress) -> Result<Self> {
        let mut file = open_ordinary(path)?;
        let size = file.metadata()?.len();
        let start = start_of(&mut file)?;
        file.rewind()?;
        let watched = |file| Watched { file, done: 0, size, progress: progress.clone() };
        let bytes: Box<dyn Read> = match (&start[..], Format::of(&start)) {
            ([0x1f, 0x8b, ..], _) => Box::new(MultiGzDecoder::new(watched(file))),
            ([b'P', b'K', ..], _) => {
                match zipped_content(&mut file).context("it is a zip file that is damaged or cut short")? {
                    Some((length, true)) => Box::new(DeflateDecoder::new(watched(file).take(length))),
                    Some((length, false)) => Box::new(watched(file).take(length)),
                    None => return Ok(Self::Unknown),
                }
            }
            (_, Format::Bitmap(_)) => return Ok(Self::Bitmap),
            (_, Format::Pdf) => return Ok(Self::Pdf),
            _ => Box::new(watched(file)),
        };
        let mut text = decoded(Allowance::for_size(size).limiting(bytes))?;
        Ok(match skip_white_space(&mut text)? {
            Some(b'{') => Self::Json(text),
            Some(b'<') if Format::of(text.fill_buf()?) == Format::Svg => Self::Svg(text),
            Some(b'<') => Self::Xml(text),
            _ => Self::Unknown,
        })
    }
}

/// Whether the file is, or began as, an SQLite file. Refuses what no reader could read.
pub fn is_own_format(path: &Path) -> Result<bool> {
    let start = start_of(&mut open_ordinary(path)?)?;
    Ok(start.iter().zip(store::MAGIC).all(|(found, wanted)| found == wanted))
}

/// All of a file that is an image or a PDF. Of any other, only the start is read.
pub fn media_bytes(path: &Path, progress: &Progress) -> Result<Vec<u8>> {
    let file = open_ordinary(path)?;
    let size = file.metadata()?.len();
    media::check_size(size)?;
    let mut file = Watched { file, done: 0, size, progress: progress.clone() }.take(size);
    let mut bytes = start_of(&mut file)?;
    ensure!(Format::of(&bytes) != Format::Unknown, "it is neither an image nor a PDF");
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// As much of a stream as can be read. Damage ends it early, for its parser to find.
pub fn surviving_text(mut stream: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    match stream.read_to_end(&mut bytes) {
        Err(error) if bytes.is_empty() || is_past_limit(&error) => Err(error),
        _ => {
            Ok(String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into()))
        }
    }
}

/// An error that refuses the whole file, where damage would only end it early.
pub fn past_limit(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}

pub fn is_past_limit(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::FileTooLarge
}

/// Looks before it opens, since opening a pipe would wait for ever.
fn open_ordinary(path: &Path) -> Result<File> {
    let metadata = fs::metadata(path)?;
    ensure!(!metadata.is_dir(), "it is a folder");
    ensure!(metadata.is_file(), "it is not an ordinary file");
    ensure!(metadata.len() > 0, "it is empty");
    Ok(File::open(path)?)
}

/// Damage after the first byte is left for whoever reads on.
fn start_of(bytes: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    match bytes.take(Format::TELLING_BYTES as u64).read_to_end(&mut start) {
        Err(error) if start.is_empty() && error.kind() == io::ErrorKind::UnexpectedEof => {
            Err(io::Error::other("it is cut short"))
        }
        Err(error) if start.is_empty() => Err(error),
        _ => Ok(start),
    }
}

/// Seeks to a zip's `content.xml`, and answers its stored length and whether it is deflated. Reading
/// it in place, and not through the archive, lets it be streamed like any other file.
fn zipped_content(file: &mut File) -> Result<Option<(u64, bool)>> {
    let mut archive = zip::ZipArchive::new(&mut *file)?;
    let Some(index) = archive.index_for_name("content.xml") else { return Ok(None) };
    let member = archive.by_index(index)?;
    let start = member.data_start().context("its content cannot be found")?;
    let found = (member.compressed_size(), member.compression() != zip::CompressionMethod::Stored);
    drop(member);
    file.seek(io::SeekFrom::Start(start))?;
    Ok(Some(found))
}

fn decoded(mut bytes: impl Read + 'static) -> io::Result<Text> {
    let start = start_of(&mut bytes)?;
    // UTF-16 with no byte order mark shows in the zero half of its first character.
    let mark: &[u8] = match start[..] {
        [1..=0x7f, 0, ..] => &[0xff, 0xfe],
        [0, 1..=0x7f, ..] => &[0xfe, 0xff],
        _ => &[],
    };
    let whole = mark.chain(Cursor::new(start)).chain(bytes);
    // Bytes that are not UTF-8 become replacement marks, so that they cannot stop the reading.
    let mut decoder =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(whole);
    let start = Cursor::new(start_of(&mut decoder)?);
    Ok(Box::new(BufReader::with_capacity(1 << 16, start.chain(decoder))))
}

fn skip_white_space(text: &mut Text) -> io::Result<Option<u8>> {
    loop {
        match text.fill_buf()?.first() {
            Some(byte) if byte.is_ascii_whitespace() => text.consume(1),
            first => return Ok(first.copied()),
        }
    }
}

struct Watched {
    file: File,
    done: u64,
    size: u64,
    progress: Progress,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.done += count as u64;
        self.progress.checkpoint(self.done as usize, self.size as usize)?;
        Ok(count)
    }
}

/// How much more may be inflated from one file.
pub struct Allowance {
    left: u64,
    limit: u64,
}

impl Allowance {
    pub fn for_size(size: u64) -> Self {
        let limit = ALWAYS_ALLOWED.max(size.saturating_mul(MAX_INFLATION));
        Self { left: limit, limit }
    }

    pub fn spend(&mut self, bytes: u64) -> io::Result<()> {
        self.left = self.left.checked_sub(bytes).ok_or_else(|| {
            past_limit(format!("it inflates past {} MB, the limit for a file of its size", self.limit >> 20))
        })?;
        Ok(())
    }

    pub fn limiting<R: Read>(self, bytes: R) -> impl Read {
        Limited { bytes, allowance: self }
    }
}

struct Limited<R> {
    bytes: R,
    allowance: Allowance,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.allowance.spend(count as u64)?;
        Ok(count)
    }
}
