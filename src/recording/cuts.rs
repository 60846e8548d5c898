//! The stretches that have been cut out of a recording. The sound stays in the board, so a cut can be undone.
//!
//! A recorded time counts all that was recorded. An edited time counts only what is left.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::audio::PACKET_SECONDS;

/// The indexes of the packets that each cut took, in the order in which the cuts were made. They may overlap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<[u32; 2]>", into = "Vec<[u32; 2]>")]
pub struct Cuts {
    made: Vec<[u32; 2]>,
    /// The same packets, in order and without overlaps.
    merged: Vec<Range<usize>>,
}

impl Cuts {
    /// Cuts out the stretch between two edited times.
    pub fn add(&mut self, edited: Range<f64>) {
        let cut =
            [edited.start, edited.end].map(|time| (self.recorded_time(time) / PACKET_SECONDS).round() as u32);
        *self = [&self.made[..], &[cut]].concat().into();
    }

    /// Returns the cuts as they were before the last was made.
    pub fn without_last(&self) -> Option<Self> {
        Some(self.made.split_last()?.1.to_vec().into())
    }

    /// Returns the indexes of those of `count` packets that are left.
    pub fn kept(&self, count: usize) -> Vec<Range<usize>> {
        let starts = std::iter::once(0).chain(self.merged.iter().map(|cut| cut.end));
        let ends = self.merged.iter().map(|cut| cut.start.min(count)).chain([count]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|kept| !kept.is_empty()).collect()
    }

    pub fn contains(&self, recorded: f64) -> bool {
        self.in_seconds().any(|cut| cut.contains(&recorded))
    }

    /// Every time within a cut gives exactly the time at which that cut is.
    pub fn edited_time(&self, recorded: f64) -> f64 {
        let position = recorded / PACKET_SECONDS;
        let mut removed = 0;
        for cut in self.merged.iter().take_while(|cut| cut.start as f64 <= position) {
            if position <= cut.end as f64 {
                return (cut.start - removed) as f64 * PACKET_SECONDS;
            }
            removed += cut.len();
        }
        (position - removed as f64) * PACKET_SECONDS
    }

    pub fn recorded_time(&self, edited: f64) -> f64 {
        self.in_seconds()
            .fold(edited, |time, cut| if cut.start <= time { time + cut.end - cut.start } else { time })
    }

    fn in_seconds(&self) -> impl Iterator<Item = Range<f64>> {
        self.merged.iter().map(|cut| cut.start as f64 * PACKET_SECONDS..cut.end as f64 * PACKET_SECONDS)
    }
}

impl From<Vec<[u32; 2]>> for Cuts {
    fn from(made: Vec<[u32; 2]>) -> Self {
        let mut merged = Vec::from_iter(made.iter().map(|&[start, end]| start as usize..end as usize));
        merged.retain(|cut| !cut.is_empty());
        merged.sort_by_key(|cut| cut.start);
        merged.dedup_by(|next, previous| {
            let touches = next.start <= previous.end;
            if touches {
                previous.end = previous.end.max(next.end);
            }
            touches
        });
        Self { made, merged }
    }
}

impl From<Cuts> for Vec<[u32; 2]> {
    fn from(cuts: Cuts) -> Self {
        cuts.made
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_is_made_in_what_earlier_cuts_have_left() {
        let mut cuts = Cuts::default();
        cuts.add(0.0..2.0);
        cuts.add(3.0..4.0);
        assert_eq!(cuts.kept(500), [100..250, 300..500]);
        assert_eq!([1.0, 3.0, 5.2, 5.9, 7.0].map(|time| cuts.edited_time(time)), [0.0, 1.0, 3.0, 3.0, 4.0]);
        cuts.add(2.0..5.0);
        assert_eq!(cuts.kept(500), [100..200, 400..500]);
        assert_eq!(cuts.without_last().unwrap().kept(500), [100..250, 300..500]);
    }
}
