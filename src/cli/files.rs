//! The `info` and `check` commands, which need no display.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::password::PasswordOption;
use super::{pipe, print};
use crate::formats::export::Output;
use crate::formats::{self, EditableFormat, Import, ReadError};
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::library::Folders;
use crate::media::MediaError;
use crate::model::ItemKind;
use crate::sharing::{Link, Session};
use crate::store::{self, Contents};

#[derive(Serialize)]
struct Info {
    format: &'static str,
    strokes: usize,
    shapes: usize,
    connectors: usize,
    /// The number of texts, including notes and labels.
    texts: usize,
    /// The number of images and formulas.
    images: usize,
    formulas: usize,
    tables: usize,
    plots: usize,
    frames: usize,
    pages: usize,
    recordings: usize,
    /// The number of items of kinds that this build does not know.
    unknown: usize,
    layers: usize,
    bounds: Option<[f64; 4]>,
    warnings: Vec<String>,
}

impl Info {
    fn of(Import { format, contents, warnings }: Import) -> Self {
        let recordings = contents.recordings.len();
        let board = contents.into_board();
        let scene = board.scene();
        let bounds = Some(scene.bounds()).filter(|bounds| !bounds.is_empty()).map(Rect::edges);
        let mut counts: HashMap<ItemKind, usize> = HashMap::new();
        let mut labels = 0;
        for item in scene.intersecting(Rect::EVERYTHING) {
            *counts.entry(item.kind()).or_default() += 1;
            let takes_label = matches!(item.kind(), ItemKind::Shape | ItemKind::Connector);
            labels += usize::from(takes_label && !item.text().is_empty());
        }
        let count = |kind| counts.get(&kind).copied().unwrap_or(0);
        Self {
            format,
            strokes: count(ItemKind::Stroke),
            shapes: count(ItemKind::Shape),
            connectors: count(ItemKind::Connector),
            texts: count(ItemKind::Text) + count(ItemKind::Note) + labels,
            images: count(ItemKind::Image) + count(ItemKind::Formula),
            formulas: count(ItemKind::Formula),
            tables: count(ItemKind::Table),
            plots: count(ItemKind::Plot),
            frames: count(ItemKind::Frame),
            pages: count(ItemKind::Page),
            recordings,
            unknown: count(ItemKind::Unknown),
            layers: scene.layers().all().len(),
            bounds,
            warnings,
        }
    }
}

pub fn info(path: &Path, password: &PasswordOption, as_json: bool) -> Result<()> {
    let password = password.read()?;
    let options = ReadOptions { password: password.as_deref(), ..ReadOptions::default() };
    let (import, _) = read(path, options, &Progress::default())?;
    let info = Info::of(import);
    if as_json {
        return print(serde_json::to_string(&info)?);
    }
    let bounds = info.bounds.map_or("none".into(), |[left, top, right, bottom]| {
        format!("({left:.1}, {top:.1}) to ({right:.1}, {bottom:.1})")
    });
    let rows: [(&str, &dyn std::fmt::Display); 10] = [
        ("format:", &info.format),
        ("strokes:", &info.strokes),
        ("shapes:", &info.shapes),
        ("connectors:", &info.connectors),
        ("texts:", &info.texts),
        ("images:", &info.images),
        ("frames:", &info.frames),
        ("pages:", &info.pages),
        ("layers:", &info.layers),
        ("bounds:", &bounds),
    ];
    let rare = [
        ("formulas:", &info.formulas),
        ("tables:", &info.tables),
        ("recordings:", &info.recordings),
        ("unknown:", &info.unknown),
    ];
    let rare = rare
        .into_iter()
        .filter(|(_, count)| **count > 0)
        .map(|(name, count)| (name, count as &dyn std::fmt::Display));
    print(
        Vec::from_iter(rows.into_iter().chain(rare).map(|(name, value)| format!("{name:12}{value}")))
            .join("\n"),
    )
}

pub fn check(path: &Path) -> Result<()> {
    let checked = if Output::named_by(path) == Some(Output::EditableSvg) {
        check_svg(path)
    } else {
        formats::is_own_format(path).and_then(|_| Ok(store::check(path)?)).map_err(Into::into)
    };
    let items = checked.with_context(|| format!("{} fails the check", path.display()))?;
    print(format_args!("{} is sound, with {items} item{}", path.display(), if items == 1 { "" } else { "s" }))
}

pub fn user_folders() -> Result<Folders> {
    Folders::of_user().context("there is no home folder to keep boards in")
}

/// Returns the number of items, if all of the board in an `.inkfield.svg` can be read.
fn check_svg(path: &Path) -> Result<usize> {
    let (import, _) = EditableFormat::read(&formats::read_editable_bytes(path, &Progress::default())?)?;
    ensure!(import.warnings.is_empty(), "reading it {}", import.warnings.join("; "));
    Ok(import.contents.items.len())
}

/// How `read` treats a damaged board and a protected PDF.
#[derive(Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    /// Whether to rescue what can be read of a damaged board.
    pub salvage: bool,
    pub password: Option<&'a str>,
}

/// Reads any file as a board, and prints its warnings. Also returns whether it needed the password.
pub fn read(path: &Path, options: ReadOptions, progress: &Progress) -> Result<(Import, bool)> {
    if let Some(link) = path.to_str().filter(|text| Link::is_written_as(text)) {
        return Ok((read_shared(link, progress)?, false));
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
    Ok((import, is_protected))
}

fn read_shared(link: &str, progress: &Progress) -> Result<Import> {
    let link: Link = link.parse().context("cannot read the link")?;
    let board = Session::read(link.clone(), progress)
        .with_context(|| format!("cannot read the board at {}", link.host()))?;
    let (items, layers) =
        (board.scene().items().into_iter().cloned().collect(), board.scene().layers().clone());
    Ok(Import {
        format: "shared",
        contents: Contents { items, layers, ..Contents::default() },
        warnings: Vec::new(),
    })
}
