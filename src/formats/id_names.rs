//! The ids that a person or a script has written as words. Reading turns each into its hash, and editing in
//! place must write the word back.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::foreign_json::{LenientValue, Object};
use crate::model::Id;

/// Maps the digits of each id to its word, escaped for a JSON string.
#[derive(Clone, Debug, Default)]
pub struct IdNames(FxHashMap<String, String>);

impl IdNames {
    pub fn read(json: &str) -> Self {
        let document = Object::parse(json).unwrap_or_default();
        let entries = ["items", "layers"].into_iter().filter_map(|key| document.list(key)).flatten();
        let name = |id: &Value| {
            let digits = Id::from(id.as_str()?.to_owned()).to_string();
            let quoted = id.to_string();
            (*id != digits).then(|| (digits, quoted[1..quoted.len() - 1].into()))
        };
        let mut names = FxHashMap::default();
        for entry in entries.filter_map(|entry| Object::parse(entry.get()).ok()) {
            names.extend(name(&entry.value("id")));
            names.extend(entry.value("groups").list().iter().filter_map(name));
        }
        Self(names)
    }

    /// Puts the words back wherever their ids are in `json`, as they also are in bindings.
    pub fn restore(&self, json: &str) -> String {
        Vec::from_iter(json.split('"').map(|part| self.0.get(part).map_or(part, String::as_str))).join("\"")
    }
}
