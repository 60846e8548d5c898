//! Tests the Debian package, built from the binary under test.

use std::process::Command;

use crate::support::{Home, INKFIELD};

#[test]
fn the_package_holds_what_a_desktop_needs_and_its_program_runs_from_anywhere() {
    let home = Home::new();
    let output = |command: &mut Command| {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let package = output(
        Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/package"))
            .arg(INKFIELD)
            .arg(home.path("")),
    );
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
