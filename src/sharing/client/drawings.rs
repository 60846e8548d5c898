//! Draws items for browsers, which can draw only plain strokes themselves. Only what a browser has in view is drawn, so
//! a PDF of a thousand pages costs nothing until somebody looks at one.

use rustc_hash::FxHashSet;
use serde_json::json;
use tokio::task::JoinSet;

use crate::formats::export::web::Drawing;
use crate::media::Asset;
use crate::model::{Id, Item, Scene};
use crate::render::Appearance;
use crate::sharing::crdt::SharedBoard;
use crate::sharing::people::People;

/// A larger drawing is an asset, so that only those who need it download it.
const MAX_INLINE_BYTES: usize = 8 << 10;
const BATCH_SIZE: usize = 24;

pub struct ItemDrawing {
    pub id: Id,
    pub json: String,
    pub asset: Option<Asset>,
}

pub struct Drawings {
    pub scene: Scene,
    batch: JoinSet<Vec<ItemDrawing>>,
    /// The items that are being drawn, and have not changed since that began.
    current: FxHashSet<Id>,
}

impl Drawings {
    pub fn new(scene: Scene) -> Self {
        Self { scene, batch: JoinSet::new(), current: FxHashSet::default() }
    }

    /// Starts drawing the items that browsers have asked for, unless a batch is under way.
    pub fn start(&mut self, people: &People, board: &SharedBoard) {
        if !self.batch.is_empty() {
            return;
        }
        let mut seen = FxHashSet::default();
        let wanted = people.iter().flat_map(|person| &person.presence.wants).filter(|&&id| seen.insert(id));
        let mut items = Vec::new();
        for item in wanted.filter_map(|&id| board.undrawn_item(id)).take(BATCH_SIZE) {
            // An image or a page is slow to draw, and should show as soon as it is ready.
            let is_slow = item.asset().is_some();
            items.push(item);
            if is_slow {
                break;
            }
        }
        if !items.is_empty() {
            self.current = items.iter().map(|item| item.id).collect();
            let scene = self.scene.clone();
            self.batch.spawn_blocking(move || items.iter().map(|item| draw(item, &scene)).collect());
        }
    }

    /// Notes that these items have changed, so that any drawing of them that is under way is dropped.
    pub fn note_changes(&mut self, ids: impl IntoIterator<Item = Id>) {
        for id in ids {
            self.current.remove(&id);
        }
    }

    /// Waits for a batch, and returns those of its drawings that are still right.
    pub async fn next(&mut self) -> Vec<ItemDrawing> {
        let Some(outcome) = self.batch.join_next().await else { return std::future::pending().await };
        let mut drawn = outcome.unwrap_or_else(|_| self.current.iter().copied().map(undrawable).collect());
        drawn.retain(|drawn| self.current.contains(&drawn.id));
        drawn
    }
}

fn draw(item: &Item, scene: &Scene) -> ItemDrawing {
    let Ok((corner, drawing)) = Drawing::of(item, scene, Appearance::PRINT) else {
        return undrawable(item.id);
    };
    let bytes = serde_json::to_vec(&drawing).unwrap_or_default();
    let asset = (bytes.len() > MAX_INLINE_BYTES).then(|| Asset::new(&bytes));
    let at = corner - item.placement.translation;
    let json = match &asset {
        Some(asset) => json!({ "at": at, "asset": asset.id() }),
        None => json!({ "at": at, "drawing": drawing }),
    };
    ItemDrawing { id: item.id, json: json.to_string(), asset }
}

/// An empty entry keeps the item from being asked for again.
fn undrawable(id: Id) -> ItemDrawing {
    ItemDrawing { id, json: "{}".into(), asset: None }
}
