//! Passes SDL's connection on to the compositor, and hides two globals from SDL on the way.
//!
//! SDL2 binds the tablet protocol and drops the pressure, and its clipboard holds only text. Inkfield binds both
//! itself, and several compositors send such events to only one of a client's bindings.

use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};

const HIDDEN: [&str; 2] = ["zwp_tablet_manager_v2", "wl_data_device_manager"];
/// The first object that any client makes is its registry, and SDL is the first to use the connection.
const SDL_REGISTRY: u32 = 2;
const GLOBAL_EVENT: u32 = 0;
const HEADER_BYTES: usize = 8;
/// The most descriptors that Linux passes in one message.
const MAX_DESCRIPTORS: usize = 253;

/// Starts relaying, and returns the socket for SDL. The relay ends when either side closes.
pub fn start(compositor: UnixStream) -> io::Result<UnixStream> {
    let (for_sdl, sdl) = UnixStream::pair()?;
    let (requests_from, requests_to) = (sdl.try_clone()?, compositor.try_clone()?);
    std::thread::spawn(move || relay(&requests_from, &requests_to, std::mem::take));
    std::thread::spawn(move || {
        let mut filter = Filter { is_listing: true };
        relay(&compositor, &sdl, |received| filter.take_messages(received));
    });
    Ok(for_sdl)
}

/// `take` removes the bytes that are ready to be sent from those that have been received.
fn relay(from: &UnixStream, to: &UnixStream, mut take: impl FnMut(&mut Vec<u8>) -> Vec<u8>) {
    let mut received = Vec::new();
    let mut descriptors = Vec::new();
    while receive(from, &mut received, &mut descriptors).is_ok_and(|length| length > 0) {
        let ready = take(&mut received);
        if !ready.is_empty() && send(to, &ready, std::mem::take(&mut descriptors)).is_err() {
            break;
        }
    }
    let _ = to.shutdown(Shutdown::Both);
}

fn receive(from: &UnixStream, bytes: &mut Vec<u8>, descriptors: &mut Vec<OwnedFd>) -> io::Result<usize> {
    let mut buffer = [0; 16 << 10];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let message = retry_on_intr(|| {
        net::recvmsg(from, &mut [IoSliceMut::new(&mut buffer)], &mut control, RecvFlags::CMSG_CLOEXEC)
    })?;
    for part in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = part {
            descriptors.extend(received);
        }
    }
    bytes.extend(&buffer[..message.bytes]);
    Ok(message.bytes)
}

fn send(mut to: &UnixStream, bytes: &[u8], descriptors: Vec<OwnedFd>) -> io::Result<()> {
    let borrowed = Vec::from_iter(descriptors.iter().map(AsFd::as_fd));
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_DESCRIPTORS))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !borrowed.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(&borrowed));
    }
    let sent = retry_on_intr(|| net::sendmsg(to, &[IoSlice::new(bytes)], &mut control, SendFlags::NOSIGNAL))?;
    to.write_all(&bytes[sent..])
}

struct Filter {
    /// SDL's registry is still being told of the globals that there are. Afterwards its id may be used again.
    is_listing: bool,
}

impl Filter {
    /// Removes the whole messages from `received`, and returns those that are not hidden.
    fn take_messages(&mut self, received: &mut Vec<u8>) -> Vec<u8> {
        let word =
            |bytes: &[u8], index: usize| bytes.as_chunks().0.get(index).copied().map(u32::from_ne_bytes);
        let mut kept = Vec::new();
        let mut rest = &received[..];
        while self.is_listing
            && let Some((object, size_and_opcode)) = word(rest, 0).zip(word(rest, 1))
        {
            let Some((message, after)) =
                rest.split_at_checked(HEADER_BYTES.max(size_and_opcode as usize >> 16))
            else {
                break;
            };
            self.is_listing = object == SDL_REGISTRY;
            // The global's number and the length of its interface's name come before that name.
            let interface =
                message.get(HEADER_BYTES + 8..).and_then(|name| name.split(|&byte| byte == 0).next());
            let is_global = self.is_listing && size_and_opcode & 0xffff == GLOBAL_EVENT;
            if !(is_global && HIDDEN.iter().any(|hidden| interface == Some(hidden.as_bytes()))) {
                kept.extend(message);
            }
            rest = after;
        }
        if !self.is_listing {
            kept.extend(std::mem::take(&mut rest));
        }
        *received = rest.to_vec();
        kept
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn global(registry: u32, interface: &str) -> Vec<u8> {
        let mut name = Vec::from(interface);
        name.resize((interface.len() + 1).next_multiple_of(4), 0);
        let head = [registry, (name.len() as u32 + 20) << 16, 7, interface.len() as u32 + 1];
        [head.map(u32::to_ne_bytes).concat(), name, 1u32.to_ne_bytes().into()].concat()
    }

    #[test]
    fn only_sdl_misses_the_hidden_globals_however_the_stream_is_cut() {
        let messages =
            [global(2, "wl_seat"), global(2, HIDDEN[0]), global(2, "wl_shm"), global(9, HIDDEN[0])];
        let stream = messages.concat();
        for piece_length in 1..stream.len() {
            let mut filter = Filter { is_listing: true };
            let mut received = Vec::new();
            let mut passed = Vec::new();
            for piece in stream.chunks(piece_length) {
                received.extend(piece);
                passed.extend(filter.take_messages(&mut received));
            }
            assert_eq!(passed, [&messages[0][..], &messages[2], &messages[3]].concat());
        }
    }
}
