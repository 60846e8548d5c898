//! What a press, a drag and a release do. Each gesture is a file, and `Gesture` is the state machine over them.

mod connect;
mod draw;
mod erase;
mod gesture;
mod nudge;
mod pan;
mod press;
mod reshape;
mod select;
mod select_pdf_text;
mod shape;
mod transform;

pub use erase::ERASER_RADIUS;
pub use gesture::Gesture;
pub use nudge::Nudging;
pub use pan::Panning;
pub use press::{PressAction, begin_gesture, double_click, press_action};
pub use select::Pressing;
