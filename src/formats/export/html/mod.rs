//! Exports a lesson as one web page, which holds the player of `web/` and all that it plays.

mod aids;
mod items;
mod page;

pub use page::write;
