//! Turns a board, another program's file or a template into the parts of a document.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::in_place::{self, InPlaceFile, Opened};
use super::{OpenError, Password};
use crate::disk::{self, Replacement};
use crate::formats::{self, EditableFormat, ReadError};
use crate::i18n::tr;
use crate::jobs::{Progress, Waker};
use crate::library::{Folders, Template, check_name, hash_of_path, is_named_like_board};
use crate::model::{Board, Id, Layers, Scene};
use crate::settings::Paper;
use crate::sharing::{Identity, Joined, Link, Session};
use crate::store::{self, Access, Contents, OpenNotice, Preview, Snapshot, StoreError};

#[derive(Clone, Debug, PartialEq)]
pub enum BoardSource {
    /// A board, or any other file, which is imported. An `.inkfield.svg` is edited in place.
    File(PathBuf),
    /// A board, or a file to edit in place whatever its name.
    InPlace(PathBuf),
    /// A PDF that needs a password.
    Protected(PathBuf, Password),
    /// A template, and the name of the board that is made from it.
    Template(Template, String),
    /// A board that somebody else is sharing.
    Shared(Link, Identity),
}

impl BoardSource {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::InPlace(path) | Self::Protected(path, _) => Some(path),
            Self::Template(..) | Self::Shared(..) => None,
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::File(path) | Self::InPlace(path) | Self::Protected(path, _) => disk::stem_of(path),
            Self::Template(_, name) => name.clone(),
            Self::Shared(link, _) => link.host().into(),
        }
    }

    /// Returns the path, if the board will be saved there and not be given a file of its own.
    pub fn own_path(&self) -> Option<&Path> {
        self.path().filter(|path| matches!(self, Self::InPlace(_)) || is_named_like_board(path))
    }
}

/// What to do about a board that does not exist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IfMissing {
    Create,
    Fail,
}

pub struct OpenRequest {
    pub source: BoardSource,
    pub if_missing: IfMissing,
    /// The pattern for a new board, unless it brings its own.
    pub pattern: Option<Paper>,
}

/// Where a board that has been read will be saved.
pub enum SaveLocation {
    Own(PathBuf, Access),
    /// The access is to the file's working copy.
    InPlace(Box<InPlaceFile>, Access),
    /// It gets a new file with this name, as an import does.
    New(String),
    /// It is somebody else's, has this name, and is not saved unless the user asks.
    Shared(Box<Session>, String),
}

/// What a job reads, from which the main thread assembles a document.
pub struct DocumentParts {
    pub board: Board,
    /// The items have been taken out of this.
    pub contents: Contents,
    pub location: SaveLocation,
    pub warnings: Vec<String>,
    pub imported_from: Vec<Id>,
}

impl DocumentParts {
    fn new(mut contents: Contents, location: SaveLocation, mut warnings: Vec<String>) -> Self {
        let placeholders = contents.items.iter().filter(|item| item.is_placeholder()).count();
        if placeholders > 0 {
            warnings.push(tr!("banner-placeholders", count = placeholders));
        }
        // An import has been given these with its other warnings.
        if !matches!(location, SaveLocation::New(_)) {
            let lines = formats::content_warnings(&contents.items).into_iter();
            warnings.extend(lines.map(|warning| tr!("banner-content-warning", warning = warning)));
        }
        Self { board: contents.take_board(), contents, location, warnings, imported_from: Vec::new() }
    }
}

impl OpenRequest {
    pub(super) fn read(
        &self,
        folders: &Folders,
        waker: &Waker,
        progress: &Progress,
        show: impl FnOnce(Preview),
    ) -> Result<DocumentParts, OpenError> {
        let path = match &self.source {
            BoardSource::Shared(link, identity) => {
                drop(show);
                let Joined { session, name, board } =
                    Session::join(link.clone(), identity.clone(), waker, progress)?;
                // The name is another person's text, and a copy of the board may be saved under it.
                let name = if check_name(&name).is_ok() { name } else { tr!("name-shared") };
                return Ok(DocumentParts {
                    board,
                    ..DocumentParts::new(
                        Contents::default(),
                        SaveLocation::Shared(Box::new(session), name),
                        Vec::new(),
                    )
                });
            }
            BoardSource::File(path) | BoardSource::InPlace(path) => path,
            BoardSource::Protected(path, _) => {
                drop(show);
                return self.import(path, progress);
            }
            BoardSource::Template(template, name) => {
                drop(show);
                return Ok(DocumentParts::new(
                    self.read_template(template, progress)?,
                    SaveLocation::New(name.clone()),
                    Vec::new(),
                ));
            }
        };
        let is_own = self.source.own_path().is_some();
        // An editor's "New file" leaves an empty text file.
        let is_empty_text = path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0)
            && !formats::has_extension(path, store::EXTENSION);
        if self.if_missing == IfMissing::Create
            && is_own
            && (is_empty_text || path.symlink_metadata().is_err())
        {
            // Losing a race to create the file is no failure: it is then opened like any other.
            self.create(path, progress).or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
        }
        if formats::is_own_format(path)? {
            return Ok(open_board(path, progress, show)?);
        }
        // Nothing else has a preview, and nobody should wait for one.
        drop(show);
        if !is_own || formats::has_extension(path, store::EXTENSION) {
            return self.import(path, progress);
        }
        match open_in_place(path, folders, progress) {
            // A program that makes SVGs smaller may have taken the board out.
            Err(OpenError::Read(ReadError::NotEditable)) if matches!(self.source, BoardSource::File(_)) => {
                let mut parts = self.import(path, progress)?;
                parts.warnings.push(tr!("banner-no-embedded-board", path = disk::shown(path)));
                Ok(parts)
            }
            opened => opened,
        }
    }

    fn with_pattern(&self, layers: &Layers) -> Layers {
        layers
            .pattern()
            .or(self.pattern)
            .map_or_else(|| layers.clone(), |pattern| layers.with_pattern(pattern))
    }

    fn create(&self, path: &Path, progress: &Progress) -> Result<(), OpenError> {
        let scene = Scene::new([], self.with_pattern(&Layers::default()));
        if formats::has_extension(path, store::EXTENSION) {
            return Ok(store::write_whole(path, &Snapshot { scene, ..Snapshot::default() }, None, false)?);
        }
        let bytes = EditableFormat::named_by(path).ok_or(ReadError::NotEditable)?.write(&scene, progress)?;
        Ok(Replacement::write(path, &bytes).map_err(StoreError::from)?)
    }

    fn read_template(&self, template: &Template, progress: &Progress) -> Result<Contents, ReadError> {
        let (scene, view) = match template {
            Template::BuiltIn(template) => (template.scene(), None),
            Template::File(path) => {
                let contents = formats::read(path, progress)?.contents;
                let view = contents.view;
                (contents.into_board().scene().clone(), view)
            }
        };
        let layers = self.with_pattern(scene.layers()).edited(|layer| layer.imported_from.clear());
        Ok(Contents {
            items: scene.items().into_iter().cloned().collect(),
            layers,
            view,
            ..Contents::default()
        })
    }

    fn import(&self, path: &Path, progress: &Progress) -> Result<DocumentParts, OpenError> {
        let import = match &self.source {
            BoardSource::Protected(_, password) => formats::read_pdf(path, Some(password.as_str()), progress),
            _ => formats::read(path, progress),
        }?;
        let path_hash = hash_of_path(&path.canonicalize().map_err(ReadError::Io)?);
        // A PDF has been hashed already, and older boards know it by that hash.
        let pdf =
            import.contents.items.first().and_then(|page| page.asset()).filter(|_| import.format == "pdf");
        let content_hash =
            pdf.map_or_else(|| hash_of_file(path), |pdf| Ok(Id(pdf.hash()))).map_err(ReadError::Io)?;
        let imported_from = vec![content_hash, path_hash];
        let layers = self.with_pattern(&import.contents.layers);
        let layers = layers.edited(|layer| layer.imported_from.clone_from(&imported_from));
        let warnings =
            import.warnings.into_iter().map(|warning| tr!("banner-import-warning", warning = warning));
        let contents = Contents { view: None, layers, ..import.contents };
        Ok(DocumentParts {
            imported_from,
            ..DocumentParts::new(contents, SaveLocation::New(disk::stem_of(path)), warnings.collect())
        })
    }
}

fn hash_of_file(path: &Path) -> io::Result<Id> {
    let mut hasher = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(Id(hasher.digest128()))
}

fn open_in_place(path: &Path, folders: &Folders, progress: &Progress) -> Result<DocumentParts, OpenError> {
    let Opened { contents, access, file, kept } = in_place::open(path, folders, progress)?;
    let warning =
        kept.map(|kept| tr!("banner-both-changed", path = disk::shown(path), kept = disk::shown(&kept)));
    Ok(DocumentParts::new(contents, SaveLocation::InPlace(Box::new(file), access), Vec::from_iter(warning)))
}

/// Opens a board. Of a damaged one it opens what can be read as a new board, and leaves the file alone.
fn open_board(
    path: &Path,
    progress: &Progress,
    show: impl FnOnce(Preview),
) -> Result<DocumentParts, StoreError> {
    match store::open(path, progress, show) {
        Ok((contents, access)) => {
            let mut warnings: Vec<_> = contents.notices.iter().map(describe).collect();
            if disk::stem_of(path).contains(&tr!("name-drawn-while-loading", name = "")) {
                warnings.push(tr!("banner-stand-in"));
            }
            Ok(DocumentParts::new(contents, SaveLocation::Own(path.into(), access), warnings))
        }
        Err(StoreError::Damaged(damage)) => {
            let Ok((contents, losses)) = store::salvage(path) else { return Err(damage.into()) };
            let cause = if losses.is_empty() { damage.to_string() } else { losses.join("; ") };
            let name = tr!("name-recovered", name = disk::stem_of(path));
            let warning = tr!("banner-damaged", path = disk::shown(path), cause = cause);
            Ok(DocumentParts::new(contents, SaveLocation::New(name), vec![warning]))
        }
        Err(error) => Err(error),
    }
}

fn describe(notice: &OpenNotice) -> String {
    match notice {
        OpenNotice::StaleWalSetAside(path) => tr!("banner-stale-log", path = disk::shown(path)),
        OpenNotice::Partial => tr!("banner-partial"),
        OpenNotice::NotMigrated(cause) => tr!("banner-not-migrated", cause = cause),
    }
}
