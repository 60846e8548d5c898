//! The properties that few items have: a link, and those that a newer Inkfield or a script has added.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

const LINK: &str = "link";
/// A text's styles are left out when it has none, so their absence does not make them unknown.
const RICH_TEXT: &str = "rich_text";

/// Properties beyond those of a kind. They take one word in an item that has none, and those that this
/// build has no use for are kept, so that saving does not lose them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExtraProperties(Option<Arc<Map<String, Value>>>);

impl ExtraProperties {
    /// Returns those of `read` that are not fields of `known`, which was parsed from them.
    pub fn left_over(mut read: Map<String, Value>, known: &impl Serialize) -> serde_json::Result<Self> {
        let known = serde_json::to_value(known)?;
        read.retain(|name, _| known.get(name).is_none() && name != RICH_TEXT);
        Ok(read.into())
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.as_ref()?.get(name)
    }

    pub fn link(&self) -> Option<&str> {
        self.get(LINK)?.as_str().filter(|link| !link.trim().is_empty())
    }

    pub fn with_link(&self, link: Option<&str>) -> Self {
        self.with(LINK, link.map(Value::from))
    }

    pub fn with(&self, name: &str, value: Option<Value>) -> Self {
        let mut properties = self.0.as_deref().cloned().unwrap_or_default();
        match value {
            Some(value) => properties.insert(name.into(), value),
            None => properties.remove(name),
        };
        properties.into()
    }

    /// Returns the fields of `known` together with these. A known field wins over one with its name.
    pub fn beside<'a, T: Serialize>(&'a self, known: &'a T) -> impl Serialize + 'a {
        Combined { known, extra: self.0.as_deref() }
    }
}

impl From<Map<String, Value>> for ExtraProperties {
    fn from(properties: Map<String, Value>) -> Self {
        Self((!properties.is_empty()).then(|| Arc::new(properties)))
    }
}

impl Serialize for ExtraProperties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.as_deref().into_iter().flatten())
    }
}

impl<'de> Deserialize<'de> for ExtraProperties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Map::deserialize(deserializer).map(Self::from)
    }
}

struct Combined<'a, T> {
    known: &'a T,
    extra: Option<&'a Map<String, Value>>,
}

impl<T: Serialize> Serialize for Combined<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(mut fields) = self.extra.cloned() else { return self.known.serialize(serializer) };
        if let Value::Object(known) = serde_json::to_value(self.known).map_err(serde::ser::Error::custom)? {
            fields.extend(known);
        }
        fields.serialize(serializer)
    }
}
