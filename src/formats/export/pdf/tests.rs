//! Tests what the command line cannot reach: printing, and an overlay that has links of its own.

use lopdf::xref::XrefType;
use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use skia_safe::Data;

use super::objects::{Lookup, number_array};
use super::{Progress, Sheet, Warnings, assemble, pages};
use crate::formats::export::Export;
use crate::formats::tests::{PDF, imported};
use crate::formats::warnings::ONLY_PAGES_COPIED;

#[test]
fn links_that_skia_writes_keep_their_places_on_original_pages() {
    // Both pages are 300 by 150 points, and the second is rotated clockwise.
    let export = Export { scene: imported(PDF).0, ..Export::default() };
    let mut warnings = Warnings::default();
    let pages = pages(export.source(), None, &mut Vec::new()).unwrap();
    let sheets: Vec<Sheet> =
        pages.iter().map(|page| Sheet::new(page, 1.0, export.source(), &mut warnings)).collect();

    let name = |text: &str| Data::new_copy(format!("{text}\0").as_bytes());
    let area = skia_safe::Rect::new(10.0, 20.0, 50.0, 30.0);
    let mut overlay = Vec::new();
    let mut first = skia_safe::pdf::new_document(&mut overlay, None).begin_page((300.0, 150.0), None);
    first.canvas().annotate_link_to_destination(area, &name("proof"));
    first.canvas().annotate_link_to_destination(area, &name("nowhere"));
    let mut second = first.end_page().begin_page((150.0, 300.0), None);
    second.canvas().annotate_named_destination((100.0, 200.0), &name("proof"));
    second.canvas().annotate_rect_with_url(area, &name("https://example.org/"));
    second.end_page().close();

    let pdf: Document =
        assemble(&overlay, &sheets, &export.scene, &mut warnings, &Progress::default()).unwrap();
    let ids: Vec<_> = pdf.page_iter().collect();
    let [to_proof] = pdf.get_page_annotations(ids[0]).unwrap()[..] else { panic!("one link is left") };
    let [to_web] = pdf.get_page_annotations(ids[1]).unwrap()[..] else { panic!("there is one link") };
    assert_eq!(pdf.rect(to_proof, "Rect").unwrap().edges(), [10.0, 120.0, 50.0, 130.0]);
    assert_eq!(pdf.rect(to_web, "Rect").unwrap().edges(), [20.0, 10.0, 30.0, 50.0]);
    let address = pdf.entry(pdf.dictionary(to_web, "A").unwrap(), "URI");
    assert_eq!(address.unwrap().as_str().unwrap(), b"https://example.org/");
    let named = pdf.dictionary(pdf.catalog().unwrap(), "Dests").unwrap();
    for destination in [pdf.array(to_proof, "Dest"), pdf.array(named, "proof")] {
        assert_eq!(destination[..2], [Object::from(ids[1]), "XYZ".into()]);
        assert_eq!(pdf.numbers(destination), [200.0, 100.0]);
    }
    assert_eq!(warnings.into_lines(), ["left out a link to a page that is not in the export"]);
}

#[test]
fn printing_warns_of_an_original_that_is_too_damaged_to_copy_whole() {
    let mut pdf = Document::with_version("1.4");
    pdf.reference_table.cross_reference_type = XrefType::CrossReferenceTable;
    let content = pdf.add_object(Stream::new(Dictionary::new(), b"0 0 9 9 re f".to_vec()));
    // A page must be an object of its own, and this one is not.
    let page = Object::Dictionary(dictionary! {
        "Type" => "Page",
        "MediaBox" => number_array([0.0, 0.0, 300.0, 150.0]),
        "Resources" => Dictionary::new(),
        "Contents" => content,
    });
    let tree = pdf.add_object(dictionary! { "Type" => "Pages", "Count" => 1, "Kids" => vec![page] });
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalog);
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();

    let export = Export { scene: imported(bytes).0, ..Export::default() };
    assert_eq!(export.print(&mut Vec::new(), None, None).unwrap(), [ONLY_PAGES_COPIED]);
}
