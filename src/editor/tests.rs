//! Tests of the editor by itself. Most of its behaviour is tested through the interface, in `app`.

use glam::{DVec2, dvec2};
use lopdf::{Object, Stream, dictionary};

use super::*;
use crate::document::{Document, DocumentFile};
use crate::input::{Button, Input, Phase, Pointer, TouchPhase};
use crate::jobs::{JobPool, Waker};
use crate::library::Folders;
use crate::media::Asset;
use crate::model::testing::scribble;
use crate::model::{Figure, Id, IdSource, Item, Layer, Layers, Note, Operation, Page};
use crate::settings::Settings;

const DOWN: Phase = Phase::Down(Button::Left);
const UP: Phase = Phase::Up(Button::Left);

struct Rig {
    editor: Editor,
    document: Document,
}

impl Rig {
    fn new(tool: Tool) -> Self {
        let pool = JobPool::new(Waker::default());
        let file = DocumentFile::scratch("Test".into(), &Folders::under("unused".as_ref()), pool.waker());
        let mut document = Document::empty(None, file, &pool);
        let mut tools = ToolSettings::default();
        tools.tool = tool;
        let state = EditorState::new(dvec2(800.0, 600.0), Settings::default(), tools, IdSource::seeded(1), 0);
        let mut editor = Editor::new(state);
        editor.attach(&mut document);
        Self { editor, document }
    }

    /// Edits the board and lets any gesture go on, as another person's edit does.
    fn apply(&mut self, operation: Operation) {
        assert!(!self.editor.context(&mut self.document).apply([operation]).is_empty());
    }

    fn act(&mut self, action: EditorAction) {
        self.editor.handle_action(&mut self.document, action);
    }

    fn input(&mut self, input: Input) {
        self.editor.handle_input(&mut self.document, &input);
    }

    /// Sends a sample of the mouse, at a point on the board.
    fn mouse(&mut self, phase: Phase, point: DVec2) {
        let position = self.editor.state().camera.view().to_screen(point);
        self.input(Input::Pointer(Pointer { phase, position, ..Pointer::default() }));
    }
}

/// Returns a PDF of 300 by 150 points. Its one line has letters that are 12 points wide, from (20, 50).
fn pdf_saying(line: &str) -> Asset {
    let mut pdf = lopdf::Document::with_version("1.5");
    let tree = pdf.new_object_id();
    let font = dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Courier" };
    let content = format!("BT /F 20 Tf 20 100 Td ({line}) Tj ET");
    let content = pdf.add_object(Stream::new(dictionary! {}, content.into()));
    let page = pdf.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content });
    let pages = dictionary! {
        "Type" => "Pages",
        "Count" => 1,
        "Kids" => vec![Object::from(page)],
        "MediaBox" => Vec::from([0, 0, 300, 150].map(Object::Integer)),
        "Resources" => dictionary! { "Font" => dictionary! { "F" => font } },
    };
    pdf.set_object(tree, pages);
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalog);
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    Asset::new(&bytes)
}

#[test]
fn a_click_selects_an_item_as_it_is_at_the_release() {
    let mut rig = Rig::new(Tool::Select);
    let note = Item::new(Id(1), dvec2(100.0, 100.0), Figure::Note(Note::default()));
    rig.apply(Operation::insert([note.clone()]));
    rig.mouse(DOWN, note.bounds.centre());
    rig.apply(Operation::replace([note.translated(DVec2::X * 10.0)]));
    rig.mouse(UP, note.bounds.centre());
    assert_eq!(rig.editor.state().selection.single(), rig.document.board().get(note.id));
}

#[test]
fn a_selection_in_a_pdf_stays_on_its_page_when_another_is_inserted() {
    let mut rig = Rig::new(Tool::PdfText);
    let blank = Page { size: dvec2(300.0, 150.0), ..Page::default() };
    let printed = Page { asset: Some(pdf_saying("one two three")), ..blank.clone() };
    rig.apply(Operation::insert([Item::new(Id(1), DVec2::ZERO, Figure::Page(printed))]));
    rig.mouse(DOWN, dvec2(69.0, 45.0));
    rig.apply(Operation::insert([Item::new(Id(2), dvec2(0.0, -200.0), Figure::Page(blank))]));
    rig.mouse(Phase::Move, dvec2(103.0, 45.0));
    assert_eq!(rig.editor.state().pdf_selection().unwrap().text, "two");
}

#[test]
fn a_finger_that_pans_keeps_the_line_that_is_being_clicked_out() {
    let mut rig = Rig::new(Tool::Line);
    rig.input(Input::PenNear(true));
    rig.input(Input::PenNear(false));
    for point in [dvec2(100.0, 100.0), dvec2(300.0, 150.0)] {
        for phase in [Phase::Move, DOWN, UP] {
            rig.mouse(phase, point);
        }
    }
    for phase in [TouchPhase::Down, TouchPhase::Up] {
        rig.input(Input::Touch { finger: 1, phase, position: dvec2(400.0, 400.0) });
    }
    assert!(rig.editor.finish_polyline(&mut rig.document));
    assert_eq!(rig.document.board().item_count(), 1);
}

#[test]
fn ink_is_not_converted_once_the_board_is_view_only() {
    let mut rig = Rig::new(Tool::Select);
    let ink = Item { id: Id(1), ..scribble(&mut fastrand::Rng::with_seed(1), DVec2::ZERO, 50.0, 9) };
    rig.apply(Operation::insert([ink]));
    rig.act(EditorAction::ViewOnly(true));
    rig.act(EditorAction::ConvertInk {
        strokes: vec![Id(1)],
        text: "word".into(),
        at: DVec2::ZERO,
        font_size: 20.0,
    });
    assert!(rig.document.board().get(Id(1)).is_some());
}

#[test]
fn a_layer_that_cannot_be_added_leaves_the_active_one_as_it_was() {
    let mut rig = Rig::new(Tool::Pen);
    let layers =
        Vec::from_iter((1..=Layers::MAX).map(|number| Layer::new(Id(number as u128), number.to_string())));
    rig.apply(Operation::SetLayers(layers.try_into().unwrap()));
    rig.act(EditorAction::Layers(LayerEdit::Activate(Id(5))));
    rig.act(EditorAction::Layers(LayerEdit::Add));
    assert_eq!(rig.editor.state().active_layer().id, Id(5));
}
