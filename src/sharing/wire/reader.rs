//! Reads the numbers and strings of Yjs's encoding. Unlike yrs's own reader, it lends strings for as long as the
//! bytes live, and checks the ranges of ids.

use crate::sharing::{Refusal, SharingError};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Malformed;

impl From<Malformed> for Refusal {
    fn from(_: Malformed) -> Self {
        Self::Malformed
    }
}

impl From<Malformed> for SharingError {
    fn from(_: Malformed) -> Self {
        Self::Garbled
    }
}

pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn byte(&mut self) -> Result<u8, Malformed> {
        self.0.split_off_first().copied().ok_or(Malformed)
    }

    /// Reads a varint that JavaScript can hold exactly.
    pub fn number(&mut self) -> Result<u64, Malformed> {
        let mut number = 0;
        for shift in (0..56).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return if number < 1 << 53 { Ok(number) } else { Err(Malformed) };
            }
        }
        Err(Malformed)
    }

    /// Reads a clock or a length. yrs adds those in 32 bits, which two of these cannot overflow.
    pub fn clock(&mut self) -> Result<u32, Malformed> {
        u32::try_from(self.number()?).ok().filter(|&clock| clock < 1 << 30).ok_or(Malformed)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8], Malformed> {
        let length = self.clock()? as usize;
        self.0.split_off(..length).ok_or(Malformed)
    }

    pub fn string(&mut self) -> Result<&'a str, Malformed> {
        str::from_utf8(self.bytes()?).map_err(|_| Malformed)
    }
}
