//! Renders a script as a sequence of video frames.

use super::Script;
use crate::geometry::View;
use crate::render::{Appearance, Painter, Raster, paint_scene};

pub struct VideoFrames<'a> {
    script: &'a Script,
    appearance: Appearance,
    /// An image of the board after the first `finished_count` steps, and the view that it shows.
    finished: Raster,
    finished_count: usize,
    view: Option<View>,
}

impl<'a> VideoFrames<'a> {
    pub fn new(script: &'a Script, appearance: Appearance, blank: Raster) -> Self {
        Self { script, appearance, finished: blank, finished_count: 0, view: None }
    }

    pub fn frame_at(&mut self, time: f64, view: View) -> Raster {
        let count = self.script.finished_by(time);
        let damage = self.script.versions.damage(std::mem::replace(&mut self.finished_count, count), count);
        let scene = &self.script.versions.scene_after(count);
        let appearance = self.appearance.on(scene.layers().paper());
        let has_moved = self.view.replace(view) != Some(view);
        match damage {
            Some(damage) if damage.on_top && !has_moved => {
                let canvas = self.finished.canvas();
                let mut painter = Painter::new(&canvas, appearance, view);
                for item in &damage.change.added {
                    painter.paint(item, &scene.background_of(item));
                }
            }
            None if !has_moved => {}
            _ => paint_scene(&mut self.finished, scene, appearance, view),
        }
        let mut frame = self.finished.clone();
        if let Some(stroke) = self.script.unfinished_at(time) {
            Painter::new(&frame.canvas(), appearance, view).paint(&stroke, &scene.background_of(&stroke));
        }
        frame
    }
}
