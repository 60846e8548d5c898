//! Instruments, snapping, marks, and working with only a pen.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, dvec2};

use super::rig::Rig;
use crate::aids::{Instrument, InstrumentKind, InstrumentPart};
use crate::geometry::Curve;
use crate::input::{Button, Device, TouchPhase};
use crate::model::{Figure, Item};

const CENTIMETRE: f64 = 96.0 / 2.54;

fn instrument(rig: &Rig, kind: InstrumentKind) -> Instrument {
    rig.state().aids.instrument(kind).unwrap()
}

fn handle(rig: &Rig, kind: InstrumentKind, part: InstrumentPart) -> DVec2 {
    instrument(rig, kind).handles(1.0).into_iter().find(|(own, _)| *own == part).unwrap().1
}

/// Drags an instrument by `grip` until its origin is near `to`, as a hand would.
fn place(rig: &mut Rig, kind: InstrumentKind, grip: DVec2, to: DVec2) {
    let offset = to - instrument(rig, kind).origin + dvec2(3.0, -2.0);
    rig.drag(grip, grip + offset);
}

/// Drags a handle round its instrument's origin.
fn swing(rig: &mut Rig, kind: InstrumentKind, part: InstrumentPart, radians: f64) {
    let (origin, start) = (instrument(rig, kind).origin, handle(rig, kind, part));
    rig.move_to(start);
    rig.press(Button::Left);
    for step in 1..=24 {
        rig.move_to(origin + DVec2::from_angle(radians * f64::from(step) / 24.0).rotate(start - origin));
    }
    rig.release(Button::Left);
}

fn curve_of(item: &Item) -> Curve {
    Curve::through(&item.geometry().outline(), 1e-3).unwrap()
}

#[test]
fn ink_follows_the_ruler_exactly_and_shows_its_length_in_the_chosen_unit() {
    let mut rig = Rig::recording();
    rig.take_pen(Device::Pen);
    rig.keys("U");
    swing(&mut rig, InstrumentKind::Ruler, InstrumentPart::Turn, -29f64.to_radians());
    let ruler = instrument(&rig, InstrumentKind::Ruler);
    assert!((ruler.angle + PI / 6.0).abs() < 1e-9 && rig.items().is_empty());
    let beside = |length: f64, gap: f64| ruler.to_board(dvec2(length, -gap) / ruler.size);
    rig.begin_drag(beside(2.0, 12.0), beside(5.0 * CENTIMETRE + 1.0, 40.0));
    assert_eq!(rig.overlay().reading.unwrap().1, "5 cm");
    rig.release(Button::Left);
    let Curve::Segment([from, to]) = curve_of(&rig.items()[0]) else { panic!() };
    assert!(from.abs_diff_eq(ruler.origin, 1e-3) && to.abs_diff_eq(beside(5.0 * CENTIMETRE, 0.0), 1e-3));

    rig.tap_id("unit");
    rig.tap_id("unit");
    rig.begin_drag(beside(0.0, 5.0), beside(72.0, 5.0));
    assert_eq!(rig.overlay().reading.unwrap().1, "3 squares");
    rig.release(Button::Left);
    rig.click(handle(&rig, InstrumentKind::Ruler, InstrumentPart::Close));
    assert!(rig.state().aids.instruments().is_empty() && rig.items().len() == 2);
    rig.assert_replays();
}

#[test]
fn the_compass_keeps_its_radius_and_snaps_to_the_points_of_a_construction() {
    let mut rig = Rig::new();
    let [a, b] = [dvec2(503.0, 471.0), dvec2(688.0, 431.0)];
    rig.make("L", a, b);
    rig.keys("Escape P W");
    let kind = InstrumentKind::Compass;
    let needle = handle(&rig, kind, InstrumentPart::Body);
    place(&mut rig, kind, needle, a);
    let [opener, pencil] =
        [handle(&rig, kind, InstrumentPart::Resize), instrument(&rig, kind).to_board(DVec2::X)];
    rig.drag(opener, opener + b - pencil + 2.0);
    swing(&mut rig, kind, InstrumentPart::Pencil, -1.4);
    let needle = handle(&rig, kind, InstrumentPart::Body);
    place(&mut rig, kind, needle, b);
    swing(&mut rig, kind, InstrumentPart::Pencil, -7.0);
    let arcs = [1, 2].map(|index| curve_of(&rig.items()[index]));
    for (arc, wanted) in arcs.into_iter().zip([a, b]) {
        assert!(
            matches!(arc, Curve::Arc { centre, radius, .. } if centre.abs_diff_eq(wanted, 1e-2) && (radius - a.distance(b)).abs() < 1e-2),
            "{arc:?}"
        );
    }
    assert!(
        (arcs[1].length() - 2.0 * PI * a.distance(b)).abs() < 0.1,
        "a full circle is the most that it draws"
    );

    let apex = a + DVec2::from_angle(-PI / 3.0).rotate(b - a);
    rig.keys("W");
    rig.make("L", a + 4.0, apex - 4.0);
    assert!(rig.items()[3].geometry().outline()[1].abs_diff_eq(apex, 1e-3));
    rig.run("mark an angle");
    rig.click(a + (apex + b - 2.0 * a).normalize() * 40.0);
    assert_eq!(rig.items()[5].text(), "60°");
}

#[test]
fn two_fingers_move_and_turn_an_instrument_and_leave_the_view_alone() {
    let mut rig = Rig::new();
    rig.run("set square");
    let before = instrument(&rig, InstrumentKind::SetSquare);
    let fingers = [dvec2(0.15, -0.4), dvec2(0.45, -0.15)].map(|at| before.to_board(at));
    let moved = |point: DVec2| (point - before.origin).perp() + before.origin + 50.0;
    for (phase, places) in [
        (TouchPhase::Down, fingers),
        (TouchPhase::Move, fingers.map(moved)),
        (TouchPhase::Up, fingers.map(moved)),
    ] {
        rig.touch(1, phase, places[0]);
        rig.touch(2, phase, places[1]);
    }
    let after = instrument(&rig, InstrumentKind::SetSquare);
    assert!(
        (after.angle - FRAC_PI_2).abs() < 1e-9 && after.origin.abs_diff_eq(before.origin + 50.0, 1e-6),
        "{after:?}"
    );
    assert!(rig.items().is_empty() && rig.view() == Default::default());
}

#[test]
fn a_tap_marks_a_right_angle_or_adds_a_tick_to_a_side() {
    let mut rig = Rig::new();
    rig.make("R", [400.0, 300.0], [700.0, 500.0]);
    rig.run("mark an angle");
    rig.click([425.0, 320.0]);
    assert_eq!(
        rig.items()[1].geometry().outline().iter().map(|point| point.round()).collect::<Vec<_>>(),
        [[416.0, 300.0], [416.0, 316.0], [400.0, 316.0]].map(DVec2::from)
    );
    rig.click([900.0, 600.0]);
    assert!(rig.says("inside an angle"));
    rig.run("mark equal sides");
    for ticks in [1, 2, 3, 0] {
        rig.one_step(|rig| rig.click([600.0, 505.0]));
        assert_eq!(rig.items().len(), 2 + ticks);
        assert!(
            rig.items()[2..].iter().all(|tick| tick.bounds.centre().abs_diff_eq(dvec2(550.0, 500.0), 5.1))
        );
    }
}

#[test]
fn switches_stand_in_for_shift_and_alt_until_the_tool_changes() {
    let mut rig = Rig::recording();
    rig.take_pen(Device::Pen);
    rig.keys("O");
    rig.tap_id("latch-shape-shift");
    rig.tap_id("latch-shape-alt");
    rig.drag([600.0, 400.0], [660.0, 480.0]);
    assert_eq!(rig.items()[0].layout_bounds().edges(), [500.0, 300.0, 700.0, 500.0]);
    rig.make("R", [800.0, 200.0], [900.0, 250.0]);
    assert!(
        matches!(rig.items()[1].figure(), Some(Figure::Shape(shape)) if shape.size == dvec2(100.0, 50.0))
    );
    rig.assert_replays();
}

#[test]
fn a_radius_a_diameter_or_a_vector_from_the_centre_stays_as_it_is_drawn() {
    for (from, to) in [
        ([600.0, 400.0], [674.0, 474.0]),
        ([674.0, 474.0], [600.0, 400.0]),
        ([526.0, 326.0], [674.0, 474.0]),
        ([600.0, 400.0], [820.0, 580.0]),
    ] {
        let mut rig = Rig::new();
        rig.make("O", [500.0, 300.0], [700.0, 500.0]);
        rig.make("A", from, to);
        let arrow = &rig.items()[1];
        assert_eq!((arrow.targets().count(), arrow.geometry().outline()), (0, vec![from.into(), to.into()]));
    }
}

#[test]
fn the_eraser_reaches_as_far_as_the_outline_of_its_size() {
    let mut rig = Rig::new();
    rig.drag([400.0, 400.0], [700.0, 400.0]);
    rig.keys("E");
    rig.drag([500.0, 422.0], [550.0, 422.0]);
    assert_eq!(rig.items().len(), 1);
    rig.tap_id("eraser-size-3");
    rig.begin_drag([500.0, 422.0], [550.0, 422.0]);
    assert_eq!(rig.overlay().eraser, Some((dvec2(550.0, 422.0), 28.0)));
    rig.release(Button::Left);
    assert!(rig.items().is_empty());
}

#[test]
fn a_compass_that_swings_back_keeps_its_arc() {
    let mut rig = Rig::new();
    rig.keys("W");
    let compass = instrument(&rig, InstrumentKind::Compass);
    rig.move_to(compass.to_board(DVec2::X));
    rig.press(Button::Left);
    for degrees in [30.0, 60.0, 10.0, -15.0, 0.0] {
        rig.move_to(compass.to_board(DVec2::from_angle(f64::to_radians(degrees))));
    }
    rig.release(Button::Left);
    assert!((curve_of(&rig.items()[0]).length() / compass.size - 75f64.to_radians()).abs() < 1e-4);
}

#[test]
fn a_line_keeps_to_a_round_angle_where_a_guide_attracts_it_too() {
    let mut rig = Rig::new();
    rig.make("R", [400.0, 500.0], [626.0, 560.0]);
    rig.make("L", [400.0, 500.0], [514.0, 305.0]);
    assert!(
        rig.items()[1].geometry().outline()[1].abs_diff_eq(dvec2(513.0, 500.0 - 113.0 * 3f64.sqrt()), 1e-6)
    );
}
