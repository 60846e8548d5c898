//! Checks a Yjs update before yrs sees it.
//!
//! yrs decodes nested values by recursion with no limit, and trusts the counts and clocks that it reads. A shared
//! board is only flat maps of strings and bytes, so an update with anything else is refused unread.

use std::panic::{self, AssertUnwindSafe};

use rustc_hash::FxHashMap;
use yrs::updates::decoder::Decode;
use yrs::{ClientID, StateVector, TransactionMut, Update};

use super::{Malformed, Reader};

/// The names of the document's maps.
pub const ITEMS_MAP: &str = "items";
pub const EDITS_MAP: &str = "edits";
pub const BOARD_MAP: &str = "board";
pub const DRAWINGS_MAP: &str = "drawings";
const ROOTS: [&str; 4] = [ITEMS_MAP, EDITS_MAP, BOARD_MAP, DRAWINGS_MAP];
pub const EMPTY_UPDATE: &[u8] = &[0, 0];

/// A block's first byte is one of these kinds, with the flags below.
const COLLECTED: u8 = 0;
const DELETED: u8 = 1;
const BINARY: u8 = 3;
const VALUES: u8 = 8;
const SKIPPED: u8 = 10;
const HAS_KEY: u8 = 0x20;
const HAS_ORIGIN: u8 = 0x80;
/// The tags of the only values that are allowed.
const BYTES: u8 = 116;
const STRING: u8 = 119;

pub struct CheckedUpdate<'a> {
    bytes: &'a [u8],
    /// The clock of each client that a document must have reached before this can be applied.
    needs: FxHashMap<u64, u32>,
}

impl<'a> CheckedUpdate<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Malformed> {
        let mut reader = Reader(bytes);
        let mut references = References::default();
        // The first clock of each client's blocks, and the one after the last that follows on from it.
        let mut runs = FxHashMap::default();
        for _ in 0..reader.number()? {
            let (count, client, start) = (reader.number()?, reader.number()?, reader.clock()?);
            let mut clock = start;
            let mut gap = None;
            for _ in 0..count {
                if reader.0.first() == Some(&SKIPPED) {
                    gap.get_or_insert(clock);
                }
                clock += read_block(&mut reader, &mut references)?;
                require(clock < 1 << 30)?;
            }
            require(runs.insert(client, start..gap.unwrap_or(clock)).is_none())?;
            references.note(client, clock);
        }
        for _ in 0..reader.number()? {
            let client = reader.number()?;
            for _ in 0..reader.number()? {
                references.note(client, reader.clock()? + read_length(&mut reader)?);
            }
        }
        require(reader.0.is_empty())?;
        let need = |(client, highest): (u64, u32)| match runs.get(&client) {
            Some(run) if highest <= run.end => (client, run.start),
            _ => (client, highest),
        };
        Ok(Self { bytes, needs: references.0.into_iter().map(need).collect() })
    }

    /// Returns whether a document with this state has all that the update builds on.
    pub fn follows_on_from(&self, state: &StateVector) -> bool {
        self.needs.iter().all(|(&client, &clock)| state.get(&ClientID::new(client)) >= clock)
    }

    pub fn apply(&self, transaction: &mut TransactionMut) -> Result<(), Malformed> {
        let update = Update::decode_v1(self.bytes).map_err(|_| Malformed)?;
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| transaction.apply_update(update)));
        require(matches!(outcome, Ok(Ok(()))))
    }
}

pub fn read_state_vector(bytes: &[u8]) -> Result<StateVector, Malformed> {
    let mut reader = Reader(bytes);
    let mut state = StateVector::default();
    for _ in 0..reader.number()? {
        state.set_max(ClientID::new(reader.number()?), reader.clock()?);
    }
    Ok(state)
}

/// For each client, the clock after the last one that an update mentions.
#[derive(Default)]
struct References(FxHashMap<u64, u32>);

impl References {
    fn note(&mut self, client: u64, end: u32) {
        let highest = self.0.entry(client).or_default();
        *highest = end.max(*highest);
    }
}

/// Reads past a block, and returns how many clocks it takes.
fn read_block(reader: &mut Reader, references: &mut References) -> Result<u32, Malformed> {
    let first_byte = reader.byte()?;
    if matches!(first_byte, COLLECTED | SKIPPED) {
        return read_length(reader);
    }
    if first_byte & HAS_ORIGIN != 0 {
        references.note(reader.number()?, reader.clock()? + 1);
    } else {
        let is_in_root = reader.number()? == 1;
        require(is_in_root && ROOTS.contains(&reader.string()?) && first_byte & HAS_KEY != 0)?;
        reader.string()?;
    }
    match first_byte & !(HAS_KEY | HAS_ORIGIN) {
        DELETED => read_length(reader),
        BINARY => reader.bytes().map(|_| 1),
        VALUES => {
            let count = read_length(reader)?;
            for _ in 0..count {
                match reader.byte()? {
                    BYTES => _ = reader.bytes()?,
                    STRING => _ = reader.string()?,
                    _ => return Err(Malformed),
                }
            }
            Ok(count)
        }
        _ => Err(Malformed),
    }
}

fn read_length(reader: &mut Reader) -> Result<u32, Malformed> {
    let length = reader.clock()?;
    require(length > 0).map(|()| length)
}

fn require(is_met: bool) -> Result<(), Malformed> {
    if is_met { Ok(()) } else { Err(Malformed) }
}
