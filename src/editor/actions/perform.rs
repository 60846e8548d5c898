//! Dispatches an `EditorAction`.

use super::styling::Effect;
use super::{
    clipboard, formatting, insert, keyboard, layers, links, matches, page_edits, pages, pdf_marks, plots,
    styling,
};
use crate::editor::{Context, EditorAction, formula_keys, typing};
use crate::i18n::tr;
use crate::input::{Chord, Key, Modifiers, Step};
use crate::model::Page;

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
        | EditorAction::SetShapeKind(_)
        | EditorAction::EditPlot(_)
        | EditorAction::AddSlide(_)
        | EditorAction::InsertItems { .. }
        | EditorAction::ConvertInk { .. }
        | EditorAction::PickColor(_)
        | EditorAction::SwapSlides(_)
        | EditorAction::MovePage { .. }
        | EditorAction::InsertPages { .. }
        | EditorAction::HighlightPdfText(_)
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
        EditorAction::PressKey(key @ (Key::Left | Key::Right)) => {
            let direction = if key == Key::Right { Step::Next } else { Step::Previous };
            typing::edit_buffer(cx, |buffer| formula_keys::step(buffer, direction));
        }
        EditorAction::PressKey(Key::Backspace) => drop(typing::edit_buffer(cx, formula_keys::erase_symbol)),
        EditorAction::PressKey(key) => typing::press(cx, Chord { key, modifiers: Modifiers::default() }),
        EditorAction::InsertImage(asset, size) => insert::image(cx, asset, size),
        EditorAction::SwapSlides(index) => page_edits::swap_slides(cx, index),
        EditorAction::MovePage { from, to } => page_edits::reorder(cx, from, to),
        EditorAction::InsertPages { index, pages, pdf } => page_edits::insert(
            cx,
            index,
            pages.into_iter().map(|page| Page { asset: pdf.clone(), ..page }).collect(),
        ),
        EditorAction::HighlightPdfText(color) => pdf_marks::add(cx, pdf_marks::Mark::Highlight(color)),
        EditorAction::Restyle { to, last } => {
            styling::restyle(cx, to, if last { Effect::Commit } else { Effect::Preview })
        }
        EditorAction::EditPlot(edit) => plots::edit(cx, edit),
        EditorAction::Latch(modifiers) => state.tools.latch(modifiers),
        EditorAction::SetEraserSize(size) => state.tools.eraser_size = size,
        EditorAction::AddSlide(index) => page_edits::add_slide(cx, index),
        EditorAction::PickColor(role) => state.eyedropper = Some(role),
        EditorAction::SetShapeKind(kind) => styling::set_shape_kind(cx, &kind),
        EditorAction::ConvertInk { strokes, text, at, font_size } => {
            insert::in_place_of_ink(cx, &strokes, &text, at, font_size)
        }
        EditorAction::InsertItems { json, at } => insert::from_json(cx, &json, at),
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
        EditorAction::Select(id) => keyboard::go_to(cx, id),
        EditorAction::ShowInk(bounds) => matches::show_ink(state, bounds),
        EditorAction::ViewOnly(view_only) => state.view_only = view_only,
        EditorAction::GoToPage(index) => pages::go_to(state, index),
        EditorAction::ClearMatches => {
            state.matches.clear();
            state.pdf_selection = None;
        }
        EditorAction::Reveal(id) => matches::reveal(cx, id),
        EditorAction::ShowPhrase { item, phrase, occurrence } => {
            matches::show_phrase(cx, item, &phrase, occurrence)
        }
        EditorAction::ShowMatch { item, query } => matches::show_words(cx, item, &query),
        EditorAction::FlyTo(view) => state.camera.fly_to(view),
        EditorAction::JumpTo(view) => state.camera.jump_to(view),
        EditorAction::CentreOn(point) => {
            state.camera.jump_to(state.camera.centred_on(point, state.camera.view().zoom))
        }
        EditorAction::SetTopInset(height) => state.camera.top_inset = height,
        EditorAction::Resize(viewport) => pages::resize(state, viewport),
        EditorAction::SetSidePanels(panels) => pages::set_side_panels(state, panels),
    }
}
