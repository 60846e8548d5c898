//! A stroke's points, packed the same way in memory and in the file. docs/format.md has the layout.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use super::InkPoint;
use super::spill::SpillFile;

/// The maximum number of points in one stroke, which is over an hour of writing without lifting the pen.
pub const MAX_POINTS: usize = 4_000_000;

/// A board keeps this many bytes of points in memory, which is over 100,000 ordinary strokes.
const MAX_MEMORY_BYTES: usize = 28 << 20;

const CHANNELS: usize = 6;
/// The significant digits kept of each channel's largest value. The channels are x, y, pressure, time, x
/// tilt and y tilt.
const DIGITS: [i32; CHANNELS] = [10, 10, 9, 15, 6, 6];
const MAX_DECIMALS: i32 = 22;
/// This replaces a channel's decimal count when all its values are zero and none is stored.
const ALL_ZERO: u8 = 0xff;
/// The header holds the point count, the length, the mean pressure and each channel's decimal count.
const HEADER_BYTES: usize = 12 + CHANNELS;

/// An immutable, shared list of points. Each channel is delta-encoded on a decimal grid, so a point takes
/// about 7 bytes and decimal numbers round-trip exactly.
#[derive(Clone, Debug)]
pub struct Points(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Memory(Arc<[u8]>),
    /// The header's figures stay in memory, since they are all that a stroke smaller than a pixel needs.
    Disk {
        file: Arc<SpillFile>,
        offset: u32,
        size: u16,
        count: u16,
        length: f32,
        mean_pressure: f32,
    },
}

/// Limits the memory that the points of a board take as it is read. Those over the limit go to a
/// temporary file.
#[derive(Debug)]
pub struct PointBudget {
    bytes_left: usize,
    /// This is made when it is first needed, and holds `None` if that failed.
    file: Option<Option<Arc<SpillFile>>>,
}

impl Default for PointBudget {
    fn default() -> Self {
        Self { bytes_left: MAX_MEMORY_BYTES, file: None }
    }
}

impl PointBudget {
    /// Counts `points` against the budget, and moves them to the disk if it is spent.
    pub fn admit(&mut self, points: &mut Points) {
        match self.bytes_left.checked_sub(points.size()) {
            Some(left) => self.bytes_left = left,
            None => {
                let file = self.file.get_or_insert_with(|| SpillFile::new().ok().map(Arc::new));
                if let Some(spilled) = file.as_ref().and_then(|file| points.spilled(file)) {
                    *points = spilled;
                }
            }
        }
    }
}

impl PartialEq for Points {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Storage::Memory(a), Storage::Memory(b)) => Arc::ptr_eq(a, b) || a == b,
            (Storage::Disk { file: a, offset: here, .. }, Storage::Disk { file: b, offset: there, .. })
                if Arc::ptr_eq(a, b) && here == there =>
            {
                true
            }
            _ => self.size() == other.size() && self.readable_bytes() == other.readable_bytes(),
        }
    }
}

impl Points {
    /// Packs one or more points. Callers first round them to their real precision, which packs smaller.
    pub fn pack(points: &[InkPoint]) -> Self {
        let length: f64 = points.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum();
        let pressure = points.iter().map(|point| point.pressure).sum::<f64>() / points.len() as f64;
        let mut bytes = Vec::with_capacity(HEADER_BYTES + points.len() * 8);
        bytes.extend((points.len() as u32).to_le_bytes());
        bytes.extend((length as f32).to_le_bytes());
        bytes.extend((pressure as f32).to_le_bytes());
        bytes.resize(HEADER_BYTES, ALL_ZERO);

        let mut values = Vec::with_capacity(points.len());
        for channel in 0..CHANNELS {
            let read = |mut point: InkPoint| *channel_of(&mut point, channel);
            let Some(decimals) = quantise(points.iter().copied().map(read), DIGITS[channel], &mut values)
            else {
                continue;
            };
            bytes[HEADER_BYTES - CHANNELS + channel] = decimals;
            let mut previous = 0;
            for &value in &values {
                write_varint(value.wrapping_sub(previous), &mut bytes);
                previous = value;
            }
        }
        Self(Storage::Memory(bytes.into()))
    }

    /// Returns the points in `bytes`, or `None` if they are malformed. It does not unpack them.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (header, body) = bytes.split_at_checked(HEADER_BYTES)?;
        let decimals = header[HEADER_BYTES - CHANNELS..].iter().filter(|&&decimals| decimals != ALL_ZERO);
        let numbers = body.iter().filter(|&&byte| byte < 0x80).count();
        let points = Self(Storage::Memory(bytes.into()));
        let is_valid = (1..=MAX_POINTS).contains(&points.count())
            && numbers == points.count() * decimals.clone().count()
            && decimals.max().is_none_or(|&most| i32::from(most) <= MAX_DECIMALS)
            && points.length().is_finite()
            && (0.0..=1.0).contains(&points.mean_pressure());
        is_valid.then_some(points)
    }

    /// Returns the packed bytes. It fails only if they are in a temporary file that cannot be read.
    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match &self.0 {
            Storage::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
            Storage::Disk { file, offset, .. } => file.read(*offset, self.size()).map(Cow::Owned),
        }
    }

    /// Returns the number of packed bytes.
    pub fn size(&self) -> usize {
        match &self.0 {
            Storage::Memory(bytes) => bytes.len(),
            Storage::Disk { size, .. } => usize::from(*size),
        }
    }

    pub fn count(&self) -> usize {
        match &self.0 {
            Storage::Memory(bytes) => u32::from_le_bytes(header_word(bytes, 0)) as usize,
            Storage::Disk { count, .. } => usize::from(*count),
        }
    }

    /// Returns the length of the polyline through the points.
    pub fn length(&self) -> f64 {
        f64::from(match &self.0 {
            Storage::Memory(bytes) => f32::from_le_bytes(header_word(bytes, 1)),
            Storage::Disk { length, .. } => *length,
        })
    }

    pub fn mean_pressure(&self) -> f64 {
        f64::from(match &self.0 {
            Storage::Memory(bytes) => f32::from_le_bytes(header_word(bytes, 2)),
            Storage::Disk { mean_pressure, .. } => *mean_pressure,
        })
    }

    pub fn unpack(&self) -> Vec<InkPoint> {
        let mut points = Vec::new();
        self.unpack_into(&mut points);
        points
    }

    pub fn unpack_into(&self, points: &mut Vec<InkPoint>) {
        points.clear();
        points.resize(self.count(), InkPoint::default());
        let bytes = self.readable_bytes();
        let mut body = bytes[HEADER_BYTES..].iter();
        for (channel, &decimals) in bytes[HEADER_BYTES - CHANNELS..HEADER_BYTES].iter().enumerate() {
            if decimals == ALL_ZERO {
                continue;
            }
            let per_unit = 10f64.powi(decimals.into());
            let mut value = 0i64;
            let mut next = || {
                value = value.wrapping_add(read_varint(&mut body));
                value as f64 / per_unit
            };
            // Choosing the field outside the loops makes them much quicker.
            match channel {
                0 => points.iter_mut().for_each(|point| point.position.x = next()),
                1 => points.iter_mut().for_each(|point| point.position.y = next()),
                2 => points.iter_mut().for_each(|point| point.pressure = next()),
                _ => points.iter_mut().for_each(|point| *channel_of(point, channel) = next()),
            }
        }
    }

    /// The temporary file stands in for memory, so failing to read it is as fatal as a bad swap device.
    /// Going on with wrong points could save them over the right ones.
    fn readable_bytes(&self) -> Cow<'_, [u8]> {
        self.bytes().expect("the temporary file that holds the board's points cannot be read")
    }

    /// Returns the same points in `file`, unless it is full or they are too many.
    fn spilled(&self, file: &Arc<SpillFile>) -> Option<Self> {
        let Storage::Memory(bytes) = &self.0 else { return None };
        Some(Self(Storage::Disk {
            size: bytes.len().try_into().ok()?,
            count: self.count().try_into().ok()?,
            offset: file.append(bytes)?,
            file: file.clone(),
            length: self.length() as f32,
            mean_pressure: self.mean_pressure() as f32,
        }))
    }
}

fn header_word(bytes: &[u8], index: usize) -> [u8; 4] {
    bytes.as_chunks().0[index]
}

/// Returns the decimal places needed to tell apart values that differ by `precision`.
pub fn decimal_step(precision: f64) -> i32 {
    (-precision.log10() - 1e-9).ceil().clamp(0.0, MAX_DECIMALS.into()) as i32
}

pub fn rounded(value: f64, decimals: i32) -> f64 {
    let per_unit = 10f64.powi(decimals);
    (value * per_unit).round() / per_unit
}

fn channel_of(point: &mut InkPoint, channel: usize) -> &mut f64 {
    match channel {
        0 => &mut point.position.x,
        1 => &mut point.position.y,
        2 => &mut point.pressure,
        3 => &mut point.milliseconds,
        4 => &mut point.tilt.x,
        _ => &mut point.tilt.y,
    }
}

/// Fills `integers` with `values` on the coarsest decimal grid that keeps `digits` of the largest. Returns
/// that grid's decimal places, or `None` if all values are zero.
fn quantise(values: impl Iterator<Item = f64> + Clone, digits: i32, integers: &mut Vec<i64>) -> Option<u8> {
    let largest = values.clone().fold(0.0, |largest, value| value.abs().max(largest));
    if largest == 0.0 {
        return None;
    }
    let finest = (digits - 1 - largest.log10().floor() as i32).clamp(0, MAX_DECIMALS);
    let per_unit = 10f64.powi(finest);
    integers.clear();
    integers.extend(values.map(|value| (value * per_unit).round() as i64));
    let mut decimals = finest;
    while decimals > 0 && integers.iter().all(|value| value % 10 == 0) {
        for value in integers.iter_mut() {
            *value /= 10;
        }
        decimals -= 1;
    }
    Some(decimals as u8)
}

fn write_varint(value: i64, bytes: &mut Vec<u8>) {
    let mut zigzag = ((value << 1) ^ (value >> 63)) as u64;
    while zigzag >= 0x80 {
        bytes.push(zigzag as u8 | 0x80);
        zigzag >>= 7;
    }
    bytes.push(zigzag as u8);
}

#[inline(always)]
fn read_varint(bytes: &mut std::slice::Iter<u8>) -> i64 {
    // Nearly every number takes one byte or two, in no order that a processor could predict.
    if let &[first, second, ..] = bytes.as_slice()
        && first & second < 0x80
    {
        let has_second = first >> 7;
        *bytes = bytes.as_slice()[1 + usize::from(has_second)..].iter();
        return from_zigzag(u64::from(first & 0x7f) | u64::from(second * has_second) << 7);
    }
    let mut zigzag = 0u64;
    let mut shift = 0u32;
    for &byte in bytes {
        zigzag |= u64::from(byte & 0x7f).wrapping_shl(shift);
        shift = shift.wrapping_add(7);
        if byte < 0x80 {
            break;
        }
    }
    from_zigzag(zigzag)
}

fn from_zigzag(zigzag: u64) -> i64 {
    (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
}

#[cfg(test)]
mod tests {
    use glam::dvec2;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn handwriting() -> Vec<InkPoint> {
        (0..200)
            .map(f64::from)
            .map(|t| InkPoint {
                position: dvec2(rounded(t * 1.3, 3), rounded((t / 5.0).sin() * -20.0, 3)),
                pressure: rounded(0.5 + (t / 30.0).sin() / 3.0, 3),
                milliseconds: t * 4.0,
                tilt: dvec2(0.0, 0.0),
            })
            .collect()
    }

    #[test]
    fn decimal_numbers_come_back_exactly_and_compactly() {
        let points = Points::pack(&handwriting());
        assert_eq!(points.unpack(), handwriting());
        assert!(points.size() < 200 * 7);
    }

    #[test]
    fn any_scale_keeps_ten_digits() {
        for scale in [1e-9, 1.0, 1e9] {
            let position = dvec2(std::f64::consts::PI, -std::f64::consts::E) * scale;
            let point = InkPoint { position, milliseconds: 1.7e12 + 0.5, ..InkPoint::default() };
            let back = Points::pack(&[point]).unpack()[0];
            assert!(back.position.distance(position) < scale * 1e-9);
            assert_eq!(back.milliseconds, point.milliseconds);
        }
    }

    #[test]
    fn intact_bytes_are_accepted_and_truncated_bytes_are_rejected() {
        let points = Points::pack(&handwriting());
        assert_eq!(Points::from_bytes(&points.bytes().unwrap()), Some(points.clone()));
        assert_eq!(Points::from_bytes(&points.bytes().unwrap()[..100]), None);
    }

    #[test]
    fn points_beyond_the_budget_go_to_the_disk_and_come_back_the_same() {
        let mut budget = PointBudget { bytes_left: 100_000, file: None };
        let handwriting = handwriting();
        let originals: Vec<_> = (0..3000).map(|index| Points::pack(&handwriting[index % 150..])).collect();
        let mut admitted = originals.clone();
        for points in &mut admitted {
            budget.admit(points);
        }
        let in_memory = admitted.iter().filter(|points| matches!(points.0, Storage::Memory(_)));
        assert!((90_000..=100_000).contains(&in_memory.map(Points::size).sum::<usize>()));
        let figures = |points: &Points| (points.unpack(), points.length(), points.mean_pressure());
        for (admitted, original) in admitted.iter().zip(&originals) {
            assert_eq!(admitted, original);
            assert_eq!(figures(admitted), figures(original));
        }
        assert_ne!(admitted[2998], admitted[2999]);
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn corrupt_bytes_are_rejected_or_unpack_to_finite_points(index in 0..40usize, byte: u8) {
            let mut bytes = Points::pack(&handwriting()).bytes().unwrap().to_vec();
            bytes[index] = byte;
            if let Some(points) = Points::from_bytes(&bytes) {
                prop_assert!(points.unpack().iter().all(|point| point.position.is_finite()));
            }
        }
    }
}
