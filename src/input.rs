//! Platform-independent input events. Positions are in logical pixels from the window's top left.

use std::fmt;
use std::str::FromStr;

use glam::DVec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Pointer(Pointer),
    Touch {
        finger: u64,
        phase: TouchPhase,
        position: DVec2,
    },
    /// A wheel or trackpad scroll. `notches` is positive to the right and down. A trackpad sends fractions
    /// and sets `smooth`.
    Scroll {
        position: DVec2,
        notches: DVec2,
        smooth: bool,
        modifiers: Modifiers,
    },
    /// The change in a trackpad pinch since its last event.
    Pinch {
        position: DVec2,
        factor: f64,
        drift: DVec2,
    },
    KeyDown {
        chord: Chord,
        repeat: bool,
    },
    KeyUp(Key),
    Text(String),
    /// The text that an input method is composing, which is shown but not yet committed.
    Preedit(String),
    /// The pen entered or left the tablet's proximity.
    PenNear(bool),
    /// A device of this kind was unplugged.
    Unplugged(Device),
    PointerLeft,
    FocusLost,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pointer {
    pub phase: Phase,
    pub device: Device,
    pub position: DVec2,
    /// The pressure from 0 to 1, if the device reports it.
    #[serde(skip_serializing_if = "is_default")]
    pub pressure: Option<f64>,
    /// The tilt along x and y, in degrees from upright.
    #[serde(skip_serializing_if = "is_default")]
    pub tilt: DVec2,
    #[serde(skip_serializing_if = "is_default")]
    pub modifiers: Modifiers,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Down(Button),
    #[default]
    Move,
    Up(Button),
}

/// A mouse button. On a pen, these are the tip and the first and second barrel buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Device {
    #[default]
    Mouse,
    Pen,
    EraserEnd,
    Finger,
}

impl Device {
    pub fn is_pen(self) -> bool {
        matches!(self, Self::Pen | Self::EraserEnd)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TouchPhase {
    Down,
    Move,
    Up,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Modifiers {
    /// Whether Ctrl is held, or Cmd on macOS.
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    /// The unshifted Latin character on the key, whatever the layout types.
    Char(char),
    Function(u8),
    Space,
    Enter,
    Escape,
    Tab,
    Backspace,
    Delete,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
}

const CTRL_NAME: &str = if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" };

const KEY_NAMES: [(Key, &str); 14] = [
    (Key::Space, "Space"),
    (Key::Enter, "Enter"),
    (Key::Escape, "Escape"),
    (Key::Tab, "Tab"),
    (Key::Backspace, "Backspace"),
    (Key::Delete, "Delete"),
    (Key::Left, "Left"),
    (Key::Right, "Right"),
    (Key::Up, "Up"),
    (Key::Down, "Down"),
    (Key::Home, "Home"),
    (Key::End, "End"),
    (Key::PageUp, "PageUp"),
    (Key::PageDown, "PageDown"),
];

/// A key with its modifiers, written as in `Ctrl+Shift+Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Chord {
    pub key: Key,
    pub modifiers: Modifiers,
}

/// The way in which a key moves through a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Next,
    Previous,
}

impl Step {
    /// Returns the index beside `current` among `count`, going round at the ends. With no current one, it is an end.
    pub fn index_after(self, current: Option<usize>, count: usize) -> Option<usize> {
        match self {
            Self::Next => current.map_or(0, |index| index + 1),
            Self::Previous => (current.unwrap_or(0) + count).checked_sub(1)?,
        }
        .checked_rem(count)
    }
}

/// A press of a key, with the chords that it may stand for in the user's keyboard layout.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeyPress {
    pub chord: Chord,
    /// The punctuation that it types, without the Shift or AltGr that typing it took.
    pub as_typed: Option<Chord>,
    /// The punctuation that a US keyboard has in its place.
    pub by_position: Option<Chord>,
    pub repeat: bool,
}

impl FromStr for Chord {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut rest = text.trim();
        let mut modifiers = Modifiers::default();
        while let Some((word, after)) = rest.split_once('+').filter(|(word, _)| !word.is_empty()) {
            match word.trim().to_lowercase().as_str() {
                "ctrl" | "control" | "cmd" => modifiers.ctrl = true,
                "shift" => modifiers.shift = true,
                "alt" => modifiers.alt = true,
                _ => return Err(format!("\"{word}\" is not Ctrl, Shift or Alt")),
            }
            rest = after.trim();
        }
        let named = KEY_NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(rest)).map(|(key, _)| *key);
        let function = || {
            rest.strip_prefix(['F', 'f'])?.parse().ok().filter(|n| (1..=12).contains(n)).map(Key::Function)
        };
        let character =
            || rest.parse().ok().filter(char::is_ascii_graphic).map(|c| Key::Char(c.to_ascii_lowercase()));
        let key =
            named.or_else(function).or_else(character).ok_or_else(|| format!("\"{rest}\" is not a key"))?;
        Ok(Self { key, modifiers })
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Modifiers { ctrl, shift, alt } = self.modifiers;
        for (_, name) in
            [(ctrl, CTRL_NAME), (alt, "Alt+"), (shift, "Shift+")].into_iter().filter(|(held, _)| *held)
        {
            out.write_str(name)?;
        }
        match self.key {
            Key::Char(character) => write!(out, "{}", character.to_ascii_uppercase()),
            Key::Function(number) => write!(out, "F{number}"),
            key => {
                out.write_str(KEY_NAMES.iter().find(|(known, _)| *known == key).map_or("", |(_, name)| name))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_parse_leniently_and_print_canonically() {
        for (text, printed) in
            [("shift + ctrl + z", "Ctrl+Shift+Z"), ("Cmd++", "Ctrl++"), ("f", "F"), ("alt+f11", "Alt+F11")]
        {
            assert_eq!(text.parse::<Chord>().unwrap().to_string(), printed.replace("Ctrl+", CTRL_NAME));
        }
        for text in ["", "Ctrl+", "Hyper+A", "F13", "Ctrl+AB"] {
            assert!(text.parse::<Chord>().is_err(), "{text}");
        }
    }
}
