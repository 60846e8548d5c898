//! Chooses between Wayland and XWayland, before SDL starts.

use std::env;
use std::os::fd::IntoRawFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_registry::{self, WlRegistry};
use wayland_client::{Connection, Dispatch, QueueHandle};

use super::error::WaylandError;
use super::relay;

/// Returns SDL's video drivers in the order in which to try them. The user's own `SDL_VIDEODRIVER` outranks this.
pub fn choose_drivers() -> &'static str {
    let chosen = env::var("SDL_VIDEODRIVER").ok();
    let may_be_wayland = chosen.as_ref().is_none_or(|drivers| drivers.contains("wayland"));
    let Some(socket) = socket_path().filter(|_| may_be_wayland) else { return "x11" };
    let has_choice = chosen.is_none() && env::var_os("DISPLAY").is_some();
    let reason = match globals(&socket).map(|globals| what_is_missing(&globals)) {
        Ok(Some(missing)) if has_choice => missing.to_owned(),
        Ok(_) => match connect_sdl(&socket) {
            Ok(()) => return "wayland,x11",
            Err(error) => error.to_string(),
        },
        Err(error) => error.to_string(),
    };
    log::warn!("using X11 in place of Wayland: {reason}");
    "x11"
}

fn socket_path() -> Option<PathBuf> {
    let name = env::var_os("WAYLAND_DISPLAY").filter(|name| !name.is_empty())?;
    Some(Path::new(&env::var_os("XDG_RUNTIME_DIR").unwrap_or_default()).join(name))
}

fn what_is_missing(globals: &[String]) -> Option<&'static str> {
    let has = |name: &str| globals.iter().any(|global| global == name);
    if !has("zwp_tablet_manager_v2") {
        Some("the compositor has no tablet protocol")
    } else if !has("zxdg_decoration_manager_v1") && !has_libdecor() {
        Some("the compositor draws no title bars, and libdecor is not installed")
    } else {
        None
    }
}

fn has_libdecor() -> bool {
    // SAFETY: the name is a terminated string. The library stays loaded, since SDL is about to use it.
    unsafe { !sdl2::sys::SDL_LoadObject(c"libdecor-0.so.0".as_ptr()).is_null() }
}

struct Probe;

impl Dispatch<WlRegistry, GlobalListContents> for Probe {
    fn event(
        _: &mut Self,
        _: &WlRegistry,
        _: wl_registry::Event,
        _: &GlobalListContents,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }
}

fn globals(socket: &Path) -> Result<Vec<String>, WaylandError> {
    let connection = Connection::from_socket(UnixStream::connect(socket)?)?;
    let (globals, _) = registry_queue_init::<Probe>(&connection)?;
    Ok(globals.contents().clone_list().into_iter().map(|global| global.interface).collect())
}

/// Makes SDL's next connection go through the relay.
fn connect_sdl(socket: &Path) -> Result<(), WaylandError> {
    let for_sdl = relay::start(UnixStream::connect(socket)?)?;
    // SAFETY: no C library runs on another thread yet, and Rust's own readers of the environment take a lock.
    unsafe { env::set_var("WAYLAND_SOCKET", for_sdl.into_raw_fd().to_string()) };
    Ok(())
}
