//! The export dialog's settings, and its preview, which is drawn in the background.

use std::path::PathBuf;

use super::log_event::LogEvent;
use super::saved_state::RememberedExport;
use super::tab::Tab;
use super::window::Window;
use crate::editor::actions::pages;
use crate::formats::export::{Export, Options, Output, PageRanges};
use crate::i18n::tr;
use crate::jobs::{Job, JobPool, Priority};
use crate::model::Id;
use crate::recognition::handwriting::HandwritingReader;
use crate::render::Picture;
use crate::ui::{ExportChoices, ExportRequest, ExportScope, Modal};

/// The longer side of the preview, in logical pixels.
const PREVIEW_SIDE: f64 = 640.0;

/// A picture of the export and a line that describes it, or else why it cannot be made.
type Preview = Result<(Picture, String), String>;

pub struct ExportDialog {
    remembered: RememberedExport,
    /// What was last asked for, while the user chooses a file for it.
    request: ExportRequest,
    pub preview: Option<Preview>,
    /// The request that the preview is for, and the job that is drawing it until that finishes.
    previewed: Option<(ExportRequest, Option<Job<Preview>>)>,
}

impl ExportDialog {
    pub fn new(remembered: RememberedExport) -> Self {
        let choices = ExportChoices {
            output: remembered.output,
            scope: ExportScope::Board,
            options: remembered.options,
        };
        Self { remembered, request: ExportRequest { choices, pages: None }, preview: None, previewed: None }
    }

    pub fn output(&self) -> Output {
        self.request.choices.output
    }

    /// Opens the dialog, at a video of `recording` if one is given.
    pub fn open(&self, tab: &mut Tab, window: &mut Window, recording: Option<Id>) {
        tab.send(LogEvent::Interrupt);
        let scene = tab.state().scene();
        let is_empty = scene.visible_bounds().is_empty();
        let recording =
            recording.or(tab.document.recordings().last().filter(|_| is_empty).map(|last| last.id));
        if let Some((path, _)) = tab.document.jobs.running_export() {
            return window.ui.toast(tr!(
                "toast-still-exporting",
                name = path.file_name().unwrap_or_default().to_string_lossy()
            ));
        } else if is_empty && recording.is_none() {
            return window.ui.toast(tr!("toast-nothing-to-export"));
        }
        let RememberedExport { output, output_for_pages, options } = self.remembered;
        let output = if scene.pages().is_empty() { output } else { output_for_pages };
        let page = pages::with_current(tab.state()).map_or(1, |(_, index)| index + 1);
        let (output, scope) =
            recording.map_or((output, ExportScope::Board), |id| (Output::Mp4, ExportScope::Recording(id)));
        window.ui.open(Modal::export(ExportChoices { output, scope, options }, page));
    }

    /// Takes what the dialog was set to, and returns what to remember of it.
    pub fn accept(&mut self, request: ExportRequest, tab: &Tab) -> RememberedExport {
        let has_pages = !tab.state().scene().pages().is_empty();
        let remembered = &mut self.remembered;
        if !matches!(request.choices.scope, ExportScope::Recording(_)) {
            *if has_pages { &mut remembered.output_for_pages } else { &mut remembered.output } =
                request.choices.output;
        }
        remembered.options = request.choices.options;
        self.request = request;
        self.remembered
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
            let export = export_of(tab, &request);
            let output = request.choices.output;
            let side = PREVIEW_SIDE * window.scale;
            let job = pool.spawn(Priority::Background, move |progress| {
                match export.preview(output, side, progress) {
                    Ok((raster, caption)) => Ok((raster.to_picture(), caption)),
                    Err(cause) => Err(tr!("export-impossible", cause = cause.to_string())),
                }
            });
            (request, Some(job))
        });
        if let Some(result) = Job::take_result(job) {
            self.preview = result.ok();
        }
    }

    /// Starts the export that was last asked for, in the format that `path` names if it names one.
    pub fn export(
        &mut self,
        tab: &mut Tab,
        path: PathBuf,
        overwrite: bool,
        handwriting: Option<HandwritingReader>,
    ) {
        self.request.choices.output = Output::named_by(&path).unwrap_or(self.output());
        let export = Export { handwriting, ..export_of(tab, &self.request) };
        tab.document.jobs.export(export, self.output(), path, overwrite);
    }
}

fn export_of(tab: &Tab, request: &ExportRequest) -> Export {
    let ExportChoices { output, scope, options } = request.choices;
    let board = tab.document.board();
    // The dialog remembers options that it is not showing, and those must not count.
    let options = Options {
        scale: if output == Output::Png { options.scale } else { 1.0 },
        width: options.width.filter(|_| output.is_video()),
        transparent: options.transparent && matches!(output, Output::Png | Output::Svg),
        one_page: options.one_page && scope == ExportScope::Board,
        ..options
    };
    let whole = Export {
        scene: board.scene().clone(),
        board: output.is_timed().then(|| tab.document.snapshot()),
        pages: request.pages.clone(),
        options,
        ..Export::default()
    };
    match scope {
        ExportScope::Container(id)
            if let Some(index) = board.scene().pages().iter().position(|page| page.id == id) =>
        {
            Export { pages: Some(PageRanges::only(index + 1)), ..whole }
        }
        ExportScope::Container(id) if let Some(frame) = board.get(id) => whole.of_frame(frame),
        ExportScope::Recording(id) if output.is_timed() => Export {
            recording: tab.document.recording(id).cloned(),
            options: Options { width: options.width, ..Options::default() },
            ..whole
        },
        ExportScope::Selection => Export { scene: tab.selection_or_board(), ..whole },
        _ => whole,
    }
}
