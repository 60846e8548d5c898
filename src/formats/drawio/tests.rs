//! Tests of reading draw.io's files and its clipboard.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::dvec2;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};

use crate::formats::read_foreign_clipboard;
use crate::formats::tests::{
    Container, DRAWIO, assert_near, bound_to, error_message, figure, imported, kinds, opened, png_with_chunk,
};
use crate::model::{Color, Dash, Head, Route, ShapeKind};

fn encoded(xml: &[u8]) -> String {
    percent_encode(xml, NON_ALPHANUMERIC).to_string()
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn with_compressed_pages(file: &[u8]) -> Vec<u8> {
    let file = String::from_utf8_lossy(file);
    let compress = |part: &str| match part.find("<mxGraphModel") {
        Some(start) => format!(
            "{}{}",
            &part[..start],
            BASE64_STANDARD.encode(deflated(encoded(&part.as_bytes()[start..]).as_bytes()))
        ),
        None => part.into(),
    };
    Vec::from_iter(file.split("</diagram>").map(compress)).join("</diagram>").into()
}

fn svg_holding(content: &str) -> Vec<u8> {
    format!(
        r#"<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" content="{}"></svg>"#,
        quick_xml::escape::escape(content)
    )
    .into()
}

/// The other ways to save a file: compressed, and in each way in an SVG and a PNG.
pub const EMBEDDINGS: [Container; 5] = [
    with_compressed_pages,
    |file| svg_holding(&String::from_utf8_lossy(file)),
    |file| svg_holding(&BASE64_STANDARD.encode(file)),
    |file| png_with_chunk(format!("tEXtmxfile\0{}", encoded(&with_compressed_pages(file))).as_bytes()),
    |file| {
        png_with_chunk(
            &[&b"zTXtmxGraphModel\0\0"[..], &deflated(encoded(file).replace("%20", "+").as_bytes())].concat(),
        )
    },
];

fn model_of(cells: &str) -> String {
    format!(r#"<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>{cells}</root></mxGraphModel>"#)
}

fn vertex(id: &str, parent: &str, style: &str) -> String {
    format!(
        r#"<mxCell id="{id}" parent="{parent}" style="{style}" vertex="1"><mxGeometry width="90" height="60" as="geometry"/></mxCell>"#
    )
}

#[test]
fn a_file_keeps_its_pages_shapes_labels_layers_and_routes() {
    let (scene, warnings) = imported(DRAWIO);
    assert_eq!(
        (&kinds(&scene)[..], warnings),
        ("page page shape shape text shape connector image text connector text", vec![])
    );
    let [_, second, service, lane, heading, store, elbow, logo, caption, loose, hidden] = scene.items()[..]
    else {
        unreachable!()
    };

    let shape = figure!(Shape, service);
    assert_eq!(
        (service.text(), shape.label.text.style_at(0).bold, shape.style.fill),
        ("Größe\nservice", Some(true), Some(Color::rgb(0xdae8fc)))
    );
    assert_eq!((shape.radius, service.link()), (9.0, Some(&second.id.to_string()[..])));
    assert_eq!(
        (store.text(), &figure!(Shape, store).form, store.layout_bounds().min),
        ("a < b", &ShapeKind::Cylinder, dvec2(350.0, 200.0))
    );
    assert!(
        heading.text() == "Storage"
            && heading.layout_bounds().max.y < 175.0
            && lane.groups.last() == store.groups.last()
    );

    let connector = figure!(Connector, elbow);
    assert_eq!((bound_to(elbow), elbow.text()), ([Some(service.id), Some(store.id)], "writes"));
    assert_eq!(
        (connector.route, connector.heads, connector.style.dash),
        (Route::Elbow, [Head::None, Head::HollowTriangle], Dash::Dashed)
    );
    assert_eq!(
        elbow.geometry().to_board(connector.points.clone())[1..3],
        [dvec2(230.0, 60.0), dvec2(230.0, 270.0)]
    );
    assert!((connector.label_position.unwrap() - 0.25).abs() < 0.01);

    assert!(
        logo.asset().is_some()
            && caption.layout_bounds().min.y >= logo.layout_bounds().max.y
            && logo.groups == caption.groups
    );
    assert_eq!(
        (bound_to(loose), figure!(Connector, loose).heads[0]),
        ([Some(logo.id), None], Head::CrowsFoot)
    );
    assert_near(figure!(Connector, loose).bindings[0].unwrap().at, dvec2(1.0, 0.25));
    assert!(!scene.is_visible(hidden) && figure!(Text, hidden).content.text.style_at(7).math);
}

#[test]
fn a_diagram_is_the_same_however_it_is_saved() {
    let (wanted, _) = imported(DRAWIO);
    for embed in EMBEDDINGS {
        assert_eq!(imported(embed(DRAWIO.as_bytes())).0.items(), wanted.items());
    }
    let (scene, warnings) = imported(png_with_chunk(b"tEXtmxfile\0%3Cmxfile%3E%3Cdia"));
    assert!(kinds(&scene) == "image" && warnings[0].contains("not the draw.io diagram"), "{warnings:?}");
}

#[test]
fn an_unknown_stencil_is_a_labelled_box_and_no_image_is_fetched() {
    let cells = [
        vertex("a", "1", "shape=mxgraph.aws4.resourceIcon;resIcon=mxgraph.aws4.api_gateway")
            .replace(" style", r#" value="Gateway" style"#),
        vertex("b", "1", "image;image=http://127.0.0.1:9/a.png"),
    ];
    let (scene, warnings) = imported(model_of(&cells.concat()));
    assert_eq!(
        (&kinds(&scene)[..], scene.items()[1].text(), scene.items()[2].asset()),
        ("page shape image", "Gateway", None)
    );
    assert!(
        warnings[0].ends_with("box with its label: \"aws4.api_gateway\"")
            && warnings[1].contains("fetched nothing"),
        "{warnings:?}"
    );
}

#[test]
fn the_clipboard_gives_the_cells_without_a_page() {
    let model = model_of(&vertex("a", "1", "ellipse"));
    for text in [encoded(model.as_bytes()), model] {
        assert_eq!(kinds(&opened(read_foreign_clipboard(&text, None).unwrap().unwrap()).0), "shape");
    }
    assert!(read_foreign_clipboard("<p>mxGraphModel</p>", None).is_none());
}

#[test]
fn damage_loops_and_bombs_are_reported() {
    let (scene, warnings) = imported(&DRAWIO[..DRAWIO.find(r#"<mxCell id="e""#).unwrap()]);
    assert!(scene.items().len() == 5 && warnings[0].contains("cut short"), "{warnings:?}");
    let (_, warnings) = imported(model_of(&(vertex("a", "b", "") + &vertex("b", "a", ""))));
    assert!(warnings[0].contains("not inside any layer"), "{warnings:?}");
    let nested: String =
        (1..200).map(|depth| vertex(&(depth + 1).to_string(), &depth.to_string(), "")).collect();
    assert!(error_message(model_of(&nested)).contains("nested more than 100 deep"));
    let page = format!(
        "<diagram>{}</diagram>",
        BASE64_STANDARD.encode(deflated(&[b"<a/>".as_slice(), &vec![b' '; 1 << 20]].concat()))
    );
    assert!(error_message(format!("<mxfile>{}</mxfile>", page.repeat(100))).contains("inflates past"));
}

#[test]
fn edges_meet_lifelines_level_and_other_edges_in_the_middle() {
    let lifeline = |id: &str, x: u32| {
        format!(
            r#"<mxCell id="{id}" parent="1" style="shape=umlLifeline" vertex="1"><mxGeometry x="{x}" width="100" height="400"/></mxCell>"#
        )
    };
    let edges = r#"<mxCell id="n" parent="1" edge="1" target="m"><mxGeometry><mxPoint x="200" y="500" as="sourcePoint"/></mxGeometry></mxCell>
        <mxCell id="m" parent="1" edge="1" source="a" target="b"><mxGeometry><Array as="points"><mxPoint x="90" y="300"/></Array></mxGeometry></mxCell>"#;
    let (scene, warnings) =
        imported(model_of(&[lifeline("a", 0), lifeline("b", 300), edges.into()].concat()));
    let [note, message] = [3, 4].map(|index| scene.items()[index].geometry().outline());
    assert!(message.iter().all(|point| (point.y - 300.0).abs() < 0.01), "{message:?}");
    assert_near(note[1], dvec2(200.0, 300.0));
    assert!(warnings[0].contains("attached to another edge"), "{warnings:?}");
}
