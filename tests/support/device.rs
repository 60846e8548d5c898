//! A client of Xorg's `inputtest` driver, whose messages are in `xf86-input-inputtest-protocol.h`.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;

use super::until;

const VERSION: u32 = 0;
const SYNC: u32 = 1;
const MOTION: u32 = 2;
const PROXIMITY: u32 = 3;
const BUTTON: u32 = 4;
const TOUCH: u32 = 6;
const PINCH: u32 = 7;

const SCROLL_AXIS: usize = 3;
const PRESSURE_AXIS: usize = 4;
const AXIS_COUNT: usize = 64;

pub type Point = (f64, f64);

/// Each call returns once the server has acted on it. Positions are screen pixels.
pub struct Device {
    socket: UnixStream,
    screen: Point,
}

impl Device {
    pub fn connect(path: &Path, screen: Point) -> Self {
        let mut socket = None;
        until("the device is there", || {
            socket = UnixStream::connect(path).ok();
            socket.is_some()
        });
        let device = Self { socket: socket.unwrap(), screen };
        device.send(VERSION, &[1u16, 1].map(u16::to_le_bytes).concat());
        (&device.socket).read_exact(&mut [0; 12]).unwrap();
        device
    }

    pub fn move_to(&self, at: Point) {
        self.post(MOTION, [1, 0], &self.place(at));
    }

    /// `pressure` is from 0 to 1.
    pub fn press_at(&self, at: Point, pressure: f64) {
        self.post(MOTION, [1, 0], &[&self.place(at)[..], &[(PRESSURE_AXIS, pressure * 1000.0)]].concat());
    }

    pub fn near(&self, is_near: bool, at: Point) {
        self.post(PROXIMITY, [is_near.into(), 0], &self.place(at));
    }

    pub fn button(&self, number: u32, down: bool) {
        self.post(BUTTON, [1, number, down.into(), 0], &[]);
    }

    pub fn click(&self, number: u32) {
        [true, false].into_iter().for_each(|down| self.button(number, down));
    }

    pub fn drag(&self, button: u32, path: &[Point]) {
        self.move_to(path[0]);
        self.button(button, true);
        path.iter().for_each(|&at| self.move_to(at));
        self.button(button, false);
    }

    /// Comes near, draws with a pressure that depends on how far along it is, and leaves.
    pub fn write(&self, path: &[Point], pressure: impl Fn(f64) -> f64) {
        self.near(true, path[0]);
        self.press_at(path[0], pressure(0.0));
        self.button(1, true);
        path.iter()
            .enumerate()
            .for_each(|(index, &at)| self.press_at(at, pressure(index as f64 / (path.len() - 1) as f64)));
        self.button(1, false);
        self.near(false, path[path.len() - 1]);
    }

    /// `phase` is 0, 1 or 2, for landing, moving or lifting.
    pub fn touch(&self, finger: u32, phase: u32, at: Point) {
        self.post(TOUCH, [finger, 18 + phase], &self.place(at));
    }

    pub fn scroll(&self, notches: f64) {
        self.post(MOTION, [0, 0], &[(SCROLL_AXIS, notches * 120.0)]);
    }

    /// `phase` is as for `touch`, and `scale` counts from the gesture's start.
    pub fn pinch(&self, phase: u16, scale: f64) {
        let head = [27 + phase, 2, 0, 0].map(u16::to_le_bytes).concat();
        self.send(PINCH, &[head, [0.0, 0.0, 0.0, 0.0, scale, 0.0].map(f64::to_le_bytes).concat()].concat());
        self.sync();
    }

    fn place(&self, (x, y): Point) -> [(usize, f64); 2] {
        [(0, x * 65536.0 / self.screen.0), (1, y * 65536.0 / self.screen.1)]
    }

    fn post<const N: usize>(&self, kind: u32, words: [u32; N], axes: &[(usize, f64)]) {
        let (mut mask, mut values) = (0u64, [0.0; 2 * AXIS_COUNT]);
        for &(axis, value) in axes {
            mask |= 1 << axis;
            values[axis] = value;
        }
        let parts: [&[u8]; 5] = [
            &words.map(u32::to_le_bytes).concat(),
            &[0; 4],
            &mask.to_le_bytes(),
            &[0; 4],
            &values.map(f64::to_le_bytes).concat(),
        ];
        self.send(kind, &parts.concat());
        self.sync();
    }

    fn sync(&self) {
        self.send(SYNC, &[]);
        (&self.socket).read_exact(&mut [0; 8]).unwrap();
    }

    fn send(&self, kind: u32, body: &[u8]) {
        let header = [8 + body.len() as u32, kind].map(u32::to_le_bytes).concat();
        (&self.socket).write_all(&[&header, body].concat()).unwrap();
    }
}
