//! What the interface can ask for.

use std::path::PathBuf;

use glam::DVec2;

use crate::commands::{Command, FilePurpose};
use crate::document::Password;
use crate::editor::EditorAction;
use crate::formats::export::{Options, Output, PageRanges, PrintLayout};
use crate::geometry::Rect;
use crate::history::Direction;
use crate::library::{FileOperation, Template};
use crate::model::{ColorRole, Id, Ruling};
use crate::playback::Control;
use crate::sharing::{HostControl, Link, LinkKind, Person, RelayAddress, Role};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Command(&'static Command),
    Editor(EditorAction),
    FileChosen(FilePurpose, PathBuf),
    /// Writes a file that exists already, which the user has agreed to.
    Overwrite(FilePurpose, PathBuf),
    /// Gives up the board's unsaved changes, and then does what would lose them.
    DiscardChanges(Box<Action>),
    DismissMessage,
    /// Opens a URL that may start any program, which the user has agreed to.
    OpenUrl(String),
    /// Shows the tab with this index.
    SelectTab(usize),
    CloseTab(usize),
    /// Moves the tab that shows to this index.
    MoveTab(usize),
    Library(LibraryAction),
    Shapes(ShapeAction),
    /// Opens the board in which the file that has just been imported was written on before.
    OpenEarlierBoard(PathBuf),
    DismissEarlierBoard,
    CancelTask,
    /// Downloads the model that reads handwriting, whose size the user has been told.
    InstallHandwriting,
    /// Stops waiting for jobs in order to quit, and lets them go on.
    CancelQuit,
    /// Stops waiting for the clipboard and for exports, and so quits.
    QuitNow,
    Export(ExportRequest),
    /// Prints a board that has no pages or frames.
    Print(PrintLayout),
    /// Reads a protected PDF again, with the password that the user has typed.
    Unlock(FilePurpose, PathBuf, Password),
    Playback(Control),
    /// Leaves the history view, and puts the board back as it was before the entry with this number.
    Restore(u64),
    /// Clears the history, which the user has agreed to.
    ClearHistory,
    /// Goes to the slide with this index.
    GoToSlide(usize),
    AddSlide,
    Timer(TimerControl),
    Lesson(LessonAction),
    Sharing(SharingAction),
    /// The interface handles these itself.
    Ui(UiAction),
}

impl Action {
    pub(super) fn is_destructive(&self) -> bool {
        matches!(
            self,
            Self::Overwrite(..)
                | Self::DiscardChanges(_)
                | Self::ClearHistory
                | Self::OpenUrl(_)
                | Self::Lesson(LessonAction::Delete(_))
                | Self::Sharing(SharingAction::Control(HostControl::Revoke(_)))
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum LibraryAction {
    Open(PathBuf),
    /// Opens a board at an item that a search has found.
    OpenMatch {
        path: PathBuf,
        item: Id,
        query: String,
    },
    /// Opens a board at a handwritten word.
    OpenInk {
        path: PathBuf,
        bounds: Rect,
    },
    /// Opens a board, and plays one of its recordings from a time.
    OpenSpeech {
        path: PathBuf,
        recording: Id,
        seconds: f64,
    },
    /// Makes a board in this folder, or else in the default one.
    NewBoard(Option<PathBuf>),
    NewFromTemplate(Template),
    /// Saves the board that shows as a template with this name.
    SaveTemplate(String),
    Duplicate(PathBuf),
    Run(FileOperation),
    Undo,
    ShowInFileManager(PathBuf),
}

impl LibraryAction {
    /// Returns whether the library stays open afterwards.
    pub(super) fn stays_in_library(&self) -> bool {
        matches!(self, Self::Duplicate(_) | Self::Run(_) | Self::Undo | Self::ShowInFileManager(_))
    }
}

/// A request about recordings. One that names none is for the one that is playing.
#[derive(Clone, Debug, PartialEq)]
pub enum LessonAction {
    /// Plays a recording from a time in seconds.
    Play(Id, f64),
    Close,
    /// Goes forward or back by some seconds.
    Skip(f64),
    /// Goes up or down the list of speeds.
    ChangeSpeed(isize),
    ToggleTranscript,
    ToggleCutting,
    /// Cuts out all that comes before the present time.
    TrimStart,
    TrimEnd,
    /// Marks one end of a stretch to cut out, or cuts from the mark to the present time.
    Cut,
    Step(Direction),
    SetCaption(usize, String),
    /// Makes captions, and first downloads the model if it is not installed.
    Transcribe,
    Rename(Id, String),
    Export(Id),
    AskToDelete(Id),
    Delete(Id),
    /// Uses the microphone with this name, or the system's default one.
    ChooseMicrophone(Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum SharingAction {
    /// Shares the board if it is not shared, and shows its links and people.
    Share,
    Stop,
    /// Shares boards through this relay from now on, or else from this computer.
    UseRelay(Option<RelayAddress>),
    Join(Link),
    /// Sets the name that the other people see.
    Rename(String),
    Copy(LinkKind),
    ShowCode(LinkKind),
    AskToRevoke(LinkKind),
    Control(HostControl),
    ToggleFollowing(Leader),
    Summon,
}

/// Whose view is being followed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leader {
    /// The host stays the same one even if they open the board again.
    Host,
    Guest(u64),
}

impl Leader {
    pub fn of(person: &Person) -> Self {
        if person.presence.role == Role::Host { Self::Host } else { Self::Guest(person.client) }
    }
}

/// A change to the shape library.
#[derive(Clone, Debug, PartialEq)]
pub enum ShapeAction {
    /// Saves the selection under this name.
    Save(String),
    /// Adds the items of an Excalidraw library.
    Import(PathBuf),
    Delete(PathBuf),
}

/// The parts of the library's dialog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LibrarySection {
    All,
    Pinned,
    Folders,
    Search,
    Templates,
}

/// A file or a folder in the library, which a menu can be opened for.
#[derive(Clone, Debug, PartialEq)]
pub enum LibraryFile {
    Board(PathBuf),
    Template(PathBuf),
    Folder(PathBuf),
}

/// What a name is being asked for.
#[derive(Clone, Debug, PartialEq)]
pub enum NamePurpose {
    Rename(PathBuf),
    /// A new folder in this one.
    NewFolder(PathBuf),
    NewTemplate,
    NewShape,
}

#[derive(Clone, Debug, PartialEq)]
pub enum UiAction {
    Close,
    /// Accepts the dialog that is open.
    Submit,
    /// Shows another menu in place of the open one.
    SwitchMenu(Menu),
    /// Opens a menu below the widget that was pressed.
    DropDown(Menu),
    Browse(PathBuf),
    ToggleColorPicker(ColorRole),
    TypeColor(ColorRole),
    /// Inserts the shape library's entry with this index, at a place in the window or else in its middle.
    InsertShape(usize, Option<DVec2>),
    RenameLayer,
    ChooseLanguage,
    AskForOwnName,
    AskForRelay,
    /// Asks for the name of a recording, starting from this one.
    RenameRecording(Id, String),
    /// Asks for the words of the caption with this index, starting from these.
    EditCaption(usize, String),
    ToggleSlidePalette,
    /// Asks for the range of a plot's axis, starting from this text.
    TypeRange(usize, String),
    /// Shows the formula palette's page with this index.
    ShowSymbols(usize),
    SetExport(ExportChoices),
    SetInsertion(Insertion),
    ShowInSidebar(SidebarTab),
    /// Shows or hides the entries that are nested in the outline's entry with this index.
    ToggleOutlineEntry(usize),
    NextMatch,
    PreviousMatch,
    ShowSection(LibrarySection),
    ToggleSortOrder,
    OpenFileMenu(LibraryFile),
    AskForName(NamePurpose),
    /// Asks which folder to move this board or folder to.
    AskForFolder(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Menu {
    Geometry,
    Teach,
    Share,
    /// The palette's menu during a slideshow.
    Presenting,
    Main,
    Context,
    /// The tools that the toolbar has no room for.
    MoreTools {
        is_narrow: bool,
    },
    Pages,
    /// What can be done to the page in view.
    ThisPage,
    /// The same, opened from the sidebar.
    Thumbnail,
    Templates,
    /// Every tab, when the strip has no room for them all.
    Tabs,
    StartHeads,
    EndHeads,
    /// The kinds that the selected shapes can be changed to.
    ShapeKinds,
    /// The tools for the shapes that the toolbar does not have.
    MoreShapes {
        is_narrow: bool,
    },
    Edit,
    View,
    Arrange,
}

impl Menu {
    pub(super) fn parent(self) -> Option<Self> {
        match self {
            Self::Edit | Self::View | Self::Templates | Self::Teach | Self::Share => Some(Self::Main),
            Self::MoreShapes { is_narrow } => Some(Self::MoreTools { is_narrow }),
            Self::ThisPage => Some(Self::Pages),
            Self::Arrange => Some(Self::Context),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SidebarTab {
    #[default]
    Pages,
    Outline,
}

/// What the dialog that inserts pages is set to. The paper is for a blank page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Insertion {
    /// The index that the first new page gets.
    pub index: usize,
    pub size: DVec2,
    pub ruling: Ruling,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExportRequest {
    pub choices: ExportChoices,
    /// The pages that have been typed, if the scope is those.
    pub pages: Option<PageRanges>,
}

/// What the export dialog's buttons are set to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExportChoices {
    pub output: Output,
    pub scope: ExportScope,
    pub options: Options,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportScope {
    Board,
    Selection,
    /// The pages or frames whose numbers are typed.
    Pages,
    /// A frame or a page.
    Container(Id),
    Recording(Id),
}

impl From<&'static Command> for Action {
    fn from(command: &'static Command) -> Self {
        Self::Command(command)
    }
}

impl From<EditorAction> for Action {
    fn from(action: EditorAction) -> Self {
        Self::Editor(action)
    }
}

impl From<LibraryAction> for Action {
    fn from(action: LibraryAction) -> Self {
        Self::Library(action)
    }
}

impl From<LessonAction> for Action {
    fn from(action: LessonAction) -> Self {
        Self::Lesson(action)
    }
}

impl From<SharingAction> for Action {
    fn from(action: SharingAction) -> Self {
        Self::Sharing(action)
    }
}

impl From<FileOperation> for Action {
    fn from(operation: FileOperation) -> Self {
        Self::Library(LibraryAction::Run(operation))
    }
}

impl From<UiAction> for Action {
    fn from(action: UiAction) -> Self {
        Self::Ui(action)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimerControl {
    StartOrPause,
    AddMinutes(i64),
    Reset,
}
