//! The fields that hold styled text in files: `text`, which is plain, and `rich_text` if it has styles.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{CharStyle, ParagraphStyle, RichText};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Record<'a> {
    text: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rich_text: Vec<ParagraphRecord<'a>>,
}

#[derive(Serialize, Deserialize)]
struct ParagraphRecord<'a> {
    #[serde(flatten)]
    style: ParagraphStyle,
    #[serde(default)]
    runs: Vec<RunRecord<'a>>,
}

#[derive(Serialize, Deserialize)]
struct RunRecord<'a> {
    text: Cow<'a, str>,
    #[serde(flatten)]
    style: CharStyle,
}

impl Serialize for RichText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = Record { text: Some(self.as_str().into()), rich_text: Vec::new() };
        if !self.is_plain() {
            for paragraph in self.paragraphs() {
                let runs = self.runs(paragraph.range);
                let runs =
                    runs.map(|(range, style)| RunRecord { text: self[range].into(), style: style.clone() });
                record
                    .rich_text
                    .push(ParagraphRecord { style: paragraph.style.clone(), runs: runs.collect() });
            }
        }
        record.serialize(serializer)
    }
}

/// A script or an older Inkfield may have edited only `text`, so that decides if the two fields differ.
impl<'de> Deserialize<'de> for RichText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Record { text, rich_text } = Record::deserialize(deserializer)?;
        if rich_text.is_empty() {
            return Ok(text.unwrap_or_default().into_owned().into());
        }
        let mut rich = Self::default();
        for (index, paragraph) in rich_text.into_iter().enumerate() {
            if index > 0 {
                rich.push("\n", CharStyle::PLAIN);
            }
            rich.set_last_paragraph_style(paragraph.style);
            for run in paragraph.runs {
                rich.push(&run.text, &run.style);
            }
        }
        if let Some(text) = text.filter(|text| text != rich.as_str()) {
            rich.set_text(&text);
        }
        Ok(rich)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn styles_stay_on_their_words_when_only_the_plain_text_is_edited() {
        let runs = |word: &str| json!([{"runs": [{"text": word}, {"text": " bold", "bold": true}]}]);
        let edited = json!({"text": "Another bold", "rich_text": runs("One")});
        let read: RichText = serde_json::from_value(edited).unwrap();
        assert_eq!(json!(read), json!({"text": "Another bold", "rich_text": runs("Another")}));
    }
}
