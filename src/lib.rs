mod board;
mod geometry;
mod ink;
mod motion;
