//! Unwraps a file down to its text, however that was compressed or encoded.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::{DeflateDecoder, MultiGzDecoder};

use crate::signal::Progress;
use crate::store;

/// A compressed file may inflate to this much, or to `MOST_INFLATION` times its size if that is more.
/// Real boards inflate about 4 times.
const ALWAYS_ALLOWED: u64 = 64 << 20;
const MOST_INFLATION: u64 = 100;

pub type Text = Box<dyn BufRead>;

/// UTF-8 text, from its first character that is not white space.
pub enum Source {
    Json(Text),
    Xml(Text),
    Unknown,
}

impl Source {
    pub fn open(path: &Path, progress: &Progress) -> Result<Self> {
        let mut file = File::open(path)?;
        let size = file.metadata()?.len();
        let start = start_of(&mut file)?;
        file.rewind()?;
        let watched = |file| Watched { file, done: 0, size, progress: progress.clone() };
        let bytes: Box<dyn Read> = match start[..] {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(watched(file))),
            [b'P', b'K', ..] => match zipped_content(&mut file).context("it is a damaged zip file")? {
                Some((length, true)) => Box::new(DeflateDecoder::new(watched(file).take(length))),
                Some((length, false)) => Box::new(watched(file).take(length)),
                None => return Ok(Self::Unknown),
            },
            _ => Box::new(watched(file)),
        };
        let limit = ALWAYS_ALLOWED.max(size.saturating_mul(MOST_INFLATION));
        let mut text = decoded(Limited { bytes, left: limit, limit })?;
        Ok(match skip_white_space(&mut text)? {
            Some(b'{') => Self::Json(text),
            Some(b'<') => Self::Xml(text),
            _ => Self::Unknown,
        })
    }
}

/// Whether the file is, or began as, an SQLite file. Refuses what no reader could read.
pub fn is_own_format(path: &Path) -> Result<bool> {
    let metadata = fs::metadata(path)?;
    ensure!(!metadata.is_dir(), "it is a folder");
    ensure!(metadata.is_file(), "it is not an ordinary file");
    ensure!(metadata.len() > 0, "it is empty");
    Ok(store::MAGIC.starts_with(&start_of(&mut File::open(path)?)?))
}

fn start_of(bytes: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    bytes.take(store::MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok(start)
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
    let decoder =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(whole);
    Ok(Box::new(BufReader::with_capacity(1 << 16, decoder)))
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
        self.progress.reach(self.done as usize, self.size as usize)?;
        Ok(count)
    }
}

struct Limited {
    bytes: Box<dyn Read>,
    left: u64,
    limit: u64,
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.left = self.left.checked_sub(count as u64).ok_or_else(|| {
            let message =
                format!("it inflates past {} MB, the limit for a file of its size", self.limit >> 20);
            io::Error::new(io::ErrorKind::FileTooLarge, message)
        })?;
        Ok(count)
    }
}
