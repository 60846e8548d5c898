//! The properties that a newer Inkfield, or a script, has given an item or a layer.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

/// Properties that this build has no use for. They are kept, so that saving does not lose them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UnknownProperties(Option<Arc<Map<String, Value>>>);

impl UnknownProperties {
    /// Returns those of `read` that are not fields of `known`, which was parsed from them.
    pub fn left_over(mut read: Map<String, Value>, known: &impl Serialize) -> serde_json::Result<Self> {
        let known = serde_json::to_value(known)?;
        read.retain(|name, _| known.get(name).is_none());
        Ok(read.into())
    }

    /// Returns the fields of `known` together with these. A known field wins over one with its name.
    pub fn beside<'a, T: Serialize>(&'a self, known: &'a T) -> impl Serialize + 'a {
        Combined { known, unknown: self.0.as_deref() }
    }
}

impl From<Map<String, Value>> for UnknownProperties {
    fn from(properties: Map<String, Value>) -> Self {
        Self((!properties.is_empty()).then(|| Arc::new(properties)))
    }
}

impl Serialize for UnknownProperties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.as_deref().into_iter().flatten())
    }
}

impl<'de> Deserialize<'de> for UnknownProperties {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Map::deserialize(deserializer).map(Self::from)
    }
}

struct Combined<'a, T> {
    known: &'a T,
    unknown: Option<&'a Map<String, Value>>,
}

impl<T: Serialize> Serialize for Combined<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(mut fields) = self.unknown.cloned() else { return self.known.serialize(serializer) };
        if let Value::Object(known) = serde_json::to_value(self.known).map_err(serde::ser::Error::custom)? {
            fields.extend(known);
        }
        fields.serialize(serializer)
    }
}
