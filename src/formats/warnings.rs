//! Collects what an import or an export could not keep.

use std::collections::BTreeMap;

/// The warning for a PDF that can be shown, but is too damaged to edit.
pub const ONLY_PAGES_COPIED: &str = "the original PDF is damaged, so only its pages are copied: its annotations, \
    form, outline and links are left out, and any hidden layers show";

/// After this many different warnings, all the rest share one line.
const MAX_KINDS: usize = 20;

/// Counts equal warnings, so that each kind of loss takes one line.
#[derive(Debug, Default)]
pub struct Warnings(BTreeMap<String, usize>);

impl Warnings {
    pub fn add(&mut self, message: impl Into<String>) {
        let message = message.into();
        let has_room = self.0.len() < MAX_KINDS || self.0.contains_key(&message);
        *self.0.entry(if has_room { message } else { "skipped something else".into() }).or_default() += 1;
    }

    pub fn into_lines(self) -> Vec<String> {
        let line = |(message, count): (String, usize)| {
            if count == 1 { message } else { format!("{message} ({count} times)") }
        };
        self.0.into_iter().map(line).collect()
    }
}
