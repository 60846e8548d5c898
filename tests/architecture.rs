//! The rules of docs/architecture.md that a machine can check.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The modules in the order of the page's table.
fn modules() -> Vec<String> {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let table = page.lines().take_while(|line| !line.starts_with("## "));
    table.filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect()
}

/// A module's source files with their text, less their tests.
fn sources(module: &str) -> Vec<(PathBuf, String)> {
    fn files(path: &Path) -> Vec<PathBuf> {
        match fs::read_dir(path) {
            Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
            Err(_) => vec![path.with_extension("rs")],
        }
    }
    let is_test = |path: &PathBuf| path.strip_prefix(ROOT).unwrap().to_string_lossy().contains("/test");
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        (path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())
    };
    files(&Path::new(ROOT).join("src").join(module))
        .into_iter()
        .filter(|path| !is_test(path))
        .map(read)
        .collect()
}

#[test]
fn each_module_uses_only_those_above_it() {
    let modules = modules();
    assert_eq!(
        modules.len(),
        fs::read_to_string(format!("{ROOT}/src/lib.rs")).unwrap().matches("\nmod ").count()
    );
    for (rank, module) in modules.iter().enumerate() {
        for (path, text) in sources(module) {
            for used in text.split("crate::").skip(1) {
                let names = used
                    .strip_prefix('{')
                    .map_or_else(|| used.split([':', ';']).next(), |list| list.split('}').next());
                for name in names.unwrap().split(',').map(str::trim) {
                    assert!(
                        modules[..=rank].iter().any(|above| above == name),
                        "{} uses {name}",
                        path.display()
                    );
                }
            }
        }
    }
}

#[test]
fn sdl_sqlite_and_the_clock_stay_where_they_belong() {
    let rules: [(&str, &[&str]); 3] =
        [("sdl2", &["platform"]), ("rusqlite", &["store"]), ("::now()", &["app", "platform", "cli"])];
    for module in modules() {
        for (path, text) in sources(&module) {
            for (word, homes) in rules {
                assert!(
                    homes.contains(&&module[..]) || !text.contains(word),
                    "{} has {word}",
                    path.display()
                );
            }
        }
    }
}
