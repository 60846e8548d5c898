use std::fs;

use super::rig::{MS, Rig};
use crate::app::RecordedLog;
use crate::formats::markup::Clipping;
use crate::input::Input;
use crate::model::{Color, StyleProperty};
use crate::text::{FontFamily, RichText};

fn typing(text: &str) -> Rig {
    let mut rig = Rig::recording();
    rig.place("T", [400.0, 300.0]);
    rig.write(text);
    rig
}

fn text(rig: &Rig) -> RichText {
    rig.items()[0].texts()[0].content.text.clone()
}

#[test]
fn markdown_becomes_styles_as_it_is_typed() {
    let mut rig = typing(
        "# Plan\nA **bold**, *slanted* and ~~wrong~~ `a*b*c` word, 2*3*4, a_b_c, [docs](https://example.org) and $a *b*$\n\
         - one\n\ttwo\n\n\n3. three\nfour\n\n```py\nif a:\n\t# **b**\nc\n",
    );
    rig.keys("Shift+Tab");
    rig.write("```\nsee https://example.org/x. Done");
    let expected = "# Plan\n\nA **bold**, *slanted* and ~~wrong~~ `a*b*c` word, 2\\*3\\*4, a_b_c, [docs](https://example.org) and $a *b*$\n\n\
         - one\n    - two\n3. three\n4. four\n\n```py\nif a:\n\t# **b**\n\tc\n```\n\nsee [https://example.org/x](https://example.org/x). Done";
    assert_eq!(rig.markdown(), expected);
    rig.keys("Escape");
    let board = rig.board();
    rig.keys("Ctrl+Z Ctrl+Y");
    assert_eq!(rig.board(), board);
    rig.assert_replays();
}

#[test]
fn undo_and_backspace_take_back_what_markdown_did() {
    let mut rig = typing("*a*");
    assert_eq!(rig.texts(), ["a"]);
    rig.keys("Ctrl+Z");
    rig.write("\n- ");
    rig.keys("Backspace");
    rig.write("b");
    assert_eq!(text(&rig), RichText::from("*a*\nb"));
}

#[test]
fn keys_style_the_selection_or_what_is_typed_next() {
    let mut rig = typing("");
    for (keys, words) in [("Ctrl+B", "bold"), ("Ctrl+B", " plain "), ("Ctrl+U", "under"), ("Ctrl+U", " last")]
    {
        rig.keys(keys);
        rig.write(words);
    }
    rig.keys("Ctrl+Shift+Left Ctrl+I Ctrl+Shift+X Ctrl+Shift+8");
    assert_eq!(rig.markdown(), "- **bold** plain <u>under</u> *~~last~~*");
    rig.keys("Ctrl+Z Ctrl+Z");
    assert_eq!(rig.markdown(), "**bold** plain <u>under</u> *last*");
    rig.keys("Escape Ctrl+2");
    assert!(rig.markdown().starts_with("## **bold** plain"));
}

#[test]
fn colour_size_and_font_are_for_the_selection_or_else_for_all() {
    let mut rig = typing("one two");
    rig.tap("Blue");
    rig.keys("Ctrl+Shift+Left");
    rig.tap("Red");
    rig.tap("Text size");
    rig.tap_id("style-font-size");
    rig.tap("More…");
    rig.enter("dejavu sans mono");
    let text = text(&rig);
    assert!(rig.items()[0].styles().contains(&StyleProperty::Color(Color::rgb(0x1971c2))));
    let [span] = text.spans() else { panic!("{text:?}") };
    assert_eq!((&text[span.range.clone()], span.style.color), ("two", Some(Color::rgb(0xe03131))));
    assert_eq!(span.style.font, Some(FontFamily::named("DejaVu Sans Mono")));
    assert!(span.style.scale > Some(1.5));
}

#[test]
fn an_input_method_composes_in_the_style_round_it() {
    let mut rig = typing("**שלום** end");
    rig.keys("Ctrl+Home Left Left");
    rig.input(Input::Preedit("ni".into()));
    assert_eq!(rig.markdown(), "**שלniום** end");
    rig.input(Input::Text("你".into()));
    rig.keys("Escape");
    assert_eq!(rig.markdown(), "**של你ום** end");
}

#[test]
fn a_paste_keeps_styles_unless_it_is_plain_or_in_code() {
    let mut rig = Rig::recording();
    rig.clipboard = Clipping { text: "a b".into(), html: Some("a <b>b</b>".into()) };
    rig.place("T", [400.0, 300.0]);
    rig.keys("Ctrl+V Enter Ctrl+B Ctrl+Shift+V");
    rig.clipboard = Clipping::plain("  *c*");
    rig.write("\n```\n");
    rig.keys("Ctrl+V");
    let expected = "a **b**  \na b\n\n```\n  *c*\n```";
    assert_eq!(rig.markdown(), expected);
    rig.keys("Ctrl+A Ctrl+X Escape Ctrl+V");
    assert_eq!(rig.markdown(), expected);
    rig.assert_replays();
}

#[test]
fn a_pasted_document_becomes_texts_and_tables() {
    let mut rig = Rig::new();
    let document = "# Title\n\n| a | $x$ |\n| --- | --- |\n| 1 | **2** |\n\nAfter";
    rig.clipboard = Clipping::plain(document);
    rig.one_step(|rig| rig.keys("Ctrl+V"));
    assert_eq!((rig.kinds(), rig.markdown()), (vec!["text", "table", "text"], document.into()));
}

#[test]
fn a_log_from_before_rich_text_types_as_it_did_then() {
    let mut rig = typing("- **a**\t$b$");
    let log = rig.path("log");
    let length = rig.now;
    rig.keys("Escape");
    let home = rig.close();
    fs::write(
        &log,
        fs::read_to_string(&log).unwrap().replacen("\"inkfield_log\":3", "\"inkfield_log\":1", 1),
    )
    .unwrap();
    let mut old = Rig::in_home(home, |launch| launch.replay = Some(RecordedLog::read(&log).unwrap()));
    while old.now <= length + 50 * MS {
        old.wait(10);
    }
    assert_eq!(text(&old), RichText::from("- **a**    $b$"));
}

#[test]
fn the_code_tool_takes_its_language_from_a_fence_or_from_the_list() {
    let mut rig = Rig::new();
    rig.place("Shift+C", [400.0, 300.0]);
    rig.write("```rust\nlet a;\nb");
    assert_eq!(rig.markdown(), "```rust\nlet a;\nb\n```");
    rig.tap("Rust");
    rig.enter("python");
    assert_eq!(rig.markdown(), "```python\nlet a;\nb\n```");
}
