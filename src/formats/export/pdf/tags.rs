//! Keeps the structure tree of a tagged PDF, which screen readers use, in step with the exported pages.

use lopdf::{Dictionary, Document, Object, ObjectId};
use rustc_hash::FxHashSet;

use super::objects::{Lookup, MAX_DEPTH, dictionary_mut, reference, remove_keys, walk};
use super::source::Source;

/// Deletes the elements whose pages or annotations have been deleted, since they may hold their text.
pub fn prune(pdf: &mut Document, catalog: &Dictionary) {
    if let Some(root) = reference(catalog, "StructTreeRoot")
        && let Ok(mut element) = pdf.get_dictionary(root).cloned()
    {
        Pruner { pdf, seen: FxHashSet::default() }.prune_element(&mut element, None, 0);
        pdf.set_object(root, element);
    }
}

/// Removes the entries that lead from a source's content into its structure tree, when that is left out.
pub fn detach(pdf: &mut Document, source: &Source) {
    for (_, object) in pdf.objects.range_mut(source.objects.clone()) {
        walk(object, &mut |part| {
            if let Some(dictionary) = dictionary_mut(part) {
                remove_keys(dictionary, &["StructParent", "StructParents"]);
            }
        });
    }
}

struct Pruner<'a> {
    pdf: &'a mut Document,
    seen: FxHashSet<ObjectId>,
}

impl Pruner<'_> {
    /// Prunes the kids of an element that is on `page` unless it names another. Returns whether it stays.
    fn prune_element(&mut self, element: &mut Dictionary, page: Option<ObjectId>, depth: usize) -> bool {
        let page = reference(element, "Pg").or(page);
        let mut kids = match self.pdf.entry(element, "K") {
            Some(Object::Array(kids)) => kids.clone(),
            _ => Vec::from_iter(element.get(b"K").ok().cloned()),
        };
        if kids.is_empty() || depth == MAX_DEPTH {
            return self.exists(page) && self.exists(reference(element, "Obj"));
        }
        kids.retain_mut(|kid| self.prune_kid(kid, page, depth + 1));
        let stays = !kids.is_empty();
        element.set("K", kids);
        stays
    }

    fn prune_kid(&mut self, kid: &mut Object, page: Option<ObjectId>, depth: usize) -> bool {
        match *kid {
            Object::Dictionary(ref mut element) => self.prune_element(element, page, depth),
            Object::Reference(id) if let Ok(element) = self.pdf.get_dictionary(id) => {
                let mut element = element.clone();
                if !self.seen.insert(id) {
                    return true;
                }
                let stays = self.prune_element(&mut element, page, depth);
                if stays {
                    self.pdf.set_object(id, element);
                } else {
                    self.pdf.objects.remove(&id);
                }
                stays
            }
            // Any other kid is the number of a piece of the page's content.
            _ => self.pdf.resolve(kid).is_some() && self.exists(page),
        }
    }

    /// Returns false for an object that has been deleted.
    fn exists(&self, id: Option<ObjectId>) -> bool {
        id.is_none_or(|id| self.pdf.has_object(id))
    }
}
