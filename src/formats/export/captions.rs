//! Exports captions as WebVTT.

use std::io::{self, Write};

use quick_xml::escape::partial_escape;

use crate::recording::Caption;

/// Writes the captions of a lesson that is played at `speed`.
pub fn write_vtt(out: &mut impl Write, captions: &[Caption], speed: f64) -> io::Result<()> {
    writeln!(out, "WEBVTT")?;
    for Caption { start, end, text } in captions {
        // A blank line would end the cue, and angle brackets would be read as tags or as an arrow.
        let text = partial_escape(text.replace(char::is_control, " "));
        writeln!(out, "\n{} --> {}\n{text}", timestamp(start / speed), timestamp(end / speed))?;
    }
    Ok(())
}

fn timestamp(seconds: f64) -> String {
    let total = (seconds * 1000.0).round() as u64;
    format!(
        "{:02}:{:02}:{:02}.{:03}",
        total / 3_600_000,
        total / 60_000 % 60,
        total / 1000 % 60,
        total % 1000
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_stays_one_cue_of_plain_text() {
        let mut out = Vec::new();
        let caption = Caption { start: 1.0, end: 7322.5, text: "a --> b\n\n<i>&".into() };
        write_vtt(&mut out, &[caption], 2.0).unwrap();
        assert_eq!(out, b"WEBVTT\n\n00:00:00.500 --> 01:01:01.250\na --&gt; b  &lt;i&gt;&amp;\n");
    }
}
