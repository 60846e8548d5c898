//! Making recordings in the window, playing and editing them, and giving them captions.

mod controller;
mod edits;
mod microphone;
mod open_recording;
mod playback;
mod transcriber;

pub use controller::LessonController;
