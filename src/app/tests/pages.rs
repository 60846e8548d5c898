//! Managing pages: the sidebar, inserting, fit width and inserting space.

use glam::dvec2;

use super::rig::{Rig, WINDOW};
use super::sample_pdf::{book, with_book};
use crate::app::Event;
use crate::commands::{self, FilePurpose};
use crate::editor::{EditorAction, Tool};
use crate::geometry::Rect;
use crate::input::Button;
use crate::model::{Page, Ruling};

/// Returns the page of its PDF that each page shows, from 1, or 0 for a blank one, after checking that they
/// stand in one column with even gaps.
fn numbers(rig: &Rig) -> Vec<usize> {
    let pages = rig.state().scene().pages();
    for [above, below] in pages.array_windows() {
        assert!((below.bounds.min.y - above.bounds.max.y - Page::GAP).abs() < 1e-6);
    }
    pages
        .iter()
        .filter_map(|item| item.page())
        .map(|page| page.pdf().map_or(0, |_| page.asset_page + 1))
        .collect()
}

/// Returns the index of the page that each stroke is level with, and the stroke's centre from that page's top left.
fn writing(rig: &Rig) -> Vec<(usize, [i32; 2])> {
    let pages = rig.state().scene().pages();
    let place = |centre: glam::DVec2| {
        let index = pages.iter().rposition(|page| page.bounds.min.y <= centre.y).unwrap();
        (index, (centre - pages[index].bounds.min).round().as_ivec2().into())
    };
    rig.items()
        .iter()
        .filter(|item| item.stroke().is_some())
        .map(|item| place(item.bounds.centre()))
        .collect()
}

fn dot(rig: &mut Rig, index: usize, point: [f64; 2]) {
    rig.keys("P");
    rig.click(rig.on_page(index, point));
}

#[test]
fn a_page_is_dragged_duplicated_rotated_and_deleted_with_what_is_on_and_beside_it() {
    let mut rig = with_book(3);
    dot(&mut rig, 0, [100.0, 300.0]);
    dot(&mut rig, 0, [900.0, 500.0]);
    rig.keys("Ctrl+B");
    let [first, third] = ["page-0", "page-2"].map(|id| rig.find_id(id));
    rig.one_step(|rig| rig.drag(first, third + dvec2(0.0, 60.0)));
    assert_eq!((numbers(&rig), writing(&rig)), (vec![2, 3, 1], vec![(2, [100, 300]), (2, [900, 500])]));
    rig.drag(third, first + dvec2(0.0, 60.0));
    assert_eq!((numbers(&rig), writing(&rig)), (vec![2, 1, 3], vec![(1, [100, 300]), (1, [900, 500])]));

    rig.one_step(|rig| rig.tap("Duplicate this page"));
    rig.one_step(|rig| rig.tap("Rotate this page right"));
    assert_eq!(numbers(&rig), [2, 1, 1, 3]);
    assert_eq!(writing(&rig), [(1, [100, 300]), (1, [900, 500]), (2, [700, 100]), (2, [1100, 500])]);

    let second = rig.find_id("page-1");
    rig.move_to(second);
    rig.press(Button::Right);
    rig.release(Button::Right);
    rig.one_step(|rig| rig.tap("Delete this page"));
    assert_eq!((numbers(&rig), writing(&rig)), (vec![2, 1, 3], vec![(1, [700, 100]), (1, [1100, 500])]));
}

#[test]
fn thumbnails_show_new_ink_and_follow_the_page_in_view() {
    let mut rig = with_book(40);
    rig.keys("Ctrl+B");
    rig.rest();
    let centre = rig.find_id("page-0");
    rig.keys("5");
    rig.drag(rig.on_page(0, [300.0, 750.0]), rig.on_page(0, [750.0, 750.0]));
    rig.until(|rig| {
        rig.app.frame();
        rig.tab().page_thumbnails.pictures.len() >= 4
    });
    let picture = rig.picture();
    let shade = |y: usize| picture.bytes[4 * (y * WINDOW.x as usize + centre.x as usize + 20)];
    assert!((centre.y as usize..centre.y as usize + 40).any(|y| shade(y) < 170));
    rig.keys("Ctrl+J");
    rig.enter("33");
    let thumbnail = rig.find_id("page-32");
    assert!(
        (100.0..WINDOW.y - 60.0).contains(&thumbnail.y)
            && rig.app.workspace.window.ui.shown_pages().len() < 10
    );
}

#[test]
fn blank_pages_and_a_range_of_another_pdf_go_where_they_are_asked_to() {
    let mut rig = with_book(2);
    rig.keys("PageDown");
    rig.rest();
    dot(&mut rig, 1, [100.0, 300.0]);
    rig.run("insert a blank page");
    rig.one_step(|rig| {
        for button in ["A5", "Landscape", "Music", "Before page 2"] {
            rig.tap(button);
        }
        rig.keys("Enter");
    });
    let page = rig.state().scene().pages()[1].page().unwrap().clone();
    assert_eq!((page.size, page.ruling), (dvec2(793.7, 559.4), Ruling::Staves));

    book(6).save(rig.path("other.pdf")).unwrap();
    rig.send(Event::Chosen(FilePurpose::InsertPdf, Some(rig.path("other.pdf"))));
    rig.until(|rig| rig.says("6 pages will be inserted"));
    rig.enter("3-7");
    assert!(rig.says("The PDF has no page 7"));
    rig.keys("Backspace");
    rig.write("4, 6");
    rig.tap("At the start");
    rig.one_step(|rig| rig.keys("Enter"));
    assert_eq!((numbers(&rig), writing(&rig)), (vec![3, 4, 6, 1, 0, 2], vec![(5, [100, 300])]));

    std::fs::write(rig.path("text.pdf"), "words").unwrap();
    rig.send(Event::Chosen(FilePurpose::InsertPdf, Some(rig.path("text.pdf"))));
    rig.until(|rig| rig.says("it is not a PDF"));
}

#[test]
fn a_worksheet_of_two_pages_opens_at_its_first_page_with_its_tools_one_tap_away() {
    let mut rig = with_book(2);
    let visible = rig.state().camera.visible();
    let is_whole =
        Vec::from_iter(rig.state().scene().pages().iter().map(|page| visible.encloses(page.bounds)));
    assert_eq!(is_whole, [true, false]);

    rig.tap_id(commands::ADD_PAGE.name);
    assert_eq!(rig.state().scene().pages().len(), 3);
    rig.tap_id(commands::FORMULA.name);
    assert_eq!(rig.state().tools.tool, Tool::Formula);
    rig.tap_id(commands::RECORD.name);
    assert!(rig.tab().recorder.is_some());
}

#[test]
fn a_deck_of_wide_slides_stays_clear_of_the_style_panel_and_has_no_minimap() {
    let mut rig = Rig::new();
    let slide =
        |index: u32| serde_json::json!({ "kind": "page", "size": [960, 540], "position": [0, index * 560] });
    let deck = serde_json::json!({ "inkfield": 1, "items": Vec::from_iter((0..40).map(slide)) });
    std::fs::write(rig.path("deck.json"), deck.to_string()).unwrap();
    rig.open("deck.json");
    let is_clear = |rig: &Rig| rig.on_page(0, [0.0, 0.0]).x > rig.state().side_panels.left;
    assert!(is_clear(&rig));
    rig.keys("PageDown");
    rig.rest();
    assert!(is_clear(&rig));

    rig.click([600.0, 400.0]);
    let word = Rect::at(dvec2(800.0, 30.0 * 560.0 + 100.0), dvec2(80.0, 24.0));
    rig.tab_mut().send(EditorAction::ShowInk(word));
    rig.rest();
    assert!(is_clear(&rig) && rig.state().camera.visible().encloses(word));

    rig.keys("Ctrl+-");
    rig.rest();
    rig.until(|rig| {
        rig.app.frame();
        !rig.app.is_sharpening()
    });
    assert!(rig.app.workspace.window.ui.panels().iter().all(|panel| panel.name != "minimap"));
}

#[test]
fn no_side_panel_covers_a_page_at_fit_width() {
    let mut rig = with_book(3);
    for keys in ["Shift+3", "PageDown", "Ctrl+B", "T", "Ctrl+L", "Ctrl+B Ctrl+L"] {
        rig.keys(keys);
        rig.rest();
        rig.picture();
        let page =
            rig.view().rect_to_screen(rig.state().scene().pages()[usize::from(keys != "Shift+3")].bounds);
        let between_bars = Rect { min: dvec2(0.0, 60.0), max: WINDOW - dvec2(0.0, 60.0) }.intersection(page);
        assert!(page.size().x > 480.0 && (page.min.y - 68.0).abs() < 1e-6, "{keys}: {page:?}");
        for panel in rig.app.workspace.window.ui.panels() {
            assert!(!panel.rect().intersects(between_bars), "{keys}: {}", panel.name);
        }
    }
    assert!(rig.view().zoom * 800.0 > 1000.0);
}

#[test]
fn pages_that_a_release_numbered_have_one_order_everywhere() {
    let mut rig = with_book(3);
    rig.tab_mut().send(EditorAction::SwapSlides(0));
    let order = |rig: &Rig| -> Vec<_> {
        rig.state()
            .scene()
            .slides()
            .iter()
            .map(|item| item.page().unwrap().asset.as_ref().map(|_| item.page().unwrap().asset_page))
            .collect()
    };
    assert!(rig.says("Page 2 of 3"));
    rig.keys("Ctrl+Enter");
    assert_eq!(order(&rig), [Some(1), Some(0), None, Some(2)]);
    rig.keys("PageUp PageUp");
    rig.run("move this page down");
    rig.run("move this page down");
    assert_eq!(numbers(&rig), [1, 0, 2, 3]);
    assert!(rig.state().scene().pages().iter().all(|item| item.page().unwrap().slide.is_none()));
}

#[test]
fn writing_that_inserted_space_pushes_off_a_page_flows_to_a_new_one() {
    let mut rig = Rig::recording();
    rig.keys("Ctrl+Enter Ctrl+Enter");
    rig.rest();
    dot(&mut rig, 1, [100.0, 100.0]);
    rig.keys("PageUp");
    rig.rest();
    for y in [100.0, 500.0, 1000.0] {
        dot(&mut rig, 0, [100.0, y]);
    }
    rig.one_step(|rig| rig.make("J", rig.on_page(0, [300.0, 300.0]), rig.on_page(0, [300.0, 600.0])));
    assert_eq!(numbers(&rig), [0; 3]);
    assert_eq!(writing(&rig), [(2, [100, 100]), (0, [100, 100]), (0, [100, 800]), (1, [100, 50])]);
    rig.make("J", rig.on_page(0, [300.0, 700.0]), rig.on_page(0, [300.0, -150.0]));
    assert_eq!(writing(&rig)[2].0, 0, "nothing is pushed off the top");
    rig.keys("Ctrl+B Shift+3");
    rig.run("move this page down");
    rig.assert_replays();
}

#[test]
fn undoing_an_edit_of_pages_shows_the_page_at_the_same_fit_and_selects_nothing() {
    let mut rig = with_book(9);
    dot(&mut rig, 0, [100.0, 300.0]);
    rig.keys("V Shift+3");
    rig.rest();
    let zoom = rig.view().zoom;
    rig.run("rotate this page right");
    rig.keys("Ctrl+Z");
    rig.rest();
    assert!((rig.view().zoom - zoom).abs() < 1e-9 && rig.selected().is_empty());
    rig.tab_mut().send(EditorAction::MovePage { from: 1, to: 7 });
    rig.keys("Ctrl+Z");
    assert!(rig.says("Page 2 of 9"));
}

#[test]
fn a_thumbnails_menu_shows_the_page_that_it_acts_on() {
    let mut rig = with_book(3);
    rig.keys("Ctrl+B");
    let third = rig.find_id("page-2");
    rig.move_to(third);
    rig.press(Button::Right);
    rig.release(Button::Right);
    rig.wait(2000);
    assert!(
        rig.state().camera.visible().encloses(rig.state().scene().pages()[2].bounds) && !rig.says("Back")
    );
}
