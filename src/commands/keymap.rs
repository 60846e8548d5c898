//! Which keys run which commands.

use rustc_hash::FxHashMap;

use super::Command;
use super::registry::{ALL, find};
use crate::i18n::tr;
use crate::input::Chord;
use crate::settings::SettingsFile;

#[derive(Clone, Debug)]
pub struct Keymap {
    commands: FxHashMap<Chord, &'static Command>,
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
        Self { commands: bindings.iter().map(|&(command, chord)| (chord, command)).collect(), bindings }
    }

    pub fn command(&self, chord: Chord) -> Option<&'static Command> {
        self.commands.get(&chord).copied()
    }

    /// Returns a command's first shortcut as text, which is empty if it has none.
    pub fn shortcut(&self, command: &Command) -> String {
        let binding = self.bindings.iter().find(|(bound, _)| *bound == command);
        binding.map(|(_, chord)| chord.to_string()).unwrap_or_default()
    }
}
