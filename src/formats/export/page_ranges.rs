//! A choice of pages, written as in a print dialog.

use std::fmt;
use std::str::FromStr;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PageRangeError {
    #[error("expected page numbers from 1, such as 1-3,7")]
    Syntax,
    #[error("the range {first}-{last} runs backwards")]
    Backwards { first: usize, last: usize },
}

/// Ranges of page numbers, such as `1-3,7,10-`. Each has a first number, from 1, and perhaps a last.
#[derive(Clone, Debug, PartialEq)]
pub struct PageRanges(Vec<(usize, Option<usize>)>);

impl PageRanges {
    pub fn only(number: usize) -> Self {
        Self(vec![(number, Some(number))])
    }

    /// Reads ranges whose numbers count from 0, as a desktop's print dialog reports them.
    #[cfg(any(target_os = "linux", test))]
    pub fn from_indexes(text: &str) -> Result<Self, PageRangeError> {
        Self::parse(text, 1)
    }

    pub fn contains(&self, number: usize) -> bool {
        self.0.iter().any(|&(first, last)| first <= number && last.is_none_or(|last| number <= last))
    }

    /// Returns the highest number that is written out.
    pub fn highest(&self) -> usize {
        self.0.iter().map(|&(first, last)| last.unwrap_or(first)).max().unwrap_or(0)
    }

    /// `offset` is added to each number.
    fn parse(text: &str, offset: usize) -> Result<Self, PageRangeError> {
        let number = |text: &str| {
            text.trim()
                .parse::<usize>()
                .ok()
                .map(|number| number.saturating_add(offset))
                .filter(|&number| number > 0)
                .ok_or(PageRangeError::Syntax)
        };
        let range = |text: &str| {
            let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
            match (number(first)?, last.trim()) {
                (first, "") => Ok((first, None)),
                (first, last) => match number(last)? {
                    last if last < first => Err(PageRangeError::Backwards { first, last }),
                    last => Ok((first, Some(last))),
                },
            }
        };
        text.split(',').map(range).collect::<Result<_, _>>().map(Self)
    }
}

/// The ranges are written in the order in which their pages are exported.
impl fmt::Display for PageRanges {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut ranges = self.0.clone();
        ranges.sort_unstable();
        let written = ranges.into_iter().map(|range| match range {
            (first, None) => format!("{first}-"),
            (first, Some(last)) if first == last => first.to_string(),
            (first, Some(last)) => format!("{first}-{last}"),
        });
        out.write_str(&Vec::from_iter(written).join(", "))
    }
}

impl FromStr for PageRanges {
    type Err = PageRangeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(text, 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_choose_their_pages() {
        let ranges: PageRanges = "7, 1 - 3,2,10-".parse().unwrap();
        assert_eq!(Vec::from_iter((1..=11).filter(|&number| ranges.contains(number))), [1, 2, 3, 7, 10, 11]);
        assert_eq!(ranges.highest(), 10);
    }

    #[test]
    fn a_bad_range_is_refused() {
        for text in ["", "0", "1,,2", "-3", "a", "1-2-3", "1.5", "99999999999999999999999"] {
            assert_eq!(text.parse::<PageRanges>(), Err(PageRangeError::Syntax), "{text}");
        }
        assert_eq!("5-2".parse::<PageRanges>(), Err(PageRangeError::Backwards { first: 5, last: 2 }));
    }
}
