//! Reads Markdown, with GitHub's tables and strike-through, and formulas between dollar signs.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::lists::OpenLists;
use super::parts::{CellSpan, Part, PartsBuilder};
use crate::text::{CharStyle, ParagraphKind, ParagraphStyle, inline_math};

const STYLE_TAGS: [&str; 4] = ["b", "i", "u", "s"];
const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH);

/// Unlike in a web page, each line break stays one.
pub fn read(markdown: &str) -> Vec<Part> {
    let last_closed = STYLE_TAGS.map(|name| markdown.rfind(&format!("</{name}>")));
    let mut reader = Reader::default();
    for (event, range) in Parser::new_ext(markdown, OPTIONS).into_offset_iter() {
        let is_price = inline_math::continues_price_or_variable(&markdown[range.end..]);
        match event {
            // These are two prices, as in "$5-$10".
            Event::InlineMath(_) if is_price => reader.push(&markdown[range], |_| {}),
            // A tag that is never closed was not meant as one.
            Event::InlineHtml(tag)
                if STYLE_TAGS
                    .iter()
                    .zip(last_closed)
                    .any(|(name, end)| *tag == format!("<{name}>") && end < Some(range.end)) =>
            {
                reader.push(&tag, |_| {})
            }
            event => reader.handle(event),
        }
    }
    reader.builder.finish()
}

/// Puts dollar signs in place of LaTeX's `\(…\)` and `\[…\]`, whose backslashes Markdown would drop.
pub fn with_dollar_signs(markdown: &str) -> String {
    let is_code = |(event, _): &(Event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code = Parser::new_ext(markdown, OPTIONS).into_offset_iter().filter(is_code).map(|(_, range)| range);
    let mut result = String::new();
    let mut done = 0;
    for range in code.chain(std::iter::once(markdown.len()..markdown.len())) {
        let prose = replace_delimiters(&markdown[done..range.start], [r"\(", r"\)"], "$", |_| true);
        // Brackets are also escaped so that they do not make a link.
        result += &replace_delimiters(&prose, [r"\[", r"\]"], "$$", |tex| tex.contains(['\\', '^', '=']));
        done = range.end;
        result += &markdown[range];
    }
    result
}

fn replace_delimiters(text: &str, [open, close]: [&str; 2], signs: &str, is_tex: fn(&str) -> bool) -> String {
    let mut pieces = text.split(open);
    let mut result = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.split_once(close).filter(|(tex, _)| is_tex(tex)) {
            Some((tex, after)) => result.extend([signs, tex.trim(), signs, after]),
            None => result.extend([open, piece]),
        }
    }
    result
}

/// Returns whether text that is pasted was written as Markdown. Source code and arithmetic often parse as
/// Markdown too, and would lose their indentation, underscores or asterisks.
pub fn is_markdown(text: &str) -> bool {
    if text.starts_with("#!") {
        return false;
    }
    let mut has_markup = false;
    let mut list_depth = 0;
    for (event, range) in Parser::new_ext(text, OPTIONS).into_offset_iter() {
        let is_in_word = text[..range.start].ends_with(|last: char| last.is_alphanumeric() || last == '.')
            || text[range.end..].starts_with(|next: char| next.is_alphanumeric() || next == '(');
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => return false,
            Event::SoftBreak if list_depth == 0 && text[range.end..].starts_with([' ', '\t']) => {
                return false;
            }
            Event::Start(Tag::Strong | Tag::Emphasis | Tag::Strikethrough) => has_markup |= !is_in_word,
            Event::Start(Tag::List(_)) => {
                list_depth += 1;
                has_markup = true;
            }
            Event::End(TagEnd::List(_)) => list_depth -= 1,
            Event::Start(Tag::Link { .. }) => has_markup |= !is_in_word,
            Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Table(_))
            | Event::Code(_)
            | Event::DisplayMath(_) => {
                has_markup = true;
            }
            _ => {}
        }
    }
    has_markup
}

#[derive(Default)]
struct Reader {
    builder: PartsBuilder,
    /// The style inside each open span, outermost first.
    styles: Vec<CharStyle>,
    /// The styles that HTML tags have switched on.
    tagged: CharStyle,
    lists: OpenLists,
}

impl Reader {
    fn handle(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.begin(tag),
            Event::End(tag) => self.end(tag),
            Event::Code(code) => self.push(&code, |style| style.code = true),
            Event::InlineMath(tex) => {
                self.push(&format!("${}$", tex.replace('\n', " ")), |style| style.math = true)
            }
            Event::DisplayMath(tex) => {
                self.push(&format!("$${}$$", tex.replace('\n', " ")), |style| style.math = true)
            }
            Event::InlineHtml(tag) if self.switch_style(&tag) => {}
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => {
                self.builder.break_line()
            }
            Event::Text(text)
            | Event::Html(text)
            | Event::InlineHtml(text)
            | Event::FootnoteReference(text) => {
                self.push(&text, |_| {});
            }
            Event::SoftBreak if !self.lists.is_empty() => self.push(" ", |_| {}),
            Event::SoftBreak | Event::HardBreak => self.builder.break_line(),
            Event::Rule => self.builder.leave_gap(),
            Event::TaskListMarker(is_done) => self.push(if is_done { "☑ " } else { "☐ " }, |_| {}),
        }
    }

    fn begin(&mut self, tag: Tag) {
        let mut style = self.styles.last().cloned().unwrap_or_default();
        match tag {
            Tag::Emphasis | Tag::BlockQuote(_) => style.italic = Some(true),
            Tag::Strong => style.bold = Some(true),
            Tag::Strikethrough => style.strikethrough = true,
            Tag::Link { dest_url, link_type: pulldown_cmark::LinkType::Email, .. } => {
                style.link = Some(format!("mailto:{dest_url}").into());
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => style.link = Some((*dest_url).into()),
            Tag::Paragraph | Tag::HtmlBlock => {
                if self.lists.is_empty() {
                    self.builder.leave_gap();
                }
                self.builder.begin_paragraph(ParagraphStyle::default());
            }
            Tag::Heading { level, .. } => {
                self.builder.begin_paragraph(ParagraphStyle::of(ParagraphKind::heading(level as usize)))
            }
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { info } else { "" };
                self.builder
                    .begin_paragraph(ParagraphStyle::code(info.split([' ', ',']).next().unwrap_or_default()));
            }
            Tag::List(None) => self.lists.begin(ParagraphKind::Bullet, None),
            Tag::List(Some(start)) => self.lists.begin(ParagraphKind::Numbered, start.try_into().ok()),
            Tag::Item if let Some(style) = self.lists.next_item() => self.builder.begin_paragraph(style),
            Tag::Table(_) => self.builder.begin_table(),
            Tag::TableHead | Tag::TableRow => self.builder.begin_row(),
            _ => {}
        }
        self.styles.push(style);
    }

    fn end(&mut self, tag: TagEnd) {
        self.styles.pop();
        match tag {
            TagEnd::List(_) => self.lists.end(),
            TagEnd::Item => self.builder.end_paragraph(),
            // The first row of a Markdown table is always its header.
            TagEnd::TableCell => self.builder.end_cell(true, None, CellSpan { rows: 1, columns: 1 }),
            TagEnd::Table => self.builder.end_table(),
            _ => {}
        }
    }

    /// Switches a style on or off, and returns whether `tag` is one that does so.
    fn switch_style(&mut self, tag: &str) -> bool {
        let is_on = !tag.starts_with("</");
        match tag.trim_matches(['<', '/', '>']) {
            "b" => self.tagged.bold = is_on.then_some(true),
            "i" => self.tagged.italic = is_on.then_some(true),
            "u" => self.tagged.underline = is_on,
            "s" => self.tagged.strikethrough = is_on,
            _ => return false,
        }
        true
    }

    fn push(&mut self, text: &str, adjust: impl FnOnce(&mut CharStyle)) {
        let mut style = self.styles.last().cloned().unwrap_or_default();
        style.bold = style.bold.or(self.tagged.bold);
        style.italic = style.italic.or(self.tagged.italic);
        style.underline |= self.tagged.underline;
        style.strikethrough |= self.tagged.strikethrough;
        adjust(&mut style);
        self.builder.push(text, &style);
    }
}
