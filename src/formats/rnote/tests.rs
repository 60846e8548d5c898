//! Tests of reading Rnote's files.

use glam::dvec2;
use serde_json::json;

use crate::formats::tests::{RNOTE, assert_near, error_message, figure, imported, kinds, widths};
use crate::model::{Color, Dash, Head, Pattern, Route};

#[test]
fn a_drawing_keeps_its_styles_and_is_ordered_by_layer_and_then_by_time() {
    let (scene, warnings) = imported(RNOTE);
    assert_eq!(kinds(&scene), "image image shape connector connector shape text stroke");
    assert_eq!((scene.layers().paper(), warnings), (Some(Color::rgb(0x000033)), vec![]));
    let [page, bitmap, rectangle, arrow, curve, polygon, text, ink] = scene.items()[..] else {
        unreachable!()
    };

    assert!(page.locked && !bitmap.locked && bitmap.bounds.edges() == [300.0, 90.0, 340.0, 110.0]);
    let png = figure!(Image, bitmap).asset.as_ref().unwrap().bytes().unwrap();
    assert_eq!(image::load_from_memory(&png).unwrap().as_bytes(), [255, 0, 0, 128, 0, 0, 255, 255]);

    let shape = figure!(Shape, rectangle);
    assert_eq!(
        (shape.size, shape.style.pattern, shape.style.sketchy),
        (dvec2(80.0, 40.0), Pattern::CrossHatched, true)
    );
    assert_near(rectangle.geometry().outline()[0], dvec2(220.0, 10.0));
    assert_eq!(
        polygon.geometry().outline()[..3],
        [dvec2(120.0, 150.0), dvec2(180.0, 150.0), dvec2(150.0, 190.0)]
    );
    let line = figure!(Connector, arrow);
    assert_eq!(
        (line.heads, line.style.dash, line.style.fill),
        ([Head::None, Head::Arrow], Dash::Dotted, None)
    );
    assert!(figure!(Connector, curve).route == Route::Curved && (curve.bounds.max.y - 181.0).abs() < 0.1);

    let typed = figure!(Text, text);
    assert!(
        typed.content.typography.bold && typed.content.typography.font_size == 20.0 && typed.size.x < 100.0
    );
    assert_near(text.placement.translation, dvec2(300.0, 10.0));
    assert_eq!((&widths(ink)[..2], ink.style().color), (&[2.0, 4.0][..], Color::WHITE));
    assert!((ink.bounds.max.y - 22.0).abs() < 0.1);
}

#[test]
fn the_oldest_layout_is_read_without_its_trash() {
    let point = |x: u32| json!({"pos": [x, 0]});
    let path = json!([{"line": {"start": point(1), "end": point(2)}}, {"dot": {"element": point(3)}}]);
    let brush = json!({"value": {"brushstroke": {"path": path, "style": {"textured": {}}}}});
    let store = json!({
        "stroke_components": [brush, brush, {"value": {"hologram": {}}}],
        "trash_components": [{"value": {"trashed": true}}],
    });
    let sheet = json!({"background": {"pattern": "grid"}});
    let (scene, warnings) = imported(json!({"data": {"sheet": sheet, "store_snapshot": store}}).to_string());
    let [ink] = scene.items()[..] else { panic!("{scene:?}") };
    assert_eq!(ink.geometry().outline(), [1.0, 2.0, 3.0].map(|x| dvec2(x, 0.0)));
    assert_eq!(
        warnings,
        [
            "drew a textured stroke smooth",
            "left out the paper's pattern",
            "skipped an item with a kind that is not supported"
        ]
    );
}

#[test]
fn an_older_file_is_refused_by_its_version() {
    assert!(error_message(r#"{"version": "0.4.0", "data": {"strokes_state": {}}}"#).contains("0.5 or later"));
}
