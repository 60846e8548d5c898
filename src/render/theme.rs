//! The colours of the interface, and of whatever else is drawn over the board.

use crate::model::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub card: Color,
    pub border: Color,
    pub shadow: Color,
    pub text: Color,
    pub muted: Color,
    pub hover: Color,
    pub accent: Color,
    pub on_accent: Color,
    /// The background of whatever is selected.
    pub selected: Color,
    pub error: Color,
    pub error_card: Color,
}

impl Theme {
    pub fn new(dark: bool, high_contrast: bool) -> Self {
        let pick = |in_light, in_dark| Color::rgb(if dark { in_dark } else { in_light });
        let usual = Self {
            card: pick(0xffffff, 0x2a2a30),
            border: pick(0xe2e3e8, 0x404048),
            shadow: Color::BLACK.with_alpha(if dark { 90 } else { 30 }),
            text: pick(0x24252b, 0xececf1),
            muted: pick(0x62656f, 0xaeb0ba),
            hover: pick(0xf0f1f4, 0x393940),
            accent: pick(0x3b5bdb, 0x9db1ff),
            on_accent: pick(0xffffff, 0x15182b),
            selected: pick(0xe4eaff, 0x39405f),
            error: pick(0xb42318, 0xffa8a0),
            error_card: pick(0xfff3f1, 0x442a2a),
        };
        if !high_contrast {
            return usual;
        }
        Self {
            card: pick(0xffffff, 0x000000),
            border: pick(0x000000, 0xffffff),
            text: pick(0x000000, 0xffffff),
            muted: pick(0x1c1c1c, 0xe8e8e8),
            hover: pick(0xdcdcdc, 0x333333),
            accent: pick(0x0a1f8f, 0xffe14d),
            on_accent: pick(0xffffff, 0x000000),
            selected: pick(0xc9d6ff, 0x3a3300),
            error: pick(0x7a0c05, 0xffc4be),
            error_card: pick(0xffffff, 0x000000),
            ..usual
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn luminance(color: Color) -> f64 {
        let linear = |value: u8| ((f64::from(value) / 255.0 + 0.055) / 1.055).powf(2.4);
        0.2126 * linear(color.0[0]) + 0.7152 * linear(color.0[1]) + 0.0722 * linear(color.0[2])
    }

    #[test]
    fn all_text_has_the_contrast_that_wcag_asks_for() {
        for (dark, high_contrast, least) in
            [(false, false, 4.5), (true, false, 4.5), (false, true, 7.0), (true, true, 7.0)]
        {
            let theme = Theme::new(dark, high_contrast);
            let on_cards =
                [theme.card, theme.hover, theme.selected, theme.error_card].into_iter().flat_map(|card| {
                    [theme.text, theme.muted, theme.accent, theme.error].map(|text| (text, card))
                });
            for (text, card) in on_cards.chain([(theme.on_accent, theme.accent)]) {
                let [a, b] = [text, card].map(|color| luminance(color) + 0.05);
                assert!((a / b).max(b / a) >= least, "{text} on {card}");
            }
        }
    }
}
