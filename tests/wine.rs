//! Tests the portable zip for Windows under Wine. `scripts/cross windows` builds it, and names it in `INKFIELD_ZIP`.

mod support;

use std::process::Command;
use std::time::Duration;

use support::{Desktop, Program, until, until_within};

const PROGRAM: &str = "Inkfield/inkfield.exe";
const BOARD: &str = "Größe 1.inkfield";

/// A new Windows installation, with the zip unpacked in the working folder.
struct Windows(Desktop);

impl Windows {
    fn new() -> Self {
        let zip = std::env::var("INKFIELD_ZIP").expect("run this through scripts/cross windows");
        let windows = Self(Desktop::new());
        zip::ZipArchive::new(std::fs::File::open(zip).unwrap())
            .unwrap()
            .extract(windows.0.home.path(""))
            .unwrap();
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/bcryptprimitives.c");
        let mut compiler = Command::new("x86_64-w64-mingw32-gcc");
        compiler
            .args(["-shared", source, "-ladvapi32", "-o"])
            .arg(windows.0.home.path("Inkfield/bcryptprimitives.dll"));
        assert!(compiler.status().unwrap().success());
        windows.succeed(&["wineboot", "--init"]);
        windows
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.0.home.command("/usr/bin/wine");
        command
            .env("PATH", "/usr/bin")
            .env("WINEDEBUG", "-all")
            .env("WINEDLLOVERRIDES", "mscoree,mshtml=")
            .args(arguments);
        command
    }

    /// The output goes to a file, since Wine's server would keep a pipe open.
    #[track_caller]
    fn succeed(&self, arguments: &[&str]) -> String {
        let mut program = Program::start(&mut self.command(arguments));
        until_within(Duration::from_secs(180), "the command ends", || !program.is_running());
        assert!(program.wait().success(), "{arguments:?}: {}", program.output());
        program.output()
    }

    fn open(&self) -> Program {
        let mut program = Program::start(&mut self.command(&[PROGRAM, BOARD]));
        until_within(Duration::from_secs(90), "the window shows", || {
            assert!(program.is_running(), "it ended: {}", program.output());
            self.0.screen.active_process() == Some(program.id())
                && self.0.screen.title().ends_with("– Inkfield")
                && (1..1000).contains(&self.0.screen.ink([16, 16, 72, 72]))
        });
        program
    }

    fn draw(&self, y: f64) {
        self.0.mouse.drag(1, &Vec::from_iter((0..=20).map(|step| (500.0 + 10.0 * f64::from(step), y))));
        until("the stroke shows", || self.0.screen.is_inked(600, y as i32));
    }

    /// Asks the Windows build, so that its own locks are in play.
    fn stroke_count(&self) -> usize {
        self.succeed(&[PROGRAM, "convert", "--force", BOARD, "items.json"]);
        let board: serde_json::Value =
            serde_json::from_slice(&std::fs::read(self.0.home.path("items.json")).unwrap()).unwrap();
        board["items"].as_array().unwrap().len()
    }
}

impl Drop for Windows {
    fn drop(&mut self) {
        let _ = self.0.home.command("/usr/bin/wineserver").env("PATH", "/usr/bin").arg("--kill").status();
    }
}

#[test]
fn the_commands_print_and_convert_and_files_are_associated() {
    let windows = Windows::new();
    let fixture = |name: &str| format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    assert!(windows.succeed(&[PROGRAM, "--version"]).contains("inkfield 0."));
    windows.succeed(&[PROGRAM, "check", &fixture("format-1.inkfield")]);
    windows.succeed(&[PROGRAM, "convert", &fixture("sample.excalidraw"), BOARD]);
    assert_eq!(windows.stroke_count(), windows.0.home.items(BOARD).len());
    for name in ["out.png", "out.pdf", "out.svg", "out.png"] {
        windows.succeed(&[PROGRAM, "convert", "--force", BOARD, name]);
        assert!(std::fs::metadata(windows.0.home.path(name)).unwrap().len() > 1000);
    }

    windows.succeed(&["cmd", "/c", r"Inkfield\associate.cmd"]);
    let command =
        windows.succeed(&["reg", "query", r"HKCU\Software\Classes\Inkfield.Board\shell\open\command"]);
    assert!(command.contains(r#"\Inkfield\inkfield.exe" "%1""#), "{command}");
}

#[test]
fn strokes_are_saved_and_survive_a_kill_and_a_second_window_cannot_write() {
    let windows = Windows::new();
    let mut first = windows.open();
    windows.draw(300.0);
    windows.draw(350.0);
    until("both strokes are saved", || windows.stroke_count() == 2);

    let mut second = windows.open();
    windows.0.mouse.drag(1, &[(500.0, 500.0), (600.0, 500.0), (700.0, 500.0)]);
    windows.0.screen.keys("Ctrl+Q");
    assert!(second.wait().success());

    first.signal(libc::SIGKILL);
    first.wait();
    assert_eq!(windows.stroke_count(), 2);
    let mut again = windows.open();
    windows.0.screen.keys("Ctrl+Z");
    until("the history has survived too", || windows.stroke_count() == 1);
    windows.0.screen.keys("Ctrl+Q");
    assert!(again.wait().success());
    windows.succeed(&[PROGRAM, "check", BOARD]);
    assert!(windows.succeed(&[PROGRAM, "list"]).contains("Größe 1"));
}
