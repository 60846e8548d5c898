fn main() -> std::process::ExitCode {
    inkfield::run()
}
