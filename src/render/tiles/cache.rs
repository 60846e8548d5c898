use glam::{DAffine2, DVec2};
use rustc_hash::FxHashMap;
use skia_safe::BlendMode;

use super::cover::cover;
use super::tile::DirtyRegion;
use super::{Key, STORED_SIDE};
use crate::geometry::{Rect, View};
use crate::jobs::{Job, JobPool, Priority};
use crate::model::{Color, Damage, Scene};
use crate::render::{Appearance, DrawCommand, Picture, Raster};

/// A change to more items than this is not worth following stroke by stroke.
const MAX_FOOTPRINTS: usize = 32;
/// Points that one frame may draw itself, a few milliseconds' worth. A small repair then shows in
/// the frame that asked for it, with no wait for a worker.
const FRAME_BUDGET: usize = 8000;

/// A part of the board that should be in the cache at one zoom.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub zoom: f64,
    pub area: Rect,
}

struct Tile {
    picture: Option<Picture>,
    debt: DirtyRegion,
    /// A worker's job, and what its result will owe when it comes.
    job: Option<(Job<Option<Picture>>, DirtyRegion)>,
    last_used: u64,
}

impl Tile {
    fn debts(&mut self) -> impl Iterator<Item = &mut DirtyRegion> {
        std::iter::once(&mut self.debt).chain(self.job.as_mut().map(|(_, since)| since))
    }

    fn catch_up(&mut self, key: Key, look: Appearance, scene: &Scene, budget: &mut usize) {
        if let Some(result) = self.job.as_ref().and_then(|(job, _)| job.poll())
            && let Some((_, dirty_since)) = self.job.take()
        {
            // A tile whose job panicked is left as it was, since drawing it again would panic again.
            self.picture = result
                .ok()
                .flatten()
                .or(self.picture.take())
                .or_else(|| Some(Raster::color((STORED_SIDE, STORED_SIDE)).to_picture()));
            self.debt = dirty_since;
        }
        match &mut self.picture {
            Some(picture) => self.debt.pay_additions(key, look, picture),
            None => self.debt = DirtyRegion::everything(),
        }
        if !self.debt.is_paid() && self.debt.afford(key, scene, budget) {
            self.picture = self.debt.pay_patches(key, look, scene, self.picture.as_ref(), || false);
            (self.debt, self.job) = (DirtyRegion::default(), None);
        }
    }
}

pub struct TileCache {
    look: Appearance,
    tiles: FxHashMap<Key, Tile>,
    round: u64,
}

impl TileCache {
    pub fn new(look: Appearance) -> Self {
        Self { look, tiles: FxHashMap::default(), round: 0 }
    }

    pub fn look(&self) -> Appearance {
        self.look
    }

    /// Keeps the old pictures only to stand in until new ones are drawn.
    pub fn spoil_all(&mut self, look: Appearance) {
        self.look = look;
        self.tiles.values_mut().for_each(|tile| (tile.debt, tile.job) = (DirtyRegion::everything(), None));
    }

    pub fn note(&mut self, Damage { change, on_top, backgrounds, layers }: &Damage) {
        if change.layers.as_ref().is_some_and(|[before, after]| !before.paints_like(after)) {
            return self.spoil_all(self.look);
        }
        let is_small = change.items().count() <= MAX_FOOTPRINTS;
        let footprints: Vec<Vec<Rect>> = if is_small {
            change.items().map(|item| item.geometry().footprint()).collect()
        } else {
            vec![change.items().map(|item| item.bounds).collect()]
        };
        let everything: Rect = footprints.iter().flatten().copied().collect();
        for (&key, tile) in &mut self.tiles {
            let reach = key.whole_reach();
            for (item, footprint) in change.items().zip(&footprints).filter(|_| reach.intersects(everything))
            {
                for debt in tile.debts() {
                    let mut touching = footprint.iter().filter(|part| part.intersects(reach));
                    if !(*on_top && is_small) {
                        touching.for_each(|&part| debt.spoil(key, part));
                    } else if touching.next().is_some() {
                        debt.add_on_top(key, item, backgrounds.background_of(item, layers));
                    }
                }
            }
        }
    }

    /// Works towards `needs`, most urgent first, and keeps at most `capacity` other tiles.
    pub fn supply(&mut self, scene: &Scene, needs: &[Need], capacity: usize, jobs: &JobPool) {
        self.round += 1;
        let mut budget = FRAME_BUDGET;
        for (tier, need) in (0..).zip(needs) {
            for key in Key::covering(need.zoom, need.area) {
                let unmade =
                    || Tile { picture: None, debt: DirtyRegion::everything(), job: None, last_used: 0 };
                let tile = self.tiles.entry(key).or_insert_with(unmade);
                if std::mem::replace(&mut tile.last_used, self.round) == self.round {
                    continue;
                }
                tile.catch_up(key, self.look, scene, &mut budget);
                if tile.debt.is_paid() {
                    continue;
                }
                let from_centre = key.pixels().centre().distance(need.area.centre() * need.zoom);
                let rank = tier << 16 | u32::from(from_centre as u16);
                let (job, _) = tile.job.get_or_insert_with(|| {
                    let look = self.look;
                    let scene = scene.clone();
                    let base = tile.picture.clone();
                    let dirty = tile.debt.clone();
                    let job = jobs.spawn_ranked(Priority::Tile, rank, move |progress| {
                        let is_cancelled = || progress.is_cancelled();
                        if is_cancelled() {
                            None
                        } else {
                            dirty.pay_patches(key, look, &scene, base.as_ref(), is_cancelled)
                        }
                    });
                    (job, DirtyRegion::default())
                });
                job.set_rank(rank);
            }
            budget = 0;
        }
        self.trim(scene, capacity);
    }

    pub fn has(&self, need: Need) -> bool {
        self.pictures(need).count() == Key::covering(need.zoom, need.area).count()
    }

    /// Marks that show `view` in a window of `size`, to be moved by `warp` afterwards.
    pub fn show(&mut self, view: View, size: DVec2, warp: Option<DAffine2>, commands: &mut Vec<DrawCommand>) {
        let drawn = self.tiles.iter().filter(|(_, tile)| tile.picture.is_some());
        let (pieces, bare) = cover(drawn.map(|(key, _)| *key), view, size);
        let blend = if self.look.paper.is_some() { BlendMode::Src } else { BlendMode::SrcOver };
        for piece in pieces {
            let Some(Tile { picture: Some(picture), debt, last_used, .. }) = self.tiles.get_mut(&piece.key)
            else {
                continue;
            };
            // A stand-in shows new ink too.
            debt.pay_additions(piece.key, self.look, picture);
            *last_used = self.round;
            commands.push(DrawCommand::Picture {
                picture: picture.clone(),
                from: piece.from,
                to: piece.to,
                warp,
                tint: Color::BLACK,
                blend,
            });
        }
        if self.look.paper.is_some() {
            commands.extend(bare.into_iter().map(|area| DrawCommand::Paper { look: self.look, view, area }));
        }
    }

    /// The up-to-date pictures among those that `need` asks for.
    pub fn pictures(&self, need: Need) -> impl Iterator<Item = (Key, &Picture)> {
        Key::covering(need.zoom, need.area).filter_map(|key| {
            let tile = self.tiles.get(&key).filter(|tile| tile.debt.is_paid())?;
            Some((key, tile.picture.as_ref()?))
        })
    }

    /// Takes a picture from elsewhere, to stand in until the tile is drawn.
    pub fn adopt(&mut self, key: Key, picture: Picture) {
        self.tiles.insert(
            key,
            Tile {
                picture: Some(picture),
                debt: DirtyRegion::everything(),
                job: None,
                last_used: self.round,
            },
        );
    }

    /// Cancels work that is no longer needed, and drops the tiles longest out of use.
    fn trim(&mut self, scene: &Scene, capacity: usize) {
        let mut spare = Vec::new();
        self.tiles.retain(|&key, tile| {
            if tile.last_used < self.round {
                if tile.job.is_some() {
                    tile.catch_up(key, self.look, scene, &mut 0);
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
