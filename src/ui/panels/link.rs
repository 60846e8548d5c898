//! The card that shows where a link leads, before it is followed.

use lucide_icons::Icon;

use super::PanelInputs;
use crate::commands;
use crate::editor::actions::links;
use crate::editor::{EditorAction, PlacedLink};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::model::LinkTarget;
use crate::ui::ViewModel;
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::places::Place;
use crate::ui::theme::{SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Visual, Widget};

const MAX_NAME_WIDTH: f64 = 240.0;
const MAX_ADDRESS_WIDTH: f64 = 220.0;

/// Returns the card, and the link's area on the board. A link that is only hovered over gets no buttons.
pub fn card(&PanelInputs { fonts, model, pointer, .. }: &PanelInputs) -> Option<(Panel, Rect)> {
    let state = model.state();
    if model.editor.has_gesture() || model.document.replay.is_some() {
        return None;
    }
    let current = links::current(state);
    let chosen = links::clicked(state).cloned().or(current.clone());
    let hovered = || links::under_pointer(state).filter(|_| pointer.hovered().is_none());
    let is_chosen = chosen.is_some();
    let PlacedLink { link, area, .. } =
        chosen.or_else(hovered).filter(|link| link.area.intersects(state.camera.visible()))?;

    let mut bar = Layout::bar(fonts);
    let (place, address) = describe(model, &link);
    bar.square(Widget::new(Visual::Icon(place.icon, Tone::Muted)));
    for (label, max_width) in [
        (Label { bold: true, ..Label::new(place.name) }, MAX_NAME_WIDTH),
        (Label::muted(&address), MAX_ADDRESS_WIDTH),
    ] {
        let width = bar.measure(&label, max_width).x.min(max_width);
        bar.put(Widget::from(label).tooltip(address.clone()), width, TARGET_SIZE);
        bar.skip(SPACE_S);
    }
    if !is_chosen {
        return Some((bar.finish("link").click_through(), area));
    }
    bar.put(
        Widget::button("button-open", EditorAction::FollowLink(link.clone())),
        bar.button_width(&tr!("button-open")),
        TARGET_SIZE,
    );
    if current.is_some_and(|current| current.link == link) && links::can_set(state) {
        bar.square(Widget::icon("link-edit", Icon::Pencil, commands::LINK));
        bar.square(Widget::icon("link-remove", Icon::Unlink, EditorAction::SetLink(None)));
    }
    Some((bar.finish("link"), area))
}

/// Returns a name for where a link leads, and its whole address if that says more.
fn describe(model: &ViewModel, link: &str) -> (Place, String) {
    let place = |icon: Icon, name: String| Place { icon: icon.into(), name };
    match LinkTarget::of(link) {
        LinkTarget::Url(url) => {
            let icon = if url.is_web_or_mail() { Icon::Globe } else { Icon::TriangleAlert };
            match url.host() {
                Some(host) => (place(icon, host), url.encoded()),
                None => (place(icon, url.encoded()), String::new()),
            }
        }
        LinkTarget::Item(id) => match model.document.board().get(id) {
            Some(item) => (Place::of(model.state().scene(), item), String::new()),
            None => (place(Icon::Unlink, tr!("toast-link-leads-nowhere")), link.into()),
        },
    }
}
