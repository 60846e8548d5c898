//! The `check` command, which verifies a board's file.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::print;
use crate::formats::export::Output;
use crate::formats::{self, EditableFormat};
use crate::jobs::Progress;
use crate::store;

pub fn check(path: &Path) -> Result<()> {
    let checked = if Output::named_by(path) == Some(Output::EditableSvg) {
        check_svg(path)
    } else {
        formats::is_own_format(path).and_then(|_| Ok(store::check(path)?)).map_err(Into::into)
    };
    let items = checked.with_context(|| format!("{} fails the check", path.display()))?;
    print(format_args!("{} is sound, with {items} item{}", path.display(), if items == 1 { "" } else { "s" }))
}

/// Returns the number of items, if all of the board in an `.inkfield.svg` can be read.
fn check_svg(path: &Path) -> Result<usize> {
    let (import, _) = EditableFormat::read(&formats::read_editable_bytes(path, &Progress::default())?)?;
    ensure!(import.warnings.is_empty(), "reading it {}", import.warnings.join("; "));
    Ok(import.contents.items.len())
}
