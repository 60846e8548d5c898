//! Translates AppKit's events. It calls nothing in macOS, and so is tested on every system.

use glam::{DVec2, dvec2};

use crate::input::{Button, Device, Input, Modifiers, Phase, Pointer};

/// A trackpad scrolls by points, and the board moves by this many for each notch.
const POINTS_PER_NOTCH: f64 = 96.0;
/// A tilt of 1 is about this many degrees on Wacom's tablets.
const MAX_TILT: f64 = 64.0;

/// What an `NSEvent` says, apart from where it is.
#[derive(Clone, Copy, Debug)]
pub enum AppKitEvent {
    Proximity {
        is_entering: bool,
        is_eraser: bool,
    },
    /// A mouse event from a tablet. Its tilt is from -1 to 1, with y upwards.
    Tablet {
        phase: Phase,
        pressure: f64,
        tilt: DVec2,
    },
    /// A trackpad has moved the content by this many points.
    Scroll(DVec2),
    /// A pinch has grown by this fraction since its last event.
    Magnify(f64),
}

/// The view that events are placed in.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Its size in points.
    pub size: DVec2,
    pub pixels_per_point: f64,
}

#[derive(Debug, Default)]
pub struct Translator {
    /// Only a proximity event says which end of the pen is near.
    is_eraser: bool,
    is_pressed: bool,
}

impl Translator {
    /// Returns the input for an event at `location`, in points from the view's bottom left. An event for which there is
    /// none, such as a press on the title bar, is left to the system.
    pub fn translate(
        &mut self,
        event: AppKitEvent,
        location: DVec2,
        view: View,
        modifiers: Modifiers,
    ) -> Option<Input> {
        let is_inside = location.cmpge(DVec2::ZERO).all() && location.cmple(view.size).all();
        let position = dvec2(location.x, view.size.y - location.y) * view.pixels_per_point;
        match event {
            AppKitEvent::Proximity { is_entering, is_eraser } => {
                self.is_eraser = is_entering && is_eraser;
                Some(Input::PenNear(is_entering))
            }
            _ if !is_inside && !self.is_pressed => None,
            AppKitEvent::Tablet { phase, pressure, tilt } => {
                if phase != Phase::Move {
                    self.is_pressed = matches!(phase, Phase::Down(_));
                }
                let device = if self.is_eraser { Device::EraserEnd } else { Device::Pen };
                let tilt = dvec2(tilt.x, -tilt.y) * MAX_TILT;
                Some(Input::Pointer(Pointer {
                    phase,
                    device,
                    position,
                    pressure: Some(pressure.clamp(0.0, 1.0)),
                    tilt,
                    modifiers,
                }))
            }
            AppKitEvent::Scroll(points) => {
                Some(Input::Scroll { position, notches: -points / POINTS_PER_NOTCH, smooth: true, modifiers })
            }
            AppKitEvent::Magnify(growth) => {
                Some(Input::Pinch { position, factor: (1.0 + growth).max(0.1), drift: DVec2::ZERO })
            }
        }
    }
}

/// Returns the button that AppKit gives this number.
pub fn button(number: isize) -> Option<Button> {
    [Button::Left, Button::Right, Button::Middle].get(usize::try_from(number).ok()?).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RETINA: View = View { size: dvec2(800.0, 600.0), pixels_per_point: 2.0 };

    fn send(translator: &mut Translator, event: AppKitEvent, x: f64, y: f64) -> Option<Input> {
        translator.translate(event, dvec2(x, y), RETINA, Modifiers::default())
    }

    fn pen(phase: Phase) -> AppKitEvent {
        AppKitEvent::Tablet { phase, pressure: 0.5, tilt: dvec2(0.5, 0.25) }
    }

    #[test]
    fn a_sample_has_the_end_that_came_near_and_is_measured_in_pixels_from_the_top() {
        let mut translator = Translator::default();
        for (is_eraser, device) in [(true, Device::EraserEnd), (false, Device::Pen)] {
            assert_eq!(
                send(&mut translator, AppKitEvent::Proximity { is_entering: true, is_eraser }, -1.0, -1.0),
                Some(Input::PenNear(true))
            );
            let expected = Pointer {
                device,
                position: dvec2(20.5, 200.0),
                pressure: Some(0.5),
                tilt: dvec2(32.0, -16.0),
                ..Pointer::default()
            };
            assert_eq!(send(&mut translator, pen(Phase::Move), 10.25, 500.0), Some(Input::Pointer(expected)));
        }
    }

    #[test]
    fn the_title_bar_keeps_its_presses_but_a_stroke_may_run_over_it() {
        let mut translator = Translator::default();
        let tip = button(0).unwrap();
        let steps = [
            (Phase::Down(tip), 610.0),
            (Phase::Up(tip), 610.0),
            (Phase::Down(tip), 590.0),
            (Phase::Move, 610.0),
            (Phase::Up(tip), 610.0),
            (Phase::Move, 610.0),
        ];
        assert_eq!(
            steps.map(|(phase, y)| send(&mut translator, pen(phase), 5.0, y).is_some()),
            [false, false, true, true, true, false]
        );
    }

    #[test]
    fn the_board_follows_the_fingers_on_a_trackpad() {
        let mut translator = Translator::default();
        let position = dvec2(0.0, 1200.0);
        let scroll = Input::Scroll {
            position,
            notches: dvec2(0.0, -0.25),
            smooth: true,
            modifiers: Modifiers::default(),
        };
        assert_eq!(send(&mut translator, AppKitEvent::Scroll(dvec2(0.0, 24.0)), 0.0, 0.0), Some(scroll));
        assert_eq!(
            send(&mut translator, AppKitEvent::Magnify(0.25), 0.0, 0.0),
            Some(Input::Pinch { position, factor: 1.25, drift: DVec2::ZERO })
        );
    }
}
