//! Programs that share a board over the loopback address.

use std::time::{Duration, Instant};

use glam::dvec2;

use super::rig::Rig;
use crate::app::SharingMode;
use crate::input::Button;
use crate::model::testing::flag_png;
use crate::sharing::{Connection, Invitation, Link, Status};

fn status(rig: &Rig) -> Status {
    rig.app.sharing_status().unwrap()
}

pub fn share(host: &mut Rig) -> Invitation {
    host.until_saved();
    host.keys("Ctrl+Alt+S");
    host.until(|host| status(host).invitation.is_some());
    host.keys("Escape");
    status(host).invitation.unwrap()
}

pub fn join(link: &Link) -> Rig {
    Rig::with(|launch| {
        launch.sharing.mode = SharingMode::Join(link.clone());
        launch.id_seed += 1000;
    })
}

/// Runs both programs until the condition holds.
#[track_caller]
pub fn until(first: &mut Rig, second: &mut Rig, condition: impl Fn(&mut Rig, &mut Rig) -> bool) {
    let start = Instant::now();
    while !condition(first, second) {
        assert!(start.elapsed() < Duration::from_secs(30), "the condition never held");
        first.wait(10);
        second.wait(10);
        std::thread::yield_now();
    }
}

#[track_caller]
fn until_both_have(host: &mut Rig, guest: &mut Rig, count: usize) {
    until(host, guest, |host, guest| {
        [host, guest].iter().all(|rig| rig.tab().document.board().item_count() == count)
    });
}

fn until_they_meet(host: &mut Rig, guest: &mut Rig) -> u64 {
    until(host, guest, |host, guest| [host, guest].iter().all(|rig| rig.tab().document.people().len() == 1));
    host.tab().document.people()[0].client
}

fn draw(rig: &mut Rig, y: f64) {
    rig.drag((400.0, y), (700.0, y));
}

fn host_and_editor() -> (Rig, Rig, Invitation) {
    let mut host = Rig::new();
    draw(&mut host, 300.0);
    let links = share(&mut host);
    let guest = join(&links.edit);
    (host, guest, links)
}

fn press_in_dialog(host: &mut Rig, id: &str) {
    host.keys("Ctrl+Alt+S");
    host.tap_id(id);
    host.keys("Escape");
}

#[test]
fn the_dialog_copies_a_link_that_the_join_prompt_opens() {
    let mut host = Rig::new();
    draw(&mut host, 300.0);
    let links = share(&mut host);
    press_in_dialog(&mut host, "copy-view");
    assert_eq!(host.clipboard.text, links.view.to_string());
    let mut guest = Rig::new();
    guest.run("join a shared");
    guest.enter(&host.clipboard.text);
    until_both_have(&mut host, &mut guest, 1);
    assert_eq!(guest.tab_names(), host.tab_names());
    assert!(guest.says("View only"));
}

#[test]
fn each_person_undoes_only_their_own_edits_and_the_hosts_file_has_them_all() {
    let (mut host, mut guest, _) = host_and_editor();
    draw(&mut guest, 500.0);
    until_both_have(&mut host, &mut guest, 2);
    draw(&mut host, 600.0);
    until_both_have(&mut host, &mut guest, 3);
    let [first, guests, last] = host.items().try_into().unwrap();
    guest.keys("Ctrl+Z Ctrl+Z");
    until_both_have(&mut host, &mut guest, 2);
    assert_eq!(host.items(), [first.clone(), last]);
    guest.keys("Ctrl+Y");
    host.keys("Ctrl+Z");
    until(&mut host, &mut guest, |host, _| host.items() == [first.clone(), guests.clone()]);
    assert_eq!(Rig::in_home(host.close(), |_| {}).items(), [first, guests]);
}

#[test]
fn ink_the_laser_and_the_cursor_show_before_the_pen_lifts() {
    let (mut host, mut guest, _) = host_and_editor();
    let view = host.view();
    guest.tab_mut().send(crate::editor::EditorAction::JumpTo(view));
    host.begin_drag((400.0, 500.0), (700.0, 500.0));
    until(&mut host, &mut guest, |_, guest| guest.pixel(550, 500)[0] < 128);
    assert_eq!(guest.items().len(), 1);
    host.release(Button::Left);
    host.keys("K");
    host.begin_drag((400.0, 600.0), (700.0, 600.0));
    until(&mut host, &mut guest, |_, guest| {
        let presence =
            guest.tab().document.people().first().map(|person| person.presence.clone()).unwrap_or_default();
        !presence.laser.is_empty() && presence.cursor == Some(view.to_board(dvec2(700.0, 600.0)))
    });
}

#[test]
fn what_is_being_dragged_does_not_change_under_the_hand_and_both_edits_survive() {
    let (mut host, mut guest, _) = host_and_editor();
    host.keys("V Ctrl+A");
    host.begin_drag((550.0, 300.0), (550.0, 450.0));
    guest.keys("V Ctrl+A Shift+L P");
    draw(&mut guest, 600.0);
    until_both_have(&mut host, &mut guest, 2);
    assert!(host.tab().document.board().scene().items().iter().all(|item| !item.locked));
    host.release(Button::Left);
    let is_merged = |rig: &mut Rig| rig.items()[0].locked && rig.items()[0].bounds.min.y > 400.0;
    until(&mut host, &mut guest, |host, guest| is_merged(host) && is_merged(guest));
}

#[test]
fn another_persons_edit_leaves_the_draft_of_an_unfinished_stroke_in_the_file() {
    let (mut host, mut guest, _) = host_and_editor();
    host.begin_drag((400.0, 500.0), (700.0, 500.0));
    host.wait(1000);
    draw(&mut guest, 600.0);
    until_both_have(&mut host, &mut guest, 2);
    host.tab_mut().document.file.flush();
    let contents = crate::store::read(host.file(), &Default::default()).unwrap();
    assert_eq!((contents.items.len(), contents.draft.is_some()), (2, true));
}

#[test]
fn images_travel_both_ways() {
    let (mut host, mut guest, _) = host_and_editor();
    host.paste_image(flag_png(300, 200));
    guest.paste_image(flag_png(200, 300));
    until_both_have(&mut host, &mut guest, 3);
    let assets = |rig: &Rig| {
        Vec::from_iter(
            rig.items().iter().filter_map(|item| Some(item.asset()?.bytes().unwrap().into_owned())),
        )
    };
    assert_eq!(assets(&host).len(), 2);
    assert_eq!(assets(&host), assets(&guest));
}

#[test]
fn guests_get_no_hidden_layer_and_no_history() {
    let (mut host, mut guest, links) = host_and_editor();
    host.keys("Ctrl+L");
    host.tap_id("layer-add");
    host.keys("T");
    host.click((500.0, 500.0));
    host.write("the answer");
    host.keys("Escape");
    until_both_have(&mut host, &mut guest, 2);
    let layer = host.state().active_layer().id;
    let toggle = |host: &mut Rig| {
        host.tab_mut()
            .send(crate::editor::EditorAction::Layers(crate::editor::LayerEdit::ToggleHidden(layer)))
    };
    toggle(&mut host);
    until(&mut host, &mut guest, |_, guest| guest.items().len() == 1);
    let late = join(&links.view);
    assert_eq!((late.items().len(), late.board().1.all().len()), (1, 1));
    assert!(late.tab().document.history().numbers().is_empty());
    assert_eq!(host.items().len(), 2);
    toggle(&mut host);
    until_both_have(&mut host, &mut guest, 2);
    assert_eq!(guest.markdown(), host.markdown());
}

#[test]
fn a_viewer_follows_the_host_until_they_move_and_can_be_brought_back() {
    let mut host = Rig::new();
    let links = share(&mut host);
    let mut guest = join(&links.view);
    let are_together =
        |host: &mut Rig, guest: &mut Rig| host.view().origin.abs_diff_eq(guest.view().origin, 1e-6);
    host.move_to((600.0, 400.0));
    host.wheel(5.0);
    host.rest();
    until(&mut host, &mut guest, are_together);
    guest.drag((600.0, 400.0), (300.0, 400.0));
    guest.rest();
    assert_eq!((guest.tab().following.leader(), guest.items().len()), (None, 0));
    assert!(!are_together(&mut host, &mut guest));
    host.tap_id("summon");
    until(&mut host, &mut guest, are_together);
}

#[test]
fn the_host_hands_over_the_pen_and_removes_a_person() {
    let mut host = Rig::new();
    let links = share(&mut host);
    let mut guest = join(&links.view);
    let client = until_they_meet(&mut host, &mut guest);
    press_in_dialog(&mut host, &format!("sharing-pen-{client}"));
    until(&mut host, &mut guest, |_, guest| !guest.state().view_only);
    draw(&mut guest, 500.0);
    until_both_have(&mut host, &mut guest, 1);
    until_they_meet(&mut host, &mut guest);
    press_in_dialog(&mut host, &format!("sharing-remove-{client}"));
    until(&mut host, &mut guest, |host, guest| {
        guest.says("removed you") && host.tab().document.people().is_empty()
    });
}

#[test]
fn locking_stops_editors_and_revoking_closes_a_link() {
    let (mut host, mut guest, links) = host_and_editor();
    for is_locked in [true, false] {
        press_in_dialog(&mut host, "sharing-lock");
        until(&mut host, &mut guest, |host, guest| {
            guest.state().view_only == is_locked && status(host).invitation.unwrap().is_locked == is_locked
        });
    }
    host.keys("Ctrl+Alt+S");
    host.tap_id("sharing-revoke-edit");
    host.tap_id("button-revoke");
    until(&mut host, &mut guest, |host, guest| {
        guest.says("revoked") && status(host).invitation.unwrap().edit != links.edit
    });
    assert!(join(&links.edit).says("revoked"));
    assert_eq!(join(&status(&host).invitation.unwrap().edit).items().len(), 1);
}

#[test]
fn work_done_apart_merges_when_the_host_shares_the_board_again() {
    let (mut host, mut guest, links) = host_and_editor();
    draw(&mut host, 350.0);
    until_both_have(&mut host, &mut guest, 2);
    let home = host.close();
    guest.until(|guest| matches!(status(guest).connection, Connection::Offline(_)));
    draw(&mut guest, 500.0);
    guest.until(|guest| guest.tab().document.file.is_saved());

    let mut host = Rig::in_home(home, |_| {});
    host.keys("Ctrl+Z");
    draw(&mut host, 600.0);
    assert_eq!(share(&mut host), links);
    until(&mut host, &mut guest, |host, guest| host.items().len() == 3 && host.items() == guest.items());
}

#[test]
fn stopping_ends_the_links_for_good() {
    let (mut host, mut guest, links) = host_and_editor();
    host.run("stop sharing");
    guest.until(|guest| guest.says("stopped sharing"));
    assert_eq!(guest.items().len(), 1);
    assert_ne!(share(&mut host).edit.to_string().split('#').nth(1), links.edit.to_string().split('#').nth(1));
}
