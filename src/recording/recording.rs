//! A recording, its parts and its captions.

use serde::{Deserialize, Serialize};

use super::Cuts;
use crate::audio::PACKET_SECONDS;
use crate::media::Asset;
use crate::model::Id;

#[derive(Clone, Debug, PartialEq)]
pub struct Recording {
    pub id: Id,
    pub details: Details,
    /// These never change once the recording has stopped.
    pub parts: Vec<Part>,
}

/// All that the user can change of a recording, and where it begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub name: String,
    /// When it began, in milliseconds since 1970.
    pub started: i64,
    /// The number of the first entry of the log that was made after it began.
    pub first_entry: u64,
    #[serde(default)]
    pub cuts: Cuts,
    /// There are none until it has been transcribed. Their times ignore the cuts.
    #[serde(default)]
    pub captions: Option<Vec<Caption>>,
}

/// Some seconds of a recording's sound and events.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub packet_count: u32,
    pub data: Asset,
}

/// Words that were said between two times, in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caption {
    pub start: f64,
    pub end: f64,
    pub text: String,
}

impl Recording {
    pub fn packet_count(&self) -> usize {
        self.parts.iter().map(|part| part.packet_count as usize).sum()
    }

    /// Returns how long it plays, without what has been cut.
    pub fn seconds(&self) -> f64 {
        self.details.cuts.edited_time(self.packet_count() as f64 * PACKET_SECONDS)
    }

    /// Returns the captions at the times at which they play, each with its index in `Details::captions`.
    pub fn edited_captions(&self) -> Vec<(usize, Caption)> {
        let captions = self.details.captions.iter().flatten().enumerate();
        captions.filter_map(|(index, caption)| Some((index, edited(caption, &self.details.cuts)?))).collect()
    }
}

/// Returns what is left of a caption. Its words are taken to be evenly spaced, and those in a cut go with it.
fn edited(caption: &Caption, cuts: &Cuts) -> Option<Caption> {
    let Caption { start, end, text } = caption;
    let length = text.chars().count() as f64;
    let mut before = 0.0;
    let mut kept = String::new();
    // Chinese and Japanese have no spaces, so each of their characters counts as a word.
    for word in text.split_inclusive(|character: char| character == ' ' || character >= '\u{2e80}') {
        let count = word.chars().count() as f64;
        if !cuts.contains(start + (end - start) * (before + count / 2.0) / length) {
            kept.push_str(word);
        }
        before += count;
    }
    let edited =
        Caption { start: cuts.edited_time(*start), end: cuts.edited_time(*end), text: kept.trim().into() };
    (edited.end > edited.start && !edited.text.is_empty()).then_some(edited)
}

/// Returns a time as a player shows it, such as 4:07 or 1:02:03.
pub fn clock_time(seconds: f64) -> String {
    let [hours, minutes, seconds] =
        [seconds / 3600.0, seconds / 60.0 % 60.0, seconds % 60.0].map(|part| part as u64);
    if hours > 0 { format!("{hours}:{minutes:02}:{seconds:02}") } else { format!("{minutes}:{seconds:02}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_takes_the_words_that_were_said_in_it() {
        let caption = |start, end, text: &str| Caption { start, end, text: text.into() };
        let mut cuts = Cuts::default();
        cuts.add(2.0..5.0);
        assert_eq!(edited(&caption(0.0, 4.0, "one two six ten"), &cuts), Some(caption(0.0, 2.0, "one two")));
        assert_eq!(edited(&caption(4.0, 6.0, "一二三四"), &cuts), Some(caption(2.0, 3.0, "三四")));
        assert_eq!(edited(&caption(3.0, 4.0, "gone"), &cuts), None);
    }
}
