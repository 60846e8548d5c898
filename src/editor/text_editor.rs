//! The text that is being edited in an item, with its caret and selection.

use std::sync::Arc;

use glam::DVec2;

use super::Overlay;
use crate::geometry::Rect;
use crate::input::{Chord, Key};
use crate::model::{Item, StyleProperty};
use crate::text::{Buffer, MAX_BYTES, Reach};

#[derive(Debug)]
pub struct TextEditor {
    /// The item as it was, so that a shape that grew for its label shrinks again with it.
    original: Item,
    /// The item with the text as it is so far.
    item: Arc<Item>,
    buffer: Buffer,
    /// What an input method is composing at the caret.
    preedit: String,
    /// The caret's x when it began to move up and down.
    goal_x: Option<f64>,
}

impl TextEditor {
    /// Starts with all of the item's text selected.
    pub fn new(item: Item) -> Self {
        let mut editor = Self {
            buffer: Buffer::selecting(item.text()),
            item: Arc::new(item.clone()),
            original: item,
            preedit: String::new(),
            goal_x: None,
        };
        editor.update_item();
        editor
    }

    pub fn item(&self) -> &Arc<Item> {
        &self.item
    }

    pub fn is_composing(&self) -> bool {
        !self.preedit.is_empty()
    }

    pub fn selected_text(&self) -> &str {
        &self.buffer.text()[self.buffer.selection()]
    }

    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Buffer) -> T) -> T {
        let result = edit(&mut self.buffer);
        self.goal_x = None;
        self.update_item();
        result
    }

    /// Types `text` in place of the selection and any preedit. Returns false if it did not fit.
    pub fn insert(&mut self, text: &str) -> bool {
        self.preedit.clear();
        self.edit(|buffer| buffer.insert(text))
    }

    pub fn set_preedit(&mut self, preedit: &str) {
        self.preedit = preedit.into();
        self.edit(|_| {});
    }

    pub fn restyle(&mut self, property: StyleProperty) {
        self.original = self.original.restyled(property);
        self.edit(|_| {});
    }

    /// Returns the finished item, without any preedit.
    pub fn finish(mut self) -> Item {
        if self.buffer.text() == self.original.text() {
            return self.original;
        }
        self.set_preedit("");
        Arc::unwrap_or_clone(self.item)
    }

    /// Handles Home, End, Up and Down. Returns whether the key was one of those.
    pub fn move_by_line(&mut self, Chord { key, modifiers }: Chord) -> bool {
        let Some((block, _)) = self.item.geometry().typeset(0) else { return false };
        let caret = block.caret(self.buffer.caret());
        let line_height = caret.size().y;
        let goal_x = self.goal_x.unwrap_or(caret.min.x);
        let target = match key {
            Key::Home if modifiers.ctrl => 0,
            Key::End if modifiers.ctrl => usize::MAX,
            Key::Home | Key::End => {
                let goes_right = (key == Key::End) != block.is_rtl_at(self.buffer.caret());
                block.offset_at(caret.centre().with_x(if goes_right { 2.0 } else { -1.0 } * block.size.x))
            }
            Key::Up if caret.min.y < line_height / 2.0 => 0,
            Key::Down if caret.max.y > block.size.y - line_height / 2.0 => usize::MAX,
            Key::Up => block.offset_at(DVec2::new(goal_x, caret.centre().y - line_height)),
            Key::Down => block.offset_at(DVec2::new(goal_x, caret.centre().y + line_height)),
            _ => return false,
        };
        self.edit(|buffer| buffer.move_to(target, modifiers.shift));
        self.goal_x = matches!(key, Key::Up | Key::Down).then_some(goal_x);
        true
    }

    /// Handles Left, Right, Backspace and Delete, which go by words while Ctrl is held.
    pub fn edit_by_character(&mut self, Chord { key, modifiers }: Chord) {
        let reach = if modifiers.ctrl { Reach::Word } else { Reach::Grapheme };
        match key {
            Key::Backspace | Key::Delete => self.edit(|buffer| buffer.delete(key == Key::Delete, reach)),
            Key::Left | Key::Right => {
                let is_rtl = self
                    .item
                    .geometry()
                    .typeset(0)
                    .is_some_and(|(block, _)| block.is_rtl_at(self.buffer.caret()));
                self.edit(|buffer| buffer.step((key == Key::Right) != is_rtl, reach, modifiers.shift));
            }
            _ => {}
        }
    }

    /// Returns the offset in the text that is nearest to a point on the board.
    pub fn offset_at(&self, point: DVec2) -> usize {
        let Some((block, placement)) = self.item.geometry().typeset(0) else { return 0 };
        block.offset_at(placement.inverse().transform_point2(point))
    }

    /// Returns the caret's two ends, on the board.
    pub fn caret(&self) -> Option<[DVec2; 2]> {
        let (block, placement) = self.item.geometry().typeset(0)?;
        let caret = block.caret((self.buffer.caret() + self.preedit.len()).min(self.item.text().len()));
        Some([caret.min, caret.max].map(|end| placement.transform_point2(end)))
    }

    /// Adds the caret, and as much of the selection as is in `visible`.
    pub fn add_to_overlay(&self, visible: Rect, overlay: &mut Overlay) {
        let Some((block, placement)) = self.item.geometry().typeset(0) else { return };
        let on_board = |rect: Rect| rect.corners().map(|corner| placement.transform_point2(corner));
        let area = visible.transformed(placement.inverse());
        let composing = self.buffer.caret()..self.buffer.caret() + self.preedit.len();
        let underlines =
            block.boxes(composing, area).into_iter().map(on_board).map(|[.., right, left]| [left, right]);
        overlay.highlights = block.boxes(self.buffer.selection(), area).into_iter().map(on_board).collect();
        overlay.carets = underlines.chain(self.caret()).collect();
    }

    fn update_item(&mut self) {
        let mut text = self.buffer.text().to_owned();
        text.insert_str(self.buffer.caret(), &self.preedit);
        // An empty label has never been measured, and the caret needs its place.
        let is_unchanged = text == self.original.text() && !text.is_empty();
        self.item = Arc::new(if is_unchanged || text.len() > MAX_BYTES {
            self.original.clone()
        } else {
            self.original.edited(|figure| figure.edit_text(&|content| content.text.clone_from(&text)))
        });
    }
}
