//! The whole program, driven by timed input with no window and no clock.

mod devices;
mod diagrams;
mod editing;
mod filing;
mod interface;
mod media;
mod rig;
mod storm;
mod teaching;
mod timing;
mod typing;
