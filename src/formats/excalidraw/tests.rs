//! Tests of reading and writing Excalidraw's files.

use std::io::Write;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::{DVec2, dvec2};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::write;
use crate::formats::foreign_json::LenientValue;
use crate::formats::tests::{
    Container, EXCALIDRAW, PDF, assert_near, error_message, figure, imported, kinds, png_with_chunk,
    round_trip, widths,
};
use crate::jobs::Progress;
use crate::model::{Color, Dash, Head, Id, Item, Pattern, Route, Scene};
use crate::text::FontFamily;

const KINDS: &str = "shape shape connector connector connector stroke text image shape text frame";

fn scene_of(elements: Value) -> (Scene, Vec<String>) {
    imported(json!({"type": "excalidraw", "elements": elements}).to_string())
}

/// Returns a scene compressed and wrapped as Excalidraw embeds it, with one byte to a character.
fn wrapped(scene: &[u8]) -> Vec<u8> {
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(scene).unwrap();
    let encoded: String = zlib.finish().unwrap().into_iter().map(char::from).collect();
    json!({"compressed": true, "encoded": encoded}).to_string().chars().map(|byte| byte as u8).collect()
}

fn png_holding(text: &[u8]) -> Vec<u8> {
    png_with_chunk(&[b"tEXtapplication/vnd.excalidraw+json\0", text].concat())
}

fn svg_holding(version: &str, payload: &[u8]) -> Vec<u8> {
    let payload = format!("<!-- payload-start -->{}<!-- payload-end -->", BASE64_STANDARD.encode(payload));
    format!("<svg><!-- payload-type:application/vnd.excalidraw+json -->{version}{payload}</svg>").into()
}

/// The ways to embed a scene: in a PNG, and in an SVG of each version.
pub const EMBEDDINGS: [Container; 3] = [
    |scene| png_holding(&wrapped(scene)),
    |scene| svg_holding("<!-- payload-version:2 -->", &wrapped(scene)),
    |scene| svg_holding("", scene),
];

#[track_caller]
fn assert_is_the_sample(scene: &Scene) {
    assert_eq!((&kinds(scene)[..], scene.layers().paper()), (KINDS, Some(Color::rgb(0xfdf0d5))));
    let [rectangle, oval, arrow, elbow, wedge, ink, rotated, flag, panel, heading, frame] = scene.items()[..]
    else {
        unreachable!()
    };

    let shape = figure!(Shape, rectangle);
    assert_eq!((shape.size, shape.radius, rectangle.text()), (dvec2(200.0, 100.0), 25.0, "Two words"));
    assert_eq!(
        (shape.style.fill, shape.style.pattern),
        (Some(Color([0xa5, 0xd8, 0xff, 128])), Pattern::Hatched)
    );
    assert_eq!(
        (oval.placement.translation, figure!(Shape, oval).style.dash),
        (dvec2(400.0, 0.0), Dash::Dashed)
    );
    assert!(rectangle.groups.len() == 1 && rectangle.groups == oval.groups);
    assert!(panel.groups.len() == 1 && panel.groups == heading.groups && panel.groups != rectangle.groups);

    assert_eq!((figure!(Connector, arrow).heads, arrow.text()), ([Head::Dot, Head::Arrow], "café"));
    assert_eq!(arrow.targets().collect::<Vec<_>>(), [rectangle.id, oval.id]);
    assert_eq!(arrow.geometry().outline(), [dvec2(205.0, 50.0), dvec2(395.0, 50.0)]);
    let elbow_connector = figure!(Connector, elbow);
    assert_eq!((elbow_connector.route, elbow_connector.heads), (Route::Elbow, [Head::None; 2]));
    assert_eq!(elbow_connector.bindings.map(|binding| Some(binding?.at)), [Some(dvec2(0.5, 1.0)), None]);
    assert_eq!(figure!(Connector, wedge).style.fill, Some(Color::rgb(0xff0000)));

    let widths = widths(ink);
    assert_eq!([widths[0], widths[widths.len() - 1]], [2.6, 8.1]);
    assert_near(rotated.placement.matrix2.x_axis, DVec2::Y);
    assert_eq!(figure!(Text, rotated).content.typography.font, FontFamily::Mono);
    assert_eq!(figure!(Image, flag).crop, [dvec2(0.25, 0.0), dvec2(0.75, 1.0)]);
    assert_near(flag.placement.translation, dvec2(530.0, 300.0));
    assert!(flag.locked && flag.asset().is_some() && frame.text() == "Overview");
}

#[test]
fn a_scene_keeps_its_styles_and_references_in_every_container() {
    for bytes in EMBEDDINGS.map(|embed| embed(EXCALIDRAW.as_bytes())).into_iter().chain([EXCALIDRAW.into()]) {
        let (scene, warnings) = imported(bytes);
        assert_is_the_sample(&scene);
        assert!(warnings.is_empty() && figure!(Connector, scene.items()[3]).pinned);
        assert_near(scene.items()[6].bounds.centre(), dvec2(350.0, 312.5));
    }
}

#[test]
fn a_scene_comes_back_as_it_was_written() {
    let (back, losses) = round_trip(write, &imported(EXCALIDRAW).0);
    assert_is_the_sample(&back);
    assert_eq!(losses, [""; 0]);
}

#[test]
fn a_cylinder_is_written_from_its_drawing_as_a_group() {
    let cylinder = json!({
        "kind": "shape", "form": "cylinder", "position": [10, 20], "size": [100, 200], "text": "Orders",
        "fill": "#a5d8ff", "pattern": "hatched", "dash": "dotted", "sketchy": true, "groups": ["a"],
    });
    let (scene, _) = imported(json!({"inkfield": 1, "items": [cylinder]}).to_string());
    let (back, losses) = round_trip(write, &scene);
    assert_eq!(losses, ["made a kind of shape that Excalidraw lacks a closed line"]);
    let [body, rim, label] = back.items()[..] else { panic!("{back:?}") };
    assert_eq!(figure!(Connector, body).style, figure!(Shape, scene.items()[0]).style);
    assert_eq!(figure!(Connector, rim).style.fill, None);
    assert_near(rim.geometry().outline()[0], dvec2(110.0, 32.0));
    assert_eq!(label.text(), "Orders");
    assert!(body.groups.len() == 2 && body.groups == rim.groups && body.groups == label.groups);
}

#[test]
fn a_pdf_is_written_as_images_on_rectangles() {
    let (back, losses) = round_trip(write, &imported(PDF).0);
    assert_eq!(kinds(&back), "shape image shape image");
    assert_eq!(losses, ["made a PDF's page an SVG image (2 times)", "made a page a rectangle (2 times)"]);
}

#[test]
fn a_damaged_scene_in_a_valid_image_leaves_the_image() {
    let (scene, warnings) = imported(png_holding(b"{\"encoded"));
    assert!(kinds(&scene) == "image" && warnings[0].contains("only the picture"));
}

#[test]
fn a_scene_that_inflates_past_the_limit_is_refused() {
    let png = png_holding(&wrapped(&vec![b' '; 1 << 27]));
    let message = imported(&png).1.join("");
    assert!(message.contains("inflates past"), "{message}");
    assert!(error_message([&png[..16], &[0; 8], &png[24..]].concat()).contains("inflates past"));
}

#[test]
fn the_items_of_a_library_do_not_overlap_and_keep_their_own_ids() {
    let item = |width: u32| {
        json!([
            {"id": "a", "type": "diamond", "width": width, "height": 80},
            {"type": "text", "text": "x", "containerId": "a"},
        ])
    };
    let items = [50, 900, 200, 10, 400].map(item);
    let named = items.clone().map(|elements| json!({"elements": elements}));
    for library in [
        json!({"type": "excalidrawlib", "library": items}),
        json!({"type": "excalidrawlib", "libraryItems": named}),
    ] {
        let (scene, _) = imported(library.to_string());
        assert_eq!(scene.items().len(), 5);
        assert!(
            scene.items().iter().all(|item| item.text() == "x" && scene.intersecting(item.bounds).len() == 1)
        );
    }
}

#[test]
fn ink_with_no_recorded_pressure_is_thinner_where_it_was_quick() {
    let ink = |step: u32| json!({"type": "freedraw", "points": (0..60).map(|index| [index * step, 0]).collect::<Vec<_>>()});
    let (scene, _) = scene_of(json!([ink(1), ink(20)]));
    let [slow, quick] = [0, 1].map(|index| widths(scene.items()[index])[50]);
    assert!(slow > 12.0 && quick < 6.0, "{slow} {quick}");
}

#[test]
fn a_text_keeps_its_box_unless_it_can_never_have_fitted() {
    let text = |width| json!({"type": "text", "text": "A line of text", "width": width, "height": 25});
    let (scene, _) = scene_of(json!([text(110), text(10)]));
    let [kept, measured] = [0, 1].map(|index| figure!(Text, scene.items()[index]).size);
    assert!(kept == dvec2(110.0, 25.0) && measured.x > 100.0, "{kept} {measured}");
}

#[test]
fn what_cannot_be_kept_is_counted() {
    let image = |file: &str| json!({"type": "image", "fileId": file, "width": 9, "height": 9});
    let elements = json!([
        image("avif"), image("remote"), image("absent"), {"type": "hologram"}, {"type": "line", "points": [[0, 0]]},
        {"type": "ellipse", "x": 1e14, "width": 9, "height": 9}, {"type": "iframe", "width": 9, "height": 9},
    ]);
    let files = json!({
        "avif": {"dataURL": "data:image/avif;base64,AAAAHGZ0eXBhdmlm"},
        "remote": {"dataURL": "https://example.invalid/a.png"},
    });
    let (scene, warnings) =
        imported(json!({"type": "excalidraw", "elements": elements, "files": files}).to_string());
    assert!(kinds(&scene) == "image image image shape" && scene.items()[0].asset().is_some());
    let causes = [
        "web content",
        "no bytes for an image",
        "cannot be shown",
        "fetched nothing",
        "edge of the board",
        "two points",
        "hologram",
    ];
    assert_eq!(warnings.len(), causes.len());
    assert!(warnings.iter().zip(causes).all(|(warning, cause)| warning.contains(cause)), "{warnings:?}");
}

fn elements_of(scene: &Scene) -> Vec<Value> {
    let mut bytes = Vec::new();
    write(&mut bytes, scene, &Progress::default()).unwrap();
    serde_json::from_value(serde_json::from_slice::<Value>(&bytes).unwrap()["elements"].take()).unwrap()
}

#[test]
fn dots_elbow_ends_and_frames_are_written_as_excalidraw_needs_them() {
    let elements = elements_of(&imported(include_str!("../../../tests/fixtures/to-excalidraw.json")).0);
    let [frame, dot, ..] = &elements[..] else { unreachable!() };
    assert_eq!([&dot["points"], &dot["pressures"]].map(|list| list.list().len()), [2, 2]);
    assert!(elements[1..].iter().all(|element| element["frameId"] == frame["id"]));
    let elbow = elements.iter().find(|element| element["elbowed"] == true).unwrap();
    assert_near(elbow["startBinding"]["fixedPoint"].point().unwrap(), dvec2(125.0 / 120.0, 0.5));
    assert_near(elbow["endBinding"]["fixedPoint"].point().unwrap(), dvec2(-5.0 / 120.0, 0.5));
}

#[test]
fn an_arrow_stays_bound_to_a_shape_that_excalidraw_lacks_and_a_huge_line_is_reported() {
    let items = json!([
        {"kind": "shape", "id": "a", "form": "cylinder", "position": [0, 0], "size": [90, 90]},
        {"kind": "connector", "position": [0, 0], "points": [[95, 45], [90000, 45]], "bindings": [{"to": "a", "at": [0.5, 0.5]}, null]},
    ]);
    let (scene, _) = imported(json!({"inkfield": 1, "items": items}).to_string());
    let elements = elements_of(&scene);
    let [target, .., arrow] = &elements[..] else { unreachable!() };
    assert!(
        target["type"] == "rectangle"
            && arrow["startBinding"]["elementId"] == target["id"]
            && target["boundElements"][0]["id"] == arrow["id"]
    );
    assert!(round_trip(write, &scene).1.iter().any(|warning| warning.contains("Excalidraw deletes")));
}

#[test]
fn a_scene_that_is_written_back_keeps_what_a_team_relies_on() {
    let text = |id: &str, container: &str, place: &str| json!({"type": "text", "id": id, "x": 10, "y": 5, "width": 60, "height": 25, "text": "Label", "fontFamily": 1, "containerId": container, "verticalAlign": place});
    let sent = json!([
        {"type": "rectangle", "id": "a", "width": 200, "height": 200, "seed": 7, "roughness": 2, "groupIds": ["inner", "outer"], "frameId": "f", "customData": {"owner": ["ops"]}, "link": "[[Größe]]"},
        text("a-label", "a", "top"),
        {"type": "ellipse", "id": "b", "x": 400, "width": 200, "height": 200, "roughness": 0, "link": "https://example.com/?element=a"},
        text("b-label", "b", "middle"),
        {"type": "arrow", "id": "c", "x": 205, "y": 60, "points": [[0, 0], [195, 0]], "startBinding": {"elementId": "a", "focus": -0.4, "gap": 5}},
        {"type": "frame", "id": "f", "x": -10, "y": -10, "width": 100, "height": 100},
    ]);
    let (scene, _) = scene_of(sent.clone());
    let saved =
        Vec::from_iter(scene.items().into_iter().map(|item| Arc::new(item.translated(dvec2(30.0, 0.0)))));
    let back = elements_of(&Scene::new(saved.clone(), Default::default()));
    assert_eq!(back.len(), sent.list().len());
    for (sent, back) in sent.list().iter().zip(&back) {
        for key in [
            "id",
            "seed",
            "roughness",
            "groupIds",
            "frameId",
            "customData",
            "link",
            "fontFamily",
            "containerId",
            "verticalAlign",
            "startBinding",
        ] {
            assert!(sent[key].is_null() || sent[key] == back[key], "{key} of {back}");
        }
    }
    assert_eq!(
        back[0]["boundElements"],
        json!([{"type": "arrow", "id": "c"}, {"type": "text", "id": "a-label"}])
    );

    let copy = Item { id: Id(1), ..(*saved[2]).clone() }.at_order(9);
    let with_copy = elements_of(&Scene::new(saved.into_iter().chain([copy.into()]), Default::default()));
    let ids: FxHashSet<&str> = with_copy.iter().map(|element| element["id"].text()).collect();
    assert_eq!((ids.len(), &with_copy[2]["id"]), (back.len() + 2, &json!("b")));
}
