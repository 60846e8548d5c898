//! Draws the thumbnails of the pages that are in view in the sidebar, in the background.

use std::sync::Arc;

use glam::DVec2;
use rustc_hash::FxHashMap;

use crate::document::Document;
use crate::geometry::View;
use crate::jobs::{Job, Priority};
use crate::model::{Id, Item, Scene};
use crate::render::{Appearance, Picture, Raster, paint_scene};
use crate::settings::Paper;
use crate::ui::PAGE_PICTURE_SIZE;

/// Past this many, the pictures that are out of view are dropped.
const MAX_KEPT: usize = 100;

#[derive(Default)]
pub struct PageThumbnails {
    /// An old picture stays until the new one is ready.
    pub pictures: FxHashMap<Id, Picture>,
    sources: FxHashMap<Id, Source>,
}

/// What a thumbnail has been or is being drawn from.
struct Source {
    /// The revision of the board at which `items` were last found to be what the page has.
    revision: u64,
    items: Vec<Arc<Item>>,
    appearance: Appearance,
    job: Option<Job<Picture>>,
}

impl PageThumbnails {
    pub fn collect(&mut self) {
        for (id, source) in &mut self.sources {
            if let Some(result) = Job::take_result(&mut source.job) {
                self.pictures.extend(result.map(|picture| (*id, picture)));
            }
        }
    }

    /// Starts drawing those of `shown` that are missing or out of date, and gives up on any others.
    pub fn request(&mut self, shown: &[Id], document: &Document, appearance: Appearance) {
        let keeps_others = !shown.is_empty() && self.sources.len() <= MAX_KEPT;
        self.sources.retain(|id, source| shown.contains(id) || (keeps_others && source.job.is_none()));
        self.pictures.retain(|id, _| self.sources.contains_key(id));
        let revision = document.revision();
        let scene = document.board().scene();
        for page in shown.iter().filter_map(|&id| document.board().get(id)) {
            let old = self.sources.get_mut(&page.id).filter(|old| old.appearance == appearance);
            if old.as_ref().is_some_and(|old| old.revision == revision) {
                continue;
            }
            let items: Vec<Arc<Item>> = scene.visible_in([page.bounds]).into_iter().cloned().collect();
            if let Some(old) =
                old.filter(|old| old.items.iter().map(Arc::as_ptr).eq(items.iter().map(Arc::as_ptr)))
            {
                old.revision = revision;
                continue;
            }
            let job = {
                let page = page.clone();
                let scene = scene.clone();
                document.jobs.pool.spawn(Priority::Background, move |_| draw(&page, &scene, appearance))
            };
            self.sources.insert(page.id, Source { revision, items, appearance, job: Some(job) });
        }
    }
}

fn draw(page: &Item, scene: &Scene, appearance: Appearance) -> Picture {
    let area = page.layout_bounds();
    let zoom = (PAGE_PICTURE_SIZE / area.size()).min_element() * appearance.scale;
    let size = (area.size() * zoom).round().max(DVec2::ONE);
    let mut raster = Raster::color((size.x as i32, size.y as i32));
    // At this size the board's pattern would hide the ink.
    let appearance = Appearance { paper: Some(Paper::Plain), ..appearance };
    paint_scene(&mut raster, scene, appearance, View { origin: area.min, zoom });
    raster.to_picture()
}
