//! Each operation, its undo and redo, and the replay of all of it from a log.

use glam::{DVec2, dvec2};

use super::rig::{ALT, CTRL, Rig, SHIFT};
use crate::editor::{Handle, Tool};
use crate::input::Button;
use crate::model::Color;

const A: [[i32; 2]; 2] = [[300, 200], [400, 300]];
const B: [[i32; 2]; 2] = [[520, 340], [580, 460]];
const C: [[i32; 2]; 2] = [[800, 520], [840, 560]];
const ON_A: [f64; 2] = [350.0, 250.0];
const ON_B: [f64; 2] = [550.0, 400.0];
const ON_C: [f64; 2] = [820.0, 540.0];

/// Three even, slanting lines, with the select tool in hand.
fn three_lines() -> Rig {
    let mut rig = Rig::recording();
    rig.keys("I");
    for [from, to] in [A, B, C] {
        rig.drag(from.map(f64::from), to.map(f64::from));
    }
    rig.keys("V");
    rig
}

fn moved(ends: [[i32; 2]; 2], x: i32, y: i32) -> [[i32; 2]; 2] {
    ends.map(|end| [end[0] + x, end[1] + y])
}

fn handle(rig: &Rig, wanted: Handle) -> DVec2 {
    rig.state()
        .selection
        .frame()
        .handles(rig.view())
        .into_iter()
        .find(|(handle, _)| *handle == wanted)
        .unwrap()
        .1
}

#[test]
fn selecting_by_click_shift_click_box_lasso_and_all() {
    let mut rig = three_lines();
    rig.click(ON_B);
    assert_eq!(rig.selected(), [1]);
    rig.holding(SHIFT, |rig| [ON_A, ON_C, ON_B].into_iter().for_each(|place| rig.click(place)));
    assert_eq!(rig.selected(), [0, 2]);
    rig.click([1000.0, 200.0]);
    assert_eq!(rig.selected(), [0; 0]);
    // The box meets the first line's bounds but not its ink.
    rig.drag([390.0, 205.0], [560.0, 230.0]);
    assert_eq!(rig.selected(), [0; 0]);
    rig.begin_drag([700.0, 150.0], [380.0, 380.0]);
    assert_eq!(rig.selected(), [0, 1]);
    rig.release(Button::Left);

    rig.keys("S");
    rig.begin_drag([560.0, 300.0], [900.0, 600.0]);
    rig.glide_to([400.0, 600.0]);
    rig.glide_to([385.0, 270.0]);
    rig.release(Button::Left);
    assert_eq!((rig.selected(), rig.state().tools.tool), (vec![1, 2], Tool::Select));
    rig.keys("Ctrl+A");
    assert_eq!(rig.selected(), [0, 1, 2]);
    rig.keys("Escape");
    assert_eq!((rig.selected(), rig.ends()), (vec![], vec![A, B, C]));
    rig.assert_replays();
}

#[test]
fn moving_nudging_duplicating_and_deleting() {
    let mut rig = three_lines();
    rig.one_step(|rig| rig.drag(ON_A, [365.0, 200.0]));
    rig.one_step(|rig| rig.keys("Shift+Right"));
    rig.one_step(|rig| rig.keys("Up"));
    let a = moved(A, 25, -51);
    assert_eq!(rig.ends(), [a, B, C]);
    rig.one_step(|rig| rig.keys("Ctrl+D"));
    assert_eq!((rig.ends(), rig.selected()), (vec![a, B, C, moved(a, 16, 16)], vec![3]));
    rig.one_step(|rig| rig.keys("Delete"));
    rig.one_step(|rig| rig.holding(ALT, |rig| rig.drag(ON_C, [920.0, 640.0])));
    rig.one_step(|rig| rig.holding(SHIFT, |rig| rig.drag([920.0, 640.0], [1020.0, 660.0])));
    assert_eq!(rig.ends(), [a, B, C, moved(C, 200, 100)]);
    rig.assert_replays();
}

#[test]
fn resizing_rotating_and_flipping() {
    let mut rig = three_lines();
    rig.click(ON_A);
    let corner = handle(&rig, Handle::Resize([1, 1].into()));
    for (held, by, expected) in [
        (CTRL, dvec2(102.0, 0.0), [[301, 200], [501, 300]]),
        (SHIFT, dvec2(51.0, 10.0), [[301, 201], [451, 351]]),
        (ALT, dvec2(51.0, 0.0), [[250, 200], [450, 300]]),
        (CTRL, dvec2(-204.0, 0.0), [[298, 200], [198, 300]]),
    ] {
        rig.one_step(|rig| rig.holding(held, |rig| rig.drag(corner, corner + by)));
        assert_eq!(rig.ends()[0], expected);
        rig.keys("Ctrl+Z");
    }
    let (knob, centre) = (handle(&rig, Handle::Rotate), DVec2::from(ON_A));
    rig.one_step(|rig| rig.holding(SHIFT, |rig| rig.drag(knob, centre + DVec2::from_angle(0.1) * 90.0)));
    assert_eq!(rig.ends()[0], [[400, 200], [300, 300]]);
    rig.one_step(|rig| rig.keys("Shift+H"));
    assert_eq!(rig.ends()[0], A);
    rig.one_step(|rig| rig.keys("Shift+V"));
    assert_eq!(rig.ends()[0], [[300, 300], [400, 200]]);
    rig.assert_replays();
}

#[test]
fn a_turned_selection_keeps_its_frame_and_stretches_along_it() {
    let mut rig = Rig::recording();
    rig.keys("I");
    rig.drag([400.0, 400.0], [600.0, 400.0]);
    rig.keys("Ctrl+A");
    let (centre, along) = (dvec2(500.0, 400.0), DVec2::from_angle(30f64.to_radians()));
    let turn_to = |rig: &mut Rig, up: DVec2| {
        let knob = handle(rig, Handle::Rotate);
        rig.one_step(|rig| rig.holding(SHIFT, |rig| rig.drag(knob, centre + up * 80.0)));
    };
    turn_to(&mut rig, -along.perp());
    let corner = handle(&rig, Handle::Resize([1, 1].into()));
    assert!(corner.distance(centre + along * 107.0 + along.perp() * 7.0) < 1e-6);
    rig.one_step(|rig| rig.holding(ALT, |rig| rig.drag(corner, corner + along * 101.0)));
    turn_to(&mut rig, DVec2::NEG_Y);
    assert_eq!(rig.ends(), [[[300, 400], [700, 400]]]);
    assert!(rig.state().selection.frame().is_upright());
    rig.assert_replays();
}

#[test]
fn a_drag_snaps_with_a_guide_unless_ctrl_is_held_and_escape_cancels_it() {
    let mut rig = three_lines();
    rig.begin_drag(ON_C, [543.0, 680.0]);
    assert_eq!(rig.overlay().guides.len(), 1);
    rig.release(Button::Left);
    assert_eq!(rig.ends()[2], moved(C, -280, 140));
    rig.keys("Ctrl+Z");
    rig.holding(CTRL, |rig| rig.drag(ON_C, [543.0, 680.0]));
    assert_eq!(rig.ends()[2], moved(C, -277, 140));

    rig.keys("Ctrl+Z Ctrl+'");
    rig.drag(ON_C, [985.0, 655.0]);
    assert!(rig.items()[2].bounds.min.distance(dvec2(960.0, 624.0)) < 1e-9);

    let (before, steps) = (rig.board(), rig.tab().document.revision());
    rig.begin_drag(ON_A, [700.0, 700.0]);
    rig.keys("Escape");
    rig.release(Button::Left);
    assert_eq!((rig.board(), rig.tab().document.revision()), (before, steps));
    rig.assert_replays();
}

#[test]
fn a_drag_at_the_edge_scrolls_and_undo_brings_its_work_back_into_view() {
    let mut rig = three_lines();
    rig.begin_drag(ON_C, [1279.0, 540.0]);
    rig.wait(3000);
    rig.release(Button::Left);
    assert!(rig.view().origin.x > 1500.0);
    assert!(rig.view().to_screen(rig.items()[2].bounds.centre()).distance(dvec2(1279.0, 540.0)) < 7.0);
    rig.keys("Ctrl+Z");
    rig.rest();
    assert!(rig.state().camera.visible().encloses(rig.items()[2].bounds));
    rig.assert_replays();
}

#[test]
fn groups_nest_and_move_as_one_and_copies_get_groups_of_their_own() {
    let mut rig = three_lines();
    rig.drag([250.0, 150.0], [600.0, 480.0]);
    rig.one_step(|rig| rig.keys("Ctrl+G"));
    rig.keys("Ctrl+A Ctrl+G Escape");
    rig.click(ON_C);
    assert_eq!(rig.selected(), [0, 1, 2]);
    rig.one_step(|rig| rig.keys("Ctrl+Shift+G"));
    rig.keys("Escape");
    rig.click(ON_A);
    assert_eq!(rig.selected(), [0, 1]);
    rig.keys("Ctrl+D Escape");
    rig.click(ON_B);
    assert_eq!(rig.selected(), [0, 1]);
    rig.holding(CTRL, |rig| rig.click(ON_B));
    assert_eq!(rig.selected(), [1]);
    rig.assert_replays();
}

#[test]
fn a_locked_item_cannot_be_selected_or_erased_until_it_is_unlocked() {
    let mut rig = three_lines();
    rig.click(ON_B);
    rig.one_step(|rig| rig.keys("Ctrl+Shift+L"));
    rig.keys("Ctrl+A");
    assert_eq!(rig.selected(), [0, 2]);
    rig.keys("E");
    rig.click(ON_B);
    rig.one_step(|rig| {
        rig.press(Button::Right);
        rig.release(Button::Right);
        rig.tap("Unlock");
    });
    assert_eq!((rig.selected(), rig.ends()), (vec![1], vec![A, B, C]));
    rig.assert_replays();
}

#[test]
fn restacking_passes_one_overlapping_item_or_all() {
    let mut rig = Rig::recording();
    for y in [300.0, 700.0, 320.0, 340.0] {
        rig.drag([300.0, y], [500.0, y + 60.0]);
    }
    rig.keys("V");
    rig.click([300.0, 300.0]);
    for (key, place) in
        [("Ctrl+]", 2), ("Ctrl+]", 3), ("Ctrl+[", 2), ("Ctrl+Shift+[", 0), ("Ctrl+Shift+]", 3)]
    {
        rig.one_step(|rig| rig.keys(key));
        assert_eq!(rig.selected(), [place], "{key}");
    }
    rig.assert_replays();
}

#[test]
fn aligning_and_distributing() {
    let mut rig = three_lines();
    rig.keys("Ctrl+A");
    rig.one_step(|rig| rig.keys("Alt+Shift+H"));
    assert_eq!(rig.ends(), [A, moved(B, 50, 0), C]);
    rig.one_step(|rig| rig.keys("Alt+W"));
    assert_eq!(rig.ends(), [A, moved(B, 50, -140), moved(C, 0, -320)]);
    rig.one_step(|rig| rig.keys("Alt+H"));
    assert!(rig.items().iter().all(|item| (item.bounds.centre().x - 570.0).abs() < 1e-6));
    rig.assert_replays();
}

#[test]
fn restyling_by_swatch_slider_and_pasted_style() {
    let mut rig = three_lines();
    rig.click(ON_A);
    rig.one_step(|rig| rig.tap("Red"));
    let slider = rig.find("Width").unwrap() + dvec2(0.0, 30.0);
    rig.one_step(|rig| rig.drag(slider, slider + dvec2(300.0, 0.0)));
    let style = rig.items()[0].style();
    assert_eq!((style.color, style.width), (Color::rgb(0xe03131), 48.0));
    rig.keys("Ctrl+Alt+C");
    rig.begin_drag(slider, slider + dvec2(20.0, 0.0));
    rig.keys("Escape");
    rig.release(Button::Left);
    rig.click(ON_C);
    rig.one_step(|rig| rig.keys("Ctrl+Alt+V"));
    assert_eq!(rig.items().iter().map(|item| item.style() == style).collect::<Vec<_>>(), [true, false, true]);
    rig.assert_replays();
}

#[test]
fn cut_and_paste_land_at_the_pointer_even_on_another_board() {
    let mut rig = three_lines();
    rig.click(ON_A);
    rig.one_step(|rig| rig.keys("Ctrl+X"));
    rig.move_to([950.0, 350.0]);
    rig.one_step(|rig| rig.keys("Ctrl+V"));
    assert_eq!((rig.ends(), rig.selected()), (vec![B, C, moved(A, 600, 100)], vec![2]));

    let mut other = Rig::new();
    other.clipboard.text = rig.clipboard.text.clone();
    other.move_to(ON_A);
    other.keys("Ctrl+V Ctrl+V");
    other.clipboard.text = " \n".into();
    other.keys("Ctrl+V");
    assert!(other.ends() == [A, A] && other.find("The clipboard holds nothing").is_some());
    rig.assert_replays();
}

#[test]
fn inserting_space_pushes_down_what_lies_below_the_line() {
    let mut rig = three_lines();
    rig.keys("J");
    rig.one_step(|rig| rig.drag([1000.0, 350.0], [900.0, 425.0]));
    assert_eq!(
        (rig.ends(), rig.state().tools.tool),
        (vec![A, moved(B, 0, 75), moved(C, 0, 75)], Tool::Select)
    );
    rig.keys("Q J");
    rig.drag([1000.0, 350.0], [1000.0, 275.0]);
    assert_eq!((rig.ends(), rig.state().tools.tool), (vec![A, B, C], Tool::InsertSpace));
    rig.assert_replays();
}

#[test]
fn layers_are_added_named_ordered_hidden_locked_and_deleted() {
    let mut rig = three_lines();
    rig.tap("Layers");
    rig.one_step(|rig| rig.tap("New layer"));
    rig.one_step(|rig| {
        rig.tap("Rename layer");
        rig.enter("Answers");
    });
    rig.click(ON_A);
    rig.one_step(|rig| rig.tap("Move the selection"));
    assert_eq!(rig.ends(), [B, C, A]);
    rig.one_step(|rig| rig.tap("Lower layer"));
    assert_eq!((rig.ends(), &rig.board().1.all()[0].name[..]), (vec![A, B, C], "Answers"));

    for (set, unset) in [("Hide layer", "Show layer"), ("Lock layer", "Unlock layer")] {
        rig.tap("Layer 1");
        rig.one_step(|rig| rig.tap(set));
        rig.keys("Ctrl+A");
        assert_eq!(rig.selected(), [0]);
        rig.keys("P");
        rig.click([700.0, 300.0]);
        assert!(rig.items().len() == 3 && rig.find("“Layer 1” is").is_some());
        rig.tap(unset);
    }
    rig.one_step(|rig| rig.tap("Delete layer"));
    assert_eq!(rig.ends(), [A]);
    rig.assert_replays();
}
