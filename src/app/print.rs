//! Printing: what to ask the user, and what to tell them.

use super::log_event::LogEvent;
use super::tab::Tab;
use super::window::Window;
use super::{PrintJob, PrintReport, Request};
use crate::formats::export::{Export, PrintLayout};
use crate::i18n::tr;
use crate::ui::{Action, Modal};

/// Prints the board's pages or frames. If it has none and is larger than a sheet, it first asks what to do.
pub fn begin(tab: &mut Tab, window: &mut Window) {
    tab.send(LogEvent::Interrupt);
    let scene = tab.state().scene();
    if scene.visible_bounds().is_empty() {
        return window.ui.toast(tr!("toast-nothing-to-print"));
    } else if !scene.slides().is_empty() {
        return start(tab, window, None);
    }
    let job = job_for(tab, Some(PrintLayout::Tile));

    let fit = ("print-fit", Action::Print(PrintLayout::Fit));
    let (text, buttons) = match job.export.count_tiles(job.default_paper()) {
        Ok(1) => return start(tab, window, Some(PrintLayout::Fit)),
        Ok(count) => {
            (tr!("print-text", count = count), vec![fit, ("print-tile", Action::Print(PrintLayout::Tile))])
        }
        Err(cause) => (tr!("print-too-large", cause = cause.to_string()), vec![fit]),
    };
    window.ui.open(Modal::Confirm { title: tr!("print-title"), text, buttons });
}

pub fn start(tab: &Tab, window: &mut Window, layout: Option<PrintLayout>) {
    window.ui.toast(tr!("toast-preparing-print"));
    window.requests.push(Request::Print(Box::new(job_for(tab, layout))));
}

pub fn report(window: &mut Window, report: PrintReport) {
    match report {
        PrintReport::Warnings(warnings) => {
            window.warn(warnings.into_iter().map(|warning| tr!("banner-print-warning", warning = warning)))
        }
        PrintReport::Sent => window.ui.toast(tr!("toast-printed")),
        PrintReport::OpenedInViewer => window.ui.toast(tr!("toast-print-in-viewer")),
        PrintReport::Failed(cause) => window.show_error(tr!("error-print", cause = cause)),
    }
}

fn job_for(tab: &Tab, layout: Option<PrintLayout>) -> PrintJob {
    let export = Export { scene: tab.document.board().scene().clone(), ..Export::default() };
    PrintJob { title: tab.name(), export, layout }
}
