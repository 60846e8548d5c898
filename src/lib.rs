mod board;
mod disk;
mod geometry;
mod ink;
mod motion;
mod signal;
mod store;
