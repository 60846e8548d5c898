//! The bytes that Whisper's tokens stand for.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::weights::read_json;
use crate::recognition::RecognitionError;

pub struct Vocabulary(FxHashMap<usize, Vec<u8>>);

impl Vocabulary {
    pub fn load(folder: &Path) -> Result<Self, RecognitionError> {
        #[derive(Deserialize)]
        struct Tokenizer {
            model: Model,
        }
        #[derive(Deserialize)]
        struct Model {
            vocab: FxHashMap<String, usize>,
        }
        let Tokenizer { model } = read_json(&folder.join("tokenizer.json"))?;
        // The file spells a printable byte as itself, and the others as the characters from U+0100 on.
        let unprintable =
            Vec::from_iter((0..=u8::MAX).filter(|byte| !matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..)));
        let byte_of = |letter: char| {
            u8::try_from(letter).ok().or_else(|| unprintable.get(letter as usize - 0x100).copied())
        };
        let tokens = model
            .vocab
            .into_iter()
            .map(|(spelling, token)| (token, spelling.chars().filter_map(byte_of).collect()));
        Ok(Self(tokens.collect()))
    }

    pub fn text_of(&self, tokens: &[usize]) -> String {
        let bytes = Vec::from_iter(tokens.iter().filter_map(|token| self.0.get(token)).flatten().copied());
        String::from_utf8_lossy(&bytes).trim().into()
    }
}
