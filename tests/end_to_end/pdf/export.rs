//! Tests that an exported PDF keeps what its originals had.

use std::fs;

use image::imageops::{crop_imm, rotate90};
use lopdf::Document;
use serde_json::{Value, json};

use super::samples::{HELVETICA, copy_fixture, stream, write_book, write_objects, write_page};
use super::tools::{
    Board, annotations, assert_alike, everything_in, export, exported, numbers, page_texts, picture,
    qpdf_json, run,
};
use crate::support::Home;

const RED: [u8; 3] = [255, 0, 0];

/// Returns each entry of the outline as its title and its page, with its children in brackets.
fn outline(entries: &Value) -> String {
    let describe = |entry: &Value| {
        let children = Some(outline(&entry["kids"])).filter(|children| !children.is_empty());
        let children = children.map(|children| format!("({children})")).unwrap_or_default();
        format!("{}:{}{children}", entry["title"].as_str().unwrap(), entry["destpageposfrom1"])
    };
    Vec::from_iter(entries.as_array().unwrap().iter().map(describe)).join(" ")
}

/// Returns the pages that the links on a page lead to.
fn link_targets(pdf: &Document, page: u32) -> Vec<u32> {
    let target = |link: &lopdf::Dictionary| {
        let destination = link.get(b"Dest").or_else(|_| pdf.get_dict_in_dict(link, b"A")?.get(b"D")).unwrap();
        let id = destination.as_array().unwrap()[0].as_reference().unwrap();
        pdf.get_pages().into_iter().find(|(_, page)| *page == id).unwrap().0
    };
    annotations(pdf, page, "Link").into_iter().map(target).collect()
}

fn fields(home: &Home) -> Vec<String> {
    let describe = |field: &Value| {
        let [name, value] = ["fullname", "value"].map(|key| field[key].as_str().unwrap());
        format!("{name}={} on {}", value.trim_start_matches("u:"), field["pageposfrom1"])
    };
    qpdf_json(home, "acroform")["fields"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn forms_annotations_and_hidden_layers_look_the_same_under_a_mark() {
    let home = Home::new();
    for name in ["filled-form.pdf", "annotated.pdf", "hidden-layer.pdf", "cjk-not-embedded.pdf"] {
        copy_fixture(&home, name);
        let original = picture(&home, name, 1);
        assert!(export(&home, name).is_empty());
        assert!(picture(&home, "out.pdf", 1) == original, "{name}");

        let mut board = Board::new(&home);
        board.page(name, 1);
        board.square([350, 210]);
        assert!(export(&home, board.save()).is_empty());
        let marked = picture(&home, "out.pdf", 1);
        assert_eq!(marked.get_pixel(277, 172).0, RED, "{name}");
        let is_kept = |(x, y, pixel)| (x > 258 && y > 153) || pixel == original.get_pixel(x, y);
        assert!(marked.enumerate_pixels().all(is_kept), "{name}");
        assert_eq!(page_texts(&home, "out.pdf"), page_texts(&home, name));
    }
}

#[test]
fn a_whole_pdf_keeps_its_outline_and_gives_the_same_bytes_each_time() {
    let home = Home::new();
    copy_fixture(&home, "outline.pdf");
    export(&home, "outline.pdf");
    assert_eq!(outline(&qpdf_json(&home, "outlines")), "Chapter 1:1 Chapter 2:2 Chapter 3:3");
    let first = fs::read(home.path("out.pdf")).unwrap();
    export(&home, "outline.pdf");
    assert!(first == fs::read(home.path("out.pdf")).unwrap());
}

#[test]
fn pages_that_are_reordered_copied_and_merged_keep_their_links_fields_and_labels() {
    let home = Home::new();
    write_book(&home, "Algebra");
    write_book(&home, "Botany");
    let mut board = Board::new(&home);
    board.page("Algebra.pdf", 3);
    board.blank_page();
    board.page("Botany.pdf", 2);
    board.page("Algebra.pdf", 1);
    board.page("Algebra.pdf", 2);
    board.page("Algebra.pdf", 1);
    board.page("Botany.pdf", 3);
    board.text("Blank", [50, 1100]);
    board.text("Copy", [50, 5150]);
    assert_eq!(
        export(&home, board.save()),
        [
            "kept the tags for screen readers only of the PDF with the most pages",
            "left out a link to a page that is not in the export (2 times)"
        ]
    );
    assert_eq!(
        page_texts(&home, "out.pdf"),
        ["Algebra3", "Blank", "Botany2", "Algebra1", "Algebra2", "Algebra1 Copy", "Botany3"]
    );
    for (page, file, original) in [(1, "Algebra.pdf", 3), (3, "Botany.pdf", 2), (4, "Algebra.pdf", 1)] {
        assert!(picture(&home, "out.pdf", page) == picture(&home, file, original), "page {page}");
    }
    assert_eq!(
        outline(&qpdf_json(&home, "outlines")),
        "Algebra1:4 Algebra2:5(Algebra3:1) Botany2:3(Botany3:7)"
    );
    let pdf = exported(&home);
    assert_eq!([1, 6].map(|page| link_targets(&pdf, page)), [[4, 5, 1]; 2]);
    assert_eq!(link_targets(&pdf, 3), [3, 7]);
    assert_eq!(
        fields(&home),
        [
            "f3=Algebra3 on 1",
            "f2 2=Botany2 on 3",
            "f1=Algebra1 on 4",
            "f2=Algebra2 on 5",
            "f1 2=Algebra1 on 6",
            "f3 2=Botany3 on 7"
        ]
    );
    let label =
        |page: &Value| format!("{}{}", page["label"]["/P"].as_str().unwrap_or("u:"), page["label"]["/St"]);
    assert_eq!(
        Vec::from_iter(qpdf_json(&home, "pages").as_array().unwrap().iter().map(label)),
        ["u:Algebra-2", "u:2", "u:Botany-1", "u:1", "u:Algebra-1", "u:1", "u:Botany-2"]
    );
}

#[test]
fn nothing_of_an_omitted_page_stays_in_the_file() {
    let home = Home::new();
    write_book(&home, "Algebra");
    export(&home, "Algebra.pdf --pages 1,3");
    let left = everything_in(&home, "out.pdf");
    assert!(!left.contains("Algebra2"));
    for trace in ["(Algebra3) Tj", "/Contents (Algebra3)", "/V (Algebra3)", "/Alt (About Algebra3)"] {
        assert!(left.contains(trace), "{trace}");
    }
    assert_eq!(outline(&qpdf_json(&home, "outlines")), "Algebra1:1 Algebra3:2");
    assert_eq!(link_targets(&exported(&home), 1), [1, 2]);
    assert!(picture(&home, "out.pdf", 2) == picture(&home, "Algebra.pdf", 3));
}

#[test]
fn marks_land_where_they_were_made_whatever_a_pages_boxes_and_rotation() {
    let home = Home::new();
    // The content leaves its transform changed, and a state saved.
    let content = "0 1 0 rg 0 0 100 100 re f 3 0 0 3 7 7 cm q";
    for rotation in [0, 90, 180, 270] {
        write_page(
            &home,
            "in.pdf",
            &format!("/CropBox [30 15 270 195] /Rotate {rotation}"),
            HELVETICA,
            content,
        );
        let original = picture(&home, "in.pdf", 1);
        let mut board = Board::new(&home);
        board.page("in.pdf", 1);
        board.square([-104, 40]);
        export(&home, board.save());
        let marked = picture(&home, "out.pdf", 1);
        let margin = marked.width() - original.width();
        assert!(margin.abs_diff(91) <= 1, "{rotation}: {margin}");
        assert_eq!(marked.get_pixel(28, 45).0, RED, "{rotation}");
        assert_alike(
            &crop_imm(&marked, margin, 0, original.width(), original.height()).to_image(),
            &original,
        );
        let mut rest_of_margin = marked.enumerate_pixels().filter(|&(x, ..)| (50..margin - 2).contains(&x));
        assert!(
            rest_of_margin.all(|(.., pixel)| pixel.0 == [255; 3]),
            "what was cropped shows at {rotation}"
        );
    }
}

#[test]
fn a_page_that_is_rotated_or_resized_takes_its_annotations_along() {
    let home = Home::new();
    copy_fixture(&home, "annotated.pdf");
    let original = picture(&home, "annotated.pdf", 1);
    for scale in [1, 2] {
        let mut board = Board::new(&home);
        let page = board.page("annotated.pdf", 1);
        page["angle"] = json!(90);
        page["size"] = json!([400 * scale, f64::from(800 * scale) / 3.0]);
        assert!(export(&home, board.save()).is_empty());
        let turned = picture(&home, "out.pdf", 1);
        assert_eq!(turned.dimensions(), (200 * scale, 300 * scale));
        let mut turned = image::imageops::thumbnail(&turned, 200, 300);
        let mut expected = rotate90(&original);
        // Poppler makes up an appearance for the highlight that has none, and only for upright text.
        for picture in [&mut turned, &mut expected] {
            image::imageops::replace(picture, &image::RgbImage::new(30, 300), 130, 0);
        }
        assert_alike(&turned, &expected);
    }
    let pdf = exported(&home);
    let stroke = &annotations(&pdf, 1, "Ink")[0].get(b"InkList").unwrap().as_array().unwrap()[0];
    assert_eq!(numbers(stroke), [40.0, 560.0, 140.0, 480.0, 40.0, 360.0]);
}

#[test]
fn on_one_page_links_lead_to_where_their_pages_lie() {
    let home = Home::new();
    write_book(&home, "Algebra");
    export(&home, "Algebra.pdf --one-page");
    assert_eq!(page_texts(&home, "out.pdf"), ["Algebra1 Algebra2 Algebra3"]);
    let pdf = exported(&home);
    // The pages are 225 points high, with gaps of 30.
    let links = annotations(&pdf, 1, "Link");
    assert_eq!(numbers(links[0].get(b"Dest").unwrap()), [30.0, 710.0]);
    assert_eq!(numbers(links[1].get(b"Dest").unwrap()), [0.0, 480.0]);
    assert_eq!(numbers(links[3].get(b"Rect").unwrap()), [0.0, 255.0, 9.0, 264.0]);
}

#[test]
fn a_pdf_with_wrong_lengths_or_no_end_is_still_kept_whole() {
    let home = Home::new();
    write_book(&home, "Algebra");
    let whole = fs::read_to_string(home.path("Algebra.pdf")).unwrap();
    for damaged in [&whole.replace("/Length ", "/Length 1"), &whole[..whole.find("xref").unwrap()]] {
        fs::write(home.path("damaged.pdf"), damaged).unwrap();
        let warnings = export(&home, "damaged.pdf");
        assert!(warnings.iter().all(|warning| warning.contains("cut short")), "{warnings:?}");
        assert!(picture(&home, "out.pdf", 2) == picture(&home, "Algebra.pdf", 2));
        assert_eq!(link_targets(&exported(&home), 1), [1, 2, 3]);
    }
}

#[test]
fn a_pdf_that_cannot_be_edited_has_its_pages_copied_with_a_warning() {
    let home = Home::new();
    // A page must be an object of its own, and these are not.
    let page = |content| format!("<< /Type /Page /MediaBox [0 0 300 225] /Contents {content} 0 R >>");
    let resources = format!("/Resources << /Font << /F {HELVETICA} >> >>");
    let tree = format!("<< /Type /Pages /Count 2 {resources} /Kids [{} {}] >>", page(3), page(4));
    let [first, second] =
        ["First", "Second"].map(|word| stream("", &format!("BT /F 20 Tf 30 180 Td ({word}) Tj ET")));
    write_objects(&home, "in.pdf", &["<< /Type /Catalog /Pages 2 0 R >>".into(), tree, first, second]);
    let mut board = Board::new(&home);
    board.page("in.pdf", 2);
    board.text("Seen", [50, 200]);
    let [warning] = &export(&home, board.save())[..] else { panic!("there is one warning") };
    assert!(warning.contains("only its pages are copied"), "{warning}");
    assert_eq!(page_texts(&home, "out.pdf"), ["Second Seen"]);
    assert!(!everything_in(&home, "out.pdf").contains("(First)"));
}

#[test]
fn ink_annotations_look_like_the_ink_and_hold_its_points() {
    let home = Home::new();
    write_page(&home, "in.pdf", "/Rotate 90", HELVETICA, "BT /F 40 Tf 30 100 Td (Words) Tj ET");
    let mut board = Board::new(&home);
    board.page("in.pdf", 1);
    board.blank_page();
    for top in [0, 1000] {
        let points = json!([[40, top + 40, 0.2], [120, top + 200, 1], [200, top + 80, 0.4]]);
        board.add(json!({"kind": "stroke", "color": "blue", "width": 8, "points": points}));
        let points = json!([[150, top + 30], [150, top + 250]]);
        board.add(
            json!({"kind": "stroke", "nib": "highlighter", "color": "gold", "width": 30, "points": points}),
        );
    }
    export(&home, board.save());
    let drawn = [1, 2].map(|page| picture(&home, "out.pdf", page));
    assert!(annotations(&exported(&home), 1, "Ink").is_empty());

    assert!(export(&home, "board.json --ink-annotations").is_empty());
    let pdf = exported(&home);
    let points = [[30.0, 30.0, 150.0, 90.0, 60.0, 150.0], [30.0, 195.0, 90.0, 75.0, 150.0, 165.0]];
    for (page, (drawn, points)) in (1..).zip(drawn.iter().zip(points)) {
        assert_alike(&picture(&home, "out.pdf", page as usize), drawn);
        let [pen, _highlighter] = annotations(&pdf, page, "Ink")[..] else { panic!("there are two strokes") };
        assert_eq!(numbers(&pen.get(b"InkList").unwrap().as_array().unwrap()[0]), points);
        assert_eq!(numbers(pen.get(b"C").unwrap()), [0.0, 0.0, 1.0]);
    }
    run(&home, "pdftoppm -hide-annotations -f 2 -png -singlefile out.pdf bare");
    assert!(image::open(home.path("bare.png")).unwrap().into_rgb8().iter().all(|&channel| channel > 250));
}
