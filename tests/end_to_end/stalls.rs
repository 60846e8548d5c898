//! Tests that input is handled in the order in which it happened, even if the process was stopped meanwhile.

use std::time::Duration;

use serde_json::Value;

use crate::support::Desktop;
use crate::{line, points_of};

const BOARD: &str = "a.inkfield";

/// Makes `input` the very first input of a stopped Inkfield, asks it to close, and returns what it saves.
fn items_after_stall(input: impl FnOnce(&Desktop)) -> Vec<Value> {
    let desktop = Desktop::new();
    let mut program = desktop.open(&[BOARD]);
    program.stall(|| {
        input(&desktop);
        desktop.screen.close_window();
    });
    assert!(program.wait().success());
    desktop.home.items(BOARD)
}

fn draw_row(desktop: &Desktop, y: f64) {
    desktop.pen.write(&line((400.0, y), (600.0, y)), |_| 0.5);
}

fn rows(strokes: &[Value]) -> Vec<f64> {
    strokes.iter().map(|stroke| points_of(stroke)[0][1].round()).collect()
}

#[test]
fn undo_removes_the_stroke_that_was_drawn_just_before_it() {
    let items = items_after_stall(|desktop| {
        draw_row(desktop, 300.0);
        desktop.screen.keys("Ctrl+Z");
        draw_row(desktop, 400.0);
    });
    assert_eq!(rows(&items), [400.0]);
}

#[test]
#[ignore = "takes over a minute"]
fn the_order_holds_after_a_stall_of_over_a_minute() {
    let items = items_after_stall(|desktop| {
        draw_row(desktop, 300.0);
        desktop.screen.keys("Ctrl+Z");
        draw_row(desktop, 400.0);
        // The length of the stall is the condition under test.
        std::thread::sleep(Duration::from_secs(62));
        draw_row(desktop, 500.0);
        desktop.screen.keys("Ctrl+Z");
        draw_row(desktop, 600.0);
    });
    assert_eq!(rows(&items), [400.0, 600.0]);
}

#[test]
fn the_order_holds_when_there_is_more_input_than_the_sockets_can_buffer() {
    let kept: Vec<f64> = (0..100).map(|row| f64::from(200 + 4 * row)).collect();
    let items = items_after_stall(|desktop| {
        for &y in &kept {
            desktop.mouse.drag(1, &[(400.0, y), (600.0, y)]);
            draw_row(desktop, 150.0);
            desktop.screen.keys("Ctrl+Z");
        }
    });
    assert_eq!(rows(&items), kept);
}

#[test]
fn tool_keys_and_text_apply_to_the_clicks_around_them() {
    let items = items_after_stall(|desktop| {
        for (y, text) in [(300.0, "one"), (500.0, "two")] {
            desktop.screen.keys("T");
            desktop.click(500.0, y);
            desktop.screen.type_text(text);
            desktop.screen.keys("Escape");
        }
    });
    assert_eq!(items.iter().map(|item| &item["text"]).collect::<Vec<_>>(), ["one", "two"]);
}

#[test]
fn a_scroll_and_a_pan_with_space_move_only_the_strokes_after_them() {
    let items = items_after_stall(|desktop| {
        draw_row(desktop, 300.0);
        desktop.screen.press("Space");
        desktop.mouse.move_to((800.0, 400.0));
        desktop.mouse.press(1);
        desktop.mouse.move_to((800.0, 300.0));
        // The pointer rests before the release, so that the pan does not become a fling.
        std::thread::sleep(Duration::from_millis(60));
        desktop.mouse.release(1);
        desktop.screen.release("Space");
        draw_row(desktop, 300.0);
        // The axis is a running total, so its first report scrolls nothing.
        for _ in 0..5 {
            desktop.trackpad.scroll(0.125);
        }
        draw_row(desktop, 300.0);
    });
    assert_eq!(rows(&items), [300.0, 400.0, 448.0]);
}

#[test]
fn losing_focus_ends_a_stroke_where_it_was_at_that_time() {
    let items = items_after_stall(|desktop| {
        draw_row(desktop, 400.0);
        desktop.mouse.move_to((400.0, 300.0));
        desktop.mouse.press(1);
        desktop.mouse.move_to((500.0, 300.0));
        desktop.screen.interrupt_focus();
        desktop.mouse.move_to((600.0, 300.0));
        desktop.mouse.release(1);
    });
    let ends: Vec<f64> = items.iter().map(|stroke| points_of(stroke).last().unwrap()[0].round()).collect();
    assert_eq!(ends, [600.0, 500.0]);
}
