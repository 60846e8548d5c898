//! What goes on the clipboard, as plain text and as HTML, and what is made of it when it is pasted.

use std::borrow::Cow;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::parts::{Part, into_text};
use super::{html_reader, html_writer, markdown_reader, tsv};
use crate::formats::json;
use crate::model::Table;
use crate::text::{CharStyle, RichText, autoformat, inline_math, without_control_characters};

/// The HTML that Inkfield copies has its own JSON in one of these attributes, so that it pastes back exactly.
const ITEMS_ATTRIBUTE: &str = "data-inkfield-items";
const TEXT_ATTRIBUTE: &str = "data-inkfield-text";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clipping {
    pub text: String,
    pub html: Option<String>,
}

impl Clipping {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), html: None }
    }

    /// Makes a clipping of HTML that came with no plain text.
    pub fn of_html(html: String) -> Self {
        let text = into_text(html_reader::read(&html).unwrap_or_default());
        Self { text: text.to_string(), html: Some(html) }
    }

    pub fn of_text(text: &RichText) -> Self {
        let json = serde_json::to_string(text).unwrap_or_default();
        Self {
            text: text.to_string(),
            html: Some(embed(TEXT_ATTRIBUTE, &json, &html_writer::write_text(text))),
        }
    }

    /// `json` is the table's item, as a JSON board.
    pub fn of_table(table: &Table, json: &str) -> Self {
        Self {
            text: tsv::write(table),
            html: Some(embed(ITEMS_ATTRIBUTE, json, &html_writer::write_table(table))),
        }
    }

    /// `json` is the texts' items, as a JSON board.
    pub fn of_texts(texts: Vec<RichText>, json: &str) -> Self {
        let text = into_text(texts.into_iter().map(Part::Text).collect());
        Self {
            text: text.to_string(),
            html: Some(embed(ITEMS_ATTRIBUTE, json, &html_writer::write_text(&text))),
        }
    }

    /// Returns the styled texts and the tables that it holds.
    pub fn parts(&self) -> Vec<Part> {
        let own =
            || serde_json::from_str(&self.embedded(TEXT_ATTRIBUTE)?).ok().map(|text| vec![Part::Text(text)]);
        // HTML that has no styles may be the source of a Markdown document.
        let has_styles =
            |parts: &Vec<Part>| parts.iter().any(|part| !matches!(part, Part::Text(text) if text.is_plain()));
        let from_html = || html_reader::read(self.html.as_ref()?).filter(has_styles);
        own().or_else(from_html).unwrap_or_else(|| parts_of_text(&self.text))
    }

    /// Returns the JSON board that it is, or that came with it, if Inkfield copied items.
    pub fn items(&self) -> Option<Cow<'_, str>> {
        let own_text = || json::starts_like_board(self.text.as_bytes()).then_some(self.text.as_str().into());
        self.embedded(ITEMS_ATTRIBUTE).map(Cow::Owned).or_else(own_text)
    }

    fn embedded(&self, attribute: &str) -> Option<String> {
        let (_, rest) = self.html.as_ref()?.split_once(&format!("{attribute}=\""))?;
        String::from_utf8(BASE64_STANDARD.decode(rest.split_once('"')?.0).ok()?).ok()
    }
}

fn embed(attribute: &str, json: &str, html: &str) -> String {
    format!(r#"<meta charset="utf-8"><span {attribute}="{}"></span>{html}"#, BASE64_STANDARD.encode(json))
}

fn parts_of_text(text: &str) -> Vec<Part> {
    let text = without_control_characters(text.trim_start_matches('\u{feff}'));
    if let Some(table) = tsv::read(&text) {
        return vec![Part::Table(table)];
    }
    if markdown_reader::is_markdown(&text) {
        return markdown_reader::read(&markdown_reader::with_dollar_signs(&text));
    }
    let link = autoformat::is_address(text.trim()).then(|| text.trim().into());
    let mut rich = RichText::styled(&text, &CharStyle { link, ..CharStyle::default() });
    inline_math::mark(&mut rich, 0..text.len());
    vec![Part::Text(rich)]
}
