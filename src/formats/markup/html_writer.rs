//! Writes styled text and tables as the HTML that word processors and spreadsheets paste.

use std::fmt::Write;
use std::ops::Range;

use quick_xml::escape::escape;

use super::tsv::looks_like_formula;
use crate::model::{LinkTarget, Table};
use crate::text::{ParagraphKind, RichText};

pub fn write_text(text: &RichText) -> String {
    let paragraphs: Vec<_> = text.paragraphs().collect();
    let mut html = String::new();
    let mut open_lists: Vec<&str> = Vec::new();
    for block in paragraphs.chunk_by(|a, b| a.style.shares_code_block(b.style)) {
        let first = &block[0];
        let kind = first.style.kind;
        let range = first.range.start..block[block.len() - 1].range.end;
        let list = if kind == ParagraphKind::Numbered { "ol" } else { "ul" };
        let depth = if kind.is_list() { usize::from(first.style.indent) + 1 } else { 0 };
        while open_lists.len() > depth
            || (open_lists.len() == depth && open_lists.last().is_some_and(|open| *open != list))
        {
            html += &format!("</{}>", open_lists.pop().unwrap_or_default());
        }
        while open_lists.len() < depth {
            html += &first.number.map_or("<ul>".into(), |number| format!("<ol start=\"{number}\">"));
            open_lists.push(list);
        }
        html += &match kind {
            ParagraphKind::Code => format!("<pre>{}</pre>", escape(&text[range])),
            _ if kind.is_list() => format!("<li>{}</li>", inline(text, range)),
            _ if let Some(level) = kind.heading_level() => {
                format!("<h{level}>{}</h{level}>", inline(text, range))
            }
            _ if paragraphs.len() == 1 => inline(text, range),
            _ if range.is_empty() => "<div><br></div>".into(),
            _ => format!("<div>{}</div>", inline(text, range)),
        };
    }
    html.extend(open_lists.into_iter().rev().map(|list| format!("</{list}>")));
    html
}

pub fn write_table(table: &Table) -> String {
    let mut html = String::from("<table>");
    for (index, row) in table.cells().iter().enumerate() {
        let tag = if index == 0 && table.has_header() { "th" } else { "td" };
        html += "<tr>";
        for cell in row {
            let text = &cell.content.text;
            let mut style =
                cell.fill.map_or_else(String::new, |fill| format!("background-color:{};", fill.opaque()));
            let mut attributes = String::new();
            if looks_like_formula(text) {
                // Excel, LibreOffice and Google Sheets each have their own way to say that a cell is text.
                style += r"mso-number-format:'\@';";
                let value = serde_json::json!({"1": 2, "2": text.as_str()}).to_string();
                attributes = format!(r#" sdnum="1033;0;@" data-sheets-value="{}""#, escape(&value));
            }
            let lines: Vec<String> =
                text.paragraphs().map(|paragraph| inline(text, paragraph.range)).collect();
            // Writing to a string cannot fail.
            let _ = write!(html, r#"<{tag} style="{style}"{attributes}>{}</{tag}>"#, lines.join("<br>"));
        }
        html += "</tr>";
    }
    html + "</table>"
}

fn inline(text: &RichText, range: Range<usize>) -> String {
    let mut html = String::new();
    for (run, style) in text.runs(range) {
        let mut words = escape(&text[run]).into_owned();
        let tags = [
            (style.code, "code"),
            (style.strikethrough, "s"),
            (style.underline, "u"),
            (style.italic == Some(true), "i"),
            (style.bold == Some(true), "b"),
        ];
        for (_, tag) in tags.into_iter().filter(|(is_on, _)| *is_on) {
            words = format!("<{tag}>{words}</{tag}>");
        }
        if let Some(color) = style.color {
            words = format!(r#"<span style="color:{}">{words}</span>"#, color.opaque());
        }
        if style.scale.is_some() {
            words = format!(r#"<span style="font-size:{:.0}%">{words}</span>"#, 100.0 * style.size_factor());
        }
        if let Some(LinkTarget::Url(url)) = style.link.as_deref().map(LinkTarget::of)
            && url.is_web_or_mail()
        {
            words = format!(r#"<a href="{}">{words}</a>"#, escape(url.encoded()));
        }
        html += &words;
    }
    html
}
