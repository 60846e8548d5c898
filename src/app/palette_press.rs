//! Lets a stroke begin on a panel during a slideshow. A tap presses the button, and a drag is writing.

use glam::DVec2;

use crate::input::{Button, Input, Phase, Pointer, TouchPhase};

/// A press that moves this many pixels is a stroke.
const STROKE_DISTANCE: f64 = 10.0;

/// The samples of a press that the interface has taken, from the first.
#[derive(Default)]
pub struct PalettePress(Vec<Input>);

impl PalettePress {
    /// Follows an input that the interface has taken. Returns all of the press once it has turned out to be a stroke.
    pub fn follow(&mut self, input: &Input, is_on_slide: bool) -> Option<Vec<Input>> {
        match input {
            _ if !is_on_slide => self.0.clear(),
            Input::Pointer(Pointer { phase: Phase::Down(Button::Left), .. })
            | Input::Touch { phase: TouchPhase::Down, .. } => self.0 = vec![input.clone()],
            Input::Pointer(Pointer { phase: Phase::Move, .. })
            | Input::Touch { phase: TouchPhase::Move, .. }
                if !self.0.is_empty() =>
            {
                self.0.push(input.clone())
            }
            _ => self.0.clear(),
        }
        let distance = position_of(self.0.first()?)?.distance(position_of(input)?);
        (distance > STROKE_DISTANCE).then(|| std::mem::take(&mut self.0))
    }
}

fn position_of(input: &Input) -> Option<DVec2> {
    match *input {
        Input::Pointer(Pointer { position, .. }) | Input::Touch { position, .. } => Some(position),
        _ => None,
    }
}
