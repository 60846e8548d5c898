//! The edits of a recording that is being played, which have an undo of their own. The board's stays as it is.

use crate::history::Direction;
use crate::recording::{Cuts, Details};

pub enum Edit {
    Cuts(Cuts),
    /// The words of the caption with this index.
    Caption(usize, String),
}

impl Edit {
    /// Makes the edit, and returns the one that reverts it.
    fn apply(mut self, details: &mut Details) -> Self {
        match &mut self {
            Self::Cuts(cuts) => std::mem::swap(cuts, &mut details.cuts),
            Self::Caption(index, text) => {
                if let Some(caption) = details.captions.as_mut().and_then(|captions| captions.get_mut(*index))
                {
                    std::mem::swap(text, &mut caption.text);
                }
            }
        }
        self
    }
}

#[derive(Default)]
pub struct EditStacks {
    undo: Vec<Edit>,
    redo: Vec<Edit>,
}

impl EditStacks {
    pub fn apply(&mut self, edit: Edit, details: &mut Details) {
        self.undo.push(edit.apply(details));
        self.redo.clear();
    }

    /// Undo goes on through the cuts that were made before the recording was opened, since those are stored in order.
    pub fn step(&mut self, direction: Direction, details: &mut Details) {
        match direction {
            Direction::Undo => {
                let edit = self.undo.pop().or_else(|| details.cuts.without_last().map(Edit::Cuts));
                self.redo.extend(edit.map(|edit| edit.apply(details)));
            }
            Direction::Redo => self.undo.extend(self.redo.pop().map(|edit| edit.apply(details))),
        }
    }

    pub fn can_step(&self, direction: Direction, details: &Details) -> bool {
        match direction {
            Direction::Undo => !self.undo.is_empty() || details.cuts != Cuts::default(),
            Direction::Redo => !self.redo.is_empty(),
        }
    }
}
