//! The settings file is TOML, read a line at a time so that one bad line costs only itself, and
//! edited a line at a time so that the user's comments stay.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use toml::{Table, Value};

use super::{PRESSURE_CURVES, Setting, Settings};
use crate::disk;
use crate::input::Chord;

const LARGEST_FILE: u64 = 1 << 20;

/// A line under `[keys]`. Only the command table knows whether its name is a command's.
#[derive(Clone, Debug, PartialEq)]
pub struct KeyLine {
    pub number: usize,
    pub command: String,
    pub chords: Vec<Chord>,
}

#[derive(Debug, Default)]
pub struct SettingsFile {
    path: PathBuf,
    pub settings: Settings,
    pub keys: Vec<KeyLine>,
    /// A sentence for each line that was skipped.
    pub problems: Vec<String>,
}

impl SettingsFile {
    /// A missing file gives the defaults.
    pub fn load(path: &Path) -> Self {
        let mut file = Self { path: path.to_owned(), ..Self::default() };
        let text = text_of(path).unwrap_or_else(|error| {
            file.problems.push(format!("{} could not be read: {error}", path.display()));
            String::new()
        });
        let mut section = None;
        for (number, line) in (1..).zip(text.lines()) {
            if let Err(error) = file.read_line(number, line, &mut section) {
                file.skip(number, &error.to_string());
            }
        }
        file
    }

    pub fn skip(&mut self, line: usize, why: &str) {
        self.problems.push(format!("Skipped line {line} of {}: {why}", self.path.display()));
    }

    /// Rewrites the one line that holds `setting`, or adds it.
    pub fn save(path: &Path, setting: Setting) -> Result<()> {
        let new = Table::try_from(setting)?;
        let mut lines: Vec<String> = text_of(path)?.lines().map(String::from).collect();
        let first_section = lines.iter().position(|line| is_header(line)).unwrap_or(lines.len());
        let sets_it =
            |line: &String| line.split_once('=').is_some_and(|(key, _)| new.contains_key(key.trim()));
        let text = new.to_string().trim_end().to_owned();
        match lines[..first_section].iter_mut().rfind(|line| sets_it(line)) {
            Some(line) => *line = text + line.find(" #").map_or("", |comment| &line[comment..]),
            None => lines.insert(first_section, text),
        }
        Ok(disk::write(path, (lines.join("\n") + "\n").as_bytes())?)
    }

    fn read_line(&mut self, number: usize, line: &str, section: &mut Option<String>) -> Result<()> {
        let table: Table = line.parse().map_err(|error: toml::de::Error| anyhow!("{}", error.message()))?;
        let Some((key, value)) = table.iter().next() else { return Ok(()) };
        if is_header(line) {
            ensure!(section.insert(key.clone()) == "keys", "there is no [{key}] section");
        } else if section.as_deref() == Some("keys") {
            self.keys.push(KeyLine { number, command: key.clone(), chords: chords_of(value)? });
        } else {
            let setting = Setting::try_from_line(&table)?;
            self.settings.set(setting);
        }
        Ok(())
    }
}

impl Setting {
    fn try_from_line(line: &Table) -> Result<Self> {
        let setting = Value::Table(line.clone()).try_into().map_err(|error: toml::de::Error| {
            let names_a_setting = Table::try_from(Settings::default())
                .is_ok_and(|all| line.keys().all(|key| all.contains_key(key)));
            match line.keys().next() {
                Some(key) if !names_a_setting => anyhow!("there is no setting called \"{key}\""),
                _ => anyhow!("{}", error.message().replace("variant", "value")),
            }
        })?;
        let (value, range) = match setting {
            Self::PressureCurve(value) => (value, PRESSURE_CURVES),
            Self::Smoothing(value) => (value, 0.0..=1.0),
            _ => return Ok(setting),
        };
        ensure!(range.contains(&value), "{value} is not from {} to {}", range.start(), range.end());
        Ok(setting)
    }
}

fn is_header(line: &str) -> bool {
    line.trim_start().starts_with('[')
}

/// One shortcut, a list of them, or "" for none.
fn chords_of(value: &Value) -> Result<Vec<Chord>> {
    match value {
        Value::String(text) if text.is_empty() => Ok(Vec::new()),
        Value::String(text) => Ok(vec![text.parse().map_err(anyhow::Error::msg)?]),
        Value::Array(list) => Ok(list.iter().map(chords_of).collect::<Result<Vec<_>>>()?.concat()),
        _ => bail!("a shortcut goes in quotes, as in \"Ctrl+Z\""),
    }
}

fn text_of(path: &Path) -> io::Result<String> {
    let file = match std::fs::File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(String::new()),
        file => file?,
    };
    if file.metadata()?.len() > LARGEST_FILE {
        return Err(io::Error::other("it is larger than 1 MB"));
    }
    let mut text = String::new();
    let mut decoder =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(file);
    decoder.read_to_string(&mut text)?;
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{Theme, Wheel};

    fn file_holding(bytes: &[u8]) -> tempfile::NamedTempFile {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        file
    }

    #[test]
    fn each_bad_line_is_named_and_the_rest_take_effect() {
        let text = "smoothing = 7\nwheel = \"zoom\" # mine\ncolour = 1\ntheme = dark\npressure_curve = 2\npaper = \"tartan\"\n\
            [keys]\nundo = [\"Ctrl+U\", \"F2\"]\nredo = \"Hyper+R\"\n";
        let file = SettingsFile::load(file_holding(text.as_bytes()).path());
        assert_eq!(
            file.settings,
            Settings { wheel: Wheel::Zoom, pressure_curve: 2.0, ..Settings::default() }
        );
        assert_eq!((file.keys.len(), file.keys[0].chords.len()), (1, 2));
        let expected = [(1, "from 0 to 1"), (3, "colour"), (4, "quoted"), (6, "tartan"), (9, "Hyper")];
        assert_eq!(file.problems.len(), expected.len());
        for (problem, (line, cause)) in file.problems.iter().zip(expected) {
            assert!(problem.contains(&format!("line {line} ")) && problem.contains(cause), "{problem}");
        }
    }

    #[test]
    fn a_file_saved_by_notepad_reads_the_same() {
        let text = "\u{feff}theme = \"dark\"\r\n";
        for bytes in [text.into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()] {
            let file = SettingsFile::load(file_holding(&bytes).path());
            assert_eq!((file.settings.theme, file.problems), (Theme::Dark, vec![]));
        }
    }

    #[test]
    fn saving_touches_one_line_and_keeps_comments() {
        let file = file_holding(b"# mine\ntheme = \"light\" # by day\n[keys]\nminimap = \"F2\"\n");
        SettingsFile::save(file.path(), Setting::Theme(Theme::Dark)).unwrap();
        SettingsFile::save(file.path(), Setting::Minimap(false)).unwrap();
        let expected = "# mine\ntheme = \"dark\" # by day\nminimap = false\n[keys]\nminimap = \"F2\"\n";
        assert_eq!(std::fs::read_to_string(&file).unwrap(), expected);
    }
}
