//! Builds one page of the exported PDF from its originals and its page of the overlay.

use glam::{DAffine2, DVec2, dvec2};
use lopdf::{Dictionary, Document, Object, ObjectId, Stream};

use super::content;
use super::destinations::Placement;
use super::objects::{Lookup, rect_array, remove_keys};
use super::sheet::Sheet;
use crate::formats::error::PdfCopyError;
use crate::media::pdf::UNITS_PER_POINT;

/// The pages that make up one sheet.
pub struct PageLayout {
    /// The originals, and then the page of the overlay.
    pub layers: Vec<Placement>,
    /// The index of the layer whose dictionary and coordinates the exported page takes over.
    base: usize,
    /// Maps the sheet's canvas to the coordinates of the exported page.
    pub from_canvas: DAffine2,
}

impl PageLayout {
    /// Lays out a sheet, given the objects of its originals and of its overlay.
    pub fn new(
        pdf: &Document,
        sheet: &Sheet,
        originals: &[ObjectId],
        overlay: ObjectId,
    ) -> Result<Self, PdfCopyError> {
        let media_box =
            pdf.rect(pdf.get_dictionary(overlay)?, "MediaBox").ok_or(PdfCopyError::MissingPage)?;
        let overlay_to_canvas = DAffine2::from_scale(dvec2(UNITS_PER_POINT, -UNITS_PER_POINT))
            * DAffine2::from_translation(DVec2::NEG_Y * media_box.max.y);
        // Each transform leads to the canvas at first, and then on to the base page.
        let mut layers = Vec::new();
        for (&page, original) in originals.iter().zip(&sheet.originals) {
            layers.push(Placement {
                page,
                crop_box: original.geometry.crop_box(),
                transform: original.to_canvas,
            });
        }
        layers.push(Placement { page: overlay, crop_box: media_box, transform: overlay_to_canvas });

        let base = if sheet.rotation_in_place.is_some() { 0 } else { layers.len() - 1 };
        let from_canvas = layers[base].transform.inverse();
        for (index, layer) in layers.iter_mut().enumerate() {
            layer.transform = if index == base { DAffine2::IDENTITY } else { from_canvas * layer.transform };
        }
        Ok(Self { layers, base, from_canvas })
    }

    pub fn base_page(&self) -> ObjectId {
        self.layers[self.base].page
    }

    /// Returns the dictionary of the exported page, without its annotations and its parent.
    pub fn build(&self, pdf: &mut Document, sheet: &Sheet) -> lopdf::Result<Dictionary> {
        let mut page = pdf.get_dictionary(self.base_page())?.clone();
        page.set("Type", "Page");
        remove_keys(&mut page, &["Annots"]);
        match sheet.rotation_in_place {
            Some(rotation) => self.mark_original(pdf, &mut page, sheet, rotation)?,
            None if self.base > 0 => {
                let originals = draw_pages(pdf, &mut page, &self.layers[..self.base])?;
                surround(pdf, &mut page, [originals, String::new()]);
            }
            None => {}
        }
        Ok(page)
    }

    /// Rotates and enlarges an original, and draws the overlay on it. An untouched page keeps its content
    /// as it is.
    fn mark_original(
        &self,
        pdf: &mut Document,
        page: &mut Dictionary,
        sheet: &Sheet,
        rotation: i64,
    ) -> lopdf::Result<()> {
        let is_resized = !sheet.coincides_with(&sheet.originals[0]);
        page.set("Rotate", rotation);
        if is_resized || pdf.rect(page, "MediaBox").is_none() {
            remove_keys(page, &["CropBox", "BleedBox", "TrimBox", "ArtBox"]);
            page.set("MediaBox", rect_array(sheet.canvas().transformed(self.from_canvas)));
        }
        if is_resized || sheet.has_marks() {
            // Content that cannot be decoded here is most likely well formed.
            let own = content::decode_all(pdf, &content::streams_of(pdf, page)).unwrap_or_default();
            // What the original's crop box hid must not show in the new margin.
            let [before, after] = content::isolate(&own, is_resized.then_some(self.layers[0].crop_box));
            let overlay = draw_pages(pdf, page, &self.layers[1..])?;
            surround(pdf, page, [before, after + &overlay]);
            remove_keys(page, &["Thumb"]);
        }
        Ok(())
    }
}

/// Adds other pages to the resources of `page`, and returns the operators that draw them.
fn draw_pages(pdf: &mut Document, page: &mut Dictionary, others: &[Placement]) -> lopdf::Result<String> {
    let mut resources = pdf.dictionary(page, "Resources").cloned().unwrap_or_default();
    let mut forms = pdf.dictionary(&resources, "XObject").cloned().unwrap_or_default();
    let mut operators = String::new();
    let mut names = (1..).map(|number| format!("Inkfield{number}"));
    for other in others {
        let form =
            content::page_as_form(pdf, pdf.get_dictionary(other.page)?, other.crop_box, other.transform)?;
        let name = names.find(|name| !forms.has(name.as_bytes())).expect("the names never run out");
        operators += &format!("/{name} Do\n");
        forms.set(name, pdf.add_object(form));
    }
    resources.set("XObject", forms);
    page.set("Resources", resources);
    Ok(operators)
}

/// Puts operators before and after the content of a page.
fn surround(pdf: &mut Document, page: &mut Dictionary, operators: [String; 2]) {
    let [before, after] = operators.map(|text| {
        (!text.is_empty()).then(|| pdf.add_object(Stream::new(Dictionary::new(), text.into_bytes())).into())
    });
    let streams: Vec<Object> =
        before.into_iter().chain(content::streams_of(pdf, page)).chain(after).collect();
    page.set("Contents", streams);
}
