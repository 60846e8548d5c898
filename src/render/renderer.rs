//! The board's part of each frame, and the policy for which tiles to have ready.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::drag_preview::{DragTiles, redraw};
use super::thumbnail::ThumbnailTiles;
use super::tiles::{Key, Need, SIDE, STORED_SIDE, TileCache};
use super::wet::WetInk;
use super::{Appearance, DragPreview, DrawCommand, Raster, Thumbnail};
use crate::geometry::{Rect, View};
use crate::jobs::JobPool;
use crate::model::{Color, Damage, Item, LiveStroke, Scene};
use crate::store::{Overview, OverviewTile};

/// Besides the tiles needed now, the cache keeps this many bytes for each pixel of the window: three
/// windows' worth, which is 25 MB at 1920 x 1080.
const SPARE_BYTES_PER_PIXEL: f64 = 12.0;
/// A blurred picture of this many windows each way stands in after a quick pan or zoom out.
const BACKDROP_REACH: f64 = 2.0;
const BACKDROP_COARSENESS: f64 = 8.0;

/// What the window looks at, in device pixels.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    pub view: View,
    /// The view to draw sharply. There is none while the zoom is still changing.
    pub settling: Option<View>,
    pub size: DVec2,
}

impl Viewport {
    /// The view as drawn: moved to whole pixels once its zoom has settled, so that tiles are copied
    /// and never resampled.
    pub fn drawn(self) -> View {
        if self.is_settled() { on_whole_pixels(self.view) } else { self.view }
    }

    fn is_settled(self) -> bool {
        self.settling.is_some_and(|settling| settling.zoom == self.view.zoom)
    }

    fn sharp(self, view: View) -> Need {
        Need { zoom: view.zoom, area: on_whole_pixels(view).visible(self.size) }
    }

    /// A changing zoom makes do with the nearest power of two, whose tiles serve many frames.
    fn rung(self) -> f64 {
        self.view.zoom.log2().round().exp2()
    }

    fn backdrop(self) -> Need {
        let (visible, zoom) = (self.view.visible(self.size), self.rung() / BACKDROP_COARSENESS);
        let margin = visible.size() * BACKDROP_REACH;
        Need { zoom, area: Rect { min: visible.min - margin, max: visible.max + margin } }
    }

    fn needs(self) -> Vec<Need> {
        let sharp = self.sharp(self.view);
        if self.is_settled() {
            return vec![
                sharp,
                self.backdrop(),
                Need { area: sharp.area.inflated(SIDE / 2.0 / sharp.zoom), ..sharp },
            ];
        }
        let rough = Need { zoom: self.rung(), ..sharp };
        match self.settling {
            Some(settling) => vec![self.sharp(settling), self.backdrop()],
            None => vec![rough, self.backdrop()],
        }
    }
}

fn on_whole_pixels(view: View) -> View {
    View { origin: (view.origin * view.zoom).round() / view.zoom, ..view }
}

pub struct Renderer {
    tiles: TileCache,
    thumbnail: ThumbnailTiles,
    lifted: Option<DragTiles>,
    wet: WetInk,
    /// This is declared last, so that the tiles cancel their jobs before the pool waits for its threads.
    jobs: JobPool,
}

impl Renderer {
    pub fn new(look: Appearance, jobs: JobPool) -> Self {
        let (tiles, thumbnail) = (TileCache::new(look), ThumbnailTiles::new(look));
        Self { tiles, thumbnail, lifted: None, wet: WetInk::default(), jobs }
    }

    pub fn look(&self) -> Appearance {
        self.tiles.look()
    }

    pub fn set_look(&mut self, look: Appearance) {
        if look != self.look() {
            self.tiles.spoil_all(look);
            self.thumbnail = ThumbnailTiles::new(look);
        }
    }

    /// Starts on another board. With `stand_in`, the old pictures show until the new are drawn.
    pub fn restart(&mut self, stand_in: bool) {
        let look = self.look();
        if stand_in {
            self.tiles.spoil_all(look);
        } else {
            self.tiles = TileCache::new(look);
        }
        (self.thumbnail, self.lifted) = (ThumbnailTiles::new(look), None);
    }

    pub fn note(&mut self, damage: &Damage) {
        self.tiles.note(damage);
        self.thumbnail.note(damage);
    }

    /// Shows the finished items. With no scene, as while one loads, shows what tiles there are.
    pub fn show_board(&mut self, scene: Option<&Scene>, viewport: Viewport, commands: &mut Vec<DrawCommand>) {
        if let Some(scene) = scene {
            let spare =
                viewport.size.element_product().max(1e6) * SPARE_BYTES_PER_PIXEL / (4.0 * SIDE * SIDE);
            self.tiles.supply(scene, &viewport.needs(), spare as usize, &self.jobs);
        }
        self.tiles.show(viewport.drawn(), viewport.size, None, commands);
    }

    /// Shows the items being dragged. Put down, they linger until the board's own tiles show them.
    pub fn show_lift(
        &mut self,
        lift: Option<DragPreview>,
        viewport: Viewport,
        commands: &mut Vec<DrawCommand>,
    ) {
        let is_supplied = self.is_supplied(viewport);
        match (lift, &mut self.lifted) {
            (Some(lift), Some(lifted)) if Arc::ptr_eq(&lift.scene, &lifted.lift.scene) => lifted.lift = lift,
            (Some(lift), _) => self.lifted = Some(DragTiles::new(lift, self.look())),
            (None, Some(_)) if is_supplied => self.lifted = None,
            (None, _) => {}
        }
        if let Some(lifted) = &mut self.lifted {
            lifted.show(viewport.drawn(), viewport.size, &self.jobs, commands);
        }
    }

    pub fn show_live(
        &mut self,
        stroke: Option<&LiveStroke>,
        smoothed: bool,
        ground: Option<Color>,
        viewport: Viewport,
        commands: &mut Vec<DrawCommand>,
    ) {
        match stroke {
            Some(stroke) => self.wet.show(
                stroke,
                smoothed,
                self.look().on(ground),
                viewport.drawn(),
                viewport.size,
                commands,
            ),
            None => self.wet = WetInk::default(),
        }
    }

    /// Shows one more item over `scene`, drawn afresh.
    pub fn show_extra(&self, item: Item, scene: &Scene, viewport: Viewport, commands: &mut Vec<DrawCommand>) {
        let lift = DragPreview {
            scene: Arc::new(Scene::part_of(scene, [Arc::new(item)])),
            transform: DAffine2::IDENTITY,
        };
        commands.push(redraw(
            &lift,
            Appearance { paper: None, ..self.look() },
            viewport.drawn(),
            viewport.size,
        ));
    }

    pub fn thumbnail(&mut self, scene: &Scene) -> Option<Thumbnail> {
        self.thumbnail.update(scene, &self.jobs).cloned()
    }

    pub fn thumbnail_is_current(&self) -> bool {
        self.thumbnail.is_current()
    }

    /// Whether the tiles that suit `viewport` best are all drawn, with no repair to come.
    pub fn is_supplied(&self, viewport: Viewport) -> bool {
        self.tiles.has(viewport.needs()[0])
    }

    pub fn overview(&self, viewport: Viewport) -> Overview {
        let pictures = [viewport.sharp(viewport.view), viewport.backdrop()]
            .into_iter()
            .flat_map(|need| self.tiles.pictures(need));
        let tile = |(key, picture): (Key, _)| OverviewTile {
            zoom: key.zoom(),
            place: key.place,
            pixels: Raster::copy_of(picture).bytes,
        };
        Overview { look: self.look_name(), tiles: pictures.map(tile).collect() }
    }

    pub fn adopt(&mut self, overview: Overview) {
        let mut raster = Raster::color((STORED_SIDE, STORED_SIDE));
        for tile in
            overview.tiles.into_iter().filter(|_| overview.look == self.look_name()).collect::<Vec<_>>()
        {
            if tile.pixels.len() == raster.bytes.len() && tile.zoom.is_normal() && tile.zoom > 0.0 {
                raster.bytes = tile.pixels;
                self.tiles.adopt(Key::new(tile.zoom, tile.place), raster.to_picture());
            }
        }
    }

    fn look_name(&self) -> String {
        (if self.look().dark { "dark" } else { "light" }).into()
    }
}
