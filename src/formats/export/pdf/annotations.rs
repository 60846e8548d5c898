//! Carries the annotations of the sources' pages, such as comments, links and form widgets, to the exported
//! pages.

use glam::{DAffine2, DVec2};
use lopdf::{Dictionary, Document, Object, ObjectId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::destinations::{Placement, leads_nowhere};
use super::objects::{Lookup, matrix_array, number_array, rect_array, reference, remove_keys};
use crate::formats::warnings::Warnings;
use crate::geometry::Rect;

/// The annotations that have been placed. The document keeps the old ones until `finish`, since a page may
/// be exported twice.
#[derive(Default)]
pub struct Annotations {
    placed: FxHashMap<ObjectId, Dictionary>,
    /// The widgets that are copies, and so are not in the form yet.
    copied_widgets: Vec<ObjectId>,
}

impl Annotations {
    /// Places the annotations of a source's page on the page `exported`, and returns references to them.
    pub fn place(
        &mut self,
        pdf: &mut Document,
        placement: &Placement,
        exported: ObjectId,
        warnings: &mut Warnings,
    ) -> lopdf::Result<Vec<Object>> {
        let mut kept = Vec::new();
        let mut new_ids = FxHashMap::default();
        for entry in pdf.array(pdf.get_dictionary(placement.page)?, "Annots").to_vec() {
            let Some(Object::Dictionary(annotation)) = pdf.resolve(&entry) else { continue };
            let mut annotation = annotation.clone();
            if leads_nowhere(pdf, &annotation) {
                if pdf.has_name(&annotation, "Subtype", "Link") {
                    warnings.add("left out a link to a page that is not in the export");
                    continue;
                }
                remove_keys(&mut annotation, &["A", "Dest"]);
            }
            let id = match entry {
                Object::Reference(old) if self.placed.contains_key(&old) => {
                    let copy = pdf.new_object_id();
                    new_ids.insert(old, copy);
                    remove_keys(&mut annotation, &["StructParent"]);
                    if pdf.has_name(&annotation, "Subtype", "Widget") {
                        self.copied_widgets.push(copy);
                    }
                    copy
                }
                Object::Reference(old) => old,
                _ => pdf.new_object_id(),
            };
            kept.push((id, annotation));
        }

        let references = kept.iter().map(|&(id, _)| id.into()).collect();
        for (id, mut annotation) in kept {
            // A copy has its own pop-up window and replies.
            for key in ["Popup", "Parent", "IRT"] {
                if let Some(&copy) = reference(&annotation, key).and_then(|old| new_ids.get(&old)) {
                    annotation.set(key, copy);
                }
            }
            annotation.set("P", exported);
            if placement.transform != DAffine2::IDENTITY {
                transform_annotation(pdf, &mut annotation, placement.transform);
            }
            self.placed.insert(id, annotation);
        }
        Ok(references)
    }

    /// Stores the annotations that were placed, and deletes the others of `pages`. Returns the widgets that
    /// are copies.
    pub fn finish(self, pdf: &mut Document, pages: impl Iterator<Item = ObjectId>) -> Vec<ObjectId> {
        let pages = pages.filter_map(|page| pdf.get_dictionary(page).ok());
        let old =
            pages.flat_map(|page| pdf.array(page, "Annots")).filter_map(|entry| entry.as_reference().ok());
        for id in FxHashSet::from_iter(old) {
            if pdf.get_dictionary(id).is_ok() {
                pdf.objects.remove(&id);
            }
        }
        pdf.objects.extend(self.placed.into_iter().map(|(id, annotation)| (id, annotation.into())));
        self.copied_widgets
    }
}

fn transform_annotation(pdf: &mut Document, annotation: &mut Dictionary, transform: DAffine2) {
    let moved = |coordinates: &[Object]| {
        let coordinates = pdf.numbers(coordinates);
        let points = coordinates.as_chunks().0.iter().map(|&point| DVec2::from_array(point));
        number_array(points.flat_map(|point| transform.transform_point2(point).to_array()))
    };
    for key in ["QuadPoints", "Vertices", "L", "CL"] {
        if annotation.has(key.as_bytes()) {
            annotation.set(key, moved(pdf.array(annotation, key)));
        }
    }
    if annotation.has(b"InkList") {
        let strokes = pdf.array(annotation, "InkList").iter();
        let strokes = strokes.filter_map(|stroke| Some(moved(pdf.resolve(stroke)?.as_array().ok()?)));
        annotation.set("InkList", Vec::from_iter(strokes));
    }
    let Some(rect) = pdf.rect(annotation, "Rect") else { return };
    annotation.set("Rect", rect_array(rect.transformed(transform)));

    // An annotation has up to three appearances, and each may have several states.
    let Some(mut appearances) = pdf.dictionary(annotation, "AP").cloned() else { return };
    for (_, appearance) in appearances.iter_mut() {
        if let Some(Object::Dictionary(states)) = pdf.resolve(appearance) {
            let mut states = states.clone();
            for (_, state) in states.iter_mut() {
                transform_appearance(pdf, state, rect, transform);
            }
            *appearance = states.into();
        } else {
            transform_appearance(pdf, appearance, rect, transform);
        }
    }
    annotation.set("AP", appearances);
}

/// Replaces an appearance that filled `rect` with a copy that is moved by `transform`. A reader fits an
/// appearance to its rectangle, but does not rotate it.
fn transform_appearance(pdf: &mut Document, appearance: &mut Object, rect: Rect, transform: DAffine2) {
    let Some(Object::Stream(form)) = pdf.resolve(appearance) else { return };
    let Some(bounding_box) = pdf.rect(&form.dict, "BBox") else { return };
    let matrix = pdf.numbers(pdf.array(&form.dict, "Matrix"));
    let matrix = matrix.first_chunk().map_or(DAffine2::IDENTITY, DAffine2::from_cols_array);
    let drawn = bounding_box.transformed(matrix);
    let fit = DAffine2::from_scale_angle_translation(rect.size() / drawn.size(), 0.0, rect.min)
        * DAffine2::from_translation(-drawn.min);
    if fit.is_finite() {
        let mut form = form.clone();
        form.dict.set("Matrix", matrix_array(transform * fit * matrix));
        *appearance = pdf.add_object(form).into();
    }
}
