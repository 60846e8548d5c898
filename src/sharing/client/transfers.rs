//! Uploads and downloads assets in the background, and tries each again until it works.

use std::time::Duration;

use rustc_hash::FxHashSet;
use tokio::task::JoinSet;
use tokio::time::sleep;

use super::http::Http;
use crate::media::{Asset, AssetId};
use crate::sharing::SharingError;

/// An item may arrive a moment before its asset has reached the server.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

pub struct Transfers {
    http: Http,
    /// The assets that this peer has added.
    own: Vec<Asset>,
    uploads: JoinSet<()>,
    downloads: JoinSet<Asset>,
    downloading: FxHashSet<AssetId>,
}

impl Transfers {
    pub fn new(http: Http) -> Self {
        Self {
            http,
            own: Vec::new(),
            uploads: JoinSet::new(),
            downloads: JoinSet::new(),
            downloading: FxHashSet::default(),
        }
    }

    pub fn upload(&mut self, asset: Asset) {
        self.own.push(asset.clone());
        let http = self.http.clone();
        self.uploads.spawn_local(async move { keep_trying(async || http.upload(asset.clone()).await).await });
    }

    /// Makes sure that the server has this peer's assets, which one that has been restarted may not.
    pub fn upload_again(&mut self) {
        self.uploads = JoinSet::new();
        for asset in std::mem::take(&mut self.own) {
            self.upload(asset);
        }
    }

    pub fn download(&mut self, id: AssetId) {
        if self.downloading.insert(id) {
            let http = self.http.clone();
            self.downloads.spawn_local(async move { keep_trying(async || http.download(id).await).await });
        }
    }

    pub fn is_uploading(&self) -> bool {
        !self.uploads.is_empty()
    }

    /// Waits for a transfer to finish, and returns its asset if it was a download.
    pub async fn next(&mut self) -> Option<Asset> {
        tokio::select! {
            Some(asset) = self.downloads.join_next() => asset.ok(),
            Some(_) = self.uploads.join_next() => None,
            else => std::future::pending().await,
        }
    }
}

async fn keep_trying<T>(attempt: impl AsyncFn() -> Result<T, SharingError>) -> T {
    let mut pause = FIRST_PAUSE;
    loop {
        match attempt().await {
            Ok(value) => return value,
            Err(error) => log::debug!("an asset was not transferred: {error}"),
        }
        sleep(pause).await;
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}
