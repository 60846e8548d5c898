//! The tile cache: invalidation, scheduling of repaints, and eviction.

use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;
use skia_safe::BlendMode;

use super::cover::cover;
use super::tile::DirtyRegion;
use super::{STORED_TILE_SIZE, TileKey};
use crate::geometry::{Rect, View};
use crate::jobs::{Job, JobPool, Priority};
use crate::model::{Color, Damage, Scene};
use crate::render::{Appearance, DrawCommand, Picture, Raster};

/// A change to more items than this invalidates their combined bounds, not each item's footprint.
const MAX_FOOTPRINTS: usize = 32;
/// The number of points that one frame may paint itself, which takes a few milliseconds. A small repair
/// then appears in the same frame, without waiting for a worker.
const FRAME_BUDGET: usize = 8000;

/// A part of the board that should be in the cache at one zoom.
#[derive(Clone, Copy, Debug)]
pub struct TileRequest {
    pub zoom: f64,
    pub area: Rect,
}

struct Tile {
    picture: Option<Picture>,
    dirty: DirtyRegion,
    /// The job that is repainting this tile, and what has become dirty since it started.
    job: Option<(Job<Option<Picture>>, DirtyRegion)>,
    last_used: u64,
}

impl Tile {
    fn dirty_regions(&mut self) -> impl Iterator<Item = &mut DirtyRegion> {
        std::iter::once(&mut self.dirty).chain(self.job.as_mut().map(|(_, since)| since))
    }

    /// Takes the result of a finished job, and then repaints what is still dirty if `budget` allows.
    fn refresh(&mut self, key: TileKey, appearance: Appearance, scene: &Scene, budget: &mut usize) {
        if let Some(result) = self.job.as_ref().and_then(|(job, _)| job.poll())
            && let Some((_, dirty_since)) = self.job.take()
        {
            // A tile whose job panicked is left as it was, since drawing it again would panic again.
            self.picture = result
                .ok()
                .flatten()
                .or(self.picture.take())
                .or_else(|| Some(Raster::color((STORED_TILE_SIZE, STORED_TILE_SIZE)).to_picture()));
            self.dirty = dirty_since;
        }
        match &mut self.picture {
            Some(picture) => self.dirty.paint_additions(key, appearance, picture),
            None => self.dirty = DirtyRegion::everything(),
        }
        if !self.dirty.is_clean() && self.dirty.reserve_budget(key, scene, budget) {
            self.picture =
                self.dirty.repaint_patches(key, appearance, scene, self.picture.as_ref(), || false);
            self.dirty = DirtyRegion::default();
            self.job = None;
        }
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
            tile.job = None;
        }
    }

    pub fn apply_damage(&mut self, Damage { change, on_top, backgrounds, layers }: &Damage) {
        if change.layers.as_ref().is_some_and(|[before, after]| !before.paints_like(after)) {
            return self.invalidate_all(self.appearance);
        }
        let is_small = change.items().count() <= MAX_FOOTPRINTS;
        let footprints: Vec<Vec<Rect>> = if is_small {
            change.items().map(|item| item.geometry().footprint()).collect()
        } else {
            vec![change.items().map(|item| item.bounds).collect()]
        };
        let everything: Rect = footprints.iter().flatten().copied().collect();
        for (&key, tile) in &mut self.tiles {
            let tile_area = key.source_area();
            if !tile_area.intersects(everything) {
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
                let new_tile =
                    || Tile { picture: None, dirty: DirtyRegion::everything(), job: None, last_used: 0 };
                let tile = self.tiles.entry(key).or_insert_with(new_tile);
                if std::mem::replace(&mut tile.last_used, self.generation) == self.generation {
                    continue;
                }
                tile.refresh(key, self.appearance, scene, &mut budget);
                if tile.dirty.is_clean() {
                    continue;
                }
                let from_centre = key.pixels().centre().distance(request.area.centre() * request.zoom);
                let rank = tier << 16 | u32::from(from_centre as u16);
                let (job, _) = tile.job.get_or_insert_with(|| {
                    let appearance = self.appearance;
                    let scene = scene.clone();
                    let base = tile.picture.clone();
                    let dirty = tile.dirty.clone();
                    let job = jobs.spawn_ranked(Priority::Tile, rank, move |progress| {
                        let is_cancelled = || progress.is_cancelled();
                        if is_cancelled() {
                            None
                        } else {
                            dirty.repaint_patches(key, appearance, &scene, base.as_ref(), is_cancelled)
                        }
                    });
                    (job, DirtyRegion::default())
                });
                job.set_rank(rank);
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
        self.tiles.insert(
            key,
            Tile {
                picture: Some(picture),
                dirty: DirtyRegion::everything(),
                job: None,
                last_used: self.generation,
            },
        );
    }

    /// Cancels the jobs that are no longer needed, and evicts the least recently used tiles.
    fn evict(&mut self, scene: &Scene, capacity: usize) {
        let mut spare = Vec::new();
        self.tiles.retain(|&key, tile| {
            if tile.last_used < self.generation {
                if tile.job.is_some() {
                    tile.refresh(key, self.appearance, scene, &mut 0);
                    tile.job = None;
                }
                spare.extend(tile.picture.as_ref().map(|_| (tile.last_used, key)));
            }
            tile.picture.is_some() || tile.job.is_some()
        });
        spare.sort_unstable();
        for (_, key) in &spare[..spare.len().saturating_sub(capacity)] {
            self.tiles.remove(key);
        }
    }
}
