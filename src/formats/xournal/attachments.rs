//! Loads the PDFs and images that a document names, from its own archive or from other files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use zip::ZipArchive;

use crate::formats::ReadError;
use crate::formats::source::{InflationLimit, is_remote, read_media};
use crate::jobs::Progress;
use crate::media::{self, Asset, MediaError};

/// Why a PDF or an image in a document cannot be used. It can be cloned, because failures are cached too.
#[derive(Clone, Debug, thiserror::Error)]
pub enum AttachmentError {
    #[error("it cannot be found")]
    NotFound,
    #[error("it is not in the archive")]
    NotInArchive,
    #[error("it is not a PDF")]
    NotPdf,
    /// The bytes of an inline image are not valid base64.
    #[error("they are damaged")]
    Base64,
    #[error(transparent)]
    Media(#[from] MediaError),
    #[error("{0}")]
    Read(Arc<ReadError>),
}

impl AttachmentError {
    fn read(error: impl Into<ReadError>) -> Self {
        Self::Read(Arc::new(error.into()))
    }
}

/// Reads each attachment once, however often it is named.
pub struct Attachments<'a> {
    document: &'a Path,
    progress: Progress,
    archive: Option<(ZipArchive<File>, InflationLimit)>,
    members: FxHashMap<String, Result<Asset, AttachmentError>>,
    files: FxHashMap<PathBuf, Result<Asset, AttachmentError>>,
}

impl<'a> Attachments<'a> {
    pub fn of(document: &'a Path, progress: &Progress) -> Self {
        let mut file = File::open(document).ok();
        let is_zip = |file: &mut File| {
            let mut magic = [0; 2];
            file.read_exact(&mut magic).is_ok() && magic == *b"PK"
        };
        let archive = file.take_if(is_zip).and_then(|file| {
            let limit = InflationLimit::for_size(file.metadata().ok()?.len());
            Some((ZipArchive::new(file).ok()?, limit))
        });
        // Reading an attachment is cancelled with the document, but does not change the document's progress.
        let mut own = Progress::default();
        own.cancelled = progress.cancelled.clone();
        Self { document, progress: own, archive, members: FxHashMap::default(), files: FxHashMap::default() }
    }

    /// Returns a member of the archive or, if the document is not an archive, the file `<document>.<name>`.
    pub fn attached(&mut self, name: &str) -> Result<Asset, AttachmentError> {
        let Some((archive, limit)) = &mut self.archive else {
            let mut path = self.document.as_os_str().to_owned();
            path.push(format!(".{name}"));
            return self.file(path.as_ref());
        };
        self.members.entry(name.into()).or_insert_with(|| read_member(archive, limit, name)).clone()
    }

    /// Returns the file at `path`, or else the file of that name beside the document, in case both were
    /// moved.
    pub fn linked(&mut self, path: &str) -> Result<Asset, AttachmentError> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let folder = self.document.parent().unwrap_or(Path::new(""));
        self.file(&folder.join(if is_remote(path) { name } else { path }))
            .or_else(|cause| self.file(&folder.join(name)).map_err(|_| cause))
    }

    fn file(&mut self, path: &Path) -> Result<Asset, AttachmentError> {
        let path = path.canonicalize().map_err(|_| AttachmentError::NotFound)?;
        let read = |path: &PathBuf| {
            read_media(path, &self.progress).map(|bytes| Asset::new(&bytes)).map_err(AttachmentError::read)
        };
        self.files.entry(path).or_insert_with_key(read).clone()
    }
}

fn read_member(
    archive: &mut ZipArchive<File>,
    limit: &mut InflationLimit,
    name: &str,
) -> Result<Asset, AttachmentError> {
    let member = archive.by_name(name).map_err(|_| AttachmentError::NotInArchive)?;
    let size = member.size();
    let mut bytes = Vec::new();
    media::check_size(size)?;
    limit.spend(size).map_err(AttachmentError::read)?;
    member.take(size).read_to_end(&mut bytes).map_err(AttachmentError::read)?;
    Ok(Asset::new(&bytes))
}
