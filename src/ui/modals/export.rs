//! The export dialog.

use glam::{DVec2, dvec2};

use super::dialogs::titled_with;
use crate::editor::actions::pages;
use crate::formats::export::{Margins, Options, Output};
use crate::i18n::tr;
use crate::model::Item;
use crate::recording::Recording;
use crate::text::Fonts;
use crate::ui::action::UiAction;
use crate::ui::field::TextField;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_L, SPACE_M, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, Tone, Visual, Widget};
use crate::ui::{ExportChoices, ExportRequest, ExportScope, ViewModel};

const WIDTH: f64 = 620.0;
const LABEL_WIDTH: f64 = 104.0;
const FIELD_WIDTH: f64 = 120.0;
/// The height of everything but the preview, when the most rows show.
const MAX_FORM_HEIGHT: f64 = 490.0;
const MIN_PREVIEW_HEIGHT: f64 = 3.0 * TARGET_SIZE;
const PREVIEW_HEIGHT: f64 = 230.0;
/// The dialog is placed as though it had this size, so that its buttons stay still as rows come and go.
pub const MAX_SIZE: DVec2 = dvec2(WIDTH + 2.0 * SPACE_L, MAX_FORM_HEIGHT + PREVIEW_HEIGHT);

#[derive(Clone, Debug, PartialEq)]
pub struct ExportForm {
    pub choices: ExportChoices,
    /// The numbers of the pages to export, if the scope is those.
    pub field: TextField,
}

impl ExportForm {
    pub fn has_field(&self) -> bool {
        self.choices.scope == ExportScope::Pages
    }

    fn is_of_recording(&self) -> bool {
        matches!(self.choices.scope, ExportScope::Recording(_))
    }

    /// Returns `None` if the numbers of the pages cannot be read.
    pub fn request(&self) -> Option<ExportRequest> {
        let pages = self.has_field().then(|| self.field.text().parse()).transpose().ok()?;
        Some(ExportRequest { choices: self.choices, pages })
    }
}

pub fn dialog(fonts: &Fonts, model: &ViewModel, export: &ExportForm, max_height: f64) -> Panel {
    let outcome = match (export.request(), model.export_preview) {
        (None, _) => Some(Err(tr!("page-ranges-wrong"))),
        (Some(_), preview) => preview.cloned(),
    };
    let mut submit = Some(
        Widget::button("export-submit", UiAction::Submit).primary().enabled(!matches!(outcome, Some(Err(_)))),
    );
    // Where the form may scroll, its button goes beside the title, which does not.
    let beside_title = submit.take_if(|_| max_height < MAX_FORM_HEIGHT + MIN_PREVIEW_HEIGHT);
    let mut form = Form {
        column: titled_with(fonts, &tr!("export-title"), WIDTH, beside_title),
        choices: export.choices,
        can_read_handwriting: model.handwriting.has_model,
    };
    form.column.end_header();

    let preview = match &outcome {
        Some(Ok((picture, _))) => Widget::new(Visual::Picture(picture.clone())),
        Some(Err(cause)) => Label { tone: Tone::Error, ..Label::new(cause).aligned(0.5).wrapped() }.into(),
        None => Label::muted(tr!("export-drawing")).aligned(0.5).into(),
    };
    form.column.line(preview, (max_height - MAX_FORM_HEIGHT).clamp(MIN_PREVIEW_HEIGHT, PREVIEW_HEIGHT));
    form.column.space(SPACE_M);

    form.formats("export-picture", &[("PNG", Output::Png), ("SVG", Output::Svg), ("PDF", Output::Pdf)]);
    let web_page = tr!("export-web-page");
    let videos = [("MP4", Output::Mp4), ("WebM", Output::Webm), (&web_page, Output::Html)];
    form.formats("export-replay", &[&[("GIF", Output::Gif)], &videos[..]].concat());
    let recordings = model.document.recordings();
    if let Some(last) = recordings.last() {
        let scope =
            if export.is_of_recording() { export.choices.scope } else { ExportScope::Recording(last.id) };
        form.formats_of(
            "export-recording",
            scope,
            &[&videos[..], &[(&tr!("lesson-captions"), Output::Vtt)]].concat(),
        );
    }
    let inkfield_svg = tr!("export-inkfield-svg");
    form.formats(
        "export-editable",
        &[
            ("Excalidraw", Output::Excalidraw),
            ("Xournal++", Output::Xournal),
            (&inkfield_svg, Output::EditableSvg),
            ("Markdown", Output::Markdown),
        ],
    );
    let selection = &model.state().selection;
    let in_view = || pages::with_current(model.state()).map(|(pages, index)| pages[index]);
    let container =
        selection.single().filter(|item| item.is_container()).or_else(in_view).map(|item| &**item);
    if export.is_of_recording() {
        form.recordings(recordings);
    } else {
        form.scopes(!selection.is_empty(), container);
    }
    if export.has_field() {
        form.column.put(
            Widget::text_field("page-ranges", &export.field),
            form.column.room().min(FIELD_WIDTH),
            TARGET_SIZE,
        );
    }
    form.format_options(container);
    form.column.space(SPACE_M);
    let details =
        outcome.as_ref().and_then(|outcome| outcome.as_ref().ok()).map_or("", |(_, details)| details);
    form.column.line(Label { bold: true, ..Label::new(summary(export, model, container)) }, 20.0);
    form.column.put(Label { lines: 2, ..Label::caption(details) }, WIDTH * 0.68, TARGET_SIZE);
    form.column
        .buttons([Widget::button("button-cancel", UiAction::Close)].into_iter().chain(submit).collect());
    form.column.finish(MODAL)
}

/// Says in one line what will be exported.
fn summary(export: &ExportForm, model: &ViewModel, container: Option<&Item>) -> String {
    let kind = container.map_or("page", |item| item.kind().name());
    let what = match export.choices.scope {
        ExportScope::Board => tr!("export-summary-board"),
        ExportScope::Selection => {
            tr!("export-summary-selection", count = model.state().selection.items().len())
        }
        ExportScope::Pages => {
            let ranges = export.request().and_then(|request| request.pages).map(|pages| pages.to_string());
            tr!("export-summary-pages", kind = kind, ranges = ranges.unwrap_or_default())
        }
        ExportScope::Container(_) => tr!("export-summary-container", kind = kind),
        ExportScope::Recording(id) => {
            model.document.recording(id).map(|recording| recording.details.name.clone()).unwrap_or_default()
        }
    };
    tr!("export-summary", what = what, extension = export.choices.output.extension())
}

struct Form<'a> {
    column: Layout<'a>,
    choices: ExportChoices,
    can_read_handwriting: bool,
}

impl Form<'_> {
    /// Adds a row of formats for the board or a part of it.
    fn formats(&mut self, id: &'static str, formats: &[(&str, Output)]) {
        let scope = self.choices.scope;
        self.formats_of(
            id,
            if matches!(scope, ExportScope::Recording(_)) { ExportScope::Board } else { scope },
            formats,
        );
    }

    fn recordings(&mut self, recordings: &[Recording]) {
        let choices = self.choices;
        let choice = |(recording, number): (&Recording, u32)| {
            let scope = ExportScope::Recording(recording.id);
            (
                format!("recording-{number}"),
                format!("{:.20}", recording.details.name),
                ExportChoices { scope, ..choices },
            )
        };
        self.row("export-scope", recordings.iter().zip(1..).map(choice));
    }

    fn formats_of(&mut self, id: &'static str, scope: ExportScope, formats: &[(&str, Output)]) {
        let choices = ExportChoices { scope, ..self.choices };
        self.row(
            id,
            formats.iter().map(|&(name, output)| {
                (output.extension().into(), name.into(), ExportChoices { output, ..choices })
            }),
        );
    }

    fn scopes(&mut self, has_selection: bool, container: Option<&Item>) {
        let mut scopes = vec![("board", tr!("export-board"), ExportScope::Board)];
        if has_selection {
            scopes.push(("selection", tr!("export-selection"), ExportScope::Selection));
        }
        if let Some(item) = container {
            let name = if item.text().is_empty() {
                tr!("export-container", kind = item.kind().name())
            } else {
                format!("{:.20}", item.text())
            };
            scopes.push(("container", name, ExportScope::Container(item.id)));
            scopes.push(("pages", tr!("export-some", kind = item.kind().name()), ExportScope::Pages));
        }
        let choices = self.choices;
        self.row(
            "export-scope",
            scopes
                .into_iter()
                .map(|(key, text, scope)| (key.into(), text, ExportChoices { scope, ..choices })),
        );
    }

    /// Adds the rows that apply to the chosen format.
    fn format_options(&mut self, container: Option<&Item>) {
        let ExportChoices { output, scope, options } = self.choices;
        if output == Output::Png {
            self.options("export-scale", [1.0, 2.0, 4.0], |scale| {
                (format!("{scale}×"), Options { scale, ..options })
            });
        }
        if matches!(output, Output::Png | Output::Svg) {
            self.options("export-background", [false, true], |transparent| {
                (
                    if transparent { tr!("export-transparent") } else { tr!("export-paper") },
                    Options { transparent, ..options },
                )
            });
        }
        if let Some(item) = container.filter(|_| output == Output::Pdf && scope == ExportScope::Board) {
            self.options("export-pages", [false, true], |one_page| {
                let text = if one_page {
                    tr!("export-one-page")
                } else {
                    tr!("export-page-each", kind = item.kind().name())
                };
                (text, Options { one_page, ..options })
            });
        }
        let has_pages = container.is_some_and(|item| item.page().is_some());
        let is_by_page = matches!(scope, ExportScope::Pages | ExportScope::Container(_))
            || (scope == ExportScope::Board && output == Output::Pdf && !options.one_page);
        if has_pages && is_by_page {
            self.options("export-margins", [false, true], |crops| match crops {
                false => (tr!("export-margins-keep"), Options { margins: Margins::Keep, ..options }),
                true => (tr!("export-margins-crop"), Options { margins: Margins::Crop, ..options }),
            });
        }
        if output == Output::Pdf {
            self.options("export-ink", [false, true], |ink_annotations| {
                let id = if ink_annotations { "export-ink-annotations" } else { "export-ink-flat" };
                (tr!(id), Options { ink_annotations, ..options })
            });
            if self.can_read_handwriting {
                self.options("export-handwriting", [false, true], |searchable| {
                    (
                        tr!(if searchable { "export-searchable" } else { "export-not-searchable" }),
                        Options { searchable, ..options },
                    )
                });
            }
        }
        if output.is_video() && !matches!(scope, ExportScope::Recording(_)) {
            self.options("export-speed", [1.0, 2.0, 4.0, 8.0, 16.0], |speed| {
                (format!("{speed}×"), Options { speed, ..options })
            });
            self.options("export-frame-rate", [10, 25, 50], |fps| {
                (fps.to_string(), Options { fps, ..options })
            });
        }
        if output.is_video() {
            self.options("export-width", [0, 640, 1280, 1920], |width| match width {
                0 => (tr!("export-width-auto"), Options { width: None, ..options }),
                _ => (width.to_string(), Options { width: Some(width), ..options }),
            });
        }
    }

    /// Adds a row with a button for each of `values`, whose text and options `describe` returns.
    fn options<T: Copy + ToString>(
        &mut self,
        id: &'static str,
        values: impl IntoIterator<Item = T>,
        describe: impl Fn(T) -> (String, Options),
    ) {
        let choices = self.choices;
        let choice = |value: T| {
            let (text, options) = describe(value);
            (value.to_string(), text, ExportChoices { options, ..choices })
        };
        self.row(id, values.into_iter().map(choice));
    }

    /// Adds a row that is labelled by the message `id`. Each button has a key, a text and what it chooses.
    fn row(&mut self, id: &'static str, buttons: impl Iterator<Item = (String, String, ExportChoices)>) {
        self.column.space(SPACE_XS);
        self.column.put(Label::new(tr!(id)), LABEL_WIDTH, TARGET_SIZE);
        for (key, text, choices) in buttons {
            let width = self.column.button_width(&text).max(64.0);
            if width > self.column.room() {
                self.column.end_row();
                self.column.skip(LABEL_WIDTH);
            }
            let button = Widget::new(Visual::Button { text, primary: false })
                .on_press(format!("{id}-{key}"), UiAction::SetExport(choices));
            self.column.put(button.selected(choices == self.choices), width, TARGET_SIZE);
        }
    }
}
