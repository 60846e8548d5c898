//! What a command can ask of the program round the editor.

use crate::i18n::tr;
use crate::input::Step;
use crate::settings::Paper;
use crate::{formats, media};

/// The program that commands run in. It is a trait because the registry is below it.
pub trait Host {
    fn new_board(&mut self);
    fn change_tab(&mut self, control: TabControl);
    fn choose_file(&mut self, purpose: FilePurpose);
    fn open_export_dialog(&mut self);
    fn print(&mut self);
    fn quit(&mut self);
    fn show(&mut self, panel: PanelKind);
    fn move_focus(&mut self, direction: Step);
    fn paste(&mut self, mode: PasteMode);
    fn copy_as_png(&mut self);
    fn copy_as_svg(&mut self);
    fn read_handwriting(&mut self, purpose: HandwritingPurpose);
    fn toggle_slideshow(&mut self);
    fn teach(&mut self, control: TeachingControl);
    fn toggle_recording(&mut self);
    fn toggle_recording_pause(&mut self);
    fn share(&mut self, control: SharingControl);
    fn toggle_replay(&mut self);
    fn toggle_history(&mut self);
    fn ask_to_clear_history(&mut self);
    fn toggle_theme(&mut self);
    fn toggle_dark_pages(&mut self);
    fn toggle_grid_snap(&mut self);
    fn toggle_full_screen(&mut self);
    fn set_pattern(&mut self, pattern: Paper);
    fn debug(&mut self, control: DebugControl);
}

/// Whether a paste keeps the styles and tables of HTML or Markdown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PasteMode {
    Styled,
    Plain,
}

/// A menu, dialog or panel that a command opens or toggles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PanelKind {
    MainMenu,
    PagesMenu,
    Palette,
    Link,
    Fonts,
    /// The languages that a code block can be highlighted as.
    Languages,
    Library,
    /// The library, at its search of all boards.
    Search,
    /// The library, at its templates.
    Templates,
    /// The question of what to call a new template.
    TemplateName,
    Shapes,
    /// The question of what to call the selection in the shape library.
    ShapeName,
    Paper,
    Help,
    Settings,
    GoToPage,
    /// The dialog that chooses the paper of a new page.
    NewPage,
    Sidebar,
    SlideOrder,
    Recordings,
    Microphone,
    /// The question of which link to join.
    Join,
    Find,
    Layers,
    /// Every panel at once, which hides or shows them.
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TabControl {
    Next,
    Previous,
    MoveLeft,
    MoveRight,
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugControl {
    Overlay,
    Pause,
    Step,
    SlowMotion,
}

/// Why a file is being chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePurpose {
    Open,
    InsertImage,
    InsertPdf,
    ImportShapes,
    Rename,
    SaveCopy,
    Export,
}

impl FilePurpose {
    pub fn title(self) -> String {
        match self {
            Self::Open => tr!("file-title-open"),
            Self::InsertImage => tr!("file-title-image"),
            Self::InsertPdf => tr!("file-title-pdf"),
            Self::ImportShapes => tr!("file-title-shapes"),
            Self::Rename => tr!("file-title-rename"),
            Self::SaveCopy => tr!("file-title-copy"),
            Self::Export => tr!("export-title"),
        }
    }

    /// Returns the usual extensions of what it reads. There are none if it writes.
    pub fn readable(self) -> &'static [&'static str] {
        match self {
            Self::Open => &formats::READABLE,
            Self::InsertImage => &media::EXTENSIONS,
            Self::InsertPdf => &["pdf"],
            Self::ImportShapes => &["excalidrawlib"],
            Self::Rename | Self::SaveCopy | Self::Export => &[],
        }
    }

    pub fn writes(self) -> bool {
        self.readable().is_empty()
    }
}

/// Each of these is switched on or off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TeachingControl {
    Audience,
    Freeze,
    Blank,
    Timer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SharingControl {
    /// Shares the board if it is not shared, and shows its links and people.
    Share,
    Stop,
    FollowHost,
    /// Brings everyone to the user's view.
    Summon,
}

/// What is done with the text of the selected ink.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandwritingPurpose {
    Copy,
    Convert,
}
