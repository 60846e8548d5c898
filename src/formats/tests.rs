//! What holds for every reader and writer, and the helpers that their own tests share.

use std::fs;
use std::io::Write;

use anyhow::Result;
use fastrand::Rng;
use glam::{DVec2, dvec2};

use super::{Import, excalidraw, is_plain_image, read, read_clipboard, xournal};
use crate::jobs::Progress;
use crate::model::testing::{flag_png, random_board};
use crate::model::{Figure, Item, ItemKind, Page, Scene};

pub const EXCALIDRAW: &str = include_str!("../../tests/fixtures/sample.excalidraw");
pub const XOURNAL: &str = include_str!("../../tests/fixtures/sample.xopp");
pub const RNOTE: &str = include_str!("../../tests/fixtures/sample.rnote");
pub const PDF: &str = include_str!("../../tests/fixtures/sample.pdf");
const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><circle r="9"/></svg>"#;

pub type Writer = fn(&mut Vec<u8>, &Scene, &Progress) -> Result<Vec<String>>;
const WRITERS: [Writer; 2] = [excalidraw::write, xournal::write];

/// Reads `bytes` from a file named `board`, with `others` in its folder.
pub fn read_among(bytes: impl AsRef<[u8]>, others: &[(&str, &[u8])]) -> Result<Import> {
    let folder = tempfile::tempdir()?;
    for (name, bytes) in others.iter().chain(&[("board", bytes.as_ref())]) {
        fs::write(folder.path().join(name), bytes)?;
    }
    read(&folder.path().join("board"), &Progress::default())
}

/// The scene and the warnings.
#[track_caller]
pub fn imported(bytes: impl AsRef<[u8]>) -> (Scene, Vec<String>) {
    opened(read_among(bytes, &[]).unwrap())
}

pub fn opened(import: Import) -> (Scene, Vec<String>) {
    (import.contents.into_board().scene().clone(), import.warnings)
}

/// The scene as it comes back, and what the writer could not keep.
#[track_caller]
pub fn round_trip(write: Writer, scene: &Scene) -> (Scene, Vec<String>) {
    let mut bytes = Vec::new();
    let losses = write(&mut bytes, scene, &Progress::default()).unwrap();
    let (back, warnings) = imported(bytes);
    assert!(warnings.iter().all(|warning| warning.contains("LaTeX")), "{warnings:?}");
    (back, losses)
}

#[track_caller]
pub fn refusal(bytes: impl AsRef<[u8]>) -> String {
    format!("{:#}", read_among(bytes, &[]).unwrap_err())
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

/// The figure of an item that must be of that kind.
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
    assert!(refusal(&PDF[..40]).contains("PDF"));
}

#[test]
fn an_image_is_a_board_that_holds_it() {
    for (bytes, size) in [(flag_png(8, 4), dvec2(8.0, 4.0)), (SVG.into(), dvec2(30.0, 20.0))] {
        let (scene, warnings) = imported(&bytes);
        assert_eq!((kinds(&scene), scene.bounds().size(), warnings), ("image".into(), size, vec![]));
    }
    assert!(refusal(&flag_png(8, 4)[..50]).contains("cannot be decoded"));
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
            sample.encode_utf16().flat_map(u16::to_le_bytes).collect(),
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
        let (text, mut most) = (sample.trim_end().as_bytes(), 0);
        for length in (1..text.len()).step_by(13) {
            match read_among(&text[..length], &[]) {
                Ok(import) => {
                    assert!(import.warnings.iter().any(|warning| warning.contains("cut short")), "{length}");
                    most = import.contents.items.len();
                }
                Err(error) => {
                    assert!(most == 0 && error.to_string().contains("cut short"), "{length}: {error}")
                }
            }
        }
        assert_eq!(most, imported(sample).0.items().len());
        let packed = gzipped(sample);
        let (scene, warnings) = imported(&packed[..packed.len() * 3 / 4]);
        assert!(!scene.items().is_empty() && warnings.iter().any(|warning| warning.contains("cut short")));
    }
}

#[test]
fn cancelled_work_is_an_error() {
    let (progress, file) = (Progress::default(), tempfile::NamedTempFile::new().unwrap());
    progress.cancel();
    for sample in [EXCALIDRAW, XOURNAL, RNOTE, PDF, SVG] {
        fs::write(&file, sample).unwrap();
        assert_eq!(read(file.path(), &progress).unwrap_err().to_string(), "it was cancelled");
    }
    for write in WRITERS {
        assert!(write(&mut Vec::new(), &imported(XOURNAL).0, &progress).is_err());
    }
}

#[test]
fn any_board_can_be_written_and_keeps_its_words_and_its_extent() {
    let boards = (0..)
        .map(|seed| (seed, random_board(seed, 60)))
        .filter(|(_, board)| !board.scene().visible_bounds().is_empty());
    for ((seed, board), write) in boards.take(6).zip(WRITERS.into_iter().cycle()) {
        let (scene, (back, _)) = (board.scene(), round_trip(write, board.scene()));
        let letters = |scene: &Scene| {
            let shown = scene.items().into_iter().filter(|item| scene.is_visible(item));
            shown.flat_map(|item| item.text().split_whitespace()).collect::<String>()
        };
        assert_eq!(letters(&back), letters(scene));
        let drawn = back.items().into_iter().filter(|item| !matches!(item.figure(), Some(Figure::Page(_))));
        let size = drawn.map(|item| item.bounds).collect::<crate::geometry::Rect>().size();
        assert!(size.abs_diff_eq(scene.visible_bounds().size(), 20.0), "{seed}: {size}");
    }
    for write in WRITERS {
        assert!(
            round_trip(write, &Scene::default()).0.items().iter().all(|item| item.kind() == ItemKind::Page)
        );
    }
}

/// Mostly swaps a number for another value, which leaves the syntax whole and so reaches furthest.
fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    const VALUES: [&str; 12] =
        ["0", "-1", "1e308", "-1e300", "1e-320", "9e9", "4294967296", "null", "[]", "{}", "\"x\"", "nan"];
    let place = random.usize(..bytes.len());
    let in_number = |byte: &u8| byte.is_ascii_digit() || b".-".contains(byte);
    match random.usize(..10) {
        0 => bytes[place] = random.u8(..),
        1 => drop(bytes.drain(place..(place + random.usize(..40)).min(bytes.len() - 1))),
        _ => {
            let digit = place + bytes[place..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let start = digit - bytes[..digit].iter().rev().take_while(|byte| in_number(byte)).count();
            let end = digit + bytes[digit..].iter().take_while(|byte| in_number(byte)).count();
            bytes.splice(start..end, VALUES[random.usize(..VALUES.len())].bytes());
        }
    }
}

#[test]
fn mutated_files_never_panic_and_give_sound_items_that_can_be_written() {
    let mut random = Rng::with_seed(1);
    let texts = [EXCALIDRAW, XOURNAL, RNOTE, PDF, SVG].map(|sample| (Vec::from(sample), 500));
    let containers = [gzipped(RNOTE), zipped(&[("content.xml", XOURNAL.as_bytes())])]
        .into_iter()
        .chain(excalidraw::tests::exports());
    for (sample, rounds) in texts.into_iter().chain(containers.map(|sample| (sample, 100))) {
        for round in 0..rounds {
            let mut bytes = sample.clone();
            (0..random.usize(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
            let items = read_among(&bytes, &[]).map(|import| import.contents.items).unwrap_or_default();
            assert!(items.iter().all(|item| item.validate().is_ok()), "{}", String::from_utf8_lossy(&bytes));
            if let Some(write) = WRITERS.get(round % 8) {
                write(&mut Vec::new(), &Scene::new(items, Default::default()), &Progress::default()).unwrap();
            }
        }
    }
}
