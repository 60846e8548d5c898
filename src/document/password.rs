//! The password of a PDF, on its way from the dialog to the reader.

use std::fmt;

/// It cannot be serialized or printed, so it cannot end up in a file or a log.
#[derive(Clone, PartialEq)]
pub struct Password(String);

impl Password {
    pub fn new(typed: &str) -> Self {
        Self(typed.into())
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Password(…)")
    }
}
