//! The one table of commands, which feeds the keyboard, menus, palette, tooltips and help sheet.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Tool;
use crate::input::{Chord, Key};
use crate::model::Ruling;
use crate::settings::{Paper, SettingsFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Command {
    Tool(Tool),
    LockTool,
    /// From 0.
    Preset(usize),
    Edit(Edit),
    View(Viewing),
    File(Filing),
    Panel(Panel),
    Debug(Debugging),
    Page(Paging),
    Present,
    Replay,
    Cut,
    Copy,
    CopyAsPng,
    Paste,
    ToggleTheme,
    Paper(Paper),
    ToggleGridSnap,
    FullScreen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Cancel,
    Undo,
    Redo,
    SelectAll,
    Delete,
    Duplicate,
    Group,
    Ungroup,
    Lock,
    /// What is under the pointer.
    Unlock,
    UnlockAll,
    /// In pixels.
    Nudge([i8; 2]),
    /// Along an axis: 0 is across, 1 is down.
    Flip(usize),
    /// Along an axis, to its start (-1), middle (0) or end (1).
    Align(usize, i8),
    Distribute(usize),
    Forward,
    Backward,
    ToFront,
    ToBack,
    CopyStyle,
    PasteStyle,
    /// Types in the selected item, or crops it if it is an image.
    Enter,
    /// Adds a connected copy of a shape in this direction.
    Branch([i8; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Paging {
    Previous,
    Next,
    /// After the page in view, and like it.
    Add,
    AddA4,
    AddLetter,
    AddWide,
    Delete,
    Rule(Ruling),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Viewing {
    ZoomIn,
    ZoomOut,
    ActualSize,
    FitAll,
    FitSelection,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filing {
    New,
    Open,
    Name,
    SaveCopy,
    InsertImage,
    Export,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    Menu,
    ContextMenu,
    Palette,
    Recent,
    Help,
    Settings,
    Layers,
    HideAll,
    Pages,
    GoToPage,
    Slides,
    Find,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Debugging {
    Overlay,
    Pause,
    Step,
    SlowMotion,
}

/// A command, its name in the settings file, its title, and its shortcuts.
struct Row(Command, &'static str, &'static str, &'static str);

#[rustfmt::skip]
const TABLE: &[Row] = {
    use {Command as C, Edit as E};
    &[
        Row(C::Tool(Tool::Select),       "select",       "Select",       "V"),
        Row(C::Tool(Tool::Lasso),        "lasso",        "Lasso",        "S"),
        Row(C::Tool(Tool::Hand),         "hand",         "Hand",         "H"),
        Row(C::Tool(Tool::Pen),          "pen",          "Pen",          "P"),
        Row(C::Tool(Tool::Fineliner),    "fineliner",    "Fineliner",    "I"),
        Row(C::Tool(Tool::Highlighter),  "highlighter",  "Highlighter",  "M"),
        Row(C::Tool(Tool::Eraser),       "eraser",       "Eraser",       "E"),
        Row(C::Tool(Tool::InsertSpace),  "insert_space", "Insert space", "J"),
        Row(C::Tool(Tool::Rectangle),    "rectangle",    "Rectangle",    "R"),
    Row(C::Tool(Tool::Ellipse),      "ellipse",      "Ellipse",      "O"),
    Row(C::Tool(Tool::Diamond),      "diamond",      "Diamond",      "D"),
    Row(C::Tool(Tool::Triangle),     "triangle",     "Triangle",     "G"),
    Row(C::Tool(Tool::Cylinder),     "cylinder",     "Cylinder",     "C"),
    Row(C::Tool(Tool::Arrow),        "arrow",        "Arrow",        "A"),
    Row(C::Tool(Tool::Line),         "line",         "Line or polygon", "L"),
    Row(C::Tool(Tool::Text),         "text",         "Text",         "T"),
    Row(C::Tool(Tool::Note),         "note",         "Sticky note",  "N"),
    Row(C::Tool(Tool::Frame),        "frame",        "Frame",        "F"),
    Row(C::Tool(Tool::Laser),        "laser",        "Laser",        "K"),
    Row(C::LockTool,                 "lock_tool",    "Keep tool after use", "Q"),
        Row(C::Preset(0), "preset_1", "Pen preset 1", "1"),
        Row(C::Preset(1), "preset_2", "Pen preset 2", "2"),
        Row(C::Preset(2), "preset_3", "Pen preset 3", "3"),
        Row(C::Preset(3), "preset_4", "Pen preset 4", "4"),
        Row(C::Preset(4), "preset_5", "Pen preset 5", "5"),
        Row(C::Preset(5), "preset_6", "Pen preset 6", "6"),
        Row(C::Preset(6), "preset_7", "Pen preset 7", "7"),
        Row(C::Preset(7), "preset_8", "Pen preset 8", "8"),
        Row(C::Preset(8), "preset_9", "Pen preset 9", "9"),

        Row(C::Edit(E::Undo),       "undo",        "Undo",         "Ctrl+Z"),
        Row(C::Edit(E::Redo),       "redo",        "Redo",         "Ctrl+Shift+Z Ctrl+Y"),
        Row(C::Edit(E::Cancel),     "cancel",      "Cancel or deselect", "Escape"),
        Row(C::Cut,                 "cut",         "Cut",          "Ctrl+X"),
        Row(C::Copy,                "copy",        "Copy",         "Ctrl+C"),
        Row(C::Paste,               "paste",       "Paste",        "Ctrl+V"),
        Row(C::CopyAsPng,           "copy_as_png", "Copy as PNG",  "Ctrl+Shift+C Alt+Shift+C"),
        Row(C::Edit(E::CopyStyle),  "copy_style",  "Copy style",   "Ctrl+Alt+C"),
        Row(C::Edit(E::PasteStyle), "paste_style", "Paste style",  "Ctrl+Alt+V"),
        Row(C::Edit(E::SelectAll),  "select_all",  "Select all",   "Ctrl+A"),
        Row(C::Edit(E::Enter),      "edit",        "Edit text, or crop", "Enter"),
    Row(C::Edit(E::Duplicate),  "duplicate",   "Duplicate",    "Ctrl+D"),
        Row(C::Edit(E::Delete),     "delete",      "Delete",       "Delete Backspace"),
        Row(C::Edit(E::Group),      "group",       "Group",        "Ctrl+G"),
        Row(C::Edit(E::Ungroup),    "ungroup",     "Ungroup",      "Ctrl+Shift+G"),
        Row(C::Edit(E::Lock),       "lock",        "Lock",         "Ctrl+Shift+L Shift+L"),
        Row(C::Edit(E::Unlock),     "unlock",      "Unlock",       ""),
        Row(C::Edit(E::UnlockAll),  "unlock_all",  "Unlock all",   ""),
        Row(C::Edit(E::ToFront),    "to_front",    "Bring to front", "Ctrl+Shift+]"),
        Row(C::Edit(E::Forward),    "forward",     "Bring forward",  "Ctrl+]"),
        Row(C::Edit(E::Backward),   "backward",    "Send backward",  "Ctrl+["),
        Row(C::Edit(E::ToBack),     "to_back",     "Send to back",   "Ctrl+Shift+["),
        Row(C::Edit(E::Flip(0)),       "flip_horizontal",       "Flip horizontally",       "Shift+H"),
        Row(C::Edit(E::Flip(1)),       "flip_vertical",         "Flip vertically",         "Shift+V"),
        Row(C::Edit(E::Align(0, -1)),  "align_left",            "Align left",              "Alt+A"),
        Row(C::Edit(E::Align(0, 0)),   "align_centre",          "Align centres",           "Alt+H"),
        Row(C::Edit(E::Align(0, 1)),   "align_right",           "Align right",             "Alt+D"),
        Row(C::Edit(E::Align(1, -1)),  "align_top",             "Align top",               "Alt+W"),
        Row(C::Edit(E::Align(1, 0)),   "align_middle",          "Align middles",           "Alt+V"),
        Row(C::Edit(E::Align(1, 1)),   "align_bottom",          "Align bottom",            "Alt+S"),
        Row(C::Edit(E::Distribute(0)), "distribute_horizontal", "Distribute horizontally", "Alt+Shift+H"),
        Row(C::Edit(E::Distribute(1)), "distribute_vertical",   "Distribute vertically",   "Alt+Shift+V"),
        Row(C::Edit(E::Nudge([-1, 0])),  "nudge_left",      "Nudge left",      "Left"),
        Row(C::Edit(E::Nudge([1, 0])),   "nudge_right",     "Nudge right",     "Right"),
        Row(C::Edit(E::Nudge([0, -1])),  "nudge_up",        "Nudge up",        "Up"),
        Row(C::Edit(E::Nudge([0, 1])),   "nudge_down",      "Nudge down",      "Down"),
        Row(C::Edit(E::Nudge([-10, 0])), "nudge_far_left",  "Nudge far left",  "Shift+Left"),
        Row(C::Edit(E::Nudge([10, 0])),  "nudge_far_right", "Nudge far right", "Shift+Right"),
        Row(C::Edit(E::Nudge([0, -10])), "nudge_far_up",    "Nudge far up",    "Shift+Up"),
        Row(C::Edit(E::Nudge([0, 10])),  "nudge_far_down",  "Nudge far down",  "Shift+Down"),

        Row(C::Edit(E::Branch([-1, 0])), "branch_left",  "Connected copy to the left",  "Ctrl+Left"),
    Row(C::Edit(E::Branch([1, 0])),  "branch_right", "Connected copy to the right", "Ctrl+Right"),
    Row(C::Edit(E::Branch([0, -1])), "branch_up",    "Connected copy above",        "Ctrl+Up"),
    Row(C::Edit(E::Branch([0, 1])),  "branch_down",  "Connected copy below",        "Ctrl+Down"),

    Row(C::Page(Paging::Previous),              "previous_page",   "Previous page",     "PageUp"),
    Row(C::Page(Paging::Next),                  "next_page",       "Next page",         "PageDown"),
    Row(C::Panel(Panel::GoToPage),              "go_to_page",      "Go to page…",       "Ctrl+J"),
    Row(C::Page(Paging::Add),                   "add_page",        "Add a page",        "Ctrl+Enter"),
    Row(C::Page(Paging::AddA4),                 "add_a4_page",     "Add an A4 page",    ""),
    Row(C::Page(Paging::AddLetter),             "add_letter_page", "Add a Letter page", ""),
    Row(C::Page(Paging::AddWide),               "add_wide_page",   "Add a 16:9 page",   ""),
    Row(C::Page(Paging::Rule(Ruling::Plain)),   "plain_page",      "Make this page plain",   ""),
    Row(C::Page(Paging::Rule(Ruling::Ruled)),   "ruled_page",      "Make this page ruled",   ""),
    Row(C::Page(Paging::Rule(Ruling::Squared)), "squared_page",    "Make this page squared", ""),
    Row(C::Page(Paging::Delete),                "delete_page",     "Delete this page",  ""),
    Row(C::Panel(Panel::Pages),                 "pages",           "Pages",             ""),

    Row(C::Present,              "present", "Present",              "F9"),
    Row(C::Panel(Panel::Slides), "slides",  "Order of the slides…", ""),
    Row(C::Replay,               "replay",  "Replay",               "Ctrl+R"),
    Row(C::Panel(Panel::Find),   "find",    "Find text",            "Ctrl+F"),

    Row(C::View(Viewing::ZoomIn),       "zoom_in",       "Zoom in",           "Ctrl+= Ctrl++ Ctrl+Shift+="),
        Row(C::View(Viewing::ZoomOut),      "zoom_out",      "Zoom out",          "Ctrl+-"),
        Row(C::View(Viewing::ActualSize),   "actual_size",   "Zoom to 100%",      "Ctrl+0"),
        Row(C::View(Viewing::FitAll),       "fit_all",       "Zoom to fit all",   "Shift+1"),
        Row(C::View(Viewing::FitSelection), "fit_selection", "Zoom to selection", "Shift+2"),
        Row(C::FullScreen,                  "full_screen",   "Full screen",       "F11"),
        Row(C::ToggleTheme,                 "toggle_theme",  "Light or dark theme",    "Alt+Shift+D"),
        Row(C::Paper(Paper::Plain),         "plain_paper",   "Plain paper",       ""),
        Row(C::Paper(Paper::Dotted),        "dotted_paper",  "Dotted paper",      ""),
        Row(C::Paper(Paper::Squared),       "squared_paper", "Squared paper",     ""),
        Row(C::Paper(Paper::Ruled),         "ruled_paper",   "Ruled paper",       ""),
        Row(C::ToggleGridSnap,              "snap_to_grid",  "Snap to grid",      "Ctrl+'"),
        Row(C::Panel(Panel::HideAll),       "hide_panels",   "Hide or show panels", "Alt+Z"),
        Row(C::Panel(Panel::Layers),        "layers",        "Layers",            "Ctrl+L"),
        Row(C::Panel(Panel::Menu),          "menu",          "Main menu",         "F10"),
        Row(C::Panel(Panel::ContextMenu),   "context_menu",  "Context menu",      "Shift+F10"),
        Row(C::Panel(Panel::Palette),       "palette",       "Find a command",    "Ctrl+K"),
        Row(C::Panel(Panel::Settings),      "settings",      "Settings",          "Ctrl+,"),
        Row(C::Panel(Panel::Help),          "help",          "Help",              "? Shift+/ F1"),

        Row(C::File(Filing::New),      "new",       "New board",         "Ctrl+N"),
        Row(C::File(Filing::Open),     "open",      "Open…",             "Ctrl+O"),
        Row(C::Panel(Panel::Recent),   "recent",    "Recent boards…",    "Ctrl+Shift+O"),
        Row(C::File(Filing::Name),     "name",      "Name this board…",  "Ctrl+S"),
        Row(C::File(Filing::SaveCopy), "save_copy", "Save a copy…",      "Ctrl+Shift+S"),
        Row(C::File(Filing::InsertImage), "insert_image", "Insert an image…", "Ctrl+U"),
    Row(C::File(Filing::Export),   "export",    "Export…",           "Ctrl+E"),
    Row(C::File(Filing::Quit),     "quit",      "Quit",              "Ctrl+Q"),

        Row(C::Debug(Debugging::Overlay),    "debug_overlay", "Debug overlay",   "F3"),
        Row(C::Debug(Debugging::Pause),      "pause",         "Pause or resume", "F5"),
        Row(C::Debug(Debugging::Step),       "step",          "Run one step",    "F6"),
        Row(C::Debug(Debugging::SlowMotion), "slow_motion",   "Slow motion",     "F7"),
    ]
};

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    pub fn title(self) -> &'static str {
        TABLE.iter().find(|row| row.0 == self).map_or("", |row| row.2)
    }

    /// Whether `chord` runs it even while text is being typed, when most keys are the text's.
    pub fn works_while_typing(self, Chord { key, modifiers }: Chord) -> bool {
        // AltGr arrives as Ctrl and Alt on some systems, and types.
        let is_shortcut = matches!(key, Key::Function(_))
            || (modifiers.ctrl && !modifiers.alt && matches!(key, Key::Char(_)));
        is_shortcut
            && !matches!(self, Self::Edit(edit) if !matches!(edit, Edit::Undo | Edit::Redo | Edit::SelectAll))
    }

    /// Whether holding its key down should run it again and again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Edit(Edit::Undo | Edit::Redo | Edit::Nudge(_))
                | Self::View(Viewing::ZoomIn | Viewing::ZoomOut)
                | Self::Debug(Debugging::Step)
                | Self::Page(Paging::Previous | Paging::Next)
        )
    }
}

/// Which keys run which commands.
#[derive(Clone, Debug)]
pub struct Keymap {
    commands: FxHashMap<Chord, Command>,
    /// In the order given, so that a command's first shortcut is the one shown.
    bindings: Vec<(Command, Chord)>,
}

impl Keymap {
    /// The table's shortcuts, with the file's in place of those that it names.
    pub fn new(file: &mut SettingsFile) -> Self {
        let usual =
            |row: &'static Row| row.3.split_whitespace().filter_map(|text| Some((row.0, text.parse().ok()?)));
        let mut bindings: Vec<(Command, Chord)> = TABLE.iter().flat_map(usual).collect();
        for line in std::mem::take(&mut file.keys) {
            let Some(Row(command, ..)) = TABLE.iter().find(|row| row.1 == line.command) else {
                file.skip(line.number, &format!("there is no command called \"{}\"", line.command));
                continue;
            };
            bindings.retain(|(other, chord)| other != command && !line.chords.contains(chord));
            bindings.extend(line.chords.iter().map(|&chord| (*command, chord)));
        }
        Self { commands: bindings.iter().map(|&(command, chord)| (chord, command)).collect(), bindings }
    }

    pub fn command(&self, chord: Chord) -> Option<Command> {
        self.commands.get(&chord).copied()
    }

    /// Empty if the command has none.
    pub fn shortcut(&self, command: Command) -> String {
        self.bindings
            .iter()
            .find(|(bound, _)| *bound == command)
            .map(|(_, chord)| chord.to_string())
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::KeyLine;

    #[test]
    fn every_shortcut_in_the_table_is_valid_and_has_one_meaning() {
        let written: usize = TABLE.iter().map(|row| row.3.split_whitespace().count()).sum();
        assert_eq!(Keymap::new(&mut SettingsFile::default()).commands.len(), written);
    }

    #[test]
    fn the_manual_lists_every_command_with_its_name() {
        let manual = include_str!("../../docs/keys.md");
        for Row(_, name, ..) in TABLE.iter().filter(|row| !matches!(row.0, Command::Preset(1..8))) {
            assert!(manual.contains(&format!("`{name}`")), "{name}");
        }
    }

    #[test]
    fn a_remapped_key_leaves_its_old_command_and_an_unknown_name_is_reported() {
        let chord = |text: &str| text.parse::<Chord>().unwrap();
        let line =
            |number, command: &str| KeyLine { number, command: command.into(), chords: vec![chord("P")] };
        let mut file = SettingsFile::default();
        file.keys = vec![line(1, "undo"), line(2, "undoo")];
        let keymap = Keymap::new(&mut file);
        assert_eq!(
            [chord("P"), chord("Ctrl+Z")].map(|chord| keymap.command(chord)),
            [Some(Command::Edit(Edit::Undo)), None]
        );
        assert_eq!(keymap.shortcut(Command::Tool(Tool::Pen)), "");
        assert!(file.problems[0].contains("line 2") && file.problems[0].contains("undoo"));
    }
}
