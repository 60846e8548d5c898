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

const XI_TOUCH_BEGIN: u32 = 18;
const XI_PINCH_BEGIN: u16 = 27;

const SCROLL_AXIS: usize = 3;
const PRESSURE_AXIS: usize = 4;
const AXIS_COUNT: usize = 64;

pub type Point = (f64, f64);

/// The stage of a touch or a pinch.
#[derive(Clone, Copy)]
pub enum Phase {
    Begin,
    Update,
    End,
}

/// A scripted input device. Each call returns once the server has acted on it. Positions are in screen
/// pixels.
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
        self.post(MOTION, [1, 0], &self.position_axes(at));
    }

    /// Moves to `at` with a pressure from 0 to 1.
    pub fn move_with_pressure(&self, at: Point, pressure: f64) {
        self.post(
            MOTION,
            [1, 0],
            &[&self.position_axes(at)[..], &[(PRESSURE_AXIS, pressure * 1000.0)]].concat(),
        );
    }

    pub fn enter_proximity(&self, at: Point) {
        self.post(PROXIMITY, [1, 0], &self.position_axes(at));
    }

    pub fn leave_proximity(&self, at: Point) {
        self.post(PROXIMITY, [0, 0], &self.position_axes(at));
    }

    pub fn press(&self, button: u32) {
        self.post(BUTTON, [1, button, 1, 0], &[]);
    }

    pub fn release(&self, button: u32) {
        self.post(BUTTON, [1, button, 0, 0], &[]);
    }

    pub fn click(&self, button: u32) {
        self.press(button);
        self.release(button);
    }

    pub fn drag(&self, button: u32, path: &[Point]) {
        self.move_to(path[0]);
        self.press(button);
        for &at in path {
            self.move_to(at);
        }
        self.release(button);
    }

    /// Draws one stroke along `path`. `pressure` maps the fraction of the path, from 0 to 1, to a pressure.
    pub fn write(&self, path: &[Point], pressure: impl Fn(f64) -> f64) {
        self.enter_proximity(path[0]);
        self.move_with_pressure(path[0], pressure(0.0));
        self.press(1);
        for (index, &at) in path.iter().enumerate() {
            self.move_with_pressure(at, pressure(index as f64 / (path.len() - 1) as f64));
        }
        self.release(1);
        self.leave_proximity(path[path.len() - 1]);
    }

    pub fn touch(&self, finger: u32, phase: Phase, at: Point) {
        self.post(TOUCH, [finger, XI_TOUCH_BEGIN + phase as u32], &self.position_axes(at));
    }

    pub fn scroll(&self, notches: f64) {
        self.post(MOTION, [0, 0], &[(SCROLL_AXIS, notches * 120.0)]);
    }

    /// Sends one event of a pinch. `scale` is relative to the start of the gesture.
    pub fn pinch(&self, phase: Phase, scale: f64) {
        let head = [XI_PINCH_BEGIN + phase as u16, 2, 0, 0].map(u16::to_le_bytes).concat();
        self.send(PINCH, &[head, [0.0, 0.0, 0.0, 0.0, scale, 0.0].map(f64::to_le_bytes).concat()].concat());
        self.sync();
    }

    fn position_axes(&self, (x, y): Point) -> [(usize, f64); 2] {
        [(0, x * 65536.0 / self.screen.0), (1, y * 65536.0 / self.screen.1)]
    }

    fn post<const N: usize>(&self, kind: u32, words: [u32; N], axes: &[(usize, f64)]) {
        let mut mask = 0u64;
        let mut values = [0.0; 2 * AXIS_COUNT];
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
