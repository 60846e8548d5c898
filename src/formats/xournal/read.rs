//! Walks a document's XML as a stream, so that a million strokes need no more memory than they fill.

use std::io::{self, BufRead};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::attachments::Attachments;
use super::background::Backgrounds;
use super::element::Element;
use super::tag::Tag;
use crate::formats::Import;
use crate::formats::builder::ImportBuilder;
use crate::formats::source::{is_past_limit, past_limit};
use crate::jobs::Progress;
use crate::media::pdf::UNITS_PER_POINT;
use crate::model::{Item, Layer, Layers, Page};

/// Real documents nest five deep.
const DEEPEST: usize = 128;
/// The depth of what lies on a layer, with the root at 1.
const ITEM_DEPTH: usize = 4;
/// In points.
const LARGEST_PAGE: f64 = 1e9;

/// `path` is where the document is, for finding the files that it names.
pub fn read(text: impl BufRead, path: &Path, progress: &Progress) -> Result<Import> {
    let mut xml = quick_xml::Reader::from_reader(text);
    xml.config_mut().expand_empty_elements = true;
    xml.config_mut().allow_dangling_amp = true;
    let mut reader = Reader {
        builder: ImportBuilder::new(),
        attachments: Attachments::of(path, progress),
        backgrounds: Backgrounds::default(),
        layers_on_page: 0,
        depth: 0,
        open: None,
        body: String::new(),
    };
    if let Err(error) = reader.run(&mut xml) {
        if reader.builder.pages.is_empty() || error.downcast_ref().is_some_and(is_past_limit) {
            return Err(error);
        }
        reader.builder.warnings.add(format!("kept only what came before the damage: {error:.200}"));
    }
    ensure!(!reader.builder.pages.is_empty(), "it is a Xournal++ file with no page");
    Ok(reader.builder.finish("xournal"))
}

struct Reader<'a> {
    builder: ImportBuilder,
    attachments: Attachments<'a>,
    backgrounds: Backgrounds,
    /// So far. The nth layer of every page is the board's nth.
    layers_on_page: usize,
    depth: usize,
    /// The element whose body is being read, and its depth.
    open: Option<(Element, usize)>,
    body: String,
}

impl Reader<'_> {
    fn run(&mut self, xml: &mut quick_xml::Reader<impl BufRead>) -> Result<()> {
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            let is_in_body = self.open.as_ref().is_some_and(|(_, depth)| *depth == self.depth);
            match xml.read_event_into(&mut buffer).map_err(plainly)? {
                Event::Start(start) => self.begin(&start)?,
                Event::Text(text) if is_in_body => self.body.push_str(&text),
                Event::CData(text) if is_in_body => self.body.push_str(&text),
                Event::GeneralRef(reference) if is_in_body => self.body.push(character(&reference)),
                Event::End(_) if self.depth == 1 => return Ok(()),
                Event::End(_) => self.end(),
                Event::Eof => bail!("it is cut short"),
                _ => {}
            }
        }
    }

    fn begin(&mut self, start: &BytesStart) -> Result<()> {
        let (name, tag) = (start.name().0, Tag::of(start));
        self.depth += 1;
        ensure!(
            self.depth > 1 || matches!(name, "xournal" | "MrWriter"),
            "it is XML, but not a Xournal++ file"
        );
        ensure!(self.depth <= DEEPEST, past_limit(format!("its XML is nested more than {DEEPEST} deep")));
        match (name, &mut self.open) {
            ("attachment", Some((Element::Image { attachment, .. }, _))) => {
                *attachment = Some(tag.text("path"))
            }
            (_, Some(_)) => {}
            ("page", _) => self.begin_page(&tag)?,
            ("background", _) => self.backgrounds.apply(&tag, &mut self.attachments, &mut self.builder),
            ("layer", _) => self.begin_layer(tag.text("name")),
            _ => {
                self.body.clear();
                self.open = Element::begun_by(name, &tag, &mut self.builder.warnings)
                    .map(|element| (element, self.depth));
                if self.open.is_none() && self.depth == ITEM_DEPTH && self.layers_on_page > 0 {
                    self.builder.warnings.add(format!("skipped a <{name:.40}>, which is not supported"));
                }
            }
        }
        Ok(())
    }

    fn begin_page(&mut self, tag: &Tag) -> io::Result<()> {
        let stated = tag
            .point("width", "height")
            .filter(|size| size.min_element() > 0.0 && size.max_element() < LARGEST_PAGE);
        if stated.is_none() {
            self.builder.warnings.add("made a page with no size A4");
        }
        self.layers_on_page = 0;
        self.builder.add_page(Page {
            size: stated.map_or(Page::A4, |size| size * UNITS_PER_POINT),
            ..Page::default()
        })
    }

    fn begin_layer(&mut self, name: String) {
        if self.layers_on_page == Layers::MAX {
            return self.builder.warnings.add(format!("merged a layer past the {}th", Layers::MAX));
        }
        self.layers_on_page += 1;
        if self.layers_on_page > self.builder.layers.len() {
            self.builder
                .layers
                .push(Layer::new(self.builder.ids.next(), format!("Layer {}", self.layers_on_page)));
        }
        if !name.is_empty() {
            self.builder.layers[self.layers_on_page - 1].name = name;
        }
    }

    fn end(&mut self) {
        if let Some((element, _)) = self.open.take_if(|(_, depth)| *depth == self.depth) {
            let page = self.builder.pages.last().map(|(corner, _)| *corner).unwrap_or_default();
            let layer = self.builder.layers[self.layers_on_page.saturating_sub(1)].id;
            let description = element.description();
            match element.into_item(&self.body, page, &mut self.attachments, &mut self.builder) {
                Ok(item) => self.builder.add(Item { layer, ..item }),
                Err(fault) => self.builder.warnings.add(format!("skipped {description} with {fault}")),
            }
        }
        self.depth -= 1;
    }
}

/// Entities that a document defines for itself are never expanded.
fn character(reference: &BytesRef) -> char {
    let named = || resolve_predefined_entity(reference)?.chars().next();
    reference.resolve_char_ref().ok().flatten().or_else(named).unwrap_or(char::REPLACEMENT_CHARACTER)
}

fn plainly(error: quick_xml::Error) -> anyhow::Error {
    match error {
        quick_xml::Error::Io(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => {
            io::Error::new(cause.kind(), cause.to_string()).into()
        }
        // Every error of syntax is some construct left unclosed at the end of the input.
        quick_xml::Error::Io(_) | quick_xml::Error::Syntax(_) => anyhow::anyhow!("it is cut short"),
        _ => anyhow::anyhow!("its XML is not valid: {error}"),
    }
}
