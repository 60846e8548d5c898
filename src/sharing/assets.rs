//! The images and PDFs of a shared board, which travel apart from its document.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::media::{Asset, AssetId};

/// Clones hold the same assets. A host's client and its own server have one set between them.
#[derive(Clone, Default)]
pub struct Assets(Arc<Mutex<FxHashMap<AssetId, Asset>>>);

impl Assets {
    pub fn get(&self, id: AssetId) -> Option<Asset> {
        self.lock().get(&id).cloned()
    }

    /// Returns whether the asset is a new one.
    pub fn insert(&self, asset: &Asset) -> bool {
        self.lock().insert(asset.id(), asset.clone()).is_none()
    }

    pub fn bytes(&self) -> u64 {
        self.lock().values().map(|asset| asset.len() as u64).sum()
    }

    fn lock(&self) -> MutexGuard<'_, FxHashMap<AssetId, Asset>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
