//! Generated and cached boards of items that Xournal++ cannot hold.

use std::f64::consts::TAU;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Value, json};

use crate::measure::inkfield;
use crate::support::Home;

const WORDS: [&str; 9] = ["a", "line", "through", "the", "centre", "of", "every", "circle", "perpendicular"];

/// A board in Inkfield's own format that a measurement may draw on. It is deleted when this is dropped.
pub struct OwnCopy {
    pub path: PathBuf,
    _home: Home,
}

impl OwnCopy {
    pub fn of(board: &Path) -> Self {
        let home = Home::new();
        let path = home.path("copy.inkfield");
        assert!(home.command(inkfield()).arg("convert").args([board, &path]).status().unwrap().success());
        Self { path, _home: home }
    }
}

fn cached(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Returns the path of a board of scribbles that all lie in the same place.
pub fn pile(count: u32) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(1);
    let scribble = |_| {
        let [turn, start, radius] =
            [6.0 + 16.0 * random.f64(), TAU * random.f64(), 10.0 + 40.0 * random.f64()];
        let point = |step: u32| {
            let t = f64::from(step) / 39.0;
            let (sin, cos) = (start + turn * t).sin_cos();
            [(100.0 * t + 0.5 * radius * cos).round(), (radius * sin).round()]
        };
        json!({"kind": "stroke", "color": "#3a9bdc", "width": 2, "points": (0..40).map(point).collect::<Vec<_>>()})
    };
    board(&format!("pile-{count}"), (0..count).map(scribble), std::iter::empty())
}

/// Returns the path of a board with one text, whose beginning fills the window.
pub fn text(bytes: usize, words_per_paragraph: usize) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = String::new();
    for count in 1.. {
        text.extend([
            WORDS[random.usize(..WORDS.len())],
            if count % words_per_paragraph == 0 { "\n" } else { " " },
        ]);
        if text.len() >= bytes {
            break;
        }
    }
    let item = json!({"kind": "text", "text": text, "text_color": "#1971c2", "bold": true, "position": [300, 100], "wraps": true, "size": [1300, 0]});
    let path = cached(&format!("text-{bytes}-{words_per_paragraph}.json"));
    fs::write(
        &path,
        json!({"inkfield": 1, "items": [item], "view": {"origin": [0, 0], "zoom": 1}}).to_string(),
    )
    .unwrap();
    path
}

/// Returns the path of a PDF whose pages each have 50 different lines of blue text.
pub fn pdf(pages: u32) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(1);
    let kids: String = (0..pages).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".into(),
        format!("<< /Type /Pages /Count {pages} /Kids [{kids}] /MediaBox [0 0 595 842] >>"),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica-Bold >>".into(),
    ];
    for page in 0..pages {
        let mut line =
            |_| format!("({}) '\n", [(); 13].map(|()| WORDS[random.usize(..WORDS.len())]).join(" "));
        let content = format!(
            "0.1 0.4 0.8 rg BT /F 13 Tf 16 TL 40 830 Td\n{}ET",
            (0..50).map(&mut line).collect::<String>()
        );
        let contents = 5 + 2 * page;
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /Contents {contents} 0 R /Resources << /Font << /F 3 0 R >> >> >>"
        ));
        objects.push(format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len()));
    }
    let size = objects.len() + 1;
    let mut file = String::from("%PDF-1.4\n");
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let path = cached(&format!("{pages}.pdf"));
    fs::write(
        &path,
        format!("{file}{table}trailer << /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len()),
    )
    .unwrap();
    path
}

/// Returns the path of a board of labelled shapes in rows, each with an arrow to the next.
pub fn diagram(count: u32) -> PathBuf {
    let columns = f64::from(count).sqrt().ceil() as u32;
    let position = |index: u32, [x, y]: [u32; 2]| [index % columns * 220 + x, index / columns * 124 + y];
    let shapes = (0..count).map(|index| {
        let form = ["rectangle", "ellipse", "diamond"][index as usize % 3];
        json!({"kind": "shape", "id": index.to_string(), "form": form, "position": position(index, [0, 0]), "size": [160, 90],
            "color": "#74b8f5", "fill": "#c5e4ff", "text": format!("Step {index}"), "text_color": "#4dabf7", "align": "centre"})
    });
    let arrows = (0..count).filter(|index| (index + 1) % columns != 0).map(|index| {
        let bindings = [index, index + 1].map(|end| json!({"to": end.to_string(), "at": [0.5, 0.5]}));
        json!({"kind": "connector", "position": position(index, [165, 45]), "points": [[0, 0], [50, 0]], "color": "#74b8f5",
            "heads": ["none", "arrow"], "bindings": bindings})
    });
    board(&format!("diagram-{count}"), shapes.chain(arrows), std::iter::empty())
}

/// Returns the path of a Mermaid flowchart in which each node follows one or two of those just before it.
pub fn flowchart(count: u32) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = String::from(
        "flowchart TD\nclassDef default fill:#74b8f5,stroke:#74b8f5\nlinkStyle default stroke:#74b8f5,stroke-width:8\n",
    );
    for node in 1..count {
        for _ in 0..1 + u32::from(node % 4 == 0) {
            text += &format!("N{} --> N{node}[Step {node}]\n", random.u32(node.saturating_sub(24)..node));
        }
    }
    let path = cached(&format!("flowchart-{count}.mmd"));
    fs::write(&path, text).unwrap();
    path
}

/// Returns the path of a grid of boxes that elbows join. The one in the middle of the window has eight of them.
pub fn elbows(count: u32) -> PathBuf {
    let columns = f64::from(count).sqrt().ceil() as u32;
    let middle = count / 2 / columns * columns + columns / 2;
    let position = |index: u32| [index % columns * 280, index / columns * 180];
    let shapes = (0..count).map(|index| {
        json!({
            "kind": "shape", "id": index.to_string(), "position": position(index), "size": [160, 80],
            "fill": "#74b8f5", "text": format!("Step {index}"),
        })
    });
    let along_rows =
        (0..count - 1).filter(|index| (index + 1) % columns != 0).map(|index| [index, index + 1]);
    let from_middle = [0, count - 1, middle - columns, middle + columns, middle - 2, middle + columns + 1]
        .map(|other| [middle, other]);
    let arrows = along_rows.chain(from_middle).map(|[from, to]| json!({"kind": "connector", "from": from.to_string(), "to": to.to_string(), "text": "next"}));
    let [x, y] = position(middle).map(f64::from);
    let view = json!({"origin": [x + 80.0 - 960.0, y + 40.0 - 540.0], "zoom": 1});
    let path = cached(&format!("elbows-{count}.json"));
    fs::write(
        &path,
        json!({"inkfield": 1, "items": Vec::from_iter(shapes.chain(arrows)), "view": view}).to_string(),
    )
    .unwrap();
    path
}

/// Returns how many pairs of a board's shapes overlap.
pub fn overlaps(board: &Path) -> usize {
    let json = Home::new()
        .command(inkfield())
        .arg("convert")
        .arg(board)
        .args(["-", "--to", "json"])
        .output()
        .unwrap()
        .stdout;
    let board: Value = serde_json::from_slice(&json).unwrap();
    let shapes = board["items"].as_array().unwrap().iter().filter(|item| item["kind"] == "shape");
    let boxes: Vec<[f64; 4]> =
        shapes.map(|item| serde_json::from_value(item["bounds"].clone()).unwrap()).collect();
    let overlap = |a: &[f64; 4], b: &[f64; 4]| a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
    boxes
        .iter()
        .enumerate()
        .map(|(index, one)| boxes[..index].iter().filter(|other| overlap(one, other)).count())
        .sum()
}

/// Returns the path of a board of distinct 12-megapixel JPEGs, with enough noise to be as large as a
/// camera's.
pub fn photos(count: u32) -> PathBuf {
    let image = |index: u32| json!({"kind": "image", "asset": index.to_string(), "position": [index % 17 * 410, index / 17 * 310], "size": [400, 300]});
    let encoded = std::cell::LazyCell::new(|| {
        let mut random = fastrand::Rng::with_seed(1);
        let mut jpeg = Vec::new();
        let sky = image::RgbImage::from_fn(4000, 3000, |x, y| {
            [90 + x / 50, 150 + y / 50, 215].map(|shade| shade as u8 + random.u8(..24)).into()
        });
        JpegEncoder::new_with_quality(&mut jpeg, 90).encode_image(&sky).unwrap();
        jpeg
    });
    let assets = (0..count).map(|index| [&encoded[..], &index.to_le_bytes()].concat());
    board(&format!("photos-{count}"), (0..count).map(image), assets)
}

fn board(name: &str, items: impl Iterator<Item = Value>, assets: impl Iterator<Item = Vec<u8>>) -> PathBuf {
    let path = cached(&format!("{name}.inkfield"));
    if !path.exists() {
        eprintln!("making {name}");
        let text = path.with_extension("json");
        let mut out = BufWriter::new(File::create(&text).unwrap());
        let items: Vec<String> = items.map(|item| item.to_string()).collect();
        write!(out, r#"{{"inkfield": 1, "items": [{}], "assets": {{"#, items.join(",")).unwrap();
        for (index, bytes) in assets.enumerate() {
            write!(
                out,
                r#"{}"{index}": "{}""#,
                if index > 0 { "," } else { "" },
                BASE64_STANDARD.encode(bytes)
            )
            .unwrap();
        }
        out.write_all(b"}}").and_then(|()| out.flush()).unwrap();
        Home::new().succeed(&["convert", text.to_str().unwrap(), path.to_str().unwrap()]);
        fs::remove_file(text).unwrap();
    }
    path
}
