//! Reads the Markdown notes of Obsidian's Excalidraw plugin. The scene is in a code block at the end, and the sections
//! before it have its texts, its links and the names of its images.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::conversions::normalize_line_breaks;
use super::foreign_json::{LenientValue, Object};
use super::vault::{Vault, without_wiki_links};
use super::warnings::Warnings;
use super::{Import, ReadError, data_url, excalidraw, lz_string};
use crate::jobs::Progress;

const MARKER: &str = "excalidraw-plugin:";
const FENCES: [&str; 2] = ["```json", "```compressed-json"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    /// Whatever the user has written above the plugin's own sections.
    #[default]
    Prose,
    Texts,
    Links,
    Files,
    Drawing,
}

/// What the sections say about each element or file, by its id.
#[derive(Default)]
struct Note<'a> {
    texts: FxHashMap<&'a str, String>,
    links: FxHashMap<&'a str, &'a str>,
    files: FxHashMap<&'a str, String>,
    has_prose: bool,
}

/// Returns whether a file that begins with `start` has the plugin's key in its front matter.
pub fn is_note(start: &str) -> bool {
    start.trim_start().starts_with("---") && start.split(['\n', '\r']).any(|line| line.starts_with(MARKER))
}

pub fn read(text: &str, path: &Path, progress: &Progress) -> Result<Import, ReadError> {
    let text = normalize_line_breaks(text);
    let (before, json) = split_at_drawing(&text)?;
    let mut scene: Value = serde_json::from_str(&json).map_err(ReadError::InvalidJson)?;
    let note = Note::parse(before);
    let mut warnings = Warnings::default();
    if note.has_prose {
        warnings.add("left out the note's own text, which is not a part of the drawing");
    }
    let mut vault = Vault::of(path);
    let mut images = FxHashMap::default();
    let elements = scene.get_mut("elements").and_then(Value::as_array_mut).ok_or(ReadError::NoDrawing)?;
    for element in elements.iter_mut().filter(|element| element.is_object() && element["isDeleted"] != true) {
        note.update(element);
        let file = element["fileId"].text().to_owned();
        match note.files.get(&*file).map(|source| source.trim()) {
            Some(formula)
                if let Some(tex) = formula.strip_prefix("$$").and_then(|rest| rest.strip_suffix("$$")) =>
            {
                element["customData"] = json!({"latex": tex.trim()});
            }
            Some(link) if let Some(name) = wiki_target(link) => {
                images.entry(file).or_insert_with(|| vault.image(name, &mut warnings));
            }
            Some(url) => {
                images.entry(file).or_insert_with(|| data_url::image(url, &mut warnings));
            }
            None => {}
        }
    }
    let json = scene.to_string();
    let document = Object::parse(&json).map_err(ReadError::InvalidJson)?;
    let mut import = excalidraw::read(&document, images, progress)?;
    import.warnings.extend(warnings.into_lines());
    Ok(Import { format: "obsidian", ..import })
}

/// Returns the text before the drawing's code block, and the scene's JSON.
fn split_at_drawing(text: &str) -> Result<(&str, String), ReadError> {
    let start = FENCES
        .iter()
        .filter_map(|fence| text.rfind(&format!("\n{fence}")))
        .max()
        .ok_or(ReadError::NoDrawing)?;
    let (fence, rest) = text[start + 1..].split_once('\n').ok_or(ReadError::Truncated)?;
    let (block, _) = rest.split_once("\n```").ok_or(ReadError::Truncated)?;
    Ok((&text[..start], if fence.trim() == FENCES[1] { lz_string::unpack(block)? } else { block.into() }))
}

/// Returns the file that a link such as `[[photo.png|300]]` names.
fn wiki_target(link: &str) -> Option<&str> {
    link.trim_start_matches('!').strip_prefix("[[")?.split(['|', '#', ']']).next()
}

impl<'a> Note<'a> {
    fn parse(text: &'a str) -> Self {
        let mut note = Self::default();
        let mut section = Section::Prose;
        let mut pending = String::new();
        let mut last_file = "";
        for line in text.splitn(3, "---").last().unwrap_or_default().lines() {
            let heading =
                line.strip_prefix('#').map(|heading| heading.trim_start_matches('#').trim().to_lowercase());
            let entry = line.split_once(": ").filter(|(id, _)| {
                !id.is_empty()
                    && id.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
            });
            match (heading.as_deref(), section) {
                (Some("excalidraw data" | "text elements"), _) => section = Section::Texts,
                (Some("element links"), _) => section = Section::Links,
                (Some("embedded files"), _) => section = Section::Files,
                (Some("drawing"), _) => section = Section::Drawing,
                _ if line.trim() == "%%" => {}
                (_, Section::Prose) => {
                    note.has_prose |=
                        !line.trim().is_empty() && !line.starts_with("==⚠") && line.trim() != "#"
                }
                (_, Section::Texts) => {
                    match line.trim_end().rsplit_once(" ^").filter(|(_, id)| !id.contains(' ')) {
                        Some((last_line, id)) => drop(note.texts.insert(
                            id,
                            (std::mem::take(&mut pending) + last_line).trim_start_matches('\n').into(),
                        )),
                        None => pending.extend([line, "\n"]),
                    }
                }
                (_, Section::Links) => note.links.extend(entry),
                (_, Section::Files) if let Some((id, source)) = entry => {
                    last_file = id;
                    note.files.insert(id, source.into());
                }
                // A formula may have several lines.
                (_, Section::Files) => note.files.entry(last_file).or_default().extend(["\n", line]),
                (_, Section::Drawing) => {}
            }
        }
        note
    }

    /// The Markdown overrides the scene, since Obsidian and its user edit that directly.
    fn update(&self, element: &mut Value) {
        let id = element["id"].text().to_owned();
        if let Some(link) = self.links.get(&*id) {
            element["link"] = link.trim().into();
        }
        let saved = ["rawText", "originalText", "text"].map(|key| element[key].text().trim());
        if let Some(text) =
            self.texts.get(&*id).filter(|text| element["type"] == "text" && !saved.contains(&text.trim()))
        {
            for key in ["text", "originalText"] {
                element[key] = without_wiki_links(text).into();
            }
            // A text with no width is measured afresh.
            element["width"] = 0.into();
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::formats::tests::{
        Container, EXCALIDRAW, error_message, figure, imported, kinds, opened, read_with_files,
    };
    use crate::model::testing::flag_png;

    fn note(sections: &str, fence: &str, block: &str) -> Vec<u8> {
        format!("---\n\nexcalidraw-plugin: parsed\n\n---\n# Excalidraw Data\n{sections}\n%%\n## Drawing\n```{fence}\n{block}\n```\n%%").into()
    }

    /// A scene in a note, plain and compressed.
    pub const NOTES: [Container; 2] = [
        |scene| note("", "json", &String::from_utf8_lossy(scene)),
        |scene| {
            let digits = lz_str::compress_to_base64(&*String::from_utf8_lossy(scene));
            let lines = Vec::from_iter(digits.as_bytes().chunks(256).map(String::from_utf8_lossy));
            note("", "compressed-json", &lines.join("\n\n"))
        },
    ];

    #[test]
    fn a_note_gives_its_scene_whether_compressed_or_not() {
        let (wanted, _) = imported(EXCALIDRAW);
        for note in NOTES {
            let note = String::from_utf8(note(EXCALIDRAW.as_bytes())).unwrap();
            assert_eq!(imported(&note).0.items(), wanted.items());
            for line_break in ["\r\n", "\r"] {
                assert_eq!(imported(note.replace('\n', line_break)).0.items(), wanted.items());
            }
            assert!(error_message(&note[..note.len() - 20]).contains("cut short"));
        }
    }

    #[test]
    fn the_sections_supply_texts_formulas_and_images() {
        let image = |file: &str| json!({"type": "image", "width": 80, "height": 40, "fileId": file});
        let elements =
            json!([{"type": "text", "id": "t1", "text": "old"}, image("f1"), image("f2"), image("f3")]);
        let sections = "## Text Elements\nSee\n[[Notes|my notes]] ^t1\n\n## Embedded Files\nf1: $$\\frac{a}\n{b}$$\n\nf2: [[flag.png|200]]\n\nf3: [[lost.png]]\n";
        let note = note(sections, "json", &json!({"type": "excalidraw", "elements": elements}).to_string());
        let (scene, warnings) = opened(read_with_files(note, &[("flag.png", &flag_png(8, 4))]).unwrap());
        let [text, formula, found, lost] = scene.items()[..] else { panic!("{}", kinds(&scene)) };
        assert_eq!((text.text(), &figure!(Formula, formula).tex[..]), ("See\nmy notes", "\\frac{a}\n{b}"));
        assert!(found.asset().is_some() && lost.asset().is_none());
        assert!(matches!(&warnings[..], [warning] if warning.contains("lost.png")), "{warnings:?}");
    }
}
