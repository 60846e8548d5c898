//! Reads and writes the files of Xournal++ and Xournal.

mod attachments;
mod background;
mod element;
mod formula;
mod names;
mod read;
mod stroke;

#[cfg(test)]
mod tests;
mod write;

pub(super) use read::read;
pub use write::write;
