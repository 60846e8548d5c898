//! Finds the formulas that are written between dollar signs in a text.

use std::ops::Range;

use super::{CharStyle, MathStyle, RichText};

/// Returns the range of each `$…$` and `$$…$$` in one paragraph, with its dollar signs.
///
/// Prices stay text, by Pandoc's rule: a single dollar sign must touch the formula on its inner side, and
/// no digit may follow the closing one.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let signs = dollar_signs(text);
    let mut formulas = Vec::new();
    let mut rest = &signs[..];
    loop {
        rest = match *rest {
            [open, second, close, last, ref after @ ..]
                if second == open + 1 && close > second + 1 && last == close + 1 =>
            {
                formulas.push(open..last + 1);
                after
            }
            // A formula that has been opened with two signs is not closed by one.
            [open, second, ref after @ ..] if second == open + 1 => after,
            [open, close, ref after @ ..] if is_formula(&text[open + 1..close], &text[close + 1..]) => {
                formulas.push(open..close + 1);
                after
            }
            [_, ref after @ ..] => after,
            [] => return formulas,
        };
    }
}

/// Returns whether `text` ends inside a formula whose closing dollar sign is still to be typed.
pub fn ends_in_formula(text: &str) -> bool {
    let rest = &text[find(text).last().map_or(0, |formula| formula.end)..];
    let after_sign = dollar_signs(rest).last().map(|sign| &rest[sign + 1..]);
    after_sign
        .is_some_and(|tex| tex.starts_with(|first: char| !first.is_whitespace() && !first.is_ascii_digit()))
}

/// Returns the source of a formula that `find` has found, and the style that its dollar signs ask for.
pub fn source(formula: &str) -> (&str, MathStyle) {
    let (signs, style) =
        if formula.starts_with("$$") { (2, MathStyle::Display) } else { (1, MathStyle::Inline) };
    (&formula[signs..formula.len() - signs], style)
}

/// Marks the formulas in each paragraph that has a part of `range`, and unmarks what is no longer one.
/// Dollar signs in code are never formulas.
pub fn mark(text: &mut RichText, range: Range<usize>) {
    if !text.contains('$') && text.spans().iter().all(|span| !span.style.math) {
        return;
    }
    let mut marked = RichText::default();
    for (index, paragraph) in text.paragraphs().enumerate() {
        let mut line = RichText::default();
        line.push_from(text, paragraph.range.clone());
        if paragraph.range.start <= range.end && range.start <= paragraph.range.end {
            let formulas = if paragraph.style.is_code() { Vec::new() } else { find(&without_code(&line)) };
            line = with_marks(&line, formulas);
        }
        marked.push(if index == 0 { "" } else { "\n" }, CharStyle::PLAIN);
        marked.set_last_paragraph_style(paragraph.style.clone());
        marked.push_from(&line, 0..line.len());
    }
    *text = marked;
}

/// Returns a paragraph in which exactly `formulas` are marked.
fn with_marks(line: &RichText, formulas: Vec<Range<usize>>) -> RichText {
    let edges: Vec<usize> = formulas.into_iter().flat_map(|formula| [formula.start, formula.end]).collect();
    let mut marked = RichText::default();
    let mut start = 0;
    for (index, end) in edges.into_iter().chain([line.len()]).enumerate() {
        for (run, style) in line.runs(start..end) {
            marked.push(&line[run], &CharStyle { math: index % 2 == 1, ..style.clone() });
        }
        start = end;
    }
    marked
}

/// Returns the text with a space in place of each dollar sign that is in code.
fn without_code(line: &RichText) -> String {
    let runs = line.runs(0..line.len());
    runs.map(|(run, style)| if style.code { line[run].replace('$', " ") } else { line[run].into() }).collect()
}

fn is_formula(inside: &str, after: &str) -> bool {
    inside.trim().len() == inside.len() && !continues_price_or_variable(after)
}

/// Returns whether the text after a dollar sign makes a price of it, or a shell variable such as `$HOME`.
pub fn continues_price_or_variable(after: &str) -> bool {
    matches!(
        after.as_bytes(),
        [b'0'..=b'9', ..] | [b'A'..=b'Z', b'A'..=b'Z' | b'_', ..] | [b'{', b'A'..=b'Z', ..]
    )
}

/// Returns the offsets of the dollar signs that no backslash escapes.
fn dollar_signs(text: &str) -> Vec<usize> {
    let mut is_escaped = false;
    let is_sign = |&(_, byte): &(usize, u8)| {
        let is_sign = byte == b'$' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_sign
    };
    text.bytes().enumerate().filter(is_sign).map(|(offset, _)| offset).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_told_from_prices() {
        let cases: [(&str, &[&str]); 11] = [
            ("$5 and $10", &[]),
            ("from $5-$10", &[]),
            ("5$ and 10$", &[]),
            ("$5 for $x^2$", &["$x^2$"]),
            ("the $n$th of $a$$b$", &["$n$", "$a$", "$b$"]),
            ("$$ \\sum x $$ and $y$", &["$$ \\sum x $$", "$y$"]),
            ("$$x$", &[]),
            ("\\$a\\$ $\\$3$", &["$\\$3$"]),
            ("$$$$", &[]),
            ("$HOME/$USER", &[]),
            ("é$é$é", &["$é$"]),
        ];
        for (text, expected) in cases {
            assert_eq!(
                find(text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(),
                expected,
                "{text}"
            );
        }
    }
}
