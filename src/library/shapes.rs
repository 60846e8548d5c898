//! The shape library, which is a folder with a JSON board for each shape that the user has saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use glam::DVec2;

use super::{ThumbnailStyle, thumbnail};
use crate::disk;
use crate::formats::{self, ReadError, has_extension, json};
use crate::i18n::{self, tr};
use crate::jobs::Progress;
use crate::model::{Figure, Id, Item, Layers, Scene, Shape, ShapeKind};
use crate::render::Picture;

/// The size in logical pixels.
pub const SHAPE_PICTURE_SIZE: DVec2 = DVec2::new(96.0, 72.0);
const EXTENSION: &str = "json";
const MAX_NAME_CHARACTERS: usize = 60;

pub struct ShapeEntry {
    pub name: String,
    /// Its name and its texts, in lower case.
    pub keywords: String,
    /// Its items, as a JSON board.
    pub json: String,
    pub picture: Picture,
    /// A shape that comes with Inkfield has no file.
    pub path: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct ShapeFolder(pub PathBuf);

impl ShapeFolder {
    /// Returns the user's shapes by name, and then the standard ones. A file that cannot be read is left out.
    pub fn entries(&self, style: ThumbnailStyle, progress: &Progress) -> Vec<ShapeEntry> {
        let files = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<PathBuf> = files.filter(|path| has_extension(path, EXTENSION)).collect();
        paths.sort_by_cached_key(|path| disk::stem_of(path).to_lowercase());
        let saved = paths.into_iter().filter_map(|path| {
            let import = formats::read(&path, progress)
                .inspect_err(|error| log::warn!("{}: {error}", path.display()))
                .ok()?;
            Some(entry(disk::stem_of(&path), import.contents.items, Some(path), style))
        });
        let standard = ShapeKind::STANDARD.map(|(name, kind)| {
            let item =
                Item::new(Id(1), DVec2::ZERO, Figure::Shape(Shape::new(kind.clone(), kind.default_size())));
            entry(i18n::message(&format!("command-{name}"), None), vec![Arc::new(item)], None, style)
        });
        saved.chain(standard).collect()
    }

    /// Saves items as a shape. If the name is another shape's, a number is added to it.
    pub fn save(&self, name: &str, items: &[Arc<Item>]) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        let name = file_stem_for(name);
        let json = as_json(items);
        if fs::read_to_string(self.0.join(&name).with_added_extension(EXTENSION))
            .is_ok_and(|saved| saved == json)
        {
            return Ok(());
        }
        disk::write(&disk::unused_name(&self.0, &name, EXTENSION), json.as_bytes())
    }

    /// Saves each item of an Excalidraw library. Returns how many there were, and warnings.
    pub fn import(&self, path: &Path, progress: &Progress) -> Result<(usize, Vec<String>), ReadError> {
        let library = formats::read_shape_library(path, progress)?;
        for (number, (name, items)) in (1..).zip(&library.shapes) {
            let has_name = name.contains(char::is_alphanumeric);
            self.save(
                &if has_name { name.clone() } else { format!("{} {number}", disk::stem_of(path)) },
                items,
            )?;
        }
        Ok((library.shapes.len(), library.warnings))
    }
}

/// Returns a name that a file can have on every system, and that does not hide it.
fn file_stem_for(name: &str) -> String {
    let name = name.replace(|letter: char| r#"/\:*?"<>|"#.contains(letter) || letter.is_control(), " ");
    match name.trim_matches([' ', '.']) {
        "" => tr!("name-untitled"),
        name => name.chars().take(MAX_NAME_CHARACTERS).collect(),
    }
}

fn entry(name: String, items: Vec<Arc<Item>>, path: Option<PathBuf>, style: ThumbnailStyle) -> ShapeEntry {
    let keywords = Vec::from_iter([&*name].into_iter().chain(items.iter().map(|item| item.text())))
        .join(" ")
        .to_lowercase();
    let json = as_json(&items);
    let picture =
        thumbnail::draw_whole(&Scene::new(items, Layers::default()), SHAPE_PICTURE_SIZE, style).to_picture();
    ShapeEntry { name, keywords, json, picture, path }
}

fn as_json(items: &[Arc<Item>]) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    let _ = json::write(&mut bytes, &Vec::from_iter(items), None, None);
    String::from_utf8_lossy(&bytes).into()
}
