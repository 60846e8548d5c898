//! Tests of drawing plots.

use std::cell::Cell;
use std::f64::consts::PI;

use super::*;
use crate::geometry::{Polyline, Rect};
use crate::model::{DrawOptions, Figure, Id, Item};

/// Returns the pieces of a function's graph on the default axes, as values of x and y.
fn pieces(source: &str) -> Vec<Polyline> {
    let (axes, expression) = (Plot::default().axes(), expression::parse(source).unwrap());
    let height_at = |x: f64| axes.to_local(DVec2::Y * expression.at(axes.to_value(DVec2::X * x).x)).y;
    let lines = sampling::graph(height_at, axes.size, Rect::EVERYTHING, 0.05);
    lines.into_iter().map(|line| line.into_iter().map(|point| axes.to_value(point)).collect()).collect()
}

fn labels(plot: Plot) -> Vec<String> {
    let item = Item::new(Id(1), DVec2::ZERO, Figure::Plot(plot));
    let options =
        DrawOptions { tolerance: 0.1, min_detail: 0.0, visible: Rect::EVERYTHING, for_print: false };
    let tex = |primitive| {
        if let Primitive::Formula { tex, .. } = primitive { Some(tex.into_owned()) } else { None }
    };
    item.drawing(options).into_iter().filter_map(tex).collect()
}

#[test]
fn curves_break_at_poles_and_jumps_and_nowhere_else() {
    for (source, count) in [
        ("1/x", 2),
        ("tan x", 5),
        ("1/(x-1.234)", 2),
        ("1/x^2", 2),
        ("0.001/x", 2),
        ("floor(x)", 9),
        ("x/|x|", 2),
        ("1000x", 1),
        ("cbrt x", 1),
        ("|x|", 1),
        ("sin x/x", 1),
        ("sin 20x", 1),
        ("sqrt(x^2-1)", 2),
        ("sqrt(-1-x^2)", 0),
    ] {
        assert_eq!(pieces(source).len(), count, "{source}");
    }
}

#[test]
fn a_curve_keeps_to_its_function_and_reaches_the_ends_of_its_domain() {
    let [half_circle] = &pieces("sqrt(4-x^2)")[..] else { panic!() };
    assert!(
        half_circle[0].abs_diff_eq(dvec2(-2.0, 0.0), 1e-3)
            && half_circle[half_circle.len() - 1].abs_diff_eq(dvec2(2.0, 0.0), 1e-3)
    );
    assert!(half_circle.array_windows().all(|[a, b]| (a.midpoint(*b).length() - 2.0).abs() < 0.002));
    assert!((pieces("ln x")[0][0].y + 4.5).abs() < 1e-6);
}

#[test]
fn a_wild_function_takes_a_bounded_number_of_samples() {
    let count = Cell::new(0);
    let wild = |x: f64| {
        count.update(|count| count + 1);
        180.0 + 100.0 * (1e9 * x).sin()
    };
    assert!(
        !sampling::graph(wild, dvec2(480.0, 360.0), Rect::EVERYTHING, 0.05).is_empty()
            && count.get() < 60_000
    );
}

#[test]
fn ticks_are_round_numbers_or_multiples_of_pi() {
    let line = Plot { number_line: true, ..Plot::default() };
    assert_eq!(
        labels(Plot { x_range: [-0.25, 0.35], size: dvec2(240.0, 56.0), ..line.clone() }),
        ["-0.2", "-0.1", "0", "0.1", "0.2", "0.3"]
    );
    assert_eq!(
        labels(Plot { x_range: [-1.2 * PI, 1.7 * PI], size: dvec2(360.0, 80.0), pi_ticks: true, ..line }),
        [r"-\pi", r"-\frac{\pi}{2}", "0", r"\frac{\pi}{2}", r"\pi", r"\frac{3\pi}{2}"]
    );
    let mut plot = Plot::default();
    plot.set_functions(" 2x+1\n\nx = pi\nsin(\n");
    assert!(labels(plot).ends_with(&["y=2x+1".into(), r"x=\pi".into(), "sin(".into()]));
}
