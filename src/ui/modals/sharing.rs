//! The dialog with a shared board's links and people.

use glam::{DVec2, dvec2};
use lucide_icons::Icon;

use super::dialogs::titled;
use crate::commands;
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::sharing::{HostControl, Invitation, LinkKind, Person, Role};
use crate::text::Fonts;
use crate::ui::action::UiAction;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_L, SPACE_M, SPACE_S, TARGET_SIZE};
use crate::ui::widget::{Label, Visual, Widget};
use crate::ui::{Leader, SharingAction, ViewModel};

const WIDTH: f64 = 580.0;
const CODE_SIDE: f64 = 176.0;
const CAPTION_HEIGHT: f64 = 22.0;
const ROLE_WIDTH: f64 = 120.0;
const SWITCH_WIDTH: f64 = 48.0;

pub fn dialog(fonts: &Fonts, model: &ViewModel) -> Panel {
    let mut column = titled(fonts, &tr!("sharing-title"), WIDTH);
    column.end_header();
    let status = model.sharing.status.as_ref();
    let invitation = status.and_then(|status| status.invitation.as_ref());
    let is_joined = model.document.is_joined();
    match invitation {
        Some(invitation) => links(&mut column, invitation, model.sharing.coded_link),
        None => {
            let id = if is_joined {
                "sharing-joined"
            } else if status.is_some() {
                "sharing-starting"
            } else {
                "sharing-not-shared"
            };
            column.paragraph(Label::muted(tr!(id)).wrapped());
        }
    }
    column.space(SPACE_M);
    let venue = match model.sharing.relay {
        Some(_) => Widget::button("sharing-use-computer", SharingAction::UseRelay(None)),
        None => Widget::button("sharing-use-relay", UiAction::AskForRelay),
    };
    column.buttons(match status {
        Some(_) if is_joined => vec![Widget::button("command-save_copy", commands::SAVE_COPY)],
        Some(_) => vec![venue, Widget::button("command-stop_sharing", commands::STOP_SHARING)],
        None => vec![venue, Widget::button("button-try-again", SharingAction::Share).primary()],
    });
    if status.is_some() {
        people(&mut column, model, invitation);
    }
    column.finish(MODAL)
}

fn links(column: &mut Layout, invitation: &Invitation, coded_link: LinkKind) {
    let width = WIDTH - CODE_SIDE - SPACE_L;
    for (kind, name, caption) in
        [(LinkKind::Edit, "edit", "sharing-edit-link"), (LinkKind::View, "view", "sharing-view-link")]
    {
        column.put(Label::caption(tr!(caption)), width, CAPTION_HEIGHT);
        if kind == LinkKind::Edit {
            let code = Widget::new(Visual::QrCode(invitation.link(coded_link).to_string()));
            column.overlay(code, |first| {
                Rect::at(first.min + dvec2(WIDTH - CODE_SIDE, 0.0), DVec2::splat(CODE_SIDE))
            });
        }
        column.end_row();
        let link =
            Widget::row(Some(Icon::Copy), invitation.link(kind).to_string(), "").tooltip(tr!("sharing-copy"));
        column.put(
            link.on_press(format!("copy-{name}"), SharingAction::Copy(kind)),
            width - 2.0 * TARGET_SIZE,
            TARGET_SIZE,
        );
        for button in [
            Widget::icon("sharing-code", Icon::QrCode, SharingAction::ShowCode(kind))
                .selected(kind == coded_link),
            Widget::icon("sharing-revoke", Icon::Link2Off, SharingAction::AskToRevoke(kind)),
        ] {
            column.square(Widget { id: format!("{}-{name}", button.id).into(), ..button });
        }
        column.space(SPACE_S);
    }
    column.put(Label::new(tr!("sharing-lock")), width - SWITCH_WIDTH, TARGET_SIZE);
    let lock = SharingAction::Control(HostControl::Lock(!invitation.is_locked));
    column.put(
        Widget::new(Visual::Switch(invitation.is_locked)).on_press("sharing-lock", lock),
        SWITCH_WIDTH,
        TARGET_SIZE,
    );
    column.space(SPACE_M);
    let note = if invitation.is_through_relay { "sharing-relay-note" } else { "sharing-network-note" };
    column.paragraph(Label::caption(tr!(note)).wrapped());
}

fn people(column: &mut Layout, model: &ViewModel, invitation: Option<&Invitation>) {
    let mut others: Vec<&Person> = model.document.people().iter().map(AsRef::as_ref).collect();
    others.sort_by_cached_key(|person| (person.name().to_lowercase(), person.client));
    column.heading(&tr!("sharing-people", count = others.len() + 1), "");
    let own = Widget::row(Some(Icon::UserPen), model.sharing.name, tr!("sharing-you"))
        .tooltip(tr!("sharing-rename"));
    column.line(own.on_press("sharing-rename", UiAction::AskForOwnName), TARGET_SIZE);
    for person in others {
        let (client, role, identity) = (person.client, person.presence.role, &person.presence.person);
        column.square(Widget::new(Visual::Swatch(person.color())));
        let detail = tr!(match role {
            Role::Host => "sharing-host",
            Role::Editor => "sharing-editor",
            Role::Viewer => "sharing-viewer",
        });
        let button_count = if invitation.is_some() { 3.0 } else { 1.0 };
        column.put(
            Label::new(person.name()),
            column.room() - button_count * TARGET_SIZE - ROLE_WIDTH,
            TARGET_SIZE,
        );
        column.put(Label::muted(detail), ROLE_WIDTH, TARGET_SIZE);
        let follow =
            Widget::icon("sharing-follow", Icon::ScanEye, SharingAction::ToggleFollowing(Leader::of(person)));
        let mut buttons = vec![
            follow.selected(model.sharing.leader == Some(Leader::of(person))).enabled(role != Role::Viewer),
        ];
        if let Some(invitation) = invitation {
            let has_pen = invitation.pen.as_ref() == Some(identity);
            let pen = SharingAction::Control(HostControl::GivePen((!has_pen).then(|| identity.clone())));
            buttons.extend([
                Widget::icon("sharing-pen", Icon::Pen, pen)
                    .selected(has_pen)
                    .enabled(has_pen || role == Role::Viewer),
                Widget::icon(
                    "sharing-remove",
                    Icon::UserX,
                    SharingAction::Control(HostControl::Remove(identity.clone())),
                ),
            ]);
        }
        for button in buttons {
            column.square(Widget { id: format!("{}-{client}", button.id).into(), ..button });
        }
    }
}
