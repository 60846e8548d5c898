//! Renders a script as a sequence of video frames.

use super::Script;
use crate::geometry::View;
use crate::render::{Appearance, Painter, Raster, paint_scene};

pub struct VideoFrames<'a> {
    script: &'a Script,
    appearance: Appearance,
    view: View,
    /// An image of the board after the first `finished_count` steps.
    finished: Raster,
    finished_count: usize,
}

impl<'a> VideoFrames<'a> {
    pub fn new(script: &'a Script, view: View, mut blank: Raster) -> Self {
        let scene = script.versions.scene_after(0);
        paint_scene(&mut blank, &scene, Appearance::PRINT, view);
        let appearance = Appearance::PRINT.on(scene.layers().paper());
        Self { script, appearance, view, finished: blank, finished_count: 0 }
    }

    pub fn frame_at(&mut self, time: f64) -> Raster {
        let count = self.script.finished_by(time);
        let damage = self.script.versions.damage(std::mem::replace(&mut self.finished_count, count), count);
        let scene = &self.script.versions.scene_after(count);
        match damage {
            Some(damage) if damage.on_top => {
                let canvas = self.finished.canvas();
                let mut painter = Painter::new(&canvas, self.appearance, self.view);
                for item in &damage.change.added {
                    painter.paint(item, &scene.background_of(item));
                }
            }
            Some(_) => paint_scene(&mut self.finished, scene, self.appearance, self.view),
            None => {}
        }
        let mut frame = self.finished.clone();
        if let Some(stroke) = self.script.unfinished_at(time) {
            Painter::new(&frame.canvas(), self.appearance, self.view)
                .paint(&stroke, &scene.background_of(&stroke));
        }
        frame
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec2, dvec2};

    use super::*;
    use crate::ink::InkPoint;
    use crate::model::testing::random_board;
    use crate::model::{Id, Item, Scene, StrokeStyle};

    fn script_of(scene: &Scene) -> Script {
        Script::replay(scene, crate::geometry::Rect::EVERYTHING, &[])
    }

    fn video(script: &Script) -> VideoFrames<'_> {
        VideoFrames::new(script, View::default(), Raster::color((700, 500)))
    }

    /// Returns a horizontal stroke that goes from x = 100 to 300 in two seconds.
    fn line(y: f64, created: i64) -> std::sync::Arc<Item> {
        let point = |step: i32| InkPoint {
            position: dvec2(f64::from(step) * 10.0, 0.0),
            pressure: 0.5,
            milliseconds: f64::from(step) * 100.0,
            tilt: DVec2::ZERO,
        };
        let points: Vec<_> = (0..=20).map(point).collect();
        Item {
            created,
            ..Item::new_stroke(
                Id(y as u128),
                dvec2(100.0, y),
                StrokeStyle { width: 4.0, ..StrokeStyle::default() },
                &points,
            )
        }
        .into()
    }

    #[test]
    fn the_last_frame_is_the_boards_picture() {
        let board = random_board(3, 120);
        let script = script_of(board.scene());
        let mut expected = Raster::color((700, 500));
        paint_scene(&mut expected, board.scene(), Appearance::PRINT, View::default());
        let mut video = video(&script);
        let last =
            (0..=40).map(|frame| video.frame_at(script.length * f64::from(frame) / 40.0)).last().unwrap();
        assert!(last.bytes == expected.bytes);
    }

    #[test]
    fn a_frame_half_way_holds_just_the_ink_drawn_by_then() {
        let an_hour = 3_600_000;
        let script = script_of(&Scene::new(
            [line(300.0, 2 * an_hour), line(100.0, 1), line(200.0, an_hour)],
            Default::default(),
        ));
        assert!((script.length - (6.0 + 2.0 * 0.8 + 0.5)).abs() < 1e-9, "long pauses are shortened");
        let frame = video(&script).frame_at(2.8 + 1.0);
        let inked = |y: usize| (0..700).filter(|x| frame.bytes[4 * (y * 700 + x)] < 128).collect::<Vec<_>>();
        assert_eq!([inked(100).last(), inked(200).last(), inked(300).last()], [Some(&301), Some(&201), None]);
    }
}
