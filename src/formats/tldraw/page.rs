//! Walks the tree of shapes on a page, in which groups and frames pass their placement and opacity on to their children.

use glam::{DAffine2, DVec2};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::arrow;
use super::shape::{Assets, ShapeRecord, id_of};
use crate::formats::ReadError;
use crate::formats::builder::ImportBuilder;
use crate::formats::diagram::{self, Targets};
use crate::formats::foreign_json::LenientValue;
use crate::jobs::Progress;
use crate::model::{Id, Item};

/// A file's records, by what refers to them.
#[derive(Default)]
pub struct Records<'a> {
    pub pages: Vec<&'a Value>,
    /// The shapes in each page or shape, from back to front. Those whose parent is missing are under `None`.
    children: FxHashMap<Option<&'a str>, Vec<&'a Value>>,
    /// The bindings of each arrow's start and end.
    bindings: FxHashMap<&'a str, [Option<&'a Value>; 2]>,
    assets: FxHashMap<&'a str, &'a Value>,
    shape_count: usize,
}

impl<'a> Records<'a> {
    pub fn index(all: &'a [Value]) -> Self {
        let ids: FxHashSet<&str> = all.iter().map(|record| record["id"].text()).collect();
        let mut in_order = Vec::from_iter(all);
        in_order.sort_by_key(|record| record["index"].text());
        let mut records = Self::default();
        for record in in_order {
            match record["typeName"].text() {
                "page" => records.pages.push(record),
                "shape" => {
                    let parent = record["parentId"].as_str().filter(|parent| ids.contains(parent));
                    records.children.entry(parent).or_default().push(record);
                    records.shape_count += 1;
                }
                "binding" => {
                    let end = usize::from(record["props"]["terminal"] == "end");
                    records.bindings.entry(record["fromId"].text()).or_default()[end] = Some(record);
                }
                "asset" => drop(records.assets.insert(record["id"].text(), &record["props"])),
                _ => {}
            }
        }
        records
    }
}

/// What a shape has from the shapes that it is in.
#[derive(Clone)]
struct Inherited {
    placement: DAffine2,
    opacity: f64,
    locked: bool,
    groups: Vec<Id>,
    depth: usize,
}

pub struct PageReader<'a> {
    records: &'a Records<'a>,
    builder: &'a mut ImportBuilder,
    progress: &'a Progress,
    assets: Assets<'a>,
    /// The pages and shapes whose children have been read. Ids may be repeated, and parents may form a loop.
    visited: FxHashSet<Option<&'a str>>,
    done: usize,
    items: Vec<Item>,
    /// The arrows among the items, by index. They are bound last, since they may point at later shapes.
    arrows: Vec<(usize, &'a Value)>,
}

impl<'a> PageReader<'a> {
    pub fn new(records: &'a Records<'a>, builder: &'a mut ImportBuilder, progress: &'a Progress) -> Self {
        let assets = Assets::new(&records.assets);
        Self {
            records,
            builder,
            progress,
            assets,
            visited: FxHashSet::default(),
            done: 0,
            items: Vec::new(),
            arrows: Vec::new(),
        }
    }

    /// Returns a page's items from back to front.
    pub fn read(&mut self, page: &'a str) -> Result<Vec<Item>, ReadError> {
        self.read_tree(Some(page))
    }

    /// Returns the items that are on no page.
    pub fn finish(mut self) -> Result<Vec<Item>, ReadError> {
        let items = self.read_tree(None)?;
        for _ in self.done..self.records.shape_count {
            self.builder.warnings.add("skipped a shape that is not inside any page");
        }
        Ok(items)
    }

    fn read_tree(&mut self, root: Option<&'a str>) -> Result<Vec<Item>, ReadError> {
        self.add_children(
            root,
            &Inherited {
                placement: DAffine2::IDENTITY,
                opacity: 1.0,
                locked: false,
                groups: Vec::new(),
                depth: 0,
            },
        )?;
        let mut items = std::mem::take(&mut self.items);
        let targets = Targets::among(&items);
        let bind = |(index, record): (usize, &Value)| {
            let bindings = self.records.bindings.get(record["id"].text()).copied().unwrap_or_default();
            (index, arrow::routed(&items[index], &record["props"], bindings, &targets))
        };
        for (index, arrow) in Vec::from_iter(self.arrows.drain(..).map(bind)) {
            items[index] = arrow;
        }
        Ok(items)
    }

    fn add_children(&mut self, parent: Option<&'a str>, inherited: &Inherited) -> Result<(), ReadError> {
        let Some(children) = self.records.children.get(&parent).filter(|_| self.visited.insert(parent))
        else {
            return Ok(());
        };
        diagram::check_depth(inherited.depth)?;
        for &record in children {
            self.progress.checkpoint(self.done, self.records.shape_count)?;
            self.done += 1;
            let number = |key: &str| record[key].number().unwrap_or(0.0);
            let opacity = record["opacity"].number().or(record["props"]["opacity"].number());
            let mut own = Inherited {
                placement: inherited.placement
                    * DAffine2::from_angle_translation(
                        number("rotation"),
                        DVec2::new(number("x"), number("y")),
                    ),
                opacity: inherited.opacity * opacity.unwrap_or(1.0).clamp(0.0, 1.0),
                locked: inherited.locked || record["isLocked"] == true,
                groups: inherited.groups.clone(),
                depth: inherited.depth + 1,
            };
            if record["type"] == "group" {
                own.groups.insert(0, id_of(&record["id"]));
            } else {
                self.add_shape(record, &own);
            }
            self.add_children(Some(record["id"].text()), &own)?;
        }
        Ok(())
    }

    fn add_shape(&mut self, record: &'a Value, own: &Inherited) {
        let items = match ShapeRecord::new(record, own.placement, own.opacity)
            .to_items(&mut self.assets, self.builder)
        {
            Ok(items) => items,
            Err(error) => return self.builder.warnings.add(format!("skipped a shape with {error}")),
        };
        for item in items.into_iter().filter(|item| self.builder.check_item(item)) {
            if record["type"] == "arrow" {
                self.arrows.push((self.items.len(), record));
            }
            self.items.push(Item {
                groups: [&item.groups[..], &own.groups].concat().into(),
                locked: own.locked,
                ..item
            });
        }
    }
}
