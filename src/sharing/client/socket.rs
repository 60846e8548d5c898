//! A client's WebSocket. Sending never waits, so a large upload does not keep it from reading.

use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::{self, SplitStream};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message as SocketMessage};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::sharing::wire::Message;
use crate::sharing::{Link, Refusal, SharingError};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The whole board is one message.
const MAX_MESSAGE_BYTES: usize = 1 << 30;

pub struct Receiver(SplitStream<WebSocketStream<MaybeTlsStream<TcpStream>>>);

/// Dropping it drops whatever has not been sent.
pub struct Sender {
    room: String,
    queue: UnboundedSender<Bytes>,
    _writer: JoinSet<()>,
}

pub async fn connect(link: &Link) -> Result<(Sender, Receiver), SharingError> {
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_frame_size(limit).max_message_size(limit);
    let connecting =
        timeout(CONNECT_TIMEOUT, connect_async_with_config(link.socket_url(), Some(config), true));
    let (sink, messages) = connecting.await.map_err(|_| no_answer())?.map_err(unreachable)?.0.split();
    let (queue, mut queued) = unbounded_channel();
    let outgoing = stream::poll_fn(move |context| queued.poll_recv(context))
        .map(|bytes| Ok(SocketMessage::Binary(bytes)));
    let mut writer = JoinSet::new();
    // If writing fails then so will reading, which is where that is noticed.
    writer.spawn_local(async { _ = outgoing.forward(sink).await });
    Ok((Sender { room: link.room.clone(), queue, _writer: writer }, Receiver(messages)))
}

impl Sender {
    pub fn send(&self, message: Message) {
        let _ = self.queue.send(message.write(&self.room));
    }
}

impl Receiver {
    pub async fn next(&mut self, max_silence: Duration) -> Result<Bytes, SharingError> {
        loop {
            match timeout(max_silence, self.0.next())
                .await
                .map_err(|_| no_answer())?
                .transpose()
                .map_err(unreachable)?
            {
                Some(SocketMessage::Binary(bytes)) => return Ok(bytes),
                Some(SocketMessage::Close(Some(frame))) => return Err(closed_for(&frame.reason)),
                Some(SocketMessage::Close(None)) | None => return Err(closed_for("")),
                Some(_) => {}
            }
        }
    }
}

pub fn closed_for(reason: &str) -> SharingError {
    Refusal::named(reason)
        .map_or_else(|| SharingError::Unreachable("it closed the connection".into()), Into::into)
}

fn no_answer() -> SharingError {
    SharingError::Unreachable("it does not answer".into())
}

fn unreachable(error: tungstenite::Error) -> SharingError {
    match error {
        tungstenite::Error::Http(response) => SharingError::Http(response.status().as_u16()),
        tungstenite::Error::Io(error) => SharingError::Unreachable(error.to_string()),
        tungstenite::Error::Protocol(_) => closed_for(""),
        error => SharingError::Unreachable(error.to_string()),
    }
}
