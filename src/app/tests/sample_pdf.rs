//! Writes the PDFs that the tests of pages open.

use lopdf::{Document, EncryptionState, EncryptionVersion, Object, Permissions, Stream, dictionary};

use super::rig::Rig;

/// In points. On the board a page is 800 by 1000 units.
const PAGE_SIZE: [i64; 2] = [600, 750];

/// Returns a PDF whose pages each say "Chapter N" in letters that are 16 units wide, from (80, 120) on the page.
/// Below that are a paragraph with a broken word, and a red photo. The first line links to the last page, and
/// the outline has an entry for each page, nested in one for the book.
pub fn book(count: usize) -> Document {
    let mut pdf = Document::with_version("1.5");
    let [tree, outline, root_entry] = [(); 3].map(|()| pdf.new_object_id());
    let pages: Vec<_> = (0..count).map(|_| pdf.new_object_id()).collect();
    let entries: Vec<_> = (0..count).map(|_| pdf.new_object_id()).collect();
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Courier" };
    let photo = dictionary! { "Subtype" => "Image", "Width" => 1, "Height" => 1, "ColorSpace" => "DeviceRGB", "BitsPerComponent" => 8 };
    let photo = pdf.add_object(Stream::new(photo, vec![200, 0, 0]));
    let numbers = |numbers: &[i64]| Vec::from_iter(numbers.iter().map(|&number| Object::from(number)));
    for (index, &page) in pages.iter().enumerate() {
        let title = format!("Chapter {}", index + 1);
        let content = format!(
            "BT /F 20 Tf 60 660 Td ({title}) Tj 0 -60 Td (The mean value theo-) Tj 0 -24 Td (rem is true.) Tj ET \
 150 0 0 150 60 300 cm /I Do"
        );
        let content = pdf.add_object(Stream::new(dictionary! {}, content.into()));
        let link = dictionary! { "Subtype" => "Link", "Rect" => numbers(&[60, 655, 170, 680]), "Dest" => Object::string_literal("last") };
        let dictionary = dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content, "Annots" => vec![link.into()] };
        pdf.set_object(page, dictionary);
        let mut entry = dictionary! { "Title" => Object::string_literal(title), "Parent" => root_entry, "Dest" => vec![page.into(), "Fit".into()] };
        if let Some(&next) = entries.get(index + 1) {
            entry.set("Next", next);
        }
        pdf.set_object(entries[index], entry);
    }
    let resources =
        dictionary! { "Font" => dictionary! { "F" => font }, "XObject" => dictionary! { "I" => photo } };
    pdf.set_object(
        tree,
        dictionary! {
            "Type" => "Pages",
            "Count" => count as i64,
            "Kids" => Vec::from_iter(pages.iter().map(|&page| Object::from(page))),
            "MediaBox" => numbers(&[0, 0, PAGE_SIZE[0], PAGE_SIZE[1]]),
            "Resources" => resources,
        },
    );
    pdf.set_object(root_entry, dictionary! { "Title" => Object::string_literal("Analysis"), "Parent" => outline, "First" => entries[0] });
    pdf.set_object(outline, dictionary! { "First" => root_entry });
    let names = vec![Object::string_literal("last"), vec![pages[count - 1].into(), "Fit".into()].into()];
    let names = dictionary! { "Dests" => dictionary! { "Names" => names } };
    let catalog = pdf.add_object(
        dictionary! { "Type" => "Catalog", "Pages" => tree, "Outlines" => outline, "Names" => names },
    );
    pdf.trailer.set("Root", catalog);
    pdf
}

pub fn protected(mut pdf: Document, password: &str) -> Document {
    pdf.trailer.set("ID", vec![Object::string_literal("0123456789abcdef"); 2]);
    let version = EncryptionVersion::V2 {
        document: &pdf,
        owner_password: password,
        user_password: password,
        key_length: 128,
        permissions: Permissions::all(),
    };
    let state = EncryptionState::try_from(version).unwrap();
    pdf.encrypt(&state).unwrap();
    pdf
}

/// Opens a book, which shows its first page.
pub fn with_book(count: usize) -> Rig {
    let mut rig = Rig::new();
    book(count).save(rig.path("book.pdf")).unwrap();
    rig.open("book.pdf");

    rig.rest();
    rig
}
