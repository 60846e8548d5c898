//! What a press, a drag and a release do. Each gesture is a file, and `Gesture` is the state machine over them.

mod adjust;
mod connect;
mod draw;
mod erase;
mod exact_ink;
mod gesture;
mod marks;
mod nudge;
mod pan;
mod press;
mod reshape;
mod select;
mod select_pdf_text;
mod shape;
mod trace;
mod transform;

pub use gesture::Gesture;
pub use nudge::Nudging;
pub use pan::Panning;
pub use press::{PressAction, begin_gesture, double_click, press_action};
pub use select::Pressing;
