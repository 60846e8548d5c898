//! Puts the player and a lesson's data into one file. `web/types.d.ts` describes the data.

use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use indexmap::IndexSet;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{aids, items};
use crate::audio::write_ogg;
use crate::formats::export::ExportError;
use crate::formats::export::timed::TimedSource;
use crate::formats::writing::xml_text;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::ink::{decimal_step, rounded};
use crate::jobs::Progress;
use crate::lesson::{Chapter, LaserSample, Lesson};

const STYLE: &str = include_str!(concat!(env!("OUT_DIR"), "/player.css"));
const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/player.js"));
/// The page loads nothing, so it tells nobody that it has been opened.
const POLICY: &str = "default-src 'none'; img-src data: blob:; media-src blob:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const LABELS: [&str; 10] = [
    "player-play",
    "player-pause",
    "player-position",
    "player-speed",
    "player-captions",
    "player-chapters",
    "player-follow",
    "player-full-screen",
    "player-board",
    "player-no-sound",
];

/// `file_name` is the title of a replay, which has no name of its own.
pub fn write(
    out: &mut impl Write,
    source: &TimedSource,
    file_name: &str,
    progress: &Progress,
) -> Result<(), ExportError> {
    let title = xml_text(source.title.as_deref().unwrap_or(file_name));
    // With no angle bracket in it, nothing in the data can end its element.
    let data = data_of(source, progress)?.replace('<', "\\u003c");
    Ok(write!(
        out,
        r#"<!doctype html>
<html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{title}</title>
<style>{STYLE}</style>
<body>
<script id="lesson" type="application/json">{data}</script>
<script type="module">{SCRIPT}</script>
</html>
"#
    )?)
}

fn data_of(TimedSource { lesson, appearance, .. }: &TimedSource, progress: &Progress) -> io::Result<String> {
    #[derive(serde::Serialize)]
    struct Data {
        #[serde(flatten)]
        small: Value,
        items: Vec<items::TimedItem>,
        drawings: Vec<Box<RawValue>>,
        marks: Vec<Box<RawValue>>,
    }
    let raw =
        |texts: IndexSet<String>| texts.into_iter().map(RawValue::from_string).collect::<Result<_, _>>();
    let (items, drawings) = items::collect(lesson, *appearance, progress)?;
    let (aids, marks) = aids::collect(lesson, *appearance);
    let chapters = lesson
        .chapters()
        .into_iter()
        .map(|chapter| json!({ "from": chapter.time, "title": title_of(&chapter) }));
    let small = json!({
        "seconds": lesson.seconds(),
        "sound": sound_of(lesson)?,
        "paper": { "color": appearance.paper_color(), "pattern": appearance.paper, "dark": appearance.paper_is_dark() },
        "views": views_of(lesson),
        "aids": aids,
        "laser": laser_of(lesson),
        "captions": lesson.captions,
        "chapters": Vec::from_iter(chapters),
        "labels": serde_json::Map::from_iter(LABELS.map(|id| (id.into(), tr!(id).into()))),
    });
    Ok(serde_json::to_string(&Data { small, items, drawings: raw(drawings)?, marks: raw(marks)? })?)
}

fn sound_of(lesson: &Lesson) -> io::Result<Option<String>> {
    if lesson.sound.packet_count() == 0 {
        return Ok(None);
    }
    let mut ogg = Vec::new();
    write_ogg(&mut ogg, &lesson.sound)?;
    Ok(Some(BASE64_STANDARD.encode(ogg)))
}

fn views_of(lesson: &Lesson) -> Vec<[f64; 5]> {
    let row = |&(time, area): &(f64, Rect)| {
        let decimals = decimal_step(area.size().x * 1e-4);
        let [left, top, right, bottom] = area.edges().map(|edge| rounded(edge, decimals));
        [rounded(time, 3), left, top, right, bottom]
    };
    lesson.views.iter().map(row).collect()
}

fn laser_of(lesson: &Lesson) -> Vec<Value> {
    let row = |sample: &LaserSample| {
        let decimals = decimal_step(lesson.area_at(sample.time).size().x * 1e-3);
        let at = sample.at.map(|coordinate| rounded(coordinate, decimals));
        json!([rounded(sample.time, 3), at.x, at.y, u8::from(sample.continues)])
    };
    lesson.laser.iter().map(row).collect()
}

fn title_of(Chapter { number, slide, .. }: &Chapter) -> String {
    if slide.text().is_empty() { tr!("page-number", number = *number) } else { slide.text().into() }
}
