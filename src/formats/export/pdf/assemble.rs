//! Joins the originals and the overlay into one document.

use indexmap::IndexMap;
use lopdf::xref::XrefType;
use lopdf::{Dictionary, Document, Object, ObjectId, dictionary};
use rustc_hash::FxHashSet;

use super::annotations::Annotations;
use super::catalog::{self, Pages};
use super::destinations::{self, NamedDestinations, Targets};
use super::objects::{move_reachable, remove_keys, set_or_remove};
use super::page::PageLayout;
use super::sheet::{Original, Sheet};
use super::source::{PageOrigin, Source};
use super::{ink, resources, tags};
use crate::formats::error::PdfCopyError;
use crate::formats::warnings::{ONLY_PAGES_COPIED, Warnings};
use crate::jobs::Progress;
use crate::media::Asset;
use crate::media::pdf::{EditablePdf, document};
use crate::model::Scene;

pub fn assemble(
    overlay: &[u8],
    sheets: &[Sheet],
    scene: &Scene,
    warnings: &mut Warnings,
    progress: &Progress,
) -> Result<Document, PdfCopyError> {
    let mut assembly = Assembly::load(overlay, sheets, warnings)?;
    let layouts = assembly.lay_out(sheets)?;
    let destinations = assembly.prepare_sources(&layouts, warnings);
    let pages = assembly.build_pages(sheets, &layouts, destinations, scene, warnings, progress)?;
    assembly.finish(pages, warnings)
}

struct Assembly<'a> {
    pdf: Document,
    /// The original PDFs in the order in which they first appear, each with its number of exported pages.
    assets: IndexMap<u128, (&'a Asset, usize)>,
    /// A source for each of `assets`, and then the overlay.
    sources: Vec<Source>,
    /// The index of the source with the most exported pages, whose title, settings and tags are kept.
    main: usize,
    /// Whether every page of every source is exported.
    has_all: bool,
}

impl<'a> Assembly<'a> {
    fn load(overlay: &[u8], sheets: &[Sheet<'a>], warnings: &mut Warnings) -> Result<Self, PdfCopyError> {
        let mut assets = IndexMap::new();
        for original in sheets.iter().flat_map(|sheet| &sheet.originals) {
            assets.entry(original.asset.hash()).or_insert((original.asset, 0)).1 += 1;
        }
        let main = (0..assets.len()).rev().max_by_key(|&index| assets[index].1).unwrap_or(0);

        let mut pdf = Document::with_version("1.4");
        let mut sources = Vec::new();
        for (asset, _) in assets.values() {
            let original = EditablePdf::load(&*document(asset)?)?;
            if !original.is_complete {
                warnings.add(ONLY_PAGES_COPIED);
            }
            sources.push(Source::load(&mut pdf, original.document, original.pages)?);
        }
        let overlay = Document::load_mem(overlay)?;
        let pages: Vec<ObjectId> = overlay.page_iter().collect();
        if pages.len() != sheets.len() {
            return Err(PdfCopyError::MissingPage);
        }
        sources.push(Source::load(&mut pdf, overlay, pages)?);
        Ok(Self { pdf, assets, sources, main, has_all: true })
    }

    /// Returns where each of a sheet's originals comes from.
    fn origins(&self, sheet: &Sheet) -> Vec<PageOrigin> {
        let origin = |original: &Original| {
            let source = self.assets.get_index_of(&original.asset.hash())?;
            Some(PageOrigin { source, index: original.index })
        };
        sheet.originals.iter().filter_map(origin).collect()
    }

    /// Returns the id and the layout of each exported page. A page keeps its id the first time that it is
    /// the base of one, so that whatever refers to it still does.
    fn lay_out(&mut self, sheets: &[Sheet]) -> Result<Vec<(ObjectId, PageLayout)>, PdfCopyError> {
        let mut layouts = Vec::new();
        let mut taken = FxHashSet::default();
        for (sheet, &overlay) in sheets.iter().zip(&self.sources[self.assets.len()].pages) {
            let page = |PageOrigin { source, index }| self.sources[source].pages[index];
            let originals: Vec<ObjectId> = self.origins(sheet).into_iter().map(page).collect();
            let layout = PageLayout::new(&self.pdf, sheet, &originals, overlay)?;
            let base = layout.base_page();
            layouts.push((if taken.insert(base) { base } else { self.pdf.new_object_id() }, layout));
        }
        Ok(layouts)
    }

    /// Updates the links of each source, and cuts what it shares with its omitted pages.
    fn prepare_sources(
        &mut self,
        layouts: &[(ObjectId, PageLayout)],
        warnings: &mut Warnings,
    ) -> NamedDestinations {
        let mut targets = Targets::default();
        for (id, layout) in layouts {
            for layer in &layout.layers {
                targets.entry(layer.page).or_insert((*id, *layer));
            }
        }
        let mut named = NamedDestinations::default();
        for (index, source) in self.sources.iter_mut().enumerate() {
            named.merge(destinations::retarget(&mut self.pdf, source, &targets));
            let omitted: FxHashSet<&ObjectId> =
                source.pages.iter().filter(|page| !targets.contains_key(page)).collect();
            if !omitted.is_empty() {
                self.has_all = false;
                resources::prune(&mut self.pdf, source, |id| omitted.contains(&id));
            }
            if index != self.main {
                tags::detach(&mut self.pdf, source);
                if source.catalog.has(b"StructTreeRoot") {
                    warnings.add("kept the tags for screen readers only of the PDF with the most pages");
                }
            }
        }
        named
    }

    /// Replaces the pages of the sources with the exported ones.
    fn build_pages(
        &mut self,
        sheets: &[Sheet],
        layouts: &[(ObjectId, PageLayout)],
        destinations: NamedDestinations,
        scene: &Scene,
        warnings: &mut Warnings,
        progress: &Progress,
    ) -> Result<Pages, PdfCopyError> {
        let pdf = &mut self.pdf;
        let tree = pdf.new_object_id();
        let mut annotations = Annotations::default();
        let mut pages = Vec::new();
        for (sheet, &(id, ref layout)) in sheets.iter().zip(layouts) {
            progress.checkpoint(1, 1).map_err(|error| PdfCopyError::Media(error.into()))?;
            let mut page = layout.build(pdf, sheet)?;
            page.set("Parent", tree);
            if id != layout.base_page() {
                remove_keys(&mut page, &["StructParents", "B"]);
            } else if !self.has_all {
                remove_keys(&mut page, &["B"]);
            }
            let mut references = Vec::new();
            for layer in &layout.layers {
                references.extend(annotations.place(pdf, layer, id, warnings)?);
            }
            for stroke in &sheet.ink {
                let to_page = layout.from_canvas * sheet.framing.view.compose(stroke.placement);
                if let Some(mut annotation) = ink::annotation(pdf, stroke, to_page, scene) {
                    annotation.set("P", id);
                    references.push(pdf.add_object(annotation).into());
                }
            }
            set_or_remove(&mut page, "Annots", Some(references).filter(|references| !references.is_empty()));
            pages.push((id, Object::Dictionary(page)));
        }

        let old_pages = || self.sources.iter().flat_map(|source| source.pages.iter().copied());
        let copied_widgets = annotations.finish(pdf, old_pages());
        for page in old_pages() {
            pdf.objects.remove(&page);
        }
        let kids: Vec<Object> = pages.iter().map(|&(id, _)| id.into()).collect();
        pdf.set_object(tree, dictionary! { "Type" => "Pages", "Count" => kids.len() as i64, "Kids" => kids });
        pdf.objects.extend(pages);

        let only_origin = |sheet| <[_; 1]>::try_from(self.origins(sheet)).ok().map(|[origin]| origin);
        let origins = sheets.iter().map(only_origin).collect();
        Ok(Pages { tree, origins, destinations, copied_widgets, has_all: self.has_all })
    }

    /// Returns a document of only those objects that are still in use.
    fn finish(mut self, pages: Pages, warnings: &mut Warnings) -> Result<Document, PdfCopyError> {
        let main = &self.sources[self.main];
        let catalog = catalog::build(&mut self.pdf, &self.sources, main, pages, warnings);
        let kept = main.trailer.iter().filter(|(key, _)| matches!(&key[..], b"Info" | b"ID"));
        let mut trailer: Dictionary = kept.map(|(key, value)| (key.clone(), value.clone())).collect();
        trailer.set("Root", self.pdf.add_object(catalog));

        let mut trailer = Object::Dictionary(trailer);
        let mut result = Document::with_version(self.pdf.version);
        move_reachable(self.pdf.objects, &mut [&mut trailer], &mut result);
        result.trailer = trailer.as_dict()?.clone();
        result.reference_table.cross_reference_type = XrefType::CrossReferenceTable;
        Ok(result)
    }
}
