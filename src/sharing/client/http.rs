//! A client's HTTP requests, for the room's policy and its assets.

use std::time::Duration;

use tokio::task::spawn_blocking;
use ureq::Agent;
use ureq::http::{Method, Request};
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};

use crate::media::{self, Asset, AssetId};
use crate::sharing::access::Policy;
use crate::sharing::{Link, SharingError};

const QUICK_TIMEOUT: Duration = Duration::from_secs(5);
const TRANSFER_TIMEOUT: Duration = Duration::from_secs(1800);
const RELAY_KEY_HEADER: &str = "inkfield-relay-key";

#[derive(Clone)]
pub struct Http {
    agent: Agent,
    link: Link,
    /// The link's token and this person's secret.
    pub credentials: String,
}

impl Http {
    pub fn new(link: Link, secret: &str) -> Self {
        let tls =
            TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).provider(TlsProvider::NativeTls);
        // These go the same way as the WebSocket, which is straight to the link's host.
        let config = Agent::config_builder().tls_config(tls.build()).proxy(None).max_redirects(0);
        let agent = config.timeout_connect(Some(QUICK_TIMEOUT)).build().into();
        Self { agent, credentials: format!("{}:{secret}", link.token), link }
    }

    pub fn link(&self) -> &Link {
        &self.link
    }

    /// Makes the room, or changes who may be in it.
    pub async fn put_policy(&self, policy: &Policy, relay_key: &str) -> Result<(), SharingError> {
        let request = self.request(Method::PUT, self.link.room_url()).header(RELAY_KEY_HEADER, relay_key);
        match self.send(request, serde_json::json!(policy).to_string().into(), QUICK_TIMEOUT).await {
            Err(SharingError::Http(401)) => Err(SharingError::WrongRelayKey),
            outcome => outcome.map(drop),
        }
    }

    pub async fn delete_room(&self) -> Result<(), SharingError> {
        self.send(self.request(Method::DELETE, self.link.room_url()), Vec::new(), QUICK_TIMEOUT)
            .await
            .map(drop)
    }

    /// Sends an asset, unless the server has it.
    pub async fn upload(&self, asset: Asset) -> Result<(), SharingError> {
        let url = self.link.asset_url(asset.id());
        match self.send(self.request(Method::HEAD, url.clone()), Vec::new(), QUICK_TIMEOUT).await {
            Err(SharingError::Http(404)) => {
                let bytes = in_background(move || Ok(asset.bytes()?.into_owned())).await?;
                self.send(self.request(Method::PUT, url), bytes, TRANSFER_TIMEOUT).await.map(drop)
            }
            outcome => outcome.map(drop),
        }
    }

    pub async fn download(&self, id: AssetId) -> Result<Asset, SharingError> {
        let bytes = self
            .send(self.request(Method::GET, self.link.asset_url(id)), Vec::new(), TRANSFER_TIMEOUT)
            .await?;
        let asset = in_background(move || Ok(Asset::new(&bytes))).await?;
        if asset.id() == id { Ok(asset) } else { Err(SharingError::Garbled) }
    }

    fn request(&self, method: Method, url: String) -> ureq::http::request::Builder {
        Request::builder()
            .method(method)
            .uri(url)
            .header("authorization", format!("Bearer {}", self.credentials))
    }

    async fn send(
        &self,
        request: ureq::http::request::Builder,
        body: Vec<u8>,
        timeout: Duration,
    ) -> Result<Vec<u8>, SharingError> {
        let agent = self.agent.clone();
        let exchange = move || {
            let request = agent.configure_request(request.body(body)?).timeout_global(Some(timeout)).build();
            agent.run(request)?.body_mut().with_config().limit(media::MAX_BYTES + 1).read_to_vec()
        };
        in_background(|| {
            exchange().map_err(|error| match error {
                ureq::Error::StatusCode(status) => SharingError::Http(status),
                ureq::Error::Io(error) => SharingError::Unreachable(error.to_string()),
                error => SharingError::Unreachable(error.to_string()),
            })
        })
        .await
    }
}

async fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, SharingError> + Send + 'static,
) -> Result<T, SharingError> {
    spawn_blocking(work).await.unwrap_or(Err(SharingError::Cancelled))
}
