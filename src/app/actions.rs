//! Carries out what the keyboard and the interface ask for.

use std::time::Duration;

use anyhow::Context;

use super::errands::Done;
use super::folders::Memory;
use super::recording::Cue;
use super::showing::Showing;
use super::{App, Request};
use crate::editor::{Command, Order, Panel};
use crate::formats::export::{Export, Options};
use crate::input::Input;
use crate::settings::{Setting, SettingsFile, Theme};
use crate::ui::{Action, Banner, Choice};

/// Twice the screen's density stays sharp when pasted and enlarged.
const COPIED_DENSITY: f64 = 2.0;
const COPIED_SIDE: f64 = 4096.0;
const MAX_WARNINGS_SHOWN: usize = 3;

impl App {
    pub(super) fn act(&mut self, at: Duration, action: Action) {
        match action {
            Action::Order(Order::Command(command)) => self.command(at, command, false),
            Action::Order(Order::Set(setting)) => self.set(at, setting),
            Action::Order(order) => self.cue(at, Cue::Order(order)),
            Action::Chose(choice, path) => self.chose(choice, path, false),
            Action::Regardless(action) => match *action {
                Action::Order(Order::Command(command)) => self.command(at, command, true),
                Action::Chose(choice, path) => self.chose(choice, path, true),
                other => self.act(at, other),
            },
            Action::DismissMessage => self.message = None,
            Action::CancelWork => match (&self.opening, &self.exports.running) {
                (Some(_), _) => self.cancel_opening(),
                (None, running) => running.iter().for_each(|(_, progress)| progress.cancel()),
            },
            Action::Export(wish) => {
                self.exports.wish = wish;
                self.ask_for_file(Choice::Export);
            }
            Action::Playback(control) => {
                if let Some(Showing::Replay(player)) = &mut self.showing {
                    player.control(control)
                }
            }
            Action::Slide(number) => self.go_to_slide(number, Order::Fly),
            Action::Own(_) => {}
        }
        self.make_way_for_modal();
    }

    /// A modal takes the releases that the board is waiting for, so the board must stop waiting.
    pub(super) fn make_way_for_modal(&mut self) {
        if self.ui.is_modal() || self.pace.in_system_dialog {
            self.cue(self.now, Cue::Input(Input::FocusLost));
        }
    }

    /// Logs each line, and shows the first few in a banner.
    pub(super) fn warn(&mut self, lines: &[String]) {
        lines.iter().for_each(|line| log::warn!("{line}"));
        let more =
            lines.len().checked_sub(MAX_WARNINGS_SHOWN + 1).map(|more| format!("and {} more", more + 1));
        let shown: Vec<String> = lines.iter().take(MAX_WARNINGS_SHOWN).cloned().chain(more).collect();
        if !shown.is_empty() {
            self.message = Some(Banner {
                text: shown.join("\n"),
                is_trouble: false,
                buttons: vec![("OK", Action::DismissMessage)],
            });
        }
    }

    pub(super) fn report(&mut self, error: &anyhow::Error) {
        let mut text = format!("{error:#}");
        text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        self.warn(&[text]);
        self.message.iter_mut().for_each(|message| message.is_trouble = true);
    }

    fn command(&mut self, at: Duration, command: Command, regardless: bool) {
        match command {
            Command::File(filing) => self.file(filing, regardless),
            Command::Debug(debugging) => self.debug(debugging),
            Command::Panel(panel) if panel != Panel::ContextMenu => {
                if panel == Panel::Recent {
                    self.recent = Memory::load(&self.folders).recent();
                    self.recent.retain(|path| Some(path.as_path()) != self.document.path());
                }
                if panel == Panel::Find {
                    self.cue(at, Cue::End);
                }
                self.ui.show(panel);
            }
            Command::Copy | Command::Cut => {
                self.requests.extend(self.editor.copy().map(Request::Copy));
                if command == Command::Cut {
                    self.cue(at, Cue::Order(Order::Command(command)));
                }
            }
            Command::Paste => self.requests.push(Request::Paste),
            Command::CopyAsPng => {
                let options = Options {
                    scale: self.editor.space.camera.view().zoom * COPIED_DENSITY,
                    ..Options::default()
                };
                let export = Export { scene: self.editor.subject(), options, ..Export::default() };
                self.errands.run(move || {
                    Ok(export.picture(COPIED_SIDE, &Default::default()).map_or(Done::Quietly, Done::Pictured))
                });
            }
            Command::Present => self.toggle_presenting(),
            Command::Replay => self.toggle_replay(),
            Command::ToggleTheme => {
                self.set(at, Setting::Theme(if self.look().dark { Theme::Light } else { Theme::Dark }))
            }
            Command::Paper(paper) => self.set(at, Setting::Paper(paper)),
            Command::ToggleGridSnap => {
                let snaps = !self.editor.space.settings.snap_to_grid;
                self.set(at, Setting::SnapToGrid(snaps));
                self.ui.say(if snaps { "Snapping to the grid" } else { "Not snapping to the grid" });
            }
            Command::FullScreen => self.requests.push(Request::ToggleFullScreen),
            _ => self.cue(at, Cue::Order(Order::Command(command))),
        }
    }

    fn set(&mut self, at: Duration, setting: Setting) {
        if !self.editor.space.settings.has(setting) && !self.is_unattended {
            let path = self.folders.settings_file();
            self.errands.run(move || {
                SettingsFile::save(&path, setting)
                    .with_context(|| format!("cannot save {}", path.display()))?;
                Ok(Done::Quietly)
            });
        }
        self.cue(at, Cue::Order(Order::Set(setting)));
    }
}
