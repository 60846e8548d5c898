//! The text that is being edited in an item, with its caret and selection.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use glam::{DAffine2, DVec2};

use super::source_box::SourceBox;
use super::{Mistake, Overlay, mistake, text_styles};
use crate::geometry::{Rect, polyline};
use crate::input::{Chord, Key};
use crate::model::{CellIndex, Figure, Item, ItemKind, StyleProperty, TextSlot};
use crate::text::{
    Block, Buffer, FormulaError, MAX_BYTES, Reach, RichText, TextPaint, TypesetFormula, inline_math,
};

/// The part of an item that is being typed in.
#[derive(Debug)]
pub enum Target {
    /// Its label, or all of it if it is a text or a note.
    Text,
    Cell(CellIndex),
    /// The source of a formula, or the functions of a plot.
    Source(Box<SourceBox>),
}

#[derive(Debug)]
pub struct TextEditor {
    pub target: Target,
    /// The item as it was, so that a shape that grew for its label shrinks again with it.
    original: Item,
    /// The item with the text as it is so far.
    item: Arc<Item>,
    buffer: Buffer,
    /// Whether parts of the text can be given styles, and Markdown and formulas are recognised in it.
    pub is_rich: bool,
    /// What an input method is composing at the caret.
    preedit: String,
    /// The caret's x when it began to move up and down.
    goal_x: Option<f64>,
}

impl TextEditor {
    /// Starts with all of the text selected, or after the end of a formula.
    pub fn new(item: Item, target: Target, is_rich: bool) -> Self {
        let mut buffer = Buffer::selecting(text_of(&item, &target));
        buffer.finds_formulas = is_rich;
        if matches!(target, Target::Source(_)) {
            buffer.move_to(usize::MAX, false);
        }
        let mut editor = Self {
            target,
            buffer,
            is_rich,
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

    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    pub fn cell(&self) -> Option<CellIndex> {
        if let Target::Cell(cell) = self.target { Some(cell) } else { None }
    }

    /// Returns the box that shows the source, if a formula or a plot is being edited.
    pub fn source_box(&self) -> Option<&Item> {
        if let Target::Source(source_box) = &self.target { Some(source_box.item()) } else { None }
    }

    pub fn is_composing(&self) -> bool {
        !self.preedit.is_empty()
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

    /// Returns the properties that `restyle` can set.
    pub fn styles(&self) -> Vec<StyleProperty> {
        let Some(figure) = self.item.figure() else { return Vec::new() };
        let own = match (figure, self.cell()) {
            (Figure::Formula(_) | Figure::Plot(_), _) => return figure.styles(),
            (Figure::Table(table), Some(cell)) => Some(StyleProperty::Fill(table.cell(cell).fill)),
            (Figure::Note(note), _) => Some(StyleProperty::NoteColor(note.color.opaque())),
            _ => None,
        };
        let of_text = self.slot().map(|(_, slot)| text_styles::at_selection(&self.buffer, slot.content));
        of_text.into_iter().flatten().chain(own).collect()
    }

    /// Sets a property of the selected text, the cell or the whole item. Returns the property if it was the item's.
    pub fn restyle(&mut self, property: StyleProperty) -> Option<StyleProperty> {
        let mut content = self.slot().map(|(_, slot)| slot.content.clone())?;
        let is_for_part = self.is_rich && text_styles::is_for_part(&self.buffer, property);
        let selection = self.buffer.selection();
        match (self.cell(), property) {
            _ if is_for_part => text_styles::set_for_part(&mut self.buffer, &content, property),
            (Some(cell), StyleProperty::Fill(fill)) => {
                self.original = self.original.edited(|figure| {
                    if let Figure::Table(table) = figure {
                        table.set_fill(cell, fill);
                    }
                });
            }
            (Some(_), _) if !matches!(property, StyleProperty::Opacity(_)) => {
                self.buffer.select(0..usize::MAX);
                text_styles::set_for_part(&mut self.buffer, &content, property);
                if !self.buffer.text().is_empty() {
                    self.buffer.select(selection);
                }
            }
            _ => {
                let is_label =
                    self.is_rich && matches!(self.item.kind(), ItemKind::Shape | ItemKind::Connector);
                let property = match property {
                    StyleProperty::Color(color) if is_label => StyleProperty::TextColor(color),
                    other => other,
                };
                self.original = self.original.restyled(property);
                self.item = Arc::new(self.item.restyled(property));
                content.text.clone_from(self.buffer.rich_text());
                content.set_style(property);
                self.edit(|buffer| buffer.rewrite(selection, |text| *text = content.text));
                return Some(property);
            }
        }
        self.edit(|_| {});
        None
    }

    /// Returns the finished item, without any preedit.
    pub fn finish(self) -> Item {
        if *self.buffer.rich_text() == text_of(&self.original, &self.target) {
            return self.original;
        }
        self.with_text(self.buffer.rich_text()).unwrap_or_else(|| Item::clone(&self.item))
    }

    /// Returns what is wrong with the formula or function that is being typed, and the range of the text that is wrong.
    pub fn mistake(&self) -> Option<(Mistake, Range<usize>)> {
        let text = self.buffer.rich_text();
        let (error, source) = match self.item.figure()? {
            Figure::Formula(formula) => (formula.typeset().err()?, 0..text.len()),
            Figure::Plot(_) => return mistake::in_functions(text),
            _ => {
                let formula = self.formula_round(self.buffer.caret(), |range, caret| {
                    range.start <= caret && caret <= range.end
                })?;
                let (tex, style) = inline_math::source(&text[formula.clone()]);
                let signs = (formula.len() - tex.len()) / 2;
                (TypesetFormula::new(tex, style).err()?, formula.start + signs..formula.end - signs)
            }
        };
        let range = match &error {
            FormulaError::Syntax { at: Some(at), .. } => source.start + at.start..source.start + at.end,
            _ => source,
        };
        Some((Mistake::Formula(error), range))
    }

    /// Returns whether the caret is on the first or the last line, so that `key` would take it out of the text.
    pub fn is_at_edge(&self, key: Key) -> bool {
        let Some((block, _)) = self.layout() else { return false };
        let caret = block.caret(self.buffer.caret());
        let is_at = |offset| self.buffer.selection() == (offset..offset);
        match key {
            Key::Up => caret.min.y < block.caret(0).centre().y,
            Key::Down => caret.max.y > block.caret(block.text().len()).centre().y,
            Key::Left | Key::Right if (key == Key::Left) == block.is_rtl_at(0) => {
                is_at(self.buffer.text().len())
            }
            Key::Left | Key::Right => is_at(0),
            _ => false,
        }
    }

    /// Handles Home, End, Up and Down. Returns whether the key was one of those.
    pub fn move_by_line(&mut self, Chord { key, modifiers }: Chord) -> bool {
        let Some((block, _)) = self.layout() else { return false };
        let caret = block.caret(self.buffer.caret());
        let goal_x = self.goal_x.unwrap_or(caret.min.x);
        let target = match key {
            Key::Home if modifiers.ctrl => 0,
            Key::End if modifiers.ctrl => usize::MAX,
            Key::Home | Key::End => {
                let goes_right = (key == Key::End) != block.is_rtl_at(self.buffer.caret());
                block.offset_at(caret.centre().with_x(if goes_right { 2.0 } else { -1.0 } * block.size.x))
            }
            Key::Up if self.is_at_edge(key) => 0,
            Key::Down if self.is_at_edge(key) => usize::MAX,
            Key::Up | Key::Down => {
                // Lines differ in height, and some have gaps between them.
                let step = block.font_size() / 4.0;
                let y = |steps: f64| {
                    if key == Key::Up { caret.min.y - steps * step } else { caret.max.y + steps * step }
                };
                let mut offsets = (1..16).map(|steps| block.offset_at(DVec2::new(goal_x, y(steps.into()))));
                offsets
                    .find(|&offset| block.caret(offset).min.y != caret.min.y)
                    .unwrap_or(self.buffer.caret())
            }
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
                let is_rtl = self.layout().is_some_and(|(block, _)| block.is_rtl_at(self.buffer.caret()));
                self.edit(|buffer| buffer.step((key == Key::Right) != is_rtl, reach, modifiers.shift));
            }
            _ => {}
        }
    }

    /// Returns the offset in the text that is nearest to a point on the board.
    pub fn offset_at(&self, point: DVec2) -> usize {
        let Some((block, placement)) = self.layout() else { return 0 };
        block.offset_at(placement.inverse().transform_point2(point))
    }

    /// Returns the caret's two ends, on the board.
    pub fn caret(&self) -> Option<[DVec2; 2]> {
        let (block, placement) = self.layout()?;
        let caret = block.caret((self.buffer.caret() + self.preedit.len()).min(block.text().len()));
        Some([caret.min, caret.max].map(|end| placement.transform_point2(end)))
    }

    /// Adds the caret, and as much of the selection as is in `visible`.
    pub fn add_to_overlay(&self, visible: Rect, overlay: &mut Overlay) {
        let Some((block, placement)) = self.layout() else { return };
        let on_board = |rect: Rect| rect.corners().map(|corner| placement.transform_point2(corner));
        let area = visible.transformed(placement.inverse());
        let composing = self.buffer.caret()..self.buffer.caret() + self.preedit.len();
        let underlines =
            block.boxes(composing, area).into_iter().map(on_board).map(|[.., right, left]| [left, right]);
        overlay.highlights = block.boxes(self.buffer.selection(), area).into_iter().map(on_board).collect();
        overlay.carets = underlines.chain(self.caret()).collect();
        let wrong = self.mistake().map_or_else(Vec::new, |(_, range)| block.boxes(range, area));
        overlay.mistakes = wrong.into_iter().map(on_board).collect();
        if let (Some(Figure::Table(table)), Some(cell)) = (self.item.figure(), self.cell()) {
            overlay.targets.push(
                self.item.geometry().to_board(polyline::closed(table.cell_rect(cell).corners().into())),
            );
        }
    }

    /// Returns the text as it is shown, with the item that shows it.
    fn slot(&self) -> Option<(&Item, TextSlot<'_>)> {
        let item = self.source_box().unwrap_or(&self.item);
        match (item.figure()?, self.cell()) {
            (Figure::Table(table), Some(cell)) => Some((item, table.slot(cell))),
            (figure, _) => Some((item, figure.texts().pop()?)),
        }
    }

    /// Returns the text's layout, and the map from that to the board.
    fn layout(&self) -> Option<(Rc<Block>, DAffine2)> {
        let (item, slot) = self.slot()?;
        Some(item.geometry().typeset_in(slot.content, slot.area, TextPaint::default()))
    }

    /// Returns the range of the formula within the text for which `holds` is true of it and `offset`.
    fn formula_round(
        &self,
        offset: usize,
        holds: impl Fn(&Range<usize>, usize) -> bool,
    ) -> Option<Range<usize>> {
        let text = self.buffer.rich_text();
        let marked = [offset, offset.saturating_sub(1)]
            .into_iter()
            .find_map(|at| text.extent(at, |style| style.math))?;
        let found = inline_math::find(&text[marked.clone()]).into_iter();
        found
            .map(|range| marked.start + range.start..marked.start + range.end)
            .find(|range| holds(range, offset))
    }

    fn update_item(&mut self) {
        let mut text = self.buffer.rich_text().clone();
        let selection = self.buffer.selection();
        // A formula that the caret is inside shows its source. One with a mistake does so anyway.
        for end in [selection.start, selection.end] {
            if let Some(formula) = self.formula_round(end, |range, end| range.start < end && end < range.end)
                && self.mistake().is_none()
            {
                text.restyle(formula, |style| style.math = false);
            }
        }
        if self.is_composing() {
            let caret = self.buffer.caret();
            text.replace_range(caret..caret, &RichText::styled(&self.preedit, &self.buffer.typing_style()));
        }
        // An empty label has never been measured, and the caret needs its place.
        let is_unchanged = !text.is_empty() && text == text_of(&self.original, &self.target);
        let item = if is_unchanged { Some(self.original.clone()) } else { self.with_text(&text) };
        if let Some(item) = item {
            self.item = Arc::new(item);
        }
        if let Target::Source(source_box) = &mut self.target {
            source_box.update(&self.item, &text);
        }
    }

    /// Returns the item with this text, unless no board could hold that.
    fn with_text(&self, text: &RichText) -> Option<Item> {
        // A formula remembers its last source that had no mistake.
        let base = if self.source_box().is_some() { &*self.item } else { &self.original };
        let edit = |figure: &mut Figure| match (figure, self.cell()) {
            (Figure::Formula(formula), _) => formula.set_tex(text),
            (Figure::Plot(plot), _) => plot.set_functions(text),
            (Figure::Table(table), Some(cell)) => table.set_text(cell, text.clone()),
            (figure, _) => figure.edit_text(&|content| content.text.clone_from(text)),
        };
        (text.len() <= MAX_BYTES).then(|| base.edited(edit)).filter(|item| item.validate().is_ok())
    }
}

fn text_of(item: &Item, target: &Target) -> RichText {
    match (item.figure(), target) {
        (Some(Figure::Table(table)), Target::Cell(cell)) => table.cell(*cell).content.text.clone(),
        (Some(figure), Target::Text) if let Some((content, _)) = figure.text_content() => {
            content.text.clone()
        }
        _ => item.text().into(),
    }
}
