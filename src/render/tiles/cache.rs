//! The tile cache: invalidation, scheduling of repaints, and eviction.

use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;
use skia_safe::BlendMode;

use super::cover::cover;
use super::tile::{DirtyRegion, Quality};
use super::{STORED_TILE_SIZE, TileKey};
use crate::geometry::{Rect, View};
use crate::jobs::{Job, JobPool, Priority};
use crate::model::{Color, Damage, Item, Scene};
use crate::render::figure::RetypedText;
use crate::render::{Appearance, DrawCommand, Picture, Raster};

/// A change to more items than this invalidates each one's bounds, not its footprint.
const MAX_FOOTPRINTS: usize = 32;
/// A change to more items than this invalidates their combined bounds.
const MAX_SEPARATE_BOUNDS: usize = 2000;
/// The number of points that one frame may paint itself, which takes a few milliseconds. A small repair
/// then appears in the same frame, without waiting for a worker.
const FRAME_BUDGET: usize = 12_000;

/// A part of the board that should be in the cache at one zoom.
#[derive(Clone, Copy, Debug)]
pub struct TileRequest {
    pub zoom: f64,
    pub area: Rect,
}

/// A worker's repainting of a tile.
struct Repaint {
    job: Job<Option<(Picture, Quality)>>,
    /// What has become dirty since the job started.
    dirty_since: DirtyRegion,
    /// The job makes a draft exact, which may take long.
    is_refining: bool,
}

struct Tile {
    picture: Option<Picture>,
    quality: Quality,
    dirty: DirtyRegion,
    repaint: Option<Repaint>,
    last_used: u64,
}

impl Tile {
    fn dirty(picture: Option<Picture>, last_used: u64) -> Self {
        Self { picture, quality: Quality::Exact, dirty: DirtyRegion::everything(), repaint: None, last_used }
    }

    fn dirty_regions(&mut self) -> impl Iterator<Item = &mut DirtyRegion> {
        std::iter::once(&mut self.dirty).chain(self.repaint.as_mut().map(|repaint| &mut repaint.dirty_since))
    }

    /// Takes the result of a finished job, and then repaints what is still dirty if `budget` allows.
    fn refresh(&mut self, key: TileKey, appearance: Appearance, scene: &Scene, budget: &mut usize) {
        // An edit must not wait for a refinement, which begins again afterwards.
        self.repaint.take_if(|repaint| repaint.is_refining && self.dirty.has_patches());
        if let Some(result) = self.repaint.as_ref().and_then(|repaint| repaint.job.poll())
            && let Some(Repaint { dirty_since, is_refining, .. }) = self.repaint.take()
        {
            // A tile whose job panicked is left as it was, since drawing it again would panic again.
            let (picture, quality) = result.ok().flatten().unwrap_or_else(|| {
                let blank = || Raster::color((STORED_TILE_SIZE, STORED_TILE_SIZE)).to_picture();
                (self.picture.take().unwrap_or_else(blank), Quality::Exact)
            });
            if is_refining || quality == Quality::Draft || self.dirty.is_everything() {
                self.quality = quality;
            }
            self.picture = Some(picture);
            self.dirty = dirty_since;
        }
        match &mut self.picture {
            Some(picture) => self.dirty.paint_additions(key, appearance, picture),
            None => self.dirty = DirtyRegion::everything(),
        }
        if !self.dirty.is_clean() && self.dirty.reserve_budget(key, scene, budget) {
            let base = self.picture.as_ref();
            let repainted =
                self.dirty.repaint_patches(key, appearance, scene, base, Quality::Exact, || false);
            self.picture = repainted.map(|(picture, _)| picture);
            self.dirty = DirtyRegion::default();
            self.repaint = None;
        }
    }

    /// Makes sure that a worker is repainting the tile if it is dirty, or refining it if it is a draft.
    fn schedule(&mut self, key: TileKey, appearance: Appearance, scene: &Scene, rank: u32, jobs: &JobPool) {
        let is_refining = self.dirty.is_clean();
        if is_refining && self.quality == Quality::Exact {
            return;
        }
        let repaint = self.repaint.get_or_insert_with(|| {
            let (priority, dirty, quality) = if is_refining {
                (Priority::Refinement, DirtyRegion::everything(), Quality::Exact)
            } else {
                (Priority::Tile, self.dirty.clone(), Quality::Draft)
            };
            let scene = scene.clone();
            let base = self.picture.clone();
            let job = jobs.spawn_ranked(priority, rank, move |progress| {
                dirty.repaint_patches(key, appearance, &scene, base.as_ref(), quality, || {
                    progress.is_cancelled()
                })
            });
            Repaint { job, dirty_since: DirtyRegion::default(), is_refining }
        });
        repaint.job.set_rank(rank);
    }
}

pub struct TileCache {
    appearance: Appearance,
    tiles: FxHashMap<TileKey, Tile>,
    generation: u64,
}

impl TileCache {
    pub fn new(appearance: Appearance) -> Self {
        Self { appearance, tiles: FxHashMap::default(), generation: 0 }
    }

    pub fn appearance(&self) -> Appearance {
        self.appearance
    }

    /// Marks every tile as dirty. The old pictures are shown until new ones are drawn.
    pub fn invalidate_all(&mut self, appearance: Appearance) {
        self.appearance = appearance;
        for tile in self.tiles.values_mut() {
            tile.dirty = DirtyRegion::everything();
            tile.repaint = None;
        }
    }

    pub fn apply_damage(&mut self, Damage { change, on_top, bounds, backgrounds, layers }: &Damage) {
        if change.layers.as_ref().is_some_and(|[before, after]| !before.paints_like(after)) {
            return self.invalidate_all(self.appearance);
        }
        let count = change.removed.len() + change.added.len();
        let is_small = count <= MAX_FOOTPRINTS;
        let footprints: Vec<Vec<Rect>> = if is_small {
            change.items().map(|item| footprint(item)).collect()
        } else if count <= MAX_SEPARATE_BOUNDS {
            vec![change.items().map(|item| item.affected_area()).collect()]
        } else {
            vec![vec![*bounds]]
        };
        let everything: Rect = footprints.iter().flatten().copied().collect();
        let retyped = RetypedText::of(change);
        for (&key, tile) in &mut self.tiles {
            let tile_area = key.source_area();
            if !tile_area.intersects(everything) {
                continue;
            }
            if let Some(area) = retyped.as_ref().and_then(|text| text.area_at(key.zoom())) {
                tile.dirty_regions().for_each(|dirty| dirty.invalidate(key, area));
                continue;
            }
            for (item, footprint) in change.items().zip(&footprints) {
                for dirty in tile.dirty_regions() {
                    let mut touching = footprint.iter().filter(|part| part.intersects(tile_area));
                    if !(*on_top && is_small) {
                        for &part in touching {
                            dirty.invalidate(key, part);
                        }
                    } else if touching.next().is_some() {
                        dirty.add_on_top(key, item, backgrounds.background_of(item, layers));
                    }
                }
            }
        }
    }

    /// Repaints or schedules the tiles in `requests`, most urgent first, and keeps at most `capacity` other
    /// tiles.
    pub fn update_tiles(&mut self, scene: &Scene, requests: &[TileRequest], capacity: usize, jobs: &JobPool) {
        self.generation += 1;
        let mut budget = FRAME_BUDGET;
        for (tier, request) in (0..).zip(requests) {
            for key in TileKey::covering(request.zoom, request.area) {
                let tile = self.tiles.entry(key).or_insert_with(|| Tile::dirty(None, 0));
                if std::mem::replace(&mut tile.last_used, self.generation) == self.generation {
                    continue;
                }
                tile.refresh(key, self.appearance, scene, &mut budget);
                let from_centre = key.pixels().centre().distance(request.area.centre() * request.zoom);
                tile.schedule(key, self.appearance, scene, tier << 16 | u32::from(from_centre as u16), jobs);
            }
            budget = 0;
        }
        self.evict(scene, capacity);
    }

    /// Returns whether all the tiles in `request` are up to date.
    pub fn is_ready(&self, request: TileRequest) -> bool {
        self.pictures(request).count() == TileKey::covering(request.zoom, request.area).count()
    }

    /// Appends the commands that draw `view` in a window of `size`, transformed by `warp`.
    pub fn draw(&mut self, view: View, size: DVec2, warp: Option<DAffine2>, commands: &mut Vec<DrawCommand>) {
        let drawn = self.tiles.iter().filter(|(_, tile)| tile.picture.is_some());
        let (pieces, uncovered) = cover(drawn.map(|(key, _)| *key), view, size);
        let blend = if self.appearance.paper.is_some() { BlendMode::Src } else { BlendMode::SrcOver };
        for piece in pieces {
            let Some(Tile { picture: Some(picture), dirty, last_used, .. }) = self.tiles.get_mut(&piece.key)
            else {
                continue;
            };
            // A fallback tile from another zoom must show new ink too.
            dirty.paint_additions(piece.key, self.appearance, picture);
            *last_used = self.generation;
            commands.push(DrawCommand::Picture {
                picture: picture.clone(),
                from: piece.from,
                to: piece.to,
                warp,
                tint: Color::BLACK,
                blend,
            });
        }
        if self.appearance.paper.is_some() {
            commands.extend(uncovered.into_iter().map(|area| DrawCommand::Paper {
                appearance: self.appearance,
                view,
                area,
            }));
        }
    }

    /// Returns the pictures of the tiles in `request` that are up to date.
    pub fn pictures(&self, request: TileRequest) -> impl Iterator<Item = (TileKey, &Picture)> {
        TileKey::covering(request.zoom, request.area).filter_map(|key| {
            let tile = self.tiles.get(&key).filter(|tile| tile.dirty.is_clean())?;
            Some((key, tile.picture.as_ref()?))
        })
    }

    /// Inserts a picture that is shown until the tile is drawn.
    pub fn insert_placeholder(&mut self, key: TileKey, picture: Picture) {
        self.tiles.insert(key, Tile::dirty(Some(picture), self.generation));
    }

    /// Drops every tile that the last frame neither asked for nor showed.
    pub fn free_spare_tiles(&mut self) {
        self.tiles.retain(|_, tile| tile.last_used == self.generation);
    }

    /// Cancels the jobs that are no longer needed, and evicts the least recently used tiles.
    fn evict(&mut self, scene: &Scene, capacity: usize) {
        let mut spare = Vec::new();
        self.tiles.retain(|&key, tile| {
            if tile.last_used < self.generation {
                if tile.repaint.is_some() {
                    tile.refresh(key, self.appearance, scene, &mut 0);
                    tile.repaint = None;
                }
                spare.extend(tile.picture.as_ref().map(|_| (tile.last_used, key)));
            }
            tile.picture.is_some() || tile.repaint.is_some()
        });
        spare.sort_unstable();
        for (_, key) in &spare[..spare.len().saturating_sub(capacity)] {
            self.tiles.remove(key);
        }
    }
}

/// Returns the parts of the board whose picture depends on an item.
fn footprint(item: &Item) -> Vec<Rect> {
    if item.clips() { vec![item.affected_area()] } else { item.geometry().footprint() }
}
