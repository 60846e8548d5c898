//! Reading a board's file: to edit it, to look at it, to verify it, or to rescue what is left.

use std::path::Path;

use rusqlite::Connection;
use rustc_hash::FxHashSet;

use super::contents::{Contents, OpenNotice, read_layers, read_view};
use super::error::{Damage, Result, StoreError};
use super::file::{Access, BoardFile, Refusal};
use super::overview::Overview;
use super::reader::{Strictness, WalState, read_consistently};
use super::saved_log::LogSource;
use super::snapshot::Snapshot;
use super::sql::run_check;
use super::write::{self, NewFile};
use super::{lock, side_files, version1, version2};
use crate::disk;
use crate::geometry::View;
use crate::jobs::Progress;
use crate::model::{Item, Layers, Scene};

/// No row takes fewer bytes, which bounds the search for rows past a damaged page.
const SMALLEST_ROW: u64 = 32;

/// What can be shown before the items have loaded.
#[derive(Debug)]
pub struct Preview {
    pub view: Option<View>,
    pub layers: Layers,
    pub overview: Overview,
    /// The items of a board of photos, with a thumbnail in place of each photo.
    pub scene: Option<Scene>,
}

/// Opens a board to edit it or, where that is refused, to view it. Opening to edit converts a board of
/// an older format, and is the only kind of reading that writes.
pub fn open(path: &Path, progress: &Progress, show: impl FnOnce(Preview)) -> Result<(Contents, Access)> {
    let mut access = BoardFile::lock(path)?;
    if let Access::Write(file) = &mut access {
        file.recover_rollback_journal()?;
    }
    let mut show = Some(show);
    let ((mut contents, is_old), wal) = read_consistently(path, Strictness::Strict, verify, |connection| {
        if let Some(show) = show.take() {
            let view = read_view(connection).unwrap_or(None);
            let scene = version2::read_with_thumbnails(connection).unwrap_or(None);
            if view.is_some() || scene.is_some() {
                let layers = read_layers(connection).unwrap_or_default();
                show(Preview {
                    view,
                    layers,
                    overview: Overview::read(connection).unwrap_or_default(),
                    scene,
                });
            }
        }
        Ok((read_tables(connection, progress)?, is_version_1(connection)?))
    })?;
    contents.saved_log.set(LogSource::File(path.canonicalize()?));
    let Access::Write(mut file) = access else { return Ok((contents, access)) };
    // The writer thread reports a file that was replaced meanwhile, which must be left untouched.
    if file.loss().is_some() {
        return Ok((contents, Access::Write(file)));
    }
    if wal == WalState::Foreign {
        contents.notices.push(OpenNotice::StaleWalSetAside(file.reject_wal()));
    }
    disk::remove_abandoned_temporary_files(disk::folder_of(file.path()));
    if is_old {
        match migrate(*file, &contents) {
            Ok(new) => file = Box::new(new),
            Err(error) => {
                contents.notices.push(OpenNotice::NotMigrated(error.while_writing().to_string()));
                return Ok((contents, Access::View(Refusal::ReadOnly)));
            }
        }
    }

    // A full disk must not keep the board from opening. Saving connects again, and reports any failure.
    let is_partial = contents.notices.contains(&OpenNotice::Partial);
    let outcome = if is_partial { file.write(write::accept_partial) } else { file.connection().map(drop) };
    if let Err(error) = outcome {
        log::warn!("{} cannot be written yet: {error}", path.display());
    }
    Ok((contents, Access::Write(file)))
}

/// Makes a board's file complete by itself, which it is not after a crash. Fails if the board is open.
pub fn prepare_to_move(path: &Path) -> Result<()> {
    if lock::is_in_use(path) {
        return Err(StoreError::InUse);
    }
    if side_files::wal_size(path).is_some() {
        // Closing empties the write-ahead log into the file. A board that does not open can be moved all the same.
        let _ = open(path, &Progress::default(), |_| {});
    }
    Ok(())
}

/// Reads a board without writing anything, even while it is open elsewhere.
pub fn read(path: &Path, progress: &Progress) -> Result<Contents> {
    let (contents, _) =
        read_consistently(path, Strictness::Strict, verify, |connection| read_tables(connection, progress))?;
    contents.saved_log.set(LogSource::File(path.into()));
    Ok(contents)
}

/// Verifies all that can be verified, and returns the number of items.
pub fn check(path: &Path) -> Result<usize> {
    Ok(read_consistently(path, Strictness::Strict, verify, check_tables)?.0)
}

/// Returns whichever items are intact, and warnings about what could not be read.
pub fn salvage(path: &Path) -> Result<(Contents, Vec<String>)> {
    let last_row = (std::fs::metadata(path)?.len() / SMALLEST_ROW) as i64;
    let read = |connection: &Connection| salvage_tables(connection, last_row);
    let ((contents, warnings), _) = read_consistently(path, Strictness::Lenient, verify, read)?;
    contents.saved_log.set(LogSource::File(path.into()));
    Ok((contents, warnings))
}

/// Writes the board afresh in the current format, and renames that over the old file. Until the
/// rename the old file is whole, and after it the new one is.
fn migrate(file: BoardFile, contents: &Contents) -> Result<BoardFile> {
    let mut scene = Scene::new(contents.items.iter().cloned(), contents.layers.clone());
    scene.reserve_orders(contents.used_orders[0]..=contents.used_orders[1]);
    let board = Snapshot { scene, history: contents.history.clone(), ..Snapshot::default() };
    let mut new = NewFile::build(file.path(), &board, contents.view)?;
    if let Some(draft) = &contents.draft {
        new.amend(|connection| write::write_draft(connection, draft, 0))?;
    }
    file.replace(new.close()?)
}

fn is_version_1(connection: &Connection) -> Result<bool> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get::<_, i32>(0))? == 1)
}

fn read_tables(connection: &Connection, progress: &Progress) -> Result<Contents> {
    if is_version_1(connection)? {
        version1::read(connection, progress)
    } else {
        version2::read(connection, progress)
    }
}

fn verify(connection: &Connection) -> Result<()> {
    check_tables(connection).map(drop)
}

fn check_tables(connection: &Connection) -> Result<usize> {
    run_check(connection, "integrity_check")?;
    let contents = read_tables(connection, &Progress::default())?;
    let mut ids = FxHashSet::default();
    for item in &contents.items {
        if !ids.insert(item.id) {
            return Err(Damage::DuplicateId(item.id).into());
        }
        // A placeholder knows no more of its item's extent than the stored bounds say.
        if !item.is_placeholder() && !has_true_bounds(item) {
            return Err(Damage::WrongBounds(item.id).into());
        }
    }
    if is_version_1(connection)? {
        version1::check_history(&contents)
    } else {
        version2::check_log(connection, &contents)
    }?;
    ids.extend(contents.draft.map(|draft| draft.id));
    Ok(ids.len())
}

fn has_true_bounds(item: &Item) -> bool {
    let slack = 1e-6 * item.bounds.size().max_element() + 1e-12 * item.bounds.max.abs().max_element();
    item.bounds.inflated(slack).encloses(item.clone().measured().bounds)
}

fn salvage_tables(connection: &Connection, last_row: i64) -> Result<(Contents, Vec<String>)> {
    let salvage = if is_version_1(connection)? { version1::salvage } else { version2::salvage };
    let (mut contents, has_faults) = salvage(connection, last_row)?;
    let found = contents.items.len();
    if has_faults && found == 0 && contents.recordings.is_empty() {
        return Err(StoreError::NothingToSalvage);
    }
    let count_rows = || connection.query_row("SELECT count(*) FROM items", [], |row| row.get::<_, u32>(0));
    let expected = version2::item_count(connection).or_else(|_| count_rows().map(|count| count as usize));
    let mut warnings = Vec::new();
    match expected {
        Ok(expected) if expected > found => {
            warnings.push(format!("{} of its {expected} items could not be read", expected - found))
        }
        _ if has_faults => warnings.push("parts of the file could not be read".into()),
        _ => {}
    }
    contents.layers = read_layers(connection).unwrap_or_else(|_| {
        warnings.push("the layers could not be read, so everything is on one".into());
        Layers::default()
    });
    contents.view = read_view(connection).unwrap_or(None);
    Ok((contents, warnings))
}
