//! Editing an item's text in place. What has been typed is staged, and becomes one step at the end.

use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::selection::Selection;
use super::workspace::Workspace;
use super::{Adornments, Editor};
use crate::geometry::Rect;
use crate::input::{Chord, Key};
use crate::model::{Change, Figure, Id, Item, StyleProperty};
use crate::text::{Block, Buffer, MAX_BYTES, Reach};

#[derive(Debug)]
pub struct Typing {
    /// The item as it was, so that a shape that grew for its label shrinks again with it.
    base: Item,
    pub buffer: Buffer,
    preedit: String,
    /// Where the caret was when it began to move up and down.
    column: Option<f64>,
}

impl Typing {
    fn item(&self) -> Item {
        let mut text = self.buffer.text().to_owned();
        text.insert_str(self.buffer.caret(), &self.preedit);
        // An empty label has yet to be measured, and the caret needs its place.
        if (text == self.base.text() && !text.is_empty()) || text.len() > MAX_BYTES {
            return self.base.clone();
        }
        self.base.edited(|figure| figure.edit_text(&|words| words.text.clone_from(&text)))
    }
}

impl Workspace {
    /// With all of its text selected. Does nothing to an item that holds none.
    pub(super) fn begin_typing(&mut self, item: Item) {
        if item.figure().is_some_and(|figure| figure.text_content().is_some()) {
            self.selection = Selection::default();
            self.typing = Some(Typing {
                buffer: Buffer::selecting(item.text()),
                base: item,
                preedit: String::new(),
                column: None,
            });
            self.type_with(|_| {});
        }
    }

    /// Keeps what was typed, and answers the item's id. Text that is left blank goes.
    pub(super) fn end_typing(&mut self) -> Option<Id> {
        let mut typing = self.typing.take()?;
        typing.preedit.clear();
        let (id, text) = (typing.base.id, typing.buffer.text());
        if matches!(typing.base.figure(), Some(Figure::Text(_))) && text.trim().is_empty() {
            self.board.stage(Change::removing(Vec::from_iter(self.board.get(id).cloned())));
        } else {
            self.board.stage_item(if text == typing.base.text() {
                typing.base.clone()
            } else {
                typing.item()
            });
        }
        self.board.commit();
        Some(id)
    }

    pub(super) fn type_with(&mut self, edit: impl FnOnce(&mut Buffer)) {
        if let Some(typing) = &mut self.typing {
            edit(&mut typing.buffer);
            typing.column = None;
            self.board.stage_item(typing.item());
        }
    }

    pub(super) fn restyle_typing(&mut self, to: StyleProperty) {
        self.typing.iter_mut().for_each(|typing| typing.base = typing.base.restyled(to));
        self.type_with(|_| {});
    }

    /// The offset in the text being typed that is nearest to a point of the board.
    pub(super) fn offset_at(&self, point: DVec2) -> usize {
        self.typed_block()
            .map_or(0, |(block, placement)| block.offset_at(placement.inverse().transform_point2(point)))
    }

    pub(super) fn typed_item(&self) -> Option<&Arc<Item>> {
        self.board.get(self.typing.as_ref()?.base.id)
    }

    fn typed_block(&self) -> Option<(Rc<Block>, DAffine2)> {
        self.typed_item()?.geometry().typeset(0)
    }
}

impl Editor {
    /// The item whose text is being edited, as it is so far.
    pub fn typed_item(&self) -> Option<&Arc<Item>> {
        self.space.typed_item()
    }

    /// The caret's two ends, on the board.
    pub fn caret(&self) -> Option<[DVec2; 2]> {
        let (typing, (block, placement)) = self.space.typing.as_ref().zip(self.space.typed_block())?;
        let caret =
            block.caret((typing.buffer.caret() + typing.preedit.len()).min(self.typed_item()?.text().len()));
        Some([caret.min, caret.max].map(|end| placement.transform_point2(end)))
    }

    pub(super) fn type_text(&mut self, text: &str) {
        let mut fitted = true;
        self.space.typing.iter_mut().for_each(|typing| typing.preedit.clear());
        self.space.type_with(|buffer| fitted = buffer.insert(text));
        if !fitted {
            self.say(format!("One text holds at most {} kB", MAX_BYTES / 1000));
        }
        self.keep_caret_in_view();
    }

    pub(super) fn compose(&mut self, preedit: &str) {
        if !preedit.is_empty() {
            self.type_text("");
        }
        self.space.typing.iter_mut().for_each(|typing| typing.preedit = preedit.into());
        self.space.type_with(|_| {});
    }

    pub(super) fn type_key(&mut self, Chord { key, modifiers }: Chord) {
        // While it is composing, the keys are the input method's.
        let Some(typing) = self.space.typing.as_ref().filter(|typing| typing.preedit.is_empty()) else {
            return;
        };
        let Some((block, _)) = self.space.typed_block() else { return };
        let (offset, extends) = (typing.buffer.caret(), modifiers.shift);
        let (caret, is_rtl) = (block.caret(offset), block.is_rtl_at(offset));
        let (reach, column) = (
            if modifiers.ctrl { Reach::Word } else { Reach::Grapheme },
            typing.column.unwrap_or(caret.min.x),
        );
        let is_one_line = matches!(typing.base.figure(), Some(Figure::Frame(_)));
        let target = match key {
            Key::Escape => return self.stop_typing(),
            Key::Enter if modifiers.ctrl || is_one_line => return self.stop_typing(),
            Key::Enter => return self.type_text("\n"),
            Key::Tab => return self.type_text("\t"),
            Key::Char(letter @ ('b' | 'i')) if modifiers.ctrl => {
                let side = if letter == 'b' { StyleProperty::Bold } else { StyleProperty::Italic };
                return self.space.restyle_typing(side(!self.shown_styles().contains(&side(true))));
            }
            Key::Backspace | Key::Delete => {
                return self.space.type_with(|buffer| buffer.delete(key == Key::Delete, reach));
            }
            Key::Left | Key::Right => {
                return self
                    .space
                    .type_with(|buffer| buffer.step((key == Key::Right) != is_rtl, reach, extends));
            }
            Key::Home if modifiers.ctrl => 0,
            Key::End if modifiers.ctrl => usize::MAX,
            Key::Home | Key::End => block.offset_at(
                caret.centre().with_x(if (key == Key::End) != is_rtl { 2.0 } else { -1.0 } * block.size.x),
            ),
            Key::Up if caret.min.y < caret.size().y / 2.0 => 0,
            Key::Down if caret.max.y > block.size.y - caret.size().y / 2.0 => usize::MAX,
            Key::Up | Key::Down => block.offset_at(DVec2::new(
                column,
                caret.centre().y + caret.size().y * if key == Key::Up { -1.0 } else { 1.0 },
            )),
            _ => return,
        };
        self.space.type_with(|buffer| buffer.move_to(target, extends));
        self.space
            .typing
            .iter_mut()
            .for_each(|typing| typing.column = matches!(key, Key::Up | Key::Down).then_some(column));
        self.keep_caret_in_view();
    }

    /// Ends the typing, and leaves its item selected.
    pub(super) fn stop_typing(&mut self) {
        if let Some(id) = self.space.end_typing().filter(|_| self.kit.tool == super::Tool::Select) {
            self.space.commit_and_select(id);
        }
    }

    pub(super) fn adorn_typing(&self, adornments: &mut Adornments) {
        let Some((typing, (block, placement))) = self.space.typing.as_ref().zip(self.space.typed_block())
        else {
            return;
        };
        let on_board = |rect: Rect| rect.corners().map(|corner| placement.transform_point2(corner));
        let composing = typing.buffer.caret()..typing.buffer.caret() + typing.preedit.len();
        let underlines =
            block.boxes(composing).into_iter().map(on_board).map(|[.., right, left]| [left, right]);
        adornments.highlights = block.boxes(typing.buffer.selection()).into_iter().map(on_board).collect();
        adornments.carets = underlines.chain(self.caret()).collect();
    }

    fn keep_caret_in_view(&mut self) {
        let Some(caret) = self.caret().map(Rect::enclosing) else { return };
        let (camera, room) = (&mut self.space.camera, caret.inflated(caret.size().y));
        let beyond = (room.max - camera.visible().max).max(DVec2::ZERO)
            + (room.min - camera.visible().min).min(DVec2::ZERO);
        if beyond != DVec2::ZERO {
            camera.drag_by(-beyond * camera.view().zoom);
        }
    }
}
