use super::rig::{CTRL, Rig};
use crate::formats::markup::Clipping;

fn with_box() -> Rig {
    let mut rig = Rig::recording();
    rig.make("R", [400.0, 200.0], [600.0, 300.0]);
    rig.label("Service");
    rig
}

fn link(rig: &mut Rig, typed: &str) {
    rig.keys("Ctrl+Shift+K");
    rig.enter(typed);
}

#[test]
fn a_web_address_shows_before_it_opens() {
    let mut rig = with_box();
    rig.one_step(|rig| link(rig, "example.org/docs"));
    assert_eq!(rig.items()[0].link(), Some("https://example.org/docs"));
    rig.keys("Escape");
    assert!(!rig.says("example.org"));
    rig.move_to(rig.items()[0].geometry().badge.unwrap().centre());
    assert!(rig.says("https://example.org/docs") && rig.find("Open").is_none());
    rig.click(rig.hand.position);
    assert!(rig.opened_urls.is_empty());
    rig.tap("Open");
    assert_eq!(rig.opened_urls, ["https://example.org/docs"]);
    rig.one_step(|rig| rig.tap("Remove link"));
    assert_eq!(rig.items()[0].link(), None);
    rig.assert_replays();
}

#[test]
fn any_other_address_opens_only_after_a_question_that_enter_does_not_answer() {
    let mut rig = with_box();
    link(&mut rig, "file:///tmp/a b.sh");
    rig.tap("Open");
    rig.keys("Enter");
    assert!(rig.opened_urls.is_empty() && rig.says("start a program: file:///tmp/a%20b.sh"));
    rig.tap_id("button-open");
    assert_eq!(rig.opened_urls, ["file:///tmp/a%20b.sh"]);
}

#[test]
fn words_link_to_a_place_on_the_board() {
    let mut rig = with_box();
    rig.wheel(30.0);
    rig.rest();
    rig.place("T", [500.0, 400.0]);
    rig.write("see there");
    rig.keys("Ctrl+Shift+Left");
    link(&mut rig, "serv");
    rig.keys("Escape Escape");
    let [target, text] = [0, 1].map(|index| rig.items().remove(index));
    assert!(!rig.state().camera.visible().intersects(target.bounds));
    rig.move_to(rig.view().to_screen(text.bounds.centre().with_x(text.bounds.max.x - 20.0)));
    assert!(rig.says("Service"));
    rig.holding(CTRL, |rig| rig.click(rig.hand.position));
    rig.rest();
    assert!(rig.state().camera.visible().encloses(target.bounds));
    assert_eq!(rig.selected(), [0]);
    rig.assert_replays();
}

#[test]
fn a_link_follows_its_item_into_a_copy_and_says_when_it_is_gone() {
    let mut rig = with_box();
    rig.keys("Shift+F10");
    rig.tap("Copy link");
    rig.make("O", [700.0, 200.0], [800.0, 300.0]);
    rig.keys("Ctrl+Shift+K Ctrl+V Enter Ctrl+A Ctrl+D");
    let items = rig.items();
    assert_eq!(
        [1, 3].map(|index| items[index].link().unwrap().to_owned()),
        [0, 2].map(|index| items[index].id.to_string())
    );
    rig.keys("Delete");
    rig.click([500.0, 250.0]);
    rig.keys("Delete");
    rig.click([700.0, 250.0]);
    assert!(rig.says("not on this board"));
}

#[test]
fn an_address_that_is_pasted_on_words_links_them() {
    let mut rig = Rig::new();
    rig.place("T", [500.0, 400.0]);
    rig.write("the docs");
    rig.clipboard = Clipping::plain("https://example.org");
    rig.keys("Ctrl+Shift+Left Ctrl+V End");
    rig.write("!");
    assert_eq!(rig.markdown(), "the [docs](https://example.org)!");
}
