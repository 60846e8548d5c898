use std::collections::BTreeMap;

/// A file that is wrong in more ways than this gets one line for all the rest.
const MAX_KINDS: usize = 20;

/// Counts what an import could not keep, so that each kind of loss takes one line.
#[derive(Debug, Default)]
pub struct Warnings(BTreeMap<String, usize>);

impl Warnings {
    pub fn add(&mut self, what: impl Into<String>) {
        let what = what.into();
        let has_room = self.0.len() < MAX_KINDS || self.0.contains_key(&what);
        *self.0.entry(if has_room { what } else { "skipped something else".into() }).or_default() += 1;
    }

    pub fn into_lines(self) -> Vec<String> {
        let line = |(what, count): (String, usize)| {
            if count == 1 { what } else { format!("{what} ({count} times)") }
        };
        self.0.into_iter().map(line).collect()
    }
}
