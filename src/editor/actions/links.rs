//! Setting, showing and following links.

use std::ops::Range;

use glam::DVec2;

use super::{pages, view};
use crate::editor::{Context, EditorEvent, EditorState, PlacedLink, Selection, Tool, typing};
use crate::formats::markup::Clipping;
use crate::geometry::{Rect, polygon_contains};
use crate::i18n::tr;
use crate::media::pdf::{self, PdfTarget};
use crate::model::{Item, LinkTarget, PdfPage};
use crate::text::{Buffer, CharStyle, RichText};

/// A click this many pixels from a badge still hits it.
const BADGE_TOLERANCE: f64 = 6.0;

/// Returns whether there is text or an item to give a link to.
pub fn can_set(state: &EditorState) -> bool {
    !state.view_only && (state.text.is_some() || !state.selection.is_empty())
}

/// Returns the link that `set` would replace.
pub fn current(state: &EditorState) -> Option<PlacedLink> {
    let Some(text) = &state.text else {
        return PlacedLink::of_item(state.selection.single()?);
    };
    let buffer = text.buffer();
    let link = buffer.rich_text().style_at(link_round_caret(buffer)?.start).link.as_deref()?;
    Some(PlacedLink { link: link.into(), item: text.item().id, area: Rect::enclosing(text.caret()?) })
}

/// Returns the link that was clicked, if one was.
pub fn clicked(state: &EditorState) -> Option<&PlacedLink> {
    state.clicked_link.as_ref().filter(|_| state.text.is_none())
}

/// Returns the linked text or the badge under the pointer, if the tool is one that can click it.
pub fn under_pointer(state: &EditorState) -> Option<PlacedLink> {
    let can_click = state.view_only
        || matches!(state.tools.tool, Tool::Select | Tool::Hand | Tool::Laser | Tool::PdfText);
    let point = Some(state.to_board(state.pointer)).filter(|_| can_click && state.text.is_none())?;
    let near = Rect::around(point, BADGE_TOLERANCE * state.pixel_size());
    let scene = state.scene();
    let candidates = scene.intersecting(near).into_iter();
    let candidates = candidates
        .filter(|item| scene.is_visible(item) && (item.link().is_some() || item.figure().is_some()));
    scene
        .in_paint_order(candidates)
        .into_iter()
        .rev()
        .find_map(|item| link_at(item, point, near).or_else(|| pdf_link_at(state, item, point)))
}

/// Shows where the link under the pointer leads or, with Ctrl, follows one that has been showing that already.
pub(in crate::editor) fn click(cx: &mut Context) {
    let state = &mut *cx.state;
    let of_item = || PlacedLink::of_item(state.pick(state.pointer_position(), |item| item.link().is_some())?);
    // A PDF's table of contents works as it does in other readers.
    let turns_page = |link: &PlacedLink| {
        let is_in_pdf =
            state.scene().pages().iter().any(|page| page.id == link.item && page.link().is_none());
        is_in_pdf && state.selection.is_empty() && matches!(LinkTarget::of(&link.link), LinkTarget::Item(_))
    };
    match under_pointer(state) {
        Some(link) if turns_page(&link) => follow(cx, &link.link),
        Some(PlacedLink { link, .. }) if state.pointer.modifiers().ctrl => follow(cx, &link),
        hovered => {
            let clicked = hovered.or_else(of_item);
            // A click on a badge has missed the item itself.
            if let Some(clicked) =
                clicked.as_ref().filter(|_| state.tools.tool == Tool::Select && state.selection.is_empty())
            {
                cx.select(clicked.item);
            }
            cx.state.clicked_link = clicked;
        }
    }
}

/// Follows the link at the caret or on the selected item, whose card is showing where it leads.
pub fn follow_current(cx: &mut Context) {
    if let Some(PlacedLink { link, .. }) = current(cx.state) {
        typing::finish(cx);
        follow(cx, &link);
    }
}

pub(super) fn follow(cx: &mut Context, link: &str) {
    cx.state.clicked_link = None;
    match LinkTarget::of(link) {
        LinkTarget::Url(url) => cx.state.events.push(EditorEvent::OpenUrl(url.encoded())),
        LinkTarget::Item(id) => match cx.item(id).filter(|item| cx.state.scene().is_visible(item)).cloned() {
            Some(page) if page.page().is_some() => pages::fly_to(cx.state, page.bounds),
            Some(item) => {
                view::go_to_item(cx.state, &item);
                let is_selectable = cx.state.tools.tool == Tool::Select && !item.is_container();
                cx.state.selection = Selection::of(cx.state.scene(), is_selectable.then_some(&item));
            }
            None => cx.state.toast(tr!("toast-link-leads-nowhere")),
        },
    }
}

/// Links the selected text, or else the selected items. With only a caret, the link is typed there.
pub(super) fn set(cx: &mut Context, link: Option<&str>) {
    if !cx.state.is_typing_rich_text() {
        if let Some(id) = cx.state.typed_item().map(|item| item.id) {
            typing::finish(cx);
            cx.select(id);
        }
        return cx.edit_selection(|item| item.with_link(link));
    }
    let place_name = |link: &str| match LinkTarget::of(link) {
        LinkTarget::Item(id) => cx.item(id)?.text().lines().next().map(String::from),
        LinkTarget::Url(_) => None,
    };
    let words = link.map(|link| place_name(link).unwrap_or_else(|| link.into()));
    typing::edit_buffer(cx, |buffer| {
        let selection = buffer.selection();
        let range =
            Some(selection.clone()).filter(|range| !range.is_empty()).or_else(|| link_round_caret(buffer));
        if let Some(range) = range {
            buffer.rewrite(selection, |text| text.restyle(range, |style| style.link = link.map(Into::into)));
        } else if let Some(words) = words {
            buffer.insert_rich(&RichText::styled(
                &words,
                &CharStyle { link: link.map(Into::into), ..buffer.typing_style() },
            ));
        }
    });
}

/// Copies a link to the selected item, to be pasted into another item's link.
pub fn copy_link_to_item(cx: &mut Context) {
    if let Some(item) = cx.state.selection.items().first() {
        cx.state.events.push(EditorEvent::Copy(Clipping::plain(format!("#{}", item.id))));
        cx.state.toast(tr!("toast-link-copied"));
    }
}

fn link_at(item: &Item, point: DVec2, near: Rect) -> Option<PlacedLink> {
    let geometry = item.geometry();
    if let Some((link, badge)) = item.link().zip(geometry.badge).filter(|(_, badge)| badge.intersects(near)) {
        return Some(PlacedLink { link: link.into(), item: item.id, area: badge });
    }
    let mut in_text = item.texts().into_iter().flat_map(|slot| geometry.links_in(slot, near));
    let (link, corners) = in_text.find(|(_, corners)| polygon_contains(corners, point))?;
    Some(PlacedLink { link, item: item.id, area: Rect::enclosing(corners) })
}

/// Returns the link of a PDF at `point`. One that leads to a page that the board does not have is empty.
fn pdf_link_at(state: &EditorState, item: &Item, point: DVec2) -> Option<PlacedLink> {
    let page = PdfPage::of(item).filter(|_| !state.replays_old_log)?;
    let links = pdf::page_links(page.pdf, page.index).ok()?;
    let on_page = page.to_board.inverse().transform_point2(point);
    let found = links.iter().rfind(|link| link.area.contains(on_page))?;
    let link = match &found.target {
        PdfTarget::Url(url) if matches!(LinkTarget::of(url), LinkTarget::Url(_)) => url.clone(),
        PdfTarget::Url(_) => return None,
        &PdfTarget::Page(index) => {
            let mut pages = state.scene().pages().into_iter().filter_map(|item| PdfPage::of(item));
            let target = pages.find(|other| other.source() == (page.pdf.hash(), index));
            target.map(|target| target.item.id.to_string()).unwrap_or_default()
        }
    };
    Some(PlacedLink { link, item: item.id, area: found.area.transformed(page.to_board) })
}

/// Returns the range of the link that the selection begins in, or that the caret is inside.
fn link_round_caret(buffer: &Buffer) -> Option<Range<usize>> {
    let text = buffer.rich_text();
    let selection = buffer.selection();
    let link = text.style_at(selection.start).link.as_ref()?;
    text.extent(selection.start, |style| style.link.as_ref() == Some(link))
        .filter(|range| selection.end <= range.end)
}
