use super::{NAME, dialog};
use crate::editor::{self, Command, Edit};
use crate::text::Fonts;
use crate::ui::ViewModel;
use crate::ui::theme::{GAP, ROOMY};
use crate::ui::widget::{Label, Panel};

const COLUMN: f64 = 272.0;
const GUTTER: f64 = 2.0 * ROOMY;
const ROW: f64 = 24.0;
const GESTURES: [(&str, &str); 15] = [
    ("Make ink a shape", "Hold the pen still"),
    ("Write or edit text", "Double click"),
    ("Connected copy", "Ctrl+arrows"),
    ("Pan", "Wheel, or Space+drag"),
    ("Zoom", "Ctrl+wheel, or pinch"),
    ("Straight line", "Shift+draw"),
    ("Pen presets", "1 to 9"),
    ("Add to the selection", "Shift+click"),
    ("Drag a copy", "Alt+drag"),
    ("Keep proportions", "Shift+resize"),
    ("Drag without snapping", "Ctrl+drag"),
    ("Nudge", "Arrows"),
    ("Erase with a pen", "First button"),
    ("Pan with a pen", "Second button"),
    ("Undo by touch", "Two-finger tap"),
];

fn section_of(command: Command) -> Option<&'static str> {
    Some(match command {
        Command::Preset(_) | Command::Edit(Edit::Nudge(_) | Edit::Branch(_)) => return None,
        Command::Tool(_) | Command::LockTool => "Tools",
        Command::Edit(_) | Command::Cut | Command::Copy | Command::CopyAsPng | Command::Paste => "Edit",
        Command::File(_) | Command::Panel(editor::Panel::Recent) => "Boards",
        Command::Debug(_) => "Debug",
        Command::Page(_) | Command::Present | Command::Replay | Command::Panel(editor::Panel::GoToPage) => {
            "Pages and teaching"
        }
        _ => "View",
    })
}

pub fn sheet(fonts: &Fonts, facts: &ViewModel, room: f64) -> Panel {
    let columns = ((room - 2.0 * ROOMY + GUTTER) / (COLUMN + GUTTER)).floor().clamp(1.0, 3.0);
    let mut column = dialog(fonts, "Keys and gestures", columns * (COLUMN + GUTTER) - GUTTER);
    column.end_header();
    let commands = |section: &'static str| {
        let listed = Command::all().filter(|&command| section_of(command) == Some(section));
        let rows = listed.map(|command| (command.title(), facts.keymap.shortcut(command)));
        (section, rows.filter(|(_, shortcut)| !shortcut.is_empty()).collect::<Vec<_>>())
    };
    let gestures = ("Gestures", GESTURES.map(|(what, how)| (what, how.into())).into());
    for (section, rows) in [commands("Tools"), gestures]
        .into_iter()
        .chain(["Edit", "View", "Pages and teaching", "Boards", "Debug"].map(commands))
    {
        column.line(Label { bold: true, ..Label::new(section) }, ROW + 4.0);
        // Read down each column, as a list is, though laid out across.
        let height = rows.len().div_ceil(columns as usize);
        for row in 0..height {
            for (title, shortcut) in rows.iter().skip(row).step_by(height) {
                let keys = Label::caption(shortcut).aligned(1.0);
                let width = column.measure(&keys, COLUMN).x;
                column.put(Label::new(*title), COLUMN - width, ROW);
                column.put(keys, width, ROW);
                column.skip(GUTTER);
            }
            column.end_row();
        }
        column.space(GAP);
    }
    column.finish(NAME)
}
