//! The program. On Windows it opens no console window.

#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    inkfield::run()
}
