//! Assembles the frames of the main window and of the audience window.

use glam::DVec2;

use super::audience::TeacherTab;
use super::board_view::{black_screen, host_cover};
use super::workspace::Workspace;
use crate::aids::{AidPainter, Viewer};
use crate::render::{Appearance, Frame};

/// Returns the board, the selection, the aids and the interface, in that order.
pub fn main_window(workspace: &mut Workspace) -> Frame {
    let options = workspace.frame_options();
    let Workspace { tabs, window, .. } = workspace;
    let tab = tabs.active_mut();
    if tab.is_blank() {
        return Frame { commands: vec![black_screen(options.viewport)] };
    }
    let preview_scene = tab.opening.as_ref().and_then(|opening| opening.preview_scene.as_ref());
    let (mut commands, aids) = tab.view.draw(&mut tab.document, &mut tab.editor, preview_scene, options);

    let viewer = if tab.document.lesson.is_some() || host_cover(&tab.document).is_some() {
        Viewer::Audience
    } else if window.audience.is_some() {
        Viewer::TeacherAlone
    } else {
        Viewer::Teacher
    };
    let mut painter =
        AidPainter::new(options.appearance, options.viewport.drawn(), options.viewport.size, viewer);
    painter.draw(&aids);
    for person in tab.document.people() {
        if let Some(cursor) = person.presence.cursor {
            painter.cursor(cursor, person.name(), person.color());
        }
    }
    window.ui.draw_aids(painter.finish(), options.appearance, &mut commands);

    workspace.lay_out();
    let Workspace { tabs, window, library, .. } = workspace;
    library.request_thumbnails(tabs, window);
    let tab = tabs.active_mut();
    tab.page_thumbnails.request(&window.ui.shown_pages(), &tab.document, options.appearance);
    window.ui.draw(Appearance { background: None, ..options.appearance }, &mut commands);
    Frame { commands }
}

/// Returns the frame for an audience window of `size` device pixels, which is empty if that is closed.
pub fn audience_window(workspace: &mut Workspace, size: DVec2) -> Frame {
    let options = workspace.frame_options();
    let Workspace { tabs, window, now, .. } = workspace;
    let Some(audience) = &mut window.audience else { return Frame::default() };
    let tab = tabs.active_mut();
    let teacher_tab = TeacherTab {
        is_blank: tab.is_blank(),
        document: &mut tab.document,
        editor: &mut tab.editor,
        view: &mut tab.view,
        options,
        timer: window.timer.as_ref().map(|timer| timer.model(*now)),
    };
    audience.frame(teacher_tab, &mut window.ui, size)
}
