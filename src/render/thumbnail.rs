//! A small picture of the whole board for the minimap, mended like any other tiles.

use skia_safe::IRect;

use super::tiles::{Need, TileCache};
use super::{Appearance, Frame, Picture, Raster};
use crate::geometry::{Rect, View};
use crate::jobs::JobPool;
use crate::model::{Damage, Scene};
use crate::settings::Paper;

/// The picture's longer side is between this many logical pixels and twice that.
const SIDE: f64 = 150.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Thumbnail {
    pub picture: Picture,
    /// The part of the board that it shows.
    pub area: Rect,
}

pub struct ThumbnailTiles {
    tiles: TileCache,
    latest: Option<Thumbnail>,
    is_current: bool,
}

impl ThumbnailTiles {
    pub fn new(look: Appearance) -> Self {
        Self {
            tiles: TileCache::new(Appearance { paper: look.ground.map(|_| Paper::Plain), ..look }),
            latest: None,
            is_current: false,
        }
    }

    pub fn note(&mut self, damage: &Damage) {
        self.tiles.note(damage);
        self.is_current = false;
    }

    pub fn is_current(&self) -> bool {
        self.is_current
    }

    /// The newest complete picture, or none for an empty board.
    pub fn update(&mut self, scene: &Scene, jobs: &JobPool) -> Option<&Thumbnail> {
        let content = scene.bounds();
        if content.is_empty() {
            (self.latest, self.is_current) = (None, true);
        } else if !self.is_current {
            // Powers of two let the board grow for a while before everything is drawn again.
            let zoom =
                (SIDE * self.tiles.look().scale / content.size().max_element()).min(1e4).log2().ceil().exp2();
            let view = View { origin: ((content.min * zoom).floor() - 2.0) / zoom, zoom };
            let size = view.to_screen(content.max).ceil() + 2.0;
            // An empty first need keeps this from using the frame's own time, or coming before the view.
            let needs = [Need { zoom, area: Rect::EMPTY }, Need { zoom, area: view.visible(size) }];
            self.tiles.supply(scene, &needs, 0, jobs);
            self.is_current = self.tiles.has(needs[1]);
            if self.is_current {
                let (mut frame, mut raster) =
                    (Frame::default(), Raster::color((size.x as i32, size.y as i32)));
                self.tiles.show(view, size, None, &mut frame.commands);
                let whole = IRect::from_size(raster.size());
                frame.draw(&raster.canvas(), whole);
                self.latest = Some(Thumbnail { picture: raster.to_picture(), area: view.visible(size) });
            }
        }
        self.latest.as_ref()
    }
}
