//! What lies over the board during a lesson, and is no part of it: instruments, the laser, the spotlight and the
//! curtain. The window, the audience window and exported lessons all draw them with this.

mod instrument;
mod laser;
mod measure;
mod painter;
mod shown;
mod stamps;

pub use instrument::{HANDLE_RADIUS, Instrument, InstrumentKind, InstrumentPart};
pub use laser::{LASER_COLOR, LASER_LIFETIME, LaserPoint, LaserTrail, draw_laser};
pub use measure::{Scale, Unit, describe_angle, squared_page_at};
pub use painter::{AidPainter, Viewer};
pub use shown::ShownAids;
pub use stamps::{Mark, Stamp, Stamps};
