//! Tests of reading and writing the files of Xournal++.

use std::sync::Arc;

use glam::dvec2;

use super::write;
use crate::formats::tests::{
    EXCALIDRAW, PDF, XOURNAL, assert_near, error_message, figure, gzipped, imported, kinds, opened,
    read_with_files, round_trip, widths, zipped,
};
use crate::ink::Nib;
use crate::media::{Asset, Format};
use crate::model::testing::flag_png;
use crate::model::{Color, Figure, Formula, Id, Item, Layers, Page, Ruling, Scene};
use crate::text::FontFamily;

/// Returns a document with a page for each background.
fn document_with_backgrounds(backgrounds: &[&str]) -> String {
    let page = |background| format!(r#"<page width="30" height="30"><background {background}/></page>"#);
    format!("<xournal>{}</xournal>", backgrounds.iter().map(page).collect::<String>())
}

fn backgrounds_of(scene: &Scene) -> Vec<Option<(Format, usize)>> {
    let background = |page: &Page| Some((page.asset.as_ref()?.format(), page.asset_page));
    scene.pages().iter().map(|page| background(figure!(Page, page))).collect()
}

/// Unlike `round_trip`, this allows the reader to warn.
fn written_and_read(scene: &Scene) -> Scene {
    let mut bytes = Vec::new();
    write(&mut bytes, scene, &Default::default()).unwrap();
    imported(bytes).0
}

#[track_caller]
fn assert_is_the_sample(scene: &Scene) {
    assert_eq!(kinds(scene), "page page stroke text stroke stroke image");
    let [first, second, pen, text, highlighter, wedge, image] = scene.items()[..] else { unreachable!() };
    let paper = figure!(Page, first);
    assert_eq!((paper.size, paper.spacing), (dvec2(800.0, 1000.0), 20.0));
    assert_eq!((paper.color, paper.ruling), (Color::rgb(0xffff80), Ruling::Squared));
    assert!(first.locked && second.bounds.min == dvec2(0.0, 1000.0 + Page::GAP));

    assert_eq!((widths(pen), pen.style().color), (vec![2.0, 4.0, 4.0, 4.0], Color::rgb(0x3333cc)));
    assert_near(pen.geometry().outline()[0], dvec2(14.0, 40.0));
    assert_eq!((highlighter.style().nib, widths(highlighter)), (Nib::Highlighter, vec![12.0; 2]));
    assert_near(highlighter.bounds.centre(), second.bounds.min + dvec2(80.0, 20.0));
    let decoration = wedge.stroke().unwrap().decoration.as_deref().unwrap();
    assert_eq!((decoration.fill, &decoration.dashes[..]), (Some(Color([255, 0, 0, 128])), &[6.0, 3.0][..]));

    let typography = figure!(Text, text).content.typography;
    assert_eq!((text.text(), typography.font_size), ("a & b\n测试", 16.0));
    assert!(typography.font == FontFamily::named("Times") && typography.bold && typography.italic);
    assert_near(text.placement.translation, dvec2(40.0, 80.0));
    assert!(image.asset().is_some() && image.bounds.edges() == [400.0, 40.0, 560.0, 120.0]);
    assert_eq!(scene.layers().get(image.layer).name, "Sketch & notes");
}

#[test]
fn a_document_keeps_its_pages_layers_ink_text_and_images() {
    let (scene, warnings) = imported(XOURNAL);
    assert_is_the_sample(&scene);
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn a_document_comes_back_as_it_was_written() {
    let (back, losses) = round_trip(write, &imported(XOURNAL).0);
    assert_is_the_sample(&back);
    assert_eq!(losses, [""; 0]);
}

#[test]
fn backgrounds_are_found_in_the_archive_or_beside_the_document_and_are_written_again() {
    let document = document_with_backgrounds(&[
        r#"type="pdf" domain="attach" filename="bg.pdf" pageno="2ll""#,
        r#"type="pdf" pageno="1""#,
        r#"type="pixmap" domain="attach" filename="bg.png""#,
        r#"type="pixmap" domain="clone" filename="2""#,
    ]);
    let pdf = PDF.as_bytes();
    let png = &flag_png(8, 4)[..];
    let moved = document.replace(r#""attach" filename=""#, r#""absolute" filename="C:\Elsewhere\"#);
    for import in [
        read_with_files(
            zipped(&[("content.xml", document.as_bytes()), ("bg.pdf", pdf), ("bg.png", png)]),
            &[],
        ),
        read_with_files(gzipped(&document), &[("board.bg.pdf", pdf), ("board.bg.png", png)]),
        read_with_files(moved, &[("bg.pdf", pdf), ("bg.png", png)]),
    ] {
        let (scene, warnings) = opened(import.unwrap());
        let bitmap = Some((Format::of(png), 0));
        assert_eq!(
            (backgrounds_of(&scene), warnings),
            (vec![Some((Format::Pdf, 1)), Some((Format::Pdf, 0)), bitmap, bitmap], vec![])
        );
        assert_eq!(backgrounds_of(&round_trip(write, &scene).0), backgrounds_of(&scene));
    }
}

#[test]
fn a_named_file_is_kept_only_if_it_is_what_it_should_be() {
    let others: [(&str, &[u8]); 3] =
        [("diary", b"Dear diary"), ("broken", &flag_png(8, 4)[..40]), ("paper", PDF.as_bytes())];
    for (background, cause) in [
        (r#"type="pixmap" filename="diary""#, "neither an image nor a PDF"),
        (r#"type="pixmap" filename="broken""#, "broken"),
        (r#"type="pixmap" filename=".""#, "a folder"),
        (r#"type="pdf" filename="broken" pageno="1""#, "not a PDF"),
        (r#"type="pdf" filename="absent" pageno="1""#, "cannot be found"),
        (r#"type="pdf" filename="paper" pageno="3""#, "no such page"),
    ] {
        let (scene, warnings) =
            opened(read_with_files(document_with_backgrounds(&[background]), &others).unwrap());
        assert!(backgrounds_of(&scene) == [None] && warnings[0].contains(cause), "{warnings:?}");
    }
}

#[test]
fn what_cannot_be_kept_is_counted() {
    let odd = r#"<stroke width="1">0 nan 4 4</stroke><hologram/><image/></layer>"#;
    assert_eq!(
        imported(XOURNAL.replacen("</layer>", odd, 1)).1,
        [
            "skipped a <hologram>, which is not supported",
            "skipped a stroke with a coordinate that is not a number",
            "skipped an image with no position",
        ]
    );
}

#[test]
fn a_formula_goes_out_with_its_source_and_comes_back_in_its_place_and_colour() {
    let mut formula = Formula::new("\\frac{a}{b}\n< \\text{\"c\"}");
    formula.color = Color::rgb(0xe03131);
    let item = Item::new(Id(1), dvec2(100.0, 100.0), Figure::Formula(formula.clone()));
    let (back, _) = round_trip(write, &Scene::new([Arc::new(item)], Layers::default()));
    let read = figure!(Formula, back.items()[1]);
    assert_eq!((&read.tex, read.color, &read.picture), (&formula.tex, formula.color, &None));
    assert!(read.size.abs_diff_eq(formula.size, 1.5), "{} is not {}", read.size, formula.size);
}

#[test]
fn a_formula_that_needs_more_of_latex_keeps_its_picture_and_its_source() {
    let png = Asset::new(&flag_png(8, 4)).to_base64().unwrap();
    let elements = format!(
        r#"<teximage text="\tikz{{x}}" left="0" top="0" right="30" bottom="15">{png}</teximage><link x="0" y="0" url="https://example.org">b</link></layer>"#
    );
    let (scene, warnings) = imported(XOURNAL.replacen("</layer>", &elements, 1));
    assert!(warnings[0].contains("cannot be typeset") && warnings[0].contains("\\tikz"), "{warnings:?}");
    let link = scene.items().into_iter().find(|item| item.text() == "b").unwrap();
    assert_eq!(link.texts()[0].content.text.style_at(0).link.as_deref(), Some("https://example.org"));
    let back = written_and_read(&scene);
    let formula = figure!(Formula, back.items().into_iter().find(|item| item.text() == "\\tikz{x}").unwrap());
    assert_eq!((formula.size, &formula.picture), (dvec2(40.0, 20.0), &Some(Asset::new(&flag_png(8, 4)))));
}

#[test]
fn a_missing_font_is_named_and_keeps_its_name() {
    let (scene, warnings) = imported(XOURNAL.replace("Times", "No Such &amp; Font"));
    assert_eq!(warnings, [r#"used another font for "No Such & Font", which is not installed"#]);
    let back = written_and_read(&scene);
    assert_eq!(figure!(Text, back.items()[3]).content.typography.font.name(), "No Such & Font");
}

#[test]
fn limits_are_stated() {
    let document = |body: String| format!("<xournal><page>{body}</page></xournal>");
    assert!(error_message(document("<a>".repeat(200))).contains("nested more than"));
    assert!(error_message(document("</page><page>".repeat(100_000))).contains("more than 100000 pages"));
    assert_eq!(imported(document("<layer/>".repeat(1001))).0.layers().all().len(), Layers::MAX);
}

#[test]
fn what_lies_on_no_page_is_given_one() {
    let drawing = imported(EXCALIDRAW).0;
    let (back, losses) = round_trip(write, &drawing);
    let [page] = back.pages()[..] else { panic!("{back:?}") };
    assert_eq!((back.bounds(), Some(figure!(Page, page).color)), (page.bounds, drawing.layers().paper()));
    assert!(losses.contains(&"drew a shape with plain strokes (3 times)".into()), "{losses:?}");

    let (back, losses) = round_trip(write, &imported(XOURNAL.replace("15 15 105 15", "900 15 990 15")).0);
    assert_eq!((back.pages().len(), &losses[..]), (3, &["put what lay on no page onto one more".into()][..]));
}
