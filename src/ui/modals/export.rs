//! The export dialog.

use glam::{DVec2, dvec2};

use super::dialogs::titled;
use crate::editor::actions::pages;
use crate::formats::export::{Options, Output};
use crate::i18n::tr;
use crate::model::Item;
use crate::text::Fonts;
use crate::ui::action::UiAction;
use crate::ui::layout::Layout;
use crate::ui::panel::{MODAL, Panel};
use crate::ui::theme::{SPACE_L, SPACE_M, SPACE_XS, TARGET_SIZE};
use crate::ui::widget::{Label, Visual, Widget};
use crate::ui::{ExportRequest, ExportScope, ViewModel};

const WIDTH: f64 = 560.0;
const LABEL_WIDTH: f64 = 92.0;
/// The height of everything but the preview, when the most rows show.
const MAX_FORM_HEIGHT: f64 = 430.0;
const PREVIEW_HEIGHT: f64 = 230.0;
/// The dialog is placed as though it had this size, so that its buttons stay still as rows come and go.
pub const MAX_SIZE: DVec2 = dvec2(WIDTH + 2.0 * SPACE_L, MAX_FORM_HEIGHT + PREVIEW_HEIGHT);

pub fn dialog(fonts: &Fonts, model: &ViewModel, request: ExportRequest, max_height: f64) -> Panel {
    let mut form = Form { column: titled(fonts, &tr!("export-title"), WIDTH), request };
    form.column.end_header();
    let preview = match model.export_preview {
        Some((picture, _)) => Widget::new(Visual::Picture(picture.clone())),
        None => Label::muted(tr!("export-drawing")).aligned(0.5).into(),
    };
    form.column.line(preview, (max_height - MAX_FORM_HEIGHT).clamp(TARGET_SIZE, PREVIEW_HEIGHT));
    form.column.space(SPACE_M);

    form.formats("export-picture", &[("PNG", Output::Png), ("SVG", Output::Svg), ("PDF", Output::Pdf)]);
    form.formats("export-replay", &[("GIF", Output::Gif), ("MP4", Output::Mp4)]);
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
    form.scopes(!selection.is_empty(), container);
    form.format_options(container);

    form.column.space(SPACE_M);
    let caption = model.export_preview.map_or("", |(_, caption)| caption);
    form.column.put(Label { lines: 2, ..Label::caption(caption) }, WIDTH * 0.62, TARGET_SIZE);
    form.column.buttons(vec![
        Widget::button("button-cancel", UiAction::Close),
        Widget::button("export-submit", UiAction::Submit).primary(),
    ]);
    form.column.finish(MODAL)
}

struct Form<'a> {
    column: Layout<'a>,
    request: ExportRequest,
}

impl Form<'_> {
    fn formats(&mut self, id: &'static str, formats: &[(&str, Output)]) {
        let request = self.request;
        self.row(
            id,
            formats.iter().map(|&(name, output)| {
                (output.extension().into(), name.into(), ExportRequest { output, ..request })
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
                item.text().into()
            };
            scopes.push(("container", name, ExportScope::Container(item.id)));
        }
        let request = self.request;
        self.row(
            "export-scope",
            scopes
                .into_iter()
                .map(|(key, text, scope)| (key.into(), text, ExportRequest { scope, ..request })),
        );
    }

    /// Adds the rows that apply to the chosen format.
    fn format_options(&mut self, container: Option<&Item>) {
        let ExportRequest { output, scope, options } = self.request;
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
        if output.is_video() {
            self.options("export-speed", [1.0, 2.0, 4.0, 8.0, 16.0], |speed| {
                (format!("{speed}×"), Options { speed, ..options })
            });
            self.options("export-frame-rate", [10, 25, 50], |fps| {
                (fps.to_string(), Options { fps, ..options })
            });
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
        let request = self.request;
        let choice = |value: T| {
            let (text, options) = describe(value);
            (value.to_string(), text, ExportRequest { options, ..request })
        };
        self.row(id, values.into_iter().map(choice));
    }

    /// Adds a row that is labelled by the message `id`. Each choice has a key, a text and its request.
    fn row(&mut self, id: &'static str, choices: impl Iterator<Item = (String, String, ExportRequest)>) {
        self.column.space(SPACE_XS);
        self.column.put(Label::new(tr!(id)), LABEL_WIDTH, TARGET_SIZE);
        for (key, text, request) in choices {
            let width = self.column.button_width(&text).clamp(64.0, self.column.room().max(64.0));
            let button = Widget::new(Visual::Button { text, primary: false })
                .on_press(format!("{id}-{key}"), UiAction::SetExport(request));
            self.column.put(button.selected(request == self.request), width, TARGET_SIZE);
        }
    }
}
