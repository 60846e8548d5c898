//! Values that frames interpolate between ticks.

use crate::geometry::View;

pub trait Blend: Copy + PartialEq {
    fn blend(self, next: Self, alpha: f64) -> Self;
}

impl Blend for f64 {
    fn blend(self, next: Self, alpha: f64) -> Self {
        self + (next - self) * alpha
    }
}

impl Blend for View {
    fn blend(self, next: Self, alpha: f64) -> Self {
        View::blend(self, next, alpha)
    }
}

/// A value's last two states, so that a frame can show it between ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interpolated<T> {
    previous: T,
    current: T,
}

impl<T: Blend> Interpolated<T> {
    pub fn new(value: T) -> Self {
        Self { previous: value, current: value }
    }

    /// Records one tick's result.
    pub fn push(&mut self, value: T) {
        self.previous = std::mem::replace(&mut self.current, value);
    }

    /// Sets both states to `value`, so that no frame shows a transition.
    pub fn snap(&mut self, value: T) {
        *self = Self::new(value);
    }

    pub fn current(&self) -> T {
        self.current
    }

    pub fn at(&self, alpha: f64) -> T {
        self.previous.blend(self.current, alpha)
    }

    pub fn is_still(&self) -> bool {
        self.previous == self.current
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_between_the_last_two_states_unless_it_jumped() {
        let mut value = Interpolated::new(0.0);
        value.push(10.0);
        value.push(30.0);
        assert_eq!((value.at(0.0), value.at(0.25), value.is_still()), (10.0, 15.0, false));
        value.snap(100.0);
        assert_eq!((value.at(0.25), value.is_still()), (100.0, true));
    }
}
