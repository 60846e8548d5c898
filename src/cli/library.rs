//! The `list` and `search` commands, which need no display.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::folders::user_folders;
use super::input::{self, ReadOptions};
use super::models;
use super::password::PasswordOption;
use super::print;
use super::progress_bar::with_progress_bar;
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::library::{BoardEntry, Hit, Library, Listing};
use crate::model::{Id, Scene};
use crate::recognition::handwriting::InkLine;
use crate::recording::clock_time;
use crate::search::{self, PageNumbers, Passage, Query, Source, Spoken};

#[derive(Serialize)]
struct ListedBoard<'a> {
    path: Cow<'a, str>,
    name: &'a str,
    /// The time as RFC 3339 has it, in UTC.
    modified: String,
    items: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct Match<'a> {
    path: Cow<'a, str>,
    source: Source,
    text: &'a str,
    bounds: [f64; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    item: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
    #[serde(flatten)]
    spoken: Option<Spoken>,
    /// For handwriting, whether its best reading has the words.
    #[serde(skip_serializing_if = "Option::is_none")]
    sure: Option<bool>,
}

pub fn list(as_json: bool) -> Result<()> {
    let Listing { boards, .. } = Library::new(user_folders()?).refresh(usize::MAX, &Progress::default())?;
    if as_json {
        return print(serde_json::to_string(&Vec::from_iter(boards.iter().map(listed)))?);
    }
    for board in &boards {
        let contents = board
            .items
            .map_or("damaged".into(), |count| format!("{count} item{}", if count == 1 { "" } else { "s" }));
        print(format_args!("{:24} {contents:>13}  {}", board.date, one_line(&board.path.to_string_lossy())))?;
    }
    Ok(())
}

/// Searches `files`, or the library if there are none. A file that cannot be read does not stop the others.
pub fn search(words: &str, files: &[PathBuf], password: &PasswordOption, as_json: bool) -> Result<()> {
    let password = password.read()?;
    let options = ReadOptions { password: password.as_deref(), ..ReadOptions::default() };
    let query = Query::new(words);
    let mut hits = Vec::new();
    let mut failures = 0;
    if files.is_empty() {
        let library = Library::new(user_folders()?).transcribing();
        let listing = library.refresh(usize::MAX, &Progress::default())?;
        for path in library.boards_lacking_captions()? {
            models::warn_of_no_captions(&path.display().to_string());
        }
        for board in &listing.boards {
            if let Some(error) = &board.error {
                eprintln!("inkfield: warning: cannot read {}: {error}", board.path.display());
            }
        }
        read_library_ink(&library)?;
        hits = library.search(&query, None)?;
    }
    for path in files {
        match search_file(path, options, &query) {
            Ok(found) => hits.extend(found),
            Err(error) if files.len() == 1 => return Err(error),
            Err(error) => {
                eprintln!("inkfield: {error:#}");
                failures += 1;
            }
        }
    }
    Hit::rank(&mut hits);
    print_hits(&hits, as_json)?;
    ensure!(failures == 0, "{failures} of the {} files could not be searched", files.len());
    Ok(())
}

fn listed(board: &BoardEntry) -> ListedBoard<'_> {
    ListedBoard {
        path: board.path.to_string_lossy(),
        name: &board.name,
        modified: format!("{:.3}", jiff::Timestamp::from_millisecond(board.modified).unwrap_or_default()),
        items: board.items,
        error: board.error.as_deref(),
    }
}

fn search_file(path: &Path, options: ReadOptions, query: &Query) -> Result<Vec<Hit>> {
    let progress = Progress::default();
    let mut import = input::read(path, options, &progress)?.import;
    let mut recordings = std::mem::take(&mut import.contents.recordings);
    if !models::add_captions(&mut recordings)? {
        models::warn_of_no_captions(&path.display().to_string());
    }
    let board = import.contents.into_board();
    let (passages, unreadable) = search::passages(board.scene(), &recordings, &progress);
    if unreadable > 0 {
        eprintln!(
            "inkfield: warning: {}: the text of {unreadable} of its pages cannot be read",
            path.display()
        );
    }
    let matches = |passage: &Passage| !query.words().is_empty() && query.matches(&passage.normalized);
    let hit = |Passage { source, item, text, bounds, page, spoken, .. }| Hit {
        path: path.into(),
        source,
        item: Some(item),
        text,
        bounds,
        page,
        spoken,
        doubt: 0.0,
    };
    Ok(passages.into_iter().filter(matches).map(hit).chain(search_ink(path, board.scene(), query)?).collect())
}

fn search_ink(path: &Path, scene: &Scene, query: &Query) -> Result<Vec<Hit>> {
    if !scene.any_in(Rect::EVERYTHING, |item| item.stroke().is_some()) {
        return Ok(Vec::new());
    }
    let reader = Library::new(user_folders()?).handwriting_reader();
    let read = reader.and_then(|reader| {
        with_progress_bar("Reading handwriting", &Progress::default(), |progress| {
            reader.read(scene, progress)
        })
    });
    let lines = read.unwrap_or_else(|cause| {
        eprintln!("inkfield: warning: {}: handwriting is not searched, since {cause}", path.display());
        Vec::new()
    });
    let pages = PageNumbers::of(scene);
    let hits_in = |line: &InkLine| {
        let hit =
            |spots: Vec<_>| Hit::in_ink(path, line, pages.at(line.bounds().centre()), line.match_of(&spots));
        Vec::from_iter(search::spot_query(&line.lattice, query).into_iter().map(hit))
    };
    let mut hits = Vec::from_iter(lines.iter().flat_map(hits_in));
    hits.sort_by(|a, b| a.bounds.min.y.total_cmp(&b.bounds.min.y));
    Ok(hits)
}

fn read_library_ink(library: &Library) -> Result<()> {
    let reader = library.handwriting_reader();
    let unread = library.boards_with_unread_ink(reader.as_ref().ok())?;
    let read = reader.and_then(|reader| {
        unread.iter().try_for_each(|path| {
            with_progress_bar("Reading handwriting", &Progress::default(), |progress| {
                library.read_ink(path, &reader, progress)
            })
        })
    });
    if let Err(cause) = read
        && !unread.is_empty()
    {
        eprintln!("inkfield: warning: handwriting is not searched, since {cause}");
    }
    Ok(())
}

fn print_hits(hits: &[Hit], as_json: bool) -> Result<()> {
    if as_json {
        let matches = hits.iter().map(|hit| Match {
            path: hit.path.to_string_lossy(),
            source: hit.source,
            text: &hit.text,
            bounds: hit.bounds.edges(),
            item: hit.item.filter(|_| hit.spoken.is_none()),
            page: hit.page,
            spoken: hit.spoken,
            sure: (hit.source == Source::Ink).then_some(hit.doubt == 0.0),
        });
        return print(serde_json::to_string(&Vec::from_iter(matches))?);
    }
    for hit in hits {
        let page = hit.page.map(|number| format!(", page {number}")).unwrap_or_default();
        let spoken =
            hit.spoken.map(|at| format!(", recording {} at {}", at.recording, clock_time(at.seconds)));
        let ink = match hit.source {
            Source::Ink if hit.doubt > 0.0 => ", handwriting (unsure)",
            Source::Ink => ", handwriting",
            _ => "",
        };
        let place = spoken.unwrap_or(page) + ink;
        print(one_line(&format!("{}{place}: {}", hit.path.display(), hit.text)))?;
    }
    Ok(())
}

/// Replaces line breaks, and the characters that a terminal would take for commands, with spaces.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
