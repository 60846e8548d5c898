//! Tests of what every reader and writer must do, and helpers that their own tests share.

use std::error::Error;
use std::fs;
use std::io::Write;

use glam::{DVec2, dvec2};
use proptest::prelude::*;

use super::error::LimitError;
use super::export::ExportError;
use super::{Import, ReadError, excalidraw, is_plain_image, read, read_clipboard, xournal};
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::model::testing::{flag_png, random_board};
use crate::model::{Id, Item, ItemKind, Page, Scene};
use crate::testing::seeded;

pub const EXCALIDRAW: &str = include_str!("../../tests/fixtures/sample.excalidraw");
pub const XOURNAL: &str = include_str!("../../tests/fixtures/sample.xopp");
pub const RNOTE: &str = include_str!("../../tests/fixtures/sample.rnote");
pub const PDF: &str = include_str!("../../tests/fixtures/sample.pdf");
pub const TLDRAW: &str = include_str!("../../tests/fixtures/sample.tldr");
pub const TLDRAW_1: &str = include_str!("../../tests/fixtures/sample-1.tldr");
pub const DRAWIO: &str = include_str!("../../tests/fixtures/sample.drawio");
pub const CANVAS: &str = include_str!("../../tests/fixtures/sample.canvas");
pub const JSON: &str = include_str!("../../tests/fixtures/format-1-figures.json");
pub const SVG: &str =
    r#"<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><circle r="9"/></svg>"#;

pub type Writer = fn(&mut Vec<u8>, &Scene, &Progress) -> Result<Vec<String>, ExportError>;
/// Wraps a file's content, for example by compressing it.
pub type Container = fn(&[u8]) -> Vec<u8>;

pub const WRITERS: [Writer; 2] = [excalidraw::write, xournal::write];

/// Reads `bytes` from a file named `board`, with `others` in its folder.
pub fn read_with_files(bytes: impl AsRef<[u8]>, others: &[(&str, &[u8])]) -> Result<Import, ReadError> {
    let folder = tempfile::tempdir()?;
    for (name, bytes) in others.iter().chain(&[("board", bytes.as_ref())]) {
        fs::write(folder.path().join(name), bytes)?;
    }
    read(&folder.path().join("board"), &Progress::default())
}

/// Returns the scene and the warnings that reading `bytes` gives.
#[track_caller]
pub fn imported(bytes: impl AsRef<[u8]>) -> (Scene, Vec<String>) {
    opened(read_with_files(bytes, &[]).unwrap())
}

pub fn opened(import: Import) -> (Scene, Vec<String>) {
    (import.contents.into_board().scene().clone(), import.warnings)
}

/// Writes a scene and reads it again. Returns the result, and the writer's warnings.
#[track_caller]
pub fn round_trip(write: Writer, scene: &Scene) -> (Scene, Vec<String>) {
    let mut bytes = Vec::new();
    let losses = write(&mut bytes, scene, &Progress::default()).unwrap();
    let (back, warnings) = imported(bytes);
    assert!(warnings.iter().all(|warning| warning.contains("LaTeX")), "{warnings:?}");
    (back, losses)
}

/// Returns the message of the error that reading `bytes` gives.
#[track_caller]
pub fn error_message(bytes: impl AsRef<[u8]>) -> String {
    read_with_files(bytes, &[]).unwrap_err().to_string()
}

/// Returns a PNG with one more chunk, which is given as its kind followed by its data.
pub fn png_with_chunk(chunk: &[u8]) -> Vec<u8> {
    let mut png = flag_png(8, 4);
    let mut checksum = flate2::Crc::new();
    checksum.update(chunk);
    let end = png.split_off(png.len() - 12);
    [&png[..], &(chunk.len() as u32 - 4).to_be_bytes(), chunk, &checksum.sum().to_be_bytes(), &end].concat()
}

/// Returns the ids of what a connector's start and end are bound to.
pub fn bound_to(item: &Item) -> [Option<Id>; 2] {
    item.connector().unwrap().bindings.map(|binding| Some(binding?.to))
}

pub fn kinds(scene: &Scene) -> String {
    scene.items().iter().map(|item| item.kind().name()).collect::<Vec<_>>().join(" ")
}

pub fn widths(item: &Item) -> Vec<f64> {
    item.geometry()
        .discs(Default::default())
        .iter()
        .map(|disc| crate::ink::rounded(disc.radius * 2.0, 1))
        .collect()
}

#[track_caller]
pub fn assert_near(found: DVec2, wanted: DVec2) {
    assert!(found.abs_diff_eq(wanted, 0.01), "{found} is not {wanted}");
}

pub fn gzipped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Returns an item's figure, which must be of the given kind.
macro_rules! figure {
    ($kind:ident, $item:expr) => {
        match $item.figure() {
            Some($crate::model::Figure::$kind(figure)) => figure,
            other => panic!("{other:?}"),
        }
    };
}
pub(super) use figure;

#[test]
fn a_pdf_is_a_column_of_locked_pages() {
    let (scene, warnings) = imported(PDF);
    let [first, second] = scene.items()[..] else { panic!("{scene:?}") };
    assert_eq!(first.bounds.edges(), [0.0, 0.0, 400.0, 200.0]);
    assert_eq!(second.bounds.edges(), [0.0, 200.0 + Page::GAP, 200.0, 600.0 + Page::GAP]);
    assert!(first.locked && second.locked && figure!(Page, second).asset_page == 1);
    assert!(warnings.is_empty() && imported(&PDF[..PDF.len() - 8]).1[0].contains("cut short"));
    assert!(error_message(&PDF[..40]).contains("PDF"));
}

#[test]
fn an_image_is_a_board_that_holds_it() {
    for (bytes, size) in [(flag_png(8, 4), dvec2(8.0, 4.0)), (SVG.into(), dvec2(30.0, 20.0))] {
        let (scene, warnings) = imported(&bytes);
        assert_eq!((kinds(&scene), scene.bounds().size(), warnings), ("image".into(), size, vec![]));
    }
    assert!(error_message(&flag_png(8, 4)[..50]).contains("cannot be decoded"));
}

#[test]
fn only_an_image_with_no_scene_is_plain() {
    let with_scene = SVG.replace("<circle", "<!-- payload-type:application/vnd.excalidraw+json --><circle");
    let file = tempfile::NamedTempFile::new().unwrap();
    for (bytes, is_plain) in [
        (flag_png(8, 4), true),
        (SVG.into(), true),
        (with_scene.into(), false),
        (PDF.into(), false),
        (XOURNAL.into(), false),
    ] {
        fs::write(&file, bytes).unwrap();
        assert_eq!(is_plain_image(file.path()), is_plain);
    }
}

#[test]
fn the_clipboard_is_read_only_if_it_holds_items() {
    let copied = EXCALIDRAW.replace("\"excalidraw\"", "\"excalidraw/clipboard\"");
    let own = r#" {"inkfield": 1, "items": [{"kind": "stroke", "points": [[0, 0]]}]}"#;
    assert_eq!(read_clipboard(&copied).unwrap().contents.items.len(), 11);
    assert_eq!(read_clipboard(own).unwrap().contents.items.len(), 1);
    for other in ["", "Dear all", "{}", "{\"type\": \"memo\"}", "{ not JSON", XOURNAL] {
        assert!(read_clipboard(other).is_none(), "{other}");
    }
}

#[test]
fn encoding_compression_and_the_order_of_keys_make_no_difference() {
    let outline = |bytes: &[u8]| {
        let (scene, warnings) = imported(bytes);
        (scene.items().iter().map(|item| (item.bounds, item.text().to_owned())).collect::<Vec<_>>(), warnings)
    };
    for sample in [EXCALIDRAW, XOURNAL, RNOTE, TLDRAW, DRAWIO, CANVAS] {
        let sorted =
            serde_json::from_str::<serde_json::Value>(sample).map(|document| format!("{document:#}"));
        for variant in [
            format!("\u{feff}{}", sample.replace('\n', "\r\n")).into_bytes(),
            format!("\u{feff}{sample}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            gzipped(sample),
            sorted.unwrap_or(sample.into()).replace("{\n", "{\"unknown\": [{}],\n").into(),
        ] {
            assert_eq!(outline(&variant), outline(sample.as_bytes()));
        }
    }
}

#[test]
fn a_file_cut_anywhere_gives_what_came_before_with_a_warning_or_else_the_cause() {
    for sample in [EXCALIDRAW, XOURNAL, RNOTE] {
        let text = sample.trim_end().as_bytes();
        let mut item_count = 0;
        for length in (1..text.len()).step_by(13) {
            match read_with_files(&text[..length], &[]) {
                Ok(import) => {
                    assert!(import.warnings.iter().any(|warning| warning.contains("cut short")), "{length}");
                    item_count = import.contents.items.len();
                }
                Err(error) => {
                    assert!(item_count == 0 && error.to_string().contains("cut short"), "{length}: {error}")
                }
            }
        }
        assert_eq!(item_count, imported(sample).0.items().len());
        let packed = gzipped(sample);
        let (scene, warnings) = imported(&packed[..packed.len() * 3 / 4]);
        assert!(!scene.items().is_empty() && warnings.iter().any(|warning| warning.contains("cut short")));
    }
}

#[test]
fn cancelled_work_is_an_error() {
    let progress = Progress::default();
    let file = tempfile::NamedTempFile::new().unwrap();
    progress.cancel();
    for sample in [EXCALIDRAW, XOURNAL, RNOTE, TLDRAW, DRAWIO, CANVAS, PDF, SVG] {
        fs::write(&file, sample).unwrap();
        let error = read(file.path(), &progress).unwrap_err();
        assert!(matches!(error, ReadError::Cancelled) && error.to_string() == "it was cancelled");
    }
    for write in WRITERS {
        assert!(write(&mut Vec::new(), &imported(XOURNAL).0, &progress).is_err());
    }
}

#[test]
fn errors_name_their_kind_and_can_cross_threads() {
    fn assert_send_and_sync<E: Error + Send + Sync>() {}
    assert_send_and_sync::<ReadError>();
    assert_send_and_sync::<ExportError>();

    let error = |bytes: &[u8]| read_with_files(bytes, &[]).unwrap_err();
    assert!(matches!(error(b""), ReadError::Empty));
    assert!(matches!(error(b"Dear diary"), ReadError::UnknownFormat));
    assert!(matches!(error(b"<html/>"), ReadError::UnknownXml));
    assert!(matches!(error(b"PK\x03\x04"), ReadError::DamagedZip(_)));
    let bomb = [gzipped(r#"{"items": ["#), gzipped(vec![b' '; 8 << 20]).repeat(20)].concat();
    assert!(matches!(error(&bomb), ReadError::Limit(LimitError::InflatedSize { .. })));
}

#[test]
fn xml_that_declares_latin_1_reads_like_its_utf_8_twin() {
    let xournal = r#"<xournal><page width="9" height="9"><layer><text font="Sans" size="9" x="1" y="1">Größe</text></layer></page></xournal>"#;
    let svg = SVG.replace("<circle", r#"<text y="15">Größe</text><circle"#);
    for sample in [xournal, DRAWIO, &svg] {
        let declared = format!(r#"<?xml version="1.0" encoding="ISO-8859-1"?>{sample}"#);
        let latin_1 = encoding_rs::WINDOWS_1252.encode(&declared).0;
        let [found, wanted] = [&latin_1[..], sample.as_bytes()].map(|bytes| imported(bytes).0);
        assert_eq!(found.items(), wanted.items());
    }
}

#[test]
fn a_huge_file_or_element_is_refused_before_it_is_held() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for start in [SVG, EXCALIDRAW, DRAWIO, "---\nexcalidraw-plugin: parsed\n"] {
        fs::write(&file, start).unwrap();
        file.as_file().set_len(6 << 30).unwrap();
        let error = read(file.path(), &Progress::default()).unwrap_err();
        assert!(matches!(error, ReadError::Limit(LimitError::TextSize { .. })), "{error}");
        assert!(!is_plain_image(file.path()));
    }
    fs::write(&file, r#"<xournal><page width="9" height="9">"#).unwrap();
    file.as_file().set_len(6 << 30).unwrap();
    assert!(matches!(
        read(file.path(), &Progress::default()),
        Err(ReadError::Limit(LimitError::ElementSize { .. }))
    ));
}

fn visible_letters(scene: &Scene) -> String {
    let visible = scene.items().into_iter().filter(|item| scene.is_visible(item));
    visible.flat_map(|item| item.text().split_whitespace()).collect()
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn any_board_can_be_written_and_keeps_its_text_and_its_extent(seed: u64) {
        let board = random_board(seed, 60);
        let scene = board.scene();
        prop_assume!(!scene.visible_bounds().is_empty());
        for write in WRITERS {
            let (back, _) = round_trip(write, scene);
            prop_assert_eq!(visible_letters(&back), visible_letters(scene));
            let drawn = back.items().into_iter().filter(|item| item.kind() != ItemKind::Page);
            let size = drawn.map(|item| item.bounds).collect::<Rect>().size();
            prop_assert!(size.abs_diff_eq(scene.visible_bounds().size(), 20.0), "{size}");
        }
    }
}

#[test]
fn an_empty_board_can_be_written() {
    for write in WRITERS {
        let (back, _) = round_trip(write, &Scene::default());
        assert!(back.items().iter().all(|item| item.kind() == ItemKind::Page));
    }
}

#[test]
fn an_editable_svg_holds_the_whole_board_and_is_written_again_with_the_same_bytes() {
    let format = super::EditableFormat::named_by("a.inkfield.svg".as_ref()).unwrap();
    for seed in 0..4 {
        let board = crate::model::testing::random_board(seed, 80);
        let first = format.write(board.scene(), &Progress::default()).unwrap();
        // Git may give the file Windows line ends.
        let with_crlf = String::from_utf8(first).unwrap().replace('\n', "\r\n");
        let (import, format) = super::EditableFormat::read(with_crlf.as_bytes()).unwrap();
        assert!(import.warnings.is_empty());
        let back = import.contents.into_board();
        assert_eq!((back.item_count(), back.scene().layers()), (board.item_count(), board.scene().layers()));
        assert!(format.write(back.scene(), &Progress::default()).unwrap() == with_crlf.as_bytes(), "{seed}");
    }
}

#[test]
fn an_editable_svg_that_a_merge_has_garbled_is_refused_and_never_read_in_part() {
    let json = crate::model::testing::labelled_boxes(&["ours", "theirs"]);
    let (import, _) = super::EditableFormat::read(json.as_bytes()).unwrap();
    let format = super::EditableFormat::named_by("a.inkfield.svg".as_ref()).unwrap();
    let svg = format.write(import.contents.into_board().scene(), &Progress::default()).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    let lines: Vec<&str> = svg.lines().collect();
    for start in 1..lines.len() {
        for end in start + 1..=lines.len() {
            // Keeping both sides of a conflict repeats some lines, here with a change to each label in them.
            let again = lines[start..end].join("\n").replace("\"theirs\"", "\"added\"");
            let merged =
                [&lines[..end].join("\n"), &again, &lines[end..].join("\n")].map(String::as_str).join("\n");
            if let Ok((import, _)) = super::EditableFormat::read(merged.as_bytes()) {
                let has_added = import.contents.items.iter().any(|item| item.text() == "added");
                assert_eq!(has_added, again.contains("added"), "lines {start} to {end}");
            }
        }
    }
}

#[test]
fn ids_that_are_words_are_written_back_even_if_a_script_has_left_nulls() {
    let json = r#"{"inkfield": 1, "layers": null, "items": [
        {"id": "first", "kind": "stroke", "points": [[0, 0]], "groups": null},
        {"id": "second", "kind": "stroke", "points": [[9, 9]], "groups": ["pair"]}]}"#;
    let (import, format) = super::EditableFormat::read(json.as_bytes()).unwrap();
    let written = format.write(import.contents.into_board().scene(), &Progress::default()).unwrap();
    let written = String::from_utf8(written).unwrap();
    for word in [r#""id":"first""#, r#""id":"second""#, r#""groups":["pair"]"#] {
        assert!(written.contains(word), "{word} is not in {written}");
    }
}
