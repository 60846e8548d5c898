//! Inkfield, a whiteboard for people who teach, think and sketch.
//!
//! docs/architecture.md gives the modules in the order in which they may use each other.

mod app;
mod cli;
mod color;
mod commands;
mod disk;
mod document;
mod editor;
mod expression;
mod formats;
mod geometry;
mod history;
mod i18n;
mod ink;
mod input;
mod jobs;
mod library;
mod media;
mod model;
mod motion;
mod platform;
mod playback;
mod render;
mod search;
mod settings;
mod store;
#[cfg(test)]
mod testing;
mod text;
mod ui;

pub use cli::run;
