//! Loads an original PDF, or the overlay, into the document that is being assembled.

use std::ops::RangeInclusive;

use lopdf::{Dictionary, Document, Object, ObjectId};

use super::objects::{Lookup, MAX_DEPTH, move_reachable, reference};
use crate::formats::error::PdfCopyError;

/// The entries that a page takes from its ancestors in the page tree if it lacks them.
const INHERITED: [&str; 4] = ["Resources", "MediaBox", "CropBox", "Rotate"];

/// The page of a source that an exported page shows. Both numbers count from 0.
#[derive(Clone, Copy)]
pub struct PageOrigin {
    pub source: usize,
    pub index: usize,
}

/// A PDF whose objects have been moved into the document. Its pages inherit nothing, and so can go anywhere.
pub struct Source {
    pub trailer: Dictionary,
    pub catalog: Dictionary,
    pub pages: Vec<ObjectId>,
    /// The ids of all of its objects.
    pub objects: RangeInclusive<ObjectId>,
}

impl Source {
    pub fn load(pdf: &mut Document, file: Document, pages: Vec<ObjectId>) -> Result<Self, PdfCopyError> {
        if file.version > pdf.version {
            pdf.version = file.version;
        }
        let first = (pdf.max_id + 1, 0);
        let mut trailer = Object::Dictionary(file.trailer);
        let mut pages = Object::Array(pages.into_iter().map(Object::from).collect());
        move_reachable(file.objects, &mut [&mut trailer, &mut pages], pdf);

        let trailer = trailer.as_dict()?.clone();
        let catalog = pdf.dictionary(&trailer, "Root").ok_or(PdfCopyError::MissingPage)?.clone();
        // A signature refers to the catalog, through which all of the old document would stay in the file.
        if let Some(root) = reference(&trailer, "Root") {
            pdf.objects.remove(&root);
        }
        let pages = pages.as_array()?.iter().map(Object::as_reference).collect::<Result<Vec<_>, _>>()?;
        for &page in &pages {
            for key in INHERITED {
                inherit(pdf, page, key)?;
            }
        }
        Ok(Self { trailer, catalog, pages, objects: first..=(pdf.max_id, 0) })
    }
}

fn inherit(pdf: &mut Document, page: ObjectId, key: &str) -> lopdf::Result<()> {
    let parent = |&node: &ObjectId| reference(pdf.get_dictionary(node).ok()?, "Parent");
    let has_key =
        |&node: &ObjectId| pdf.get_dictionary(node).is_ok_and(|node| pdf.entry(node, key).is_some());
    let owner = std::iter::successors(Some(page), parent).take(MAX_DEPTH).find(has_key);
    let Some(owner) = owner.filter(|&owner| owner != page) else { return Ok(()) };
    let mut value = pdf.get_dictionary(owner)?.get(key.as_bytes())?.clone();
    // Pages go on sharing one dictionary of resources.
    if matches!(value, Object::Dictionary(_)) {
        value = pdf.add_object(value).into();
        pdf.get_dictionary_mut(owner)?.set(key, value.clone());
    }
    pdf.get_dictionary_mut(page)?.set(key, value);
    Ok(())
}
