//! Jobs, undo and replay stay with the document that they belong to.

use std::fs;
use std::path::Path;

use super::rig::Rig;
use crate::app::{AppError, ClipboardContent, Event, Request};
use crate::input::Button;
use crate::jobs::Priority;
use crate::model::testing::flag_png;
use crate::store;

fn kinds_on_disk(path: &Path) -> Vec<String> {
    let board = store::read(path, &Default::default()).unwrap().into_board();
    board.scene().items().into_iter().map(|item| item.kind().name().into()).collect()
}

fn with_a_stroke() -> Rig {
    let mut rig = Rig::with(|launch| launch.file = Some(launch.folders.documents.join("first.inkfield")));
    rig.drag([300.0, 300.0], [500.0, 300.0]);
    rig
}

#[test]
fn jobs_undo_and_replay_never_cross_between_two_open_documents() {
    let mut rig = with_a_stroke();
    rig.keys("Ctrl+R");
    rig.until(|rig| rig.tab().document.replay.is_some());
    let blocked = rig.app.workspace.tabs.pool().block(Priority::Interactive);
    rig.paste_image(flag_png(200, 100));
    rig.keys("Ctrl+N");
    assert_eq!(rig.app.workspace.tabs.iter().count(), 2);
    assert!(rig.tab().document.replay.is_none() && !rig.state().view_only);

    rig.drag([300.0, 400.0], [500.0, 400.0]);
    rig.drag([300.0, 500.0], [500.0, 500.0]);
    rig.keys("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Y");
    let counts: Vec<_> = rig.app.workspace.tabs.iter().map(|tab| tab.document.board().item_count()).collect();
    assert_eq!(counts, [1, 1]);

    drop(blocked);
    rig.until(|rig| {
        rig.app.workspace.tabs.iter().all(|tab| !tab.is_busy() && tab.document.file.is_settled())
    });
    assert_eq!(rig.kinds(), ["stroke"]);
    assert_eq!(kinds_on_disk(&rig.path("first.inkfield")), ["stroke", "image"]);
}

#[test]
fn a_replay_that_is_still_being_prepared_does_not_take_over_a_new_board() {
    let mut rig = with_a_stroke();
    let blocked = rig.app.workspace.tabs.pool().block(Priority::Interactive);
    rig.keys("Ctrl+R Ctrl+N");
    drop(blocked);
    rig.until_saved();
    rig.drag([300.0, 400.0], [500.0, 400.0]);
    assert!(rig.tab().document.replay.is_none());
    assert_eq!(rig.ends(), [[[300, 400], [500, 400]]]);
}

#[test]
fn a_clipboard_that_answers_after_its_tab_has_closed_pastes_on_that_board() {
    let mut rig = with_a_stroke();
    let press = crate::input::Input::KeyDown { chord: "Ctrl+V".parse().unwrap(), repeat: false };
    rig.app.advance(rig.now, vec![(rig.now, Event::Input(press))]);
    let [Request::Paste(document)] = rig.app.take_requests()[..] else {
        panic!("nothing asked for the clipboard")
    };
    rig.keys("Ctrl+W");
    rig.send(Event::Pasted(document, ClipboardContent::Image(flag_png(200, 100))));
    rig.until(|rig| rig.app.workspace.tabs.iter().count() == 1);
    assert!(rig.items().is_empty());
    assert_eq!(kinds_on_disk(&rig.path("first.inkfield")), ["stroke", "image"]);
}

#[test]
fn quitting_waits_for_an_image_and_an_export() {
    let mut rig = with_a_stroke();
    rig.keys("Ctrl+E Enter");
    let blocked = [Priority::Interactive, Priority::Background]
        .map(|priority| rig.app.workspace.tabs.pool().block(priority));
    rig.enter("board.png");
    rig.paste_image(flag_png(200, 100));
    rig.keys("Ctrl+Q");
    assert!(!rig.app.is_finished() && rig.find("Inkfield will quit when").is_some());
    drop(blocked);
    rig.until(|rig| rig.app.is_finished());
    rig.shut_down().unwrap();
    assert_eq!(kinds_on_disk(&rig.path("first.inkfield")), ["stroke", "image"]);
    assert!(image::open(rig.path("board.png")).is_ok());
}

#[test]
fn a_signal_to_stop_also_finishes_an_image() {
    let mut rig = with_a_stroke();
    rig.paste_image(flag_png(2000, 1000));
    rig.shut_down().unwrap();
    assert_eq!(kinds_on_disk(&rig.path("first.inkfield")), ["stroke", "image"]);
}

#[test]
fn a_bad_file_on_the_command_line_gets_a_banner_and_a_blank_board() {
    for draws in [false, true] {
        let mut rig = Rig::with(|launch| {
            fs::write(launch.file.insert(launch.folders.documents.join("bad.inkfield")), "Dear diary")
                .unwrap();
        });
        assert!(!rig.app.is_finished());
        assert!(
            rig.app
                .workspace
                .window
                .message
                .clone()
                .unwrap()
                .text
                .ends_with("bad.inkfield: it is not an Inkfield board")
        );
        if draws {
            rig.drag([300.0, 300.0], [500.0, 300.0]);
        }
        assert_eq!(matches!(rig.shut_down(), Err(AppError::Open { .. })), !draws);
        assert_eq!(fs::read(rig.path("bad.inkfield")).unwrap(), b"Dear diary");
        assert_eq!(Rig::in_home(rig.home.clone(), |_| {}).items().len(), usize::from(draws));
    }
}

#[test]
fn a_gesture_changes_the_model_only_when_it_ends() {
    for (keys, from) in
        [("P", [300.0, 500.0]), ("R", [300.0, 500.0]), ("E", [400.0, 250.0]), ("V", [400.0, 300.0])]
    {
        let mut rig = with_a_stroke();
        let revision = rig.tab().document.revision();
        let before = rig.picture();
        rig.keys(keys);
        rig.begin_drag(from, [450.0, 600.0]);
        rig.wait(100);
        assert!(rig.picture().bytes != before.bytes, "{keys}");
        assert_eq!(rig.tab().document.revision(), revision, "{keys}");
        rig.release(Button::Left);
        rig.rest();
        assert_eq!(rig.tab().document.revision(), revision + 1, "{keys}");
    }
}

#[test]
fn quitting_need_not_wait_for_a_clipboard_that_never_answers() {
    let mut rig = with_a_stroke();
    let press = crate::input::Input::KeyDown { chord: "Ctrl+V".parse().unwrap(), repeat: false };
    rig.app.advance(rig.now, vec![(rig.now, Event::Input(press))]);
    rig.app.take_requests();
    rig.keys("Ctrl+Q");
    assert!(!rig.app.is_finished());
    rig.tap("Quit now");
    assert!(rig.app.is_finished());
}
