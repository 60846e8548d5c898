//! The desktop's Print portal, which shows the print dialog on Linux.

use std::collections::HashMap;
use std::fs::File;

use ashpd::desktop::print::{Orientation, PageSetup, PrintOptions, PrintProxy, Settings};
use ashpd::zbus::{self, Proxy};
use ashpd::zvariant::{OwnedValue, Value};
use futures_lite::StreamExt;
use futures_lite::future::block_on;
use glam::dvec2;

use super::desktop::has_session_bus;
use crate::formats::export::PrinterPaper;

const UNITS_PER_MILLIMETRE: f64 = 96.0 / 25.4;

type Dictionary = HashMap<String, OwnedValue>;

pub struct PrintPortal(PrintProxy);

/// What the user has chosen in the dialog.
pub struct PrintChoices {
    pub paper: Option<PrinterPaper>,
    /// The ranges of pages, counted from 0. The portal prints all that it is given, whatever these are.
    pub page_indexes: Option<String>,
    /// Stands for the printer and its settings.
    pub token: u32,
}

impl PrintPortal {
    /// Returns `None` if the desktop has none.
    pub fn connect() -> Option<Self> {
        has_session_bus().then(|| block_on(PrintProxy::new()))?.ok().map(Self)
    }

    /// Shows the dialog, and returns `None` if the user cancels it.
    pub fn ask(&self, title: &str, is_landscape: bool) -> ashpd::Result<Option<PrintChoices>> {
        let orientation = if is_landscape { Orientation::Landscape } else { Orientation::Portrait };
        let Some(results) = block_on(self.prepare_print(title, orientation))? else { return Ok(None) };
        let settings: Dictionary = entry(&results, "settings").unwrap_or_default();
        let has_ranges = entry::<String>(&settings, "print-pages").is_some_and(|pages| pages == "ranges");
        Ok(Some(PrintChoices {
            paper: entry(&results, "page-setup").and_then(|setup| paper_of(&setup)),
            page_indexes: entry(&settings, "page-ranges").filter(|_| has_ranges),
            token: entry(&results, "token").ok_or(ashpd::Error::NoResponse)?,
        }))
    }

    pub fn print(&self, title: &str, pdf: &File, token: u32) -> ashpd::Result<()> {
        block_on(self.0.print(None, title, pdf, PrintOptions::default().set_token(token)))?.response()
    }

    /// `ashpd` has this call too, but refuses the whole answer if it does not know the value of one setting, and
    /// GTK's dialog has such values.
    async fn prepare_print(&self, title: &str, orientation: Orientation) -> zbus::Result<Option<Dictionary>> {
        let connection = self.0.connection();
        let sender = connection.unique_name().map(|name| name.trim_start_matches(':').replace('.', "_"));
        let handle = format!("inkfield_{}", fastrand::u32(..));
        let path = format!("/org/freedesktop/portal/desktop/request/{}/{handle}", sender.unwrap_or_default());
        let request =
            Proxy::new(connection, "org.freedesktop.portal.Desktop", path, "org.freedesktop.portal.Request")
                .await?;
        let mut responses = request.receive_signal("Response").await?;
        let settings = Settings::default().set_orientation(orientation);
        let setup = PageSetup::default().set_orientation(orientation);
        let options = HashMap::from([("handle_token", Value::from(handle))]);
        self.0.call_method("PreparePrint", &("", title, settings, setup, options)).await?;
        let Some(response) = responses.next().await else { return Ok(None) };
        let (code, results): (u32, Dictionary) = response.body().deserialize()?;
        Ok((code == 0).then_some(results))
    }
}

fn entry<T: TryFrom<OwnedValue>>(dictionary: &Dictionary, key: &str) -> Option<T> {
    dictionary.get(key)?.try_clone().ok()?.try_into().ok()
}

fn paper_of(setup: &Dictionary) -> Option<PrinterPaper> {
    let length = |key| entry::<f64>(setup, key).map(|millimetres| millimetres * UNITS_PER_MILLIMETRE);
    let size = Some(dvec2(length("Width")?, length("Height")?)).filter(|size| size.min_element() >= 1.0)?;
    let margins = ["MarginTop", "MarginBottom", "MarginLeft", "MarginRight"].into_iter().filter_map(length);
    let paper = PrinterPaper { size, margin: margins.fold(0.0, f64::max) };
    let is_turned = entry::<String>(setup, "Orientation").is_some_and(|name| name.ends_with("landscape"));
    Some(if is_turned { paper.turned() } else { paper })
}
