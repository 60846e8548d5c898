//! Pretrained models that run on this computer, and their download. Nothing that they read leaves it.

mod download;
mod error;
pub mod handwriting;
mod models;
mod speech;

pub use download::install;
pub use error::RecognitionError;
pub use models::{Model, ModelFolder};
pub use speech::{add_captions, transcribe};
