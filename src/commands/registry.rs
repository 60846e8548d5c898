//! Every command: its name, default keys, the function that runs it, and the condition that enables it.

use glam::DVec2;
use lucide_icons::Icon;

use super::command::{edit, editor, format, host, nudge, table, tool};
use super::conditions::*;
use super::{
    Command, DebugControl, FilePurpose, HandwritingPurpose, PanelKind, PasteMode, Section, SharingControl,
    TabControl, TeachingControl,
};
use crate::aids::{InstrumentKind, Unit};
use crate::editor::actions::arrange::{self, Alignment, Axis, Reorder};
use crate::editor::actions::formatting::Format;
use crate::editor::actions::page_edits::{self, Turn};
use crate::editor::actions::pdf_marks::{self, Mark};
use crate::editor::actions::tables::TableEdit;
use crate::editor::actions::{
    aids, clipboard, edit as edits, keyboard, links, next_box, pages, styling, view,
};
use crate::editor::{Editor, Tool};
use crate::history::Direction;
use crate::input::Step;
use crate::model::{Page, Ruling, TableAxis};
use crate::settings::Paper;
use crate::text::ParagraphKind;

/// Declares a constant for each command, and `ALL`, which lists them in this order.
macro_rules! commands {
    ($($section:ident { $($constant:ident = $command:expr;)+ })+) => {
        $($(pub const $constant: &Command = &$command.in_section(Section::$section);)+)+

        pub const ALL: &[&Command] = &[$($($constant),+),+];
    };
}

commands! {
    Tools {
        SELECT = tool("select", "V", Tool::Select).icon(Icon::MousePointer2);
        LASSO = tool("lasso", "S", Tool::Lasso).icon(Icon::Lasso);
        HAND = tool("hand", "H", Tool::Hand).icon(Icon::Hand).in_replay();
        PDF_TEXT = tool("pdf_text", "Shift+S", Tool::PdfText).icon(Icon::TextCursor);
        PEN = tool("pen", "P", Tool::Pen).icon(Icon::PenTool);
        FINELINER = tool("fineliner", "I", Tool::Fineliner).icon(Icon::Pencil);
        HIGHLIGHTER = tool("highlighter", "M", Tool::Highlighter).icon(Icon::Highlighter);
        ERASER = tool("eraser", "E", Tool::Eraser).icon(Icon::Eraser);
        INSERT_SPACE = tool("insert_space", "J", Tool::InsertSpace).icon(Icon::UnfoldVertical);
        RECTANGLE = tool("rectangle", "R", Tool::Rectangle).icon(Icon::Square);
        ELLIPSE = tool("ellipse", "O", Tool::Ellipse).icon(Icon::Circle);
        DIAMOND = tool("diamond", "D", Tool::Diamond).icon(Icon::Diamond);
        TRIANGLE = tool("triangle", "G", Tool::Triangle).icon(Icon::Triangle);
        CYLINDER = tool("cylinder", "C", Tool::Cylinder).icon(Icon::Cylinder);
        CLOUD = tool("cloud", "", Tool::Cloud).icon(Icon::Cloud);
        HEXAGON = tool("hexagon", "", Tool::Hexagon).icon(Icon::Hexagon);
        PARALLELOGRAM = tool("parallelogram", "", Tool::Parallelogram).icon(Icon::RectangleHorizontal);
        DOCUMENT = tool("document", "", Tool::Document).icon(Icon::File);
        PERSON = tool("person", "", Tool::Person).icon(Icon::User);
        QUEUE = tool("queue", "", Tool::Queue).icon(Icon::GalleryHorizontalEnd);
        SHAPE_LIBRARY = host("shape_library", "Ctrl+Shift+B", |host| host.show(PanelKind::Shapes))
            .icon(Icon::LibraryBig).when(is_writable);
        ARROW = tool("arrow", "A", Tool::Arrow).icon(Icon::MoveUpRight);
        LINE = tool("line", "L", Tool::Line).icon(Icon::Slash);
        TEXT = tool("text", "T", Tool::Text).icon(Icon::Type);
        NOTE = tool("note", "N", Tool::Note).icon(Icon::StickyNote);
        FORMULA = tool("formula", "X", Tool::Formula).icon(Icon::Sigma);
        TABLE = tool("table", "Shift+T", Tool::Table).icon(Icon::Table);
        CODE = tool("code", "Shift+C", Tool::Code).icon(Icon::SquareCode);
        PLOT = tool("plot", "Y", Tool::Plot).icon(Icon::ChartSpline);
        FRAME = tool("frame", "F", Tool::Frame).icon(Icon::Frame);
        LASER = tool("laser", "K", Tool::Laser).icon(Icon::WandSparkles).in_replay();
        LISTEN = tool("listen", "", Tool::Listen).icon(Icon::Ear).when(has_recordings);
        ANGLE_MARK = tool("angle_mark", "", Tool::AngleMark).icon(Icon::Radius);
        EQUAL_MARK = tool("equal_mark", "", Tool::EqualMark).icon(Icon::Equal);
        LOCK_TOOL = edit("lock_tool", "Q", |cx| cx.state.tools.tool_locked ^= true).icon(Icon::LockOpen);
        PRESET_1 = edit("preset_1", "1", |cx| cx.state.tools.use_preset(0)).in_family();
        PRESET_2 = edit("preset_2", "2", |cx| cx.state.tools.use_preset(1)).in_family();
        PRESET_3 = edit("preset_3", "3", |cx| cx.state.tools.use_preset(2)).in_family();
        PRESET_4 = edit("preset_4", "4", |cx| cx.state.tools.use_preset(3)).in_family();
        PRESET_5 = edit("preset_5", "5", |cx| cx.state.tools.use_preset(4)).in_family();
        PRESET_6 = edit("preset_6", "6", |cx| cx.state.tools.use_preset(5)).in_family();
        PRESET_7 = edit("preset_7", "7", |cx| cx.state.tools.use_preset(6)).in_family();
        PRESET_8 = edit("preset_8", "8", |cx| cx.state.tools.use_preset(7)).in_family();
        PRESET_9 = edit("preset_9", "9", |cx| cx.state.tools.use_preset(8)).in_family();
    }

    Edit {
        UNDO = edit("undo", "Ctrl+Z", |cx| edits::step(cx, Direction::Undo))
            .icon(Icon::Undo2).when(can_undo).unless(Editor::undo_in_progress).repeating();
        REDO = edit("redo", "Ctrl+Shift+Z Ctrl+Y", |cx| edits::step(cx, Direction::Redo))
            .icon(Icon::Redo2).when(can_redo).unless(Editor::redo_in_text).repeating();
        CANCEL = editor("cancel", "Escape", Editor::cancel).unless(Editor::finish_polyline);
        CUT = edit("cut", "Ctrl+X", clipboard::cut)
            .icon(Icon::Scissors).when(can_cut).unless(Editor::cut_text);
        COPY = editor("copy", "Ctrl+C", |editor, document| clipboard::copy(&mut editor.context(document)))
            .icon(Icon::Copy).when(can_copy);
        PASTE = host("paste", "Ctrl+V", |host| host.paste(PasteMode::Styled))
            .icon(Icon::ClipboardPaste).when(is_writable);
        PASTE_PLAIN = host("paste_plain", "Ctrl+Shift+V", |host| host.paste(PasteMode::Plain))
            .icon(Icon::ClipboardType).when(is_writable);
        COPY_AS_PNG = host("copy_as_png", "Ctrl+Shift+C Alt+Shift+C", |host| host.copy_as_png())
            .icon(Icon::Image).when(has_items);
        COPY_AS_SVG = host("copy_as_svg", "", |host| host.copy_as_svg()).icon(Icon::FileCode).when(has_items);
        COPY_AS_TEXT = host("copy_as_text", "", |host| host.read_handwriting(HandwritingPurpose::Copy))
            .icon(Icon::ScanText).when(has_selected_ink);
        CONVERT_TO_TEXT = host("convert_to_text", "", |host| host.read_handwriting(HandwritingPurpose::Convert))
            .icon(Icon::Type).when(|editor, document| is_writable(editor, document) && has_selected_ink(editor, document));
        SAVE_SHAPE = host("save_shape", "", |host| host.show(PanelKind::ShapeName))
            .icon(Icon::BookmarkPlus).when(has_selection);
        IMPORT_SHAPES = host("import_shapes", "", |host| host.choose_file(FilePurpose::ImportShapes))
            .icon(Icon::FileInput);
        COPY_STYLE = edit("copy_style", "Ctrl+Alt+C", styling::copy_style)
            .icon(Icon::Pipette).when(has_selection);
        PASTE_STYLE = edit("paste_style", "Ctrl+Alt+V", styling::paste_style)
            .icon(Icon::Paintbrush).when(can_paste_style);
        SELECT_ALL = edit("select_all", "Ctrl+A", edits::select_all)
            .icon(Icon::SquareDashedMousePointer).when(has_items).unless(Editor::select_all_text);
        EDIT = edit("edit", "Enter", edits::edit_selected_in_place)
            .icon(Icon::TextCursorInput).when(can_edit_in_place)
            .unless(|editor, document| editor.finish_polyline(document) || editor.place_item(document));
        NEXT_ITEM = edit("next_item", "]", |cx| keyboard::walk(cx, Step::Next))
            .icon(Icon::ChevronRight).when(has_items).repeating();
        PREVIOUS_ITEM = edit("previous_item", "[", |cx| keyboard::walk(cx, Step::Previous))
            .icon(Icon::ChevronLeft).when(has_items).repeating();
        CONNECT = edit("connect", "Shift+A", keyboard::connect).icon(Icon::MoveUpRight).when(is_writable);
        LINK = host("link", "Ctrl+Shift+K", |host| host.show(PanelKind::Link))
            .icon(Icon::Link).when(can_link).or_say("toast-nothing-to-link");
        OPEN_LINK = editor("open_link", "Ctrl+Shift+J", |editor, document| links::follow_current(&mut editor.context(document)))
            .icon(Icon::ExternalLink).when(has_link);
        COPY_LINK = edit("copy_link", "", links::copy_link_to_item).icon(Icon::Link2).when(has_selection);
        DUPLICATE = edit("duplicate", "Ctrl+D", edits::duplicate)
            .icon(Icon::CopyPlus).when(can_edit_selection);
        DELETE = edit("delete", "Delete Backspace", edits::delete).icon(Icon::Trash).when(can_edit_selection);
        GROUP = edit("group", "Ctrl+G", arrange::group).icon(Icon::Group).when(can_edit_several::<2>);
        UNGROUP = edit("ungroup", "Ctrl+Shift+G", arrange::ungroup).icon(Icon::Ungroup).when(can_ungroup);
        LOCK = edit("lock", "Ctrl+Shift+L Shift+L", edits::lock).icon(Icon::Lock).when(can_edit_selection);
        UNLOCK = edit("unlock", "", edits::unlock_under_pointer).icon(Icon::LockOpen).when(can_unlock);
        UNLOCK_ALL = edit("unlock_all", "", edits::unlock_all).icon(Icon::LockOpen).when(can_unlock_all);
        TO_FRONT = edit("to_front", "Ctrl+Shift+]", |cx| arrange::reorder(cx, Reorder::ToFront))
            .icon(Icon::ArrowUpToLine).when(can_edit_selection);
        FORWARD = edit("forward", "Ctrl+]", |cx| arrange::reorder(cx, Reorder::Forward))
            .icon(Icon::ArrowUp).when(can_edit_selection);
        BACKWARD = edit("backward", "Ctrl+[", |cx| arrange::reorder(cx, Reorder::Backward))
            .icon(Icon::ArrowDown).when(can_edit_selection);
        TO_BACK = edit("to_back", "Ctrl+Shift+[", |cx| arrange::reorder(cx, Reorder::ToBack))
            .icon(Icon::ArrowDownToLine).when(can_edit_selection);
        FLIP_HORIZONTAL = edit("flip_horizontal", "Shift+H", |cx| arrange::flip(cx, Axis::X))
            .icon(Icon::MoveHorizontal).when(can_edit_selection);
        FLIP_VERTICAL = edit("flip_vertical", "Shift+V", |cx| arrange::flip(cx, Axis::Y))
            .icon(Icon::MoveVertical).when(can_edit_selection);
        ALIGN_LEFT = edit("align_left", "Alt+A", |cx| arrange::align(cx, Axis::X, Alignment::Start))
            .icon(Icon::AlignStartVertical).when(can_edit_several::<2>);
        ALIGN_CENTRE = edit("align_centre", "Alt+H", |cx| arrange::align(cx, Axis::X, Alignment::Centre))
            .icon(Icon::AlignCenterVertical).when(can_edit_several::<2>);
        ALIGN_RIGHT = edit("align_right", "Alt+D", |cx| arrange::align(cx, Axis::X, Alignment::End))
            .icon(Icon::AlignEndVertical).when(can_edit_several::<2>);
        ALIGN_TOP = edit("align_top", "Alt+W", |cx| arrange::align(cx, Axis::Y, Alignment::Start))
            .icon(Icon::AlignStartHorizontal).when(can_edit_several::<2>);
        ALIGN_MIDDLE = edit("align_middle", "Alt+V", |cx| arrange::align(cx, Axis::Y, Alignment::Centre))
            .icon(Icon::AlignCenterHorizontal).when(can_edit_several::<2>);
        ALIGN_BOTTOM = edit("align_bottom", "Alt+S", |cx| arrange::align(cx, Axis::Y, Alignment::End))
            .icon(Icon::AlignEndHorizontal).when(can_edit_several::<2>);
        DISTRIBUTE_HORIZONTAL = edit("distribute_horizontal", "Alt+Shift+H", |cx| arrange::distribute(cx, Axis::X))
            .icon(Icon::AlignHorizontalDistributeCenter).when(can_edit_several::<3>);
        DISTRIBUTE_VERTICAL = edit("distribute_vertical", "Alt+Shift+V", |cx| arrange::distribute(cx, Axis::Y))
            .icon(Icon::AlignVerticalDistributeCenter).when(can_edit_several::<3>);
        TIDY = edit("tidy", "Alt+T", arrange::tidy).icon(Icon::Network).when(can_edit_several::<2>);
        NEXT_BOX_LEFT = editor("next_box_left", "Alt+Left", |editor, document| editor.add_next_box(document, DVec2::NEG_X))
            .icon(Icon::Workflow).when(can_add_next_box).in_family();
        NEXT_BOX_RIGHT = editor("next_box_right", "Alt+Right Tab", |editor, document| editor.add_next_box(document, DVec2::X))
            .icon(Icon::Workflow).when(can_add_next_box).in_family();
        NEXT_BOX_UP = editor("next_box_up", "Alt+Up", |editor, document| editor.add_next_box(document, DVec2::NEG_Y))
            .icon(Icon::Workflow).when(can_add_next_box).in_family();
        NEXT_BOX_DOWN = editor("next_box_down", "Alt+Down", |editor, document| editor.add_next_box(document, DVec2::Y))
            .icon(Icon::Workflow).when(can_add_next_box).in_family();
        NUDGE_LEFT = nudge("nudge_left", "Left", -1.0, 0.0)
            .when(can_edit_selection).repeating().in_family();
        NUDGE_RIGHT = nudge("nudge_right", "Right", 1.0, 0.0)
            .when(can_edit_selection).repeating().in_family();
        NUDGE_UP = nudge("nudge_up", "Up", 0.0, -1.0)
            .when(can_edit_selection).repeating().in_family();
        NUDGE_DOWN = nudge("nudge_down", "Down", 0.0, 1.0)
            .when(can_edit_selection).repeating().in_family();
        NUDGE_FAR_LEFT = nudge("nudge_far_left", "Shift+Left", -10.0, 0.0)
            .when(can_edit_selection).repeating().in_family();
        NUDGE_FAR_RIGHT = nudge("nudge_far_right", "Shift+Right", 10.0, 0.0)
            .when(can_edit_selection).repeating().in_family();
        NUDGE_FAR_UP = nudge("nudge_far_up", "Shift+Up", 0.0, -10.0)
            .when(can_edit_selection).repeating().in_family();
        NUDGE_FAR_DOWN = nudge("nudge_far_down", "Shift+Down", 0.0, 10.0)
            .when(can_edit_selection).repeating().in_family();
        BRANCH_LEFT = edit("branch_left", "Ctrl+Left", |cx| next_box::connected_copy(cx, DVec2::NEG_X))
            .icon(Icon::Workflow).when(can_connect_copy).in_family();
        BRANCH_RIGHT = edit("branch_right", "Ctrl+Right", |cx| next_box::connected_copy(cx, DVec2::X))
            .icon(Icon::Workflow).when(can_connect_copy).in_family();
        BRANCH_UP = edit("branch_up", "Ctrl+Up", |cx| next_box::connected_copy(cx, DVec2::NEG_Y))
            .icon(Icon::Workflow).when(can_connect_copy).in_family();
        BRANCH_DOWN = edit("branch_down", "Ctrl+Down", |cx| next_box::connected_copy(cx, DVec2::Y))
            .icon(Icon::Workflow).when(can_connect_copy).in_family();
    }

    Text {
        BOLD = format("bold", "Ctrl+B", Format::Bold).icon(Icon::Bold);
        ITALIC = format("italic", "Ctrl+I", Format::Italic).icon(Icon::Italic);
        UNDERLINE = format("underline", "Ctrl+U", Format::Underline).icon(Icon::Underline);
        STRIKETHROUGH = format("strikethrough", "Ctrl+Shift+X", Format::Strikethrough).icon(Icon::Strikethrough);
        INLINE_CODE = format("inline_code", "Ctrl+Shift+M Ctrl+`", Format::Code).icon(Icon::Code);
        HEADING_1 = format("heading_1", "Ctrl+1", Format::Paragraph(ParagraphKind::Heading1)).icon(Icon::Heading1);
        HEADING_2 = format("heading_2", "Ctrl+2", Format::Paragraph(ParagraphKind::Heading2)).icon(Icon::Heading2);
        HEADING_3 = format("heading_3", "Ctrl+3", Format::Paragraph(ParagraphKind::Heading3)).icon(Icon::Heading3);
        BULLETED_LIST = format("bulleted_list", "Ctrl+Shift+8", Format::Paragraph(ParagraphKind::Bullet))
            .icon(Icon::List);
        NUMBERED_LIST = format("numbered_list", "Ctrl+Shift+7", Format::Paragraph(ParagraphKind::Numbered))
            .icon(Icon::ListOrdered);
        CODE_BLOCK = format("code_block", "Ctrl+Shift+6", Format::Paragraph(ParagraphKind::Code))
            .icon(Icon::SquareCode);
        LANGUAGE = host("language", "", |host| host.show(PanelKind::Languages)).icon(Icon::Braces).when(is_in_code);
        FONT = host("font", "", |host| host.show(PanelKind::Fonts)).icon(Icon::CaseSensitive).when(has_font);
        INSERT_ROW_ABOVE = table("insert_row_above", TableEdit::InsertBefore(TableAxis::Row))
            .icon(Icon::PanelTopClose);
        INSERT_ROW_BELOW = table("insert_row_below", TableEdit::InsertAfter(TableAxis::Row))
            .icon(Icon::PanelBottomClose);
        MOVE_ROW_UP = table("move_row_up", TableEdit::MoveBack(TableAxis::Row)).icon(Icon::ArrowUp);
        MOVE_ROW_DOWN = table("move_row_down", TableEdit::MoveForward(TableAxis::Row)).icon(Icon::ArrowDown);
        DELETE_ROW = table("delete_row", TableEdit::Remove(TableAxis::Row)).icon(Icon::Trash2);
        INSERT_COLUMN_LEFT = table("insert_column_left", TableEdit::InsertBefore(TableAxis::Column))
            .icon(Icon::PanelLeftClose);
        INSERT_COLUMN_RIGHT = table("insert_column_right", TableEdit::InsertAfter(TableAxis::Column))
            .icon(Icon::PanelRightClose);
        MOVE_COLUMN_LEFT = table("move_column_left", TableEdit::MoveBack(TableAxis::Column)).icon(Icon::ArrowLeft);
        MOVE_COLUMN_RIGHT = table("move_column_right", TableEdit::MoveForward(TableAxis::Column))
            .icon(Icon::ArrowRight);
        DELETE_COLUMN = table("delete_column", TableEdit::Remove(TableAxis::Column)).icon(Icon::Trash2);
        HEADER_ROW = table("header_row", TableEdit::ToggleHeader).icon(Icon::PanelTop);
    }

    Teaching {
        PREVIOUS_PAGE = edit("previous_page", "PageUp", |cx| pages::turn(cx, -1))
            .icon(Icon::ChevronUp).when(has_pages_or_frames).repeating();
        NEXT_PAGE = edit("next_page", "PageDown", |cx| pages::turn(cx, 1))
            .icon(Icon::ChevronDown).when(has_pages_or_frames).repeating();
        GO_TO_PAGE = host("go_to_page", "Ctrl+J", |host| host.show(PanelKind::GoToPage))
            .icon(Icon::Hash).when(has_pages_or_frames).or_say("toast-no-pages");
        ADD_PAGE = edit("add_page", "Ctrl+Enter", |cx| page_edits::add(cx, None))
            .icon(Icon::FilePlus).when(is_writable);
        ADD_A4_PAGE = edit("add_a4_page", "", |cx| page_edits::add(cx, Some(Page::A4)))
            .icon(Icon::FilePlus).when(is_writable);
        ADD_LETTER_PAGE = edit("add_letter_page", "", |cx| page_edits::add(cx, Some(Page::LETTER)))
            .icon(Icon::FilePlus).when(is_writable);
        ADD_WIDE_PAGE = edit("add_wide_page", "", |cx| page_edits::add(cx, Some(Page::WIDE)))
            .icon(Icon::FilePlus).when(is_writable);
        PLAIN_PAGE = edit("plain_page", "", |cx| page_edits::set_ruling(cx, Ruling::Plain))
            .icon(Icon::FileText).when(can_edit_page);
        RULED_PAGE = edit("ruled_page", "", |cx| page_edits::set_ruling(cx, Ruling::Ruled))
            .icon(Icon::FileText).when(can_edit_page);
        SQUARED_PAGE = edit("squared_page", "", |cx| page_edits::set_ruling(cx, Ruling::Squared))
            .icon(Icon::FileText).when(can_edit_page);
        DELETE_PAGE = edit("delete_page", "", page_edits::delete).icon(Icon::Trash).when(can_edit_page);
        NEW_PAGE = host("new_page", "", |host| host.show(PanelKind::NewPage))
            .icon(Icon::FilePlus).when(is_writable);
        INSERT_PDF = host("insert_pdf", "", |host| host.choose_file(FilePurpose::InsertPdf))
            .icon(Icon::FileInput).when(is_writable);
        DUPLICATE_PAGE = edit("duplicate_page", "", page_edits::duplicate).icon(Icon::CopyPlus).when(can_edit_page);
        ROTATE_PAGE_LEFT = edit("rotate_page_left", "", |cx| page_edits::rotate(cx, Turn::Left))
            .icon(Icon::RotateCcw).when(can_edit_page);
        ROTATE_PAGE_RIGHT = edit("rotate_page_right", "", |cx| page_edits::rotate(cx, Turn::Right))
            .icon(Icon::RotateCw).when(can_edit_page);
        MOVE_PAGE_UP = edit("move_page_up", "", |cx| page_edits::move_current(cx, -1))
            .icon(Icon::ArrowUp).when(can_reorder_slides);
        MOVE_PAGE_DOWN = edit("move_page_down", "", |cx| page_edits::move_current(cx, 1))
            .icon(Icon::ArrowDown).when(can_reorder_slides);
        HIGHLIGHT_PDF_TEXT = edit("highlight_pdf_text", "Shift+M", pdf_marks::highlight)
            .icon(Icon::Highlighter).when(can_mark_pdf_text);
        UNDERLINE_PDF_TEXT = edit("underline_pdf_text", "", |cx| pdf_marks::add(cx, Mark::Underline))
            .icon(Icon::Underline).when(can_mark_pdf_text);
        STRIKE_PDF_TEXT = edit("strike_pdf_text", "", |cx| pdf_marks::add(cx, Mark::Strikethrough))
            .icon(Icon::Strikethrough).when(can_mark_pdf_text);
        SIDEBAR = host("sidebar", "Ctrl+B", |host| host.show(PanelKind::Sidebar)).icon(Icon::PanelLeft);
        PAGES = host("pages", "", |host| host.show(PanelKind::PagesMenu)).icon(Icon::Files);
        PRESENT = host("present", "F9", |host| host.toggle_slideshow()).icon(Icon::Presentation).in_replay();
        AUDIENCE = host("audience", "Shift+F9", |host| host.teach(TeachingControl::Audience))
            .icon(Icon::Projector).in_replay();
        FREEZE_AUDIENCE = host("freeze_audience", "Shift+F", |host| host.teach(TeachingControl::Freeze))
            .icon(Icon::Snowflake).in_replay();
        BLANK_AUDIENCE = host("blank_audience", "Shift+B", |host| host.teach(TeachingControl::Blank))
            .icon(Icon::EyeOff).in_replay();
        TIMER = host("timer", "", |host| host.teach(TeachingControl::Timer)).icon(Icon::Timer);
        SPOTLIGHT = edit("spotlight", "Shift+K", |cx| aids::toggle_spotlight(cx.state)).icon(Icon::Flashlight);
        CURTAIN = edit("curtain", "Shift+U", |cx| aids::toggle_curtain(cx.state)).icon(Icon::PanelBottomClose);
        RULER = edit("ruler", "U", |cx| aids::toggle_instrument(cx.state, InstrumentKind::Ruler))
            .icon(Icon::Ruler);
        SET_SQUARE = edit("set_square", "", |cx| aids::toggle_instrument(cx.state, InstrumentKind::SetSquare))
            .icon(Icon::TriangleRight);
        PROTRACTOR = edit("protractor", "", |cx| aids::toggle_instrument(cx.state, InstrumentKind::Protractor))
            .icon(Icon::Gauge);
        COMPASS = edit("compass", "W", |cx| aids::toggle_instrument(cx.state, InstrumentKind::Compass))
            .icon(Icon::DraftingCompass);
        MEASURE_IN_CENTIMETRES = edit("measure_in_centimetres", "", |cx| cx.state.tools.unit = Unit::Centimetre)
            .icon(Icon::Ruler);
        MEASURE_IN_INCHES = edit("measure_in_inches", "", |cx| cx.state.tools.unit = Unit::Inch).icon(Icon::Ruler);
        MEASURE_IN_SQUARES = edit("measure_in_squares", "", |cx| cx.state.tools.unit = Unit::Square)
            .icon(Icon::Ruler);
        SLIDES = host("slides", "", |host| host.show(PanelKind::SlideOrder))
            .icon(Icon::ListOrdered).when(has_pages_or_frames).or_say("toast-no-pages");
        RECORD = host("record", "Ctrl+Shift+R", |host| host.toggle_recording()).icon(Icon::Mic).in_replay();
        PAUSE_RECORDING = host("pause_recording", "Ctrl+Shift+P", |host| host.toggle_recording_pause())
            .icon(Icon::Pause).in_replay();
        RECORDINGS = host("recordings", "", |host| host.show(PanelKind::Recordings)).icon(Icon::ListVideo);
        MICROPHONE = host("microphone", "", |host| host.show(PanelKind::Microphone)).icon(Icon::AudioLines);
        PLAY_FROM_HERE = edit("play_from_here", "", |cx| aids::play_from_selection(cx.state))
            .icon(Icon::Ear).when(|editor, document| has_recordings(editor, document) && has_selection(editor, document));
                SHARE = host("share", "Ctrl+Alt+S", |host| host.share(SharingControl::Share)).icon(Icon::Users);
        JOIN = host("join", "", |host| host.show(PanelKind::Join)).icon(Icon::LogIn);
        FOLLOW = host("follow", "", |host| host.share(SharingControl::FollowHost))
            .icon(Icon::ScanEye).when(is_joined);
        SUMMON = host("summon", "", |host| host.share(SharingControl::Summon))
            .icon(Icon::Megaphone).when(can_summon);
        STOP_SHARING = host("stop_sharing", "", |host| host.share(SharingControl::Stop))
            .icon(Icon::Unplug).when(is_hosted);
        REPLAY = host("replay", "Ctrl+R", |host| host.toggle_replay())
            .icon(Icon::Play).when(|editor, document| has_items(editor, document) || has_history(editor, document)).or_say("toast-nothing-to-replay").in_replay();
    }

    View {
        FIND = host("find", "Ctrl+F", |host| host.show(PanelKind::Find)).icon(Icon::Search);
        ZOOM_IN = editor("zoom_in", "Ctrl+= Ctrl++ Ctrl+Shift+=", |editor, document| view::zoom_in(editor.context(document).state))
            .icon(Icon::Plus).repeating().in_replay();
        ZOOM_OUT = editor("zoom_out", "Ctrl+-", |editor, document| view::zoom_out(editor.context(document).state))
            .icon(Icon::Minus).repeating().in_replay();
        ACTUAL_SIZE = editor("actual_size", "Ctrl+0", |editor, document| view::zoom_to_actual_size(editor.context(document).state))
            .icon(Icon::Percent).in_replay();
        FIT_ALL = editor("fit_all", "Shift+1", |editor, document| view::zoom_to_all(editor.context(document).state))
            .icon(Icon::Scan).when(has_items).in_replay();
        FIT_SELECTION = editor("fit_selection", "Shift+2", |editor, document| view::zoom_to_selection(editor.context(document).state))
            .icon(Icon::ScanSearch).when(has_selection).in_replay();
        FIT_WIDTH = editor("fit_width", "Shift+3", |editor, document| pages::fit_width(editor.context(document).state))
            .icon(Icon::MoveHorizontal).when(has_pages_or_frames).in_replay();
        FULL_SCREEN = host("full_screen", "F11", |host| host.toggle_full_screen())
            .icon(Icon::Maximize2).in_replay();
        TOGGLE_THEME = host("toggle_theme", "Alt+Shift+D", |host| host.toggle_theme()).icon(Icon::SunMoon);
        DARK_PAGES = host("dark_pages", "", |host| host.toggle_dark_pages()).icon(Icon::Moon);
        PAPER = host("paper", "", |host| host.show(PanelKind::Paper)).icon(Icon::Grid3x3).when(is_writable);
        PLAIN_PAPER = host("plain_paper", "", |host| host.set_pattern(Paper::Plain))
            .icon(Icon::StickyNote).when(is_writable);
        DOTTED_PAPER = host("dotted_paper", "", |host| host.set_pattern(Paper::Dotted))
            .icon(Icon::StickyNote).when(is_writable);
        SQUARED_PAPER = host("squared_paper", "", |host| host.set_pattern(Paper::Squared))
            .icon(Icon::StickyNote).when(is_writable);
        RULED_PAPER = host("ruled_paper", "", |host| host.set_pattern(Paper::Ruled))
            .icon(Icon::StickyNote).when(is_writable);
        SNAP_TO_GRID = host("snap_to_grid", "Ctrl+'", |host| host.toggle_grid_snap()).icon(Icon::Magnet);
        HIDE_PANELS = host("hide_panels", "Alt+Z", |host| host.show(PanelKind::All))
            .icon(Icon::PanelsTopLeft);
        LAYERS = host("layers", "Ctrl+L", |host| host.show(PanelKind::Layers)).icon(Icon::Layers);
        NEXT_PANEL = host("next_panel", "Ctrl+F6", |host| host.move_focus(Step::Next))
            .icon(Icon::PanelsTopLeft).in_replay();
        PREVIOUS_PANEL = host("previous_panel", "Ctrl+Shift+F6", |host| host.move_focus(Step::Previous))
            .icon(Icon::PanelsTopLeft).in_replay();
        MENU = host("menu", "F10", |host| host.show(PanelKind::MainMenu)).icon(Icon::Menu);
        CONTEXT_MENU = edit("context_menu", "Shift+F10", edits::open_context_menu).icon(Icon::Ellipsis);
        PALETTE = host("palette", "Ctrl+K", |host| host.show(PanelKind::Palette)).icon(Icon::Command);
        SETTINGS = host("settings", "Ctrl+,", |host| host.show(PanelKind::Settings)).icon(Icon::Settings);
        HELP = host("help", "? Shift+/ F1", |host| host.show(PanelKind::Help)).icon(Icon::CircleQuestionMark);
    }

    Boards {
        NEW = host("new", "Ctrl+N", |host| host.new_board()).icon(Icon::FilePlus).in_replay();
        OPEN = host("open", "Ctrl+O", |host| host.choose_file(FilePurpose::Open)).icon(Icon::FolderOpen);
        LIBRARY = host("library", "Ctrl+Shift+O", |host| host.show(PanelKind::Library)).icon(Icon::LayoutGrid);
        RECENT = host("recent", "", |host| host.show(PanelKind::Library)).icon(Icon::Clock).in_family();
        SEARCH_BOARDS = host("search_boards", "Ctrl+Shift+F", |host| host.show(PanelKind::Search))
            .icon(Icon::TextSearch);
        NEW_FROM_TEMPLATE = host("new_from_template", "", |host| host.show(PanelKind::Templates))
            .icon(Icon::LayoutTemplate);
        SAVE_AS_TEMPLATE = host("save_as_template", "", |host| host.show(PanelKind::TemplateName))
            .icon(Icon::LayoutTemplate);
        NEXT_TAB = host("next_tab", "Ctrl+Tab Ctrl+PageDown", |host| host.change_tab(TabControl::Next))
            .icon(Icon::ChevronRight).repeating().in_replay();
        PREVIOUS_TAB = host("previous_tab", "Ctrl+Shift+Tab Ctrl+PageUp", |host| host.change_tab(TabControl::Previous))
            .icon(Icon::ChevronLeft).repeating().in_replay();
        MOVE_TAB_RIGHT = host("move_tab_right", "Ctrl+Shift+PageDown", |host| host.change_tab(TabControl::MoveRight))
            .icon(Icon::ArrowRight);
        MOVE_TAB_LEFT = host("move_tab_left", "Ctrl+Shift+PageUp", |host| host.change_tab(TabControl::MoveLeft))
            .icon(Icon::ArrowLeft);
        CLOSE_TAB = host("close_tab", "Ctrl+W", |host| host.change_tab(TabControl::Close)).icon(Icon::X).in_replay();
        NAME = host("name", "Ctrl+S", |host| host.choose_file(FilePurpose::Rename))
            .icon(Icon::TextCursorInput);
        SAVE_COPY = host("save_copy", "Ctrl+Shift+S", |host| host.choose_file(FilePurpose::SaveCopy))
            .icon(Icon::Save);
        HISTORY = host("history", "Ctrl+H", |host| host.toggle_history())
            .icon(Icon::History).when(has_history).or_say("toast-no-history").in_replay();
        CLEAR_HISTORY = host("clear_history", "", |host| host.ask_to_clear_history())
            .icon(Icon::Trash2).when(can_clear_history);
        INSERT_IMAGE = host("insert_image", "Ctrl+U", |host| host.choose_file(FilePurpose::InsertImage))
            .icon(Icon::ImagePlus).when(is_writable);
        EXPORT = host("export", "Ctrl+E", |host| host.open_export_dialog())
            .icon(Icon::Download).when(|editor, document| has_items(editor, document) || has_recordings(editor, document))
            .or_say("toast-nothing-to-export").in_replay();
        PRINT = host("print", "Ctrl+P", |host| host.print())
            .icon(Icon::Printer).when(has_items).or_say("toast-nothing-to-print");
        QUIT = host("quit", "Ctrl+Q", |host| host.quit()).icon(Icon::LogOut).in_replay();
    }

    Debug {
        DEBUG_OVERLAY = host("debug_overlay", "F3", |host| host.debug(DebugControl::Overlay))
            .icon(Icon::Bug).in_replay();
        PAUSE = host("pause", "F5", |host| host.debug(DebugControl::Pause)).icon(Icon::Bug).in_replay();
        STEP = host("step", "F6", |host| host.debug(DebugControl::Step))
            .icon(Icon::Bug).repeating().in_replay();
        SLOW_MOTION = host("slow_motion", "F7", |host| host.debug(DebugControl::SlowMotion))
            .icon(Icon::Bug).in_replay();
    }
}

/// The commands that switch to each pen preset, in order.
pub const PRESETS: [&Command; 9] =
    [PRESET_1, PRESET_2, PRESET_3, PRESET_4, PRESET_5, PRESET_6, PRESET_7, PRESET_8, PRESET_9];

pub fn find(name: &str) -> Option<&'static Command> {
    ALL.iter().copied().find(|command| command.name == name)
}
