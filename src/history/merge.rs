//! Three-way merges, field by field.
//!
//! Each takes the `current` value and an edit from `before` to `after`. A field takes its value from
//! `after` only if it still has the value that it had in `before`.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde_json::{Map, Value};

use crate::model::{Content, Figure, Id, Item, Layer, Layers, Stroke, StrokeStyle};

pub fn merge_item(current: &Item, before: &Item, after: &Item) -> Item {
    if current == before {
        return after.clone();
    }
    let placement_has_conflict = [current, after].map(|item| item.placement != before.placement) == [true; 2];
    let (content, keeps_geometry) = match [current, before, after].map(|item| &item.content) {
        [Content::Stroke(current), Content::Stroke(before), Content::Stroke(after)] => {
            (Content::Stroke(merge_stroke(current, before, after)), placement_has_conflict)
        }
        [Content::Figure(ours), Content::Figure(old), Content::Figure(new)]
            if current.kind() == before.kind() && before.kind() == after.kind() =>
        {
            let (figure, keeps_geometry) = merge_figure([ours, old, new], placement_has_conflict);
            (figure.into(), keeps_geometry)
        }
        // The item changes kind, as ink that becomes a shape does, so it has no fields in common.
        _ if current.content == before.content && current.placement == before.placement => {
            (after.content.clone(), false)
        }
        _ => (current.content.clone(), true),
    };
    let merged = Item {
        id: current.id,
        layer: merge(&current.layer, &before.layer, &after.layer),
        groups: merge(&current.groups, &before.groups, &after.groups),
        order: merge(&current.order, &before.order, &after.order),
        seed: current.seed,
        created: current.created,
        extra: merge(&current.extra, &before.extra, &after.extra),
        locked: merge(&current.locked, &before.locked, &after.locked),
        placement: if keeps_geometry {
            current.placement
        } else {
            merge(&current.placement, &before.placement, &after.placement)
        },
        content,
        bounds: current.bounds,
    };
    merged.measured()
}

/// Returns whether nobody has edited an item since it was `expected`. A connector that has only
/// followed its items does not count as edited, and nor do bounds that differ by rounding.
pub fn is_unedited(current: &Item, expected: &Item) -> bool {
    let mut comparable = Item { bounds: expected.bounds, ..current.clone() };
    if let Content::Figure(figure) = &mut comparable.content
        && let Figure::Connector(connector) = &mut **figure
        && let Some(original) = expected.connector().filter(|_| expected.targets().next().is_some())
    {
        connector.points.clone_from(&original.points);
        connector.bindings = original.bindings;
        comparable.placement = expected.placement;
    }
    comparable == *expected
}

/// Merges each layer's fields and the layers' order. A layer that is `in_use` is never removed.
pub fn merge_layers(current: &Layers, before: &Layers, after: &Layers, in_use: &FxHashSet<Id>) -> Layers {
    let find = |layers: &Layers, id: Id| layers.all().iter().find(|layer| layer.id == id).cloned();
    let merge_layer = |layer: &Layer| match (find(before, layer.id), find(after, layer.id)) {
        (Some(before), Some(after)) => Some(Layer {
            name: merge(&layer.name, &before.name, &after.name),
            hidden: merge(&layer.hidden, &before.hidden, &after.hidden),
            locked: merge(&layer.locked, &before.locked, &after.locked),
            paper: merge(&layer.paper, &before.paper, &after.paper),
            pattern: merge(&layer.pattern, &before.pattern, &after.pattern),
            ..layer.clone()
        }),
        (Some(before), None) if before == *layer && !in_use.contains(&layer.id) => None,
        _ => Some(layer.clone()),
    };
    let mut merged: Vec<Layer> = current.all().iter().filter_map(merge_layer).collect();

    let is_common =
        |layer: &&Layer| [current, before, after].iter().all(|layers| find(layers, layer.id).is_some());
    let order_of =
        |layers: &[Layer]| layers.iter().filter(is_common).map(|layer| layer.id).collect::<Vec<_>>();
    if order_of(&merged) == order_of(before.all()) {
        let slots: Vec<usize> = (0..merged.len()).filter(|&slot| is_common(&&merged[slot])).collect();
        let mut common: Vec<Layer> = slots.iter().map(|&slot| merged[slot].clone()).collect();
        common.sort_by_key(|layer| after.rank(layer.id));
        for (slot, layer) in slots.into_iter().zip(common) {
            merged[slot] = layer;
        }
    }

    for (rank, layer) in after.all().iter().enumerate() {
        if find(before, layer.id).is_none() && find(current, layer.id).is_none() {
            merged.insert(rank.min(merged.len()), layer.clone());
        }
    }
    merged.try_into().unwrap_or_else(|_| current.clone())
}

fn merge<T: Clone + PartialEq>(current: &T, before: &T, after: &T) -> T {
    if current == before { after } else { current }.clone()
}

fn merge_stroke(current: &Stroke, before: &Stroke, after: &Stroke) -> Stroke {
    let [ours, old, new] = [current, before, after].map(|stroke| stroke.style);
    let alpha = merge(&ours.color.alpha(), &old.color.alpha(), &new.color.alpha());
    Stroke {
        style: StrokeStyle {
            nib: merge(&ours.nib, &old.nib, &new.nib),
            color: merge(&ours.color.opaque(), &old.color.opaque(), &new.color.opaque()).with_alpha(alpha),
            width: merge(&ours.width, &old.width, &new.width),
        },
        points: merge(&current.points, &before.points, &after.points),
        decoration: merge(&current.decoration, &before.decoration, &after.decoration),
    }
}

/// Merges three figures of one kind through their serialized fields, so that a new kind needs no code
/// here. The geometry fields and the placement must agree with each other, so a conflict in one of
/// them keeps them all. Also returns whether that happened.
fn merge_figure(figures: [&Figure; 3], placement_has_conflict: bool) -> (Figure, bool) {
    let [mut fields, before, after] = figures.map(fields_of);
    let current = figures[0];
    let names: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let edited: Vec<&String> =
        names.into_iter().filter(|name| before.get(*name) != after.get(*name)).collect();
    let (unchanged, conflicting): (Vec<_>, Vec<_>) =
        edited.into_iter().partition(|name| fields.get(*name) == before.get(*name));
    let is_geometry = |name: &String| current.geometry_fields().contains(&name.as_str());
    let keeps_geometry = placement_has_conflict || conflicting.into_iter().any(is_geometry);
    for name in unchanged.into_iter().filter(|name| !(keeps_geometry && is_geometry(name))) {
        match after.get(name) {
            Some(value) => fields.insert(name.clone(), value.clone()),
            None => fields.remove(name),
        };
    }

    let mut merged: Figure =
        serde_json::from_value(Value::Object(fields)).unwrap_or_else(|_| current.clone());
    if let Some(asset) = merge(&current.asset(), &figures[1].asset(), &figures[2].asset()) {
        merged.set_asset(asset.clone());
    }
    // The merged text may need another size than either side measured.
    if merged.text_content().map(|(content, _)| content) != current.text_content().map(|(content, _)| content)
    {
        merged.edit_text(&|_| {});
    }
    (merged, keeps_geometry)
}

fn fields_of(figure: &Figure) -> Map<String, Value> {
    match serde_json::to_value(figure) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}
