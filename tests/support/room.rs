//! Servers of shared boards, and a client that speaks their protocol by hand.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::process::Command;
use std::sync::Once;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};
use yrs::encoding::read::{Cursor, Read};
use yrs::encoding::write::Write;
use yrs::{Any, Doc, Map, Transact};

use super::{Home, Program, TIMEOUT, until};

const WEB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/web");
pub const SYNC: u8 = 0;
pub const AWARENESS: u8 = 1;
pub const AUTH: u8 = 2;
pub const CLOSE: u8 = 7;
pub const STATUS: u8 = 8;

/// `inkfield share`, with its links.
pub struct Host {
    pub program: Program,
    pub edit: String,
    pub view: String,
}

impl Host {
    /// It listens on the loopback address, unless it is given a relay.
    pub fn start(home: &Home, board: &str, relay: Option<&str>) -> Self {
        let venue = relay.map_or(["--listen", "127.0.0.1:0"], |relay| ["--relay", relay]);
        Self::of(Program::start(home.inkfield(&["share", board]).args(venue)))
    }

    pub fn of(mut program: Program) -> Self {
        let links: Value = serde_json::from_str(&first_line(&mut program, "{")).unwrap();
        let [edit, view] = ["edit", "view"].map(|kind| links[kind].as_str().unwrap().to_owned());
        Self { program, edit, view }
    }
}

pub struct Relay {
    pub program: Program,
    pub url: String,
}

impl Relay {
    /// Starts the relay as `scripts/relay` does, on a free port.
    pub fn start(home: &Home, key: &str, arguments: &[&str]) -> Self {
        static BUNDLE: Once = Once::new();
        BUNDLE.call_once(|| {
            assert!(
                Command::new("node")
                    .args(["bundle.js", ".", "dist"])
                    .current_dir(WEB)
                    .status()
                    .unwrap()
                    .success()
            );
        });
        let mut command = home.command("node");
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("INKFIELD_RELAY_KEY", key);
        Self::of(Program::start(
            command.arg(format!("{WEB}/relay/relay.js")).args(["--listen", "127.0.0.1:0"]).args(arguments),
        ))
    }

    pub fn of(mut program: Program) -> Self {
        Self { url: first_line(&mut program, "http"), program }
    }
}

fn first_line(program: &mut Program, start: &str) -> String {
    let mut line = None;
    until("the server prints its address", || {
        assert!(program.is_running(), "it ended: {}", program.output());
        line = program
            .output()
            .split_inclusive('\n')
            .find(|line| line.starts_with(start) && line.ends_with('\n'))
            .map(String::from);
        line.is_some()
    });
    line.unwrap().trim().into()
}

/// Returns a link's `host:port`, room and token.
pub fn parts_of(link: &str) -> [&str; 3] {
    let parts = Vec::from_iter(link.trim_start_matches("http://").split(['/', '#']));
    parts.try_into().unwrap()
}

pub struct RawClient {
    socket: WebSocket<TcpStream>,
    room: String,
    doc: Doc,
    clock: u32,
}

impl RawClient {
    /// Opens the socket, and sends nothing.
    pub fn connect(link: &str) -> Self {
        let [address, room, _] = parts_of(link);
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        let config =
            WebSocketConfig::default().read_buffer_size(8192).max_frame_size(None).max_message_size(None);
        let (socket, _) =
            tungstenite::client::client_with_config(format!("ws://{address}/{room}"), stream, Some(config))
                .unwrap();
        Self { socket, room: room.into(), doc: Doc::new(), clock: 0 }
    }

    /// Connects, and waits to be let in.
    pub fn join(link: &str) -> Self {
        let mut client = Self::connect(link);
        client.send(&[AUTH, 0], format!("{}:{}", parts_of(link)[2], fastrand::u64(..)).as_bytes());
        assert_eq!(client.next_of(AUTH)[0], 2);
        client
    }

    /// Sends a message, and returns whether the socket took it.
    pub fn send(&mut self, kind: &[u8], body: &[u8]) -> bool {
        let mut bytes = Vec::new();
        bytes.write_string(&self.room);
        bytes.extend(kind);
        bytes.write_buf(body);
        self.socket.send(Message::binary(bytes)).is_ok()
    }

    pub fn send_presence(&mut self, presence: &Value) -> bool {
        self.clock += 1;
        let mut body = vec![1];
        body.write_var(self.doc.client_id().get());
        body.write_var(self.clock);
        body.write_string(&presence.to_string());
        self.send(&[AWARENESS], &body)
    }

    /// Adds an item with these fields in its header, and packed points if it is a stroke.
    pub fn add(&mut self, id: u128, header: &Value, data: &[u8]) {
        let mut fields = json!({ "generation": 1, "order": "8000000000000001", "placement": [1, 0, 0, 1, 0, 0], "bounds": [0, 0, 100, 100] });
        fields.as_object_mut().unwrap().extend(header.as_object().unwrap().clone());
        let json = fields.to_string();
        let record = [&(json.len() as u32).to_le_bytes(), json.as_bytes(), data].concat();
        let items = self.doc.get_or_insert_map("items");
        let mut transaction = self.doc.transact_mut();
        items.insert(&mut transaction, format!("{id:032x}"), Any::Buffer(record.into()));
        let update = transaction.encode_update_v1();
        drop(transaction);
        self.send(&[SYNC, 2], &update);
    }

    pub fn add_note(&mut self, text: &str) {
        self.add(
            fastrand::u128(..),
            &json!({ "kind": "note", "properties": { "kind": "note", "text": text } }),
            &[],
        );
    }

    /// Returns the type and the body of the next message, or `None` once the socket has closed.
    pub fn next(&mut self) -> Option<(u8, Vec<u8>)> {
        loop {
            match self.socket.read() {
                Ok(Message::Binary(bytes)) => {
                    let rest = &bytes[1 + usize::from(bytes[0])..];
                    return Some((rest[0], rest[1..].to_vec()));
                }
                Ok(_) => {}
                Err(tungstenite::Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => {
                    panic!("the server says nothing")
                }
                Err(_) => return None,
            }
        }
    }

    #[track_caller]
    pub fn next_of(&mut self, kind: u8) -> Vec<u8> {
        std::iter::from_fn(|| self.next()).find(|(own, _)| *own == kind).expect("the socket has closed").1
    }

    /// Returns the states in the next presence message.
    pub fn next_presence(&mut self) -> Vec<Value> {
        let body = self.next_of(AWARENESS);
        let mut cursor = Cursor::new(&body);
        let [_length, count] = [(); 2].map(|()| cursor.read_var::<u64>().unwrap());
        let state = |_| {
            let [_client, _clock] = [(); 2].map(|()| cursor.read_var::<u64>().unwrap());
            serde_json::from_str(cursor.read_string().unwrap()).unwrap()
        };
        (0..count).map(state).collect()
    }

    /// Waits for the server to close the socket, and returns the reason that it gave.
    pub fn reason_for_closing(&mut self) -> String {
        let reason = String::from_utf8(self.next_of(CLOSE)[1..].to_vec()).unwrap();
        while self.next().is_some() {}
        reason
    }

    /// Throws away whatever has arrived.
    pub fn drain(&mut self) {
        self.socket.get_ref().set_nonblocking(true).unwrap();
        while self.socket.read().is_ok() {}
        self.socket.get_ref().set_nonblocking(false).unwrap();
    }
}
