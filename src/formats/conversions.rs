//! Converts other programs' names, line breaks and numbers to a board's own, and back.

/// Returns the value that `table` gives for `name`.
pub fn value_of<Name: PartialEq, T: Copy>(table: &[(Name, T)], name: Name) -> Option<T> {
    table.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
}

/// Returns the first name that `table` gives for `value`.
pub fn name_of<Name: Copy, T: PartialEq>(table: &[(Name, T)], value: T) -> Option<Name> {
    table.iter().find(|(_, known)| *known == value).map(|(name, _)| *name)
}

/// Returns `text` with every kind of line break as a line feed.
pub fn normalize_line_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Parses a number that has a decimal point or a decimal comma.
pub fn parse_decimal(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}
