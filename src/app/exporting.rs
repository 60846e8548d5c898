//! The export dialog's preview, and the export itself, both drawn off the main thread.

use std::path::PathBuf;

use anyhow::Context;

use super::App;
use super::errands::Done;
use crate::disk;
use crate::formats::export::{Export, Options, Output};
use crate::geometry::Rect;
use crate::jobs::Progress;
use crate::model::{ItemKind, Scene};
use crate::render::Picture;
use crate::ui::{ExportRequest, Modal, Scope};

/// In logical pixels.
const PREVIEW_SIDE: f64 = 640.0;

pub struct Exports {
    /// What was last asked for, which the dialog starts from.
    pub wish: ExportRequest,
    has_been_used: bool,
    pub preview: Option<(Picture, String)>,
    /// The preview that has been asked for, and the way to call it off.
    previewing: Option<(ExportRequest, Progress)>,
    /// The file being written.
    pub running: Option<(String, Progress)>,
}

impl Default for Exports {
    fn default() -> Self {
        let wish = ExportRequest {
            output: Output::Png,
            scope: Scope::Board,
            options: Options { scale: 2.0, ..Options::default() },
        };
        Self { wish, has_been_used: false, preview: None, previewing: None, running: None }
    }
}

impl App {
    pub(super) fn open_export_dialog(&mut self) {
        self.cue(self.now, super::recording::Cue::End);
        let scope = match self.editor.selected() {
            // A text is most likely selected only because it was just typed.
            [only] if only.kind() == ItemKind::Text => Scope::Board,
            [] => Scope::Board,
            [only] if only.is_container() => Scope::Sheet(only.id),
            _ => Scope::Selection,
        };
        let is_document = self.editor.space.board.scene().pages().len() > 1;
        let output =
            if is_document && !self.exports.has_been_used { Output::Pdf } else { self.exports.wish.output };
        match &self.exports.running {
            Some((name, _)) => self.ui.say(format!("{name} is still being exported")),
            None if self.editor.space.board.scene().visible_bounds().is_empty() => {
                self.ui.say("The board is empty, so there is nothing to export")
            }
            None => self.ui.open(Modal::Export(ExportRequest { scope, output, ..self.exports.wish })),
        }
    }

    /// Keeps the preview in step with the dialog.
    pub(super) fn preview_export(&mut self) {
        let wish = self.ui.wish();
        if let Some((_, outdated)) = self.exports.previewing.take_if(|(asked, _)| Some(*asked) != wish) {
            outdated.cancel();
            self.exports.preview.take_if(|_| wish.is_none());
        }
        let Some(wish) = wish.filter(|_| self.exports.previewing.is_none()) else { return };
        let (export, side, progress) = (self.export_of(wish), PREVIEW_SIDE * self.scale, Progress::default());
        self.exports.previewing = Some((wish, progress.clone()));
        self.long_errands.run(move || {
            let preview = export.preview(wish.output, side, &progress);
            Ok(preview.map_or(Done::Quietly, |(picture, caption)| {
                Done::Previewed(wish, picture.to_picture(), caption)
            }))
        });
    }

    pub(super) fn export(&mut self, path: PathBuf, overwrite: bool) {
        let output = Output::named_by(&path).unwrap_or(self.exports.wish.output);
        let (export, progress) =
            (self.export_of(ExportRequest { output, ..self.exports.wish }), Progress::default());
        self.exports.has_been_used = true;
        self.exports.running =
            Some((path.file_name().unwrap_or_default().to_string_lossy().into(), progress.clone()));
        self.long_errands.run(move || {
            let outcome = export
                .write(output, &path, overwrite, &progress)
                .with_context(|| format!("cannot write {}", disk::shown(&path)));
            Ok(Done::Exported(path, (outcome.is_ok() || !progress.is_cancelled()).then_some(outcome)))
        });
    }

    fn export_of(&self, ExportRequest { output, scope, options }: ExportRequest) -> Export {
        let board = &self.editor.space.board;
        let (scene, crop) = match scope {
            Scope::Sheet(id) if let Some(sheet) = board.get(id) => {
                let area = Rect::enclosing(sheet.geometry().outline());
                (
                    Scene::new(
                        board.scene().intersecting(area).into_iter().cloned(),
                        board.scene().layers().clone(),
                    ),
                    Some(area),
                )
            }
            Scope::Selection => (self.editor.subject(), None),
            _ => (board.scene().clone(), None),
        };
        // The dialog remembers what it is not showing, which must not count.
        let options = Options {
            scale: if output == Output::Png { options.scale } else { 1.0 },
            width: options.width.filter(|_| output.is_video()),
            transparent: options.transparent && matches!(output, Output::Png | Output::Svg),
            ..options
        };
        Export { scene, crop, view: None, options }
    }
}
