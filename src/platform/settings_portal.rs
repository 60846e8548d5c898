//! The preferences of a Linux desktop, from its Settings portal.

use std::env;
use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::Duration;

use ashpd::desktop::settings::Settings;
use futures_lite::{StreamExt, future};

use super::desktop::has_session_bus;
use super::events::Mailbox;
use crate::app::{DesktopPreferences, Event};

const NAMESPACE: &str = "org.freedesktop.appearance";
const KEYS: [&str; 3] = ["color-scheme", "contrast", "reduced-motion"];
/// The longest that start-up waits for the portal.
const TIMEOUT: Duration = Duration::from_millis(200);

/// Returns what the desktop prefers, or the defaults if it does not say in time.
pub fn preferences() -> DesktopPreferences {
    let (sender, receiver) = mpsc::channel();
    follow(move |preferences| {
        let _ = sender.send(preferences);
        ControlFlow::Break(())
    });
    receiver.recv_timeout(TIMEOUT).unwrap_or_else(|_| from_values([0; 3]))
}

/// Sends the preferences to `mailbox`, and again whenever they change. The first event corrects a `preferences` that
/// timed out.
pub fn watch(mailbox: Mailbox) {
    follow(move |preferences| {
        mailbox.send(Event::DesktopChanged(preferences));
        ControlFlow::Continue(())
    });
}

/// Each of `KEYS` is 1 if the user wants it. `GTK_THEME` overrides the colour scheme.
fn from_values(values: [u32; 3]) -> DesktopPreferences {
    let [is_dark, high_contrast, reduced_motion] = values.map(|value| value == 1);
    let is_dark = env::var("GTK_THEME").map_or(is_dark, |theme| theme.to_lowercase().ends_with("dark"));
    DesktopPreferences { is_dark, high_contrast, reduced_motion }
}

/// Calls `report` on a new thread, at first and after each change, until it breaks. Without a session bus, this
/// starts nothing.
fn follow(mut report: impl FnMut(DesktopPreferences) -> ControlFlow<()> + Send + 'static) {
    if !has_session_bus() {
        return;
    }
    let follow = async move {
        let settings = Settings::new().await?;
        // Subscribing before reading ensures that no change is missed.
        let mut changes = std::pin::pin!(settings.receive_setting_changed().await?);
        let mut values = [0; 3];
        for (key, value) in KEYS.into_iter().zip(&mut values) {
            // An older portal does not have every key.
            *value = settings.read(NAMESPACE, key).await.unwrap_or(0);
        }
        while report(from_values(values)).is_continue()
            && let Some(change) = changes.next().await
        {
            if let Some(index) =
                KEYS.iter().position(|&key| (change.namespace(), change.key()) == (NAMESPACE, key))
            {
                values[index] = change.value().downcast_ref().unwrap_or(0);
            }
        }
        ashpd::Result::Ok(())
    };
    std::thread::spawn(move || {
        if let Err(error) = future::block_on(follow) {
            log::debug!("cannot read the desktop's preferences: {error}");
        }
    });
}
