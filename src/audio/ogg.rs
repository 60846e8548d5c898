//! Writes a sound as an Ogg Opus file, as RFC 7845 describes.

use std::io::{self, Write};

use ::ogg::{PacketWriteEndInfo, PacketWriter};

use super::sound::PACKET_SAMPLES;
use super::{SAMPLE_RATE, Sound};

const STREAM: u32 = 1;
/// The encoder delays the sound by this many samples, which a player skips.
const PRE_SKIP: u16 = 312;
/// A player can seek to the start of any page, and this makes one a second.
const PACKETS_PER_PAGE: usize = 50;
const VENDOR: &[u8] = b"Inkfield";

pub fn write_ogg(out: impl Write, sound: &Sound) -> io::Result<()> {
    let [version, channels] = [1, 1];
    let gain_and_mapping = [0; 3];
    let head: [&[u8]; 5] = [
        b"OpusHead",
        &[version, channels],
        &PRE_SKIP.to_le_bytes(),
        &SAMPLE_RATE.to_le_bytes(),
        &gain_and_mapping,
    ];
    let comment_count = 0u32;
    let tags: [&[u8]; 4] =
        [b"OpusTags", &(VENDOR.len() as u32).to_le_bytes(), VENDOR, &comment_count.to_le_bytes()];

    let mut writer = PacketWriter::new(out);
    writer.write_packet(head.concat(), STREAM, PacketWriteEndInfo::EndPage, 0)?;
    writer.write_packet(tags.concat(), STREAM, PacketWriteEndInfo::EndPage, 0)?;
    for (count, packet) in (1..).zip((0..).map_while(|index| sound.packet(index))) {
        let end = match count {
            _ if count == sound.packet_count() => PacketWriteEndInfo::EndStream,
            _ if count % PACKETS_PER_PAGE == 0 => PacketWriteEndInfo::EndPage,
            _ => PacketWriteEndInfo::NormalPacket,
        };
        writer.write_packet(packet, STREAM, end, (count * PACKET_SAMPLES) as u64)?;
    }
    Ok(())
}
