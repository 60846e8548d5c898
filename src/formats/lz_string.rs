//! Decompresses the base64 form of lz-string, which tldraw and Obsidian's Excalidraw plugin use.
//!
//! The `lz-str` crate cannot limit its output, and a megabyte can unpack to tens of gigabytes.

use std::ops::Range;

use super::ReadError;
use super::source::InflationLimit;

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// The codes below this one announce a new character of 8 or of 16 bits. Those above it stand for earlier phrases.
const END: usize = 2;

/// Anything in `digits` that is not a digit of base64, such as a line break, is skipped.
pub fn unpack(digits: &str) -> Result<String, ReadError> {
    let values = digits.bytes().filter_map(|digit| ALPHABET.iter().position(|&known| known == digit));
    let mut bits = values.flat_map(|value| (0..6).rev().map(move |place| value >> place & 1));
    let mut read = |count: u32| {
        (0..count)
            .try_fold(0, |number, place| Some(number | bits.next()? << place))
            .ok_or(ReadError::DamagedPayload)
    };
    let mut limit = InflationLimit::for_size(digits.len() as u64);
    let mut text: Vec<u16> = Vec::new();
    // Each phrase is a range of the text so far.
    let mut phrases: Vec<Range<usize>> = vec![0..0; END + 1];
    // This is the last phrase that was written, with the character that is about to follow it.
    let mut pending: Option<Range<usize>> = None;
    loop {
        let start = text.len();
        match read(phrases.len().ilog2() + 1)? {
            END => return Ok(String::from_utf16_lossy(&text)),
            code @ (0 | 1) => {
                text.push(read(8 << code)? as u16);
                phrases.push(start..start + 1);
            }
            code => {
                let phrase = phrases.iter().chain(&pending).nth(code).ok_or(ReadError::DamagedPayload)?;
                limit.spend(phrase.len() as u64)?;
                for index in phrase.clone() {
                    text.push(text[index]);
                }
            }
        }
        phrases.extend(pending.replace(start..text.len() + 1));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn it_unpacks_what_another_implementation_has_packed(text in "[ab]{0,300}\\PC{0,200}") {
            prop_assert_eq!(unpack(&lz_str::compress_to_base64(&text)).unwrap(), text);
        }
    }

    #[test]
    fn a_few_kilobytes_that_unpack_past_the_limit_are_refused() {
        // After the first letter, each code names the phrase that is still being made, which is one letter longer.
        let codes =
            [(0, 2), (97, 8)].into_iter().chain((4..20_000usize).map(|code| (code, code.ilog2() + 1)));
        let bits: Vec<usize> =
            codes.flat_map(|(code, count)| (0..count).map(move |place| code >> place & 1)).collect();
        let digit = |bits: &[usize]| char::from(ALPHABET[bits.iter().fold(0, |value, bit| value * 2 + bit)]);
        let digits: String = bits.chunks(6).map(digit).collect();
        assert!(matches!(unpack(&digits), Err(ReadError::Limit(_))));
        assert!(matches!(unpack(&digits[..100]), Err(ReadError::DamagedPayload)));
    }
}
