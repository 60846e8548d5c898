//! Writes a scene as a `.xopp` file: gzipped XML, or a zip if any page has a PDF or an image as its
//! background.

mod drawing;
mod pages;
mod text;
mod values;

use std::io::{BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use glam::DVec2;
use indexmap::IndexMap;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::names::RULINGS;
use crate::formats::conversions::name_of;
use crate::formats::error::ExportError;
use crate::formats::warnings::Warnings;
use crate::formats::writing::{appearance_of, xml_text};
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::media::{Asset, Format};
use crate::model::{Figure, Id, Item, Page, Scene};
use drawing::{ItemWriter, is_png, rasterize};
use pages::OutputPage;
use values::{hex_color, to_points};

/// An item may overhang its page by this much without a warning.
const MAX_OVERHANG: f64 = 8.0;

/// Writes the visible items, and returns warnings about what could not be kept.
pub fn write(out: &mut impl Write, scene: &Scene, progress: &Progress) -> Result<Vec<String>, ExportError> {
    let mut warnings = Warnings::default();
    let pages = OutputPage::for_scene(scene, &mut warnings);
    let mut writer = Writer { scene, progress, warnings, pdf: None, attachments: IndexMap::new() };
    if pages.iter().all(|output| output.page.asset.is_none()) {
        let mut gzip = GzEncoder::new(out, Compression::fast());
        writer.document(&mut gzip, &pages)?;
        gzip.finish()?;
    } else {
        let mut zip = ZipWriter::new_stream(out);
        let options = SimpleFileOptions::default();
        // Xournal++ 1.2 refuses a zip whose type does not end in a line break.
        for (name, text) in
            [("mimetype", "application/xournal++\n"), ("META-INF/version", "current=4\nmin=4\n")]
        {
            zip.start_file(name, options)?;
            zip.write_all(text.as_bytes())?;
        }
        zip.start_file("content.xml", options)?;
        writer.document(&mut zip, &pages)?;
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
    /// The PDF that pages use as their background. A document can have only one.
    pdf: Option<Asset>,
    /// The archive's PDF and images, by their names.
    attachments: IndexMap<String, Asset>,
}

impl Writer<'_> {
    fn document(&mut self, out: &mut dyn Write, pages: &[OutputPage]) -> Result<(), ExportError> {
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        let total = pages.iter().map(|output| output.items.len()).sum();
        let mut done = 0;
        let layers = self.scene.layers();
        writeln!(
            out,
            "<?xml version=\"1.0\" standalone=\"no\"?>\n<xournal creator=\"Inkfield\" fileversion=\"4\">"
        )?;
        for OutputPage { page, from_board, items } in pages {
            self.progress.checkpoint(done, total)?;
            writeln!(
                out,
                r#"<page width="{}" height="{}">"#,
                to_points(page.size.x),
                to_points(page.size.y)
            )?;
            writeln!(out, "<background {}/>", self.background(page)?)?;
            let mut items = items.iter().peekable();
            for (rank, layer) in layers.all().iter().enumerate() {
                writeln!(out, r#"<layer name="{}">"#, xml_text(&layer.name))?;
                while let Some(item) = items.next_if(|item| layers.rank(item.layer) == rank) {
                    self.progress.checkpoint(done, total)?;
                    let appearance = appearance_of(self.scene, item);
                    let item = item.transformed(*from_board);
                    if !Rect::at(DVec2::ZERO, page.size).inflated(MAX_OVERHANG).encloses(item.bounds) {
                        self.warnings.add("left an item partly off its page, where it does not show");
                    }
                    ItemWriter { out, appearance, warnings: &mut self.warnings }.write(&item)?;
                    done += 1;
                }
                writeln!(out, "</layer>")?;
            }
            writeln!(out, "</page>")?;
        }
        writeln!(out, "</xournal>")?;
        Ok(out.flush()?)
    }

    /// Returns the attributes of a page's `background` tag.
    fn background(&mut self, page: &Page) -> Result<String, ExportError> {
        let Some(asset) = &page.asset else {
            let style = name_of(&RULINGS, page.ruling).unwrap_or_default();
            let is_default = page.spacing == page.ruling.default_spacing();
            let config = if is_default {
                String::new()
            } else {
                format!(r#" config="r1={}""#, to_points(page.spacing))
            };
            return Ok(format!(r#"type="solid" color="{}" style="{style}"{config}"#, hex_color(page.color)));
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
            rasterize(&Item::new(Id(0), DVec2::ZERO, Figure::Page(page.clone())))?
        };
        Ok(format!(r#"type="pixmap"{}"#, self.attach(png, "png")))
    }

    /// Adds an asset to the archive, and returns the attributes that name it.
    fn attach(&mut self, asset: Asset, extension: &str) -> String {
        let name = format!("attachments/{:032x}.{extension}", asset.hash());
        let attributes = format!(r#" domain="attach" filename="{name}""#);
        self.attachments.insert(name, asset);
        attributes
    }
}
