//! Translates SDL's keys and modifiers, so that shortcuts work in any keyboard layout.

use sdl2::keyboard::{Keycode, Mod, Scancode};

use crate::input::{Chord, Key, KeyPress, Modifiers};

pub fn modifiers(held: Mod) -> Modifiers {
    let command =
        if cfg!(target_os = "macos") { Mod::LGUIMOD | Mod::RGUIMOD } else { Mod::LCTRLMOD | Mod::RCTRLMOD };
    Modifiers {
        ctrl: held.intersects(command),
        shift: held.intersects(Mod::LSHIFTMOD | Mod::RSHIFTMOD),
        alt: held.intersects(Mod::LALTMOD | Mod::RALTMOD),
    }
}

/// Describes a press. `typed` is the character that the key types with Shift and AltGr as they are held.
pub fn press(
    keycode: Option<Keycode>,
    scancode: Option<Scancode>,
    held: Mod,
    typed: Option<char>,
    repeat: bool,
) -> Option<KeyPress> {
    let chord = Chord { key: key(keycode, scancode)?, modifiers: modifiers(held) };
    // SDL reports AltGr as the right Alt.
    let unused = modifiers(held - (Mod::LSHIFTMOD | Mod::RSHIFTMOD | Mod::RALTMOD));
    let as_typed = typed
        .filter(|&typed| typed.is_ascii_punctuation() && Key::Char(typed) != chord.key)
        .map(|typed| Chord { key: Key::Char(typed), modifiers: unused });
    let is_letter = matches!(chord.key, Key::Char(character) if character.is_ascii_alphabetic());
    let by_position =
        scancode.and_then(us_character).filter(|_| !is_letter).filter(char::is_ascii_punctuation);
    Some(KeyPress {
        chord,
        as_typed,
        by_position: by_position.map(|us| Chord { key: Key::Char(us), ..chord }),
        repeat,
    })
}

/// Returns the key's own character if that is Latin, and otherwise the character at its position on a US
/// keyboard. The number row always gives its digits.
pub fn key(keycode: Option<Keycode>, scancode: Option<Scancode>) -> Option<Key> {
    let by_position = scancode.and_then(us_character);
    let latin =
        keycode.and_then(|keycode| char::from_u32(keycode.into_i32() as u32)).filter(char::is_ascii_graphic);
    let character = by_position.filter(char::is_ascii_digit).or(latin);
    character.map(Key::Char).or_else(|| keycode.and_then(named)).or(by_position.map(Key::Char))
}

fn us_character(scancode: Scancode) -> Option<char> {
    // These are in the order of the USB key codes, with spaces for keys that type nothing.
    const KEYS: &[u8] = b"    abcdefghijklmnopqrstuvwxyz1234567890     -=[]\\ ;'`,./";
    KEYS.get(scancode as usize).map(|&byte| char::from(byte)).filter(char::is_ascii_graphic)
}

fn named(keycode: Keycode) -> Option<Key> {
    let function = keycode.into_i32() - Keycode::F1.into_i32() + 1;
    Some(match keycode {
        Keycode::SPACE => Key::Space,
        Keycode::RETURN | Keycode::KP_ENTER => Key::Enter,
        Keycode::ESCAPE => Key::Escape,
        Keycode::TAB => Key::Tab,
        Keycode::BACKSPACE => Key::Backspace,
        Keycode::DELETE => Key::Delete,
        Keycode::LEFT => Key::Left,
        Keycode::RIGHT => Key::Right,
        Keycode::UP => Key::Up,
        Keycode::DOWN => Key::Down,
        Keycode::HOME => Key::Home,
        Keycode::END => Key::End,
        Keycode::PAGEUP => Key::PageUp,
        Keycode::PAGEDOWN => Key::PageDown,
        Keycode::KP_PLUS => Key::Char('+'),
        Keycode::KP_MINUS => Key::Char('-'),
        Keycode::KP_0 => Key::Char('0'),
        _ if (1..=12).contains(&function) => Key::Function(function as u8),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn punctuation_is_found_as_it_is_typed_or_else_where_a_us_keyboard_has_it() {
        let keymap = crate::commands::Keymap::new(&mut Default::default());
        let (ctrl, shift) =
            (if cfg!(target_os = "macos") { Mod::LGUIMOD } else { Mod::LCTRLMOD }, Mod::LSHIFTMOD);
        for (layout, unshifted, scancode, held, typed, command) in [
            ("German", 'ß', Scancode::Minus, shift, '?', "help"),
            ("German", '9', Scancode::Num9, ctrl | Mod::RALTMOD, ']', "forward"),
            ("German", '9', Scancode::Num9, Mod::RALTMOD, ']', "next_item"),
            ("German", '+', Scancode::RightBracket, ctrl, '+', "zoom_in"),
            ("German", '+', Scancode::RightBracket, ctrl | shift, '*', "to_front"),
            ("German", '2', Scancode::Num2, shift, '"', "fit_selection"),
            ("French", '-', Scancode::Num6, ctrl, '-', "zoom_out"),
            ("French", '-', Scancode::Num6, Mod::NOMOD, '-', "preset_6"),
            ("French", ',', Scancode::M, shift, '?', "help"),
            ("Russian", '7', Scancode::Num7, shift, '?', "help"),
            ("Russian", 'ъ', Scancode::RightBracket, ctrl, 'ъ', "forward"),
            ("US", ']', Scancode::RightBracket, ctrl | shift, '}', "to_front"),
        ] {
            let press =
                press(Keycode::from_i32(unshifted as i32), Some(scancode), held, Some(typed), false).unwrap();
            assert_eq!(keymap.command(keymap.chord_for(press)).unwrap().name, command, "{layout} {typed}");
        }
    }

    #[test]
    fn shortcuts_follow_latin_layouts_and_fall_back_to_the_key_position() {
        let pressed = |keycode: char, scancode| key(Keycode::from_i32(keycode as i32), Some(scancode));
        assert_eq!(pressed('z', Scancode::Y), Some(Key::Char('z')));
        assert_eq!(pressed('я', Scancode::Z), Some(Key::Char('z')));
        assert_eq!(pressed('ъ', Scancode::RightBracket), Some(Key::Char(']')));
        assert_eq!(pressed('&', Scancode::Num1), Some(Key::Char('1')));
        assert_eq!(key(Some(Keycode::F11), Some(Scancode::F11)), Some(Key::Function(11)));
        assert_eq!(key(Some(Keycode::LSHIFT), Some(Scancode::LShift)), None);
    }
}
