//! Routing connectors round boxes, their labels, the next box, and tidying.

use glam::{DVec2, dvec2};
use serde_json::json;

use super::rig::Rig;
use crate::formats::json;
use crate::formats::markup::Clipping;
use crate::geometry::{Polyline, Rect};
use crate::input::Button;
use crate::model::testing::contents;
use crate::model::{Item, ItemKind, Route};

/// Makes a labelled box of 160 by 80 at each centre.
fn boxes(rig: &mut Rig, centres: &[[f64; 2]]) {
    for &centre in centres {
        rig.place("R", centre);
        rig.label("box");
        rig.keys("Escape");
    }
}

fn elbow(rig: &mut Rig, from: [f64; 2], to: [f64; 2]) {
    rig.keys("A");
    rig.tap("Elbow");
    rig.drag(from, to);
}

fn routes(items: &[Item]) -> Vec<Polyline> {
    items.iter().filter_map(|item| Some(item.geometry().to_board(item.connector()?.points.clone()))).collect()
}

fn crosses(route: &[DVec2], area: Rect) -> bool {
    route.array_windows().any(|&[a, b]| Rect::spanning(a, b).intersects(area))
}

#[track_caller]
fn assert_no_route_crosses_a_box(items: &[Item]) {
    let routes = routes(items);
    for shape in items.iter().filter(|item| item.kind() == ItemKind::Shape) {
        assert!(
            routes.iter().all(|route| !crosses(route, shape.layout_bounds().inflated(-1.0))),
            "{:?}",
            shape.bounds
        );
    }
}

fn label_centre(rig: &Rig) -> DVec2 {
    let connector = rig.items().into_iter().find(|item| item.connector().is_some()).unwrap();
    Rect::enclosing(connector.geometry().text_corners().unwrap()).centre()
}

#[test]
fn an_elbow_goes_round_a_box_and_stays_put_when_unrelated_things_move() {
    let mut rig = Rig::recording();
    boxes(&mut rig, &[[400.0, 400.0], [700.0, 400.0], [1000.0, 400.0], [1100.0, 680.0]]);
    elbow(&mut rig, [400.0, 400.0], [1000.0, 400.0]);
    let before = routes(&rig.items());
    assert_no_route_crosses_a_box(&rig.items());
    assert_eq!(before[0].len(), 4, "it has two bends");
    rig.drag([1100.0, 680.0], [500.0, 680.0]);
    assert_eq!(routes(&rig.items()), before);

    let on_route = before[0][1].lerp(before[0][2], 0.22);
    rig.one_step(|rig| rig.drag([500.0, 680.0], on_route));
    assert_ne!(routes(&rig.items()), before);
    assert_no_route_crosses_a_box(&rig.items());
    rig.assert_replays();
}

#[test]
fn a_route_avoids_boxes_while_its_own_is_being_dragged_and_is_kept_as_shown() {
    let mut rig = Rig::new();
    boxes(&mut rig, &[[400.0, 400.0], [700.0, 400.0], [700.0, 650.0]]);
    elbow(&mut rig, [400.0, 400.0], [700.0, 650.0]);
    rig.keys("Escape");
    rig.begin_drag([700.0, 650.0], [1000.0, 400.0]);
    let shown = Vec::from_iter(rig.state().scene().items().into_iter().map(|item| Item::clone(item)));
    assert!(routes(&shown)[0].last().unwrap().x > 900.0);
    assert_no_route_crosses_a_box(&shown);
    rig.release(Button::Left);
    assert_eq!(routes(&rig.items()), routes(&shown));
}

#[test]
fn long_elbows_find_their_way_through_hundreds_of_boxes() {
    let mut random = fastrand::Rng::with_seed(1);
    let shapes = (0..300).map(|index| {
        let position = [index % 20 * 280 + random.u32(..70), index / 20 * 180 + random.u32(..50)];
        json!({"kind": "shape", "id": index.to_string(), "position": position, "size": [160, 80]})
    });
    let pairs = (0..299).step_by(2).map(|index| [index, index + 1]).chain([[0, 299], [19, 280], [150, 2]]);
    let elbows =
        pairs.map(|[from, to]| json!({"kind": "connector", "from": from.to_string(), "to": to.to_string()}));
    let text = json!({"inkfield": 1, "items": Vec::from_iter(shapes.chain(elbows))}).to_string();
    let (items, _) = contents(json::read(text.as_bytes()).unwrap().contents.into_board().scene());
    let routes = routes(&items);
    assert_eq!(routes.len(), 153);
    assert!(routes.iter().all(|route| route.len() <= 8), "none has more than six bends");
    assert_no_route_crosses_a_box(&items);
}

#[test]
fn a_segment_that_was_dragged_keeps_its_place() {
    let mut rig = Rig::new();
    boxes(&mut rig, &[[400.0, 300.0], [900.0, 500.0]]);
    elbow(&mut rig, [400.0, 300.0], [900.0, 500.0]);
    rig.label("under the label");
    rig.drag([650.0, 340.0], [560.0, 340.0]);
    rig.drag([900.0, 500.0], [1000.0, 600.0]);
    assert_eq!(routes(&rig.items())[0][1..3], [dvec2(560.0, 300.0), dvec2(560.0, 600.0)]);
}

#[test]
fn connectors_between_the_same_boxes_spread_apart_and_a_box_can_point_to_itself() {
    let mut rig = Rig::new();
    boxes(&mut rig, &[[400.0, 400.0], [900.0, 400.0]]);
    for _ in 0..3 {
        rig.make("A", [400.0, 400.0], [900.0, 400.0]);
    }
    let middle = |route: &Polyline| route[(route.len() - 1) / 2].midpoint(route[route.len() / 2]).y.round();
    assert_eq!(Vec::from_iter(routes(&rig.items()).iter().map(middle)), [400.0, 356.0, 444.0]);
    rig.keys("Ctrl+Z Ctrl+Z Ctrl+Z");
    for _ in 0..3 {
        elbow(&mut rig, [400.0, 400.0], [900.0, 400.0]);
    }
    let mut heights = Vec::from_iter(routes(&rig.items()).iter().map(middle));
    heights.sort_by(f64::total_cmp);
    assert!(heights.array_windows().all(|[a, b]| b - a >= 10.0), "{heights:?}");

    rig.keys("A");
    rig.begin_drag([900.0, 400.0], [900.0, 250.0]);
    rig.glide_to([900.0, 400.0]);
    rig.release(Button::Left);
    let items = rig.items();
    let own = items.last().unwrap();
    assert!(own.targets().eq([items[1].id; 2]) && own.connector().unwrap().route == Route::Elbow);
    assert_no_route_crosses_a_box(&items);
}

#[test]
fn a_label_slides_along_its_connector() {
    let mut rig = Rig::new();
    boxes(&mut rig, &[[400.0, 400.0], [1100.0, 400.0]]);
    rig.make("A", [400.0, 400.0], [1100.0, 400.0]);
    rig.label("calls");
    rig.one_step(|rig| rig.drag([750.0, 400.0], [600.0, 450.0]));
    assert!(label_centre(&rig).abs_diff_eq(dvec2(600.0, 400.0), 0.5));
    rig.keys("Escape");
    assert_eq!(
        [rig.pixel(750, 400), rig.pixel(576, 400)],
        [[0; 3], [255; 3]],
        "the line is broken behind the label alone"
    );
}

#[test]
fn a_connector_binds_to_a_group_a_frame_a_table_and_a_formula_and_follows_them() {
    let mut rig = Rig::new();
    boxes(&mut rig, &[[400.0, 400.0]]);
    rig.make("R", [800.0, 150.0], [860.0, 200.0]);
    rig.make("O", [900.0, 220.0], [980.0, 290.0]);
    rig.drag([760.0, 120.0], [1020.0, 320.0]);
    rig.keys("Ctrl+G");
    rig.make("F", [800.0, 380.0], [1000.0, 460.0]);
    rig.place("Shift+T", [900.0, 600.0]);
    rig.keys("Escape");
    rig.place("X", [400.0, 200.0]);
    rig.enter("x^2+1");
    for end in [[880.0, 210.0], [800.0, 420.0], [900.0, 600.0], [420.0, 200.0]] {
        rig.make("A", [400.0, 400.0], end);
    }
    let kind_of = |rig: &Rig, id| rig.items().into_iter().find(|item| item.id == id).unwrap().kind().name();
    let ends =
        Vec::from_iter(rig.items().iter().filter_map(|item| Some(kind_of(&rig, item.targets().nth(1)?))));
    assert_eq!(ends, ["shape", "frame", "table", "formula"]);
    let group = Rect { min: dvec2(800.0, 150.0), max: dvec2(980.0, 290.0) };
    let is_on_edge = |rig: &Rig, area: Rect| {
        let tip = routes(&rig.items())[0][1];
        area.inflated(10.0).contains(tip) && !area.contains(tip)
    };
    assert!(is_on_edge(&rig, group));
    rig.drag([830.0, 150.0], [1030.0, 170.0]);
    assert!(is_on_edge(&rig, group.translated(dvec2(200.0, 20.0))));
}

#[test]
fn a_key_or_a_click_beside_a_box_makes_the_next_one_ready_to_type_in() {
    let mut rig = Rig::recording();
    rig.place("R", [400.0, 300.0]);
    rig.keys("Tab");
    rig.write("two");
    rig.keys("Alt+Down");
    rig.write("three");
    rig.keys("Escape");
    rig.click([700.0 + 80.0 + 30.0, 460.0]);
    rig.write("four");
    rig.keys("Escape");
    rig.drag([1000.0, 460.0 + 40.0 + 30.0], [400.0, 300.0]);
    let items = rig.items();
    let text_of = |id| items.iter().find(|item| item.id == id).unwrap().text();
    let joined = Vec::from_iter(
        items
            .iter()
            .filter(|item| item.connector().is_some())
            .map(|item| Vec::from_iter(item.targets().map(text_of))),
    );
    assert_eq!(joined, [["", "two"], ["two", "three"], ["three", "four"], ["four", ""]]);
    assert_no_route_crosses_a_box(&items);
    rig.assert_replays();
}

#[test]
fn notes_are_added_in_a_row_and_a_click_near_a_corner_makes_a_whole_one() {
    let mut rig = Rig::new();
    for at in [[600.0, 400.0], [900.0, 600.0], [606.0, 606.0]] {
        rig.place("N", at);
        rig.keys("Escape");
    }
    assert!(rig.items().iter().all(|note| note.layout_bounds().size() == DVec2::splat(180.0)));
    rig.place("N", [400.0, 180.0]);
    rig.write("one");
    rig.keys("Alt+Right");
    rig.write("two");
    rig.keys("Escape");
    assert_eq!(
        (rig.kinds(), rig.items()[4].layout_bounds().centre()),
        (vec!["note"; 5], dvec2(600.0, 180.0))
    );
}

#[test]
fn tidy_lays_out_the_selection_in_one_step() {
    let mut rig = Rig::new();
    boxes(&mut rig, &[[400.0, 300.0], [900.0, 620.0], [600.0, 500.0], [1000.0, 200.0]]);
    for [from, to] in [
        [[400.0, 300.0], [900.0, 620.0]],
        [[900.0, 620.0], [600.0, 500.0]],
        [[400.0, 300.0], [1000.0, 200.0]],
    ] {
        elbow(&mut rig, from, to);
    }
    rig.keys("Ctrl+A");
    rig.one_step(|rig| rig.tap("Tidy the diagram"));
    let [first, second, third, fourth] = [0, 1, 2, 3].map(|index| rig.items()[index].layout_bounds());
    assert!(
        first.max.x < second.min.x
            && second.max.x < third.min.x
            && second.min.x == fourth.min.x
            && !second.intersects(fourth)
    );
    assert_no_route_crosses_a_box(&rig.items());
}

#[test]
fn pasted_mermaid_becomes_a_diagram_or_a_message_and_a_plain_paste_stays_text() {
    let mut rig = Rig::new();
    let paste = |rig: &mut Rig, keys, text: &str| {
        rig.clipboard = Clipping::plain(text);
        rig.keys(keys);
    };
    paste(&mut rig, "Ctrl+V", "graph LR\nA --> --> [");
    assert!(rig.says("line 2") && rig.items().is_empty());
    rig.one_step(|rig| paste(rig, "Ctrl+V", "graph LR\nA --> B"));
    paste(&mut rig, "Ctrl+Shift+V", "graph LR\nA --> B");
    assert_eq!(rig.kinds(), ["shape", "shape", "connector", "text"]);
    assert!(rig.items()[2].targets().eq(rig.items()[..2].iter().map(|item| item.id)));
}

#[test]
fn what_tldraw_and_drawio_copy_is_pasted_as_items() {
    let mut rig = Rig::new();
    let shapes =
        r#"{"data": {"shapes": [{"typeName": "shape", "type": "note", "props": {"text": "Plan"}}]}}"#;
    rig.clipboard = Clipping { text: "Plan".into(), html: Some(format!("<div data-tldraw>{shapes}</div>")) };
    rig.one_step(|rig| rig.keys("Ctrl+V"));
    rig.clipboard = Clipping::plain(
        r#"%3CmxGraphModel%3E%3CmxCell vertex="1" id="2"%3E%3CmxGeometry width="9" height="9"/%3E%3C/mxCell%3E%3C/mxGraphModel%3E"#,
    );
    rig.one_step(|rig| rig.keys("Ctrl+V"));
    rig.clipboard = Clipping::plain("<mxGraphModel><root>");
    rig.keys("Ctrl+V");
    assert!(rig.says("cut short"));
    assert_eq!(rig.kinds(), ["note", "shape"]);
}

#[test]
fn copied_texts_are_words_for_other_programs_and_items_for_a_board() {
    let mut rig = Rig::new();
    rig.clipboard = Clipping::plain(
        r#"{"inkfield": 1, "items": [{"kind": "text", "position": [0, 90], "text": "second"}, {"kind": "text", "position": [0, 0], "text": "first"}]}"#,
    );
    rig.keys("Ctrl+V Ctrl+C Ctrl+V");
    assert_eq!((&rig.clipboard.text[..], rig.kinds().len()), ("first\nsecond", 4));
}

#[test]
fn a_pasted_diagram_is_clear_of_the_panels_and_tidying_keeps_its_subgraph_round_its_boxes() {
    let mut rig = Rig::new();
    rig.clipboard = Clipping::plain(
        "flowchart LR\nsubgraph Cluster\nA --> B\nend\nB --> C --> D --> E --> F --> G --> H --> I",
    );
    rig.keys("Ctrl+V Alt+T");
    rig.rest();
    let items = rig.items();
    let bounds_of = |text: &str| items.iter().find(|item| item.text() == text).unwrap().bounds;
    assert_eq!(
        ["A", "B", "Cluster", "C"].map(|text| items[0].bounds.encloses(bounds_of(text))),
        [true, true, true, false]
    );
    assert!(rig.view().to_screen(items[0].bounds.min).x > rig.state().side_panels.left);
}
