//! The message catalogue and the source agree.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const CATALOGUE: &str = include_str!("../assets/locales/en.ftl");

fn source_in(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| if path.is_dir() { source_in(&path) } else { fs::read_to_string(path).unwrap() })
        .collect()
}

fn source() -> String {
    source_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

fn message_ids() -> BTreeSet<&'static str> {
    let lines = CATALOGUE.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_lowercase()));
    lines.filter_map(|line| Some(line.split_once(" =")?.0)).collect()
}

#[test]
fn every_message_that_the_source_names_is_in_the_catalogue() {
    let source = source();
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let calls =
        code.split("tr!(").zip(code.split("tr!(").skip(1)).filter(|(before, _)| !before.ends_with("_s"));
    let named: BTreeSet<_> =
        calls.filter_map(|(_, call)| call.trim_start().strip_prefix('"')?.split('"').next()).collect();
    assert!(named.len() > 100);
    assert_eq!(&named - &message_ids(), BTreeSet::new());
}

#[test]
fn every_message_of_the_catalogue_is_used() {
    let source = source();
    let is_used = |id: &&str| source.contains(&format!("\"{}\"", id.strip_prefix("command-").unwrap_or(id)));
    assert_eq!(message_ids().into_iter().filter(|id| !is_used(id)).collect::<Vec<_>>(), [""; 0]);
}

/// Returns each message's id with the names of the arguments that it uses.
fn messages_of(catalogue: &str) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut messages = BTreeMap::<_, BTreeSet<_>>::new();
    let mut id = "";
    for line in catalogue.lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with(|first: char| first.is_ascii_lowercase()) {
            id = line.split(" =").next().unwrap();
        }
        let names = line.split("{ $").skip(1).filter_map(|rest| rest.split(' ').next());
        messages.entry(id).or_default().extend(names);
    }
    messages
}

#[test]
fn every_translation_has_every_message_with_the_same_arguments() {
    let english = messages_of(CATALOGUE);
    let mut translations = 0;
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/locales")).unwrap() {
        let path = entry.unwrap().path();
        let catalogue = fs::read_to_string(&path).unwrap();
        let translated = messages_of(&catalogue);
        let differing =
            english.keys().chain(translated.keys()).filter(|id| english.get(*id) != translated.get(*id));
        assert_eq!(Vec::from_iter(differing), [&""; 0], "{}", path.display());
        translations += usize::from(catalogue.lines().next().unwrap().contains("machine translation"));
    }
    assert_eq!(translations, 7);
}
