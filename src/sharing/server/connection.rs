//! One client's WebSocket, and the limits on what it sends.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use tokio::io::{self, AsyncRead, AsyncReadExt, AsyncWrite, Empty, Join, ReadHalf, Sink, Take, WriteHalf};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tokio_tungstenite::tungstenite::protocol::{self, CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message as SocketMessage};

use super::outbox::Outbox;
use super::room::{Member, Room};
use crate::sharing::wire::Message;
use crate::sharing::{Refusal, Role};

/// The most that a client may send in one message before it is admitted, and then in each role.
const MAX_STRANGER_BYTES: u64 = 64 << 10;
const MAX_VIEWER_BYTES: u64 = 4 << 20;
const MAX_EDITOR_BYTES: u64 = 64 << 20;
const MAX_HOST_BYTES: u64 = 1 << 30;
/// A guest may send this many messages at once, and this many a second. Every so many bytes count as another message.
const BURST: f64 = 5000.0;
const RATE: f64 = 500.0;
const BYTES_PER_MESSAGE: f64 = 16384.0;
/// Asking for the document counts as this many messages, since the answer may be all of it.
const STATE_VECTOR_COST: f64 = 1000.0;

const ADMISSION_TIMEOUT: Duration = Duration::from_secs(10);
/// A browser lets a page in the background run its timers once a minute.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(150);
/// A large message is sent in fragments, so that no connection needs a copy of it.
const FRAGMENT_BYTES: usize = 128 << 10;
const FRAGMENT_TIMEOUT: Duration = Duration::from_secs(60);
/// A connection is sent the others' presence at most this often.
const PRESENCE_INTERVAL: Duration = Duration::from_millis(12);
const FAREWELL_TIMEOUT: Duration = Duration::from_secs(2);

/// The two directions are separate streams. That lets the limit on a message rise once its sender is known, and lets a
/// reason still be sent after a message has broken the reading side.
type Receiver<S> = WebSocketStream<Join<Take<ReadHalf<S>>, Sink>>;
type Sender<S> = WebSocketStream<Join<Empty, WriteHalf<S>>>;

pub async fn serve<S: AsyncRead + AsyncWrite>(stream: S, room: &RefCell<Room>) {
    let (reading, writing) = io::split(stream);
    let limit = Some(MAX_HOST_BYTES as usize);
    let config = Some(
        WebSocketConfig::default().read_buffer_size(8 << 10).max_frame_size(limit).max_message_size(limit),
    );
    let side = protocol::Role::Server;
    let mut receiver =
        WebSocketStream::from_raw_socket(io::join(reading.take(0), io::sink()), side, config).await;
    let mut sender = WebSocketStream::from_raw_socket(io::join(io::empty(), writing), side, config).await;
    let outbox = Rc::new(Outbox::default());
    let mut name = room.borrow().name.clone();
    let admission = timeout(ADMISSION_TIMEOUT, admit(&mut receiver, room, &outbox, &mut name)).await;
    let farewell = match admission.unwrap_or(Err(Refusal::TooSlow)) {
        Err(refusal) => Some((refusal, Message::Denied(&refusal.name()).write(&name))),
        Ok((member, early)) => {
            tokio::select! {
                biased;
                () = outbox.closed() => {}
                _ = send_all(&mut sender, &outbox, room) => {}
                outcome = receive_all(&mut receiver, room, &member, early, &outbox) => {
                    outcome.unwrap_or_else(|refusal| outbox.close(refusal));
                }
            }
            room.borrow_mut().leave(&member);
            outbox.refusal().map(|refusal| (refusal, Message::Close(&refusal.name()).write(&name)))
        }
    };
    let _ = timeout(FAREWELL_TIMEOUT, close(sender, receiver, farewell)).await;
}

/// Waits for the token. Also returns the messages that came before it, as a browser's may. `name` becomes the room that was asked for.
async fn admit<S: AsyncRead>(
    receiver: &mut Receiver<S>,
    room: &RefCell<Room>,
    outbox: &Rc<Outbox>,
    name: &mut String,
) -> Result<(Rc<Member>, Vec<Bytes>), Refusal> {
    let mut early: Vec<Bytes> = Vec::new();
    let mut bytes_left = MAX_STRANGER_BYTES;
    loop {
        let bytes = receive(receiver, bytes_left).await?.ok_or(Refusal::WrongLink)?;
        bytes_left = bytes_left.checked_sub(bytes.len() as u64 + 1).ok_or(Refusal::TooLarge)?;
        if let Some((asked, Message::Token(token))) = Message::read(&bytes)? {
            *name = asked.into();
            return Ok((room.borrow_mut().admit(asked, token, outbox.clone())?, early));
        }
        early.push(bytes);
    }
}

async fn receive_all<S: AsyncRead>(
    receiver: &mut Receiver<S>,
    room: &RefCell<Room>,
    member: &Member,
    early: Vec<Bytes>,
    outbox: &Outbox,
) -> Result<(), Refusal> {
    let max_bytes = match member.role {
        Role::Host => MAX_HOST_BYTES,
        Role::Editor => MAX_EDITOR_BYTES,
        Role::Viewer => MAX_VIEWER_BYTES,
    };
    let mut allowance = Allowance { messages: BURST, at: Instant::now() };
    let mut early = early.into_iter();
    while outbox.refusal().is_none() {
        let next = match early.next() {
            Some(bytes) => Some(bytes),
            None => timeout(SILENCE_TIMEOUT, receive(receiver, max_bytes))
                .await
                .map_err(|_| Refusal::TooSlow)??,
        };
        let Some(bytes) = next else { break };
        let message = Message::read(&bytes)?.map(|(_, message)| message);
        if member.role != Role::Host {
            let base = if matches!(message, Some(Message::StateVector(_))) { STATE_VECTOR_COST } else { 1.0 };
            allowance.spend(base + bytes.len() as f64 / BYTES_PER_MESSAGE)?;
        }
        match message {
            Some(Message::Close(_)) => break,
            Some(message) => room.borrow_mut().receive(member, message)?,
            None => {}
        }
        tokio::task::yield_now().await;
    }
    Ok(())
}

/// Returns the next message, or `None` once the client has gone.
async fn receive<S: AsyncRead>(receiver: &mut Receiver<S>, max_bytes: u64) -> Result<Option<Bytes>, Refusal> {
    receiver.get_mut().reader_mut().set_limit(max_bytes);
    loop {
        return match receiver.next().await {
            Some(Ok(SocketMessage::Binary(bytes))) => Ok(Some(bytes)),
            Some(Ok(SocketMessage::Ping(_) | SocketMessage::Pong(_))) => continue,
            Some(Ok(SocketMessage::Close(_))) | None => Ok(None),
            Some(Err(tungstenite::Error::Capacity(_))) => Err(Refusal::TooLarge),
            Some(Err(_)) if receiver.get_ref().reader().limit() == 0 => Err(Refusal::TooLarge),
            Some(Err(tungstenite::Error::Io(_)))
            | Some(Err(tungstenite::Error::Protocol(
                tungstenite::error::ProtocolError::ResetWithoutClosingHandshake,
            ))) => Ok(None),
            Some(_) => Err(Refusal::Malformed),
        };
    }
}

async fn send_all<S: AsyncWrite>(
    sender: &mut Sender<S>,
    outbox: &Outbox,
    room: &RefCell<Room>,
) -> Option<()> {
    let mut versions = room.borrow().presence.subscribe();
    let mut sent_version = 0;
    loop {
        // The finished stroke goes before the presence in which it is no longer being drawn.
        while let Some(message) = outbox.pop() {
            send(sender, message).await?;
        }
        let version = *versions.borrow_and_update();
        let has_presence = version > sent_version;
        if has_presence {
            let message = {
                let room = room.borrow();
                Message::Awareness(room.presence.changed_since(sent_version)).write(&room.name)
            };
            sent_version = version;
            send(sender, message).await?;
        }
        timeout(FRAGMENT_TIMEOUT, sender.flush()).await.ok()?.ok()?;
        if has_presence {
            sleep(PRESENCE_INTERVAL).await;
        } else {
            tokio::select! {
                () = outbox.added() => {}
                _ = versions.changed() => {}
            }
        }
    }
}

async fn send<S: AsyncWrite>(sender: &mut Sender<S>, mut message: Bytes) -> Option<()> {
    let mut kind = Data::Binary;
    while !message.is_empty() {
        let fragment = message.split_to(message.len().min(FRAGMENT_BYTES));
        let frame = Frame::message(fragment, OpCode::Data(kind), message.is_empty());
        timeout(FRAGMENT_TIMEOUT, sender.feed(SocketMessage::Frame(frame))).await.ok()?.ok()?;
        kind = Data::Continue;
    }
    Some(())
}

/// Says why the connection ends, both as Hocuspocus does and in the WebSocket's own way.
async fn close<S: AsyncRead + AsyncWrite>(
    mut sender: Sender<S>,
    receiver: Receiver<S>,
    farewell: Option<(Refusal, Bytes)>,
) -> Option<()> {
    let frame = farewell
        .as_ref()
        .map(|(refusal, _)| CloseFrame { code: CloseCode::Policy, reason: refusal.name().into() });
    if let Some((_, message)) = farewell {
        send(&mut sender, message).await?;
    }
    sender.send(SocketMessage::Close(frame)).await.ok()?;
    io::AsyncWriteExt::shutdown(sender.get_mut()).await.ok()?;
    // Closing a socket that has unread bytes resets it, and the client might then never read the reason.
    let mut unread = receiver.into_inner().into_inner().0.into_inner();
    io::copy(&mut unread, &mut io::sink()).await.ok().map(drop)
}

/// A token bucket.
struct Allowance {
    messages: f64,
    at: Instant,
}

impl Allowance {
    fn spend(&mut self, messages: f64) -> Result<(), Refusal> {
        let now = Instant::now();
        let earned = now.duration_since(std::mem::replace(&mut self.at, now)).as_secs_f64() * RATE;
        self.messages = (self.messages + earned).min(BURST) - messages;
        if self.messages < 0.0 { Err(Refusal::TooFast) } else { Ok(()) }
    }
}
