//! Inkfield, a whiteboard for people who teach, think and sketch.
//!
//! docs/architecture.md gives the modules in the order in which they may use each other.

// Some shared code is used only on Linux, such as that for its print portal. The Linux build finds what is truly unused.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod aids;
mod app;
mod audio;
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
mod lesson;
mod library;
mod media;
mod model;
mod motion;
mod platform;
mod playback;
mod recognition;
mod recording;
mod render;
mod search;
mod settings;
mod sharing;
mod store;
#[cfg(test)]
mod testing;
mod text;
mod ui;

pub use cli::run;
