//! Collects what an import or an export could not keep.

use std::collections::{BTreeMap, BTreeSet};

/// The warning for a PDF that can be shown, but is too damaged to edit.
pub const ONLY_PAGES_COPIED: &str = "the original PDF is damaged, so only its pages are copied: its annotations, \
    form, outline and links are left out, and any hidden layers show";

/// After this many different warnings, all the rest share one line.
const MAX_KINDS: usize = 20;
/// One warning names this many of the things that it is about.
const MAX_NAMES: usize = 8;

/// Counts equal warnings, so that each kind of loss takes one line.
#[derive(Debug, Default)]
pub struct Warnings(BTreeMap<String, Occurrences>);

#[derive(Debug, Default)]
struct Occurrences {
    count: usize,
    names: BTreeSet<String>,
}

impl Warnings {
    pub fn add(&mut self, message: impl Into<String>) {
        self.count(message.into());
    }

    /// Adds a warning, which is followed by the names of what it is about.
    pub fn add_about(&mut self, message: &str, name: &str) {
        let names = &mut self.count(message.into()).names;
        if names.len() < MAX_NAMES {
            names.insert(format!("\"{name:.80}\""));
        }
    }

    fn count(&mut self, message: String) -> &mut Occurrences {
        let has_room = self.0.len() < MAX_KINDS || self.0.contains_key(&message);
        let occurrences =
            self.0.entry(if has_room { message } else { "skipped something else".into() }).or_default();
        occurrences.count += 1;
        occurrences
    }

    pub fn into_lines(self) -> Vec<String> {
        let line = |(message, Occurrences { count, names })| {
            let times = if count == 1 { String::new() } else { format!(" ({count} times)") };
            let colon = if names.is_empty() { "" } else { ": " };
            format!("{message}{times}{colon}{}", Vec::from_iter(names).join(", "))
        };
        self.0.into_iter().map(line).collect()
    }
}
