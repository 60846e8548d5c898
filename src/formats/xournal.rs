//! Reads the strokes of Xournal++ and Xournal files, with the pages laid out in a column.

use std::io::{self, BufRead};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::dvec2;
use quick_xml::events::{BytesStart, Event};

use super::Import;
use super::warnings::Warnings;
use crate::board::{Color, IdSource, Item, Style};
use crate::ink::{InkPoint, MOST_POINTS, Nib, rounded};
use crate::store::Contents;

const PAGE_GAP: f64 = 32.0;
const A4_HEIGHT: f64 = 841.89;
const TALLEST_PAGE: f64 = 1e9;
/// Decimal places kept of points, which are 1/72 inch: far finer than any tablet.
const DECIMALS: i32 = 4;

/// These differ from the CSS colours of the same names.
const INK_NAMES: [(&str, u32); 10] = [
    ("blue", 0x3333cc),
    ("red", 0xff0000),
    ("green", 0x008000),
    ("gray", 0x808080),
    ("lightblue", 0x00c0ff),
    ("lightgreen", 0x00ff00),
    ("magenta", 0xff00ff),
    ("orange", 0xff8000),
    ("yellow", 0xffff00),
    ("white", 0xffffff),
];

pub fn read(text: impl BufRead) -> Result<Import> {
    let mut xml = quick_xml::Reader::from_reader(text);
    xml.config_mut().expand_empty_elements = true;
    let mut importer = Importer::new();
    if let Err(error) = importer.run(&mut xml) {
        let too_large = |error: &io::Error| error.kind() == io::ErrorKind::FileTooLarge;
        if importer.pages == 0
            || matches!(error.downcast_ref(), Some(quick_xml::Error::Io(error)) if too_large(error))
        {
            return Err(error);
        }
        importer.warnings.add(format!("kept only what came before the damage: {error}"));
    }
    ensure!(importer.pages > 0, "it is a Xournal++ file with no page");
    let contents = Contents { items: importer.items, ..Contents::default() };
    Ok(Import { format: "xournal", contents, warnings: importer.warnings.into_lines() })
}

struct Importer {
    items: Vec<Arc<Item>>,
    warnings: Warnings,
    ids: IdSource,
    pages: usize,
    page_top: f64,
    next_page_top: f64,
}

/// A stroke's tag, kept until its points have been read.
struct Pen {
    nib: Nib,
    color: Color,
    /// The nominal width, then perhaps one for each segment.
    widths: Vec<f64>,
}

impl Importer {
    fn new() -> Self {
        let (warnings, ids) = (Warnings::default(), IdSource::random());
        Self { items: Vec::new(), warnings, ids, pages: 0, page_top: 0.0, next_page_top: 0.0 }
    }

    fn run(&mut self, xml: &mut quick_xml::Reader<impl BufRead>) -> Result<()> {
        let (mut buffer, mut body, mut pen, mut depth) = (Vec::new(), String::new(), None, 0);
        loop {
            buffer.clear();
            match xml.read_event_into(&mut buffer)? {
                Event::Start(tag) => {
                    let is_root = ["xournal", "MrWriter"].contains(&tag.name().as_ref());
                    ensure!(depth > 0 || is_root, "it is XML, but not a Xournal++ file");
                    depth += 1;
                    body.clear();
                    pen = self.begin(&tag);
                }
                Event::Text(text) if pen.is_some() => body.push_str(&text),
                Event::CData(text) if pen.is_some() => body.push_str(&text),
                // The only character references among numbers are line breaks.
                Event::GeneralRef(_) => body.push(' '),
                Event::End(_) if depth == 1 => return Ok(()),
                Event::End(_) => {
                    depth -= 1;
                    if let Some(Err(fault)) = pen.take().map(|pen| self.add_stroke(&pen, &body)) {
                        self.warnings.add(format!("skipped a stroke with {fault}"));
                    }
                }
                Event::Eof => bail!("it is cut short"),
                _ => {}
            }
        }
    }

    fn begin(&mut self, tag: &BytesStart) -> Option<Pen> {
        let attribute = |name: &str| tag.try_get_attribute(name).ok().flatten().map(|found| found.value);
        let is = |name: &str, usual: &[&str]| attribute(name).is_none_or(|value| usual.contains(&&*value));
        match tag.name().as_ref() {
            "stroke" => {
                if !is("fill", &["-1"]) {
                    self.warnings.add("left out a stroke's fill");
                }
                if !is("style", &["plain"]) {
                    self.warnings.add("made a dashed stroke solid");
                }
                let (nib, color) = match attribute("tool").as_deref() {
                    Some("highlighter") => (Nib::Highlighter, attribute("color")),
                    Some("eraser") => (Nib::Traced, Some("white".into())),
                    _ => (Nib::Traced, attribute("color")),
                };
                let widths = numbers(&attribute("width").unwrap_or_default());
                return Some(Pen { nib, color: color.map_or(Color::BLACK, |name| ink_color(&name)), widths });
            }
            "page" => {
                let height = attribute("height").and_then(|height| numbers(&height).pop());
                self.pages += 1;
                self.page_top = self.next_page_top;
                self.next_page_top +=
                    height.filter(|height| (0.0..TALLEST_PAGE).contains(height)).unwrap_or(A4_HEIGHT)
                        + PAGE_GAP;
            }
            "background"
                if !(is("type", &["solid"])
                    && is("style", &["plain"])
                    && is("color", &["white", "#ffffffff"])) =>
            {
                self.warnings.add("left out a page's background");
            }
            "text" | "link" => self.warnings.add("left out a text"),
            "image" | "teximage" => self.warnings.add("left out an image"),
            _ => {}
        }
        None
    }

    fn add_stroke(&mut self, pen: &Pen, body: &str) -> Result<()> {
        let coordinates = numbers(body);
        let pairs = coordinates.as_chunks::<2>().0;
        ensure!(!pairs.is_empty(), "no points");
        ensure!(pairs.len() <= MOST_POINTS, "more than {MOST_POINTS} points");
        ensure!(coordinates.iter().all(|number| number.is_finite()), "a coordinate that is not a number");

        let usable = |width: &f64| width.is_finite() && *width > 0.0;
        let segments =
            if pen.nib == Nib::Highlighter { &[] } else { pen.widths.get(1..).unwrap_or_default() };
        let widest = segments.iter().copied().filter(usable).reduce(f64::max);
        let width = widest.or(pen.widths.first().copied().filter(usable)).context("no width")?;
        // A segment with no usable width, as real files have where the pen lifts, takes the last one.
        let mut current = segments.iter().copied().find(usable).unwrap_or(width);
        let mut points: Vec<InkPoint> = (pairs.iter().enumerate())
            .map(|(index, &[x, y])| {
                current = segments.get(index).copied().filter(usable).unwrap_or(current);
                let position = dvec2(rounded(x, DECIMALS), rounded(y + self.page_top, DECIMALS));
                InkPoint { position, pressure: rounded(current / width, 3), ..InkPoint::default() }
            })
            .collect();

        let style = Style { nib: pen.nib, color: pen.color, width };
        let item = Item {
            order: self.items.len() as f64,
            ..Item::stroke_through(self.ids.next(), style, &mut points)
        };
        if let Some(fault) = item.fault() {
            bail!(fault);
        }
        self.items.push(Arc::new(item));
        Ok(())
    }
}

/// Old versions wrote decimal commas. What is no number at all reads as NaN.
fn numbers(text: &str) -> Vec<f64> {
    let number = |word: &str| word.parse().or_else(|_| word.replace(',', ".").parse()).unwrap_or(f64::NAN);
    text.split_ascii_whitespace().map(number).collect()
}

/// The tool decides the opacity, whatever the colour says.
fn ink_color(name: &str) -> Color {
    let named = INK_NAMES.iter().find(|(known, _)| *known == name).map(|(_, hex)| *hex);
    let spelled = || u32::from_str_radix(name.strip_prefix('#')?.get(..6)?, 16).ok();
    named.or_else(spelled).map_or(Color::BLACK, Color::rgb)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::View;

    const TWO_PAGES: &str = r##"<?xml version="1.0"?><xournal><page width="600" height="800">
        <background type="solid" color="#ffffffff" style="plain"/><layer>
        <stroke tool="pen" color="blue" width="9 1,0 2,0 0,00">10,5 20 30 20 50 20 70 20</stroke>
        <text x="1" y="1">a &amp; b</text></layer></page><page width="600" height="800"><layer>
        <stroke tool="highlighter" color="#ffff007f" width="8.5">0 10 90 10</stroke>
        <stroke tool="pen" color="#000000ff" width="1">0 nan 4 4</stroke></layer></page></xournal>"##;

    #[test]
    fn strokes_keep_their_widths_colours_and_pages() {
        let import = read(TWO_PAGES.as_bytes()).unwrap();
        let [pen, highlighter] = &import.contents.items[..] else { panic!("{import:?}") };
        let discs = pen.discs(View::default());
        assert_eq!(discs.iter().map(|disc| disc.radius * 2.0).collect::<Vec<_>>(), [1.0, 2.0, 2.0, 2.0]);
        assert_eq!((discs[0].centre, pen.style().color), (dvec2(10.5, 20.0), Color::rgb(0x3333cc)));
        assert_eq!(
            highlighter.style(),
            Style { nib: Nib::Highlighter, color: Color::rgb(0xffff00), width: 8.5 }
        );
        assert_eq!(highlighter.bounds.centre(), dvec2(45.0, 842.0));
        assert_eq!(
            import.warnings,
            ["left out a text", "skipped a stroke with a coordinate that is not a number"]
        );
    }

    #[test]
    fn a_file_cut_anywhere_gives_what_came_before_with_a_warning_or_an_error() {
        for length in 0..TWO_PAGES.len() {
            match read(&TWO_PAGES.as_bytes()[..length]) {
                Ok(import) => {
                    assert!(import.warnings.iter().any(|warning| warning.contains("before the damage")));
                    assert_eq!(
                        import.contents.items.len(),
                        TWO_PAGES[..length].matches("</stroke>").count().min(2)
                    );
                }
                Err(_) => assert!(!TWO_PAGES[..length].contains("<background")),
            }
        }
    }

    #[test]
    fn mutated_files_never_panic_or_give_a_faulty_item() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut text = TWO_PAGES.to_owned();
            let junk = ["e308 ", "-", "inf ", "<", "\"", "e-320 ", "</layer>", "é"][random.usize(..8)];
            text.insert_str(random.usize(..text.len()), junk);
            let items = read(text.as_bytes()).map(|import| import.contents.items).unwrap_or_default();
            assert!(items.iter().all(|item| item.fault().is_none()));
        }
    }
}
