//! What an input log holds: each thing that reached the editor.

use std::sync::LazyLock;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::commands::{self, Command};
use crate::editor::EditorAction;
use crate::input::Input;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LogEvent {
    Input(Input),
    /// What a shortcut or a widget asked of the editor, so that a log does not depend on the layout.
    #[serde(rename = "order")]
    Request(EditorRequest),
    /// This many microseconds were not simulated.
    Dropped(u64),
    /// Any gesture or typing was ended, as it is on quitting.
    #[serde(rename = "end")]
    Interrupt,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EditorRequest {
    Command(#[serde(serialize_with = "write_command", deserialize_with = "read_command")] CommandRef),
    #[serde(untagged)]
    Action(EditorAction),
}

/// Without this alias, serde would try to borrow the reference from its input.
type CommandRef = &'static Command;

impl From<&'static Command> for LogEvent {
    fn from(command: &'static Command) -> Self {
        Self::Request(EditorRequest::Command(command))
    }
}

impl From<EditorAction> for LogEvent {
    fn from(action: EditorAction) -> Self {
        Self::Request(EditorRequest::Action(action))
    }
}

fn write_command<S: Serializer>(command: &CommandRef, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(command.name)
}

/// Reads a command's name, or the value that stood for it in a version 1 log.
fn read_command<'de, D: Deserializer<'de>>(deserializer: D) -> Result<CommandRef, D::Error> {
    static VERSION_1: LazyLock<Map<String, Value>> =
        LazyLock::new(|| serde_json::from_str(include_str!("log_v1_commands.json")).unwrap_or_default());
    let value = Value::deserialize(deserializer)?;
    let old_name = || VERSION_1.iter().find(|(_, old)| **old == value).map(|(name, _)| name.as_str());
    value
        .as_str()
        .or_else(old_name)
        .and_then(commands::find)
        .ok_or_else(|| D::Error::custom(format!("{value} is no command")))
}
