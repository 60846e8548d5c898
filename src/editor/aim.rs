//! What a press would do where the pointer is, and the gesture that it begins.

use std::time::Duration;

use super::grips::Grip;
use super::selection::{Selection, is_editable};
use super::tools::{
    Connecting, DRAG_BEGINS, Drawing, Enclosing, Erasing, Gesture, Panning, Pressed, Reshaping, Sample,
    Shaping, Transforming,
};
use super::{Editor, Handle, Pointing, Tool};
use crate::geometry::Rect;
use crate::input::Device;
use crate::model::{Figure, Item, ItemKind};

const DOUBLE_CLICK: Duration = Duration::from_millis(400);

impl Editor {
    pub fn pointing(&self) -> Pointing {
        let (device, point) = (self.latest.pointer.device, self.latest.on_board(&self.space));
        let is_on_typing = |item: &Item| {
            item.bounds.inflated(DRAG_BEGINS * self.space.pixel()).contains(point)
                && (item.geometry().covers(point) || item.kind() == ItemKind::Text)
        };
        match (self.kit.tool, self.kit.pen()) {
            _ if self.contacts.space_is_down || matches!(self.gesture.state, Gesture::Panning(_)) => {
                Pointing::Pan
            }
            _ if self.typed_item().is_some_and(|item| is_on_typing(item)) => Pointing::Type,
            (Tool::Lasso, _) => Pointing::Enclose,
            (Tool::Laser, _) => Pointing::Beam,
            _ if self.view_only => Pointing::Pan,
            _ if device == Device::EraserEnd || (device.is_pen() && self.contacts.barrel_erases) => {
                Pointing::Erase
            }
            (_, Some(pen)) => Pointing::Draw(pen),
            (Tool::Eraser, _) => Pointing::Erase,
            (Tool::InsertSpace, _) => Pointing::InsertSpace,
            (Tool::Hand, _) => Pointing::Pan,
            (Tool::Select, _) if self.lift().is_some() => Pointing::Move,
            (Tool::Select, _) if self.is_busy() => Pointing::Pick,
            (Tool::Select, _) => match self.space.handle_under(self.pointer()) {
                Some(handle) => Pointing::Handle(handle),
                None if self.space.is_in_selection(point) => Pointing::Move,
                None => Pointing::Pick,
            },
            _ => Pointing::Make,
        }
    }

    pub(super) fn gesture_of_tool(&mut self, sample: Sample) -> Gesture {
        let (pointing, anchor, clicks) =
            (self.pointing(), sample.on_board(&self.space), self.count_click(sample));
        if matches!(pointing, Pointing::Draw(_) | Pointing::Make) && !self.may_add_items() {
            return Gesture::Idle;
        }
        let space = &mut self.space;
        if !matches!(pointing, Pointing::Handle(_) | Pointing::Pan) {
            space.cropping = None;
        }
        match pointing {
            Pointing::Pan => Gesture::Panning(Panning::begin(sample.at, sample.pointer.position)),
            Pointing::Draw(pen) => Gesture::Drawing(Box::new(Drawing::begin(space, pen, sample))),
            Pointing::Erase => Gesture::Erasing(Erasing::begin(space, sample)),
            Pointing::Pick | Pointing::Move => Gesture::Pressed(Pressed::begin(space, sample)),
            Pointing::Handle(Handle::Grip(Grip::Vertex(place))) if clicks == 2 => {
                space.remove_vertex(place);
                Gesture::Idle
            }
            Pointing::Handle(Handle::Grip(grip)) => {
                Reshaping::begin(space, grip, sample).map_or(Gesture::Idle, Gesture::Reshaping)
            }
            Pointing::Handle(handle) => {
                Gesture::Transforming(Box::new(Transforming::by_handle(space, handle, sample)))
            }
            Pointing::Enclose => Gesture::Enclosing(Enclosing::begin(space, anchor, sample, true)),
            Pointing::InsertSpace => {
                Gesture::Transforming(Box::new(Transforming::inserting_space(space, sample)))
            }
            Pointing::Make => self.make(sample),
            Pointing::Type => self.mark(sample, clicks),
            Pointing::Beam => {
                space.laser.add(anchor, false);
                Gesture::Beaming
            }
        }
    }

    /// Whether the press that is ending is the second of two quick ones, and has not moved.
    pub(super) fn is_double_click(&self) -> bool {
        let (press, clicks) = self.contacts.clicks;
        let is_selecting = matches!(self.gesture.state, Gesture::Pressed(_) | Gesture::Reshaping(_));
        clicks == 2
            && is_selecting
            && !press.pointer.modifiers.shift
            && press.pointer.position.distance(self.pointer()) < DRAG_BEGINS
    }

    /// Opens what is under the pointer, or the shape round it, or else starts a text there.
    pub(super) fn double_click(&mut self) {
        let (scene, point) = (self.space.board.scene(), self.latest.on_board(&self.space));
        let round = scene.visible_in([Rect::around(point, 0.0)]).into_iter().filter(|item| {
            item.kind() == ItemKind::Shape && is_editable(scene, item) && item.geometry().surrounds(point)
        });
        let picked = self.space.pick(self.pointer(), |item| is_editable(scene, item));
        match picked
            .or(round.min_by(|a, b| a.bounds.area().total_cmp(&b.bounds.area())))
            .map(|item| Item::clone(item))
        {
            Some(item) => self.enter(item),
            None => {
                if let Some(text) = self.kit.figure(Tool::Text).filter(|_| self.may_add_items()) {
                    Shaping::begin(&mut self.space, text, self.latest).finish(&mut self.space);
                }
            }
        }
    }

    /// Types in an item or, if it is an image, starts or stops cropping it.
    pub(super) fn enter(&mut self, item: Item) {
        if let Some(Figure::Image(_)) = item.figure() {
            self.space.cropping = self.space.cropping.take_if(|id| *id == item.id).xor(Some(item.id));
            self.space.commit_and_select(item.id);
        } else {
            self.space.begin_typing(item);
        }
    }

    pub(super) fn may_add_items(&mut self) -> bool {
        let layer = self.space.active_layer();
        let is_editable = layer.is_editable();
        if !is_editable {
            let (name, why) = (&layer.name, if layer.hidden { "hidden" } else { "locked" });
            self.say(format!("“{name}” is {why}. Choose another layer to draw on."));
        }
        is_editable
    }

    pub(super) fn put_away_single_use_tool(&mut self) {
        let has_result = !self.space.selection.is_empty() || self.space.typing.is_some();
        let makes_figures = self.kit.figure(self.kit.tool).is_some();
        let was_used = self.kit.tool == Tool::InsertSpace
            || (has_result && (makes_figures || self.kit.tool == Tool::Lasso));
        if was_used && !self.kit.tool_locked && !self.contacts.space_is_down {
            self.kit.tool = Tool::Select;
        } else if makes_figures {
            self.space.selection = Selection::default();
        }
    }

    fn count_click(&mut self, sample: Sample) -> u32 {
        let (last, count) = self.contacts.clicks;
        let is_again = sample.at < last.at + DOUBLE_CLICK
            && sample.pointer.position.distance(last.pointer.position) < 2.0 * DRAG_BEGINS;
        self.contacts.clicks = (sample, if is_again { count + 1 } else { 1 });
        self.contacts.clicks.1
    }

    fn make(&mut self, sample: Sample) -> Gesture {
        let (scene, point) = (self.space.board.scene(), sample.on_board(&self.space));
        let Some(figure) = self.kit.figure(self.kit.tool) else { return Gesture::Idle };
        if matches!(figure, Figure::Text(_))
            && let Some(written_on) = self.space.pick(self.pointer(), |item| {
                is_editable(scene, item) && !item.text().is_empty() && item.geometry().covers(point)
            })
        {
            self.space.begin_typing(Item::clone(written_on));
            return self.mark(sample, 1);
        }
        match figure {
            Figure::Connector(_) => {
                Gesture::Connecting(Box::new(Connecting::begin(&mut self.space, figure, sample)))
            }
            _ => Gesture::Shaping(Box::new(Shaping::begin(&mut self.space, figure, sample))),
        }
    }

    /// One click places the caret, two select a word, and three select everything.
    fn mark(&mut self, sample: Sample, clicks: u32) -> Gesture {
        let offset = self.space.offset_at(sample.on_board(&self.space));
        self.space.type_with(|buffer| match clicks {
            1 => buffer.move_to(offset, sample.pointer.modifiers.shift),
            2 => buffer.select_word_at(offset),
            _ => buffer.select(0..usize::MAX),
        });
        if clicks == 1 { Gesture::Marking } else { Gesture::Idle }
    }
}
