//! Draws the board's part of each frame, and decides which tiles to keep ready.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;

use super::drag_preview::{DragTiles, redraw};
use super::paint::BLEED;
use super::thumbnail::ThumbnailTiles;
use super::tiles::{STORED_TILE_SIZE, TILE_SIZE, TileCache, TileKey, TileRequest};
use super::wet::WetInk;
use super::{Appearance, DragPreview, DrawCommand, Raster, Thumbnail, WetStroke};
use crate::geometry::{Rect, View};
use crate::jobs::JobPool;
use crate::model::{BackgroundColor, Damage, Id, Item, Scene};
use crate::store::{Overview, OverviewTile};

/// Besides the tiles in use, the cache keeps this many bytes per pixel of the window. That is two
/// windows' worth, or 17 MB at 1920 x 1080.
const SPARE_BYTES_PER_PIXEL: f64 = 8.0;
/// The backdrop is a low-resolution image that extends this many windows in each direction. It is the
/// fallback after a fast pan or zoom out.
const BACKDROP_MARGIN: f64 = 2.0;
const BACKDROP_DOWNSCALE: f64 = 8.0;

/// The window's view and size, in device pixels.
#[derive(Clone, Copy, Debug)]
pub struct Viewport {
    pub view: View,
    /// The view to draw at full resolution. It is `None` while the zoom is still changing.
    pub settling: Option<View>,
    pub size: DVec2,
}

impl Viewport {
    /// Returns the view to draw. Once the zoom has settled it is snapped to whole pixels, so that tiles are
    /// copied and never resampled.
    pub fn drawn(self) -> View {
        if self.is_settled() { snap_to_pixels(self.view) } else { self.view }
    }

    fn is_settled(self) -> bool {
        self.settling.is_some_and(|settling| settling.zoom == self.view.zoom)
    }

    fn sharp(self, view: View) -> TileRequest {
        TileRequest { zoom: view.zoom, area: snap_to_pixels(view).visible(self.size) }
    }

    /// Returns the zoom of the tiles to use while zooming. Tiles at a power of two serve many frames.
    fn nearest_power_of_two_zoom(self) -> f64 {
        self.view.zoom.log2().round().exp2()
    }

    /// Beyond `content` there is only paper, which needs no tiles.
    fn backdrop(self, content: Rect) -> TileRequest {
        let visible = self.view.visible(self.size);
        let zoom = self.nearest_power_of_two_zoom() / BACKDROP_DOWNSCALE;
        let margin = visible.size() * BACKDROP_MARGIN;
        let around = Rect { min: visible.min - margin, max: visible.max + margin };
        TileRequest { zoom, area: around.intersection(content.inflated(BLEED / zoom)) }
    }

    /// Returns the tiles that give the best picture: those of the view that it will settle on, if that is known.
    fn best(self) -> TileRequest {
        match self.settling {
            Some(_) if self.is_settled() => self.sharp(self.view),
            Some(settling) => self.sharp(settling),
            None => TileRequest { zoom: self.nearest_power_of_two_zoom(), ..self.sharp(self.view) },
        }
    }

    /// Returns the tiles to keep ready for a board with these bounds, most urgent first.
    fn requests(self, content: Rect) -> Vec<TileRequest> {
        let best = self.best();
        if self.is_settled() {
            let border = TileRequest { area: best.area.inflated(TILE_SIZE / 2.0 / best.zoom), ..best };
            vec![best, self.backdrop(content), border]
        } else {
            // Only the first request is painted during the frame, and a zooming frame has no time to spare.
            vec![TileRequest { area: Rect::EMPTY, ..best }, best, self.backdrop(content)]
        }
    }
}

fn snap_to_pixels(view: View) -> View {
    View { origin: (view.origin * view.zoom).round() / view.zoom, ..view }
}

pub struct Renderer {
    tiles: TileCache,
    thumbnail: ThumbnailTiles,
    drag_tiles: Option<DragTiles>,
    wet: WetInk,
    /// The strokes that other people are drawing.
    others_wet: FxHashMap<Id, WetInk>,
    /// This is declared last, so that the tiles cancel their jobs before the pool waits for its threads.
    jobs: JobPool,
}

impl Renderer {
    pub fn new(appearance: Appearance, jobs: JobPool) -> Self {
        let tiles = TileCache::new(appearance);
        let thumbnail = ThumbnailTiles::new(appearance);
        Self {
            tiles,
            thumbnail,
            drag_tiles: None,
            wet: WetInk::default(),
            others_wet: FxHashMap::default(),
            jobs,
        }
    }

    pub fn appearance(&self) -> Appearance {
        self.tiles.appearance()
    }

    pub fn set_appearance(&mut self, appearance: Appearance) {
        if appearance != self.appearance() {
            self.tiles.invalidate_all(appearance);
            self.thumbnail = ThumbnailTiles::new(appearance);
        }
    }

    /// Discards everything that was drawn, ready for another board.
    pub fn clear(&mut self) {
        self.tiles = TileCache::new(self.appearance());
        self.reset_thumbnail_and_drag();
    }

    /// Frees the tiles that the present view does not need.
    pub fn free_spare_tiles(&mut self) {
        self.tiles.free_spare_tiles();
    }

    /// Marks everything as out of date. The old tiles are shown until new ones are drawn.
    pub fn invalidate(&mut self) {
        self.tiles.invalidate_all(self.appearance());
        self.reset_thumbnail_and_drag();
    }

    fn reset_thumbnail_and_drag(&mut self) {
        self.thumbnail = ThumbnailTiles::new(self.appearance());
        self.drag_tiles = None;
    }

    /// Marks the tiles that a change affects as out of date.
    pub fn apply_damage(&mut self, damage: &Damage) {
        self.tiles.apply_damage(damage);
        self.thumbnail.apply_damage(damage);
    }

    /// Draws the finished items. Without a scene, as while a board loads, it draws the tiles that it
    /// already has.
    pub fn draw_board(&mut self, scene: Option<&Scene>, viewport: Viewport, commands: &mut Vec<DrawCommand>) {
        if let Some(scene) = scene {
            let spare = viewport.size.element_product().max(1e6) * SPARE_BYTES_PER_PIXEL
                / (4.0 * TILE_SIZE * TILE_SIZE);
            self.tiles.update_tiles(scene, &viewport.requests(scene.bounds()), spare as usize, &self.jobs);
        }
        self.tiles.draw(viewport.drawn(), viewport.size, None, commands);
    }

    /// Draws the items being dragged. After the drop, they stay visible until the board's own tiles include
    /// them.
    pub fn draw_drag_preview(
        &mut self,
        preview: Option<DragPreview>,
        viewport: Viewport,
        commands: &mut Vec<DrawCommand>,
    ) {
        let is_sharp = self.is_sharp(viewport);
        match (preview, &mut self.drag_tiles) {
            (Some(preview), Some(drag_tiles)) if Arc::ptr_eq(&preview.scene, &drag_tiles.preview.scene) => {
                drag_tiles.preview = preview
            }
            (Some(preview), _) => self.drag_tiles = Some(DragTiles::new(preview, self.appearance())),
            (None, Some(_)) if is_sharp => self.drag_tiles = None,
            (None, _) => {}
        }
        if let Some(drag_tiles) = &mut self.drag_tiles {
            drag_tiles.draw(viewport.drawn(), viewport.size, &self.jobs, commands);
        }
    }

    /// Draws the stroke in progress, which lies on `background`.
    pub fn draw_live_stroke(
        &mut self,
        stroke: Option<WetStroke>,
        background: Option<BackgroundColor>,
        viewport: Viewport,
        commands: &mut Vec<DrawCommand>,
    ) {
        match stroke {
            Some(stroke) => self.wet.draw(
                stroke,
                self.appearance().over(background.as_ref()),
                viewport.drawn(),
                viewport.size,
                commands,
            ),
            None => self.wet = WetInk::default(),
        }
    }

    /// Draws the strokes that other people have in progress on `scene`.
    pub fn draw_others_strokes<'a>(
        &mut self,
        strokes: impl Iterator<Item = WetStroke<'a>>,
        scene: &Scene,
        viewport: Viewport,
        commands: &mut Vec<DrawCommand>,
    ) {
        let mut earlier = std::mem::take(&mut self.others_wet);
        for stroke in strokes {
            let id = stroke.template.id;
            let appearance = self.appearance().over(scene.background_color(stroke.template).as_ref());
            let mut ink = earlier.remove(&id).unwrap_or_default();
            ink.draw(stroke, appearance, viewport.drawn(), viewport.size, commands);
            self.others_wet.insert(id, ink);
        }
    }

    /// Draws one item over `scene`, without tiles.
    pub fn draw_item(&self, item: Item, scene: &Scene, viewport: Viewport, commands: &mut Vec<DrawCommand>) {
        let preview = DragPreview {
            scene: Arc::new(Scene::part_of(scene, [Arc::new(item)])),
            transform: DAffine2::IDENTITY,
        };
        commands.push(redraw(
            &preview,
            Appearance { paper: None, ..self.appearance() },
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

    /// Returns whether the best tiles for `viewport` are all drawn and up to date.
    pub fn is_sharp(&self, viewport: Viewport) -> bool {
        self.tiles.is_ready(viewport.best())
    }

    /// Returns the tiles to save with the board, so that it has a picture as soon as it is reopened.
    pub fn overview(&self, viewport: Viewport) -> Overview {
        let pictures = [viewport.sharp(viewport.view), viewport.backdrop(Rect::EVERYTHING)]
            .into_iter()
            .flat_map(|request| self.tiles.pictures(request));
        let tile = |(key, picture): (TileKey, _)| OverviewTile {
            zoom: key.zoom(),
            place: key.position,
            pixels: Raster::copy_of(picture).bytes,
        };
        Overview { look: self.look(), tiles: pictures.map(tile).collect() }
    }

    /// Shows a saved overview until the real tiles are drawn. One with another look is ignored.
    pub fn load_overview(&mut self, overview: Overview) {
        if overview.look != self.look() {
            return;
        }
        let mut raster = Raster::color((STORED_TILE_SIZE, STORED_TILE_SIZE));
        for tile in overview.tiles {
            if tile.pixels.len() == raster.bytes.len() && tile.zoom.is_normal() && tile.zoom > 0.0 {
                raster.bytes = tile.pixels;
                self.tiles.insert_placeholder(TileKey::new(tile.zoom, tile.place), raster.to_picture());
            }
        }
    }

    /// Returns a name for all that decides the tiles' pixels, apart from the board.
    fn look(&self) -> String {
        let Appearance { dark, paper, scale, .. } = self.appearance();
        format!("{} {paper:?} {scale}", if dark { "dark" } else { "light" })
    }
}
