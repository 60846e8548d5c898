use glam::dvec2;

use super::rig::Rig;
use crate::formats::markup::Clipping;
use crate::model::{CellIndex, Color, Figure, Table, TableAxis};

fn with_table(keys: &str) -> Rig {
    let mut rig = Rig::recording();
    rig.place("Shift+T", [640.0, 400.0]);
    rig.write(keys);
    rig
}

fn table(rig: &Rig) -> Table {
    let Some(Figure::Table(table)) = rig.items().pop().unwrap().figure().cloned() else {
        panic!("{:?}", rig.kinds())
    };
    table
}

/// Returns the rows with a slash between them, and a comma between their cells.
fn cells(rig: &Rig) -> String {
    let table = table(rig);
    let rows = table
        .cells()
        .iter()
        .map(|row| Vec::from_iter(row.iter().map(|cell| cell.content.text.as_str())).join(","));
    rows.collect::<Vec<_>>().join("/")
}

#[test]
fn tab_the_arrows_and_a_click_move_between_cells() {
    let mut rig = with_table("a\tb\tc\td\n");
    for (keys, text) in
        [("Right", "e"), ("Up", "f"), ("Shift+Tab", "g"), ("Home Left", "h"), ("Down Down Tab", "i")]
    {
        rig.keys(keys);
        rig.write(text);
    }
    assert_eq!(cells(&rig), "a,b,ch/g,f,/,e,/i,,");
    let item = rig.items().remove(0);
    let cell = table(&rig).cell_rect(CellIndex { row: 2, column: 2 });
    rig.click(rig.view().to_screen(item.placement.transform_point2(cell.centre())));
    rig.write("j");
    rig.keys("Escape Ctrl+Z");
    assert_eq!(cells(&rig), "a,b,ch/g,f,/,e,/i,,");
    rig.keys("Ctrl+Y");
    assert_eq!(cells(&rig), "a,b,ch/g,f,/,e,j/i,,");
    rig.assert_replays();
}

#[test]
fn the_bar_adds_moves_and_removes_rows_and_columns() {
    let mut rig = with_table("a\tb\tc\td\te");
    for (button, expected) in [
        ("Move row up", "d,e,/a,b,c/,,"),
        ("Move column right", "d,,e/a,c,b/,,"),
        ("Insert row above", ",,/d,,e/a,c,b/,,"),
        ("Insert column left", ",,,/d,,,e/a,c,,b/,,,"),
        ("Delete row", "d,,,e/a,c,,b/,,,"),
        ("Delete column", "d,,e/a,c,b/,,"),
    ] {
        rig.tap(button);
        assert_eq!(cells(&rig), expected, "{button}");
    }
    rig.tap("Fill: green");
    rig.tap("Header row");
    rig.keys("Escape");
    rig.one_step(|rig| rig.tap("Insert row below"));
    let table = table(&rig);
    let fills: Vec<_> = table.cells()[0].iter().map(|cell| cell.fill).collect();
    assert_eq!(fills, [None, None, Some(Color::rgb(0xc3f0ca))]);
    assert!(!table.has_header() && table.count(TableAxis::Row) == 4);
    rig.assert_replays();
}

#[test]
fn a_cell_widens_and_then_grows_taller_until_its_column_is_given_a_width() {
    let mut rig = with_table("");
    let size = |rig: &Rig| table(rig).cell_rect(CellIndex::default()).size();
    let empty = size(&rig);
    rig.write("several short words");
    let fitted = size(&rig);
    assert!(fitted.x > 2.0 * empty.x && fitted.y == empty.y);
    rig.keys("Escape");
    let origin = rig.view().to_screen(rig.items()[0].placement.translation);
    let grip = |size: glam::DVec2| origin + size * dvec2(1.0, 0.5);
    rig.one_step(|rig| rig.drag(grip(fitted), grip(fitted.with_x(110.0))));
    let narrowed = size(&rig);
    assert!((narrowed.x - 110.0).abs() < 1e-6 && narrowed.y > 2.0 * empty.y, "{narrowed}");
    rig.double_click(grip(narrowed));
    assert_eq!(size(&rig), fitted);
}

#[test]
fn cells_are_pasted_as_a_table_or_into_one_and_a_copy_pastes_back_exactly() {
    let mut rig = Rig::recording();
    rig.clipboard = Clipping::plain("=1\tb\r\nc\t$x$\r\n");
    rig.keys("Ctrl+V Enter Tab Tab Tab Ctrl+V");
    assert_eq!(cells(&rig), "=1,b,/c,=1,b/,c,$x$");
    rig.tap("Fill: green");
    rig.keys("Escape Ctrl+C");
    assert_eq!(rig.clipboard.text, "'=1\tb\t\nc\t'=1\tb\n\tc\t$x$\n");
    let original = table(&rig);
    rig.keys("Ctrl+V");
    assert_eq!((rig.items().len(), table(&rig)), (2, original));
    rig.assert_replays();
}

#[test]
fn too_many_cells_are_refused() {
    let mut rig = Rig::new();
    rig.clipboard = Clipping::plain("1\t2\n".repeat(5001));
    rig.keys("Ctrl+V");
    assert!(rig.items().is_empty() && rig.says("at most 10"));
}

#[test]
fn undo_and_redo_go_from_cell_to_cell_and_the_typing_goes_on() {
    let mut rig = with_table("a\tb\tc");
    rig.keys("Ctrl+Z Ctrl+Z");
    assert_eq!(cells(&rig), "a,,/,,/,,");
    rig.keys("Ctrl+Y");
    assert_eq!(cells(&rig), "a,b,/,,/,,");
    rig.write("d");
    assert_eq!(cells(&rig), "a,d,/,,/,,");
    rig.assert_replays();
}
