//! The server's thread, which accepts connections.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::task::{LocalSet, spawn_local};
use tokio::time::{sleep, timeout};

use super::http::{self, Socket};
use super::room::Room;
use crate::sharing::Refusal;
use crate::sharing::access::Policy;
use crate::sharing::assets::Assets;

/// A process may usually have 1,024 files open, and saving the board needs some of those.
const MAX_SOCKETS: usize = 700;
const HEADER_TIMEOUT: Duration = Duration::from_secs(10);
/// How long the guests' connections are given to say that the server is closing.
const FAREWELL: Duration = Duration::from_millis(300);

/// Dropping it closes the port and all connections.
pub struct Server {
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    pub fn start(
        listener: std::net::TcpListener,
        name: String,
        policy: Policy,
        assets: Assets,
    ) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        listener.set_nonblocking(true)?;
        let listener = {
            let _context = runtime.enter();
            TcpListener::from_std(listener)?
        };
        let (stop, stopped) = oneshot::channel();
        let thread = thread::Builder::new().name("sharing server".into()).spawn(move || {
            let room = Rc::new(RefCell::new(Room::new(name, policy, assets)));
            let tasks = LocalSet::new();
            tasks.block_on(&runtime, async {
                tokio::select! {
                    _ = stopped => {}
                    () = accept(listener, &room) => {}
                }
            });
            room.borrow_mut().close(Refusal::HostAway);
            runtime.block_on(async { _ = timeout(FAREWELL, tasks).await });
        })?;
        Ok(Self { stop: Some(stop), thread: Some(thread) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop = None;
        self.thread.take().map(JoinHandle::join);
    }
}

async fn accept(listener: TcpListener, room: &Rc<RefCell<Room>>) {
    let permits = std::sync::Arc::new(tokio::sync::Semaphore::new(MAX_SOCKETS));
    while let Ok(permit) = permits.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                _ = spawn_local(serve(stream, Socket { room: room.clone(), _permit: Rc::new(permit) }))
            }
            Err(error) => {
                log::warn!("a connection could not be accepted: {error}");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve(stream: TcpStream, socket: Socket) {
    // Live ink is many small messages, which must not wait for each other.
    let _ = stream.set_nodelay(true);
    let service = service_fn(move |request| http::respond(socket.clone(), request));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT).keep_alive(true);
    if let Err(error) = builder.serve_connection(TokioIo::new(stream), service).with_upgrades().await {
        log::debug!("a request failed: {error}");
    }
}
