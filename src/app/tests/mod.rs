//! The whole program, driven by timed input with no window and no clock.

mod devices;
mod editing;
mod filing;
mod interface;
mod rig;
mod storm;
mod timing;
