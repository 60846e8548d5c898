use super::{NAME, dialog};
use crate::formats::export::{Options, Output};
use crate::text::Fonts;
use crate::ui::layout::Layout;
use crate::ui::respond::Own;
use crate::ui::theme::{GAP, ROOMY, TARGET, TIGHT};
use crate::ui::widget::{Face, Label, Panel, Widget};
use crate::ui::{ExportRequest, Scope, ViewModel};

const WIDTH: f64 = 560.0;
const NAMES: f64 = 92.0;
/// All but the preview, with the most rows.
const TALLEST_FORM: f64 = 430.0;
const PREVIEW_HEIGHT: f64 = 230.0;
/// Of the dialog at its tallest. It is placed by these, so that its buttons stay still as rows come and go.
pub const HALF_WIDTH: f64 = WIDTH / 2.0 + ROOMY;
pub const HALF_HEIGHT: f64 = (TALLEST_FORM + PREVIEW_HEIGHT) / 2.0;

pub fn sheet(fonts: &Fonts, facts: &ViewModel, wish: ExportRequest, room: f64) -> Panel {
    let mut form = Form { column: dialog(fonts, "Export", WIDTH), wish };
    form.column.end_header();
    let preview = facts.preview.map_or_else(
        || Label::muted("Drawing…").aligned(0.5).into(),
        |(picture, _)| Widget::new(Face::Picture(picture.clone())),
    );
    form.column.line(preview, (room - TALLEST_FORM).clamp(TARGET, PREVIEW_HEIGHT));
    form.column.space(GAP);

    let formats = [("PNG", Output::Png), ("SVG", Output::Svg), ("PDF", Output::Pdf)];
    form.row("Picture", formats.map(|(name, output)| (name.into(), ExportRequest { output, ..wish })));
    form.row(
        "Replay",
        [("GIF", Output::Gif), ("MP4", Output::Mp4)]
            .map(|(name, output)| (name.into(), ExportRequest { output, ..wish })),
    );
    let programs = [("Excalidraw", Output::Excalidraw), ("Xournal++", Output::Xournal)];
    form.row("To edit in", programs.map(|(name, output)| (name.into(), ExportRequest { output, ..wish })));
    let editor = facts.editor;
    let selected_sheet =
        editor.selected().first().filter(|item| item.is_container() && editor.selected().len() == 1);
    let sheet = selected_sheet
        .or(editor.pages_or_frames().map(|(pages_or_frames, nearest)| pages_or_frames[nearest]));
    let scopes = [
        Some(("The board".into(), Scope::Board)),
        (!editor.selected().is_empty()).then(|| ("The selection".into(), Scope::Selection)),
        sheet.map(|sheet| {
            (
                if sheet.text().is_empty() { format!("This {}", sheet.kind()) } else { sheet.text().into() },
                Scope::Sheet(sheet.id),
            )
        }),
    ];
    form.row("Of", scopes.into_iter().flatten().map(|(name, scope)| (name, ExportRequest { scope, ..wish })));

    let (now, with) = (wish.options, |name: String, options| (name, ExportRequest { options, ..wish }));
    if wish.output == Output::Png {
        form.row("Scale", [1.0, 2.0, 4.0].map(|scale| with(format!("{scale}×"), Options { scale, ..now })));
    }
    if matches!(wish.output, Output::Png | Output::Svg) {
        form.row(
            "Behind it",
            [("Paper", false), ("Nothing", true)]
                .map(|(name, transparent)| with(name.into(), Options { transparent, ..now })),
        );
    }
    if wish.output == Output::Pdf
        && wish.scope == Scope::Board
        && let Some(sheet) = sheet
    {
        let choices =
            [(format!("One for each {}", sheet.kind()), false), ("One for everything".into(), true)];
        form.row("Pages", choices.map(|(name, one_page)| with(name, Options { one_page, ..now })));
    }
    if wish.output.is_video() {
        form.row(
            "Speed",
            [1.0, 2.0, 4.0, 8.0, 16.0].map(|speed| with(format!("{speed}×"), Options { speed, ..now })),
        );
        form.row("Frame rate", [10, 25, 50].map(|fps| with(fps.to_string(), Options { fps, ..now })));
        let widths = [None, Some(640), Some(1280), Some(1920)];
        form.row(
            "Width",
            widths.map(|width| {
                with(width.map_or("To fit".into(), |width| width.to_string()), Options { width, ..now })
            }),
        );
    }

    form.column.space(GAP);
    form.column.put(
        Label { lines: 2, ..Label::caption(facts.preview.map_or("", |(_, caption)| caption)) },
        WIDTH * 0.62,
        TARGET,
    );
    form.column.buttons(vec![
        Widget::button("Cancel", false).does(Own::Close),
        Widget::button("Export…", true).does(Own::Submit),
    ]);
    form.column.finish(NAME)
}

struct Form<'a> {
    column: Layout<'a>,
    wish: ExportRequest,
}

impl Form<'_> {
    fn row(&mut self, name: &str, choices: impl IntoIterator<Item = (String, ExportRequest)>) {
        self.column.space(TIGHT);
        self.column.put(Label::new(name), NAMES, TARGET);
        for (text, wish) in choices {
            let width = self.column.button_width(&text).clamp(64.0, self.column.room().max(64.0));
            self.column.put(
                Widget::button(text, false).does(Own::ExportRequest(wish)).chosen(wish == self.wish),
                width,
                TARGET,
            );
        }
    }
}
