//! What commands and `EditorAction`s do, with a file for each subject.

pub mod aids;
pub mod arrange;
pub mod clipboard;
pub mod edit;
pub mod formatting;
pub mod insert;
pub mod keyboard;
mod layers;
pub mod links;
mod matches;
pub mod next_box;
mod page_column;
pub mod page_edits;
pub mod pages;
pub mod pdf_marks;
mod perform;
pub mod plots;
pub mod styling;
pub mod tables;
pub mod view;

pub(super) use perform::perform;
