//! Tests of what every reader and writer must do, and helpers that their own tests share.

use std::cell::Cell;
use std::error::Error;
use std::fs;
use std::io::Write;

use glam::{DVec2, dvec2};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::TestRunner;
use rustc_hash::FxHashSet;

use super::builder::MAX_PAGES;
use super::error::LimitError;
use super::export::ExportError;
use super::{Import, ReadError, excalidraw, is_plain_image, read, read_clipboard, xournal};
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::model::testing::{flag_png, random_board};
use crate::model::{Item, ItemKind, Page, Scene};
use crate::testing::seeded;

pub const EXCALIDRAW: &str = include_str!("../../tests/fixtures/sample.excalidraw");
pub const XOURNAL: &str = include_str!("../../tests/fixtures/sample.xopp");
pub const RNOTE: &str = include_str!("../../tests/fixtures/sample.rnote");
pub const PDF: &str = include_str!("../../tests/fixtures/sample.pdf");
const JSON: &str = include_str!("../../tests/fixtures/format-1-figures.json");
const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><circle r="9"/></svg>"#;

pub type Writer = fn(&mut Vec<u8>, &Scene, &Progress) -> Result<Vec<String>, ExportError>;
/// Wraps a file's content, for example by compressing it.
pub type Container = fn(&[u8]) -> Vec<u8>;

const WRITERS: [Writer; 2] = [excalidraw::write, xournal::write];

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
    for sample in [EXCALIDRAW, XOURNAL, RNOTE] {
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
    for sample in [EXCALIDRAW, XOURNAL, RNOTE, PDF, SVG] {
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

/// A change to a file at some position.
#[derive(Clone, Debug)]
enum Mutation {
    SetByte(u8),
    Delete(usize),
    ReplaceNextNumber(&'static str),
}

/// Most mutations replace a number, which leaves the syntax valid and so reaches furthest into a parser.
fn mutations() -> impl Strategy<Value = Vec<(Index, Mutation)>> {
    const VALUES: &[&str] =
        &["0", "-1", "1e308", "-1e300", "1e-320", "9e9", "4294967296", "null", "[]", "{}", "\"x\"", "nan"];
    let mutation = prop_oneof![
        1 => any::<u8>().prop_map(Mutation::SetByte),
        1 => (1..40usize).prop_map(Mutation::Delete),
        8 => select(VALUES).prop_map(Mutation::ReplaceNextNumber),
    ];
    prop::collection::vec((any::<Index>(), mutation), 1..4)
}

fn mutate(original: &[u8], mutations: &[(Index, Mutation)]) -> Vec<u8> {
    let in_number = |byte: &u8| byte.is_ascii_digit() || b".-".contains(byte);
    let mut bytes = original.to_vec();
    for (position, mutation) in mutations {
        let index = position.index(bytes.len());
        match *mutation {
            Mutation::SetByte(byte) => bytes[index] = byte,
            Mutation::Delete(count) => drop(bytes.drain(index..(index + count).min(bytes.len() - 1))),
            Mutation::ReplaceNextNumber(value) => {
                let digit = index + bytes[index..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
                let start = digit - bytes[..digit].iter().rev().take_while(|byte| in_number(byte)).count();
                let end = digit + bytes[digit..].iter().take_while(|byte| in_number(byte)).count();
                bytes.splice(start..end, value.bytes());
            }
        }
    }
    bytes
}

/// Asserts that a board is valid and within the limits.
fn assert_valid(import: &Import) {
    let items = &import.contents.items;
    for item in items {
        assert_eq!(item.validate(), Ok(()), "{item:?}");
    }
    let ids: FxHashSet<_> = items.iter().map(|item| item.id).collect();
    assert_eq!(ids.len(), items.len(), "an id is repeated");
    assert!(items.iter().filter(|item| item.kind() == ItemKind::Page).count() <= MAX_PAGES);
}

/// Asserts that an error blames the file's content, with a message that is complete.
fn assert_blames_content(error: &ReadError) {
    let blames_content = match error {
        ReadError::Cancelled | ReadError::Folder | ReadError::SpecialFile | ReadError::Store(_) => false,
        // A decompressor reports damage as an I/O error, but not as one from the system.
        ReadError::Io(cause) => cause.raw_os_error().is_none(),
        _ => true,
    };
    assert!(blames_content && !error.to_string().is_empty() && error.source().is_none(), "{error:?}");
}

/// Reads `cases` mutations of a file. Each must give a valid board that can be written, or an error about
/// its content. Some must be refused, and some must get as far as changing or skipping an item.
fn check_mutations(content: &[u8], container: Container, cases: u32) {
    let original = read_with_files(container(content), &[]).unwrap();
    let bounds = |import: &Import| import.contents.items.iter().map(|item| item.bounds).collect::<Vec<_>>();
    let refused = Cell::new(0);
    let reached_items = Cell::new(0);
    let inputs = (mutations(), any::<bool>(), 0..8usize);
    let result = TestRunner::new(seeded(cases)).run(&inputs, |(mutations, is_container_mutated, writer)| {
        let bytes = if is_container_mutated {
            mutate(&container(content), &mutations)
        } else {
            container(&mutate(content, &mutations))
        };
        match read_with_files(bytes, &[]) {
            Ok(import) => {
                assert_valid(&import);
                let has_items = import.format == original.format && !import.contents.items.is_empty();
                // A file that merely ends early also loses items, without testing how they are built.
                let ends_early = import.warnings.iter().any(|warning| warning.contains("before the damage"));
                if has_items && !ends_early && bounds(&import) != bounds(&original) {
                    reached_items.update(|count| count + 1);
                }
                if let Some(write) = WRITERS.get(writer) {
                    let scene = Scene::new(import.contents.items, Default::default());
                    write(&mut Vec::new(), &scene, &Progress::default()).unwrap();
                }
            }
            Err(error) => {
                assert_blames_content(&error);
                refused.update(|count| count + 1);
            }
        }
        Ok(())
    });
    result.unwrap();
    println!(
        "{}: of {cases} files, {} were refused and {} changed an item",
        original.format,
        refused.get(),
        reached_items.get()
    );
    assert!(refused.get() > 0, "no mutated {} file was refused", original.format);
    assert!(reached_items.get() > 0, "no mutated {} file reached the items", original.format);
}

#[test]
fn a_mutated_file_gives_a_valid_board_or_a_typed_error() {
    for sample in [JSON, EXCALIDRAW, XOURNAL, RNOTE, PDF, SVG] {
        check_mutations(sample.as_bytes(), <[u8]>::to_vec, 500);
    }
}

#[test]
fn a_mutated_container_gives_a_valid_board_or_a_typed_error() {
    check_mutations(RNOTE.as_bytes(), |content| gzipped(content), 200);
    check_mutations(XOURNAL.as_bytes(), |content| zipped(&[("content.xml", content)]), 200);
    for embed in excalidraw::tests::EMBEDDINGS {
        check_mutations(EXCALIDRAW.as_bytes(), embed, 200);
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
