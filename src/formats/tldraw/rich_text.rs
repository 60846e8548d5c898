//! Converts a Tiptap document, which is how tldraw holds styled text.

use serde_json::Value;

use crate::formats::foreign_json::LenientValue;
use crate::formats::warnings::Warnings;
use crate::text::{CharStyle, MAX_INDENT, ParagraphKind, ParagraphStyle, RichText};

pub fn read(document: &Value, warnings: &mut Warnings) -> RichText {
    let mut reader = Reader { text: RichText::default(), has_paragraph: false, warnings };
    reader.add(document, ParagraphStyle::PLAIN);
    reader.text
}

struct Reader<'a> {
    text: RichText,
    has_paragraph: bool,
    warnings: &'a mut Warnings,
}

impl Reader<'_> {
    fn add(&mut self, node: &Value, outer: &ParagraphStyle) {
        let attributes = &node["attrs"];
        let list = |kind| ParagraphStyle {
            indent: if outer.kind.is_list() { (outer.indent + 1).min(MAX_INDENT) } else { 0 },
            ..ParagraphStyle::of(kind)
        };
        let kind = node["type"].text();
        let style = match kind {
            "bulletList" => list(ParagraphKind::Bullet),
            "orderedList" => list(ParagraphKind::Numbered),
            "heading" => ParagraphStyle::of(ParagraphKind::heading(
                attributes["level"].whole_number().unwrap_or(1).clamp(1, 6) as usize,
            )),
            "codeBlock" => ParagraphStyle::code(attributes["language"].text()),
            _ => outer.clone(),
        };
        match kind {
            "paragraph" | "heading" | "codeBlock" => self.begin_paragraph(&style),
            "hardBreak" => {
                self.begin_paragraph(if style.kind.is_list() { ParagraphStyle::PLAIN } else { &style })
            }
            "text" => {
                let marks = self.style_of(node["marks"].list());
                for (number, line) in node["text"].text().split('\n').enumerate() {
                    if number > 0 {
                        self.begin_paragraph(&style);
                    }
                    self.text.push(line, &marks);
                }
            }
            _ => {}
        }
        for child in node["content"].list() {
            self.add(child, &style);
        }
    }

    fn begin_paragraph(&mut self, style: &ParagraphStyle) {
        if std::mem::replace(&mut self.has_paragraph, true) {
            self.text.push("\n", CharStyle::PLAIN);
        }
        self.text.set_last_paragraph_style(style.clone());
    }

    fn style_of(&mut self, marks: &[Value]) -> CharStyle {
        let mut style = CharStyle::default();
        for mark in marks {
            match mark["type"].text() {
                "bold" => style.bold = Some(true),
                "italic" => style.italic = Some(true),
                "underline" => style.underline = true,
                "strike" => style.strikethrough = true,
                "code" => style.code = true,
                "link" => style.link = mark["attrs"]["href"].as_str().map(Into::into),
                other => self.warnings.add(format!("left out the style \"{other:.40}\" of a part of a text")),
            }
        }
        style
    }
}
