//! Writes a board's text, formulas and tables as Markdown.

use std::io::{self, Write};
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::reading_order::in_reading_order;
use crate::expression;
use crate::formats::warnings::Warnings;
use crate::geometry::Rect;
use crate::model::{Figure, Item, LinkTarget, Scene, Table};
use crate::text::{CharStyle, ParagraphKind, RichText};

/// Writes each frame or page in turn, and then all the rest. Returns warnings about what has no text.
pub fn write_board(out: &mut impl Write, scene: &Scene) -> io::Result<Vec<String>> {
    let mut warnings = Warnings::default();
    let mut blocks = Vec::new();
    let mut written = FxHashSet::default();
    let slides = scene.slides().into_iter().map(|slide| (Some(slide), scene.contents_of(slide)));
    for (slide, items) in slides.chain([(None, scene.visible_in([Rect::EVERYTHING]))]) {
        blocks
            .extend(slide.filter(|slide| written.insert(slide.id)).and_then(|slide| item_as_markdown(slide)));
        let mut with_text = Vec::new();
        for item in items.into_iter().filter(|item| scene.is_visible(item) && written.insert(item.id)) {
            if !item.text().trim().is_empty() {
                with_text.push(&**item);
            } else if item.stroke().is_some() || item.asset().is_some() {
                warnings.add("left out ink or a picture");
            }
        }
        blocks.extend(in_reading_order(with_text).into_iter().filter_map(item_as_markdown));
    }
    if !blocks.is_empty() {
        writeln!(out, "{}", blocks.join("\n\n"))?;
    }
    Ok(warnings.into_lines())
}

fn item_as_markdown(item: &Item) -> Option<String> {
    let markdown = match item.figure()? {
        _ if item.text().trim().is_empty() => return None,
        Figure::Plot(plot) => {
            let formula = |expression| format!("${}$", expression::equation(&expression));
            Vec::from_iter(
                plot.functions().map(|(source, parsed)| parsed.map_or_else(|_| escape(source), formula)),
            )
            .join(", ")
        }
        Figure::Formula(formula) => {
            let lines: Vec<&str> = formula.tex.lines().filter(|line| !line.trim().is_empty()).collect();
            format!("$$\n{}\n$$", inert_tex(lines.join("\n").as_str().trim().trim_matches('$')))
        }
        Figure::Table(table) => table_as_markdown(table),
        Figure::Frame(frame) => heading(2, escape(&frame.name.text.replace('\n', " "))),
        figure => text_as_markdown(&figure.text_content()?.0.text),
    };
    Some(match item.link().and_then(address) {
        Some(url) => format!("{markdown}\n\n<{url}>"),
        None => markdown,
    })
}

pub fn text_as_markdown(text: &RichText) -> String {
    let paragraphs: Vec<_> = text.paragraphs().collect();
    let mut markdown = String::new();
    let mut previous = None;
    // A list's item can be at most one level below the item before it.
    let mut max_indent = 0;
    for block in paragraphs.chunk_by(|a, b| a.style.shares_code_block(b.style)) {
        let first = &block[0];
        let kind = first.style.kind;
        let range = first.range.start..block[block.len() - 1].range.end;
        if text[range.clone()].trim().is_empty() {
            previous = None;
            continue;
        }
        markdown += match previous.replace(kind) {
            _ if markdown.is_empty() => "",
            Some(ParagraphKind::Body) if kind == ParagraphKind::Body => "  \n",
            Some(before) if before.is_list() && kind.is_list() => "\n",
            _ => "\n\n",
        };
        let indent = usize::from(first.style.indent).min(max_indent);
        max_indent = if kind.is_list() { indent + 1 } else { 0 };
        let margin = "    ".repeat(indent);
        markdown += &match (kind, first.number) {
            (ParagraphKind::Code, _) => {
                let fence = "`".repeat(longest_backticks(&text[range.clone()]).max(2) + 1);
                let language =
                    first.style.language.as_deref().unwrap_or_default().replace(['`', '\n', '\r'], "");
                format!("{fence}{language}\n{}\n{fence}", &text[range])
            }
            (_, Some(number)) => format!("{margin}{number}. {}", inline(text, range)),
            (ParagraphKind::Bullet, _) => format!("{margin}- {}", inline(text, range)),
            _ if let Some(level) = kind.heading_level() => heading(level, inline(text, range)),
            _ => inline(text, range),
        };
    }
    markdown
}

/// Returns the line for a heading whose `title` is already Markdown.
fn heading(level: usize, mut title: String) -> String {
    // A last word of only number signs would be taken for the heading's closing mark.
    let last_word = title.split_whitespace().next_back().unwrap_or_default();
    if !last_word.is_empty() && last_word.bytes().all(|byte| byte == b'#') {
        title.insert(title.trim_end().len() - last_word.len(), '\\');
    }
    format!("{} {title}", "#".repeat(level))
}

/// Markdown's tables must have a header, so the first row is always one.
fn table_as_markdown(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let cell = |text: &RichText| {
        let lines: Vec<String> = text.paragraphs().map(|paragraph| inline(text, paragraph.range)).collect();
        lines.join("<br>").replace('|', "\\|")
    };
    let rows =
        table.cells().iter().map(|row| line(row.iter().map(|each| cell(&each.content.text)).collect()));
    let mut lines: Vec<String> = rows.collect();
    lines.insert(1, line(vec!["---".into(); table.cells()[0].len()]));
    lines.join("\n")
}

/// Returns a range of one paragraph with the marks for its styles.
fn inline(text: &RichText, range: Range<usize>) -> String {
    // Markdown has no colours or sizes, so runs that differ only in those are joined.
    let mut line = RichText::default();
    line.push_from(text, range);
    line.restyle_all(|style| {
        let [bold, italic] = [style.bold, style.italic].map(|flag| flag.filter(|&is_on| is_on));
        *style = CharStyle { bold, italic, color: None, scale: None, font: None, ..style.clone() };
    });
    let mut markdown = String::new();
    for (run, style) in line.runs(0..line.len()) {
        let (spaces, rest) = line[run.clone()].split_at(run.len() - line[run.clone()].trim_start().len());
        let (words, trailing) = rest.split_at(rest.trim_end().len());
        markdown += spaces;
        if !words.is_empty() {
            let neighbours = [markdown.chars().next_back(), line[run.end - trailing.len()..].chars().next()];
            let words = marked(words, style, neighbours);
            // An exclamation mark would make an image of a link that follows it.
            if words.starts_with('[') && markdown.ends_with('!') {
                markdown.insert(markdown.len() - 1, '\\');
            }
            markdown += &words;
        }
        markdown += trailing;
    }
    // Markdown drops the indentation of a line, unless that is written as references to characters.
    let (indent, rest) = markdown.split_at(markdown.len() - markdown.trim_start_matches([' ', '\t']).len());
    indent.replace(' ', "&#32;").replace('\t', "&#9;") + &escape_line_start(rest.trim())
}

/// `neighbours` are the characters before and after the words.
fn marked(words: &str, style: &CharStyle, neighbours: [Option<char>; 2]) -> String {
    let mut markdown = if style.code {
        let ticks = "`".repeat(longest_backticks(words) + 1);
        let pad = if words.contains('`') { " " } else { "" };
        format!("{ticks}{pad}{words}{pad}{ticks}")
    } else if style.math {
        inert_tex(words)
    } else {
        escape(words)
    };
    let marks = [
        (style.underline, "u", None),
        (style.strikethrough, "s", Some("~~")),
        (style.italic.is_some(), "i", Some("*")),
        (style.bold.is_some(), "b", Some("**")),
    ];
    // A mark means nothing between a letter and punctuation, and runs into any mark before it.
    let is_tangled = |edge: Option<char>, neighbour: Option<char>| {
        let is_plain = edge.is_some_and(char::is_alphanumeric) && !style.underline && !style.strikethrough;
        neighbour
            .is_some_and(|neighbour| "*~".contains(neighbour) || (neighbour.is_alphanumeric() && !is_plain))
    };
    let needs_tags = is_tangled(markdown.chars().next(), neighbours[0])
        || is_tangled(markdown.chars().next_back(), neighbours[1]);
    for (_, tag, mark) in marks.into_iter().filter(|(is_on, ..)| *is_on) {
        markdown = match mark.filter(|_| !needs_tags) {
            Some(mark) => format!("{mark}{markdown}{mark}"),
            None => format!("<{tag}>{markdown}</{tag}>"),
        };
    }
    match style.link.as_deref().and_then(address) {
        Some(url) => {
            format!("[{markdown}]({})", url.replace('(', "%28").replace(')', "%29").replace('\\', "%5C"))
        }
        None => markdown,
    }
}

fn address(link: &str) -> Option<String> {
    match LinkTarget::of(link) {
        LinkTarget::Url(url) if url.is_web_or_mail() => Some(url.encoded()),
        _ => None,
    }
}

/// Escapes the characters that could be read as markup.
fn escape(text: &str) -> String {
    // A dollar sign that follows a space cannot close a formula, so prices need no escapes.
    let has_formula = text.match_indices('$').skip(1).any(|(offset, _)| !text[..offset].ends_with(' '));
    let mut escaped = String::new();
    for (offset, character) in text.char_indices() {
        let [before, after] =
            [text[..offset].chars().next_back(), text[offset + character.len_utf8()..].chars().next()];
        let needs_escape = match character {
            '\\' | '`' | '*' | '[' | ']' | '~' | '<' => true,
            '_' => ![before, after].iter().all(|beside| beside.is_some_and(char::is_alphanumeric)),
            '&' => after.is_some_and(|next| next.is_ascii_alphabetic() || next == '#'),
            '$' => has_formula,
            _ => false,
        };
        escaped.extend(needs_escape.then_some('\\').into_iter().chain([character]));
    }
    escaped
}

/// Escapes what would make a heading, a list, a quotation or a table of a line.
fn escape_line_start(line: &str) -> String {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let is_markup = match line.as_bytes()[digits..] {
        [b'.' | b')'] | [b'.' | b')', b' ', ..] => digits > 0,
        [b'#' | b'>' | b'-' | b'+' | b'=' | b':', ..] => digits == 0,
        _ => false,
    };
    if is_markup { format!("{}\\{}", &line[..digits], &line[digits..]) } else { line.into() }
}

/// Adds spaces, which TeX ignores, wherever a reader that knows no formulas would find a tag or a link.
fn inert_tex(tex: &str) -> String {
    let tex = tex.replace("](", "] (");
    let mut inert = String::new();
    let last_close = tex.rfind('>').unwrap_or(0);
    for (offset, character) in tex.char_indices() {
        inert.push(character);
        let begins_line = || offset == 0 || tex[..offset].trim_end_matches(' ').ends_with('\n');
        if character == '<' && (offset < last_close || begins_line()) && !tex[offset + 1..].starts_with(' ') {
            inert.push(' ');
        }
    }
    inert
}

fn longest_backticks(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
