//! Draws a lesson as the frames of a video, which follow the teacher's view.

use glam::{DVec2, dvec2};
use skia_safe::IRect;

use super::Lesson;
use crate::aids::{AidPainter, Stamps, Viewer, draw_laser};
use crate::geometry::{Rect, View};
use crate::playback::VideoFrames;
use crate::render::{Appearance, Frame, Raster};
use crate::text::Fonts;

pub struct LessonFrames<'a> {
    lesson: &'a Lesson,
    board: VideoFrames<'a>,
    appearance: Appearance,
    size: DVec2,
    fonts: Fonts,
    stamps: Stamps,
}

impl<'a> LessonFrames<'a> {
    /// `size` is in whole pixels.
    pub fn new(lesson: &'a Lesson, appearance: Appearance, size: DVec2) -> Self {
        let board =
            VideoFrames::new(&lesson.script, appearance, Raster::color((size.x as i32, size.y as i32)));
        Self { lesson, board, appearance, size, fonts: Fonts::load(), stamps: Stamps::default() }
    }

    pub fn frame_at(&mut self, time: f64) -> Raster {
        let Self { lesson, appearance, size, .. } = *self;
        let area = lesson.area_at(time);
        let view = View::pinned(area.centre(), size / 2.0, (size / area.size()).min_element());
        let mut picture = self.board.frame_at(time, view);

        let mut commands = Vec::from_iter(draw_laser(&lesson.laser_at(time), appearance, view, size));
        let mut painter = AidPainter::new(appearance, view, size, Viewer::Audience);
        // The teacher's window may have another shape, and what lay beside it was not shown.
        let Rect { min, max } = view.rect_to_screen(area);
        for (from, to) in [
            (DVec2::ZERO, size.with_x(min.x)),
            (DVec2::ZERO, size.with_y(min.y)),
            (dvec2(max.x, 0.0), size),
            (dvec2(0.0, max.y), size),
        ] {
            painter.fill(Rect { min: from.round(), max: to.round() }, appearance.paper_color());
        }
        painter.draw(lesson.aids_at(time));
        self.stamps.draw(painter.finish(), appearance, &self.fonts, &mut commands);
        let whole = IRect::from_size(picture.size());
        Frame { commands }.draw(&picture.canvas(), whole);
        picture
    }
}
