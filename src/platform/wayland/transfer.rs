//! Moves the bytes of a paste or a drop, which one program writes to a pipe and another reads.

use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use wayland_client::protocol::wl_data_offer::WlDataOffer;

use crate::media;
use crate::platform::clipboard::selection::Offer;

/// A program that is silent for longer than this has hung.
const TIMEOUT: Timespec = Timespec { tv_sec: 4, tv_nsec: 0 };

/// Asks for one format of an offer. The request has yet to be flushed.
pub fn request(offer: &WlDataOffer, format: &str) -> io::Result<PipeReader> {
    let (reader, writer) = io::pipe()?;
    offer.receive(format.into(), writer.as_fd());
    Ok(reader)
}

/// Reads to the end, or until there is more than any image may have.
pub fn read(mut pipe: PipeReader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut piece = vec![0; 64 << 10];
    loop {
        if rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&pipe, PollFlags::IN)], Some(&TIMEOUT)))? == 0
        {
            return Err(io::Error::other("the program that holds the clipboard does not answer"));
        }
        let length = pipe.read(&mut piece)?;
        if length == 0 || media::check_size(bytes.len() as u64).is_err() {
            return Ok(bytes);
        }
        bytes.extend(&piece[..length]);
    }
}

/// Writes one format on a new thread, since it may be slow to make and its reader slow to read.
pub fn write(offers: Arc<[Offer]>, format: String, pipe: OwnedFd) {
    std::thread::spawn(move || {
        let bytes = offers.iter().find(|offer| offer.names.contains(&&*format)).and_then(Offer::bytes);
        // Some programs hand over a pipe that does not block.
        let written = rustix::io::ioctl_fionbio(&pipe, false)
            .map_err(io::Error::from)
            .and_then(|()| std::fs::File::from(pipe).write_all(bytes.unwrap_or_default()));
        if let Err(error) = written {
            log::debug!("a program did not take all that was copied: {error}");
        }
    });
}
