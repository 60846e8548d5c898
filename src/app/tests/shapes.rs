//! Kinds of shape, their colours, frames that clip, and the shape library.

use std::fs;

use glam::dvec2;
use serde_json::json;

use super::rig::Rig;
use crate::app::Event;
use crate::commands::FilePurpose;
use crate::editor::EditorAction;
use crate::geometry::{Rect, View, distance_to_segment};
use crate::model::{Color, Figure, Shape, ShapeKind};

fn shape(rig: &Rig, index: usize) -> Shape {
    if let Some(Figure::Shape(shape)) = rig.items()[index].figure() {
        shape.clone()
    } else {
        panic!("{:?}", rig.kinds())
    }
}

#[test]
fn a_shape_can_become_any_kind_and_its_connector_ends_on_the_new_outline() {
    let mut rig = Rig::new();
    rig.tap("More tools");
    rig.tap("More shapes");
    rig.tap("Cloud");
    rig.click([800.0, 400.0]);
    rig.label("a label");
    rig.make("A", [450.0, 230.0], [800.0, 400.0]);
    assert_eq!(shape(&rig, 0).form, ShapeKind::Cloud);
    rig.click([800.0, 400.0]);
    for (name, kind) in ShapeKind::STANDARD {
        rig.tap("Change the shape");
        rig.tap_id(name);
        let [item, arrow] = &rig.items()[..] else { panic!() };
        let tip = *arrow.geometry().outline().last().unwrap();
        let gap = item
            .geometry()
            .outline()
            .array_windows()
            .map(|&[a, b]| distance_to_segment(tip, a, b))
            .fold(f64::MAX, f64::min);
        assert!(shape(&rig, 0).form == kind && gap < 8.0 && !item.geometry().surrounds(tip), "{name}: {gap}");
        assert!(
            item.geometry().surrounds(Rect::enclosing(item.geometry().text_corners().unwrap()).centre()),
            "{name}"
        );
    }
}

#[test]
fn stroke_fill_and_text_have_colours_of_their_own() {
    let mut rig = Rig::recording();
    rig.keys("3");
    rig.drag([700.0, 650.0], [900.0, 650.0]);
    rig.place("R", [800.0, 300.0]);
    rig.label("words");
    rig.tap_id("color-blue");
    rig.tap_id("text-color-green");
    rig.tap_id("color-any-fill");
    rig.tap("Type a colour");
    rig.keys("Ctrl+A");
    rig.enter("#123456");
    let colors = |shape: Shape| [shape.style.color, shape.style.fill.unwrap(), shape.label.text_color];
    assert_eq!(colors(shape(&rig, 1)), [0x1971c2, 0x123456, 0x2f9e44].map(Color::rgb));

    rig.keys("Ctrl+Alt+C");
    rig.place("O", [1100.0, 300.0]);
    for (role, at) in [("color-any-line", [840.0, 330.0]), ("color-any-fill", [800.0, 652.0])] {
        rig.tap_id(role);
        rig.tap("Pick a colour from the board");
        rig.click(at);
    }
    assert_eq!(colors(shape(&rig, 2))[..2], [0x123456, 0xe03131].map(Color::rgb));
    assert_eq!(rig.state().tools.recent_colors, [0xe03131, 0x123456].map(Color::rgb));
    rig.keys("Ctrl+Alt+V");
    assert_eq!(colors(shape(&rig, 2)), colors(shape(&rig, 1)));
    rig.assert_replays();
}

#[test]
fn a_style_is_remembered_only_for_its_own_kind_of_item() {
    let mut rig = Rig::new();
    rig.place("R", [600.0, 300.0]);
    for button in ["Red", "Dashed"] {
        rig.tap(button);
    }
    assert!(["Stroke", "Fill", "Style", "Width"].iter().all(|label| rig.says(label)));
    rig.place("O", [900.0, 300.0]);
    rig.make("A", [600.0, 600.0], [900.0, 600.0]);
    rig.place("T", [600.0, 500.0]);
    rig.write("text");
    rig.keys("Escape");
    assert_eq!(shape(&rig, 1).style, shape(&rig, 0).style);
    assert_eq!(rig.items()[2].connector().unwrap().style, Default::default());
    assert_eq!(rig.items()[3].texts()[0].content.text_color, Color::BLACK);
}

#[test]
fn a_frame_clips_what_is_in_it_unless_it_is_told_not_to() {
    let mut rig = Rig::new();
    rig.keys("5");
    rig.drag([600.0, 400.0], [850.0, 400.0]);
    assert_eq!(rig.pixel(830, 400), [0; 3]);
    rig.make("F", [500.0, 300.0], [800.0, 550.0]);
    assert_eq!([rig.pixel(780, 400), rig.pixel(840, 400)], [[0; 3], [255; 3]]);
    rig.run("copy as svg");
    rig.until(|rig| rig.says("Copied as SVG"));
    rig.move_to([900.0, 700.0]);
    assert!(rig.clipboard.text.starts_with("<") && rig.clipboard.text.contains("clip-path"));
    rig.tap("Clip what is inside");
    assert_eq!(rig.pixel(840, 400), [0; 3]);
}

#[test]
fn nothing_snaps_to_an_item_that_is_out_of_view() {
    let mut rig = Rig::new();
    rig.place("R", [600.0, 100.0]);
    rig.tab_mut().send(EditorAction::JumpTo(View { origin: dvec2(0.0, 200.0), zoom: 1.0 }));
    rig.make("R", [523.0, 400.0], [760.0, 500.0]);
    assert_eq!(rig.items()[1].layout_bounds().min.x, 523.0);
}

#[test]
fn selected_handwriting_has_one_outline() {
    let mut rig = Rig::new();
    for x in [500.0, 600.0, 700.0] {
        rig.drag([x, 400.0], [x + 40.0, 450.0]);
    }
    rig.keys("Ctrl+A");
    assert!(rig.overlay().frame.is_some() && rig.overlay().outlines.is_empty());
}

#[test]
fn the_shape_library_saves_a_selection_reads_excalidraws_and_is_searched_and_dragged_from() {
    let mut rig = Rig::new();
    rig.place("R", [400.0, 300.0]);
    rig.keys("Tab");
    rig.write("cache");
    rig.keys("Escape Ctrl+A");
    rig.run("add to the shape library");
    rig.keys("Ctrl+A");
    rig.enter("Pair");
    rig.until(|rig| rig.says("Added “Pair”"));
    let element = json!({"id": "a", "type": "ellipse", "x": 0, "y": 0, "width": 50, "height": 40});
    let library = json!({"type": "excalidrawlib", "libraryItems": [{"name": "Load/balancer", "elements": [element]}, {"elements": [element]}]});
    fs::write(rig.path("kit.excalidrawlib"), library.to_string()).unwrap();
    rig.send(Event::Chosen(FilePurpose::ImportShapes, Some(rig.path("kit.excalidrawlib"))));
    rig.until(|rig| rig.says("Load balancer") && rig.says("kit 2") && rig.says("Hexagon"));

    rig.write("CACHE");
    assert!(!rig.says("Hexagon"));
    let card = rig.find("Pair").unwrap();
    rig.one_step(|rig| rig.drag(card, [600.0, 600.0]));
    assert_eq!(rig.kinds()[3..], ["shape", "shape", "connector"]);
    assert!(rig.state().selection.bounds().centre().abs_diff_eq(dvec2(600.0, 600.0), 1.0));
    assert!(rig.items()[5].targets().eq(rig.items()[3..5].iter().map(|item| item.id)));

    rig.keys("Ctrl+Shift+B");
    rig.until(|rig| rig.says("Pair"));
    rig.enter("balancer");
    assert_eq!(shape(&rig, 6).size, dvec2(50.0, 40.0));

    fs::write(rig.path("other.excalidrawlib"), "{}").unwrap();
    rig.send(Event::Chosen(FilePurpose::ImportShapes, Some(rig.path("other.excalidrawlib"))));
    rig.until(|rig| rig.says("it is not an Excalidraw library"));
}
