//! The export dialog's settings, and its preview, which is drawn in the background.

use std::path::PathBuf;

use super::log_event::LogEvent;
use super::tab::Tab;
use super::window::Window;
use crate::formats::export::{Export, Options, Output};
use crate::geometry::Rect;
use crate::i18n::tr;
use crate::jobs::{Job, JobPool, Priority};
use crate::model::{ItemKind, Scene};
use crate::render::Picture;
use crate::ui::{ExportRequest, ExportScope, Modal};

/// The longer side of the preview, in logical pixels.
const PREVIEW_SIDE: f64 = 640.0;

/// A picture of the export, and a line that describes it.
type Preview = (Picture, String);

pub struct ExportDialog {
    /// What was last asked for, which the dialog starts from.
    pub request: ExportRequest,
    has_been_used: bool,
    pub preview: Option<Preview>,
    /// The request that the preview is for, and the job that is drawing it until that finishes.
    previewed: Option<(ExportRequest, Option<Job<Option<Preview>>>)>,
}

impl ExportDialog {
    pub fn new() -> Self {
        let options = Options { scale: 2.0, ..Options::default() };
        let request = ExportRequest { output: Output::Png, scope: ExportScope::Board, options };
        Self { request, has_been_used: false, preview: None, previewed: None }
    }

    pub fn open(&self, tab: &mut Tab, window: &mut Window) {
        tab.send(LogEvent::Interrupt);
        let scene = tab.state().scene();
        if let Some((path, _)) = tab.document.jobs.running_export() {
            return window.ui.toast(tr!(
                "toast-still-exporting",
                name = path.file_name().unwrap_or_default().to_string_lossy()
            ));
        } else if scene.visible_bounds().is_empty() {
            return window.ui.toast(tr!("toast-nothing-to-export"));
        }
        let scope = match tab.state().selection.items() {
            [] => ExportScope::Board,
            // A text is most likely selected only because it was just typed.
            [only] if only.kind() == ItemKind::Text => ExportScope::Board,
            [only] if only.is_container() => ExportScope::Container(only.id),
            _ => ExportScope::Selection,
        };
        let output =
            if scene.pages().len() > 1 && !self.has_been_used { Output::Pdf } else { self.request.output };
        window.ui.open(Modal::Export(ExportRequest { scope, output, ..self.request }));
    }

    /// Keeps the preview in step with the dialog. The old picture stays until the new one is ready.
    pub fn update_preview(&mut self, tab: &Tab, window: &Window, pool: &JobPool) {
        let Some(request) = window.ui.export_request() else {
            self.previewed = None;
            self.preview = None;
            return;
        };
        self.previewed.take_if(|(previewed, _)| *previewed != request);
        let (_, job) = self.previewed.get_or_insert_with(|| {
            let export = export_of(tab, request);
            let side = PREVIEW_SIDE * window.scale;
            let job = pool.spawn(Priority::Background, move |progress| {
                export
                    .preview(request.output, side, progress)
                    .ok()
                    .map(|(raster, caption)| (raster.to_picture(), caption))
            });
            (request, Some(job))
        });
        if let Some(result) = job.as_ref().and_then(Job::poll) {
            *job = None;
            self.preview = result.ok().flatten();
        }
    }

    /// Starts the export that was last asked for, in the format that `path` names if it names one.
    pub fn export(&mut self, tab: &mut Tab, path: PathBuf, overwrite: bool) {
        let output = Output::named_by(&path).unwrap_or(self.request.output);
        let export = export_of(tab, ExportRequest { output, ..self.request });
        tab.document.jobs.export(export, output, path, overwrite);
        self.has_been_used = true;
    }
}

fn export_of(tab: &Tab, ExportRequest { output, scope, options }: ExportRequest) -> Export {
    let board = tab.document.board();
    let (scene, crop) = match scope {
        ExportScope::Container(id) if let Some(container) = board.get(id) => {
            let area = Rect::enclosing(container.geometry().outline());
            let items = board.scene().intersecting(area).into_iter().cloned();
            (Scene::new(items, board.scene().layers().clone()), Some(area))
        }
        ExportScope::Selection => (tab.selection_or_board(), None),
        _ => (board.scene().clone(), None),
    };
    // The dialog remembers options that it is not showing, and those must not count.
    let options = Options {
        scale: if output == Output::Png { options.scale } else { 1.0 },
        width: options.width.filter(|_| output.is_video()),
        transparent: options.transparent && matches!(output, Output::Png | Output::Svg),
        ..options
    };
    Export {
        scene,
        board: output.is_video().then(|| tab.document.snapshot()),
        crop,
        pages: None,
        view: None,
        options,
    }
}
