//! What belongs to the window and not to any board: the interface, the message banner and the platform's state.

use std::path::Path;
use std::time::Duration;

use super::audience::Audience;
use super::timer::Timer;
use super::{DesktopPreferences, Request};
use crate::commands::{FilePurpose, TeachingControl};
use crate::formats::ReadError;
use crate::i18n::{Language, tr};
use crate::media::MediaError;
use crate::model::LinkTarget;
use crate::ui::{Action, AudienceMode, Banner, Modal, TimerModel, Ui};

const MAX_WARNINGS_SHOWN: usize = 8;

pub struct Window {
    pub ui: Ui,
    pub requests: Vec<Request>,
    /// A banner that stays until it is dismissed.
    pub message: Option<Banner>,
    /// The number of device pixels in a logical one.
    pub scale: f64,
    pub desktop: DesktopPreferences,
    pub system_language: Language,
    pub is_minimised: bool,
    pub is_in_system_dialog: bool,
    /// An empty board teaches the basics, at the first launch and until something is drawn.
    pub is_welcoming: bool,
    /// This is set while the audience window should be open.
    pub audience: Option<Audience>,
    pub timer: Option<Timer>,
}

/// What the interface shows of the window itself.
pub struct WindowStatus {
    pub message: Option<Banner>,
    pub audience: Option<AudienceMode>,
    pub timer: Option<TimerModel>,
    pub is_welcoming: bool,
}

impl Window {
    pub fn new(ui: Ui, desktop: DesktopPreferences, system_language: Language) -> Self {
        Self {
            ui,
            requests: Vec::new(),
            message: None,
            scale: 1.0,
            desktop,
            system_language,
            is_minimised: false,
            is_in_system_dialog: false,
            is_welcoming: false,
            audience: None,
            timer: None,
        }
    }

    pub fn status(&self, now: Duration) -> WindowStatus {
        WindowStatus {
            message: self.message.clone(),
            audience: self.audience.as_ref().map(Audience::mode),
            timer: self.timer.as_ref().map(|timer| timer.model(now)),
            is_welcoming: self.is_welcoming,
        }
    }

    /// Returns false, and says why, while a file dialog is asking about the board that shows.
    pub fn check_no_system_dialog(&mut self) -> bool {
        if self.is_in_system_dialog {
            self.ui.toast(tr!("toast-dialog-open"));
        }
        !self.is_in_system_dialog
    }

    pub fn teach(&mut self, control: TeachingControl) {
        match (control, &mut self.audience) {
            (TeachingControl::Timer, _) => self.timer = self.timer.is_none().then(Timer::new),
            (TeachingControl::Audience, audience) => *audience = audience.is_none().then(Audience::default),
            (TeachingControl::Freeze, Some(audience)) => audience.toggle_freeze(),
            (TeachingControl::Blank, Some(audience)) => audience.is_blank ^= true,
            (_, None) => self.ui.toast(tr!("toast-no-audience")),
        }
    }

    /// Opens a web or mail address at once. Any other kind could start a program, so it asks first.
    pub fn open_url(&mut self, url: String) {
        if matches!(LinkTarget::of(&url), LinkTarget::Url(url) if url.is_web_or_mail()) {
            return self.requests.push(Request::OpenUrl(url));
        }
        self.ui.open(Modal::Confirm {
            title: tr!("link-confirm-title"),
            text: tr!("link-confirm-text", url = &url),
            buttons: vec![("button-open", Action::OpenUrl(url))],
        });
    }

    /// Asks for the password of the PDF at `path`, if that is why it was not read. Returns whether it was.
    pub fn ask_for_password(&mut self, purpose: FilePurpose, path: &Path, cause: &ReadError) -> bool {
        let was_wrong = match cause {
            ReadError::Media(MediaError::EncryptedPdf) => false,
            ReadError::Media(MediaError::WrongPassword) => true,
            _ => return false,
        };
        self.ui.open(Modal::password(purpose, path.into(), was_wrong));
        true
    }

    /// Logs each line, and shows the first few in a banner.
    pub fn warn(&mut self, lines: impl IntoIterator<Item = String>) {
        let mut lines: Vec<String> = lines.into_iter().inspect(|line| log::warn!("{line}")).collect();
        if lines.len() > MAX_WARNINGS_SHOWN {
            let more = lines.split_off(MAX_WARNINGS_SHOWN).len();
            lines.push(tr!("banner-more", count = more));
        }
        if !lines.is_empty() {
            self.show_message(lines.join("\n"), false);
        }
    }

    /// Logs an error, and shows it in a banner.
    pub fn show_error(&mut self, text: String) {
        log::warn!("{text}");
        self.show_message(text, true);
    }

    fn show_message(&mut self, text: String, is_error: bool) {
        self.message = Some(Banner {
            name: "message",
            text,
            is_error,
            buttons: vec![("button-ok", Action::DismissMessage)],
        });
    }
}
