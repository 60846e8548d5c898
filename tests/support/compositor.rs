//! A private Wayland desktop: a headless sway, with the devices of `tests/fixtures/scripted_seat.c`.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::device::Point;
use super::{Home, Program, until};

/// The screen's size in logical pixels.
const SIZE: Point = (1280.0, 800.0);
const NOBODY: u32 = 65534;

pub struct Compositor {
    seat: UnixStream,
    _sway: Program,
    pub home: Home,
}

impl Compositor {
    pub fn new() -> Self {
        Self::start(1.0, "us")
    }

    pub fn start(scale: f64, keyboard_layout: &str) -> Self {
        let home = Home::new();
        let packages = Command::new("pkg-config").args(["--cflags", "--libs", "wlroots"]).output().unwrap();
        assert!(packages.status.success(), "wlroots is missing; run scripts/setup --test");
        let compiled = Command::new("cc")
            .args([
                "-shared",
                "-fPIC",
                concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/scripted_seat.c"),
                "-o",
            ])
            .arg(home.path("seat.so"))
            .args(String::from_utf8(packages.stdout).unwrap().split_whitespace())
            .status();
        assert!(compiled.unwrap().success());
        let mode = format!("{}x{}", SIZE.0 * scale, SIZE.1 * scale);
        let config = format!(
            "xwayland disable\nswaybg_command -\ndefault_border none\noutput * mode --custom {mode} scale {scale}\ninput * xkb_layout {keyboard_layout}\n"
        );
        fs::write(home.path("sway.conf"), config).unwrap();

        let mut sway = home.command("/usr/bin/sway");
        sway.args(["--config", "sway.conf"])
            .env("WLR_RENDERER", "pixman")
            .env("XDG_RUNTIME_DIR", home.path(""));
        sway.env("LD_PRELOAD", home.path("seat.so")).env("SCRIPTED_SEAT", home.path("seat"));
        // SAFETY: takes no arguments.
        if unsafe { libc::geteuid() } == 0 {
            // sway refuses to run as root.
            std::os::unix::fs::chown(home.path(""), Some(NOBODY), None).unwrap();
            for name in ["seat.so", "sway.conf"] {
                fs::set_permissions(home.path(name), fs::Permissions::from_mode(0o755)).unwrap();
            }
            sway.uid(NOBODY).gid(NOBODY);
        }
        let sway = Program::start(&mut sway);
        let mut seat = None;
        until("the compositor starts", || {
            seat = UnixStream::connect(home.path("seat")).ok();
            seat.is_some()
        });
        let compositor = Self { seat: seat.unwrap(), _sway: sway, home };
        // This plugs in all but the tablet.
        compositor.try_send("start");
        compositor
    }

    /// Returns a command whose only display is the compositor.
    pub fn command(&self, program: &str) -> Command {
        let mut command = self.home.command(program);
        command.env("XDG_RUNTIME_DIR", self.home.path("")).env("WAYLAND_DISPLAY", "wayland-1");
        command
    }

    /// Starts Inkfield, and waits until its window shows its toolbar.
    pub fn open(&self, arguments: &[&str]) -> Program {
        let mut program = Program::start(self.command(super::INKFIELD).args(arguments));
        until("the window shows", || {
            assert!(program.is_running(), "it ended: {}", program.output());
            let corner = self.picture([16, 16, 72, 72]);
            let dark = corner.pixels().filter(|pixel| pixel[0] < 128).count();
            (1..corner.len() / 4).contains(&dark)
        });
        program
    }

    /// Sends a command to the scripted devices, and returns whether it could be carried out.
    pub fn try_send(&self, command: &str) -> bool {
        (&self.seat).write_all(format!("{command}\n").as_bytes()).unwrap();
        let mut outcome = [0];
        (&self.seat).read_exact(&mut outcome).unwrap();
        outcome == [1]
    }

    #[track_caller]
    pub fn send(&self, command: &str) {
        assert!(self.try_send(command), "{command}");
    }

    /// Sends a command that is followed by a position, and then by `rest`.
    pub fn send_at(&self, command: &str, (x, y): Point, rest: &str) {
        self.send(&format!("{command} {} {} {rest}", x / SIZE.0, y / SIZE.1));
    }

    /// Draws a stroke with the pen or the eraser. `pressure` maps the fraction of the path to a pressure.
    pub fn write(&self, is_eraser: bool, path: &[Point], pressure: impl Fn(f64) -> f64) {
        self.send_at(&format!("pen near {} 1", u8::from(is_eraser)), path[0], "");
        self.press_along(path, 0.0, pressure);
        self.send_at(&format!("pen near {} 0", u8::from(is_eraser)), path[path.len() - 1], "");
    }

    /// Presses the tip of a pen that is near, moves it and lifts it. `tilt` is in degrees.
    pub fn press_along(&self, path: &[Point], tilt: f64, pressure: impl Fn(f64) -> f64) {
        for (index, &at) in path.iter().enumerate() {
            self.send_at(
                "pen move",
                at,
                &format!("{} {tilt}", pressure(index as f64 / (path.len() - 1) as f64)),
            );
            if index == 0 {
                self.send("pen tip 1");
            }
        }
        self.send("pen tip 0");
    }

    /// Presses keys together and lets them go. The numbers are the kernel's.
    pub fn chord(&self, keys: &[u32]) {
        for (key, is_down) in keys.iter().map(|key| (key, 1)).chain(keys.iter().rev().map(|key| (key, 0))) {
            self.send(&format!("key {key} {is_down}"));
        }
    }

    /// Returns a part of the screen in device pixels. The area is in logical ones.
    pub fn picture(&self, [x, y, width, height]: [i32; 4]) -> image::GrayImage {
        let png = self
            .command("/usr/bin/grim")
            .args(["-l", "0", "-g", &format!("{x},{y} {width}x{height}"), "-"])
            .output()
            .unwrap();
        image::load_from_memory(&png.stdout).map(|picture| picture.to_luma8()).unwrap_or_default()
    }

    pub fn is_inked(&self, x: i32, y: i32) -> bool {
        self.picture([x - 2, y - 2, 5, 5]).pixels().any(|pixel| pixel[0] < 128)
    }

    #[track_caller]
    pub fn until_inked(&self, x: i32, y: i32) {
        until(&format!("there is ink at ({x}, {y})"), || self.is_inked(x, y));
    }
}
