//! Writes the PDFs that the tests read.

use std::fs;
use std::path::Path;

use crate::support::Home;

pub const HELVETICA: &str =
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>";

pub fn copy_fixture(home: &Home, name: &str) {
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pdf").join(name), home.path(name))
        .unwrap();
}

pub fn stream(entries: &str, content: &str) -> String {
    format!("<< {entries} /Length {} >>\nstream\n{content}\nendstream", content.len())
}

/// Writes a PDF of these objects, which are numbered from 1. The first is the catalog.
pub fn write_objects(home: &Home, name: &str, objects: &[String]) {
    let mut file = String::from("%PDF-1.7\n");
    let mut table = format!("xref\n0 {}\n0000000000 65535 f \n", objects.len() + 1);
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let trailer =
        format!("trailer\n<< /Size {} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", objects.len() + 1, file.len());
    fs::write(home.path(name), file + &table + &trailer).unwrap();
}

/// Writes a PDF with one page of 300 by 225 units, whose font `F` is `font`.
pub fn write_page(home: &Home, name: &str, entries: &str, font: &str, content: &str) {
    let page = format!(
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 225] /Contents 4 0 R {entries} \
         /Resources << /Font << /F {font} >> >> >>"
    );
    let catalog = "<< /Type /Catalog /Pages 2 0 R >>";
    let tree = "<< /Type /Pages /Kids [3 0 R] /Count 1 >>";
    write_objects(home, name, &[catalog.into(), tree.into(), page, stream("", content)]);
}

/// Writes `TITLE.pdf`, whose three pages of 300 by 225 points say "TITLE1" and so on.
///
/// Everything that belongs to a page has those words in it: its text, which is a form among resources that
/// all pages share, and its comment, field, tag and outline entry. Each page links to all three, explicitly
/// to the first, by name to the second and by an action to the third. It also has a hidden layer.
pub fn write_book(home: &Home, title: &str) {
    const PER_PAGE: usize = 7;
    let id = |page: usize, offset: usize| format!("{} 0 R", 7 + (page - 1) * PER_PAGE + offset);
    let each = |offset| [1, 2, 3].map(|page| id(page, offset)).join(" ");
    let ways = [
        format!("/Dest [{} /XYZ 30 200 null]", id(1, 0)),
        "/Dest /second".into(),
        "/A << /S /GoTo /D (third) >>".into(),
    ];
    let mut objects = vec![
        format!(
            "<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R /StructTreeRoot 4 0 R \
             /Dests << /second [{} /Fit] >> /Names << /Dests << /Kids [6 0 R] >> >> \
             /AcroForm << /Fields [{}] /DA (/F 12 Tf 0 g) /DR << /Font << /F {HELVETICA} >> >> >> \
             /OCProperties << /OCGs [5 0 R] /D << /BaseState /OFF /OFF [5 0 R] >> >> \
             /PageLabels << /Nums [0 << /S /r >> 1 << /S /D /P ({title}-) >>] >> >>",
            id(2, 0),
            each(4),
        ),
        format!(
            "<< /Type /Pages /Kids [{}] /Count 3 /MediaBox [0 0 300 225] /Resources << /Properties << /L 5 0 R >> \
             /Font << /F {HELVETICA} >> /XObject << /X1 {} /X2 {} /X#33 {} >> >> >>",
            each(0),
            id(1, 2),
            id(2, 2),
            id(3, 2),
        ),
        format!("<< /Type /Outlines /First {} /Last {} /Count 3 >>", id(1, 6), id(2, 6)),
        format!("<< /Type /StructTreeRoot /K [{}] >>", each(5)),
        "<< /Type /OCG /Name (Answers) >>".into(),
        format!("<< /Limits [(third) (third)] /Names [(third) << /D [{} /FitH 100] >>] >>", id(3, 0)),
    ];
    let links =
        ways.each_ref().map(|way| format!("<< /Subtype /Link /Rect [0 0 9 9] /Border [0 0 0] {way} >>"));
    // The third entry of the outline is a child of the second.
    let relatives = [
        format!("/Parent 3 0 R /Next {}", id(2, 6)),
        format!("/Parent 3 0 R /Prev {} /First {1} /Last {1} /Count 1", id(1, 6), id(3, 6)),
        format!("/Parent {}", id(2, 6)),
    ];
    for page in 1..=3 {
        let words = format!("{title}{page}");
        let own = id(page, 0);
        objects.extend([
            format!(
                "<< /Type /Page /Parent 2 0 R /Contents {} /Annots [{} {} {}] >>",
                id(page, 1),
                id(page, 3),
                id(page, 4),
                links.join(" "),
            ),
            stream("", &format!("/P << /MCID 0 >> BDC /X{page} Do EMC /OC /L BDC 0 0 300 225 re f EMC")),
            stream("/Subtype /Form /BBox [0 0 300 225]", &format!("BT /F 20 Tf 30 180 Td ({words}) Tj ET")),
            format!("<< /Type /Annot /Subtype /Square /Rect [200 20 280 60] /C [0 0 1] /P {own} /Contents ({words}) >>"),
            format!("<< /Type /Annot /Subtype /Widget /F 2 /Rect [20 20 99 40] /FT /Tx /T (f{page}) /V ({words}) >>"),
            format!("<< /S /P /P 4 0 R /Pg {own} /K 0 /Alt (About {words}) >>"),
            format!("<< /Title ({words}) {} {} >>", ways[page - 1], relatives[page - 1]),
        ]);
    }
    write_objects(home, &format!("{title}.pdf"), &objects);
}
