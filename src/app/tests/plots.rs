//! Making and editing plots.

use super::rig::Rig;
use crate::input::Device;
use crate::model::{Figure, Plot};

fn plot(rig: &Rig) -> Plot {
    match rig.items()[0].figure() {
        Some(Figure::Plot(plot)) => plot.clone(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_drag_makes_axes_and_typing_adds_curves_with_each_mistake_pointed_out() {
    let mut rig = Rig::recording();
    rig.make("Y", [400.0, 100.0], [880.0, 340.0]);
    rig.write("2x+1");
    rig.keys("Enter");
    rig.write("sin(x) + fo");
    assert!(rig.says("is not x, pi, e or a function") && rig.overlay().mistakes.len() == 1);
    rig.keys("Backspace Backspace");
    rig.write("1");
    assert!(rig.state().mistake().is_none());
    rig.keys("Enter Enter");
    assert_eq!((rig.texts(), plot(&rig).y_range), (vec!["2x+1\nsin(x) + 1".into()], [-3.0, 3.0]));
    // At x = 0.5, the first curve is at y = 2.
    let on_curve = rig.view().to_screen([660.0, 140.0].into());
    let [red, _, blue] = rig.pixel(on_curve.x as usize, on_curve.y as usize);
    assert!(red < 140 && blue > 180, "{red} {blue}");

    rig.tap_id("plot-x-range");
    rig.enter("0 to 2pi");
    rig.one_step(|rig| rig.tap_id("plot-pi"));
    rig.tap_id("plot-color-0");
    let edited = plot(&rig);
    assert!(
        edited.pi_ticks
            && edited.x_range == [0.0, std::f64::consts::TAU]
            && edited.color_of(0) == edited.color_of(1)
    );
    rig.assert_replays();
}

#[test]
fn a_pen_alone_types_a_function_and_a_flat_drag_makes_a_number_line() {
    let mut rig = Rig::new();
    rig.take_pen(Device::Pen);
    rig.make("Y", [400.0, 100.0], [800.0, 300.0]);
    for id in ["key-1", "key-/", "key-7", "formula-erase", "key-x", "button-done"] {
        rig.tap_id(id);
    }
    assert_eq!(rig.texts(), ["1/x"]);
    rig.keys("Delete");
    rig.make("Y", [400.0, 400.0], [900.0, 410.0]);
    assert!(plot(&rig).number_line && rig.state().typed_item().is_none());
}

#[test]
fn the_bar_of_a_plot_leaves_the_window_with_it() {
    let mut rig = Rig::new();
    rig.make("Y", [400.0, 200.0], [800.0, 400.0]);
    rig.keys("Escape");
    assert!(rig.says("Range of x"));
    rig.wheel(-30.0);
    rig.rest();
    assert!(rig.selected() == [0] && !rig.says("Range of x"));
}

#[test]
fn a_plot_on_squared_paper_uses_its_squares_and_typing_does_not_scroll_it_away() {
    let mut rig = Rig::new();
    rig.run("add 16:9");
    rig.run("page squared");
    rig.rest();
    let view = rig.view();
    rig.make("Y", [300.0, 150.0], [1100.0, 650.0]);
    for _ in 0..8 {
        rig.enter("x");
    }
    rig.keys("Escape");
    let [page, item] = &rig.items()[..] else { panic!() };
    let Some(Figure::Plot(plot)) = item.figure() else { panic!() };
    let in_squares =
        page.geometry().to_local(item.placement.transform_point2(plot.grid_point_near(plot.size / 3.0)))
            / page.page().unwrap().spacing;
    assert!(in_squares.abs_diff_eq(in_squares.round(), 1e-6) && !plot.grid && rig.view() == view);
}
