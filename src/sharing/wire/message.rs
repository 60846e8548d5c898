//! Hocuspocus's messages. Each is the room's name, a type and a body.

use bytes::Bytes;
use yrs::encoding::write::Write;

use super::{Malformed, Reader};

const SYNC: u64 = 0;
const AWARENESS: u64 = 1;
const AUTH: u64 = 2;
const QUERY_AWARENESS: u64 = 3;
const STATELESS: u64 = 5;
const CLOSE: u64 = 7;
const STATUS: u64 = 8;
const PING: u8 = 9;
const PONG: u8 = 10;
const READ_ONLY: &str = "readonly";

#[derive(Clone, Debug, PartialEq)]
pub enum Message<'a> {
    /// Says what the sender has, and so asks for the rest. Yjs calls this sync step 1.
    StateVector(&'a [u8]),
    /// The update that answers a state vector, which is sync step 2.
    Difference(&'a [u8]),
    Update(&'a [u8]),
    Awareness(Vec<AwarenessEntry<'a>>),
    Token(&'a str),
    Denied(&'a str),
    Admitted {
        is_read_only: bool,
    },
    Close(&'a str),
    /// Answers each update, and says whether it was accepted.
    Status(bool),
}

/// One client's presence. Its clock goes up with each change, and its JSON is `null` once it has left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AwarenessEntry<'a> {
    pub client: u64,
    pub clock: u32,
    pub json: &'a str,
}

impl<'a> Message<'a> {
    /// Returns the room's name and the message, unless it is of a kind that Inkfield has no use for.
    pub fn read(bytes: &'a [u8]) -> Result<Option<(&'a str, Self)>, Malformed> {
        if matches!(bytes, [PING | PONG]) {
            return Ok(None);
        }
        let mut reader = Reader(bytes);
        let room = reader.string()?;
        let message = match reader.number()? {
            SYNC => match reader.number()? {
                0 => Self::StateVector(reader.bytes()?),
                1 => Self::Difference(reader.bytes()?),
                2 => Self::Update(reader.bytes()?),
                _ => return Err(Malformed),
            },
            AWARENESS => Self::Awareness(read_awareness(Reader(reader.bytes()?))?),
            AUTH => match reader.number()? {
                0 => Self::Token(reader.string()?),
                1 => Self::Denied(reader.string()?),
                2 => Self::Admitted { is_read_only: reader.string()? == READ_ONLY },
                _ => return Err(Malformed),
            },
            CLOSE => Self::Close(reader.string().unwrap_or_default()),
            STATUS => Self::Status(reader.number()? == 1),
            QUERY_AWARENESS | STATELESS => return Ok(None),
            _ => return Err(Malformed),
        };
        Ok(Some((room, message)))
    }

    pub fn write(&self, room: &str) -> Bytes {
        let entries;
        let (numbers, body): (&[u64], Option<&[u8]>) = match self {
            Self::StateVector(bytes) => (&[SYNC, 0], Some(bytes)),
            Self::Difference(bytes) => (&[SYNC, 1], Some(bytes)),
            Self::Update(bytes) => (&[SYNC, 2], Some(bytes)),
            Self::Awareness(list) => {
                entries = write_awareness(list);
                (&[AWARENESS], Some(&entries))
            }
            Self::Token(token) => (&[AUTH, 0], Some(token.as_bytes())),
            Self::Denied(reason) => (&[AUTH, 1], Some(reason.as_bytes())),
            Self::Admitted { is_read_only: true } => (&[AUTH, 2], Some(READ_ONLY.as_bytes())),
            Self::Admitted { is_read_only: false } => (&[AUTH, 2], Some(b"read-write")),
            Self::Close(reason) => (&[CLOSE], Some(reason.as_bytes())),
            Self::Status(is_accepted) => (&[STATUS, u64::from(*is_accepted)], None),
        };
        let mut bytes = Vec::new();
        bytes.write_string(room);
        for &number in numbers {
            bytes.write_var(number);
        }
        if let Some(body) = body {
            bytes.write_buf(body);
        }
        bytes.into()
    }
}

fn read_awareness(mut reader: Reader<'_>) -> Result<Vec<AwarenessEntry<'_>>, Malformed> {
    (0..reader.number()?)
        .map(|_| {
            Ok(AwarenessEntry { client: reader.number()?, clock: reader.clock()?, json: reader.string()? })
        })
        .collect()
}

fn write_awareness(entries: &[AwarenessEntry]) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.write_var(entries.len());
    for entry in entries {
        bytes.write_var(entry.client);
        bytes.write_var(entry.clock);
        bytes.write_string(entry.json);
    }
    bytes
}
