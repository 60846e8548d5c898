//! What the platform is given to print, and what it reports.

use std::io::Write;

use crate::formats::export::{Export, ExportError, PageRanges, PrintLayout, PrinterPaper};

pub struct PrintJob {
    pub title: String,
    pub(super) export: Export,
    /// A board that has pages or frames is printed as those, and has no layout.
    pub(super) layout: Option<PrintLayout>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PrintReport {
    Warnings(Vec<String>),
    Sent,
    /// The system has no print dialog, so the PDF has been opened in the user's viewer.
    OpenedInViewer,
    Failed(String),
}

impl PrintJob {
    pub fn is_landscape(&self) -> bool {
        let scene = &self.export.scene;
        let size = scene.slides().first().map_or_else(|| scene.visible_bounds(), |first| first.bounds).size();
        size.x > size.y
    }

    /// Writes a PDF of these `sheets`, or of all, and returns warnings about it.
    pub fn write(
        &self,
        out: &mut impl Write,
        paper: PrinterPaper,
        sheets: Option<&PageRanges>,
    ) -> Result<Vec<String>, ExportError> {
        self.export.print(out, self.layout.map(|layout| (layout, paper)), sheets)
    }

    /// Returns the paper to assume where the system does not say.
    pub fn default_paper(&self) -> PrinterPaper {
        if self.is_landscape() { PrinterPaper::A4.turned() } else { PrinterPaper::A4 }
    }
}
