//! What the user has asked of every program, in the desktop's own settings.

use crate::settings::Settings;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DesktopPreferences {
    pub is_dark: bool,
    pub high_contrast: bool,
    pub reduced_motion: bool,
}

impl DesktopPreferences {
    /// Switches on what the desktop asks for. That is never saved, so it ends when the desktop stops asking.
    pub(super) fn applied_to(self, settings: Settings) -> Settings {
        Settings {
            high_contrast: settings.high_contrast || self.high_contrast,
            reduced_motion: settings.reduced_motion || self.reduced_motion,
            ..settings
        }
    }
}
