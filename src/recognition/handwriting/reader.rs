//! Reads the handwriting of a scene, and runs the model only on lines that it has not seen before.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::grouping::lines_of;
use super::ink_line::{InkLine, PlacedStroke};
use super::lattice::Lattice;
use super::network::Network;
use super::picture::LinePicture;
use super::stroke::{MeasuredStroke, median_size};
use crate::jobs::Progress;
use crate::model::{Id, Scene};
use crate::recognition::{Model, ModelFolder, RecognitionError};

/// Keeps what the model has said of each picture. It may forget anything.
pub trait LatticeCache: Send + Sync {
    fn get(&self, key: Id) -> Option<Lattice>;
    fn put(&self, key: Id, lattice: &Lattice);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// Only the lines that are in the cache, which needs no model to be loaded.
    Cached,
    All,
}

/// The model is loaded only during a call that has a new line to read.
#[derive(Clone)]
pub struct HandwritingReader {
    model: PathBuf,
    model_hash: Arc<OnceLock<u64>>,
    cache: Arc<dyn LatticeCache>,
}

impl HandwritingReader {
    pub fn new(models: &ModelFolder, cache: Arc<dyn LatticeCache>) -> Result<Self, RecognitionError> {
        let model = models.find(Model::HANDWRITING)?.join(Model::HANDWRITING.files[0].name);
        Ok(Self { model, model_hash: Arc::default(), cache })
    }

    /// Returns a number that changes with the model. The first call reads its file.
    pub fn model_hash(&self) -> u64 {
        *self.model_hash.get_or_init(|| xxh3_64(&std::fs::read(&self.model).unwrap_or_default()))
    }

    /// Returns every line of a scene.
    pub fn read(&self, scene: &Scene, progress: &Progress) -> Result<Vec<InkLine>, RecognitionError> {
        let mut lines = Vec::new();
        self.read_each(scene, Scope::All, progress, |line| lines.push(line))?;
        Ok(lines)
    }

    /// Passes each line to `found`, those in the cache first. Returns whether it has left none out.
    pub fn read_each(
        &self,
        scene: &Scene,
        scope: Scope,
        progress: &Progress,
        mut found: impl FnMut(InkLine),
    ) -> Result<bool, RecognitionError> {
        let checkpoint =
            |done, total| progress.checkpoint(done, total).map_err(|_| RecognitionError::Cancelled);
        checkpoint(0, 1)?;
        let mut unread = Vec::new();
        for strokes in lines_of(scene) {
            checkpoint(0, 1)?;
            let picture = LinePicture::draw(&strokes);
            let key = self.key_of(&picture);
            match self.cache.get(key) {
                Some(lattice) => found(line_of(&strokes, picture, key, lattice)),
                None => unread.push(strokes),
            }
        }
        if unread.is_empty() || scope == Scope::Cached {
            return Ok(unread.is_empty());
        }
        let network = Network::load(&self.model)?;
        log::info!("reading {} new lines of handwriting", unread.len());
        for (done, strokes) in unread.iter().enumerate() {
            checkpoint(done, unread.len())?;
            // Keeping the pictures of a whole notebook would take far more memory than drawing them twice takes time.
            let picture = LinePicture::draw(strokes);
            let key = self.key_of(&picture);
            let lattice = self
                .cache
                .get(key)
                .map_or_else(|| network.read(&picture).inspect(|lattice| self.cache.put(key, lattice)), Ok)?;
            found(line_of(strokes, picture, key, lattice));
        }
        Ok(true)
    }

    fn key_of(&self, picture: &LinePicture) -> Id {
        Id(xxh3_128_with_seed(&picture.pixels, self.model_hash()))
    }
}

impl fmt::Debug for HandwritingReader {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.model.fmt(out)
    }
}

fn line_of(strokes: &[MeasuredStroke], picture: LinePicture, key: Id, lattice: Lattice) -> InkLine {
    let size = median_size(strokes);
    let placed = strokes.iter().zip(picture.spans).map(|(stroke, span)| PlacedStroke {
        id: stroke.id,
        bounds: stroke.bounds,
        span,
    });
    InkLine { key, strokes: placed.collect(), size, lattice }
}
