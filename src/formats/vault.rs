//! Finds the files that a note or a canvas links to, within its Obsidian vault.

use std::cell::OnceCell;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::source::{decode_text, is_remote, read_media};
use super::warnings::Warnings;
use crate::disk;
use crate::jobs::Progress;
use crate::media::{Asset, Format};

/// A search by name looks at this many files. Outside a vault it goes only this deep below the note's folder.
const MAX_FILES: usize = 100_000;
const MAX_DEPTH_OUTSIDE_VAULT: usize = 3;

pub struct Vault {
    /// The folder that holds `.obsidian`, or else the note's own. Nothing outside it is read.
    root: PathBuf,
    folder: PathBuf,
    max_depth: usize,
    /// The path of the least deep file of each name, which is in lower case.
    by_name: OnceCell<FxHashMap<String, PathBuf>>,
    images: FxHashMap<PathBuf, Option<Asset>>,
}

impl Vault {
    pub fn of(note: &Path) -> Self {
        let folder = disk::folder_of(note).canonicalize().unwrap_or_default();
        let root = folder.ancestors().find(|folder| folder.join(".obsidian").is_dir());
        let max_depth = root.map_or(MAX_DEPTH_OUTSIDE_VAULT, |_| usize::MAX);
        Self {
            root: root.unwrap_or(&folder).into(),
            folder,
            max_depth,
            by_name: OnceCell::new(),
            images: FxHashMap::default(),
        }
    }

    /// Returns the image that a link leads to, or warns that it has none.
    pub fn image(&mut self, link: &str, warnings: &mut Warnings) -> Option<Asset> {
        let read = |path: &PathBuf| {
            Some(Asset::new(&read_media(path, &Progress::default()).ok()?))
                .filter(|asset| asset.format() != Format::Pdf)
        };
        let asset = self.find(link).and_then(|path| self.images.entry(path).or_insert_with_key(read).clone());
        if asset.is_none() {
            warnings.add_about("left a placeholder for what is not an image in the vault", link);
        }
        asset
    }

    /// Returns the start of the Markdown note that a link leads to.
    pub fn note(&self, link: &str, max_bytes: u64) -> Option<String> {
        let path = self.find(link).filter(|path| super::has_extension(path, "md"))?;
        std::io::read_to_string(decode_text(File::open(path).ok()?.take(max_bytes))).ok()
    }

    /// A link is a path from the note or from the vault, or else just a name.
    fn find(&self, link: &str) -> Option<PathBuf> {
        let inside = |path: PathBuf| {
            path.canonicalize().ok().filter(|path| path.starts_with(&self.root) && path.is_file())
        };
        let by_name = || {
            self.by_name.get_or_init(|| self.list()).get(&link.rsplit('/').next()?.to_lowercase()).cloned()
        };
        let below = |folder: &Path| if is_remote(link) { None } else { inside(folder.join(link)) };
        below(&self.root).or_else(|| below(&self.folder)).or_else(|| inside(by_name()?))
    }

    fn list(&self) -> FxHashMap<String, PathBuf> {
        let entries =
            WalkDir::new(&self.root).min_depth(1).max_depth(self.max_depth).sort_by_file_name().into_iter();
        let shown = entries.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        let mut files: Vec<_> = shown.flatten().take(MAX_FILES).collect();
        files.sort_by_key(walkdir::DirEntry::depth);
        files
            .into_iter()
            .rev()
            .map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.into_path()))
            .collect()
    }
}

/// Returns a text as Obsidian shows it, with each link as its alias or its target.
pub fn without_wiki_links(text: &str) -> String {
    let mut parts = text.split("[[");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |shown, part| match part.split_once("]]") {
        Some((link, rest)) => shown + link.rsplit('|').next().unwrap_or(link) + rest,
        None => shown + "[[" + part,
    })
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_begins_with_two_separators_is_not_looked_up() {
        let folder = tempfile::tempdir().unwrap();
        // A hidden file is found by its path, but not by its name.
        let hidden = folder.path().join(".hidden.md");
        std::fs::write(&hidden, "words").unwrap();
        let vault = Vault::of(&folder.path().join("board.canvas"));
        assert!(vault.find(&hidden.display().to_string()).is_some());
        assert!(vault.find(&format!("/{}", hidden.display())).is_none());
    }
}
