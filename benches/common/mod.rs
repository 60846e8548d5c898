//! The generated boards that the benchmarks share.

use std::f64::consts::{PI, TAU};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use flate2::Compression;
use flate2::write::GzEncoder;

const PAGE: (f64, f64) = (1600.0, 900.0);
const POINTS: u32 = 40;

/// Returns the path of a cached Xournal++ page with this many blue loops of varying width. The loops shrink
/// so that all are on screen, which is the case that culling cannot help.
pub fn board(strokes: u32) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{strokes}.xopp"));
    if !path.exists() {
        eprintln!("making a board of {strokes} strokes");
        let partial_path = path.with_extension("part");
        write_board(
            BufWriter::new(GzEncoder::new(File::create(&partial_path).unwrap(), Compression::fast())),
            strokes,
        )
        .unwrap();
        fs::rename(partial_path, &path).unwrap();
    }
    path
}

fn write_board(mut out: impl Write, strokes: u32) -> std::io::Result<()> {
    let side = f64::from(strokes).sqrt().ceil() as u32;
    let mut random = fastrand::Rng::with_seed(1);
    let cell = (PAGE.0 / f64::from(side), PAGE.1 / f64::from(side));
    writeln!(
        out,
        "<?xml version=\"1.0\"?>\n<xournal fileversion=\"4\">\n<page width=\"{}\" height=\"{}\">",
        PAGE.0, PAGE.1
    )?;
    writeln!(out, "<background type=\"solid\" color=\"#ffffffff\" style=\"plain\"/>\n<layer>")?;
    for index in 0..strokes {
        let sweep = 6.0 + 16.0 * random.f64();
        let start = TAU * random.f64();
        let height = 0.25 + 0.17 * random.f64();
        let along = |point: u32| f64::from(point) / f64::from(POINTS - 1);
        let angle = |t: f64| start + sweep * t;
        write!(out, "<stroke tool=\"pen\" color=\"#3a9bdcff\" width=\"{:.4}", cell.1 / 12.0)?;
        for t in (0..POINTS - 1).map(along) {
            write!(out, " {:.4}", cell.1 / 12.0 * (0.55 + 0.35 * (PI * t).sin() * (angle(t) / 2.0).cos()))?;
        }
        write!(out, "\">")?;
        for t in (0..POINTS).map(along) {
            let (x, y) = (0.18 + 0.64 * t + 0.12 * angle(t).cos(), 0.5 + height * angle(t).sin());
            write!(
                out,
                "{:.3} {:.3} ",
                (f64::from(index % side) + x) * cell.0,
                (f64::from(index / side) + y) * cell.1
            )?;
        }
        writeln!(out, "</stroke>")?;
    }
    writeln!(out, "</layer>\n</page>\n</xournal>")
}
