//! One entry of the registry.

use std::fmt;

use std::time::Duration;

use glam::DVec2;
use lucide_icons::Icon;

use super::Host;
use crate::document::Document;
use crate::editor::actions::arrange;
use crate::editor::actions::formatting::{self, Format};
use crate::editor::actions::tables::{self, TableEdit};
use crate::editor::{Context, Editor, Tool};
use crate::i18n::{self, tr};

/// The headings that the help and the keys page list commands under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Tools,
    Edit,
    /// While text is being typed, the keys of these commands come before any other's.
    Text,
    Teaching,
    View,
    Boards,
    Debug,
}

impl Section {
    pub fn title(self) -> String {
        match self {
            Self::Tools => tr!("section-tools"),
            Self::Edit => tr!("section-edit"),
            Self::Text => tr!("section-text"),
            Self::Teaching => tr!("section-teaching"),
            Self::View => tr!("section-view"),
            Self::Boards => tr!("section-boards"),
            Self::Debug => tr!("section-debug"),
        }
    }
}

#[derive(Clone, Copy)]
enum Handler {
    /// Ends any gesture or typing, and switches to a tool.
    Tool(Tool),
    /// Ends any gesture or typing, and then runs.
    Edit(fn(&mut Context)),
    /// Moves the selection by some pixels.
    Nudge(DVec2),
    /// Runs in the editor, and lets a gesture or typing go on.
    Editor(fn(&mut Editor, &mut Document)),
    /// Switches a format on or off, and lets typing go on.
    Format(Format),
    /// Edits a table, and lets typing go on.
    Table(TableEdit),
    /// Runs outside the editor, and so is not in an input log.
    Host(fn(&mut dyn Host)),
}

pub struct Command {
    /// Its name in the settings file and in input logs. Its label is the message `command-NAME`.
    pub name: &'static str,
    pub section: Section,
    /// Its default shortcuts, separated by spaces.
    pub default_keys: &'static str,
    pub icon: Option<Icon>,
    /// Holding its key down runs it again and again.
    pub repeats: bool,
    /// Its key works while a replay is showing.
    pub works_in_replay: bool,
    /// It is one of a family, such as the nudges, which the help lists as one gesture.
    pub is_in_family: bool,
    /// The message that says why it is disabled, if the user would not guess.
    pub disabled_message: Option<&'static str>,
    condition: fn(&Editor, &Document) -> bool,
    intercept: Option<fn(&mut Editor, &mut Document) -> bool>,
    handler: Handler,
}

impl Command {
    pub fn label(&self) -> String {
        i18n::message(&format!("command-{}", self.name), None)
    }

    pub fn is_enabled(&self, editor: &Editor, document: &Document) -> bool {
        match self.handler {
            Handler::Format(_) => formatting::is_possible(editor.state()),
            Handler::Table(edit) => tables::is_possible(editor.state(), edit),
            _ => (self.condition)(editor, document),
        }
    }

    /// Returns the tool that it switches to, if that is what it does.
    pub fn tool(&self) -> Option<Tool> {
        if let Handler::Tool(tool) = self.handler { Some(tool) } else { None }
    }

    /// Returns the format that it switches on or off, if that is what it does.
    pub fn format(&self) -> Option<Format> {
        if let Handler::Format(format) = self.handler { Some(format) } else { None }
    }

    /// Returns how many pixels it moves the selection by, if that is what it does.
    pub fn nudge(&self) -> Option<DVec2> {
        if let Handler::Nudge(pixels) = self.handler { Some(pixels) } else { None }
    }

    /// Returns the function that runs it outside the editor. If there is none, `run_in_editor` runs it.
    pub fn host_handler(&self) -> Option<fn(&mut dyn Host)> {
        if let Handler::Host(run) = self.handler { Some(run) } else { None }
    }

    pub fn run_in_editor(&self, editor: &mut Editor, document: &mut Document) {
        editor.finish_large_edit(document, Duration::MAX);
        if self.intercept.is_some_and(|intercept| intercept(editor, document)) {
            return;
        }
        let interrupts = match self.handler {
            Handler::Tool(_) | Handler::Edit(_) | Handler::Nudge(_) => true,
            Handler::Format(_) | Handler::Table(_) => editor.state().typed_item().is_none(),
            Handler::Editor(_) | Handler::Host(_) => false,
        };
        if interrupts {
            editor.interrupt(document);
        }
        if self.is_enabled(editor, document) {
            match self.handler {
                Handler::Tool(tool) => editor.context(document).state.tools.tool = tool,
                Handler::Edit(run) => run(&mut editor.context(document)),
                Handler::Nudge(pixels) => arrange::nudge(&mut editor.context(document), pixels),
                Handler::Editor(run) => run(editor, document),
                Handler::Format(format) => formatting::toggle(&mut editor.context(document), format),
                Handler::Table(edit) => tables::edit(&mut editor.context(document), edit),
                Handler::Host(_) => {}
            }
        }
        editor.drop_unusable_selection();
    }

    const fn new(name: &'static str, default_keys: &'static str, handler: Handler) -> Self {
        Self {
            name,
            section: Section::Tools,
            default_keys,
            icon: None,
            repeats: false,
            works_in_replay: false,
            is_in_family: false,
            disabled_message: None,
            condition: |_, _| true,
            intercept: None,
            handler,
        }
    }

    pub(super) const fn icon(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    pub(super) const fn when(self, condition: fn(&Editor, &Document) -> bool) -> Self {
        Self { condition, ..self }
    }

    pub(super) const fn or_say(self, message: &'static str) -> Self {
        Self { disabled_message: Some(message), ..self }
    }

    /// Sets what it does instead during a gesture or typing. The function returns whether it applied.
    pub(super) const fn unless(self, intercept: fn(&mut Editor, &mut Document) -> bool) -> Self {
        Self { intercept: Some(intercept), ..self }
    }

    pub(super) const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub(super) const fn in_replay(self) -> Self {
        Self { works_in_replay: true, ..self }
    }

    pub(super) const fn in_family(self) -> Self {
        Self { is_in_family: true, ..self }
    }

    pub(super) const fn in_section(self, section: Section) -> Self {
        Self { section, ..self }
    }
}

pub(super) const fn tool(name: &'static str, keys: &'static str, tool: Tool) -> Command {
    Command::new(name, keys, Handler::Tool(tool))
}

pub(super) const fn edit(name: &'static str, keys: &'static str, run: fn(&mut Context)) -> Command {
    Command::new(name, keys, Handler::Edit(run))
}

pub(super) const fn editor(
    name: &'static str,
    keys: &'static str,
    run: fn(&mut Editor, &mut Document),
) -> Command {
    Command::new(name, keys, Handler::Editor(run))
}

pub(super) const fn format(name: &'static str, keys: &'static str, format: Format) -> Command {
    Command::new(name, keys, Handler::Format(format))
}

pub(super) const fn table(name: &'static str, edit: TableEdit) -> Command {
    Command::new(name, "", Handler::Table(edit))
}

pub(super) const fn host(name: &'static str, keys: &'static str, run: fn(&mut dyn Host)) -> Command {
    Command::new(name, keys, Handler::Host(run))
}

impl PartialEq for Command {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}

pub(super) const fn nudge(name: &'static str, keys: &'static str, x: f64, y: f64) -> Command {
    Command::new(name, keys, Handler::Nudge(DVec2::new(x, y)))
}
