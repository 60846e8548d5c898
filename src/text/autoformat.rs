//! Turns the Markdown that is being typed into styles, and gives Enter, Tab and Backspace their meanings
//! in lists and code. Each change is a step of its own, so Undo brings back what was typed.

use std::ops::Range;

use super::{Buffer, CharStyle, MAX_INDENT, ParagraphKind, ParagraphStyle, RichText, inline_math};

const FENCE: &str = "```";

type SetStyle = fn(&mut CharStyle);

/// The marks that go on each side of styled words. A mark comes before any that is a part of it.
const INLINE_MARKS: [(&str, SetStyle); 5] = [
    ("`", |style| style.code = true),
    ("**", |style| style.bold = Some(true)),
    ("~~", |style| style.strikethrough = true),
    ("*", |style| style.italic = Some(true)),
    ("_", |style| style.italic = Some(true)),
];

/// Applies any Markdown that the character before the caret has just completed.
pub fn after_typing(buffer: &mut Buffer) {
    let caret = buffer.caret();
    let text = buffer.rich_text();
    let start = text.paragraph_range(caret).start;
    let line = text[start..caret].to_owned();
    let paragraph = text.paragraph_style_at(caret).clone();
    let is_in_formula = inline_math::ends_in_formula(&line) || text.style_at(caret.saturating_sub(1)).math;
    if paragraph.is_code() || buffer.typing_style().code || is_in_formula {
        return;
    }
    if let Some(style) = paragraph_style_for(&line).filter(|_| paragraph.kind == ParagraphKind::Body) {
        buffer.rewrite(start..start, |text| {
            text.replace_range(start..caret, &RichText::default());
            text.restyle_paragraphs(start..start, |own| own.clone_from(&style));
        });
    } else if let Some((words, url)) = link_at_end(&line) {
        unwrap(buffer, start + words.start - 1, start + words.start..start + words.end, |style| {
            style.link = Some(url.into())
        });
    } else if let Some((mark, open, set_style)) = emphasis_at_end(&line) {
        unwrap(buffer, start + open, start + open + mark.len()..caret - mark.len(), set_style);
    } else if line.ends_with(' ') {
        link_address_before(buffer, caret - 1);
    }
}

/// Handles Enter. Returns false if the text has no room for another line.
pub fn break_line(buffer: &mut Buffer) -> bool {
    let caret = buffer.selection().start;
    let range = buffer.rich_text().paragraph_range(caret);
    let line = buffer.text()[range.clone()].to_owned();
    let style = buffer.rich_text().paragraph_style_at(caret).clone();
    let language = line.trim().strip_prefix(FENCE).filter(|language| !language.contains(['`', ' ']));
    if let Some(language) = language.filter(|_| buffer.selection() == (range.end..range.end)) {
        let new = if style.is_code() && language.is_empty() {
            ParagraphStyle::default()
        } else {
            ParagraphStyle::code(language)
        };
        buffer.rewrite(range.start..range.start, |text| {
            text.replace_range(range.clone(), &RichText::default());
            text.restyle_paragraphs(range.start..range.start, |own| own.clone_from(&new));
        });
        return true;
    }
    if style.is_code() {
        let before = &line[..caret - range.start];
        return buffer.insert(&format!("\n{}", &before[..before.len() - before.trim_start().len()]));
    }
    if style.kind.is_list() && line.is_empty() {
        return remove_paragraph_style(buffer);
    }
    if buffer.selection().is_empty() {
        link_address_before(buffer, caret);
    }
    let fits = buffer.insert("\n");
    if fits && style.kind.heading_level().is_some() {
        // A heading that is pushed down stays one, and what follows a heading does not.
        let body = if caret == range.start && !line.is_empty() { caret } else { caret + 1 };
        buffer.rewrite(buffer.selection(), |text| {
            text.restyle_paragraphs(body..body, |own| own.kind = ParagraphKind::Body)
        });
    }
    fits
}

/// Handles Backspace at the start of a paragraph that has a style. Returns whether the caret was there.
pub fn remove_paragraph_style(buffer: &mut Buffer) -> bool {
    let caret = buffer.caret();
    let text = buffer.rich_text();
    let style = text.paragraph_style_at(caret);
    let continues_code = caret > 0 && text.paragraph_style_at(caret - 1).shares_code_block(style);
    let applies = buffer.selection().is_empty()
        && caret == text.paragraph_range(caret).start
        && style.kind != ParagraphKind::Body
        && !continues_code;
    if applies {
        buffer.rewrite(caret..caret, |text| {
            text.restyle_paragraphs(caret..caret, |own| match own.indent {
                0 => *own = ParagraphStyle::default(),
                _ => own.indent -= 1,
            });
        });
    }
    applies
}

/// Handles Tab in a list, or on several lines of code. Returns whether it was in either.
pub fn indent(buffer: &mut Buffer) -> bool {
    let has_several_lines = buffer.text()[buffer.selection()].contains('\n');
    change_list_level(buffer, 1) || (has_several_lines && edit_code_lines(buffer, |_| (0, "\t")))
}

/// Handles Shift+Tab. Returns whether it was in a list or in code.
pub fn outdent(buffer: &mut Buffer) -> bool {
    let one_level = |line: &str| line.bytes().take(4).take_while(|&byte| byte == b' ').count();
    change_list_level(buffer, -1)
        || edit_code_lines(buffer, |line| (if line.starts_with('\t') { 1 } else { one_level(line) }, ""))
}

fn change_list_level(buffer: &mut Buffer, change: i8) -> bool {
    let selection = buffer.selection();
    let is_list = buffer.rich_text().paragraph_style_at(selection.start).kind.is_list();
    if is_list {
        buffer.rewrite(selection.clone(), |text| {
            text.restyle_paragraphs(selection, |style| {
                if style.kind.is_list() {
                    style.indent = style.indent.saturating_add_signed(change).min(MAX_INDENT);
                    style.number = None;
                }
            });
        });
    }
    is_list
}

/// Changes the start of each selected line of the code block that the selection begins in. `edit` says how many
/// bytes go, and what takes their place.
fn edit_code_lines(buffer: &mut Buffer, edit: impl Fn(&str) -> (usize, &'static str)) -> bool {
    let selection = buffer.selection();
    let text = buffer.rich_text();
    let style = text.paragraph_style_at(selection.start);
    let last = selection.end.saturating_sub(1).max(selection.start);
    let selected = text
        .paragraphs()
        .skip_while(|line| line.range.end < selection.start)
        .take_while(|line| line.range.start <= last && style.shares_code_block(line.style));
    let Some(lines) = selected.map(|line| line.range).reduce(|all, line| all.start..line.end) else {
        return false;
    };
    let edited = text[lines.clone()].split('\n').map(|line| {
        let (removed, added) = edit(line);
        format!("{added}{}", &line[removed..])
    });
    let edited = RichText::from(edited.collect::<Vec<_>>().join("\n"));
    let caret = (selection.start + edited.len()).saturating_sub(lines.len()).max(lines.start);
    let after = if selection.is_empty() { caret..caret } else { lines.start..lines.start + edited.len() };
    buffer.rewrite(after, |text| text.replace_range(lines, &edited));
    true
}

/// Returns the style that a paragraph asks for by beginning with `start`.
fn paragraph_style_for(start: &str) -> Option<ParagraphStyle> {
    Some(match start.strip_suffix(' ')? {
        "-" | "*" => ParagraphStyle::of(ParagraphKind::Bullet),
        hashes @ ("#" | "##" | "###") => ParagraphStyle::of(ParagraphKind::heading(hashes.len())),
        other => {
            let digits = other
                .strip_suffix('.')
                .filter(|digits| digits.len() <= 3 && digits.bytes().all(|byte| byte.is_ascii_digit()))?;
            let number = Some(digits.parse().ok()?).filter(|&number| number != 1);
            ParagraphStyle { number, ..ParagraphStyle::of(ParagraphKind::Numbered) }
        }
    })
}

/// Returns the mark that closes `line`, the offset of the one that opens it, and the style that they ask for.
fn emphasis_at_end(line: &str) -> Option<(&'static str, usize, SetStyle)> {
    let is_in_code = line.matches('`').count() % 2 == 1;
    INLINE_MARKS.into_iter().filter(|_| !is_in_code).find_map(|(mark, set_style)| {
        let (before, words) = line.strip_suffix(mark)?.rsplit_once(mark)?;
        // A mark in the middle of a word is arithmetic or a name, as in 2*3*4 and snake_case_name.
        let begins_word =
            !before.ends_with(|last: char| last.is_alphanumeric() || mark.contains(last) || last == '\\');
        let hugs_words = !words.is_empty() && words.trim() == words && !words.ends_with(&mark[..1]);
        (begins_word && hugs_words).then_some((mark, before.len(), set_style))
    })
}

/// Returns the words and the address of a `[words](address)` that ends `line`.
fn link_at_end(line: &str) -> Option<(Range<usize>, &str)> {
    let (before, url) = line.strip_suffix(')')?.rsplit_once("](")?;
    let start = before.rfind('[')? + 1;
    let is_whole = url.matches('(').count() == url.matches(')').count();
    (start < before.len() && is_address(url) && is_whole).then_some((start..before.len(), url))
}

/// Replaces what lies between `start` and the caret with just its `words`, in a new style.
fn unwrap(buffer: &mut Buffer, start: usize, words: Range<usize>, set_style: impl Fn(&mut CharStyle)) {
    let caret = buffer.caret();
    let outside = buffer.typing_style();
    let mut styled = RichText::default();
    styled.push_from(buffer.rich_text(), words);
    styled.restyle_all(set_style);
    let end = start + styled.len();
    buffer.rewrite(end..end, |text| text.replace_range(start..caret, &styled));
    buffer.restyle(|style| style.clone_from(&outside));
}

/// Makes a link of the word that ends at `end`, if it is a web address.
fn link_address_before(buffer: &mut Buffer, end: usize) {
    let word = buffer.text()[..end].rsplit([' ', '\n', '\t']).next().unwrap_or_default();
    let address = word.trim_end_matches(['.', ',', ';', ':', '!', '?']).to_owned();
    let start = end - word.len();
    let style = buffer.rich_text().style_at(start);
    if is_address(&address) && style.link.is_none() && !style.code {
        let range = start..start + address.len();
        buffer.rewrite(buffer.selection(), |text| {
            text.restyle(range, |style| style.link = Some(address.as_str().into()))
        });
    }
}

/// Returns whether `text` is a web or mail address and nothing else.
pub fn is_address(text: &str) -> bool {
    let has_scheme = |scheme: &&str| text.strip_prefix(scheme).is_some_and(|rest| !rest.is_empty());
    ["http://", "https://", "mailto:"].iter().any(has_scheme) && !text.contains(char::is_whitespace)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indenting_code_leaves_the_selected_prose_after_it_as_it_is() {
        let code_then_prose = |code: &str| {
            let mut text = RichText::in_paragraphs(code, &ParagraphStyle::code("py"));
            text.push("\nprose", &CharStyle { bold: Some(true), ..CharStyle::default() });
            text
        };
        let mut buffer = Buffer::selecting(code_then_prose("a\nb"));
        assert!(indent(&mut buffer));
        assert_eq!(*buffer.rich_text(), code_then_prose("\ta\n\tb"));
    }
}
