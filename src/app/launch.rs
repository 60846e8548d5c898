//! What the program starts with.

use std::net::SocketAddr;
use std::path::PathBuf;

use glam::DVec2;

use super::input_log::{self, Header};
use super::{DesktopPreferences, RecordedLog};
use crate::document::BoardSource;
use crate::editor::ToolSettings;
use crate::i18n::Language;
use crate::library::Folders;
use crate::settings::Settings;
use crate::sharing::{Identity, Link, RelayAddress};

#[derive(Clone, Debug)]
pub struct Launch {
    pub file: Option<PathBuf>,
    /// The file is edited in place, even if its name does not ask for that.
    pub edits_in_place: bool,
    pub sharing: SharingLaunch,
    pub folders: Folders,
    pub update_hz: u32,
    pub time_scale: f64,
    pub debug: bool,
    /// The program has never been used with this profile.
    pub is_first_launch: bool,
    pub never_idle: bool,
    pub record: Option<PathBuf>,
    pub replay: Option<RecordedLog>,
    pub desktop: DesktopPreferences,
    pub system_language: Language,
    /// The window's size in logical pixels.
    pub window: DVec2,
    pub id_seed: u64,
    /// The time of day at time stamp zero, in milliseconds since 1970.
    pub start_time: i64,
}

#[derive(Clone, Debug)]
pub struct SharingLaunch {
    pub identity: Identity,
    /// Where the program listens while it shares a board.
    pub listen: SocketAddr,
    pub mode: SharingMode,
}

#[derive(Clone, Debug)]
pub enum SharingMode {
    /// Nothing is shared until the user asks.
    OnRequest,
    Join(Link),
    /// The program has no window, and only hosts its file, through this relay if there is one.
    Headless(Option<RelayAddress>),
}

impl Launch {
    /// Returns whether this is a timed run, the playing of a log or a host with no window, and so has no user.
    pub(super) fn is_unattended(&self) -> bool {
        self.never_idle || self.replay.is_some() || matches!(self.sharing.mode, SharingMode::Headless(_))
    }

    pub(super) fn source(&self) -> Option<BoardSource> {
        if let SharingMode::Join(link) = &self.sharing.mode {
            return Some(BoardSource::Shared(link.clone(), self.sharing.identity.clone()));
        }
        self.file.clone().map(if self.edits_in_place { BoardSource::InPlace } else { BoardSource::File })
    }

    /// Returns what the editor starts with: what a log that is played says, or else the user's own settings and tools.
    pub(super) fn header(&self, settings: Settings, tools: ToolSettings) -> Header {
        let Self { id_seed, start_time, window, update_hz, system_language, .. } = *self;
        let settings = self.desktop.applied_to(settings);
        let own = Header {
            version: input_log::VERSION,
            id_seed,
            start_time,
            window,
            update_hz,
            settings,
            tools,
            system_language,
        };
        self.replay.as_ref().map_or(own, |log| log.header.clone())
    }
}
