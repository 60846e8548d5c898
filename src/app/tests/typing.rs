use super::rig::Rig;
use crate::editor::Tool;
use crate::input::{Input, TouchPhase};
use crate::model::StyleProperty;

fn typing(text: &str) -> Rig {
    let mut rig = Rig::recording();
    rig.keys("T");
    rig.click([400.0, 300.0]);
    rig.input(Input::Text(text.into()));
    rig
}

fn typed(rig: &mut Rig, keys: &str, text: &str) -> String {
    rig.keys(keys);
    rig.input(Input::Text(text.into()));
    rig.texts().remove(0)
}

#[test]
fn typing_is_one_step_and_tool_keys_do_not_fire() {
    let mut rig = typing("one");
    assert_eq!(typed(&mut rig, "P E Space 1 Enter", "two"), "one\ntwo");
    rig.keys("Escape");
    assert_eq!((rig.state().tools.tool, rig.selected()), (Tool::Select, vec![0]));
    rig.keys("Ctrl+Z");
    assert!(rig.items().is_empty());
    rig.assert_replays();
}

#[test]
fn the_keys_move_select_cut_paste_and_undo_within_the_text() {
    let mut rig = typing("alpha beta\ngamma");
    assert_eq!(typed(&mut rig, "Up End Ctrl+Shift+Left Ctrl+X Down End Ctrl+V", "!"), "alpha \ngammabeta!");
    assert_eq!(typed(&mut rig, "Ctrl+Z Ctrl+Z Ctrl+Home Delete", "A"), "Alpha \ngamma");
    assert_eq!(typed(&mut rig, "Ctrl+End Ctrl+Backspace", "👩‍👩‍👧"), "Alpha \n👩‍👩‍👧");
    assert_eq!(typed(&mut rig, "Left", "<"), "Alpha \n<👩‍👩‍👧");
    assert_eq!(typed(&mut rig, "Ctrl+A Ctrl+B", "שלום"), "שלום");
    assert_eq!(typed(&mut rig, "Right", "-"), "שלו-ם", "in Hebrew, right is back");
    assert!(rig.items()[0].styles().contains(&StyleProperty::Bold(true)));
}

#[test]
fn a_two_finger_tap_undoes_within_the_text() {
    let mut rig = typing("one ");
    rig.input(Input::Text("two".into()));
    [true, false].into_iter().for_each(|near| rig.input(Input::PenNear(near)));
    for phase in [TouchPhase::Down, TouchPhase::Up] {
        [1, 2].into_iter().for_each(|finger| rig.touch(finger, phase, [800.0 + 50.0 * finger as f64, 500.0]));
    }
    assert_eq!(typed(&mut rig, "End", "more"), "one more");
}

#[test]
fn the_mouse_places_the_caret_and_selects() {
    let mut rig = typing("alpha beta");
    let right = rig.items()[0].bounds.max.x;
    rig.double_click([right - 15.0, 300.0]);
    assert_eq!(typed(&mut rig, "Ctrl+C", "omega"), "alpha omega");
    rig.wait(500);
    rig.drag([401.0, 300.0], [900.0, 300.0]);
    assert_eq!(typed(&mut rig, "Ctrl+V", "s"), "betas");
    rig.click([900.0, 600.0]);
    assert!(rig.state().typed_item().is_none());
}

#[test]
fn a_preedit_shows_in_place_and_is_kept_only_if_committed() {
    let mut rig = typing("a");
    rig.input(Input::Preedit("ni hao".into()));
    assert_eq!(typed(&mut rig, "Backspace", ""), "a");
    rig.input(Input::Preedit("ni hao".into()));
    assert_eq!((rig.texts(), rig.overlay().carets.len()), (vec!["ani hao".into()], 2));
    rig.input(Input::Text("你好".into()));
    rig.input(Input::Preedit("ma".into()));
    rig.click([900.0, 600.0]);
    assert_eq!(rig.texts(), ["a你好"]);
}

#[test]
fn a_blank_text_and_an_unchanged_label_leave_no_step() {
    let mut rig = typing(" ");
    rig.keys("Escape");
    assert!(rig.tab().document.is_untouched());
    rig.make("A", [400.0, 300.0], [600.0, 300.0]);
    rig.keys("Enter Escape Ctrl+Z");
    assert!(rig.items().is_empty());
}

#[test]
fn a_label_grows_its_shape_and_a_note_shrinks_its_text() {
    let (mut rig, long) = (Rig::new(), "many words that wrap ".repeat(12));
    rig.make("R", [400.0, 200.0], [560.0, 260.0]);
    rig.keys("Escape");
    rig.double_click([480.0, 230.0]);
    rig.input(Input::Text(long.clone()));
    rig.keys("Escape N");
    rig.click([900.0, 400.0]);
    rig.input(Input::Text(long));
    let [shape, note] = [0, 1].map(|index| rig.items().remove(index));
    let font_size = |item: &crate::model::Item| item.geometry().typeset().unwrap().0.font_size();
    assert!(shape.bounds.size().y > 300.0 && shape.bounds.size().x == 162.0 && font_size(&shape) == 20.0);
    assert!(note.bounds.size().y < 190.0 && font_size(&note) < 16.0);
}

#[test]
fn text_being_typed_reaches_the_file_within_a_second() {
    let mut rig = typing("half a thou");
    rig.until(|rig| rig.tab().document.file.path().is_some());
    rig.wait(1000);
    rig.tab_mut().document.file.flush();
    let saved = crate::store::read(rig.file(), &Default::default()).unwrap().into_board();
    assert_eq!(saved.scene().items()[0].text(), "half a thou");
    assert_eq!(crate::store::check(rig.file()).unwrap(), 1);
}

#[test]
fn pasted_text_becomes_text() {
    let mut rig = Rig::new();
    rig.clipboard.text = "{\"a\": \"<list>\"}\r\neggs\r\n".into();
    rig.one_step(|rig| rig.keys("Ctrl+V"));
    assert_eq!((rig.kinds(), rig.texts()), (vec!["text"], vec!["{\"a\": \"<list>\"}\neggs".into()]));
}
