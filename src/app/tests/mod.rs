//! The whole program, driven by timed input with no window and no clock.

mod devices;
mod diagrams;
mod display;
mod documents;
mod editing;
mod filing;
mod formulas;
mod history;
mod in_place;
mod interface;
mod large_edits;
mod library;
mod links;
mod media;
mod released;
mod rich_text;
mod rig;
mod storm;
mod tables;
mod tabs;
mod teaching;
mod timing;
mod typing;
