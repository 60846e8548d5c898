//! The words that the user reads, which live in the Fluent catalogues of `assets/locales/`.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use serde::{Deserialize, Serialize};
use unic_langid::LanguageIdentifier;

/// Declares `Language`, from each one's variant, tag and own name.
macro_rules! languages {
    ($($(#[$attribute:meta])? $variant:ident = $tag:literal, $name:literal;)+) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Language {
            $($(#[$attribute])? #[serde(rename = $tag)] $variant,)+
        }

        impl Language {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn tag(self) -> &'static str {
                [$($tag),+][self as usize]
            }

            /// Returns the language's name for itself.
            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            fn catalogue(self) -> &'static str {
                [$(include_str!(concat!("../assets/locales/", $tag, ".ftl"))),+][self as usize]
            }
        }
    };
}

languages! {
    #[default]
    English = "en", "English";
    German = "de", "Deutsch";
    Spanish = "es", "Español";
    French = "fr", "Français";
    Portuguese = "pt", "Português";
    Russian = "ru", "Русский";
    Japanese = "ja", "日本語";
    Chinese = "zh", "简体中文";
}

impl Language {
    /// Returns the first language that there is a catalogue for among `locales`, such as `de-AT`, or else English.
    pub fn preferred(locales: impl IntoIterator<Item = String>) -> Self {
        let supported = |locale: String| {
            let wanted = locale.parse::<LanguageIdentifier>().ok()?.language;
            Self::ALL.iter().copied().find(|language| wanted == language.tag())
        };
        locales.into_iter().find_map(supported).unwrap_or_default()
    }

    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        static BUNDLES: [OnceLock<FluentBundle<FluentResource>>; Language::ALL.len()] =
            [const { OnceLock::new() }; _];
        BUNDLES[self as usize].get_or_init(|| {
            let mut bundle = FluentBundle::new_concurrent(vec![self.tag().parse().unwrap_or_default()]);
            // Some messages become names of layers and files, which must hold no invisible marks.
            bundle.set_use_isolating(false);
            bundle.add_resource_overriding(
                FluentResource::try_new(self.catalogue().into()).unwrap_or_else(|(partial, _)| partial),
            );
            bundle
        })
    }
}

/// The language is the whole program's.
#[cfg(not(test))]
mod current {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::Language;

    static INDEX: AtomicUsize = AtomicUsize::new(0);

    pub fn language() -> Language {
        Language::ALL[INDEX.load(Ordering::Relaxed)]
    }

    pub fn set_language(language: Language) {
        INDEX.store(language as usize, Ordering::Relaxed);
    }
}

/// Tests run side by side, so each has a language of its own.
#[cfg(test)]
mod current {
    use super::Language;

    thread_local!(static LANGUAGE: std::cell::Cell<Language> = Default::default());

    pub fn language() -> Language {
        LANGUAGE.get()
    }

    pub fn set_language(language: Language) {
        LANGUAGE.set(language);
    }
}

pub use current::{language, set_language};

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

/// Formats the message `id`, in English if it has not been translated. A missing message or argument is a bug, which
/// fails any test that meets it.
pub fn message(id: &str, arguments: Option<&FluentArgs>) -> String {
    let in_language =
        |language: Language| Some((language.bundle(), language.bundle().get_message(id)?.value()?));
    let found = in_language(language()).or_else(|| in_language(Language::English));
    debug_assert!(found.is_some(), "the catalogue has no message {id}");
    let Some((bundle, pattern)) = found else { return id.into() };
    let mut errors = Vec::new();
    let text = bundle.format_pattern(pattern, arguments, &mut errors);
    debug_assert!(errors.is_empty(), "{id}: {errors:?}");
    text.into_owned()
}

/// Returns whether `text` begins with the message `id` in any language, as a name that an earlier launch gave may.
pub fn starts_with_message(text: &str, id: &str) -> bool {
    Language::ALL.iter().any(|language| {
        let mut lines = language.catalogue().lines();
        lines
            .find_map(|line| line.strip_prefix(id)?.strip_prefix(" = "))
            .is_some_and(|message| text.starts_with(message))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_catalogue_has_syntax_errors_or_duplicates() {
        for language in Language::ALL {
            let resource = FluentResource::try_new(language.catalogue().into()).unwrap();
            FluentBundle::new_concurrent(Vec::new()).add_resource(resource).unwrap();
        }
    }

    #[test]
    fn the_first_supported_locale_is_chosen_whatever_its_region() {
        let preferred = |locales: &str| Language::preferred(locales.split(' ').map(String::from));
        assert_eq!(
            ["nl-NL de-AT en", "zh-Hans-CN", "pt_BR", "C", ""].map(preferred).map(Language::tag),
            ["de", "zh", "pt", "en", "en"]
        );
    }

    #[test]
    fn a_default_name_is_known_in_every_language() {
        assert_eq!(
            ["Untitled 2", "Unbenannt 2", "Algebra"].map(|name| starts_with_message(name, "name-untitled")),
            [true, true, false]
        );
    }

    #[test]
    fn an_argument_stays_plain_text() {
        assert_eq!(tr!("window-title", name = "{ $name } א"), "{ $name } א – Inkfield");
    }
}
