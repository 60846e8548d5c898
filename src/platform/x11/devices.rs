//! Classifies input devices and tracks the values of their axes.

use glam::DVec2;
use rustc_hash::FxHashMap;
use x11rb::protocol::xinput::{
    self, ConnectionExt as _, DeviceClassData, Fp3232, ScrollType, TouchMode, XIDeviceInfo,
};
use x11rb::protocol::xproto::{Atom, ConnectionExt as _};
use x11rb::rust_connection::RustConnection;

use super::error::X11Error;
use crate::input::{Button, Device, Phase};

/// Drivers report tilt either in degrees, or in a range of their own that ends at about this many degrees.
const MAX_TILT: f64 = 64.0;

x11rb::atom_manager! {
    pub Atoms: AtomsCookie {
        pressure: b"Abs Pressure".as_slice(),
        tilt_x: b"Abs Tilt X".as_slice(),
        tilt_y: b"Abs Tilt Y".as_slice(),
        tool_type: b"Wacom Tool Type".as_slice(),
        pad: b"PAD".as_slice(),
    }
}

#[derive(Clone, Copy, Debug)]
enum Axis {
    Pressure {
        min: f64,
        max: f64,
    },
    Tilt {
        component: usize,
        min: f64,
        max: f64,
    },
    /// A scroll axis reports a running total, so its first value gives no distance.
    Scroll {
        component: usize,
        notch: f64,
        total: Option<f64>,
    },
}

#[derive(Debug, Default)]
pub struct InputDevice {
    pub name: String,
    pub kind: Device,
    pub pressure: f64,
    pub tilt: DVec2,
    /// Whether to use the wheel buttons that the server emulates, because the scroll axis gave no distance.
    pub needs_wheel_buttons: bool,
    axes: Vec<(u16, Axis)>,
    tip: Tip,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tip {
    #[default]
    Up,
    Down,
    /// It touches, and the driver has reported the barrel button in its place.
    Implied,
}

/// A pen that reports less than this may be hovering.
const MIN_CONTACT_PRESSURE: f64 = 0.01;

fn to_f64(number: Fp3232) -> f64 {
    f64::from(number.integral) + f64::from(number.frac) / 2f64.powi(32)
}

impl InputDevice {
    fn describe(info: &XIDeviceInfo, atoms: &Atoms, is_eraser_tool: impl FnOnce() -> bool) -> Self {
        let mut device = Self { name: String::from_utf8_lossy(&info.name).into_owned(), ..Self::default() };
        let mut touch = None;
        for class in &info.classes {
            match &class.data {
                DeviceClassData::Valuator(axis) if to_f64(axis.max) > to_f64(axis.min) => {
                    let (min, max) = (to_f64(axis.min), to_f64(axis.max));
                    let tilt = [atoms.tilt_x, atoms.tilt_y].iter().position(|&label| label == axis.label);
                    let known = (axis.label == atoms.pressure).then_some(Axis::Pressure { min, max });
                    device.axes.extend(
                        known
                            .or(tilt.map(|component| Axis::Tilt { component, min, max }))
                            .map(|known| (axis.number, known)),
                    );
                }
                DeviceClassData::Scroll(axis) if to_f64(axis.increment) != 0.0 => {
                    let component = usize::from(axis.scroll_type == ScrollType::VERTICAL);
                    device.axes.push((
                        axis.number,
                        Axis::Scroll { component, notch: to_f64(axis.increment), total: None },
                    ));
                }
                DeviceClassData::Touch(class) => touch = Some(class.mode),
                _ => {}
            }
        }
        // A touch screen may have a pressure axis too, but it is not a pen.
        device.kind = match (touch, device.axes.iter().any(|(_, axis)| matches!(axis, Axis::Pressure { .. })))
        {
            (Some(TouchMode::DIRECT), _) => Device::Finger,
            (Some(_), _) | (None, false) => Device::Mouse,
            (None, true) if device.name.to_lowercase().contains("eraser") || is_eraser_tool() => {
                Device::EraserEnd
            }
            (None, true) => Device::Pen,
        };
        device
    }

    /// Stores an event's axis values and returns the notches scrolled. An omitted axis keeps its value.
    pub fn update(&mut self, mask: &[u32], values: &[Fp3232]) -> DVec2 {
        let numbers = (0..mask.len() * 32).filter(|number| mask[number / 32] >> (number % 32) & 1 == 1);
        let mut notches = DVec2::ZERO;
        for (number, value) in numbers.zip(values.iter().copied().map(to_f64)) {
            match self.axes.iter_mut().find(|(known, _)| usize::from(*known) == number).map(|(_, axis)| axis)
            {
                Some(&mut Axis::Pressure { min, max }) => {
                    self.pressure = ((value - min) / (max - min)).clamp(0.0, 1.0)
                }
                Some(&mut Axis::Tilt { component, min, max }) => {
                    let is_in_degrees = (-90.0..0.0).contains(&min) && max <= 90.0;
                    self.tilt[component] = if is_in_degrees {
                        value
                    } else {
                        ((value - min) / (max - min) * 2.0 - 1.0) * MAX_TILT
                    };
                }
                Some(Axis::Scroll { component, notch, total }) => {
                    self.needs_wheel_buttons = total.is_none();
                    notches[*component] += (value - total.replace(value).unwrap_or(value)) / *notch;
                }
                None => {}
            }
        }
        notches
    }

    /// Follows a pen's buttons, and returns the press or release of its tip that the driver has left out. On a
    /// tablet PC, the wacom driver reports a held barrel button only on contact, and in place of the tip.
    pub fn implied_tip(&mut self, phase: Phase) -> Option<Phase> {
        let touches = self.kind.is_pen() && self.pressure >= MIN_CONTACT_PRESSURE;
        let (tip, implied) = match (self.tip, phase) {
            (_, Phase::Down(Button::Left)) => (Tip::Down, None),
            (_, Phase::Up(Button::Left)) => (Tip::Up, None),
            (Tip::Up, Phase::Down(Button::Middle)) if touches => {
                (Tip::Implied, Some(Phase::Down(Button::Left)))
            }
            (Tip::Implied, Phase::Up(Button::Middle)) => (Tip::Up, Some(Phase::Up(Button::Left))),
            (tip, _) => (tip, None),
        };
        self.tip = tip;
        implied
    }

    /// Forgets the scroll totals, which keep changing while the pointer is over other windows.
    pub fn reset_scroll_totals(&mut self) {
        for (_, axis) in &mut self.axes {
            if let Axis::Scroll { total, .. } = axis {
                *total = None;
            }
        }
    }
}

pub fn list(connection: &RustConnection, atoms: &Atoms) -> Result<FxHashMap<u16, InputDevice>, X11Error> {
    let all = connection.xinput_xi_query_device(xinput::Device::ALL)?.reply()?.infos;
    // The libinput driver gives a tablet's pad a pressure axis, and only XInput 1 says what it is.
    let listed = connection.xinput_list_input_devices()?.reply()?.devices;
    let physical = all.iter().filter(|info| is_pointer(info, &listed, atoms));
    let describe = |info: &XIDeviceInfo| {
        InputDevice::describe(info, atoms, || {
            tool_type(connection, info.deviceid, atoms.tool_type).is_some_and(|name| name == b"ERASER")
        })
    };
    Ok(physical.map(|info| (info.deviceid, describe(info))).collect())
}

fn is_pointer(info: &XIDeviceInfo, listed: &[xinput::DeviceInfo], atoms: &Atoms) -> bool {
    let is_pad =
        |old: &xinput::DeviceInfo| u16::from(old.device_id) == info.deviceid && old.device_type == atoms.pad;
    info.enabled && info.type_ == xinput::DeviceType::SLAVE_POINTER && !listed.iter().any(is_pad)
}

fn tool_type(connection: &RustConnection, device: u16, property: Atom) -> Option<Vec<u8>> {
    let value = connection.xinput_xi_get_property(device, false, property, 0, 0, 1).ok()?.reply().ok()?;
    Some(connection.get_atom_name(*value.items.as_data32()?.first()?).ok()?.reply().ok()?.name)
}

#[cfg(test)]
mod tests {
    use xinput::{DeviceClass, DeviceClassDataScroll, DeviceClassDataTouch, DeviceClassDataValuator};

    use super::*;

    const ATOMS: Atoms = Atoms { pressure: 1, tilt_x: 2, tilt_y: 3, tool_type: 4, pad: 5 };

    fn fixed(integral: i32) -> Fp3232 {
        Fp3232 { integral, frac: 0 }
    }

    fn axis(number: u16, label: Atom, min: i32, max: i32) -> DeviceClassData {
        DeviceClassData::Valuator(DeviceClassDataValuator {
            number,
            label,
            min: fixed(min),
            max: fixed(max),
            value: fixed(0),
            resolution: 0,
            mode: 1u8.into(),
        })
    }

    const STYLUS: fn() -> bool = || false;
    const ERASER: fn() -> bool = || true;

    fn device(classes: Vec<DeviceClassData>, is_eraser_tool: fn() -> bool) -> InputDevice {
        let classes = classes.into_iter().map(|data| DeviceClass { len: 0, sourceid: 0, data }).collect();
        InputDevice::describe(
            &XIDeviceInfo {
                classes,
                deviceid: 9,
                type_: 3u16.into(),
                attachment: 2,
                enabled: true,
                name: vec![],
            },
            &ATOMS,
            is_eraser_tool,
        )
    }

    #[test]
    fn axes_are_found_by_label_scaled_by_their_range_and_kept_when_left_out() {
        let mut pen = device(vec![axis(2, 1, 0, 2048), axis(3, 2, -64, 63), axis(4, 3, 0, 200)], STYLUS);
        pen.update(&[0b11101], &[900, 512, -30, 150].map(fixed));
        pen.update(&[0b00011], &[901, 40].map(fixed));
        assert_eq!((pen.kind, pen.pressure, pen.tilt), (Device::Pen, 0.25, DVec2::new(-30.0, 32.0)));
    }

    #[test]
    fn erasers_and_touch_screens_are_told_from_pens() {
        let touch = DeviceClassData::Touch(DeviceClassDataTouch { mode: TouchMode::DIRECT, num_touches: 10 });
        assert_eq!(device(vec![axis(2, 1, 0, 99), touch], STYLUS).kind, Device::Finger);
        assert_eq!(device(vec![axis(2, 1, 0, 99)], ERASER).kind, Device::EraserEnd);
    }

    #[test]
    fn a_pad_is_not_a_pointer() {
        let classes = vec![DeviceClass { len: 0, sourceid: 0, data: axis(2, 1, 0, 99) }];
        let info = XIDeviceInfo {
            classes,
            deviceid: 9,
            type_: 3u16.into(),
            attachment: 2,
            enabled: true,
            name: vec![],
        };
        let listed = |device_type| [xinput::DeviceInfo { device_type, device_id: 9, ..Default::default() }];
        assert_eq!([ATOMS.pad, 6].map(|kind| is_pointer(&info, &listed(kind), &ATOMS)), [false, true]);
    }

    #[test]
    fn a_barrel_button_that_stands_for_the_tip_presses_the_tip_too() {
        let [tip, barrel] =
            [Button::Left, Button::Middle].map(|button| [Phase::Down(button), Phase::Up(button)]);
        let mut pen = device(vec![axis(2, 1, 0, 100)], STYLUS);
        assert_eq!(barrel.map(|phase| pen.implied_tip(phase)), [None, None], "it hovers");
        pen.update(&[0b100], &[fixed(40)]);
        assert_eq!(barrel.map(|phase| pen.implied_tip(phase)), tip.map(Some));
        assert_eq!([tip[0], barrel[0], barrel[1], tip[1]].map(|phase| pen.implied_tip(phase)), [None; 4]);
    }

    #[test]
    fn scrolling_elsewhere_causes_no_jump_on_return() {
        let wheel = DeviceClassDataScroll {
            number: 0,
            scroll_type: ScrollType::VERTICAL,
            increment: fixed(120),
            flags: 0u32.into(),
        };
        let mut mouse = device(vec![DeviceClassData::Scroll(wheel)], STYLUS);
        assert_eq!([1200, 1260].map(|total| mouse.update(&[1], &[fixed(total)]).y), [0.0, 0.5]);
        mouse.reset_scroll_totals();
        assert_eq!((mouse.update(&[1], &[fixed(90_000)]), mouse.needs_wheel_buttons), (DVec2::ZERO, true));
    }
}
