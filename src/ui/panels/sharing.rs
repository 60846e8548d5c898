//! The bar that shows for as long as a board is shared, even when the other panels are hidden.

use lucide_icons::Icon;

use super::PanelInputs;
use crate::commands;
use crate::i18n::tr;
use crate::sharing::{Connection, Role};
use crate::ui::layout::Layout;
use crate::ui::panel::Panel;
use crate::ui::theme::{SPACE_L, TARGET_SIZE};
use crate::ui::widget::{Label, Visual, Widget};
use crate::ui::{Leader, SharingAction};

pub fn bar(&PanelInputs { fonts, model, .. }: &PanelInputs) -> Option<Panel> {
    let status = model.sharing.status.as_ref()?;
    let text = match status.connection {
        Connection::Connecting => tr!("sharing-connecting"),
        Connection::Connected => tr!("sharing-people", count = model.document.people().len() + 1),
        Connection::Offline(_) => tr!("sharing-offline"),
        Connection::Ended(_) => return None,
    };
    let mut bar = Layout::bar(fonts);
    let label = Label { bold: true, ..Label::new(text).aligned(0.5) };
    let width = bar.measure(&label, 200.0).x + SPACE_L;
    bar.put(
        Widget { visual: Visual::Label(label), ..model.icon_button(commands::SHARE) },
        width,
        TARGET_SIZE,
    );
    match model.sharing.leader {
        Some(leader) => bar.square(
            Widget::icon("sharing-stop-following", Icon::ScanEye, SharingAction::ToggleFollowing(leader))
                .selected(true),
        ),
        None if model.document.people().iter().any(|person| Leader::of(person) == Leader::Host) => {
            bar.square(model.icon_button(commands::FOLLOW).selected(false))
        }
        None => {}
    }
    if status.role != Role::Viewer {
        bar.square(model.icon_button(commands::SUMMON));
    }
    Some(bar.finish("sharing"))
}
