//! Loads and saves the settings file. A bad line costs only itself, and saving keeps the user's layout.

use std::io::{self, Read};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use toml_edit::{DocumentMut, Item, Value};

use super::statements::{self, Statement};
use super::values::{PRESSURE_CURVES, SCALES, Scale, Setting, Settings};
use crate::disk;
use crate::input::Chord;

const MAX_FILE_BYTES: u64 = 1 << 20;
const KEYS_SECTION: &str = "keys";

/// Why the settings file could not be read or saved.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("it is larger than 1 MB")]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Serialize(#[from] toml_edit::ser::Error),
}

/// Why a line that is valid TOML was skipped.
#[derive(Debug, thiserror::Error)]
enum LineError {
    #[error("there is no [{0}] section")]
    UnknownSection(String),
    #[error("there is no setting called \"{0}\"")]
    UnknownSetting(String),
    #[error("\"{0}\" is a setting, so it belongs above [keys]")]
    SettingBelowKeys(String),
    #[error("{}", .0.message().replace("variant", "value"))]
    BadValue(toml_edit::de::Error),
    #[error("{} is not from {} to {}", .0, .1.start(), .1.end())]
    OutOfRange(f64, RangeInclusive<f64>),
    #[error("a shortcut goes in quotes, as in \"Ctrl+Z\"")]
    UnquotedShortcut,
    #[error("{0}")]
    BadShortcut(String),
}

/// An entry under `[keys]`. Only the command table knows whether it names a real command.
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
    /// Returns what the file at `path` sets. A missing file gives the defaults.
    pub fn load(path: &Path) -> Self {
        let mut file = Self { path: path.to_owned(), ..Self::default() };
        let text = read_text(path).unwrap_or_else(|error| {
            file.problems.push(format!("{} could not be read: {error}", path.display()));
            String::new()
        });
        for (statement, section) in with_sections(&statements::split(&text)) {
            if let Err(error) = &statement.parsed {
                file.skip(statement.line_of(error), error.message());
            } else if let Err(error) = file.apply(statement, section) {
                file.skip(statement.line, &error.to_string());
            }
        }
        file
    }

    /// Adds a sentence to `problems` that says why a line was skipped.
    pub fn skip(&mut self, line: usize, why: &str) {
        self.problems.push(format!("Skipped line {line} of {}: {why}", self.path.display()));
    }

    /// Changes the value of `setting` in the file at `path`, or adds a line for it.
    pub fn save(path: &Path, setting: Setting) -> Result<(), SettingsError> {
        let mut text = read_text(path)?;
        for (key, value) in toml_edit::ser::to_document(&setting)?.iter() {
            set_value(&mut text, key, value.to_string().trim());
        }
        Ok(disk::write(path, text.as_bytes())?)
    }

    fn apply(&mut self, statement: &Statement, section: Section) -> Result<(), LineError> {
        let Some((key, value)) = statement.entry() else { return Ok(()) };
        if statement.is_header() {
            return if key == KEYS_SECTION { Ok(()) } else { Err(LineError::UnknownSection(key.into())) };
        }
        if section == Section::Keys {
            return self.add_key(statement.line, key, value);
        }
        // TOML can also spell the section as `keys.undo = ...` or `keys = { undo = ... }`.
        if let Some(keys) = value.as_table_like().filter(|_| key == KEYS_SECTION) {
            for (command, value) in keys.iter() {
                if let Err(error) = self.add_key(statement.line, command, value) {
                    self.skip(statement.line, &error.to_string());
                }
            }
        } else {
            self.settings.set(check_range(parse_setting(key, value)?)?);
        }
        Ok(())
    }

    fn add_key(&mut self, number: usize, command: &str, value: &Item) -> Result<(), LineError> {
        match value.as_value().ok_or(LineError::UnquotedShortcut).and_then(parse_chords) {
            Ok(chords) => self.keys.push(KeyLine { number, command: command.into(), chords }),
            // Some names are both a command's and a setting's, so the value decides which was meant.
            Err(_) if parse_setting(command, value).is_ok() => {
                return Err(LineError::SettingBelowKeys(command.into()));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Settings,
    Keys,
}

/// Returns each statement with the section that it is in. An unknown section counts as settings.
fn with_sections<'a>(statements: &'a [Statement<'a>]) -> impl Iterator<Item = (&'a Statement<'a>, Section)> {
    statements.iter().scan(Section::Settings, |section, statement| {
        if let Some((name, _)) = statement.entry().filter(|_| statement.is_header()) {
            *section = if name == KEYS_SECTION { Section::Keys } else { Section::Settings };
        }
        Some((statement, *section))
    })
}

fn parse_setting(key: &str, value: &Item) -> Result<Setting, LineError> {
    if !toml_edit::ser::to_document(&Settings::default()).is_ok_and(|all| all.contains_key(key)) {
        return Err(LineError::UnknownSetting(key.into()));
    }
    let mut document = DocumentMut::new();
    document.insert(key, value.clone());
    toml_edit::de::from_document(document).map_err(LineError::BadValue)
}

fn check_range(setting: Setting) -> Result<Setting, LineError> {
    let (value, range) = match setting {
        Setting::PressureCurve(value) => (value, PRESSURE_CURVES),
        Setting::Scale(Scale::Fixed(value)) => (value, SCALES),
        Setting::Smoothing(value) => (value, 0.0..=1.0),
        _ => return Ok(setting),
    };
    if range.contains(&value) { Ok(setting) } else { Err(LineError::OutOfRange(value, range)) }
}

/// Returns the chords in a value, which is one shortcut, a list of them, or "" for none.
fn parse_chords(value: &Value) -> Result<Vec<Chord>, LineError> {
    if let Some(list) = value.as_array() {
        return Ok(list.iter().map(parse_chords).collect::<Result<Vec<_>, _>>()?.concat());
    }
    match value.as_str().ok_or(LineError::UnquotedShortcut)? {
        "" => Ok(Vec::new()),
        text => match text.parse::<Chord>() {
            Ok(chord) => Ok(vec![chord]),
            Err(error) => Err(LineError::BadShortcut(error.to_string())),
        },
    }
}

/// Replaces the last value that `text` gives the setting `key`, or adds a line for it.
fn set_value(text: &mut String, key: &str, value: &str) {
    let statements = statements::split(text);
    let settings = with_sections(&statements).filter(|(_, section)| *section == Section::Settings);
    if let Some(range) = settings.filter_map(|(statement, _)| value_range(statement, key)).last() {
        let space = if range.is_empty() && text[..range.start].ends_with('=') { " " } else { "" };
        return text.replace_range(range, &format!("{space}{value}"));
    }
    let offset = insertion_point(&statements);
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let separator = if offset == 0 || text[..offset].ends_with('\n') { "" } else { newline };
    text.insert_str(offset, &format!("{separator}{key} = {value}{newline}"));
}

/// Returns where the value is in the whole text if `statement` sets `key`, even with a syntax error.
fn value_range(statement: &Statement, key: &str) -> Option<Range<usize>> {
    let range = if let Some((name, value)) = statement.entry() {
        value.as_value().filter(|_| name == key)?.span()?
    } else {
        let (_, rest) = statement.text.split_once('=').filter(|(name, _)| name.trim() == key)?;
        let value = rest.split(" #").next()?.trim_end();
        let end = statement.text.len() - rest.len() + value.len();
        end - value.trim_start().len()..end
    };
    Some(statement.range.start + range.start..statement.range.start + range.end)
}

/// Returns the offset for a new setting, which goes above the first header and that header's comments.
fn insertion_point(statements: &[Statement]) -> usize {
    let Some(header) = statements.iter().position(Statement::is_header) else {
        return statements.last().map_or(0, |last| last.range.end);
    };
    let above = statements[..header].iter().rev().skip_while(|statement| statement.is_comment());
    let mut filled = above.filter(|statement| !statement.text.trim().is_empty());
    filled.next().map_or(0, |statement| statement.range.end)
}

/// Returns the file's text, which is UTF-8 unless a byte order mark says otherwise.
fn read_text(path: &Path) -> Result<String, SettingsError> {
    let file = match std::fs::File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(String::new()),
        file => file?,
    };
    if file.metadata()?.len() > MAX_FILE_BYTES {
        return Err(SettingsError::TooLarge);
    }
    let mut text = String::new();
    let mut decoder =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(file);
    decoder.read_to_string(&mut text)?;
    Ok(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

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

    fn load(text: &str) -> SettingsFile {
        SettingsFile::load(file_holding(text.as_bytes()).path())
    }

    fn saved(text: &str, setting: Setting) -> String {
        let file = file_holding(text.as_bytes());
        SettingsFile::save(file.path(), setting).unwrap();
        std::fs::read_to_string(&file).unwrap()
    }

    #[test]
    fn the_scale_is_a_number_or_the_systems() {
        for (value, scale) in
            [("2", Scale::Fixed(2.0)), ("1.25", Scale::Fixed(1.25)), ("'system'", Scale::System)]
        {
            assert_eq!(load(&format!("scale = {value}")).settings.scale, scale);
            assert_eq!(load(&saved("scale = 3", Setting::Scale(scale))).settings.scale, scale);
        }
        for (value, cause) in [("150", "from 0.5 to 4"), ("nan", "from 0.5 to 4"), ("'150%'", "such as 1.5")]
        {
            let problems = load(&format!("scale = {value}")).problems;
            assert!(problems[0].contains(cause), "{problems:?}");
        }
    }

    #[test]
    fn a_list_may_span_lines() {
        let file = load(include_str!("../../tests/fixtures/settings-multiline.toml"));
        let chords = vec!["Ctrl+Y".parse().unwrap(), "F4".parse().unwrap()];
        assert_eq!(file.keys, [KeyLine { number: 3, command: "redo".into(), chords }]);
        assert_eq!((file.settings.theme, file.problems), (Theme::Dark, vec![]));
    }

    #[test]
    fn a_setting_below_the_keys_header_is_told_where_it_belongs() {
        let file = load(include_str!("../../tests/fixtures/settings-below-keys.toml"));
        assert_eq!((file.keys.len(), file.problems.len()), (1, 1));
        assert!(file.problems[0].contains("line 3 "));
        assert!(file.problems[0].ends_with("\"theme\" is a setting, so it belongs above [keys]"));
    }

    #[test]
    fn other_spellings_of_toml_are_understood() {
        let file = load("'theme' = \"\"\"\ndark\"\"\"\nkeys.undo = 'F2'\n");
        assert_eq!((file.settings.theme, file.keys.len(), file.problems), (Theme::Dark, 1, vec![]));
        assert_eq!(load("keys = { undo = 'F2', redo = ['F3'] }").keys.len(), 2);
    }

    #[test]
    fn a_broken_list_is_reported_once_and_spares_what_follows() {
        for (list, line) in [("[\n  'F2',\n  F3,\n]", 4), ("['F2',", 2), ("\"\"\"F2", 2)] {
            let file = load(&format!("[keys]\nundo = {list}\nredo = [\n  'F4',\n]\n"));
            assert_eq!((file.keys.len(), file.problems.len()), (1, 1), "{:?}", file.problems);
            assert!(file.problems[0].contains(&format!("line {line} ")), "{:?}", file.problems);
        }
    }

    #[test]
    fn saving_keeps_the_layout_and_works_around_bad_lines() {
        for (before, after) in [
            ("", "theme = \"dark\"\n"),
            ("oops\r\n  theme='light'#a\r\n", "oops\r\n  theme=\"dark\"#a\r\n"),
            ("theme = light # a\n", "theme = \"dark\" # a\n"),
            ("theme =\n", "theme = \"dark\"\n"),
            ("minimap = true", "minimap = true\ntheme = \"dark\"\n"),
            ("a = [\n[1],\n]\n\n# b\n[keys]\n", "a = [\n[1],\n]\ntheme = \"dark\"\n\n# b\n[keys]\n"),
            ("[keys]\ntheme = 'F2'\n", "theme = \"dark\"\n[keys]\ntheme = 'F2'\n"),
        ] {
            assert_eq!(saved(before, Setting::Theme(Theme::Dark)), after);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn a_saved_setting_loads_again_and_disturbs_nothing_else(
            lines in prop::collection::vec(
                prop::sample::select(vec![
                    "", "# é", "[keys]", "[other]", "[keys", "theme = 'light'", "theme = light", "wheel = 'zoom'",
                    "undo = [\n'F2',\n]", "redo = [", "smoothing = 0.25", "= é",
                ]),
                0..10,
            )
        ) {
            let text = lines.join("\n");
            let before = load(&text);
            let after = load(&saved(&text, Setting::Theme(Theme::Dark)));
            prop_assert_eq!(after.settings, Settings { theme: Theme::Dark, ..before.settings });
            prop_assert_eq!(after.keys.len(), before.keys.len());
            prop_assert!(after.problems.len() <= before.problems.len());
        }
    }
}
