//! How commands appear as widgets.

use lucide_icons::Icon;

use super::ViewModel;
use super::widget::Widget;
use crate::editor::{Command, Edit, Filing, Paging, Panel, Tool, Viewing};

impl ViewModel<'_> {
    /// An icon whose tooltip gives the title and shortcut.
    pub(super) fn icon_for(&self, command: Command) -> Widget {
        let icon = Widget::icon(icon_of(command).unwrap_or(Icon::Circle));
        icon.does(command).tip(self.tip_for(command)).enabled(self.editor.can(command))
    }

    pub(super) fn row_for(&self, command: Command) -> Widget {
        let row = Widget::row(icon_of(command), command.title(), self.keymap.shortcut(command));
        row.does(command).enabled(self.editor.can(command))
    }

    pub(super) fn tip_for(&self, command: Command) -> String {
        format!("{}   {}", command.title(), self.keymap.shortcut(command)).trim_end().into()
    }
}

fn icon_of(command: Command) -> Option<Icon> {
    Some(match command {
        Command::Tool(tool) => match tool {
            Tool::Select => Icon::MousePointer2,
            Tool::Lasso => Icon::Lasso,
            Tool::Hand => Icon::Hand,
            Tool::Pen => Icon::PenTool,
            Tool::Fineliner => Icon::Pencil,
            Tool::Highlighter => Icon::Highlighter,
            Tool::Eraser => Icon::Eraser,
            Tool::InsertSpace => Icon::UnfoldVertical,
            Tool::Rectangle => Icon::Square,
            Tool::Ellipse => Icon::Circle,
            Tool::Diamond => Icon::Diamond,
            Tool::Triangle => Icon::Triangle,
            Tool::Cylinder => Icon::Cylinder,
            Tool::Arrow => Icon::MoveUpRight,
            Tool::Line => Icon::Slash,
            Tool::Text => Icon::Type,
            Tool::Note => Icon::StickyNote,
            Tool::Frame => Icon::Frame,
            Tool::Laser => Icon::WandSparkles,
        },
        Command::Edit(edit) => return icon_of_edit(edit),
        Command::View(viewing) => match viewing {
            Viewing::ZoomIn => Icon::Plus,
            Viewing::ZoomOut => Icon::Minus,
            Viewing::ActualSize => Icon::Percent,
            Viewing::FitAll => Icon::Scan,
            Viewing::FitSelection => Icon::ScanSearch,
        },
        Command::File(filing) => match filing {
            Filing::New => Icon::FilePlus,
            Filing::Open => Icon::FolderOpen,
            Filing::Name => Icon::TextCursorInput,
            Filing::SaveCopy => Icon::Save,
            Filing::InsertImage => Icon::ImagePlus,
            Filing::Export => Icon::Download,
            Filing::Quit => Icon::LogOut,
        },
        Command::Panel(panel) => match panel {
            Panel::Menu => Icon::Menu,
            Panel::ContextMenu => Icon::Ellipsis,
            Panel::Palette => Icon::Command,
            Panel::Find => Icon::Search,
            Panel::Pages => Icon::Files,
            Panel::GoToPage => Icon::Hash,
            Panel::Slides => Icon::ListOrdered,
            Panel::Recent => Icon::Clock,
            Panel::Help => Icon::CircleQuestionMark,
            Panel::Settings => Icon::Settings,
            Panel::Layers => Icon::Layers,
            Panel::HideAll => Icon::PanelsTopLeft,
        },
        Command::Page(paging) => match paging {
            Paging::Previous => Icon::ChevronUp,
            Paging::Next => Icon::ChevronDown,
            Paging::Delete => Icon::Trash,
            Paging::Rule(_) => Icon::FileText,
            _ => Icon::FilePlus,
        },
        Command::Present => Icon::Presentation,
        Command::Replay => Icon::Play,
        Command::LockTool => Icon::LockOpen,
        Command::Cut => Icon::Scissors,
        Command::Copy => Icon::Copy,
        Command::CopyAsPng => Icon::Image,
        Command::Paste => Icon::ClipboardPaste,
        Command::ToggleTheme => Icon::SunMoon,
        Command::Paper(_) => Icon::StickyNote,
        Command::ToggleGridSnap => Icon::Magnet,
        Command::FullScreen => Icon::Maximize2,
        Command::Debug(_) => Icon::Bug,
        Command::Preset(_) => return None,
    })
}

fn icon_of_edit(edit: Edit) -> Option<Icon> {
    Some(match edit {
        Edit::Undo => Icon::Undo2,
        Edit::Redo => Icon::Redo2,
        Edit::SelectAll => Icon::SquareDashedMousePointer,
        Edit::Delete => Icon::Trash,
        Edit::Duplicate => Icon::CopyPlus,
        Edit::Group => Icon::Group,
        Edit::Ungroup => Icon::Ungroup,
        Edit::Lock => Icon::Lock,
        Edit::Unlock | Edit::UnlockAll => Icon::LockOpen,
        Edit::Flip(0) => Icon::MoveHorizontal,
        Edit::Flip(_) => Icon::MoveVertical,
        Edit::Align(0, ..0) => Icon::AlignStartVertical,
        Edit::Align(0, 0) => Icon::AlignCenterVertical,
        Edit::Align(0, _) => Icon::AlignEndVertical,
        Edit::Align(_, ..0) => Icon::AlignStartHorizontal,
        Edit::Align(_, 0) => Icon::AlignCenterHorizontal,
        Edit::Align(..) => Icon::AlignEndHorizontal,
        Edit::Distribute(0) => Icon::AlignHorizontalDistributeCenter,
        Edit::Distribute(_) => Icon::AlignVerticalDistributeCenter,
        Edit::Forward => Icon::ArrowUp,
        Edit::Backward => Icon::ArrowDown,
        Edit::ToFront => Icon::ArrowUpToLine,
        Edit::ToBack => Icon::ArrowDownToLine,
        Edit::CopyStyle => Icon::Pipette,
        Edit::PasteStyle => Icon::Paintbrush,
        Edit::Enter => Icon::TextCursorInput,
        Edit::Branch(_) => Icon::Workflow,
        Edit::Cancel | Edit::Nudge(_) => return None,
    })
}
