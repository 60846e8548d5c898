mod geometry;
mod motion;
