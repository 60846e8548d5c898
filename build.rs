//! Bundles the scripts in `web/`, which the program serves and exports, chooses how it is linked, and adds the icon on Windows.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PACKAGE_FILES: [&str; 3] = ["package.json", "package-lock.json", ".npmrc"];

fn main() {
    // A Skia built against system libraries needs this one too, and skia-bindings does not ask for it.
    println!("cargo:rerun-if-env-changed=SKIA_USE_SYSTEM_LIBRARIES");
    let system = env::var("CARGO_CFG_TARGET_OS").expect("Cargo names the target's system");
    if system == "linux" && env::var_os("SKIA_USE_SYSTEM_LIBRARIES").is_some() {
        println!("cargo:rustc-link-lib=harfbuzz-subset");
    }
    // The loader reads every relocation, which keeps almost 4 MB resident unless they are packed.
    if env::var("TARGET") == env::var("HOST") && glibc_version().is_some_and(|version| version >= (2, 36)) {
        println!("cargo:rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    if system == "windows" {
        println!("cargo:rerun-if-changed=assets/inkfield.ico");
        let mut resources = winresource::WindowsResource::new();
        resources
            .set_icon("assets/inkfield.ico")
            .set("FileDescription", "Inkfield")
            .set("ProductName", "Inkfield");
        resources.compile().expect("the resource compiler is installed");
    }

    for input in ["board", "guest", "player", "bundle.js", "controls.css", "package-lock.json"] {
        println!("cargo:rerun-if-changed=web/{input}");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let web = Path::new("web");
    // scripts/setup installs the packages in `web/`. Without it, as under `cargo install`, they go beside the output.
    let is_installed =
        fs::read(web.join("node_modules/.installed")).ok() == fs::read(web.join("package-lock.json")).ok();
    let packages = if is_installed { web } else { install_packages(web, &out) };
    run(Command::new("node").arg(web.join("bundle.js")).arg(packages).arg(&out));
}

fn glibc_version() -> Option<(u32, u32)> {
    let output = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    let (major, minor) =
        str::from_utf8(&output.stdout).ok()?.trim().strip_prefix("glibc ")?.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

fn install_packages<'a>(web: &Path, folder: &'a Path) -> &'a Path {
    for name in PACKAGE_FILES {
        fs::copy(web.join(name), folder.join(name)).expect("the package files are in web/");
    }
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    run(Command::new(npm)
        .args(["ci", "--ignore-scripts", "--omit=dev", "--prefer-offline"])
        .current_dir(folder));
    folder
}

fn run(command: &mut Command) {
    match command.status() {
        Ok(status) => assert!(status.success(), "{command:?} failed"),
        Err(error) => {
            panic!("Node.js 20 or later, with npm, is needed to build Inkfield: {command:?}: {error}")
        }
    }
}
