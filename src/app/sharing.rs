//! Does what the user asks of sharing. Any number of tabs can be shared at once.

use std::net::SocketAddr;

use super::saved_state::SavedState;
use super::tab::Tab;
use super::tabs::Tabs;
use super::window::Window;
use super::{Request, SharingLaunch, SharingMode, participation};
use crate::commands;
use crate::document::BoardSource;
use crate::formats::markup::Clipping;
use crate::i18n::tr;
use crate::library::Folders;
use crate::sharing::{
    Connection, HostControl, HostOptions, Identity, LinkKind, Presence, RelayAddress, Role, Session, Venue,
};
use crate::ui::{Banner, Modal, SharingAction, SharingModel};

pub struct SharingController {
    identity: Identity,
    listen: SocketAddr,
    /// The name that the others see. Until the user gives one, it is looked up when it is first needed.
    name: Option<String>,
    /// Boards are shared through this relay, or else from this computer.
    relay: Option<RelayAddress>,
    /// The link that the QR code is of.
    coded_link: LinkKind,
    has_window: bool,
}

impl SharingController {
    pub fn new(SharingLaunch { identity, listen, mode }: SharingLaunch, saved: &SavedState) -> Self {
        let (relay, has_window) = match mode {
            SharingMode::Headless(relay) => (relay, false),
            SharingMode::OnRequest | SharingMode::Join(_) => (saved.relay.clone(), true),
        };
        Self { identity, listen, name: saved.name.clone(), relay, coded_link: LinkKind::View, has_window }
    }

    pub fn update(&mut self, tabs: &mut Tabs, window: &mut Window) {
        let active = tabs.active().document.id();
        for tab in tabs.iter_mut().filter(|tab| tab.document.session.is_some()) {
            participation::receive(tab, window);
            let is_shown = self.has_window && tab.document.id() == active;
            if is_shown {
                participation::follow(tab, window);
            }
            let shown = if is_shown && !tab.document.is_read_only() {
                participation::presence(tab)
            } else {
                Presence::default()
            };
            let name = self.name.get_or_insert_with(|| {
                whoami::realname().or_else(|_| whoami::username()).unwrap_or_default()
            });
            let Some(session) = &mut tab.document.session else { continue };
            session.set_presence(Presence { name: name.clone(), summons: tab.summons, ..shown });
            if let Connection::Ended(cause) = session.status().connection
                && session.is_host()
            {
                let _ = participation::stop(tab, false);
                window.show_error(tr!("error-share", cause = cause.to_string()));
            }
        }
    }

    pub fn model<'a>(&'a self, tab: &'a Tab) -> SharingModel<'a> {
        SharingModel {
            status: tab.document.session.as_ref().map(Session::status),
            name: self.name.as_deref().unwrap_or_default(),
            relay: self.relay.as_ref(),
            coded_link: self.coded_link,
            leader: tab.following.leader(),
        }
    }

    pub fn banner(&self, tab: &Tab) -> Option<Banner> {
        let (text, buttons) = match tab.document.session.as_ref()?.status().connection {
            Connection::Offline(cause) => (tr!("banner-offline", cause = cause.to_string()), Vec::new()),
            Connection::Ended(cause) => (
                tr!("banner-sharing-ended", cause = cause.to_string()),
                vec![("command-save_copy", commands::SAVE_COPY.into())],
            ),
            Connection::Connecting | Connection::Connected => return None,
        };
        Some(Banner { name: "sharing", text, is_error: false, buttons })
    }

    /// Shares the board that shows, unless it is shared already. An error is the message that says why it cannot be.
    pub fn host(&self, tabs: &mut Tabs) -> Result<(), String> {
        let folders = tabs.profile.folders.clone();
        let tab = tabs.active_mut();
        match &tab.document.session {
            Some(_) => Ok(()),
            None if tab.opening.is_some() => Err(tr!("toast-still-opening")),
            None if tab.document.file.is_scratch() => Err(tr!("toast-cannot-share")),
            None => {
                let options = self.options(tab, &folders);
                let document = &mut tab.document;
                let session = Session::host(
                    document.file.name(),
                    document.board().scene(),
                    options,
                    document.jobs.pool.waker(),
                );
                document.session =
                    Some(session.map_err(|error| tr!("error-share", cause = error.to_string()))?);
                Ok(())
            }
        }
    }

    pub fn perform(&mut self, action: SharingAction, tabs: &mut Tabs, window: &mut Window) {
        let tab = tabs.active_mut();
        let session = tab.document.session.as_ref();
        match action {
            SharingAction::Share => match self.host(tabs) {
                Ok(()) => window.ui.open(Modal::Sharing),
                Err(message) => window.ui.toast(message),
            },
            SharingAction::Stop if tab.document.is_joined() => {}
            SharingAction::Stop => stop(tab, window),
            SharingAction::UseRelay(relay) => {
                if relay != self.relay && !tab.document.is_joined() {
                    stop(tab, window);
                }
                tabs.profile.remember_relay(relay.clone());
                self.relay = relay;
                self.perform(SharingAction::Share, tabs, window);
            }
            SharingAction::Join(link) => {
                tabs.open(BoardSource::Shared(link, self.identity.clone()), None, window)
            }
            SharingAction::Rename(name) => {
                tabs.profile.remember_name(name.clone());
                self.name = Some(name);
                window.ui.open(Modal::Sharing);
            }
            SharingAction::Copy(kind) => {
                if let Some(invitation) = session.and_then(|session| session.status().invitation) {
                    window.requests.push(Request::Copy(Clipping::plain(invitation.link(kind).to_string())));
                    window.ui.toast(tr!("toast-copied-share-link"));
                }
            }
            SharingAction::ShowCode(kind) => self.coded_link = kind,
            SharingAction::AskToRevoke(kind) => window.ui.open(Modal::Confirm {
                title: tr!("revoke-title"),
                text: tr!("revoke-text"),
                buttons: vec![("button-revoke", SharingAction::Control(HostControl::Revoke(kind)).into())],
            }),
            SharingAction::Control(control) => {
                if matches!(control, HostControl::Revoke(_)) {
                    window.ui.open(Modal::Sharing);
                }
                if let Some(session) = session {
                    session.control(control);
                }
            }
            SharingAction::ToggleFollowing(leader) => {
                tab.following.follow(Some(leader).filter(|_| tab.following.leader() != Some(leader)))
            }
            SharingAction::Summon if session.is_some_and(|session| session.role() != Role::Viewer) => {
                tab.following.follow(None);
                tab.summons += 1;
                window.ui.toast(tr!("toast-summoning"));
            }
            SharingAction::Summon => {}
        }
    }

    fn options(&self, tab: &Tab, folders: &Folders) -> HostOptions {
        let relay = self.relay.as_ref().map(RelayAddress::url).unwrap_or_default();
        HostOptions {
            venue: self.relay.clone().map_or(Venue::Here(self.listen), Venue::Relay),
            folder: tab.document.file.path().map(|path| folders.shared_room(path, relay)),
        }
    }
}

fn stop(tab: &mut Tab, window: &mut Window) {
    if let Err(error) = participation::stop(tab, true) {
        window.show_error(tr!("error-stop-sharing", cause = error.to_string()));
    }
}
