//! Handing pages on: the export dialog's choice of pages, and printing.

use glam::DVec2;

use super::rig::Rig;
use super::sample_pdf::with_book;
use crate::editor::{EditorAction, LayerEdit};
use crate::formats::export::{PageRanges, PrinterPaper};
use crate::media::{Asset, pdf};
use crate::model::Page;

fn page_sizes(bytes: &[u8]) -> Vec<[i32; 2]> {
    pdf::page_sizes(&Asset::new(bytes)).unwrap().iter().map(|size| size.round().as_ivec2().into()).collect()
}

/// Returns the size of each sheet of what has been sent to print, and the warnings about it.
fn printed(rig: &mut Rig, paper: DVec2) -> (Vec<[i32; 2]>, Vec<String>) {
    let mut bytes = Vec::new();
    let warnings = rig
        .print_job
        .take()
        .unwrap()
        .write(&mut bytes, PrinterPaper { size: paper, margin: 0.0 }, None)
        .unwrap();
    (page_sizes(&bytes), warnings)
}

#[test]
fn the_export_dialog_takes_a_range_says_what_is_left_out_and_remembers_its_options() {
    let mut rig = with_book(4);
    rig.click(rig.on_page(0, [900.0, 300.0]));
    rig.keys("Ctrl+E");
    assert!(rig.says("The whole board will be saved as a .pdf file"));
    rig.until(|rig| rig.says("4 pages"));
    rig.tap("Choose pages");
    rig.write("1-5");
    rig.until(|rig| rig.says("there is no page 5"));
    rig.keys("Backspace");
    rig.write("2");
    rig.tap("Crop to the page");
    rig.until(|rig| rig.says("2 pages; 1 item beside the pages is left out"));
    rig.tap("Export…");
    rig.enter("part");
    rig.until(|rig| rig.says("Exported"));
    assert_eq!(page_sizes(&std::fs::read(rig.path("part.pdf")).unwrap()), [[800, 1000]; 2]);

    let mut rig = Rig::in_home(rig.close(), |_| {});
    rig.keys("Ctrl+E");
    rig.until(|rig| rig.says("4 pages; 1 item beside the pages is left out"));
}

#[test]
fn a_board_with_pages_prints_those_and_warns_of_a_hidden_layer() {
    let mut rig = with_book(2);
    rig.tab_mut().send(EditorAction::Layers(LayerEdit::Add));
    rig.click(rig.on_page(0, [400.0, 300.0]));
    let layer = rig.state().active_layer().id;
    rig.tab_mut().send(EditorAction::Layers(LayerEdit::ToggleHidden(layer)));
    rig.keys("Ctrl+P");
    assert_eq!(
        printed(&mut rig, Page::LETTER),
        (vec![[800, 1000]; 2], vec!["1 item on a hidden layer is left out".into()])
    );
}

#[test]
fn only_the_pages_that_the_print_dialog_reports_are_printed() {
    let mut rig = with_book(5);
    rig.keys("Ctrl+P");
    let mut bytes = Vec::new();
    let chosen = PageRanges::from_indexes("0,2-3").unwrap();
    rig.print_job.unwrap().write(&mut bytes, PrinterPaper::A4, Some(&chosen)).unwrap();
    let printout = Asset::new(&bytes);
    let title = |index| Some(pdf::page_text(&printout, index).ok()?.as_str().lines().next()?.to_owned());
    assert_eq!(Vec::from_iter((0..5).map_while(title)), ["Chapter 1", "Chapter 3", "Chapter 4"]);
}

#[test]
fn an_endless_board_is_fitted_to_the_paper_or_tiled_over_the_sheets_that_it_touches() {
    let mut rig = Rig::new();
    rig.drag([300.0, 300.0], [900.0, 300.0]);
    rig.keys("Ctrl+P");
    assert_eq!(printed(&mut rig, Page::LETTER).0, [[816, 1056]]);
    rig.wheel(30.0);
    rig.rest();
    rig.drag([300.0, 300.0], [900.0, 300.0]);
    for (button, sheets) in [("Fit on one sheet", 1), ("Tile over sheets", 2)] {
        rig.keys("Ctrl+P");
        rig.tap(button);
        assert_eq!(printed(&mut rig, Page::LETTER).0, vec![[816, 1056]; sheets]);
    }
}
