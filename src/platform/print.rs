//! Prints through the desktop's print dialog, on another thread so that the window keeps drawing.

use std::io::{Seek, Write};

use tempfile::NamedTempFile;

use super::events::Mailbox;
use crate::app::{Event, PrintJob, PrintReport};
use crate::formats::export::{ExportError, PageRanges, PrinterPaper};

#[derive(Debug, thiserror::Error)]
enum PrintError {
    #[error(transparent)]
    Export(#[from] ExportError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the desktop has no print dialog, and no PDF viewer could be started: {0}")]
    NoViewer(std::io::Error),
    #[cfg(target_os = "linux")]
    #[error(transparent)]
    Portal(#[from] ashpd::Error),
    #[cfg(target_os = "linux")]
    #[error(transparent)]
    Ranges(#[from] crate::formats::export::PageRangeError),
}

pub fn print(job: Box<PrintJob>, mailbox: Mailbox) {
    std::thread::spawn(move || {
        let report = match portal::print(&job, &mailbox).unwrap_or_else(|| open_in_viewer(&job, &mailbox)) {
            Ok(report) => report,
            #[cfg(target_os = "linux")]
            Err(PrintError::Portal(ashpd::Error::Response(ashpd::desktop::ResponseError::Cancelled))) => {
                return;
            }
            Err(error) => PrintReport::Failed(error.to_string()),
        };
        mailbox.send(Event::Printing(report));
    });
}

fn write_pdf(
    job: &PrintJob,
    paper: PrinterPaper,
    sheets: Option<&PageRanges>,
    mailbox: &Mailbox,
) -> Result<NamedTempFile, PrintError> {
    let mut pdf = Vec::new();
    mailbox.send(Event::Printing(PrintReport::Warnings(job.write(&mut pdf, paper, sheets)?)));
    let mut file = NamedTempFile::with_suffix(".pdf")?;
    file.write_all(&pdf)?;
    file.rewind()?;
    Ok(file)
}

/// The file is left in the folder for temporary files, since the viewer may outlive this program.
fn open_in_viewer(job: &PrintJob, mailbox: &Mailbox) -> Result<PrintReport, PrintError> {
    let mut file = write_pdf(job, job.default_paper(), None, mailbox)?;
    open::that(file.path()).map_err(PrintError::NoViewer)?;
    file.disable_cleanup(true);
    Ok(PrintReport::OpenedInViewer)
}

#[cfg(target_os = "linux")]
mod portal {
    use ashpd::desktop::print::{
        Orientation, PageSetup, PreparePrint, PrintOptions, PrintPages, PrintProxy, Settings,
    };
    use futures_lite::future::block_on;
    use glam::dvec2;

    use super::{Mailbox, PageRanges, PrintError, PrintJob, PrintReport, PrinterPaper, write_pdf};
    use crate::platform::desktop::has_session_bus;

    const UNITS_PER_MILLIMETRE: f64 = 96.0 / 25.4;

    /// Returns `None` if the desktop has no Print portal.
    pub fn print(job: &PrintJob, mailbox: &Mailbox) -> Option<Result<PrintReport, PrintError>> {
        let proxy = has_session_bus().then(|| block_on(PrintProxy::new()))?.ok()?;
        Some(block_on(show_dialog(&proxy, job, mailbox)))
    }

    async fn show_dialog(
        proxy: &PrintProxy,
        job: &PrintJob,
        mailbox: &Mailbox,
    ) -> Result<PrintReport, PrintError> {
        let orientation = if job.is_landscape() { Orientation::Landscape } else { Orientation::Portrait };
        let settings = Settings::default().set_orientation(orientation);
        let setup = PageSetup::default().set_orientation(orientation);
        let request = proxy.prepare_print(None, &job.title, settings, setup, Default::default()).await?;
        let PreparePrint { settings, page_setup, token } = request.response()?;
        // The portal prints all of the file that it is given, whichever pages the user has chosen.
        let ranges = settings.page_ranges.filter(|_| settings.print_pages == Some(PrintPages::Ranges));
        let sheets = ranges.as_deref().map(PageRanges::from_indexes).transpose()?;
        let file =
            write_pdf(job, paper_of(&page_setup).unwrap_or(job.default_paper()), sheets.as_ref(), mailbox)?;
        proxy
            .print(None, &job.title, file.as_file(), PrintOptions::default().set_token(token))
            .await?
            .response()?;
        Ok(PrintReport::Sent)
    }

    fn paper_of(setup: &PageSetup) -> Option<PrinterPaper> {
        let size = Some(dvec2(setup.width?, setup.height?) * UNITS_PER_MILLIMETRE)
            .filter(|size| size.min_element() >= 1.0)?;
        let margins = [setup.margin_top, setup.margin_bottom, setup.margin_left, setup.margin_right];
        let paper = PrinterPaper {
            size,
            margin: margins.into_iter().flatten().fold(0.0, f64::max) * UNITS_PER_MILLIMETRE,
        };
        let is_turned =
            matches!(setup.orientation, Some(Orientation::Landscape | Orientation::ReverseLandscape));
        Some(if is_turned { paper.turned() } else { paper })
    }
}

#[cfg(not(target_os = "linux"))]
mod portal {
    use super::{Mailbox, PrintError, PrintJob, PrintReport};

    pub fn print(_: &PrintJob, _: &Mailbox) -> Option<Result<PrintReport, PrintError>> {
        None
    }
}
