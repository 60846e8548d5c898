//! A look through an SVG before Skia has it, since Skia sets no limits of its own.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

/// Of elements, and of references from one to another.
const DEEPEST: usize = 200;
/// Counting each again whenever it is referred to, by which a few lines can ask for billions.
const MAX_ELEMENTS: usize = 5_000_000;

#[derive(Default)]
struct Outline {
    /// The ids that each element refers to, in the order of the text.
    references: Vec<Vec<String>>,
    /// The elements within each one that has an id, and itself.
    spans: FxHashMap<String, Range<usize>>,
    view_box: Option<DVec2>,
}

/// Checks the limits, and answers the size of the root's `viewBox`.
pub fn survey(text: &str) -> Result<Option<DVec2>> {
    let (mut xml, mut outline, mut open) =
        (quick_xml::Reader::from_str(text), Outline::default(), Vec::new());
    xml.config_mut().expand_empty_elements = true;
    loop {
        match xml.read_event().context("its SVG is not valid")? {
            Event::Start(tag) => {
                open.push((outline.references.len(), outline.add(&tag)));
                ensure!(open.len() <= DEEPEST, "its SVG is nested more than {DEEPEST} deep");
            }
            Event::End(_) => {
                if let Some((first, Some(id))) = open.pop() {
                    outline.spans.insert(id, first..outline.references.len());
                }
            }
            Event::Eof => break,
            _ => {}
        }
    }
    outline.count(0..outline.references.len(), 0, &mut 0)?;
    Ok(outline.view_box)
}

impl Outline {
    /// Answers the element's id.
    fn add(&mut self, tag: &BytesStart) -> Option<String> {
        let (mut id, mut references) = (None, Vec::new());
        for attribute in tag.attributes().with_checks(false).flatten() {
            match (attribute.key.local_name().as_ref(), &*attribute.value) {
                ("id", value) => id = Some(value.into()),
                ("href", value) => references.extend(value.strip_prefix('#').map(String::from)),
                ("viewBox", value) if self.references.is_empty() => {
                    let numbers: Vec<f64> =
                        value.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
                    self.view_box = numbers.get(2..4).map(DVec2::from_slice);
                }
                (_, value) => references.extend(
                    value.split("url(#").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0.into())),
                ),
            }
        }
        self.references.push(references);
        id
    }

    fn count(&self, elements: Range<usize>, depth: usize, total: &mut usize) -> Result<()> {
        *total += elements.len();
        ensure!(
            depth <= DEEPEST && *total <= MAX_ELEMENTS,
            "its SVG refers to itself, or draws more than {MAX_ELEMENTS} elements"
        );
        let mut spans = self.references[elements].iter().flatten().filter_map(|id| self.spans.get(id));
        spans.try_for_each(|span| self.count(span.clone(), depth + 1, total))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_that_multiply_or_go_round_are_refused() {
        let level = |number: usize| {
            format!("<g id='{}'>{}</g>", number + 1, format!("<use xlink:href='#{number}'/>").repeat(10))
        };
        let nested = |levels: usize| {
            format!(
                "<svg viewBox='0 0 4,3'><rect id='0'/>{}</svg>",
                (0..levels).map(level).collect::<String>()
            )
        };
        assert_eq!(survey(&nested(3)).unwrap(), Some(DVec2::new(4.0, 3.0)));
        assert!(survey(&nested(12)).is_err());
        assert!(survey("<svg><pattern id='a'><rect fill='url(#a)'/></pattern></svg>").is_err());
    }
}
