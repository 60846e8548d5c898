//! Runs the library's file operations one at a time, says how each went, and undoes them.

use std::time::Duration;

use crate::app::tabs::Tabs;
use crate::app::window::Window;
use crate::disk;
use crate::i18n::tr;
use crate::jobs::{Job, Priority};
use crate::library::{FileOperation, OperationError, entry_name};
use crate::ui::LibraryStatus;

struct Running {
    operation: FileOperation,
    is_undo: bool,
    job: Job<Result<FileOperation, OperationError>>,
}

#[derive(Default)]
pub struct Operations {
    pub status: Option<LibraryStatus>,
    running: Option<Running>,
    /// The operations that undo those that have been done, oldest first.
    undo_stack: Vec<FileOperation>,
}

impl Operations {
    pub fn can_undo(&self) -> bool {
        !self.undo_stack.is_empty()
    }

    #[cfg(test)]
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Starts an operation. The one before it must have been collected.
    pub fn start(&mut self, operation: FileOperation, tabs: &mut Tabs, window: &mut Window) {
        self.start_as(operation, false, tabs, window);
    }

    pub fn undo(&mut self, tabs: &mut Tabs, window: &mut Window) {
        if let Some(operation) = self.undo_stack.pop()
            && !self.start_as(operation.clone(), true, tabs, window)
        {
            self.undo_stack.push(operation);
        }
    }

    /// Returns whether an operation has finished, after waiting up to `timeout` for it.
    pub fn collect(&mut self, tabs: &mut Tabs, window: &mut Window, timeout: Duration) -> bool {
        let Some(result) = self.running.as_ref().and_then(|running| running.job.wait(timeout)) else {
            return false;
        };
        let Some(Running { operation, is_undo, .. }) = self.running.take() else { return false };
        // A move can also fail afterwards, in recording the new path.
        let moved = match &operation {
            FileOperation::Move { from, to } if matches!(result, Ok(Ok(_))) || !from.exists() => {
                Some((&**from, &**to))
            }
            _ => None,
        };
        tabs.release(moved, window);
        match result {
            Ok(Ok(undo)) => {
                self.status = Some(LibraryStatus { text: describe(&operation), is_error: false });
                self.undo_stack.extend((!is_undo).then_some(undo));
                if let FileOperation::Move { to: path, .. }
                | FileOperation::Duplicate { to: path, .. }
                | FileOperation::Restore(path)
                | FileOperation::CreateFolder(path) = &operation
                {
                    window.ui.focus_in_library(path);
                }
            }
            Ok(Err(cause)) => self.fail(&operation, cause.to_string(), window),
            Err(panicked) => self.fail(&operation, panicked.to_string(), window),
        }
        true
    }

    /// Returns false if the operation cannot be done now.
    fn start_as(
        &mut self,
        operation: FileOperation,
        is_undo: bool,
        tabs: &mut Tabs,
        window: &mut Window,
    ) -> bool {
        let moves_files = matches!(operation, FileOperation::Move { .. } | FileOperation::Trash(_));
        if moves_files && !tabs.hold(operation.subject(), window) {
            self.fail(&operation, tr!("cause-busy"), window);
            return false;
        }
        let folders = tabs.profile.folders.clone();
        let work = operation.clone();
        let job = tabs.pool().spawn(Priority::Sequential, move |_| work.run(&folders));
        self.running = Some(Running { operation, is_undo, job });
        true
    }

    fn fail(&mut self, operation: &FileOperation, cause: String, window: &mut Window) {
        let text = tr!("library-failed", name = entry_name(operation.subject()), cause = cause);
        if window.ui.shows_library() {
            self.status = Some(LibraryStatus { text, is_error: true });
        } else {
            window.show_error(text);
        }
    }
}

fn describe(operation: &FileOperation) -> String {
    let name = entry_name(operation.subject());
    match operation {
        FileOperation::Move { from, to } if from.parent() == to.parent() => {
            tr!("library-renamed", name = name, to = entry_name(to))
        }
        FileOperation::Move { to, .. } => {
            tr!("library-moved", name = name, to = entry_name(disk::folder_of(to)))
        }
        FileOperation::Duplicate { to, .. } => tr!("library-duplicated", name = entry_name(to)),
        FileOperation::Trash(_) => tr!("library-trashed", name = name),
        FileOperation::Restore(_) => tr!("library-restored", name = name),
        FileOperation::CreateFolder(_) => tr!("library-folder-made", name = name),
        FileOperation::RemoveFolder(_) => tr!("library-folder-removed", name = name),
        FileOperation::SetPinned(_, true) => tr!("library-pinned", name = name),
        FileOperation::SetPinned(_, false) => tr!("library-unpinned", name = name),
        FileOperation::SetListed(_, true) => tr!("library-listed", name = name),
        FileOperation::SetListed(_, false) => tr!("library-unlisted", name = name),
    }
}
