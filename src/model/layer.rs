//! Layers.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Color, ExtraProperties, Id};
use crate::settings::Paper;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub id: Id,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub locked: bool,
    /// The colour of the board's background. Without one, it follows the theme.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paper: Option<Color>,
    /// The dots or lines on the board's background. Without them, it follows the settings.
    #[serde(default, deserialize_with = "known_pattern", skip_serializing_if = "Option::is_none")]
    pub pattern: Option<Paper>,
    /// Hashes of the contents and of the path of the file that the layer was imported from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imported_from: Vec<Id>,
    #[serde(flatten)]
    pub extra: ExtraProperties,
}

/// Reads a pattern. One that only a newer Inkfield knows is no reason to refuse a board.
fn known_pattern<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Paper>, D::Error> {
    Ok(Paper::deserialize(serde_json::Value::deserialize(deserializer)?).ok())
}

impl Layer {
    /// The layer that every new board begins with.
    pub const FIRST: Id = Id(0);

    pub fn new(id: Id, name: String) -> Self {
        Self {
            id,
            name,
            hidden: false,
            locked: false,
            paper: None,
            pattern: None,
            imported_from: Vec::new(),
            extra: ExtraProperties::default(),
        }
    }

    pub fn is_editable(&self) -> bool {
        !self.hidden && !self.locked
    }
}

/// A board's layers, from the bottom up. There is always at least one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Layer>", into = "Vec<Layer>")]
pub struct Layers(Arc<[Layer]>);

impl Layers {
    pub const MAX: usize = 1000;

    /// Returns a layer's index from the bottom. An unknown layer counts as the bottom, so no item is lost.
    pub fn rank(&self, id: Id) -> usize {
        self.0.iter().position(|layer| layer.id == id).unwrap_or(0)
    }

    pub fn get(&self, id: Id) -> &Layer {
        &self.0[self.rank(id)]
    }

    /// Returns whether the board looks the same with either, as it does after a renaming or a lock.
    pub fn paints_like(&self, other: &Self) -> bool {
        let appearance = |layer: &Layer| (layer.id, layer.hidden, layer.paper);
        self.0.iter().map(appearance).eq(other.0.iter().map(appearance))
    }

    /// Returns the background colour of the lowest visible layer that has one.
    pub fn paper(&self) -> Option<Color> {
        self.0.iter().filter(|layer| !layer.hidden).find_map(|layer| layer.paper)
    }

    /// Returns the pattern of the lowest layer that has one.
    pub fn pattern(&self) -> Option<Paper> {
        self.0.iter().find_map(|layer| layer.pattern)
    }

    /// Gives every layer the pattern, so that deleting any of them leaves the board's as it is.
    pub fn with_pattern(&self, pattern: Paper) -> Self {
        self.edited(|layer| layer.pattern = Some(pattern))
    }

    /// Returns the layers after `edit` has changed each of them. It must leave their ids alone.
    pub fn edited(&self, edit: impl FnMut(&mut Layer)) -> Self {
        let mut layers = self.0.to_vec();
        layers.iter_mut().for_each(edit);
        Self(layers.into())
    }

    pub fn all(&self) -> &[Layer] {
        &self.0
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self(Arc::new([Layer::new(Layer::FIRST, "Layer 1".into())]))
    }
}

impl TryFrom<Vec<Layer>> for Layers {
    type Error = String;

    fn try_from(layers: Vec<Layer>) -> Result<Self, String> {
        if !(1..=Self::MAX).contains(&layers.len()) {
            return Err(format!("a board has from 1 to {} layers", Self::MAX));
        }
        if (1..layers.len()).any(|index| layers[..index].iter().any(|other| other.id == layers[index].id)) {
            return Err("two layers have the same id".into());
        }
        Ok(Self(layers.into()))
    }
}

impl From<Layers> for Vec<Layer> {
    fn from(layers: Layers) -> Self {
        layers.0.to_vec()
    }
}
