//! The crosshair that a pen shows. Each tool has a cursor of its own, and SDL2 sets only the mouse's.

use std::io::{self, Write};
use std::os::fd::AsFd;

use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::{Dispatch, QueueHandle};

/// The cursor's middle pixel, which points.
pub const HOTSPOT: i32 = 7;
const SIDE: i32 = 2 * HOTSPOT + 1;

/// Returns a black cross with a white edge, which shows on any paper.
pub fn crosshair<S>(memory: &WlShm, queue: &QueueHandle<S>) -> io::Result<WlBuffer>
where
    S: Dispatch<WlShmPool, ()> + Dispatch<WlBuffer, ()> + 'static,
{
    let pixel = |index: i32| match (index % SIDE - HOTSPOT).abs().min((index / SIDE - HOTSPOT).abs()) {
        0 => [0, 0, 0, 255],
        1 => [255; 4],
        _ => [0; 4],
    };
    let mut file = tempfile::tempfile()?;
    file.write_all(&Vec::from_iter((0..SIDE * SIDE).flat_map(pixel)))?;
    let pool = memory.create_pool(file.as_fd(), 4 * SIDE * SIDE, queue, ());
    let buffer = pool.create_buffer(0, SIDE, SIDE, 4 * SIDE, Format::Argb8888, queue, ());
    pool.destroy();
    Ok(buffer)
}
