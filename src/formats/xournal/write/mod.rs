//! A scene as a `.xopp` file: gzipped XML or, if pages have backgrounds to carry, a zip.

mod drawing;
mod sheets;

use std::io::{BufWriter, Write};

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;
use glam::DVec2;
use quick_xml::escape::escape;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::names::RULINGS;
use crate::formats::outgoing::look_of;
use crate::formats::vocabulary::name;
use crate::formats::warnings::Warnings;
use crate::geometry::Rect;
use crate::ink::rounded;
use crate::jobs::Progress;
use crate::media::pdf::UNITS_PER_POINT;
use crate::media::{Asset, Format};
use crate::model::{Color, Figure, Id, Item, Page, Scene};
use drawing::{Drawing, is_png, photograph};
use sheets::Sheet;

/// An item that passes the edge of its page by less than this loses nothing that matters.
const OVERHANG: f64 = 8.0;

/// Answers what could not be kept.
pub fn write(out: &mut impl Write, scene: &Scene, progress: &Progress) -> Result<Vec<String>> {
    let mut warnings = Warnings::default();
    let sheets = Sheet::all_of(scene, &mut warnings);
    let mut writer = Writer { scene, progress, warnings, pdf: None, attachments: Vec::new() };
    if sheets.iter().all(|sheet| sheet.page.asset.is_none()) {
        let mut gzip = GzEncoder::new(out, Compression::fast());
        writer.document(&mut gzip, &sheets)?;
        gzip.finish()?;
    } else {
        let (mut zip, options) = (ZipWriter::new_stream(out), SimpleFileOptions::default());
        for (name, text) in
            [("mimetype", "application/xournal++"), ("META-INF/version", "current=4\nmin=4\n")]
        {
            zip.start_file(name, options)?;
            zip.write_all(text.as_bytes())?;
        }
        zip.start_file("content.xml", options)?;
        writer.document(&mut zip, &sheets)?;
        for (name, asset) in &writer.attachments {
            zip.start_file(name, options)?;
            zip.write_all(&asset.bytes()?)?;
        }
        zip.finish()?;
    }
    Ok(writer.warnings.into_lines())
}

struct Writer<'a> {
    scene: &'a Scene,
    progress: &'a Progress,
    warnings: Warnings,
    /// A document can have only one.
    pdf: Option<Asset>,
    attachments: Vec<(String, Asset)>,
}

impl Writer<'_> {
    fn document(&mut self, out: &mut dyn Write, sheets: &[Sheet]) -> Result<()> {
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        let (total, mut done) = (sheets.iter().map(|sheet| sheet.items.len()).sum(), 0);
        let layers = self.scene.layers();
        writeln!(
            out,
            "<?xml version=\"1.0\" standalone=\"no\"?>\n<xournal creator=\"Inkfield\" fileversion=\"4\">"
        )?;
        for Sheet { page, from_board, items } in sheets {
            self.progress.checkpoint(done, total)?;
            writeln!(out, r#"<page width="{}" height="{}">"#, points(page.size.x), points(page.size.y))?;
            writeln!(out, "<background {}/>", self.background(page)?)?;
            let mut items = items.iter().peekable();
            for (rank, layer) in layers.all().iter().enumerate() {
                writeln!(out, r#"<layer name="{}">"#, escaped(&layer.name))?;
                while let Some(item) = items.next_if(|item| layers.rank(item.layer) == rank) {
                    self.progress.checkpoint(done, total)?;
                    let (look, item) = (look_of(self.scene, item), item.transformed(*from_board));
                    if !Rect::at(DVec2::ZERO, page.size).inflated(OVERHANG).encloses(item.bounds) {
                        self.warnings.add("left an item partly off its page, where it does not show");
                    }
                    Drawing { out, look, warnings: &mut self.warnings }.item(&item)?;
                    done += 1;
                }
                writeln!(out, "</layer>")?;
            }
            writeln!(out, "</page>")?;
        }
        writeln!(out, "</xournal>")?;
        Ok(out.flush()?)
    }

    /// The attributes of its tag.
    fn background(&mut self, page: &Page) -> Result<String> {
        let Some(asset) = &page.asset else {
            let style = name(&RULINGS, page.ruling).unwrap_or_default();
            let is_usual = page.spacing == page.ruling.default_spacing();
            let config =
                if is_usual { String::new() } else { format!(r#" config="r1={}""#, points(page.spacing)) };
            return Ok(format!(r#"type="solid" color="{}" style="{style}"{config}"#, spelled(page.color)));
        };
        if asset.format() == Format::Pdf && self.pdf.as_ref().is_none_or(|pdf| pdf == asset) {
            let is_first = self.pdf.replace(asset.clone()).is_none();
            let file = if is_first { self.attach(asset.clone(), "pdf") } else { String::new() };
            return Ok(format!(r#"type="pdf"{file} pageno="{}""#, page.asset_page + 1));
        }
        let png = if is_png(asset) {
            asset.clone()
        } else {
            self.warnings.add("made a page's background a PNG");
            photograph(&Item::new(Id(0), DVec2::ZERO, Figure::Page(page.clone())))?
        };
        Ok(format!(r#"type="pixmap"{}"#, self.attach(png, "png")))
    }

    /// Answers the attributes that name it.
    fn attach(&mut self, asset: Asset, extension: &str) -> String {
        let name = format!("attachments/{:032x}.{extension}", asset.hash());
        let attributes = format!(r#" domain="attach" filename="{name}""#);
        if self.attachments.iter().all(|(_, known)| *known != asset) {
            self.attachments.push((name, asset));
        }
        attributes
    }
}

/// A length on the board, in points.
fn points(length: f64) -> f64 {
    rounded(length / UNITS_PER_POINT, 4)
}

fn spelled(color: Color) -> String {
    format!("{}ff", color.opaque())
}

/// Less the control characters that XML cannot hold.
fn escaped(text: &str) -> String {
    escape(text.replace(|letter: char| letter < ' ' && !matches!(letter, '\n' | '\t'), "")).into()
}
