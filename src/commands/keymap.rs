//! Which keys run which commands.

use rustc_hash::FxHashMap;

use super::registry::{ALL, find};
use super::{Command, Section};
use crate::i18n::tr;
use crate::input::{Chord, KeyPress};
use crate::settings::SettingsFile;

#[derive(Clone, Debug)]
pub struct Keymap {
    commands: FxHashMap<Chord, &'static Command>,
    text_commands: FxHashMap<Chord, &'static Command>,
    /// The bindings keep their order, so that a command's first shortcut is the one that is shown.
    bindings: Vec<(&'static Command, Chord)>,
}

impl Keymap {
    /// Takes the default shortcuts, with the file's in place of those that it names.
    pub fn new(file: &mut SettingsFile) -> Self {
        let mut bindings = Vec::new();
        for &command in ALL {
            let chords =
                command.default_keys.split_whitespace().filter_map(|text| text.parse::<Chord>().ok());
            bindings.extend(chords.map(|chord| (command, chord)));
        }
        for line in std::mem::take(&mut file.keys) {
            let Some(command) = find(&line.command) else {
                file.skip(line.number, &tr!("settings-unknown-command", name = line.command));
                continue;
            };
            bindings.retain(|&(other, chord)| other != command && !line.chords.contains(&chord));
            bindings.extend(line.chords.iter().map(|&chord| (command, chord)));
        }
        let by_chord = bindings.iter().map(|&(command, chord)| (chord, command));
        let (text_commands, commands) = by_chord.partition(|(_, command)| command.section == Section::Text);
        Self { commands, text_commands, bindings }
    }

    /// Returns the first chord that a press may stand for that is a shortcut, or else the key's own.
    pub fn chord_for(&self, press: KeyPress) -> Chord {
        let mut chords = [press.as_typed, Some(press.chord), press.by_position].into_iter().flatten();
        chords.find(|&chord| self.command(chord).is_some()).unwrap_or(press.chord)
    }

    pub fn command(&self, chord: Chord) -> Option<&'static Command> {
        self.commands.get(&chord).or(self.text_commands.get(&chord)).copied()
    }

    /// A key that formats text may mean something else when there is no text to format.
    pub fn command_while_typing(&self, chord: Chord) -> Option<&'static Command> {
        self.text_commands.get(&chord).or(self.commands.get(&chord)).copied()
    }

    /// Returns a command's first shortcut as text, which is empty if it has none.
    pub fn shortcut(&self, command: &Command) -> String {
        let binding = self.bindings.iter().find(|(bound, _)| *bound == command);
        binding.map(|(_, chord)| chord.to_string()).unwrap_or_default()
    }
}
