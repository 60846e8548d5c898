//! Takes a tab from the scratch board that stands in to the board that it is opening.

use std::time::Duration;

use super::earlier_board::EarlierBoard;
use super::opening::Opening;
use super::profile::Profile;
use super::tab::Tab;
use super::window::Window;
use super::{presentation, reports};
use crate::document::{IfMissing, Loaded, Loader, OpenError, OpenRequest};
use crate::editor::EditorAction;
use crate::editor::actions::pages;
use crate::i18n::tr;
use crate::store::Preview;
use crate::ui::Leader;

/// Starts loading the tab's board, if it is waiting for that.
pub fn start(tab: &mut Tab, profile: &Profile) {
    let pattern = tab.document.board().scene().layers().pattern();
    let Some(opening) = tab.opening.as_mut().filter(|opening| opening.loader.is_none() && !opening.is_held)
    else {
        return;
    };
    let if_missing = if opening.is_from_command_line { IfMissing::Create } else { IfMissing::Fail };
    let request = OpenRequest { source: opening.source.clone(), if_missing, pattern };
    opening.loader = Some(Loader::start(request, &profile.folders, &tab.document.jobs.pool));
}

/// Shows the board if it loads within `timeout`, and returns whether it did, or why it never will.
pub fn update(
    tab: &mut Tab,
    window: &mut Window,
    profile: &Profile,
    timeout: Duration,
) -> Result<bool, OpenError> {
    let Some(loader) = tab.opening.as_ref().and_then(|opening| opening.loader.as_ref()) else {
        return Ok(false);
    };
    let has_work = !tab.document.is_untouched() || tab.editor.unfinished().stroke.is_some();
    if has_work && tab.document.file.is_scratch() {
        // The load may take long, and what is drawn meanwhile must not wait for it.
        let name = tr!("name-drawn-while-loading", name = tab.document.file.name());
        tab.document.file.keep_as(name);
    }
    // Changing boards now would cut a stroke short, or drop an image that is on its way to the scratch board.
    if tab.editor.has_gesture() || !tab.pending_pastes.is_empty() || tab.document.jobs.is_editing_or_copying()
    {
        return Ok(false);
    }
    let preview = loader.take_preview(timeout);
    let result = loader.take_result(timeout);
    if let Some(preview) = preview.filter(|_| tab.state().scene().is_empty()) {
        show_preview(tab, window, preview);
    }
    let Some(loaded) = result.transpose()? else { return Ok(false) };
    if let Some(opening) = tab.opening.take() {
        finish(tab, window, profile, loaded, opening);
    }
    Ok(true)
}

fn show_preview(tab: &mut Tab, window: &Window, Preview { view, layers, overview, scene }: Preview) {
    let fitting = || pages::initial_view(tab.state(), scene.as_ref()?);
    tab.send(EditorAction::JumpTo(view.or_else(fitting).unwrap_or_default()));
    if let Some(opening) = &mut tab.opening {
        opening.overview_layers = Some(layers);
        opening.preview_scene = scene;
    }
    tab.view.clear();
    tab.view.renderer.set_appearance(tab.appearance(window));
    tab.view.renderer.load_overview(overview);
}

fn finish(tab: &mut Tab, window: &mut Window, profile: &Profile, loaded: Loaded, opening: Opening) {
    let Loaded { document, view, warnings, imported_from } = loaded;
    let view_while_loading = tab.state().camera.view();
    presentation::end(tab, window);
    let mut scratch = tab.replace_document(document);
    match view {
        Some(view) => {
            if !opening.shows_overview() {
                tab.send(EditorAction::JumpTo(view));
            }
            tab.document.file.set_initial_view(view);
        }
        None => tab.fit(),
    }
    if tab.document.is_joined() && tab.document.is_read_only() {
        tab.following.follow(Some(Leader::Host));
    }
    window.warn(warnings);
    tab.carry_over(scratch.board().scene(), view_while_loading);
    if tab.state().view_only && scratch.board().item_count() > 0 {
        window.warn([tr!("banner-drawn-while-loading")]);
    }
    // An export of the scratch board is of what was drawn a moment ago, and so is quick.
    if let Some(Err(error)) = scratch.jobs.take_export(Duration::MAX) {
        reports::job_error(window, error);
    }
    if opening.shows_overview() {
        tab.view.invalidate()
    } else {
        tab.view.clear()
    }
    tab.stand_in = Some(scratch);
    if !imported_from.is_empty() && !profile.is_read_only {
        tab.earlier_board =
            EarlierBoard::search(imported_from, profile.library.clone(), &tab.document.jobs.pool);
    }
    if let Some(then) = opening.then {
        tab.follow_up(then);
    }
}
