//! The program without its window: events and the time go in, and frames come out. It names no SDL and
//! reads no clock except to time itself, so tests drive all of it directly.

mod accessibility;
#[allow(clippy::module_inception)]
mod app;
mod audience;
mod board_view;
mod clock;
mod closing;
mod desktop;
mod dispatcher;
mod earlier_board;
mod error;
mod event;
mod export_dialog;
mod files;
mod following;
mod frame;
mod handwriting;
mod input_log;
mod input_router;
mod launch;
mod lessons;
mod library;
mod loading;
mod log_event;
mod opening;
mod outline;
mod page_thumbnails;
mod palette_press;
mod participation;
mod pdf_search;
mod presentation;
mod print;
mod print_job;
mod profile;
mod recording;
mod reports;
mod saved_state;
mod shape_library;
mod sharing;
mod simulation;
mod stats;
mod tab;
mod tab_list;
mod tabs;
#[cfg(test)]
mod tests;
mod timer;
mod view_model;
mod window;
mod workspace;

pub use app::App;
pub use desktop::DesktopPreferences;
pub use error::AppError;
pub use event::{AudioEvent, ClipboardContent, Event, Request, Wake};
pub use input_log::RecordedLog;
pub use launch::{Launch, SharingLaunch, SharingMode};
pub use print_job::{PrintJob, PrintReport};
pub use stats::{Percentiles, Presented};
