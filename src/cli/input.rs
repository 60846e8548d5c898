//! Reads the board that a command is given: a file, standard input or the link of a shared board.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::pipe;
use crate::formats::{self, Import, ReadError};
use crate::jobs::Progress;
use crate::media::MediaError;
use crate::sharing::{Link, Session};
use crate::store::{self, Contents};

/// How `read` treats a damaged board and a protected PDF.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    /// Whether to rescue what can be read of a damaged board.
    pub salvage: bool,
    pub password: Option<&'a str>,
}

pub struct Input {
    pub import: Import,
    /// Whether it is a PDF that needed the password.
    pub is_protected: bool,
}

/// Reads any file as a board, and prints its warnings.
pub fn read(path: &Path, options: ReadOptions, progress: &Progress) -> Result<Input> {
    if let Some(link) = path.to_str().filter(|text| Link::is_written_as(text)) {
        return Ok(Input { import: read_shared(link, progress)?, is_protected: false });
    }
    let piped =
        pipe::is_named_by(path).then(pipe::read_input).transpose().context("cannot read standard input")?;
    let name = if piped.is_some() { "standard input".into() } else { path.display().to_string() };
    let path = piped.as_ref().map_or(path, |file| file.path());
    let mut import = if options.salvage && formats::is_own_format(path).unwrap_or(false) {
        store::salvage(path).map_err(ReadError::Store).map(|(contents, warnings)| Import {
            format: "inkfield",
            contents,
            warnings,
        })
    } else {
        formats::read(path, progress)
    };
    let is_protected = matches!(import, Err(ReadError::Media(MediaError::EncryptedPdf)));
    if is_protected {
        let Some(password) = options.password else {
            bail!("cannot read {name}: {}; give it with --password-file", MediaError::EncryptedPdf);
        };
        import = formats::read_pdf(path, Some(password), progress);
    }
    let import = import.with_context(|| format!("cannot read {name}"))?;
    for warning in &import.warnings {
        eprintln!("inkfield: warning: {name}: {warning}");
    }
    Ok(Input { import, is_protected })
}

fn read_shared(link: &str, progress: &Progress) -> Result<Import> {
    let link: Link = link.parse().context("cannot read the link")?;
    let board = Session::read(link.clone(), progress)
        .with_context(|| format!("cannot read the board at {}", link.host()))?;
    let items = board.scene().items().into_iter().cloned().collect();
    let layers = board.scene().layers().clone();
    Ok(Import {
        format: "shared",
        contents: Contents { items, layers, ..Contents::default() },
        warnings: Vec::new(),
    })
}
