//! Generated and cached boards of items that Xournal++ cannot hold.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use serde_json::{Value, json};

use crate::support::Home;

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
    board(&format!("diagram-{count}"), shapes.chain(arrows).collect(), std::iter::empty())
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
    board(&format!("photos-{count}"), (0..count).map(image).collect(), assets)
}

fn board(name: &str, items: Vec<Value>, assets: impl Iterator<Item = Vec<u8>>) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.inkfield"));
    if !path.exists() {
        eprintln!("making {name}");
        let text = path.with_extension("json");
        let mut out = BufWriter::new(File::create(&text).unwrap());
        write!(out, r#"{{"inkfield": 1, "items": {}, "assets": {{"#, json!(items)).unwrap();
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
