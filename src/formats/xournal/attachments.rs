//! The PDFs and images that a document names, in its own archive or in other files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use crate::formats::source::{Allowance, media_bytes};
use crate::jobs::Progress;
use crate::media::{self, Asset};

/// Reads each one once, however often it is named.
pub struct Attachments<'a> {
    document: &'a Path,
    progress: Progress,
    archive: Option<(ZipArchive<File>, Allowance)>,
    members: FxHashMap<String, Result<Asset, String>>,
    files: FxHashMap<PathBuf, Result<Asset, String>>,
}

impl<'a> Attachments<'a> {
    pub fn of(document: &'a Path, progress: &Progress) -> Self {
        let mut file = File::open(document).ok();
        let is_zip = |file: &mut File| {
            let mut magic = [0; 2];
            file.read_exact(&mut magic).is_ok() && magic == *b"PK"
        };
        let archive = file.take_if(is_zip).and_then(|file| {
            let allowance = Allowance::for_size(file.metadata().ok()?.len());
            Some((ZipArchive::new(file).ok()?, allowance))
        });
        // It can be cancelled with the document, but how far the reading has come is the document's to say.
        let mut own = Progress::default();
        own.cancelled = progress.cancelled.clone();
        Self { document, progress: own, archive, members: FxHashMap::default(), files: FxHashMap::default() }
    }

    /// A member of the archive or, for a document that is none, the file `<document>.<name>`.
    pub fn attached(&mut self, name: &str) -> Result<Asset> {
        let Some((archive, allowance)) = &mut self.archive else {
            let mut path = self.document.as_os_str().to_owned();
            path.push(format!(".{name}"));
            return self.file(path.as_ref());
        };
        recalled(self.members.entry(name.into()).or_insert_with(|| noted(member(archive, allowance, name))))
    }

    /// A file by its path or else, as when the two came from another machine, beside the document.
    pub fn linked(&mut self, path: &str) -> Result<Asset> {
        let separators = ['/', '\\'];
        let name = path.rsplit(separators).next().unwrap_or_default();
        // Two separators begin the name of another machine.
        let is_remote = path.strip_prefix(separators).is_some_and(|rest| rest.starts_with(separators));
        let folder = self.document.parent().unwrap_or(Path::new(""));
        self.file(&folder.join(if is_remote { name } else { path }))
            .or_else(|cause| self.file(&folder.join(name)).map_err(|_| cause))
    }

    fn file(&mut self, path: &Path) -> Result<Asset> {
        let path = path.canonicalize().ok().context("it cannot be found")?;
        let read = |path: &PathBuf| noted(media_bytes(path, &self.progress).map(|bytes| Asset::new(&bytes)));
        recalled(self.files.entry(path).or_insert_with_key(read))
    }
}

fn member(archive: &mut ZipArchive<File>, allowance: &mut Allowance, name: &str) -> Result<Asset> {
    let member = archive.by_name(name).ok().context("it is not in the archive")?;
    let (size, mut bytes) = (member.size(), Vec::new());
    media::check_size(size)?;
    allowance.spend(size)?;
    member.take(size).read_to_end(&mut bytes)?;
    Ok(Asset::new(&bytes))
}

fn noted(outcome: Result<Asset>) -> Result<Asset, String> {
    outcome.map_err(|cause| cause.to_string())
}

fn recalled(outcome: &Result<Asset, String>) -> Result<Asset> {
    outcome.clone().map_err(|cause| anyhow!(cause))
}
