//! Reading a PDF: its text, links and outline, its password, and dark pages.

use std::fs;

use glam::dvec2;
use walkdir::WalkDir;

use super::rig::Rig;
use super::sample_pdf::{book, protected, with_book};
use crate::app::Event;
use crate::commands::FilePurpose;
use crate::geometry::Rect;
use crate::ink::Nib;

/// Returns the bounds of each stroke, from the top left of the page with this index.
fn marks(rig: &Rig, index: usize) -> Vec<Rect> {
    let corner = rig.state().scene().pages()[index].bounds.min;
    rig.items()
        .iter()
        .filter(|item| item.stroke().is_some())
        .map(|item| item.bounds.translated(-corner))
        .collect()
}

#[test]
fn find_goes_through_a_pdfs_matches_from_the_page_in_view_and_one_can_be_highlighted() {
    let mut rig = with_book(3);
    rig.keys("PageDown Ctrl+F");
    rig.write("VALUE theorem");
    rig.until(|rig| rig.state().pdf_selection().is_some());
    assert!(rig.says("Page 2 of 3"));
    rig.keys("Enter");
    rig.rest();
    assert!(rig.says("Page 3 of 3"));
    assert!(rig.state().camera.visible().encloses(rig.state().pdf_selection().unwrap().bounds()));
    rig.one_step(|rig| rig.tap("Highlight PDF text"));
    let [first, second] = marks(&rig, 2)[..] else { panic!("{:?}", marks(&rig, 2)) };
    // The phrase is the last eleven letters of one line, and the first three of the next.
    assert!(first.centre().abs_diff_eq(dvec2(80.0 + 14.5 * 16.0, 191.0), 1.0), "{first:?}");
    assert!(second.centre().abs_diff_eq(dvec2(80.0 + 1.5 * 16.0, 223.0), 1.0), "{second:?}");
    rig.keys("Ctrl+F");
    rig.write("lemma");
    rig.until(|rig| rig.says("No match"));
}

#[test]
fn a_pdfs_text_is_selected_copied_and_marked_at_any_rotation() {
    let mut rig = with_book(2);
    rig.keys("Shift+S");
    rig.drag(rig.on_page(0, [144.0, 195.0]), rig.on_page(0, [176.0, 227.0]));
    rig.keys("Ctrl+C");
    assert_eq!(rig.clipboard.text, "mean value theorem is");
    rig.tap("Underline PDF text");
    assert!(
        marks(&rig, 0)
            .iter()
            .zip([200.0, 232.0])
            .all(|(line, baseline)| (0.0..8.0).contains(&(line.centre().y - baseline)))
    );
    rig.keys("Ctrl+Z");
    rig.run("rotate this page right");
    rig.double_click(rig.on_page(0, [1000.0 - 195.0, 250.0]));
    rig.keys("Ctrl+C Shift+M");
    assert_eq!(rig.clipboard.text, "value");
    let [mark] = marks(&rig, 0)[..] else { panic!() };
    assert!(mark.size().y > 2.0 * mark.size().x && mark.contains(dvec2(805.0, 250.0)));
    assert_eq!(rig.items().pop().unwrap().stroke().unwrap().style.nib, Nib::Highlighter);
}

#[test]
fn a_selection_reaches_from_one_page_to_the_next() {
    let mut rig = with_book(2);
    rig.keys("Shift+S Shift+1");
    rig.rest();
    rig.drag(rig.on_page(1, [192.0, 112.0]), rig.on_page(0, [192.0, 227.0]));
    rig.keys("Ctrl+C");
    assert_eq!(rig.clipboard.text, "true.\nChapter");
}

#[test]
fn links_and_the_outline_lead_to_their_pages_wherever_those_are_moved() {
    let mut rig = with_book(4);
    rig.keys("V");
    rig.click(rig.on_page(0, [120.0, 112.0]));
    assert!(rig.says("Page 4 of 4"));
    rig.run("move this page up");
    rig.keys("Ctrl+B");
    rig.tap("Outline");
    rig.until(|rig| rig.says("Analysis"));
    for (entry, position) in
        [("Chapter 3", "Page 4 of 4"), ("Analysis", "Page 1 of 4"), ("Chapter 4", "Page 3 of 4")]
    {
        rig.tap(entry);
        assert!(rig.says(position), "{entry}");
    }
    rig.run("delete this page");
    rig.until(|rig| !rig.says("Chapter 4"));
    rig.tap_id("expand-0");
    assert!(rig.says("Analysis") && !rig.says("Chapter 1"));
}

#[test]
fn a_protected_pdf_asks_for_its_password_which_is_kept_nowhere() {
    const PASSWORD: &str = "open sesame";
    let mut rig = Rig::recording();
    protected(book(2), PASSWORD).save(rig.path("test.pdf")).unwrap();
    for (purpose, pages) in [(FilePurpose::InsertPdf, 2), (FilePurpose::Open, 2)] {
        rig.send(Event::Chosen(purpose, Some(rig.path("test.pdf"))));
        rig.until(|rig| rig.says("test is protected by a password"));
        rig.enter("guess");
        rig.until(|rig| rig.says("That password is wrong"));
        rig.enter(PASSWORD);
        if purpose == FilePurpose::InsertPdf {
            rig.until(|rig| rig.says("2 pages will be inserted"));
            rig.keys("Enter");
        }
        rig.until_loaded();
        assert_eq!(rig.state().scene().pages().len(), pages);
        assert!(rig.app.workspace.window.message.is_none());
    }
    assert_eq!(rig.tab_names().len(), 2);
    let home = rig.close();
    for file in WalkDir::new(home.path()).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        assert!(!String::from_utf8_lossy(&fs::read(file.path()).unwrap()).contains(PASSWORD), "{file:?}");
    }
}

#[test]
fn dark_pages_turn_paper_text_and_ink_but_not_photos() {
    let mut rig = with_book(1);
    rig.keys("5");
    rig.drag(rig.on_page(0, [400.0, 700.0]), rig.on_page(0, [600.0, 700.0]));
    let colors = |rig: &mut Rig| {
        [[500.0, 800.0], [500.0, 700.0], [180.0, 500.0]].map(|point| {
            let pixel = rig.on_page(0, point);
            rig.pixel(pixel.x as usize, pixel.y as usize)
        })
    };
    rig.keys("Alt+Shift+D");
    assert_eq!(colors(&mut rig), [[255; 3], [0; 3], [200, 0, 0]]);
    rig.run("dark pages");
    assert_eq!(colors(&mut rig), [[38; 3], [236; 3], [200, 0, 0]]);
    let title = rig.on_page(0, [80.0, 114.0]);
    let picture = rig.picture();
    let row = &picture.bytes.as_chunks::<4>().0
        [title.y as usize * picture.size().width as usize + title.x as usize..][..80];
    assert!(row.iter().any(|pixel| pixel[0] > 120), "the letters are light");
}

#[test]
fn ink_keeps_its_colour_on_a_page_that_dark_pages_leave_as_it_is() {
    let mut rig = Rig::new();
    let mut pdf = book(1);
    pdf.change_page_content(pdf.get_pages()[&1], b"0 0 0.3 rg 0 0 600 750 re f".to_vec()).unwrap();
    pdf.save(rig.path("slide.pdf")).unwrap();
    rig.open("slide.pdf");
    rig.keys("Alt+Shift+D 5");
    rig.run("dark pages");
    rig.drag(rig.on_page(0, [400.0, 700.0]), rig.on_page(0, [600.0, 700.0]));
    let ink = rig.on_page(0, [500.0, 700.0]);
    assert_eq!(rig.pixel(ink.x as usize, ink.y as usize), [0; 3]);
}

#[test]
fn the_librarys_search_leads_to_the_page_of_a_match() {
    let mut rig = with_book(3);
    rig.click(rig.on_page(0, [400.0, 700.0]));
    rig.until_saved();
    rig.keys("Ctrl+Shift+F");
    rig.write("chapter 2");
    rig.until(|rig| rig.says("Chapter 2"));
    rig.keys("Enter");
    rig.rest();
    assert!(rig.says("Page 2 of 3"));
}
