//! Checks an SVG's nesting and size before it is parsed, since the parser recurses and expands each reference.

use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

use crate::media::MediaError;

/// The deepest nesting of elements, and the longest chain of references between them.
const MAX_DEPTH: usize = 200;
/// The most elements, counting each again whenever it is referred to. A few lines can ask for billions.
const MAX_ELEMENTS: usize = 1_000_000;

#[derive(Default)]
struct Structure {
    /// The ids that each element refers to, in the order of the text.
    references: Vec<Vec<String>>,
    /// For each id, the range of elements that make up the element with that id.
    spans: FxHashMap<String, Range<usize>>,
}

pub fn check(text: &str) -> Result<(), MediaError> {
    let mut xml = quick_xml::Reader::from_str(text);
    let mut structure = Structure::default();
    let mut open = Vec::new();
    xml.config_mut().expand_empty_elements = true;
    loop {
        match xml.read_event().map_err(MediaError::SvgSyntax)? {
            Event::Start(tag) => {
                open.push((structure.references.len(), structure.add(&tag)));
                if open.len() > MAX_DEPTH {
                    return Err(MediaError::SvgTooDeep { max_depth: MAX_DEPTH });
                }
            }
            Event::End(_) => {
                if let Some((first, Some(id))) = open.pop() {
                    structure.spans.insert(id, first..structure.references.len());
                }
            }
            Event::Eof => break,
            _ => {}
        }
    }
    structure.count(0..structure.references.len(), 0, &mut 0)
}

impl Structure {
    /// Records an element, and returns its id.
    fn add(&mut self, tag: &BytesStart) -> Option<String> {
        let mut id = None;
        let mut references = Vec::new();
        // A hyperlink or an animation names an element without drawing it.
        let draws_href = !matches!(
            tag.local_name().as_ref(),
            "a" | "animate" | "animateMotion" | "animateTransform" | "set"
        );
        for attribute in tag.attributes().with_checks(false).flatten() {
            match (attribute.key.local_name().as_ref(), &*attribute.value) {
                ("id", value) => id = Some(value.into()),
                ("href", _) if !draws_href => {}
                ("href", value) => references.extend(value.strip_prefix('#').map(String::from)),
                (_, value) => references.extend(
                    value.split("url(#").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0.into())),
                ),
            }
        }
        self.references.push(references);
        id
    }

    /// Counts `elements` and everything that they refer to in `total`, and fails past either limit.
    fn count(&self, elements: Range<usize>, depth: usize, total: &mut usize) -> Result<(), MediaError> {
        *total += elements.len();
        if depth > MAX_DEPTH || *total > MAX_ELEMENTS {
            return Err(MediaError::SvgTooComplex { max_elements: MAX_ELEMENTS });
        }
        for span in self.references[elements].iter().flatten().filter_map(|id| self.spans.get(id)) {
            self.count(span.clone(), depth + 1, total)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exponential_and_cyclic_references_are_refused() {
        let level = |number: usize| {
            format!("<g id='{}'>{}</g>", number + 1, format!("<use xlink:href='#{number}'/>").repeat(10))
        };
        let nested = |levels: usize| {
            format!(
                "<svg viewBox='0 0 4,3'><rect id='0'/>{}</svg>",
                (0..levels).map(level).collect::<String>()
            )
        };
        assert!(check(&nested(3)).is_ok());
        let cycle = "<svg><pattern id='a'><rect fill='url(#a)'/></pattern></svg>";
        for svg in [&nested(12), cycle] {
            assert!(matches!(check(svg), Err(MediaError::SvgTooComplex { .. })));
        }
    }

    #[test]
    fn hyperlinks_and_animations_make_no_cycle() {
        let svg = "<svg id='top'><a href='#top'><rect id='box'><set xlink:href='#box'/></rect></a></svg>";
        assert!(check(svg).is_ok());
    }
}
