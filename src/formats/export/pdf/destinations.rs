//! Points links, outline entries and named destinations at the pages of the exported PDF.
//!
//! Every link is given an explicit destination, so that the names of two PDFs cannot clash.

use glam::{DAffine2, dvec2};
use lopdf::{Dictionary, Document, Object, ObjectId};
use rustc_hash::FxHashMap;

use super::objects::{Lookup, number, remove_keys, walk};
use super::source::Source;
use super::trees::{self, NameMap};
use crate::geometry::Rect;

/// Where a page of a source lies on an exported page.
#[derive(Clone, Copy)]
pub struct Placement {
    pub page: ObjectId,
    /// The part of it that shows, in its own coordinates.
    pub crop_box: Rect,
    /// Maps its coordinates to those of the exported page.
    pub transform: DAffine2,
}

/// For each page of a source that is exported, the first exported page that shows it, and where.
pub type Targets = FxHashMap<ObjectId, (ObjectId, Placement)>;

/// The named destinations, by which other documents and web addresses link to places in this one.
#[derive(Default)]
pub struct NamedDestinations {
    /// Those in the catalog's `Dests`, which is how PDF 1.1 and Skia store them.
    pub in_dictionary: NameMap,
    pub in_tree: NameMap,
}

impl NamedDestinations {
    /// Adds those of `other` whose names are free.
    pub fn merge(&mut self, other: Self) {
        for (own, other) in
            [(&mut self.in_dictionary, other.in_dictionary), (&mut self.in_tree, other.in_tree)]
        {
            for (name, destination) in other {
                own.entry(name).or_insert(destination);
            }
        }
    }
}

/// Updates all of a source's destinations, and sets those to null whose page is not exported. Returns the
/// named destinations that remain.
pub fn retarget(pdf: &mut Document, source: &mut Source, targets: &Targets) -> NamedDestinations {
    let in_dictionary = pdf.dictionary(&source.catalog, "Dests").cloned().unwrap_or_default();
    let in_dictionary = in_dictionary.iter().map(|(name, value)| (name.clone(), value.clone())).collect();
    let in_tree = trees::read_names(pdf, &source.catalog, "Dests");
    let mut resolver = Resolver { pages: &source.pages, targets, named: NamedDestinations::default() };
    resolver.named = NamedDestinations {
        in_dictionary: resolver.resolve_all(pdf, in_dictionary),
        in_tree: resolver.resolve_all(pdf, in_tree),
    };

    // Objects may share a destination, so none is changed until all have been read.
    let mut changed = Vec::new();
    for (&id, object) in pdf.objects.range(source.objects.clone()) {
        if !matches!(object, Object::Stream(_)) {
            let mut copy = object.clone();
            if resolver.update_nested(pdf, &mut copy) {
                changed.push((id, copy));
            }
        }
    }
    if let Ok(action) = source.catalog.get_mut(b"OpenAction") {
        if matches!(pdf.resolve(action), Some(Object::Array(_))) {
            *action = resolver.resolve(pdf, action).unwrap_or(Object::Null);
        }
        resolver.update_nested(pdf, action);
    }
    pdf.objects.extend(changed);
    resolver.named
}

/// Returns whether `retarget` has left a link or an outline entry with no page to go to.
pub fn leads_nowhere(pdf: &Document, link: &Dictionary) -> bool {
    match pdf.dictionary(link, "A") {
        Some(action) => is_broken_action(pdf, action),
        None => link.get(b"Dest").is_ok_and(Object::is_null),
    }
}

pub fn is_broken_action(pdf: &Document, action: &Dictionary) -> bool {
    pdf.has_name(action, "S", "GoTo") && pdf.entry(action, "D").is_none()
}

struct Resolver<'a> {
    pages: &'a [ObjectId],
    targets: &'a Targets,
    named: NamedDestinations,
}

impl Resolver<'_> {
    /// Updates the destinations that are nested in `object`, and returns whether there were any.
    fn update_nested(&self, pdf: &Document, object: &mut Object) -> bool {
        let mut has_any = false;
        walk(object, &mut |part| {
            let Object::Dictionary(owner) = part else { return };
            let key = if pdf.has_name(owner, "S", "GoTo") { "D" } else { "Dest" };
            // A font or an image could have the name "Dest" among a page's resources.
            if let Some(old @ (Object::Array(_) | Object::Name(_) | Object::String(..))) =
                pdf.entry(owner, key)
            {
                let new = self.resolve(pdf, old);
                owner.set(key, new.unwrap_or(Object::Null));
                remove_keys(owner, &["SD"]);
                has_any = true;
            }
        });
        has_any
    }

    fn resolve_all(&self, pdf: &Document, named: NameMap) -> NameMap {
        named.into_iter().filter_map(|(name, old)| Some((name, self.resolve(pdf, &old)?))).collect()
    }

    /// Returns the explicit destination in the exported PDF, if there is one.
    fn resolve(&self, pdf: &Document, destination: &Object) -> Option<Object> {
        let NamedDestinations { in_dictionary, in_tree } = &self.named;
        let parts = match pdf.resolve(destination)? {
            Object::Name(name) => return in_dictionary.get(name).or(in_tree.get(name)).cloned(),
            Object::String(name, _) => return in_tree.get(name).or(in_dictionary.get(name)).cloned(),
            Object::Dictionary(wrapper) => pdf.array(wrapper, "D"),
            other => other.as_array().ok()?,
        };
        let (page, view) = parts.split_first()?;
        let page = match *page {
            // Only a link to another file may give a page's index, but readers accept it here too.
            Object::Integer(index) => *self.pages.get(usize::try_from(index).ok()?)?,
            _ => page.as_reference().ok()?,
        };
        let (exported, placement) = self.targets.get(&page)?;
        let view = if placement.transform == DAffine2::IDENTITY {
            view.to_vec()
        } else {
            moved_view(pdf, view, placement)
        };
        Some(Object::Array([Object::from(*exported)].into_iter().chain(view).collect()))
    }
}

/// Returns a view whose top left is where that of `view` has been moved to.
fn moved_view(pdf: &Document, view: &[Object], placement: &Placement) -> Vec<Object> {
    let part = |index: usize| pdf.resolve(view.get(index)?);
    let coordinate = |index| part(index)?.as_float_f64().ok();
    let (left, top) = match part(0).and_then(|kind| kind.as_name().ok()).unwrap_or_default() {
        b"XYZ" => (coordinate(1), coordinate(2)),
        b"FitH" | b"FitBH" => (None, coordinate(1)),
        b"FitV" | b"FitBV" => (coordinate(1), None),
        b"FitR" => (coordinate(1), coordinate(4)),
        _ => (None, None),
    };
    let corner = dvec2(left.unwrap_or(placement.crop_box.min.x), top.unwrap_or(placement.crop_box.max.y));
    let corner = placement.transform.transform_point2(corner);
    vec!["XYZ".into(), number(corner.x), number(corner.y), Object::Null]
}
