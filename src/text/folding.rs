//! Removes the differences between texts that a search ignores.

use unicode_normalization::UnicodeNormalization;

/// Removes case and accents.
pub fn fold(text: &str) -> String {
    let unaccented: String = text.nfkd().filter(|&character| !is_accent(character)).collect();
    let lower_case = unaccented.to_uppercase().to_lowercase();
    // Unicode does not split these letters into a plain one and a mark.
    let plain = lower_case.chars().map(|letter| match letter {
        'ς' => 'σ',
        'ø' => 'o',
        'ł' => 'l',
        'đ' => 'd',
        letter if letter.is_control() => ' ',
        letter => letter,
    });
    plain.nfc().collect()
}

/// Returns whether a combining mark is one that people leave out when they type. Others make a different
/// word, as the voicing marks of Japanese and the vowel signs of Indian scripts do.
fn is_accent(mark: char) -> bool {
    matches!(
        mark,
        // These are the marks of Latin, Greek and Cyrillic letters.
        '\u{0300}'..='\u{036f}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}' | '\u{20d0}'..='\u{20ff}'
        // These are the vowel points of Hebrew and Arabic.
        | '\u{0591}'..='\u{05bd}' | '\u{05bf}' | '\u{05c1}' | '\u{05c2}' | '\u{064b}'..='\u{065f}' | '\u{0670}'
        // These choose between forms of one character.
        | '\u{fe00}'..='\u{fe0f}'
    )
}
