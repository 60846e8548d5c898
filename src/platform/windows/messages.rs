//! Translates pointer messages. It calls nothing in Windows, and so is tested on every system.

use std::time::Duration;

use glam::DVec2;

use crate::input::{Button, Device, Input, Modifiers, Phase, Pointer, TouchPhase};

/// These are from `winuser.h`.
const POINTER_FLAG_INRANGE: u32 = 0x2;
const POINTER_FLAG_INCONTACT: u32 = 0x4;
const POINTER_FLAG_CANCELED: u32 = 0x8000;
const POINTER_FLAG_DOWN: u32 = 0x10000;
const POINTER_FLAG_UP: u32 = 0x40000;
const PEN_FLAG_BARREL: u32 = 0x1;
const PEN_FLAG_INVERTED: u32 = 0x2;
const PEN_FLAG_ERASER: u32 = 0x4;
const PEN_MASK_PRESSURE: u32 = 0x1;
const MAX_PRESSURE: f64 = 1024.0;

/// One entry of a message's history. The fields about the pen are zero for a finger.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub age: Duration,
    /// The position in the window, in device pixels.
    pub position: DVec2,
    pub pointer_flags: u32,
    pub pen_flags: u32,
    pub pen_mask: u32,
    pub pressure: u32,
    pub tilt: DVec2,
}

/// What has been reported of the pen so far. Windows gives states, and the program wants their changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PenState {
    is_near: bool,
    /// The end that touches the screen, if either does.
    touching: Option<Device>,
    is_barrel_down: bool,
}

/// Returns the pen's new state, and the inputs for a message's `history`, which Windows gives newest first.
pub fn translate_pen(
    mut state: PenState,
    history: &[Sample],
    modifiers: Modifiers,
) -> (PenState, Vec<(Duration, Input)>) {
    let mut inputs = Vec::new();
    for sample in history.iter().rev() {
        let is_eraser = sample.pen_flags & (PEN_FLAG_INVERTED | PEN_FLAG_ERASER) != 0;
        // A stroke keeps the end that it began with.
        let device = state.touching.unwrap_or(if is_eraser { Device::EraserEnd } else { Device::Pen });
        let is_near = sample.pointer_flags & POINTER_FLAG_INRANGE != 0;
        let touches =
            sample.pointer_flags & (POINTER_FLAG_INCONTACT | POINTER_FLAG_CANCELED) == POINTER_FLAG_INCONTACT;
        let next = PenState {
            is_near,
            touching: touches.then_some(device),
            is_barrel_down: sample.pen_flags & PEN_FLAG_BARREL != 0 && is_near,
        };

        let changes = [
            (next.is_barrel_down && !state.is_barrel_down, Phase::Down(Button::Middle)),
            (touches && state.touching.is_none(), Phase::Down(Button::Left)),
            (!touches && state.touching.is_some(), Phase::Up(Button::Left)),
            (!next.is_barrel_down && state.is_barrel_down, Phase::Up(Button::Middle)),
        ];
        let mut phases = Vec::from_iter(
            changes.into_iter().filter_map(|(has_happened, phase)| has_happened.then_some(phase)),
        );
        if phases.is_empty() {
            phases.push(Phase::Move);
        }
        let pressure = (sample.pen_mask & PEN_MASK_PRESSURE != 0)
            .then(|| (f64::from(sample.pressure) / MAX_PRESSURE).min(1.0));
        let pointer = |phase| {
            Input::Pointer(Pointer {
                phase,
                device,
                position: sample.position,
                pressure,
                tilt: sample.tilt,
                modifiers,
            })
        };
        let arrival = (is_near && !state.is_near).then_some(Input::PenNear(true));
        let departure = (!is_near && state.is_near).then_some(Input::PenNear(false));
        inputs.extend(
            arrival
                .into_iter()
                .chain(phases.into_iter().map(pointer))
                .chain(departure)
                .map(|input| (sample.age, input)),
        );
        state = next;
    }
    (state, inputs)
}

/// Returns the inputs for the `history` of one finger, which Windows gives newest first.
pub fn translate_touch(finger: u32, history: &[Sample]) -> Vec<(Duration, Input)> {
    let input = |sample: &Sample| {
        let has = |flag| sample.pointer_flags & flag != 0;
        if has(POINTER_FLAG_CANCELED) {
            // Windows has decided that it is a palm.
            return Some(Input::Unplugged(Device::Finger));
        }
        let phase = if has(POINTER_FLAG_DOWN) {
            TouchPhase::Down
        } else if has(POINTER_FLAG_UP) {
            TouchPhase::Up
        } else if has(POINTER_FLAG_INCONTACT) {
            TouchPhase::Move
        } else {
            return None;
        };
        Some(Input::Touch { finger: finger.into(), phase, position: sample.position })
    };
    history.iter().rev().filter_map(|sample| Some((sample.age, input(sample)?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOVERING: u32 = POINTER_FLAG_INRANGE;
    const TOUCHING: u32 = POINTER_FLAG_INRANGE | POINTER_FLAG_INCONTACT;

    /// Makes a history from flags that are oldest first. Each sample is a pixel and a millisecond after the last.
    fn history(flags: &[(u32, u32)]) -> Vec<Sample> {
        let sample = |(index, &(pointer_flags, pen_flags)): (usize, &(u32, u32))| Sample {
            age: Duration::from_millis((flags.len() - index) as u64),
            position: DVec2::splat(index as f64 + 0.25),
            pointer_flags,
            pen_flags,
            pen_mask: PEN_MASK_PRESSURE,
            pressure: 256 * index as u32,
            tilt: DVec2::X * 30.0,
        };
        flags.iter().enumerate().map(sample).rev().collect()
    }

    fn pointers(flags: &[(u32, u32)]) -> Vec<Pointer> {
        let (_, inputs) = translate_pen(PenState::default(), &history(flags), Modifiers::default());
        inputs
            .into_iter()
            .filter_map(|(_, input)| if let Input::Pointer(pointer) = input { Some(pointer) } else { None })
            .collect()
    }

    #[test]
    fn every_coalesced_sample_arrives_in_order_with_its_pressure() {
        let flags = [(HOVERING, 0), (TOUCHING, 0), (TOUCHING, 0), (TOUCHING, 0), (0, 0)];
        let (state, inputs) = translate_pen(PenState::default(), &history(&flags), Modifiers::default());
        assert_eq!(
            (state, &inputs[0].1, &inputs[6].1),
            (PenState::default(), &Input::PenNear(true), &Input::PenNear(false))
        );
        assert!(inputs.is_sorted_by(|(older, _), (newer, _)| older >= newer));
        let samples = Vec::from_iter(
            pointers(&flags)
                .into_iter()
                .map(|pen| (pen.phase, pen.position.x, pen.pressure.unwrap(), pen.tilt.x)),
        );
        assert_eq!(
            samples[1..],
            [
                (Phase::Down(Button::Left), 1.25, 0.25, 30.0),
                (Phase::Move, 2.25, 0.5, 30.0),
                (Phase::Move, 3.25, 0.75, 30.0),
                (Phase::Up(Button::Left), 4.25, 1.0, 30.0),
            ]
        );
    }

    #[test]
    fn the_barrel_button_is_held_around_the_tip_and_the_eraser_lifts_as_the_eraser() {
        let phases = Vec::from_iter(
            pointers(&[(TOUCHING, PEN_FLAG_BARREL), (HOVERING, 0)]).iter().map(|pen| pen.phase),
        );
        assert_eq!(
            phases,
            [
                Phase::Down(Button::Middle),
                Phase::Down(Button::Left),
                Phase::Up(Button::Left),
                Phase::Up(Button::Middle)
            ]
        );
        let ends = pointers(&[
            (HOVERING, PEN_FLAG_INVERTED),
            (TOUCHING, PEN_FLAG_ERASER),
            (HOVERING, 0),
            (HOVERING, 0),
        ]);
        assert_eq!(
            Vec::from_iter(ends.iter().map(|pen| pen.device == Device::EraserEnd)),
            [true, true, true, false]
        );
    }

    #[test]
    fn a_finger_is_followed_until_it_lifts_or_turns_out_to_be_a_palm() {
        let flags = [
            HOVERING,
            TOUCHING | POINTER_FLAG_DOWN,
            TOUCHING,
            POINTER_FLAG_UP,
            POINTER_FLAG_UP | POINTER_FLAG_CANCELED,
        ];
        let inputs = Vec::from_iter(
            translate_touch(7, &history(&flags.map(|flags| (flags, 0)))).into_iter().map(|(_, input)| input),
        );
        let touch = |phase, at| Input::Touch { finger: 7, phase, position: DVec2::splat(at) };
        assert_eq!(
            inputs,
            [
                touch(TouchPhase::Down, 1.25),
                touch(TouchPhase::Move, 2.25),
                touch(TouchPhase::Up, 3.25),
                Input::Unplugged(Device::Finger)
            ]
        );
    }
}
