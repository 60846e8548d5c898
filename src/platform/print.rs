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
        if let Err(error) = show_dialog(&job, &mailbox) {
            mailbox.send(Event::Printing(PrintReport::Failed(error.to_string())));
        }
    });
}

fn show_dialog(job: &PrintJob, mailbox: &Mailbox) -> Result<(), PrintError> {
    #[cfg(target_os = "linux")]
    if let Some(portal) = super::print_portal::PrintPortal::connect() {
        let Some(choices) = portal.ask(&job.title, job.is_landscape())? else { return Ok(()) };
        let sheets = choices.page_indexes.as_deref().map(PageRanges::from_indexes).transpose()?;
        let file = write_pdf(job, choices.paper.unwrap_or(job.default_paper()), sheets.as_ref(), mailbox)?;
        portal.print(&job.title, file.as_file(), choices.token)?;
        mailbox.send(Event::Printing(PrintReport::Sent));
        return Ok(());
    }
    open_in_viewer(job, mailbox)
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
fn open_in_viewer(job: &PrintJob, mailbox: &Mailbox) -> Result<(), PrintError> {
    let mut file = write_pdf(job, job.default_paper(), None, mailbox)?;
    open::that(file.path()).map_err(PrintError::NoViewer)?;
    file.disable_cleanup(true);
    mailbox.send(Event::Printing(PrintReport::OpenedInViewer));
    Ok(())
}
