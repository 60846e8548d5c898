//! Tests the scale setting, a reset of the GPU, and `inkfield bench`.

use std::fs;
use std::process::Command;

use crate::support::{Desktop, Home, WindowSize, until};
use crate::{line, points_of};

#[test]
fn the_scale_setting_overrides_the_desktops_for_the_picture_and_the_pointer() {
    let desktop = Desktop::start(1920, 1080, WindowSize::Maximised);
    desktop.home.write_settings("scale = 2");
    let _program = desktop.open(&["board.inkfield"]);
    desktop.mouse.drag(1, &line((800.0, 600.0), (1200.0, 600.0)));
    desktop.until_inked(1200, 600);
    let points = points_of(&desktop.until_saved("board.inkfield", 1)[0]);
    assert!((points[points.len() - 1][0] - points[0][0] - 200.0).abs() < 0.5, "{points:?}");
}

#[test]
fn drawing_goes_on_after_the_gpu_is_reset_in_the_middle_of_a_stroke() {
    let desktop = Desktop::new();
    let driver = desktop.home.path("libdriver.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/fake_driver.rs");
    let mut compile = Command::new("rustc");
    assert!(
        compile
            .args(["--edition=2024", "--crate-type=cdylib", source, "-o"])
            .arg(&driver)
            .status()
            .unwrap()
            .success()
    );
    let mut command = desktop.home.inkfield(&["board.inkfield"]);
    let program =
        desktop.open_with(command.env("SDL_OPENGL_LIBRARY", driver).env("RUST_LOG", "inkfield=info"));
    desktop.mouse.drag(1, &line((300.0, 200.0), (500.0, 200.0)));
    desktop.mouse.move_to((300.0, 300.0));
    desktop.mouse.press(1);
    desktop.mouse.move_to((400.0, 300.0));
    desktop.until_inked(400, 300);

    fs::write(desktop.home.path("reset"), "").unwrap();
    until("a second context is made", || program.output().matches("drawing with").count() == 2);
    desktop.mouse.move_to((500.0, 300.0));
    desktop.mouse.release(1);
    desktop.until_inked(500, 300);
    assert!(desktop.screen.is_inked(400, 200) && desktop.screen.is_inked(350, 300));
    desktop.screen.keys("Ctrl+Z Ctrl+Z");
    desktop.until_blank(400, 200);
}

#[test]
fn bench_prints_the_renderer_and_a_row_for_each_script_and_leaves_no_files() {
    let home = Home::new();
    let report = home.succeed(&["bench", "50", "--seconds", "0.5"]);
    assert!(report.lines().nth(1).unwrap().starts_with("Renderer: llvmpipe"), "{report}");
    let rows: Vec<Vec<&str>> = report
        .lines()
        .filter(|row| row.starts_with("| 50 |"))
        .map(|row| row.split(" | ").collect())
        .collect();
    assert_eq!(rows.len(), 4, "{report}");
    assert!(rows.iter().all(|row| row[3].parse::<f64>().unwrap() > 0.0), "{report}");
    assert_eq!(fs::read_dir(home.path("")).unwrap().count(), 0);
}

#[test]
fn no_part_of_a_window_stays_undrawn_after_it_shrinks() {
    let desktop = Desktop::new();
    let _program = desktop.open(&["a.inkfield"]);
    desktop.screen.resize(1100, 600);
    until("the window has shrunk", || desktop.screen.ink([1200, 0, 1, 1]) == 1);
    let (zoom_buttons, help_buttons) = ([100, 548, 136, 36], [976, 16, 108, 36]);
    until("the panels have moved", || {
        [zoom_buttons, help_buttons].iter().all(|&area| (1..1000).contains(&desktop.screen.ink(area)))
    });
    until("the corner beside the style panel is paper", || desktop.screen.ink([180, 70, 70, 120]) == 0);
}
