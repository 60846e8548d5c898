//! Runs Inkfield and other programs on PDFs.

use std::fs;

use image::RgbImage;
use lopdf::{Dictionary, Document, Object};
use serde_json::{Value, json};

use crate::support::Home;

/// Runs an installed program, and returns its standard output. It must have no complaint.
#[track_caller]
pub fn run(home: &Home, command: &str) -> String {
    let (program, arguments) = command.split_once(' ').unwrap();
    let output = home.command(format!("/usr/bin/{program}")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{command}: {output:?}");
    String::from_utf8_lossy(&output.stdout).into()
}

/// Runs Inkfield, asserts its exit code, and returns its standard error.
#[track_caller]
pub fn inkfield(home: &Home, arguments: &str, code: i32) -> String {
    let output = home.run(&Vec::from_iter(arguments.split(' ')));
    assert_eq!(output.status.code(), Some(code), "{arguments}: {output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// Converts a file to `out.pdf`, has qpdf check that, and returns the warnings.
#[track_caller]
pub fn export(home: &Home, arguments: &str) -> Vec<String> {
    let warnings = inkfield(home, &format!("convert --force {arguments} out.pdf"), 0);
    run(home, "qpdf --check out.pdf");
    warnings.lines().map(|line| line.trim_start_matches("inkfield: warning: out.pdf: ").into()).collect()
}

/// Returns a page, from 1, as Poppler draws it with a pixel to each point.
#[track_caller]
pub fn picture(home: &Home, file: &str, page: usize) -> RgbImage {
    run(home, &format!("pdftoppm -r 72 -cropbox -f {page} -png -singlefile {file} page"));
    image::open(home.path("page.png")).unwrap().into_rgb8()
}

/// Asserts that two pictures differ only in how their edges are smoothed.
#[track_caller]
pub fn assert_alike(a: &RgbImage, b: &RgbImage) {
    assert_eq!(a.dimensions(), b.dimensions());
    let [a, b] = [a, b].map(|picture| image::imageops::blur(picture, 2.0));
    let worst = a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
    assert!(worst < 50, "the pictures differ by {worst}");
}

/// Returns the words on each page.
#[track_caller]
pub fn page_texts(home: &Home, file: &str) -> Vec<String> {
    let text = run(home, &format!("pdftotext {file} -"));
    text.split_terminator('\u{c}').map(|page| Vec::from_iter(page.split_whitespace()).join(" ")).collect()
}

/// Returns every object in a file, used or not, with its streams decompressed.
pub fn everything_in(home: &Home, file: &str) -> String {
    run(home, &format!("qpdf --qdf --preserve-unreferenced --object-streams=disable {file} -"))
}

pub fn qpdf_json(home: &Home, key: &str) -> Value {
    let mut json: Value =
        serde_json::from_str(&run(home, &format!("qpdf --json --json-key={key} out.pdf"))).unwrap();
    json[key].take()
}

pub fn exported(home: &Home) -> Document {
    Document::load(home.path("out.pdf")).unwrap()
}

/// Returns the annotations of one kind on a page, from 1.
pub fn annotations<'a>(pdf: &'a Document, page: u32, kind: &str) -> Vec<&'a Dictionary> {
    let mut all = pdf.get_page_annotations(pdf.get_pages()[&page]).unwrap();
    all.retain(|annotation| annotation.get(b"Subtype").unwrap() == &Object::from(kind));
    all
}

pub fn numbers(array: &Object) -> Vec<f64> {
    array.as_array().unwrap().iter().filter_map(|number| number.as_float_f64().ok()).collect()
}

/// A JSON board that is being put together from the pages of PDFs.
pub struct Board<'a> {
    home: &'a Home,
    pub json: Value,
    /// Where the next page of the column goes.
    top: f64,
}

impl<'a> Board<'a> {
    pub fn new(home: &'a Home) -> Self {
        Self { home, json: json!({"inkfield": 1, "items": [], "assets": {}}), top: 0.0 }
    }

    /// Adds an item, and returns it.
    pub fn add(&mut self, item: Value) -> &mut Value {
        let items = self.json["items"].as_array_mut().unwrap();
        items.push(item);
        items.last_mut().unwrap()
    }

    /// Adds a page of 400 by 300, 1,000 below the top of the last one.
    pub fn blank_page(&mut self) -> &mut Value {
        let top = self.top;
        self.top += 1000.0;
        self.add(json!({"kind": "page", "position": [0, top], "size": [400, 300]}))
    }

    /// Does the same with a page of a PDF, from 1, at the size at which it is imported.
    pub fn page(&mut self, file: &str, number: usize) -> &mut Value {
        self.home.succeed(&["convert", "--force", file, "pages.json"]);
        let imported: Value =
            serde_json::from_slice(&fs::read(self.home.path("pages.json")).unwrap()).unwrap();
        self.json["assets"].as_object_mut().unwrap().extend(imported["assets"].as_object().unwrap().clone());
        let page = self.blank_page();
        for field in ["size", "asset", "asset_page"] {
            page[field] = imported["items"][number - 1][field].clone();
        }
        page
    }

    pub fn text(&mut self, text: &str, position: [i32; 2]) {
        self.add(json!({"kind": "text", "text": text, "position": position, "size": [100, 30]}));
    }

    /// Adds a red square of 40, which is 30 points.
    pub fn square(&mut self, position: [i32; 2]) {
        self.add(
            json!({"kind": "shape", "position": position, "size": [40, 40], "color": "red", "fill": "red"}),
        );
    }

    pub fn save(&self) -> &'static str {
        fs::write(self.home.path("board.json"), self.json.to_string()).unwrap();
        "board.json"
    }
}
