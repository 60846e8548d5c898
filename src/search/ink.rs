//! Matches a search with lines of handwriting.

use super::query::{Query, normalize};
use crate::recognition::handwriting::{InkLine, InkMatch, Lattice, Spot, spot};

/// Returns each place in `lines` where what was typed into the find bar may be written.
pub fn find_in_ink(lines: &[InkLine], typed: &str) -> Vec<InkMatch> {
    let phrase = normalize(typed);
    let in_line = |line: &InkLine| {
        Vec::from_iter(spot(&line.lattice, &phrase).into_iter().map(|spot| line.match_of(&[(&phrase, spot)])))
    };
    lines.iter().flat_map(in_line).collect()
}

/// Returns the ways in which a line has all the words of a query. One word is a match wherever it is written, and
/// several are one match, each at its surest place.
pub fn spot_query<'a>(lattice: &Lattice, query: &'a Query) -> Vec<Vec<(&'a str, Spot)>> {
    if let [word] = query.words() {
        return spot(lattice, word).into_iter().map(|spot| vec![(word.as_str(), spot)]).collect();
    }
    let surest = |word: &'a String| Some((word.as_str(), spot(lattice, word).into_iter().next()?));
    Vec::from_iter(
        query.words().iter().map(surest).collect::<Option<Vec<_>>>().filter(|spots| !spots.is_empty()),
    )
}
