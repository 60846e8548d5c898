//! Adding items that no tool draws: pasted ones, images, and connected copies.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;

use super::{Editor, Tool};
use crate::formats;
use crate::geometry::Rect;
use crate::media::Asset;
use crate::model::{BindTarget, Change, Connector, Figure, Image, Item, ItemKind, Route, Text, TextContent};
use crate::text::{Buffer, MAX_BYTES};

/// Pasted text wraps at this many times its font's size.
const PASTED_WIDTH: f64 = 32.0;
/// A new image takes no more than this share of the window.
const IMAGE_SHARE: f64 = 0.6;
/// Images that are dropped together go in rows of this many.
const IMAGES_IN_A_ROW: u32 = 8;
/// In board units, between a shape and its connected copy.
const BRANCH_GAP: f64 = 80.0;

impl Editor {
    pub(super) fn paste(&mut self, at: Duration, text: &str) {
        if text.trim().is_empty() {
            return self.say("The clipboard holds nothing that Inkfield can paste");
        }
        match formats::read_clipboard(text) {
            Some(import) => {
                import.warnings.iter().for_each(|warning| self.say(format!("Pasting {warning}")));
                self.put_down(&import.contents.items, at);
            }
            None if text.len() > MAX_BYTES => {
                self.say(format!("That is too much text: one text holds at most {} kB", MAX_BYTES / 1000))
            }
            None => {
                let Some(Figure::Text(blank)) = self.kit.figure(Tool::Text) else { return };
                let mut buffer = Buffer::default();
                buffer.insert(text.trim_end());
                let words = TextContent { text: buffer.text().into(), ..blank.content };
                let widest = PASTED_WIDTH * words.typography.font_size;
                let wrap = (words.measure(None).x > widest).then_some(widest);
                let item = self.space.new_item(DVec2::ZERO, Figure::Text(Text::new(words, wrap)), at);
                self.put_down(&[Arc::new(item)], at);
            }
        }
    }

    /// `size` is the image's own, in pixels.
    pub(super) fn place_image(&mut self, at: Duration, asset: Asset, size: DVec2) {
        if !self.may_add_items() {
            return;
        }
        let (spot, scene) = (self.landing_spot(), self.space.board.scene());
        let size = size
            * self.space.pixel().min((self.space.camera.visible().size() * IMAGE_SHARE / size).min_element());
        let places = (0..).map(|place| {
            Rect::centred(
                spot + glam::uvec2(place % IMAGES_IN_A_ROW, place / IMAGES_IN_A_ROW).as_dvec2() * size * 1.05,
                size,
            )
        });
        let is_free = |place: &Rect| {
            !scene.any_in(place.inflated(-size.min_element() / 4.0), |other| other.kind() == ItemKind::Image)
        };
        let corner = places.take(10_000).find(is_free).map_or(spot, |place| place.min);
        let item = self.space.new_item(
            corner,
            Figure::Image(Image { size, asset: Some(asset), ..Image::default() }),
            at,
        );
        self.space.apply_and_select(Change::adding([item]));
        self.kit.tool = Tool::Select;
    }

    /// Adds a blank copy of the selected shape in `direction`, with an arrow to it.
    pub(super) fn branch(&mut self, at: Duration, direction: DVec2) {
        let Some(source) = self.space.selection.sole().cloned() else { return };
        let Some(Figure::Connector(arrow)) = self.kit.figure(Tool::Arrow) else { return };
        let (step, scene) = (source.layout_bounds().size() + BRANCH_GAP, self.space.board.scene());
        // Where that is taken, it goes beside what is there, on one side and then the other.
        let sidesteps =
            (0..20).map(|tried: i32| f64::from((tried + 1) / 2 * if tried % 2 == 1 { 1 } else { -1 }));
        let mut shifts = sidesteps.map(|aside| (direction + direction.perp().abs() * aside) * step);
        let is_in_the_way =
            |other: &Arc<Item>| other.connector().is_none() && !other.bounds.encloses(source.bounds);
        let shift = shifts
            .find(|&shift| !scene.any_in(source.bounds.translated(shift), is_in_the_way))
            .unwrap_or(direction * step);

        let blank = |figure: &mut Figure| figure.edit_text(&|words| words.text.clear());
        let copy = Item {
            groups: source.groups.clone(),
            ..self.space.copies(std::slice::from_ref(&source), at).remove(0).translated(shift).edited(blank)
        };
        self.space.board.stage_item(copy.clone());
        let mut connector = Connector {
            bindings: [&*source, &copy].map(|item| Some(BindTarget::of(item)?.centre_binding())),
            ..arrow
        };
        connector.points = vec![source.bounds.centre(), copy.bounds.centre()];
        connector.set_route(if connector.route == Route::Elbow { Route::Elbow } else { Route::Straight });
        let arrow = self
            .space
            .new_item(DVec2::ZERO, Figure::Connector(connector), at)
            .routed(|id| self.space.board.hull(id));
        self.space.board.stage_item(Item { layer: source.layer, ..arrow });
        self.space.commit_and_select(copy.id);
        self.space.bring_into_view(copy.bounds);
    }

    /// The pointer, or the middle of the window if that is outside it.
    fn landing_spot(&self) -> DVec2 {
        let (visible, pointer) = (self.space.camera.visible(), self.latest.on_board(&self.space));
        if visible.contains(pointer) { pointer } else { visible.centre() }
    }

    fn put_down(&mut self, items: &[Arc<Item>], at: Duration) {
        if !items.is_empty() && self.may_add_items() {
            let shift = self.landing_spot() - items.iter().map(|item| item.bounds).collect::<Rect>().centre();
            let (layer, copies) = (self.space.active_layer().id, self.space.copies(items, at));
            self.space.apply_and_select(Change::adding(
                copies.iter().map(|copy| Item { layer, ..copy.translated(shift) }),
            ));
            self.kit.tool = Tool::Select;
        }
    }
}
