//! Dispatches an `EditorAction`.

use super::{clipboard, formatting, insert, layers, links, pages, styling, view};
use crate::editor::{Context, EditorAction, formula_keys, typing};
use crate::i18n::tr;
use crate::input::{Chord, Modifiers};

pub fn perform(cx: &mut Context, action: EditorAction) {
    let state = &mut *cx.state;
    match action {
        EditorAction::Layers(_)
        | EditorAction::SetPattern(_)
        | EditorAction::SetBackground(_)
        | EditorAction::Paste(_)
        | EditorAction::PasteStyled(_)
        | EditorAction::SetLink(_)
        | EditorAction::InsertImage(..)
        | EditorAction::SwapSlides(_)
        | EditorAction::Restore(_)
        | EditorAction::ClearHistory
            if state.view_only => {}
        // The editor makes a gesture of this, unless the board can only be viewed.
        EditorAction::Nudge { .. } => {}
        EditorAction::Restore(number) => cx.restore(number),
        EditorAction::ClearHistory => cx.clear_history(),
        EditorAction::Layers(edit) => layers::edit(cx, edit),
        EditorAction::SetPattern(pattern) => layers::set_pattern(cx, pattern),
        EditorAction::SetBackground(color) => layers::set_background(cx, color),
        EditorAction::Paste(text) => clipboard::paste(cx, &text),
        EditorAction::PasteStyled(clipping) => clipboard::paste_styled(cx, &clipping),
        EditorAction::SetLink(link) => links::set(cx, link.as_deref()),
        EditorAction::FollowLink(link) => links::follow(cx, &link),
        EditorAction::SetLanguage(language) => formatting::set_language(cx, &language),
        EditorAction::InsertTex(tex) => {
            typing::edit_buffer(cx, |buffer| formula_keys::insert_template(buffer, &tex));
            typing::keep_caret_in_view(cx.state);
        }
        EditorAction::PressKey(key) => typing::press(cx, Chord { key, modifiers: Modifiers::default() }),
        EditorAction::InsertImage(asset, size) => insert::image(cx, asset, size),
        EditorAction::SwapSlides(index) => pages::swap_slides(cx, index),
        EditorAction::Restyle { to, last } => styling::restyle(cx, to, last),
        EditorAction::RememberColor(color) => state.tools.remember_color(color),
        EditorAction::SavePreset(index) => {
            if let (Some(pen), Some(preset)) = (state.tools.pen(), state.tools.presets.get_mut(index)) {
                *preset = pen;
                state.toast(tr!("toast-preset-saved", number = index + 1));
            }
        }
        EditorAction::Set(setting) => {
            state.settings.set(setting);
            state.camera.reduced_motion = state.settings.reduced_motion;
        }
        EditorAction::ViewOnly(view_only) => state.view_only = view_only,
        EditorAction::GoToPage(index) => pages::go_to(state, index),
        EditorAction::Reveal(id) => view::reveal(cx, id),
        EditorAction::ShowMatch { item, query } => view::show_match(cx, item, &query),
        EditorAction::FlyTo(view) => state.camera.fly_to(view),
        EditorAction::JumpTo(view) => state.camera.jump_to(view),
        EditorAction::CentreOn(point) => {
            state.camera.jump_to(state.camera.centred_on(point, state.camera.view().zoom))
        }
        EditorAction::SetTopInset(height) => state.camera.top_inset = height,
        EditorAction::Resize(viewport) => state.camera.resize(viewport),
    }
}
