//! Finds the folders in which the user's boards, settings and models are kept.

use anyhow::{Context, Result};

use crate::library::Folders;

pub fn user_folders() -> Result<Folders> {
    Folders::of_user().context("there is no home folder to keep boards in")
}
