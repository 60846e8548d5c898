use super::rig::{Rig, WINDOW};
use crate::app::Wake;
use crate::input::{Button, Input};

fn replaying(rig: &mut Rig) {
    rig.keys("Ctrl+R");
    rig.until(|rig| is_playing(rig));
    rig.keys("Home");
}

/// Whether there is ink at each end of the two lines that `two_lines` draws.
fn inked(rig: &mut Rig) -> [bool; 4] {
    [(410, 300), (790, 300), (410, 500), (790, 500)].map(|(x, y)| rig.pixel(x, y)[0] < 100)
}

fn two_lines() -> Rig {
    let mut rig = Rig::new();
    rig.keys("5");
    for y in [300.0, 500.0] {
        rig.move_to([400.0, y]);
        rig.press(Button::Left);
        for step in 1..=20 {
            rig.wait(100);
            rig.move_to([400.0 + 20.0 * f64::from(step), y]);
        }
        rig.release(Button::Left);
        rig.wait(30_000);
    }
    rig
}

fn is_playing(rig: &Rig) -> bool {
    rig.tab().document.replay.as_ref().is_some_and(|player| player.is_playing)
}

#[test]
fn a_replay_draws_at_the_hands_pace_and_never_changes_the_board() {
    let mut rig = two_lines();
    let (before, revision) = (rig.picture(), rig.tab().document.revision());
    replaying(&mut rig);
    rig.wait(4000);
    rig.keys("Space");
    assert_eq!(inked(&mut rig), [true, true, true, false]);
    rig.keys("Left Left");
    assert_eq!(inked(&mut rig), [false; 4]);
    rig.keys("Right");
    assert_eq!(inked(&mut rig), [true, true, false, false]);

    rig.keys("Ctrl+A Delete Ctrl+Z E");
    rig.click([600.0, 300.0]);
    rig.keys("Home Up Up Space");
    rig.wait(1500);
    assert!(!is_playing(&rig) && rig.app.wake() == Wake::OnEvent, "at 4×, five and a half seconds are over");
    let rows = 4 * WINDOW.x as usize * 290..4 * WINDOW.x as usize * 510;
    let middle = |picture: &crate::render::Raster| {
        picture.bytes[rows.clone()]
            .chunks(4 * WINDOW.x as usize)
            .flat_map(|row| row[1200..3600].to_vec())
            .collect::<Vec<_>>()
    };
    assert!(middle(&rig.picture()) == middle(&before));
    rig.keys("L Space");
    rig.wait(4000);
    assert!(is_playing(&rig));
    rig.keys("Escape");
    assert_eq!(
        (inked(&mut rig), rig.tab().document.revision(), rig.state().view_only),
        ([true; 4], revision, false)
    );
}

#[test]
fn a_replay_can_be_of_the_selection_and_can_be_scrubbed_and_followed() {
    let mut rig = two_lines();
    rig.keys("V");
    rig.click([600.0, 500.0]);
    replaying(&mut rig);
    rig.keys("Space");
    rig.tap("Position");
    assert_eq!(inked(&mut rig), [false, false, true, false]);
    rig.move_to([640.0, 400.0]);
    rig.wheel(20.0);
    rig.rest();
    rig.keys("F Space");
    rig.wait(500);
    assert!(rig.state().camera.visible().contains([700.0, 500.0].into()));
}

#[test]
fn slides_are_presented_in_an_order_that_can_be_changed_and_the_pen_still_writes() {
    let mut rig = Rig::recording();
    for left in [300.0, 700.0] {
        rig.make("F", [left, 300.0], [left + 320.0, 500.0]);
    }
    rig.keys("Escape Ctrl+K");
    rig.enter("slide order");
    rig.tap("Earlier: Frame 2");
    rig.tap("Present");
    let left_edge = |rig: &mut Rig, keys: &str| {
        rig.keys(keys);
        rig.rest();
        rig.state().camera.visible().min.x.round()
    };
    assert_eq!(
        ["F5", "PageDown", "Right", "Up"].map(|keys| left_edge(&mut rig, keys)),
        [700.0, 300.0, 300.0, 700.0]
    );
    assert!(!rig.app.workspace.clock.is_paused && rig.find("Main menu").is_none());
    rig.drag([100.0, 100.0], [300.0, 100.0]);
    assert_eq!(rig.kinds(), ["frame", "frame", "stroke"]);
    for (key, shade) in [("B", 0), (".", 255)] {
        rig.keys(key);
        assert_eq!(rig.pixel(650, 410), [shade; 3]);
    }
    rig.keys("B");
    rig.drag([100.0, 200.0], [300.0, 200.0]);
    assert_eq!((rig.items().len(), rig.pixel(650, 410)), (3, [255; 3]), "nothing is written unseen");
    left_edge(&mut rig, "Right");
    assert_eq!(left_edge(&mut rig, "Escape F9"), 300.0, "it resumes at the slide in view");
    rig.keys("Escape");
    assert!(rig.find("Main menu").is_some());
    rig.assert_replays();
}

#[test]
fn the_laser_fades_and_leaves_the_file_unchanged_and_the_program_at_rest() {
    let mut rig = two_lines();
    rig.until(|rig| {
        rig.tab().document.file.is_settled()
            && std::fs::metadata(rig.file().with_extension("inkfield-wal")).is_ok_and(|log| log.len() == 0)
    });
    let file = std::fs::read(rig.file()).unwrap();
    let revision = rig.tab().document.revision();
    rig.keys("K");
    rig.begin_drag([400.0, 410.0], [800.0, 410.0]);
    let [red, green, _] = rig.pixel(795, 412);
    assert!(red > 200 && green < 150);
    rig.release(Button::Left);
    assert_eq!(rig.app.wake(), Wake::NextFrame);
    rig.wait(1000);
    assert_eq!((rig.pixel(795, 412), rig.app.wake()), ([255; 3], Wake::OnEvent));
    rig.tab_mut().document.file.flush();
    assert!(std::fs::read(rig.file()).unwrap() == file && rig.tab().document.revision() == revision);
}

#[test]
fn find_ignores_case_and_accents_and_flies_to_each_match() {
    let mut rig = Rig::new();
    for (tool, text) in [("R", "Café  au lait"), ("R", "tea"), ("F", "CAFE AU coin")] {
        rig.make(tool, [400.0, 300.0], [700.0, 400.0]);
        rig.label(text);
        rig.wheel(30.0);
        rig.rest();
    }
    rig.keys("Ctrl+F");
    rig.input(Input::Text("cafè au".into()));
    for (count, expected) in [("1 of 2", 0), ("2 of 2", 2), ("1 of 2", 0)] {
        rig.rest();
        assert!(rig.find(count).is_some() && rig.selected() == [expected]);
        assert!(rig.state().camera.visible().encloses(rig.items()[expected].bounds));
        rig.keys("Enter");
    }
    rig.input(Input::Text("x".into()));
    assert!(rig.find("No match").is_some());
}
