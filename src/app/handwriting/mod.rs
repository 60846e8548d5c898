//! Reads handwriting in the background: ahead of any search, for the find bar, and to turn it into text.

mod controller;
mod finding;
mod indexer;
mod selection;

pub use controller::HandwritingController;
