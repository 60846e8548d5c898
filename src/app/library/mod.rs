//! What goes on behind the library's dialog: listing, searching, drawing thumbnails and moving files.

mod controller;
mod operations;
mod search;
mod thumbnails;

pub use controller::LibraryController;
