use serde::{Deserialize, Serialize};

use super::workspace::Workspace;
use crate::geometry::Rect;
use crate::model::{Change, Id, Item, Layer};

const LONGEST_NAME: usize = 80;

/// Those that name no layer act on the active one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LayerEdit {
    Activate(Id),
    ToggleHidden(Id),
    ToggleLocked(Id),
    Add,
    Rename(String),
    Raise,
    Lower,
    /// With all that is on it.
    Delete,
    TakeSelection,
}

impl Workspace {
    pub(super) fn edit_layers(&mut self, edit: LayerEdit) {
        let before = self.board.scene().layers().clone();
        let (mut layers, active, mut removed) = (before.all().to_vec(), before.rank(self.layer), Vec::new());
        match edit {
            LayerEdit::Activate(id) => self.layer = id,
            LayerEdit::ToggleHidden(id) => layers[before.rank(id)].hidden ^= true,
            LayerEdit::ToggleLocked(id) => layers[before.rank(id)].locked ^= true,
            LayerEdit::Add => {
                let mut names = (layers.len() + 1..).map(|number| format!("Layer {number}"));
                let name =
                    names.find(|name| layers.iter().all(|layer| layer.name != *name)).unwrap_or_default();
                self.layer = self.fresh_id();
                layers.insert(active + 1, Layer::new(self.layer, name));
            }
            LayerEdit::Rename(name) => layers[active].name = name.chars().take(LONGEST_NAME).collect(),
            LayerEdit::Raise => layers.swap(active, (active + 1).min(before.all().len() - 1)),
            LayerEdit::Lower => layers.swap(active, active.saturating_sub(1)),
            LayerEdit::Delete => {
                let everything = self.board.scene().intersecting(Rect::EVERYTHING).into_iter();
                removed.extend(everything.filter(|item| before.rank(item.layer) == active).cloned());
                layers.remove(active);
                self.layer = layers.get(active.saturating_sub(1)).map_or(self.layer, |below| below.id);
            }
            LayerEdit::TakeSelection => {
                self.alter_selection(|item| Item { layer: layers[active].id, ..item.clone() })
            }
        }
        // Deleting the only layer, or adding one too many, does nothing.
        if let Ok(after) = layers.try_into() {
            self.board.apply(Change { removed, added: Vec::new(), layers: Some([before, after]) });
        }
        self.refresh_selection();
    }
}
