//! Tests the packages for Linux, built from the binary under test.

use std::process::Command;

use crate::support::{Home, INKFIELD};

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/package");

#[test]
fn the_appimage_runs_on_its_own_libraries_and_says_when_it_is_damaged() {
    let home = Home::new();
    let package = output(Command::new(SCRIPT).args(["--format", "appimage", INKFIELD]).arg(home.path("")));
    let package = package.trim();
    let damaged = home.path("damaged");
    output(Command::new("cp").arg(package).arg(&damaged));
    output(Command::new("truncate").arg("--size=-1M").arg(&damaged));
    assert!(
        String::from_utf8_lossy(&home.command(damaged).output().unwrap().stderr).contains("it is damaged")
    );

    output(home.command(package).args(["--run-for", "0.1", "--screenshot", "window.png"]));
    assert_eq!(image::image_dimensions(home.path("window.png")).unwrap(), (1280, 800));
    let loader_log = home.command(package).arg("--version").env("LD_DEBUG", "libs").output().unwrap().stderr;
    assert!(
        String::from_utf8_lossy(&loader_log)
            .lines()
            .any(|line| line.contains("calling init") && line.contains("/usr/bin/../lib/libSDL2"))
    );
}

#[test]
fn the_debian_package_holds_what_a_desktop_needs_and_its_program_runs_from_anywhere() {
    let home = Home::new();
    let package = output(Command::new(SCRIPT).arg(INKFIELD).arg(home.path("")));
    let depends = output(Command::new("dpkg-deb").args(["--field", package.trim(), "Depends"]));
    assert!(
        ["libsdl2", "libfontconfig", "libgl1", "fonts-inter"].iter().all(|name| depends.contains(name)),
        "{depends}"
    );

    output(Command::new("dpkg-deb").args(["--extract", package.trim()]).arg(home.path("root")));
    for (file, expected) in [
        ("applications/inkfield.desktop", "MimeType=application/x-inkfield"),
        ("mime/packages/inkfield.xml", "*.inkfield"),
        ("icons/hicolor/scalable/apps/inkfield.svg", "<svg"),
        ("man/man1/inkfield.1.gz", "salvage"),
        ("bash-completion/completions/inkfield", "--run-for"),
        ("doc/inkfield/copyright", "MIT"),
        ("doc/inkfield/third-party-notices.gz", "======== skia-safe"),
    ] {
        assert!(
            output(Command::new("zcat").arg("--force").arg(home.path("root/usr/share").join(file)))
                .contains(expected),
            "{file}"
        );
    }
    output(home.command(home.path("root/usr/bin/inkfield")).args([
        "--run-for",
        "0.1",
        "--screenshot",
        "window.png",
    ]));
    assert_eq!(image::image_dimensions(home.path("window.png")).unwrap(), (1280, 800));
}
