//! Runs programs in an empty home folder, isolated from the user's desktop.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};

use serde_json::Value;
use tempfile::{NamedTempFile, TempDir};

use super::until;

pub const INKFIELD: &str = env!("CARGO_BIN_EXE_inkfield");

/// An empty home folder, which is also the working folder of the programs that run in it.
pub struct Home {
    folder: TempDir,
    pub display: Option<String>,
}

impl Home {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), display: None }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Returns a command that inherits no environment and finds none of the system's programs on its
    /// `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("HOME", self.folder.path())
            .env("LANG", "C.UTF-8")
            .env("PATH", self.path("bin"));
        // Compiled shaders are shared between runs, as they are for a user.
        command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        command.envs(self.display.iter().map(|display| ("DISPLAY", display))).current_dir(self.folder.path());
        command
    }

    pub fn write_settings(&self, text: &str) {
        let folder = self.path(".config/inkfield");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("settings.toml"), text).unwrap();
    }

    pub fn inkfield(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(INKFIELD);
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.inkfield(arguments).output().unwrap()
    }

    /// Runs Inkfield, asserts that it succeeds and returns its standard output.
    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Waits until `board` holds `count` items, and returns them.
    #[track_caller]
    pub fn until_saved(&self, board: &str, count: usize) -> Vec<Value> {
        let mut items = Vec::new();
        until(&format!("{board} holds {count} items"), || {
            items = self.items(board);
            items.len() == count
        });
        items
    }

    /// Returns a board's items as JSON. The board may be open in a window.
    pub fn items(&self, board: &str) -> Vec<Value> {
        self.succeed(&["convert", "--force", board, "items.json"]);
        let mut board_json: Value =
            serde_json::from_slice(&fs::read(self.path("items.json")).unwrap()).unwrap();
        serde_json::from_value(board_json["items"].take()).unwrap()
    }
}

/// A running process, which is ended when this is dropped.
pub struct Program {
    child: Child,
    output: NamedTempFile,
}

impl Program {
    pub fn start(command: &mut Command) -> Self {
        let output = NamedTempFile::new().unwrap();
        let append = || File::options().append(true).open(&output).unwrap();
        let child = command.stdin(Stdio::null()).stdout(append()).stderr(append()).spawn();
        Self {
            child: child.unwrap_or_else(|error| panic!("{command:?}: {error}; run scripts/setup --test")),
            output,
        }
    }

    pub fn id(&self) -> i32 {
        self.child.id() as i32
    }

    /// Returns the process's proportional set size.
    pub fn megabytes(&self) -> f64 {
        let rollup = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.id())).unwrap();
        rollup.split_whitespace().skip_while(|word| *word != "Pss:").nth(1).unwrap().parse::<f64>().unwrap()
            / 1024.0
    }

    /// Returns the standard output and standard error so far.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.output).unwrap()).into_owned()
    }

    pub fn signal(&mut self, signal: i32) {
        if self.is_running() {
            // SAFETY: takes no pointers, and the id is still this child's, since it has not been reaped.
            unsafe { libc::kill(self.id(), signal) };
        }
    }

    /// Stops the process, runs `action` while it is stopped, and then lets it continue.
    pub fn stall(&mut self, action: impl FnOnce()) {
        self.signal(libc::SIGSTOP);
        let status = format!("/proc/{}/status", self.id());
        until("the program stops", || fs::read_to_string(&status).unwrap().contains("State:\tT"));
        action();
        self.signal(libc::SIGCONT);
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    pub fn wait(&mut self) -> ExitStatus {
        until("the program ends", || !self.is_running());
        self.child.wait().unwrap()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.signal(libc::SIGTERM);
        self.signal(libc::SIGCONT);
        for _ in 0..3000 {
            if self.is_running() {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
        }
        self.signal(libc::SIGKILL);
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!("process {} wrote:\n{}", self.id(), self.output());
        }
    }
}
