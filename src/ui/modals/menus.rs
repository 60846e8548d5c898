//! Lists to choose one thing from: the menus, the command palette and the recent boards.

use lucide_icons::Icon;

use super::{NAME, dialog};
use crate::disk;
use crate::editor::{Command, Edit, Filing, Paging, Panel as Show, Viewing};
use crate::model::Ruling;
use crate::text::Fonts;
use crate::ui::choices::{self, toolbar};
use crate::ui::field::Field;
use crate::ui::layout::Layout;
use crate::ui::respond::Own;
use crate::ui::theme::{SNUG, TARGET, TIGHT};
use crate::ui::widget::{Face, Label, Panel, Widget};
use crate::ui::{Action, Choice, ViewModel};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Menu {
    Main,
    Context,
    /// The tools that the toolbar has no room for, given whether it is narrow.
    Tools(bool),
    Pages,
    /// For a connector's end, or else its start.
    Heads(bool),
    /// These take the place of the menu that leads to them.
    Edit,
    View,
    Arrange,
}

enum Entry {
    Does(Command),
    Opens(Menu, Icon, &'static str),
    Divider,
}

impl Menu {
    pub fn parent(self) -> Option<Self> {
        match self {
            Self::Main | Self::Context | Self::Tools(_) | Self::Pages | Self::Heads(_) => None,
            Self::Edit | Self::View => Some(Self::Main),
            Self::Arrange => Some(Self::Context),
        }
    }

    pub(super) fn lay_out(self, fonts: &Fonts, facts: &ViewModel) -> Panel {
        if let Self::Heads(at_end) = self {
            return choices::heads(fonts, facts, at_end).finish(NAME);
        }
        let mut column = Layout::column(fonts, 276.0, TIGHT);
        if let Some(parent) = self.parent() {
            column.line(Widget::row(Some(Icon::ChevronLeft), "Back", "").does(Own::TurnTo(parent)), TARGET);
            column.divider();
        }
        for entry in self.entries(facts) {
            match entry {
                Entry::Does(command) => column.line(facts.row_for(command), TARGET),
                Entry::Opens(menu, icon, name) => {
                    column.line(Widget::row(Some(icon), name, "›").does(Own::TurnTo(menu)), TARGET)
                }
                Entry::Divider => column.divider(),
            }
        }
        column.finish(NAME)
    }

    #[rustfmt::skip]
    fn entries(self, facts: &ViewModel) -> Vec<Entry> {
        use Entry::{Divider, Does, Opens};
        let (edit, file, show) = (|edit| Does(Command::Edit(edit)), |file| Does(Command::File(file)), |panel| Does(Command::Panel(panel)));
        let (view, can) = (|view| Does(Command::View(view)), |edit| facts.editor.can(Command::Edit(edit)));
        let page = |paging| Does(Command::Page(paging));
        let if_possible = |each| can(each).then(|| edit(each));
        match self {
            Self::Main => vec![
                file(Filing::New), file(Filing::Open), show(Show::Recent), file(Filing::Name), file(Filing::SaveCopy),
                file(Filing::Export), Divider, Does(Command::Present), Does(Command::Replay), Opens(Self::Pages, Icon::Files, "Pages and slides"),
                Opens(Self::Edit, Icon::Pencil, "Edit"), Opens(Self::View, Icon::Eye, "View"), Divider,
                show(Show::Settings), show(Show::Help), file(Filing::Quit),
            ],
            Self::Tools(is_narrow) => Command::all()
                .filter(|command| matches!(command, Command::Tool(tool) if !toolbar(is_narrow).concat().contains(tool)))
                .chain(is_narrow.then_some(Command::LockTool))
                .map(Does).chain([Divider, file(Filing::InsertImage), Does(Command::Page(Paging::Add))]).collect(),
            Self::Pages => vec![
                page(Paging::AddA4), page(Paging::AddLetter), page(Paging::AddWide), Divider,
                page(Paging::Rule(Ruling::Plain)), page(Paging::Rule(Ruling::Ruled)), page(Paging::Rule(Ruling::Squared)),
                page(Paging::Delete), Divider, show(Show::GoToPage), show(Show::Slides),
            ],
            Self::Heads(_) => Vec::new(),
            Self::Edit => vec![
                edit(Edit::Undo), edit(Edit::Redo), Divider,
                Does(Command::Cut), Does(Command::Copy), Does(Command::Paste), Does(Command::CopyAsPng), Divider, edit(Edit::SelectAll), edit(Edit::UnlockAll), show(Show::Find),
            ],
            Self::View => vec![
                view(Viewing::ActualSize), view(Viewing::FitAll), view(Viewing::FitSelection), Divider,
                Does(Command::ToggleTheme), Does(Command::ToggleGridSnap), show(Show::Layers), show(Show::HideAll), Does(Command::FullScreen),
            ],
            Self::Context if facts.editor.selected().is_empty() => if_possible(Edit::Unlock).into_iter().chain([
                Does(Command::Paste), Does(Command::CopyAsPng), edit(Edit::SelectAll), edit(Edit::UnlockAll), Divider,
                view(Viewing::FitAll), show(Show::HideAll),
            ]).collect(),
            Self::Context => [
                Does(Command::Cut), Does(Command::Copy), Does(Command::Paste), edit(Edit::Duplicate), Divider,
                Does(Command::CopyAsPng), edit(Edit::CopyStyle), edit(Edit::PasteStyle), Divider,
            ].into_iter().chain(if_possible(Edit::Enter)).chain(if_possible(Edit::Group)).chain(if_possible(Edit::Ungroup)).chain([
                Opens(Self::Arrange, Icon::Layers2, "Arrange"), edit(Edit::Lock), edit(Edit::Delete),
            ]).collect(),
            Self::Arrange => vec![
                edit(Edit::ToFront), edit(Edit::Forward), edit(Edit::Backward), edit(Edit::ToBack), Divider,
                edit(Edit::Flip(0)), edit(Edit::Flip(1)), Divider, view(Viewing::FitSelection),
            ],
        }
    }
}

pub fn palette(fonts: &Fonts, facts: &ViewModel, field: &Field) -> Panel {
    let mut column = Layout::column(fonts, 460.0, SNUG);
    column.line(Widget::new(Face::Field { field: field.clone(), hint: "Type a command" }), TARGET + TIGHT);
    column.space(SNUG);
    column.end_header();

    let query = field.text().trim().to_lowercase();
    let is_useful = |command: &Command| {
        facts.editor.can(*command)
            && !matches!(command, Command::Panel(Show::Palette) | Command::Edit(Edit::Cancel))
    };
    let title = |command: &Command| command.title().to_lowercase();
    let mut found: Vec<_> = Command::all()
        .filter(|each| query.split_whitespace().all(|word| title(each).contains(word)))
        .filter(is_useful)
        .collect();
    found.sort_by_key(|command| !title(command).starts_with(&query));
    if found.is_empty() {
        column.line(Label::muted("No such command can run now").aligned(0.5), TARGET);
    }
    found.into_iter().for_each(|command| column.line(facts.row_for(command), TARGET));
    column.finish(NAME)
}

pub fn recent(fonts: &Fonts, facts: &ViewModel) -> Panel {
    let mut column = dialog(fonts, "Recent boards", 520.0);
    column.end_header();
    if facts.recent.is_empty() {
        column.line(Label::muted("Other boards that you open will be listed here."), TARGET);
    }
    for path in facts.recent {
        let row = Widget::row(Some(Icon::File), disk::stem_of(path), disk::shown(disk::folder_of(path)));
        column.line(row.does(Action::Chose(Choice::Open, path.clone())), TARGET);
    }
    column.finish(NAME)
}
