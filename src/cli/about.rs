//! Generates the manual page and shell completions from the arguments, so that they stay up to date.

use anyhow::Result;
use clap::CommandFactory;
use clap_mangen::Man;

use super::arguments::Arguments;
use super::print;

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "inkfield", &mut script);
    print(String::from_utf8(script)?)
}

/// Prints the manual as one page, with a section for each command.
pub fn manual() -> Result<()> {
    let mut command = Arguments::command().disable_help_subcommand(true);
    let mut page = Vec::new();
    command.build();
    let whole = Man::new(command.clone());
    for section in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_options_section,
    ] {
        section(&whole, &mut page)?;
    }
    let mut text = String::from_utf8(page)?;
    for subcommand in command.get_subcommands() {
        let part = Man::new(subcommand.clone());
        let mut body = Vec::new();
        for section in
            [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section]
        {
            section(&part, &mut body)?;
        }
        text += &format!(".SH {}\n", subcommand.get_name().to_uppercase());
        text.extend(
            String::from_utf8(body)?
                .lines()
                .map(|line| format!("{}\n", if line.starts_with(".SH") { ".PP" } else { line })),
        );
    }
    print(format_args!(
        "{text}.SH NOTES\n{}\nThe full manual is in /usr/share/doc/inkfield.",
        command.get_after_help().unwrap_or_default()
    ))
}
