use glam::{DVec2, dvec2};

use super::rig::{CTRL, Rig, SHIFT};
use crate::input::TouchPhase::{Down, Move, Up};
use crate::input::{Button, Device, Input};

fn with_settings(text: &'static str) -> Rig {
    Rig::with(|launch| crate::disk::write(&launch.folders.settings_file(), text.as_bytes()).unwrap())
}

fn swipe(rig: &mut Rig, fingers: &[([f64; 2], [f64; 2])]) {
    for (phase, t) in [(Down, 0.0)]
        .into_iter()
        .chain((1..=10).map(|step| (Move, f64::from(step) / 10.0)))
        .chain([(Up, 1.0)])
    {
        (0..)
            .zip(fingers)
            .for_each(|(finger, &(from, to))| rig.touch(finger, phase, DVec2::from(from).lerp(to.into(), t)));
    }
}

#[test]
fn every_sample_keeps_its_pressure_tilt_and_time() {
    let mut rig = with_settings("pressure_curve = 2");
    rig.take_pen(Device::Pen);
    rig.hand.tilt = dvec2(30.0, -12.0);
    rig.drag([300.25, 300.5], [400.75, 300.5]);
    let item = rig.items().remove(0);
    let points = item.points().unpack();
    assert_eq!(
        points.iter().map(|point| point.milliseconds).collect::<Vec<_>>(),
        (0..=10).map(|n| f64::from(n) * 4.0).collect::<Vec<_>>()
    );
    assert!(points.iter().all(|point| (point.pressure, point.tilt) == (0.25, dvec2(30.0, -12.0))));
    assert_eq!((item.placement.translation, points[10].position), (dvec2(300.25, 300.5), dvec2(100.5, 0.0)));
    assert_eq!(item.created, 1_700_000_000_008);
}

#[test]
fn a_click_makes_a_dot_and_shift_rules_a_line() {
    let mut rig = Rig::new();
    rig.click([300.0, 300.0]);
    rig.holding(SHIFT, |rig| {
        rig.begin_drag([400.0, 300.0], [450.0, 500.0]);
        rig.glide_to([600.0, 320.0]);
        rig.release(Button::Left);
    });
    assert_eq!(rig.items().iter().map(|item| item.points().count()).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(rig.ends()[1], [[400, 300], [600, 320]]);
}

#[test]
fn only_escape_discards_a_stroke() {
    type Interruption = fn(&mut Rig);
    let interruptions: [(&str, Interruption); 9] = [
        ("tool", |rig| rig.keys("E")),
        ("undo", |rig| rig.keys("Ctrl+Z")),
        ("zoom", |rig| rig.holding(CTRL, |rig| rig.wheel(-1.0))),
        ("focus", |rig| rig.input(Input::FocusLost)),
        ("unplugged", |rig| rig.input(Input::Unplugged(Device::Pen))),
        ("out of range", |rig| rig.input(Input::PenNear(false))),
        ("first barrel button", |rig| rig.press(Button::Middle)),
        ("second barrel button", |rig| rig.press(Button::Right)),
        ("menu", |rig| rig.keys("F10 Escape")),
    ];
    let drawn_with = |interruption: Interruption| {
        let mut rig = Rig::new();
        rig.take_pen(Device::Pen);
        rig.begin_drag([300.0, 300.0], [400.0, 300.0]);
        interruption(&mut rig);
        rig.glide_to([350.0, 301.0]);
        rig.release(Button::Left);
        assert!(!rig.tab().editor.has_gesture() && !rig.tab().editor.has_capture());
        rig.items()
    };
    for (name, interruption) in interruptions {
        let items = drawn_with(interruption);
        assert!(items.len() == 1 && items[0].bounds.size().x >= 100.0, "{name}");
    }
    assert_eq!(drawn_with(|rig| rig.keys("Escape")), []);
}

#[test]
fn one_quick_swipe_erases_all_that_it_crosses_in_one_step() {
    let mut rig = Rig::recording();
    for x in [400.0, 500.0, 600.0, 900.0] {
        rig.drag([x, 300.0], [x, 500.0]);
    }
    let swipe = |rig: &mut Rig| {
        rig.move_to([300.0, 400.0]);
        rig.press(Button::Left);
        rig.move_to([550.0, 400.0]);
        rig.move_to([700.0, 400.0]);
        rig.release(Button::Left);
    };
    rig.keys("E");
    rig.one_step(swipe);
    assert_eq!(rig.ends(), [[[900, 300], [900, 500]]]);

    rig.keys("Ctrl+Z");
    rig.tap("Parts of strokes");
    rig.one_step(swipe);
    let mut ends = rig.ends();
    ends.sort();
    assert_eq!((ends.len(), &ends[..2]), (7, &[[[400, 300], [400, 391]], [[400, 409], [400, 500]]][..]));
    rig.assert_replays();
}

#[test]
fn one_finger_draws_until_a_pen_has_been_seen_and_is_ignored_while_it_is_near() {
    let mut rig = Rig::new();
    swipe(&mut rig, &[([300.0, 300.0], [400.0, 300.0])]);
    assert_eq!((rig.items().len(), rig.view().origin), (1, DVec2::ZERO));
    rig.input(Input::PenNear(true));
    rig.wait(5000);
    swipe(&mut rig, &[([300.0, 400.0], [400.0, 400.0])]);
    assert_eq!((rig.items().len(), rig.view().origin), (1, DVec2::ZERO));
    rig.input(Input::PenNear(false));
    swipe(&mut rig, &[([300.0, 400.0], [400.0, 400.0])]);
    assert_eq!((rig.items().len(), rig.view().origin), (1, dvec2(-100.0, 0.0)));
}

#[test]
fn two_fingers_pinch_about_their_middle_coast_and_tap_to_undo() {
    let mut rig = Rig::new();
    rig.drag([300.0, 300.0], [400.0, 300.0]);
    swipe(&mut rig, &[([500.0, 400.0], [400.0, 400.0]), ([700.0, 400.0], [800.0, 400.0])]);
    assert!(
        (rig.view().zoom - 2.0).abs() < 1e-9
            && rig.view().to_screen(dvec2(600.0, 400.0)).distance(dvec2(600.0, 400.0)) < 1e-6
    );
    rig.rest();

    let before = rig.view().origin;
    swipe(&mut rig, &[([500.0, 400.0], [500.0, 300.0]), ([600.0, 400.0], [600.0, 300.0])]);
    rig.rest();
    assert!(rig.view().origin.y - before.y > 150.0 && rig.items().len() == 1);

    let view = rig.view();
    swipe(&mut rig, &[([500.0, 400.0], [502.0, 401.0]), ([600.0, 400.0], [600.0, 398.0])]);
    assert_eq!((rig.items(), rig.view().zoom), (vec![], view.zoom));
}

#[test]
fn the_wheel_pans_or_zooms_as_the_settings_say() {
    let scrolled = |settings, modifiers| {
        let mut rig = with_settings(settings);
        rig.move_to([600.0, 400.0]);
        rig.holding(modifiers, |rig| rig.wheel(1.0));
        rig.rest();
        (rig.view().origin.round().to_array(), (rig.view().zoom * 1000.0).round())
    };
    let (zoomed, none) = (([-120.0, -80.0], 833.0), Default::default());
    assert_eq!(
        [none, SHIFT, CTRL].map(|held| scrolled("", held)),
        [([0.0, 96.0], 1000.0), ([96.0, 0.0], 1000.0), zoomed]
    );
    assert_eq!([none, CTRL].map(|held| scrolled("wheel = \"zoom\"", held)), [zoomed, ([0.0, 96.0], 1000.0)]);
}

#[test]
fn a_bad_settings_line_is_shown_and_the_rest_apply() {
    let mut rig = with_settings("wheel = 3\n[keys]\neraser = \"X\"");
    assert!(rig.find("Skipped line 1").is_some());
    rig.keys("X");
    assert_eq!(rig.state().tools.tool, crate::editor::Tool::Eraser);
}
