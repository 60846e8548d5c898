//! Tests of reading tldraw's files and its clipboard.

use glam::{DVec2, dvec2};
use serde_json::{Value, json};

use crate::formats::read_foreign_clipboard;
use crate::formats::tests::{
    TLDRAW, TLDRAW_1, assert_near, bound_to, error_message, figure, imported, kinds, opened,
};
use crate::model::{Color, Head, Pattern, Route, Scene};
use crate::text::{FontFamily, ParagraphKind};

fn file_of(records: Value) -> String {
    json!({"schema": {}, "records": records}).to_string()
}

/// Returns the sample's shapes as a version of tldraw's clipboard has them.
pub fn copied(version: u32) -> String {
    let file: Value = serde_json::from_str(TLDRAW).unwrap();
    let [shapes, bindings, assets] = ["shape", "binding", "asset"].map(|kind| {
        Vec::from_iter(file["records"].as_array().unwrap().iter().filter(|record| record["typeName"] == kind))
    });
    let plain = json!({"data": {"shapes": shapes, "bindings": bindings, "assets": assets}});
    let packed = |value: Value| lz_str::compress_to_base64(&value.to_string());
    let body = match version {
        1 => packed(plain),
        2 => plain.to_string(),
        _ => json!({"data": {"assets": assets, "otherCompressed": packed(json!({"shapes": shapes, "bindings": bindings}))}}).to_string(),
    };
    format!("<meta charset='utf-8'><div data-tldraw=\"\">{body}</div>")
}

fn stroke_points(scene: &Scene) -> Vec<(DVec2, f64)> {
    let stroke = scene.items().into_iter().find_map(|item| item.stroke()).unwrap();
    stroke.points.unpack().iter().map(|point| (point.position, point.pressure)).collect()
}

#[test]
fn a_file_keeps_its_pages_shapes_styles_groups_and_bindings() {
    let (scene, warnings) = imported(TLDRAW);
    assert_eq!(
        (&kinds(&scene)[..], warnings),
        ("page page frame shape shape connector stroke text connector note image connector", vec![])
    );
    let [first, second, frame, order, size, arrow, ink, list, elbow, note, image, line] = scene.items()[..]
    else {
        unreachable!()
    };
    assert!(
        first.holds(frame)
            && frame.holds(order)
            && second.holds(note)
            && first.bounds.max.y < second.bounds.min.y
    );

    let shape = figure!(Shape, order);
    assert_eq!(
        (order.layout_bounds().edges(), order.text(), order.link()),
        ([20.0, 40.0, 220.0, 140.0], "Order service", Some("https://example.com/a"))
    );
    assert_eq!(
        (shape.style.color, shape.style.fill, shape.label.typography.font),
        (Color::rgb(0x4465e9), Some(Color::rgb(0xdce1f8)), FontFamily::Sans)
    );
    assert_eq!(shape.label.text.style_at(8).bold, Some(true));
    assert_eq!((size.text(), figure!(Shape, size).style.pattern), ("Größe", Pattern::Hatched));

    let connector = figure!(Connector, arrow);
    assert_eq!(
        (bound_to(arrow), connector.route, connector.heads),
        ([Some(order.id), Some(size.id)], Route::Curved, [Head::Dot, Head::Triangle])
    );
    // The arc between the centres, at a height of 90, bends down by 40.
    let lowest = arrow.geometry().outline().iter().map(|point| point.y).fold(0.0, f64::max);
    assert!((lowest - 130.0).abs() < 1.0, "{lowest}");
    assert_eq!((bound_to(elbow), figure!(Connector, elbow).route), ([Some(size.id), None], Route::Elbow));

    assert!(
        ink.groups.len() == 1 && ink.groups == list.groups && ink.stroke().unwrap().style.color.alpha() < 130
    );
    assert_near(ink.placement.translation, dvec2(110.0, 400.0));
    let points = stroke_points(&scene);
    assert!(
        points[2].0.abs_diff_eq(dvec2(120.0, 0.0), 0.01) && (points[2].1 - 0.75).abs() < 0.01,
        "{points:?}"
    );
    assert!(
        list.text() == "one\ntwo"
            && figure!(Text, list)
                .content
                .text
                .paragraphs()
                .all(|paragraph| paragraph.style.kind == ParagraphKind::Bullet)
    );

    assert_eq!((figure!(Note, note).size, note.text()), (DVec2::splat(300.0), "Remember"));
    assert!(
        image.asset().is_some()
            && image.placement.matrix2.determinant() < 0.0
            && figure!(Image, image).crop[0].x == 0.5
    );
    assert!(line.locked && figure!(Connector, line).points[1] == dvec2(50.0, 30.0));
}

#[test]
fn ink_is_the_same_as_a_list_and_in_the_older_base64() {
    let read = |points| {
        let shape = json!({"typeName": "shape", "type": "draw", "props": {"segments": [{"points": points}]}});
        stroke_points(&imported(file_of(json!([shape]))).0)
    };
    let listed = read(json!([{"x": 1, "y": 2, "z": 0.5}, {"x": 4, "y": 2, "z": 1}]));
    let packed = read(json!("ADwAQAA4AEQAQAA8"));
    assert_eq!((listed.len(), &listed), (2, &packed));
}

#[test]
fn a_document_of_tldraw_1_is_read_too() {
    let (scene, warnings) = imported(TLDRAW_1);
    assert_eq!((&kinds(&scene)[..], warnings), ("page shape shape connector stroke text", vec![]));
    let [_, rectangle, ellipse, arrow, _, text] = scene.items()[..] else { unreachable!() };
    assert_eq!((rectangle.text(), ellipse.layout_bounds().edges()), ("Old", [400.0, 20.0, 500.0, 100.0]));
    assert!(rectangle.groups.len() == 1 && rectangle.groups == ellipse.groups);
    assert_eq!(bound_to(arrow), [None, Some(ellipse.id)]);
    assert!((figure!(Text, text).content.typography.font_size - 28.0).abs() < 1e-9);
}

#[test]
fn every_version_of_the_clipboard_gives_the_shapes_without_pages() {
    for version in 1..=3 {
        let (scene, warnings) = opened(read_foreign_clipboard(" ", Some(&copied(version))).unwrap().unwrap());
        assert_eq!((scene.items().len(), scene.pages().len(), warnings), (10, 0, vec![]), "{version}");
    }
    assert!(read_foreign_clipboard("words", Some("<div>words</div>")).is_none());
    assert!(read_foreign_clipboard("<div data-tldraw>AAAA</div>", None).unwrap().is_err());
}

#[test]
fn what_cannot_be_kept_is_named() {
    let shape = |id: &str, parent: &str, kind: &str, props: Value| json!({"typeName": "shape", "id": id, "parentId": parent, "type": kind, "props": props});
    let (scene, warnings) = imported(file_of(json!([
        shape("a", "", "chart", json!({"w": 90, "h": 90})),
        shape("b", "", "bookmark", json!({"w": 300, "h": 90, "url": "https://example.com"})),
        shape("c", "", "image", json!({"w": 9, "h": 9, "assetId": "remote"})),
        shape("loop", "loop", "geo", json!({"w": 9, "h": 9})),
        {"typeName": "asset", "id": "remote", "props": {"src": "http://127.0.0.1:9/a.png"}},
    ])));
    assert_eq!(
        (&kinds(&scene)[..], scene.items()[0].text(), scene.items()[1].link()),
        ("shape table image", "chart", Some("https://example.com"))
    );
    for words in ["\"chart\"", "web page", "fetched nothing", "not inside any page"] {
        assert!(warnings.iter().any(|warning| warning.contains(words)), "{words}: {warnings:?}");
    }
    let nested =
        (0..200).map(|depth| shape(&format!("{}", depth + 1), &depth.to_string(), "group", json!({})));
    assert!(error_message(file_of(nested.collect())).contains("nested more than 100 deep"));
}
