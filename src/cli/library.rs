//! The `list` and `search` commands, which need no display.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::files::{ReadOptions, read, user_folders};
use super::models;
use super::password::PasswordOption;
use super::print;
use crate::jobs::Progress;
use crate::library::{BoardEntry, Hit, Library, Listing};
use crate::model::Id;
use crate::recording::clock_time;
use crate::search::{self, Passage, Query, Source, Spoken};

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
    let (mut import, _) = read(path, options, &progress)?;
    let mut recordings = std::mem::take(&mut import.contents.recordings);
    if !models::add_captions(&mut recordings)? {
        models::warn_of_no_captions(&path.display().to_string());
    }
    let (passages, unreadable) =
        search::passages(import.contents.into_board().scene(), &recordings, &progress);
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
    };
    Ok(passages.into_iter().filter(matches).map(hit).collect())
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
        });
        return print(serde_json::to_string(&Vec::from_iter(matches))?);
    }
    for hit in hits {
        let page = hit.page.map(|number| format!(", page {number}")).unwrap_or_default();
        let spoken =
            hit.spoken.map(|at| format!(", recording {} at {}", at.recording, clock_time(at.seconds)));
        let place = spoken.unwrap_or(page);
        print(one_line(&format!("{}{place}: {}", hit.path.display(), hit.text)))?;
    }
    Ok(())
}

/// Replaces line breaks, and the characters that a terminal would take for commands, with spaces.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
