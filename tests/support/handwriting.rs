//! Capital letters for a scripted pen to write, and the model that reads them.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use super::INKFIELD;
use super::device::Point;

/// The publisher's Python package has the same file, for a machine that reaches a package index and not the model hub.
const PACKAGE: &str = "rapidocr==3.10.0";
const MODEL_FILE: &str = "PP-OCRv6_rec_small.onnx";
const LETTER_HEIGHT: f64 = 32.0;

/// Each letter's strokes, through points of a grid that is 4 wide and 8 high. A point is two digits, x and y.
const LETTERS: [(char, &str); 14] = [
    ('A', "08 20 48,15 35"),
    ('C', "41 30 10 02 06 18 38 47"),
    ('E', "40 00 08 48,04 34"),
    ('G', "41 30 10 02 06 18 38 47 45 25"),
    ('H', "00 08,40 48,04 44"),
    ('I', "20 28,10 30,18 38"),
    ('L', "00 08 48"),
    ('M', "08 00 25 40 48"),
    ('N', "08 00 48 40"),
    ('O', "20 10 02 06 18 38 46 42 30 20"),
    ('R', "08 00 30 41 43 34 04,24 48"),
    ('T', "00 40,20 28"),
    ('V', "00 28 40"),
    ('X', "00 48,40 08"),
];

/// Returns the strokes that write `text` from a top left corner, a little unevenly.
pub fn strokes(text: &str, (left, top): Point) -> Vec<Vec<Point>> {
    let mut random = fastrand::Rng::with_seed(1);
    let unit = LETTER_HEIGHT / 8.0;
    let mut strokes = Vec::new();
    for (place, letter) in (0..).map(f64::from).zip(text.chars()).filter(|(_, letter)| *letter != ' ') {
        for stroke in LETTERS.iter().find(|(known, _)| *known == letter).unwrap().1.split(',') {
            let mut corner = |digits: &str| {
                let [x, y] =
                    [0, 1].map(|index| f64::from(digits.as_bytes()[index] - b'0') + 0.4 * random.f64());
                (left + unit * (6.5 * place + x), top + unit * y)
            };
            let corners = Vec::from_iter(stroke.split(' ').map(&mut corner));
            let along = |pair: &[Point]| {
                let [(x0, y0), (x1, y1)] = [pair[0], pair[1]];
                (0..=5)
                    .map(move |step| f64::from(step) / 5.0)
                    .map(move |t| (x0 + (x1 - x0) * t, y0 + (y1 - y0) * t))
            };
            strokes.push(corners.windows(2).flat_map(along).collect());
        }
    }
    strokes
}

/// Returns a JSON board with these lines of writing, which have no times.
pub fn board(lines: &[(&str, Point)]) -> String {
    let strokes = lines.iter().flat_map(|&(text, corner)| strokes(text, corner));
    let item = |points: Vec<Point>| serde_json::json!({ "kind": "stroke", "points": points });
    serde_json::json!({ "inkfield": 1, "items": Vec::from_iter(strokes.map(item)) }).to_string()
}

/// Returns the folder of models, unless the one for handwriting is not there and cannot be downloaded.
pub fn models() -> Option<PathBuf> {
    static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
        let folder = std::env::var_os("INKFIELD_MODELS")
            .map_or(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("models"), PathBuf::from);
        // This checks a file that is there already against its checksum.
        let install = || {
            Command::new(INKFIELD)
                .args(["models", "install", "handwriting"])
                .env("INKFIELD_MODELS", &folder)
                .output()
                .unwrap()
                .status
                .success()
        };
        (install() || (copy_from_package(folder.join("handwriting").join(MODEL_FILE)).is_some() && install()))
            .then_some(folder)
    });
    FOLDER.clone()
}

fn copy_from_package(target: PathBuf) -> Option<()> {
    let downloads = tempfile::tempdir().unwrap();
    Command::new("python3")
        .args(["-m", "pip", "download", "--no-deps", "--only-binary=:all:", PACKAGE, "-d"])
        .arg(downloads.path())
        .output()
        .ok()?;
    let wheel = std::fs::read_dir(&downloads).ok()?.next()?.ok()?.path();
    let mut wheel = zip::ZipArchive::new(std::fs::File::open(wheel).ok()?).ok()?;
    let mut model = wheel.by_name(&format!("rapidocr/models/{MODEL_FILE}")).ok()?;
    std::io::copy(&mut model, &mut std::fs::File::create(target).ok()?).ok().map(drop)
}
