//! The server's HTTP requests: the guest's page, the room's policy, its assets, and the upgrade to a WebSocket.

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::{spawn_blocking, spawn_local};
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::connection;
use super::room::Room;
use crate::media::{self, Asset, AssetId};
use crate::sharing::access::Credentials;
use crate::sharing::{Refusal, Role};

const PAGE: &str = include_str!("../../../web/guest/index.html");
const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/guest.js"));
const STYLE: &str = include_str!(concat!(env!("OUT_DIR"), "/guest.css"));
const MAX_POLICY_BYTES: u64 = 1 << 20;
/// Guests cannot add to the room's images and PDFs once those take this much of the host's disk.
const MAX_ASSET_BYTES: u64 = 4 << 30;

type Answer = Result<Response<Full<Bytes>>, StatusCode>;

/// What lasts as long as one TCP connection.
#[derive(Clone)]
pub struct Socket {
    pub room: Rc<RefCell<Room>>,
    /// This counts the connection against the limit on open sockets.
    pub _permit: Rc<OwnedSemaphorePermit>,
}

pub async fn respond(
    socket: Socket,
    request: Request<Incoming>,
) -> Result<Response<Full<Bytes>>, Infallible> {
    Ok(route(socket, request).await.unwrap_or_else(|status| {
        let mut response = with_type("text/plain", status.to_string());
        *response.status_mut() = status;
        response
    }))
}

async fn route(socket: Socket, request: Request<Incoming>) -> Answer {
    if request.headers().contains_key(header::UPGRADE) {
        return upgrade(socket, request);
    }
    let (method, path) = (request.method().clone(), request.uri().path().to_owned());
    match (method, &Vec::from_iter(path.split('/').skip(1))[..]) {
        (Method::GET, ["guest.js"]) => Ok(with_type("text/javascript", SCRIPT)),
        (Method::GET, ["guest.css"]) => Ok(with_type("text/css", STYLE)),
        (Method::GET, [_]) => Ok(with_type("text/html; charset=utf-8", PAGE)),
        (method, ["rooms", name, rest @ ..]) => {
            let header = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
            let token =
                header.and_then(|value| value.strip_prefix("Bearer ")).ok_or(StatusCode::UNAUTHORIZED)?;
            let role = socket.room.borrow().role_of(name, &Credentials::presented_as(token));
            in_room(&socket.room, role.map_err(|_| StatusCode::FORBIDDEN)?, method, rest, request.into_body())
                .await
        }
        _ => Err(StatusCode::NOT_FOUND),
    }
}

async fn in_room(room: &RefCell<Room>, role: Role, method: Method, path: &[&str], body: Incoming) -> Answer {
    let assets = room.borrow().assets.clone();
    let id_in = |text| hex::FromHex::from_hex(text).map(AssetId).map_err(|_| StatusCode::NOT_FOUND);
    match (method, path, role) {
        (Method::PUT, [], Role::Host) => {
            let policy = serde_json::from_slice(&read(body, MAX_POLICY_BYTES).await?);
            room.borrow_mut().set_policy(policy.map_err(|_| StatusCode::BAD_REQUEST)?);
        }
        (Method::DELETE, [], Role::Host) => room.borrow_mut().close(Refusal::Ended),
        (Method::HEAD, &["assets", id], _) => _ = assets.get(id_in(id)?).ok_or(StatusCode::NOT_FOUND)?,
        (Method::GET, &["assets", id], _) => {
            let asset = assets.get(id_in(id)?).ok_or(StatusCode::NOT_FOUND)?;
            let bytes = spawn_blocking(move || asset.bytes().map(Vec::from)).await.ok().and_then(Result::ok);
            return Ok(with_type(
                "application/octet-stream",
                bytes.ok_or(StatusCode::INTERNAL_SERVER_ERROR)?,
            ));
        }
        (Method::PUT, &["assets", id], Role::Host | Role::Editor) => {
            let id = id_in(id)?;
            let bytes =
                read(body, media::MAX_BYTES.min(MAX_ASSET_BYTES.saturating_sub(assets.bytes()))).await?;
            let asset =
                spawn_blocking(move || Asset::new(&bytes)).await.ok().filter(|asset| asset.id() == id);
            assets.insert(&asset.ok_or(StatusCode::BAD_REQUEST)?);
        }
        _ => return Err(StatusCode::FORBIDDEN),
    }
    Ok(Response::default())
}

fn upgrade(socket: Socket, request: Request<Incoming>) -> Answer {
    let response = create_response_with_body(&request, Full::default).map_err(|_| StatusCode::BAD_REQUEST)?;
    spawn_local(async move {
        if let Ok(stream) = hyper::upgrade::on(request).await {
            connection::serve(TokioIo::new(stream), &socket.room).await;
        }
        drop(socket);
    });
    Ok(response)
}

async fn read(body: Incoming, max_bytes: u64) -> Result<Bytes, StatusCode> {
    if body.size_hint().lower() > max_bytes {
        return Err(StatusCode::PAYLOAD_TOO_LARGE);
    }
    let whole = Limited::new(body, max_bytes as usize).collect().await;
    whole.map(|whole| whole.to_bytes()).map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)
}

fn with_type(content_type: &'static str, body: impl Into<Bytes>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body.into()));
    let headers: [(HeaderName, _); 3] = [
        (header::CONTENT_TYPE, content_type),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
