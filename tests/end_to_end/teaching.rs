//! A maths lesson: a construction with only a pen, plots in exports, and the audience window.

use std::fs;

use glam::{DVec2, dvec2};
use serde_json::json;

use crate::line;
use crate::support::{Desktop, Home, Program, WindowSize, until};

const MORE_TOOLS: DVec2 = dvec2(924.0, 34.0);
const STRAIGHT_LINES: DVec2 = dvec2(38.0, 373.0);
/// The heights of rows in the menus that drop down from `MORE_TOOLS`.
const GEOMETRY: f64 = 154.0;
const RULER: f64 = 82.0;
const PROTRACTOR: f64 = 154.0;
const COMPASS: f64 = 190.0;
const ANGLE_MARK: f64 = 235.0;
/// The places and colours of three of the favourite pens.
const BLUE: (DVec2, [u8; 3]) = (dvec2(536.0, 766.0), [0x19, 0x71, 0xc2]);
const RED: (DVec2, [u8; 3]) = (dvec2(572.0, 766.0), [0xe0, 0x31, 0x31]);
const GREEN: (DVec2, [u8; 3]) = (dvec2(608.0, 766.0), [0x2f, 0x9e, 0x44]);
const BLACK: DVec2 = dvec2(500.0, 766.0);

fn output_of(home: &Home, program: &str, arguments: &str) -> String {
    let output = home.command(format!("/usr/bin/{program}")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Returns the two ends of the straight line that has this colour, by the principal axis of its pixels.
fn ends_of(picture: &image::RgbImage, color: [u8; 3]) -> [DVec2; 2] {
    let has_color = |pixel: &image::Rgb<u8>| pixel.0.iter().zip(color).all(|(a, b)| a.abs_diff(b) < 12);
    let points = Vec::from_iter(
        picture
            .enumerate_pixels()
            .filter(|(.., pixel)| has_color(pixel))
            .map(|(x, y, _)| dvec2(x.into(), y.into())),
    );
    let centre = points.iter().sum::<DVec2>() / points.len() as f64;
    let doubled: DVec2 = points.iter().map(|point| (point - centre).rotate(point - centre)).sum();
    let axis = DVec2::from_angle(doubled.to_angle() / 2.0);
    [f64::min, f64::max].map(|extreme| {
        centre + axis * points.iter().map(|point| (point - centre).dot(axis)).fold(0.0, extreme)
    })
}

#[test]
fn a_pen_alone_constructs_a_perpendicular_bisector_and_an_angle_of_60_degrees_that_are_exact_in_the_pdf() {
    let desktop = Desktop::new();
    let _program = desktop.open(&["lesson.inkfield"]);
    let write =
        |path: &[DVec2]| desktop.pen.write(&Vec::from_iter(path.iter().map(|&point| point.into())), |_| 0.5);
    let tap = |at: DVec2| write(&[at; 2]);
    let choose =
        |row: f64| [MORE_TOOLS, dvec2(1000.0, GEOMETRY), dvec2(1000.0, row)].into_iter().for_each(tap);
    // A hand misses by a few pixels, and by a degree.
    let drag = |from: DVec2, by: DVec2| {
        desktop.pen.write(&line(from.into(), (from + by + dvec2(2.0, -3.0)).into()), |_| 0.5)
    };
    let swing = |pivot: DVec2, from: DVec2, degrees: f64| {
        let at = |step: u32| {
            pivot
                + DVec2::from_angle((degrees + 1.0).to_radians() * f64::from(step) / 40.0)
                    .rotate(from - pivot)
        };
        write(&Vec::from_iter((0..=40).map(at)));
    };
    let turned = |vector: DVec2, degrees: f64| DVec2::from_angle(degrees.to_radians()).rotate(vector);

    let [a, b] = [dvec2(480.0, 480.0), dvec2(720.0, 440.0)];
    let [above, below] = [-60.0, 60.0].map(|degrees| a + turned(b - a, degrees));
    let slope = (b - a).to_angle().to_degrees();
    tap(BLUE.0);
    tap(STRAIGHT_LINES);
    desktop.pen.write(&line(a.into(), b.into()), |_| 0.5);

    tap(BLACK);
    choose(COMPASS);
    let needle = dvec2(570.0, 400.0);
    drag(needle, a - needle);
    let pencil = a + DVec2::X * 140.0;
    drag(pencil + dvec2(-41.0, -91.0), b - pencil);
    swing(a, b, 75.0);
    swing(a, a + turned(b - a, 76.0), -150.0);
    drag(a, b - a);
    swing(b, b + turned(b - a, -74.0), -190.0);
    choose(COMPASS);

    tap(RED.0);
    choose(RULER);
    let zero = dvec2(360.0, 440.0);
    drag(zero + dvec2(100.0, 40.0), above - zero);
    let handle = above + dvec2(510.0, 53.0);
    write(&[
        handle,
        above + turned(handle - above, 30.0) * 0.7,
        above + turned(handle - above, slope + 90.6) * 0.7,
    ]);
    let beside = (b - a).normalize() * 8.0;
    drag(above + beside, below - above);
    choose(RULER);

    tap(GREEN.0);
    choose(PROTRACTOR);
    let centre = dvec2(640.0, 500.0);
    drag(centre - DVec2::Y * 80.0, a - centre);
    swing(a, a + dvec2(112.0, -28.0), slope);
    swing(a, a + turned(DVec2::X * 320.0, slope - 45.0), -15.0);
    drag(above, a - above);
    choose(PROTRACTOR);
    tap(BLACK);
    choose(ANGLE_MARK);
    tap(a + turned((b - a).normalize() * 45.0, -30.0));
    desktop.until_saved("lesson.inkfield", 8);

    desktop.home.succeed(&["convert", "lesson.inkfield", "lesson.pdf"]);
    assert_eq!(output_of(&desktop.home, "pdftotext", "lesson.pdf -").trim(), "60°");
    output_of(&desktop.home, "pdftoppm", "-r 384 -png -singlefile lesson.pdf page");
    let page = image::open(desktop.home.path("page.png")).unwrap().into_rgb8();
    let [base, bisector, arm] =
        [BLUE, RED, GREEN].map(|(_, color)| ends_of(&page, color).map(|end| end / 4.0));
    let degrees_between = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        (b - a).normalize().dot((d - c).normalize()).abs().acos().to_degrees()
    };
    assert!(
        (degrees_between(base, bisector) - 90.0).abs() < 0.02
            && (degrees_between(base, arm) - 60.0).abs() < 0.02,
        "{base:?} {bisector:?} {arm:?}"
    );
    // The other lines cover the ends of the base, so its left end is found as the arm's crossing with it.
    let crossing = |[c, d]: [DVec2; 2]| {
        base[0] + (base[1] - base[0]) * (c - base[0]).perp_dot(d - c) / (base[1] - base[0]).perp_dot(d - c)
    };
    let half = crossing(arm).distance(crossing(bisector));
    assert!((half - a.distance(b) / 2.0).abs() < 0.15, "{half} 96ths of an inch");
}

#[test]
fn a_plot_is_counted_and_is_vectors_in_every_export() {
    let home = Home::new();
    let plot = json!({"kind": "plot", "functions": ["2x+1", "tan x", "x +* 2"], "x_range": [-4, 4], "y_range": [-3, 3], "position": [0, 0], "size": [400, 300]});
    fs::write(home.path("plot.json"), json!({"inkfield": 1, "items": [plot]}).to_string()).unwrap();
    let info = home.succeed(&["info", "--json", "plot.json"]);
    assert!(info.contains(r#""plots":1"#) && info.contains("is missing, at character 4"), "{info}");
    for name in ["a.inkfield", "a.pdf", "a.svg", "a.md", "a.xopp", "a.excalidraw"] {
        home.succeed(&["convert", "plot.json", name]);
    }
    assert_eq!(home.items("a.inkfield"), home.items("plot.json"));
    assert!(!output_of(&home, "pdfimages", "-list a.pdf").contains(" image "));
    let [svg, markdown] = ["a.svg", "a.md"].map(|name| fs::read_to_string(home.path(name)).unwrap());
    assert!(
        svg.contains("<path") && !svg.contains("<image") && markdown.starts_with(r"$y=2x+1$, $y=\tan x$")
    );
    for (name, kind) in [("a.xopp", "stroke"), ("a.excalidraw", "connector")] {
        assert!(
            home.items(name).iter().any(|item| item["kind"] == kind && item["color"] == "#e03131"),
            "{name}"
        );
    }
}

#[test]
fn the_audience_window_shows_ink_as_it_is_written_and_closing_it_loses_nothing() {
    let desktop = Desktop::start(1920, 800, WindowSize::AsRequested);
    let mut program = Program::start(&mut desktop.home.inkfield(&["lesson.inkfield"]));
    until("the window shows", || desktop.screen.title() == "lesson – Inkfield");
    desktop.screen.place([0, 0, 1280, 800]);
    desktop.screen.keys("5 Shift+F9");
    until("the audience window opens", || desktop.screen.title().ends_with("Audience"));
    desktop.screen.place([1280, 0, 640, 400]);
    until("it shows an empty board, with no panels", || desktop.screen.ink([1280, 0, 640, 400]) == 0);

    desktop.pen.enter_proximity((400.0, 300.0));
    desktop.pen.move_with_pressure((400.0, 300.0), 0.9);
    desktop.pen.press(1);
    line((400.0, 300.0), (800.0, 300.0)).into_iter().for_each(|at| desktop.pen.move_with_pressure(at, 0.9));
    desktop.until_inked(1280 + 300, 150);
    desktop.screen.close_window();
    until("the teacher's window has the keyboard", || desktop.screen.title() == "lesson – Inkfield");
    desktop.pen.release(1);
    desktop.pen.write(&line((400.0, 500.0), (800.0, 500.0)), |_| 0.5);
    desktop.until_inked(600, 500);

    desktop.screen.keys("Shift+F9");
    until("it opens again", || desktop.screen.title().ends_with("Audience"));
    desktop.screen.keys("Ctrl+Q");
    assert!(program.wait().success(), "{}", program.output());
    assert_eq!(desktop.home.items("lesson.inkfield").len(), 2);
}
