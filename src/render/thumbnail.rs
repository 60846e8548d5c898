//! A small picture of the whole board for the minimap, kept up to date in a tile cache of its own.

use skia_safe::IRect;

use super::tiles::{TileCache, TileRequest};
use super::{Appearance, Frame, Picture, Raster};
use crate::geometry::{Rect, View};
use crate::jobs::JobPool;
use crate::model::{Damage, Scene};
use crate::settings::Paper;

/// The picture's longer side is between this many logical pixels and twice that.
const MIN_SIZE: f64 = 150.0;
/// At their true width, lines would be too faint to navigate by. Half of this must fit in a tile's bleed.
const MIN_LINE_WIDTH: f64 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Thumbnail {
    pub picture: Picture,
    /// The part of the board that the picture shows.
    pub area: Rect,
}

pub struct ThumbnailTiles {
    tiles: TileCache,
    latest: Option<Thumbnail>,
    is_current: bool,
}

impl ThumbnailTiles {
    pub fn new(appearance: Appearance) -> Self {
        Self {
            tiles: TileCache::new(Appearance {
                paper: appearance.background.map(|_| Paper::Plain),
                min_line_width: MIN_LINE_WIDTH,
                ..appearance
            }),
            latest: None,
            is_current: false,
        }
    }

    pub fn apply_damage(&mut self, damage: &Damage) {
        self.tiles.apply_damage(damage);
        self.is_current = false;
    }

    pub fn is_current(&self) -> bool {
        self.is_current
    }

    /// Returns the newest complete thumbnail, or `None` for an empty board.
    pub fn update(&mut self, scene: &Scene, jobs: &JobPool) -> Option<&Thumbnail> {
        let content = scene.bounds();
        if content.is_empty() {
            self.latest = None;
            self.is_current = true;
        } else if !self.is_current {
            // Powers of two let the board grow for a while before everything is drawn again.
            let zoom = (MIN_SIZE * self.tiles.appearance().scale / content.size().max_element())
                .min(1e4)
                .log2()
                .ceil()
                .exp2();
            let view = View { origin: ((content.min * zoom).floor() - 2.0) / zoom, zoom };
            let size = view.to_screen(content.max).ceil() + 2.0;
            // Only the first request is drawn during the frame and at top priority, so it is left empty.
            let requests =
                [TileRequest { zoom, area: Rect::EMPTY }, TileRequest { zoom, area: view.visible(size) }];
            self.tiles.update_tiles(scene, &requests, 0, jobs);
            self.is_current = self.tiles.is_ready(requests[1]);
            if self.is_current {
                let mut frame = Frame::default();
                let mut raster = Raster::color((size.x as i32, size.y as i32));
                self.tiles.draw(view, size, None, &mut frame.commands);
                let whole = IRect::from_size(raster.size());
                frame.draw(&raster.canvas(), whole);
                self.latest = Some(Thumbnail { picture: raster.to_picture(), area: view.visible(size) });
            }
        }
        self.latest.as_ref()
    }
}
