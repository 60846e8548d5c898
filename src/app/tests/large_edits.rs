//! Edits of so many items that they are worked out in the background.

use std::sync::Arc;

use glam::dvec2;

use super::rig::Rig;
use crate::editor::EditorAction;
use crate::jobs::Priority;
use crate::model::testing::scribble;
use crate::model::{Color, Item, Layers, Scene, StyleProperty};
use crate::store::{self, Snapshot};

/// Opens a board of 6,000 small strokes around (600, 400), and selects them all.
fn all_selected() -> Rig {
    let home = Arc::new(tempfile::tempdir().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    let stroke = |index: i32| {
        let origin = dvec2(450.0 + 3.0 * f64::from(index % 100), 310.0 + 3.0 * f64::from(index / 100));
        Arc::new(scribble(&mut random, origin, 4.0, 3).at_order(index.into()))
    };
    let board =
        Snapshot { scene: Scene::new((0..6000).map(stroke), Layers::default()), ..Snapshot::default() };
    let path = home.path().join("large.inkfield");
    store::write_whole(&path, &board, Some(Default::default()), false).unwrap();
    let mut rig = Rig::in_home(home, |launch| launch.file = Some(path));
    rig.keys("V Ctrl+A");
    rig
}

fn saved_items(rig: Rig) -> Vec<Item> {
    let path = rig.file().to_owned();
    let _home = rig.close();
    let board = store::read(&path, &Default::default()).unwrap().into_board();
    board.scene().items().into_iter().map(|item| Item::clone(item)).collect()
}

#[test]
fn frames_go_on_after_a_large_drag_and_show_the_items_where_they_were_dropped() {
    let mut rig = all_selected();
    let before = rig.items();
    let blocked = rig.app.workspace.tabs.pool().block(Priority::Tile);
    rig.drag([600.0, 400.0], [900.0, 500.0]);
    rig.move_to([700.0, 700.0]);
    rig.wait(100);
    rig.app.frame();
    assert_eq!(rig.tab().document.revision(), 0);
    let offset = rig.tab().editor.drag_preview().unwrap().transform.translation;
    assert_eq!(offset, dvec2(300.0, 100.0));

    drop(blocked);
    rig.until(|rig| !rig.tab().is_busy());
    let moved: Vec<Item> = before.iter().map(|item| item.translated(offset)).collect();
    assert!(rig.items() == moved);
    assert!(rig.state().selection.items().iter().map(Arc::as_ref).eq(&moved));
    assert_eq!(rig.pixel(500, 352), [255; 3]);
}

#[test]
fn whatever_follows_a_large_edit_at_once_builds_on_it() {
    let red = Color::rgb(0xff0000);
    let mut rig = all_selected();
    let before = rig.items();
    rig.drag([600.0, 400.0], [700.0, 400.0]);
    rig.keys("Ctrl+Z");
    assert!(rig.items() == before);

    rig.drag([600.0, 400.0], [700.0, 400.0]);
    rig.drag([700.0, 400.0], [700.0, 500.0]);
    rig.tab_mut().send(EditorAction::Restyle { to: StyleProperty::Color(red), last: true });
    assert!(rig.tab().editor.has_large_edit());
    let expected = |item: &Item| {
        item.translated(dvec2(100.0, 0.0)).translated(dvec2(0.0, 100.0)).restyled(StyleProperty::Color(red))
    };
    assert!(saved_items(rig) == before.iter().map(expected).collect::<Vec<_>>());
}
