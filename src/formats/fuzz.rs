//! Feeds mutations of valid files to every parser. The run is short and seeded, unless `INKFIELD_FUZZ_SEED` asks for a
//! longer one from another seed.

use std::cell::Cell;
use std::error::Error;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rustc_hash::FxHashSet;

use super::builder::MAX_PAGES;
use super::export::{Export, PageRanges};
use super::markup::{Clipping, Part};
use super::tests::{
    CANVAS, Container, DRAWIO, EXCALIDRAW, JSON, PDF, RNOTE, SVG, TLDRAW, TLDRAW_1, WRITERS, XOURNAL,
    gzipped, read_with_files, zipped,
};
use super::{
    EditableFormat, Import, ReadError, drawio, excalidraw, json, obsidian, read_foreign_clipboard, tldraw,
};
use crate::jobs::Progress;
use crate::model::{ItemKind, Scene};
use crate::testing::seeded;

/// A long run tries this many times as many cases.
const LONG_RUN: u32 = 20;

fn runner(cases: u32) -> TestRunner {
    TestRunner::new(match std::env::var("INKFIELD_FUZZ_SEED") {
        Ok(seed) => Config { rng_seed: RngSeed::Fixed(seed.parse().unwrap()), ..seeded(cases * LONG_RUN) },
        Err(_) => seeded(cases),
    })
}

/// A change to a file at some position.
#[derive(Clone, Debug)]
enum Mutation {
    SetByte(u8),
    Delete(usize),
    Repeat(usize),
    ReplaceNextNumber(&'static str),
}

/// Most mutations replace a number, which leaves the syntax valid and so reaches furthest into a parser.
fn mutations() -> impl Strategy<Value = Vec<(Index, Mutation)>> {
    const VALUES: &[&str] =
        &["0", "-1", "1e308", "-1e300", "1e-320", "9e9", "4294967296", "null", "[]", "{}", "\"x\"", "nan"];
    let mutation = prop_oneof![
        1 => any::<u8>().prop_map(Mutation::SetByte),
        1 => (1..40usize).prop_map(Mutation::Delete),
        1 => (1..200usize).prop_map(Mutation::Repeat),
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
            Mutation::Repeat(count) => {
                drop(bytes.splice(index..index, bytes[index..(index + count).min(bytes.len())].to_vec()))
            }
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

/// Writes or draws a scene in one of several ways, or in none if `choice` is past them.
fn check_output(scene: Scene, choice: usize) {
    if let Some(write) = WRITERS.get(choice) {
        write(&mut Vec::new(), &scene, &Progress::default()).unwrap();
    } else if choice == WRITERS.len() {
        let mut bytes = Vec::new();
        json::write(&mut bytes, &scene.items(), None, None).unwrap();
        assert_eq!(json::read(&bytes[..]).unwrap().contents.items.len(), scene.items().len());
    } else if choice == WRITERS.len() + 1 && !scene.is_empty() {
        Export { scene, ..Export::default() }.picture(64.0, &Progress::default()).unwrap();
    }
}

/// Reads `cases` mutations of a file. Each must give a valid board that can be written, or an error about
/// its content. Some must be refused, and some must get as far as changing or skipping an item.
fn check_mutations(content: &[u8], container: Container, cases: u32) {
    let original = read_with_files(container(content), &[]).unwrap();
    let bounds = |import: &Import| import.contents.items.iter().map(|item| item.bounds).collect::<Vec<_>>();
    let refused = Cell::new(0);
    let reached_items = Cell::new(0);
    let inputs = (mutations(), any::<bool>(), 0..8usize);
    let result = runner(cases).run(&inputs, |(mutations, is_container_mutated, writer)| {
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
                check_output(Scene::new(import.contents.items, Default::default()), writer);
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
        "{}: {} files were refused and {} changed an item",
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
fn a_mutated_diagram_gives_a_valid_board_or_a_typed_error() {
    let flowchart = "flowchart LR\nsubgraph 1\nA[Start] -->|1 way| B{2?}\nend\nB -.-> C((3))\nstyle A fill:#f96,stroke-width:4px\n";
    let sequence =
        "sequenceDiagram\nautonumber 5\nloop 2 times\nA->>+B: 1\nNote over A,B: 3\nB-->>-A: 4\nend\n";
    for sample in [TLDRAW, TLDRAW_1, DRAWIO, CANVAS, flowchart, sequence] {
        check_mutations(sample.as_bytes(), <[u8]>::to_vec, 200);
    }
    for note in obsidian::tests::NOTES {
        check_mutations(EXCALIDRAW.as_bytes(), note, 100);
    }
    for embed in drawio::tests::EMBEDDINGS {
        check_mutations(DRAWIO.as_bytes(), embed, 60);
    }
}

#[test]
fn mutated_text_gives_valid_styles_or_is_refused() {
    let scene = read_with_files(JSON, &[]).unwrap().contents.into_board().scene().clone();
    let svg =
        EditableFormat::named_by("a.svg".as_ref()).unwrap().write(&scene, &Progress::default()).unwrap();
    let samples = [
        "# 1 é\n\n2. **a** _b_ `c` [d](https://e.f/3) $x^4$\n   - ~~g~~\n\n| 5 | h |\n|---|--:|\n| 6 | \\(7\\) |\n\n```rust\n8\n```\n".into(),
        r#"<h1>1 é</h1><ol start="2"><li><b style="font-size:3em;color:#456">a</b></ol><table><tr><td colspan="7" rowspan="8">9</table><pre>b</pre>"#.into(),
        "1\t\"2\n3 \"\"é\"\"\"\n4\t5\n".into(),
        "1-3, 5, 7-".into(),
        tldraw::tests::copied(3),
        String::from_utf8(svg).unwrap(),
    ];
    let result = runner(600).run(&(select(samples.to_vec()), mutations()), |(sample, mutations)| {
        let bytes = mutate(sample.as_bytes(), &mutations);
        let text = String::from_utf8_lossy(&bytes).into_owned();
        for clipping in [Clipping::plain(&text), Clipping::of_html(text.clone())] {
            for part in clipping.parts() {
                let texts = match part {
                    Part::Text(text) => vec![text],
                    Part::Table(table) => table.rows.concat(),
                };
                assert!(
                    texts
                        .iter()
                        .all(|text| text.spans().iter().all(|span| text.get(span.range.clone()).is_some()))
                );
            }
        }
        assert!(text.parse::<PageRanges>().err().is_none_or(|error| !error.to_string().is_empty()));
        for read in read_foreign_clipboard(&text, None)
            .into_iter()
            .chain([EditableFormat::read(&bytes).map(|(import, _)| import)])
        {
            read.as_ref().map_or_else(assert_blames_content, assert_valid);
        }
        Ok(())
    });
    result.unwrap();
}
