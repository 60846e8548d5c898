//! The dialog that links text or items to an address, or to a place on the board.

use lucide_icons::Icon;

use super::menus::filtered_list;
use crate::editor::actions::links;
use crate::editor::{EditorAction, EditorState};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::model::{Id, LinkTarget};
use crate::search;
use crate::text::Fonts;
use crate::ui::ViewModel;
use crate::ui::field::TextField;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::places::{Place, place_of};
use crate::ui::theme::TARGET_SIZE;
use crate::ui::widget::{Label, Visual, Widget};

const MAX_PLACES_SHOWN: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub struct LinkDialog {
    pub field: TextField,
    /// The pages, the frames and then all that has text, each with its text as searches see it.
    places: Vec<(Id, Place, String)>,
    has_link: bool,
}

impl LinkDialog {
    pub fn new(state: &EditorState) -> Self {
        let current = links::current(state).map(|current| current.link);
        let url = current.clone().filter(|link| matches!(LinkTarget::of(link), LinkTarget::Url(_)));
        let scene = state.scene();
        let mut with_text = scene.intersecting(Rect::EVERYTHING);
        with_text.retain(|item| !item.text().is_empty() && !item.is_container() && scene.is_visible(item));
        with_text.sort_by(|a, b| a.bounds.min.y.total_cmp(&b.bounds.min.y));
        let own = state.typed_item().or(state.selection.single()).map(|item| item.id);
        let items = scene.pages().into_iter().chain(scene.frames()).chain(with_text).zip(1..);
        let places = items.filter(|(item, _)| Some(item.id) != own).map(|(item, number)| {
            let place = place_of(item, || number);
            let keywords = search::normalize(&format!("{} {}", place.name, item.text()));
            (item.id, place, keywords)
        });
        Self {
            field: TextField::with_text(url.unwrap_or_default()),
            places: places.collect(),
            has_link: current.is_some(),
        }
    }

    pub(super) fn lay_out(&self, fonts: &Fonts, model: &ViewModel) -> Panel {
        let mut column = filtered_list(fonts, 460.0, Widget::text_field("link-query", &self.field));
        let typed = self.field.text().trim();
        let row = |id: Id, place: &Place| {
            Widget::new(Visual::Row {
                icon: Some(place.icon),
                text: place.name.clone(),
                detail: String::new(),
            })
            .on_press(format!("place-{id}"), EditorAction::SetLink(Some(id.to_string())))
        };
        let mut rows = Vec::new();
        if let Some(url) = address(typed) {
            rows.push(
                Widget::row(Some(Icon::Globe), &url, "Enter")
                    .on_press("link-address", EditorAction::SetLink(Some(url))),
            );
        } else if let LinkTarget::Item(id) = LinkTarget::of(typed)
            && let Some(item) = model.document.board().get(id)
        {
            rows.push(row(id, &Place::of(model.state().scene(), item)));
        }
        let query = search::Query::new(typed);
        let found = self.places.iter().filter(|(_, _, keywords)| query.matches(keywords));
        let found: Vec<_> = found.take(MAX_PLACES_SHOWN).map(|(id, place, _)| row(*id, place)).collect();
        if self.has_link && (typed.is_empty() || !rows.is_empty()) {
            rows.push(
                Widget::row(Some(Icon::Unlink), tr!("link-remove"), "")
                    .on_press("link-remove", EditorAction::SetLink(None)),
            );
        }
        if rows.is_empty() && found.is_empty() {
            column.line(Label::muted(tr!("link-help")).aligned(0.5), TARGET_SIZE);
        }
        for row in rows {
            column.line(row, TARGET_SIZE);
        }
        if !found.is_empty() {
            column.heading(&tr!("link-places"), "");
        }
        for row in found {
            column.line(row, TARGET_SIZE);
        }
        column.finish(MODAL)
    }
}

/// Returns the URL that was typed, with the scheme that a person leaves out.
fn address(typed: &str) -> Option<String> {
    let host = typed.split(['/', '?', '#']).next().unwrap_or_default();
    let has_port = host.rsplit_once(':').is_some_and(|(name, port)| {
        port.parse::<u16>().is_ok() && (name.contains('.') || name == "localhost")
    });
    match LinkTarget::of(typed) {
        LinkTarget::Url(_) if !has_port => {
            (!typed.ends_with(':') && !typed.contains(": ")).then(|| typed.into())
        }
        _ if typed.contains(char::is_whitespace) || !(has_port || host.trim_matches('.').contains('.')) => {
            None
        }
        _ if host.contains('@') => Some(format!("mailto:{typed}")),
        _ => Some(format!("https://{typed}")),
    }
}
