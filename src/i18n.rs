//! The words that the user reads, which live in the Fluent catalogue `assets/locales/en.ftl`.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};

const CATALOGUE: &str = include_str!("../assets/locales/en.ftl");

static BUNDLE: LazyLock<FluentBundle<FluentResource>> = LazyLock::new(|| {
    let english = "en".parse::<unic_langid::LanguageIdentifier>().unwrap_or_default();
    let mut bundle = FluentBundle::new_concurrent(vec![english]);
    // Some messages become names of layers and files, which must hold no invisible marks.
    bundle.set_use_isolating(false);
    bundle.add_resource_overriding(
        FluentResource::try_new(CATALOGUE.into()).unwrap_or_else(|(partial, _)| partial),
    );
    bundle
});

/// Returns a message of the catalogue, as in `tr!("page-number", number = 3)`.
macro_rules! tr {
    ($id:expr) => {
        $crate::i18n::message($id, None)
    };
    ($id:expr, $($name:ident = $value:expr),+ $(,)?) => {{
        let mut arguments = fluent_bundle::FluentArgs::new();
        $(arguments.set(stringify!($name), $value);)+
        $crate::i18n::message($id, Some(&arguments))
    }};
}
pub(crate) use tr;

/// Formats the message `id`. A missing message or argument is a bug, which fails any test that meets it.
pub fn message(id: &str, arguments: Option<&FluentArgs>) -> String {
    let pattern = BUNDLE.get_message(id).and_then(|message| message.value());
    debug_assert!(pattern.is_some(), "the catalogue has no message {id}");
    let Some(pattern) = pattern else { return id.into() };
    let mut errors = Vec::new();
    let text = BUNDLE.format_pattern(pattern, arguments, &mut errors);
    debug_assert!(errors.is_empty(), "{id}: {errors:?}");
    text.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_catalogue_has_no_syntax_errors_or_duplicates() {
        let resource = FluentResource::try_new(CATALOGUE.into()).unwrap();
        FluentBundle::new_concurrent(Vec::new()).add_resource(resource).unwrap();
    }

    #[test]
    fn an_argument_stays_plain_text() {
        assert_eq!(tr!("window-title", name = "{ $name } א"), "{ $name } א – Inkfield");
    }
}
