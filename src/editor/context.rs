//! A document and its editor's state, borrowed together for as long as one input or command takes.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::large_edit::LargeEdit;
use super::{EditorState, Selection};
use crate::document::{Document, Reload};
use crate::history::Direction;
use crate::i18n::tr;
use crate::model::{
    BindTarget, Board, Change, Content, Id, Item, LinkTarget, Operation, Origin, Transaction,
};
use crate::render::DragPreview;

/// Tools and commands edit through this, either as a preview or as a transaction.
pub struct Context<'a> {
    pub state: &'a mut EditorState,
    document: &'a mut Document,
}

impl<'a> Context<'a> {
    /// Waits for any large edit first, so that whatever is done next builds on it.
    pub(super) fn new(state: &'a mut EditorState, document: &'a mut Document) -> Self {
        let mut cx = Self::without_waiting(state, document);
        cx.finish_large_edit(Duration::MAX);
        cx
    }

    /// This is for input that neither edits nor begins a gesture.
    pub(super) fn without_waiting(state: &'a mut EditorState, document: &'a mut Document) -> Self {
        Self { state, document }
    }

    /// Returns the document's board, without the preview.
    pub fn board(&self) -> &Board {
        self.document.board()
    }

    /// Returns an item as it is shown, including the preview.
    pub(super) fn item(&self, id: Id) -> Option<&Arc<Item>> {
        self.state.preview.get(self.board(), id)
    }

    pub(super) fn bind_target(&self, id: Id) -> Option<BindTarget> {
        BindTarget::of(self.item(id)?)
    }

    /// Applies one transaction, which replaces any preview, and returns the change that it made.
    pub fn apply(&mut self, operations: impl IntoIterator<Item = Operation>) -> Arc<Change> {
        let time = self.state.time_of_day(self.state.now);
        let transaction = Transaction {
            origin: Origin::LOCAL,
            time,
            operations: operations.into_iter().chain(self.routing_option()).collect(),
        };
        let result = self.document.apply(transaction);
        self.finish_edit(result).unwrap_or_default()
    }

    /// Starts a transaction that is too large to work out between two frames. Nothing else may be done with
    /// this context afterwards.
    pub(super) fn apply_later(
        &mut self,
        dragged: Option<DragPreview>,
        operations: impl FnOnce(&Selection) -> Vec<Operation> + Send + 'static,
    ) {
        let time = self.state.time_of_day(self.state.now);
        let selection = self.state.selection.clone();
        let option = self.routing_option();
        let operations =
            move |selection: &Selection| operations(selection).into_iter().chain(option).collect();
        self.state.large_edit = Some(LargeEdit::start(self.document, time, selection, dragged, operations));
    }

    /// Applies the large edit, if there is one and it is ready within `timeout`.
    pub(super) fn finish_large_edit(&mut self, timeout: Duration) {
        let Some(outcome) = self.state.large_edit.as_ref().and_then(|edit| edit.wait(timeout)) else {
            return;
        };
        let finished = self.state.large_edit.take();
        match outcome.and_then(|(edit, selection)| Ok((self.document.apply_prepared(edit)?, selection))) {
            Ok((change, selection)) if !change.is_empty() => {
                let old_edits = self.state.preview.follow(self.document);
                let old_selection = std::mem::replace(&mut self.state.selection, selection);
                self.document.jobs.pool.drop_later((finished, old_edits, old_selection));
            }
            unchanged => drop(self.finish_edit(unchanged)),
        }
    }

    /// Applies one transaction, and selects the items that it inserts.
    pub(super) fn insert_and_select(&mut self, items: impl IntoIterator<Item = Item>) {
        let change = self.apply([Operation::insert(items)]);
        self.state.selection = Selection::of(self.state.scene(), &change.added);
    }

    /// Replaces each selected item with what `edit` makes of it, as one transaction.
    pub fn edit_selection(&mut self, edit: impl FnMut(&Item) -> Item) {
        let edited = self.state.selection.items().iter().map(Arc::as_ref).map(edit);
        self.apply([Operation::replace(edited)]);
    }

    /// Undoes or redoes the user's last step, and returns the change that this made.
    pub(super) fn step(&mut self, direction: Direction) -> Option<Arc<Change>> {
        let result = self.document.step(direction, Origin::LOCAL, self.state.time_of_day(self.state.now));
        self.finish_edit(result).flatten()
    }

    /// Puts the board back as it was before the entry with this number.
    pub(super) fn restore(&mut self, number: u64) {
        let result = self.document.restore(number, self.state.time_of_day(self.state.now));
        self.finish_edit(result);
    }

    /// Makes the board what its file now holds, as one step that can be undone.
    pub fn reload(&mut self, reload: Reload) {
        let result = self.document.reload(reload, self.state.time_of_day(self.state.now));
        self.finish_edit(result);
    }

    pub(super) fn clear_history(&mut self) {
        let result = self.document.clear_history();
        self.finish_edit(result);
    }

    /// Previews the removal of some items, and the addition or replacement of others. If one of those
    /// is invalid, the whole preview is dropped.
    pub(super) fn preview(&mut self, removed: &[Arc<Item>], added: impl IntoIterator<Item = Item>) {
        let added: Vec<_> = added.into_iter().map(Arc::new).collect();
        if added.iter().all(|item| item.validate().is_ok()) {
            self.state.preview.edit(self.document.board(), removed, added);
        } else {
            self.discard_preview();
        }
    }

    /// Previews `item` in place of the one with its id, or as a new one.
    pub(super) fn preview_item(&mut self, item: Item) {
        self.preview(&[], [item]);
    }

    /// Applies all that has been previewed as one transaction.
    pub(super) fn commit_preview(&mut self) {
        if !self.state.preview.is_empty() {
            self.apply(self.state.preview.operations(self.board()));
        }
    }

    pub(super) fn discard_preview(&mut self) {
        self.state.preview.reset(self.document);
    }

    /// Selects just this item, if it exists and can be edited.
    pub(super) fn select(&mut self, id: Id) {
        self.state.selection = Selection::of(self.state.scene(), self.item(id));
    }

    /// Updates the selection to the items as they are shown now, without any that are gone or locked.
    pub(super) fn refresh_selection(&mut self) {
        let items = self.state.selection.items().iter().filter_map(|item| self.item(item.id));
        self.state.selection = Selection::of(self.state.scene(), items);
    }

    /// Returns the selection with everything that moves with it, from back to front.
    pub fn selection_with_contents(&self) -> Vec<Arc<Item>> {
        self.state.selection.with_contents(self.state.scene(), self.board())
    }

    /// Returns whether the active layer can take new items, and tells the user if it cannot.
    pub(super) fn check_active_layer(&mut self) -> bool {
        let layer = self.state.active_layer();
        let message = match (layer.hidden, layer.locked) {
            (false, false) => return true,
            (true, _) => tr!("toast-layer-hidden", name = &layer.name),
            (false, true) => tr!("toast-layer-locked", name = &layer.name),
        };
        self.state.toast(message);
        false
    }

    /// Returns an id that nothing has. A log that is replayed onto the board that it made meets its own ids.
    pub(super) fn new_id(&mut self) -> Id {
        loop {
            let id = self.state.ids.next();
            if self.item(id).is_none() && self.state.scene().layers().get(id).id != id {
                return id;
            }
        }
    }

    /// Makes an item that goes in front of all others on the active layer. It is not on the board yet.
    pub(super) fn new_item(&mut self, origin: DVec2, content: impl Into<Content>, at: Duration) -> Item {
        Item {
            layer: self.state.active_layer().id,
            created: self.state.time_of_day(at),
            ..Item::new(self.new_id(), origin, content).at_order(self.state.scene().order_in_front())
        }
    }

    /// Makes copies of `items`, which are back to front, to go in front of all others. The copies form
    /// new groups, and their connectors are bound to other copies or else to nothing. A link to one of the items
    /// leads to its copy.
    pub(super) fn copies(&mut self, items: &[Arc<Item>]) -> Vec<Item> {
        let front = self.state.scene().order_in_front();
        let created = self.state.time_of_day(self.state.now);
        let ids: FxHashMap<Id, Id> = items.iter().map(|item| (item.id, self.new_id())).collect();
        let mut groups = FxHashMap::default();
        let mut new_group = |group: &Id| *groups.entry(*group).or_insert_with(|| self.state.ids.next());
        let copy = |(index, item): (usize, &Arc<Item>)| Item {
            id: ids[&item.id],
            groups: item.groups.iter().map(&mut new_group).collect(),
            created,
            locked: false,
            ..Item::clone(item).with_targets(|id| ids.get(&id).copied()).at_order(front + index as i64)
        };
        let relink = |copy: Item| match copy.link().map(LinkTarget::of) {
            Some(LinkTarget::Item(target)) if let Some(new) = ids.get(&target) => {
                copy.with_link(Some(&new.to_string()))
            }
            _ => copy,
        };
        items.iter().enumerate().map(copy).map(relink).collect()
    }

    fn routing_option(&self) -> Option<Operation> {
        self.state.replays_old_log.then_some(Operation::IgnoreObstacles)
    }

    fn finish_edit<T>(&mut self, result: Result<T, impl ToString>) -> Option<T> {
        self.discard_preview();
        self.refresh_selection();
        self.state.matches.clear();
        self.state.clicked_link = None;
        self.state.pdf_selection = None;
        result
            .inspect_err(|error| self.state.toast(tr!("toast-edit-refused", cause = error.to_string())))
            .ok()
    }
}
