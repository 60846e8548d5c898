//! What lies over the board during a lesson: the instruments, the spotlight and the curtain. None of it is saved.

use glam::DVec2;

use crate::aids::{Instrument, InstrumentKind, InstrumentPart};

#[derive(Clone, Debug, Default)]
pub struct TeachingAids {
    /// The instruments that are out, from back to front. There is at most one of each kind.
    instruments: Vec<Instrument>,
    /// The centre of the spotlight, in the window.
    pub spotlight: Option<DVec2>,
    /// The curtain hides the window below this fraction of its height, so that it also hides the next page.
    pub curtain: Option<f64>,
}

impl TeachingAids {
    pub fn instruments(&self) -> &[Instrument] {
        &self.instruments
    }

    pub fn instrument(&self, kind: InstrumentKind) -> Option<Instrument> {
        self.instruments.iter().copied().find(|instrument| instrument.kind == kind)
    }

    /// Puts an instrument in front of the others, in place of any of its kind.
    pub fn put(&mut self, instrument: Instrument) {
        self.put_away(instrument.kind);
        self.instruments.push(instrument);
    }

    pub fn put_away(&mut self, kind: InstrumentKind) {
        self.instruments.retain(|instrument| instrument.kind != kind);
    }

    /// Returns the frontmost instrument at a point on the board, and its part there.
    pub fn part_at(&self, point: DVec2, pixel: f64, draws: bool) -> Option<(Instrument, InstrumentPart)> {
        self.instruments
            .iter()
            .rev()
            .find_map(|&instrument| Some((instrument, instrument.part_at(point, pixel, draws)?)))
    }
}
