//! Does what the user asks of recordings. One is made or played at a time, whichever tab shows.

use std::sync::Arc;
use std::time::Duration;

use super::microphone::Microphone;
use super::open_recording::OpenRecording;
use super::playback::Start;
use super::transcriber::Transcriber;
use crate::app::tab::Tab;
use crate::app::tabs::Tabs;
use crate::app::window::Window;
use crate::app::{AudioEvent, Request, presentation, recording};
use crate::audio::{Input, Output};
use crate::commands::{self, Command};
use crate::i18n::tr;
use crate::input::{self, Chord};
use crate::lesson::Recorder;
use crate::model::{Id, Item};
use crate::recognition::Model;
use crate::recording::{Details, clock_time};
use crate::store::RecordingEdit;
use crate::ui::{Banner, LessonAction, LessonModel, Modal, RecorderModel, Task};

pub struct LessonController {
    microphone: Microphone,
    was_choosing_microphone: bool,
    open: Option<OpenRecording>,
    transcriber: Transcriber,
}

impl LessonController {
    pub fn new(microphone: Option<String>) -> Self {
        Self {
            microphone: Microphone::new(microphone),
            was_choosing_microphone: false,
            open: None,
            transcriber: Transcriber::default(),
        }
    }

    pub fn microphone(&self) -> Option<&Input> {
        self.microphone.input()
    }

    pub fn speaker(&self) -> Option<&Output> {
        self.open.as_ref()?.playback.speaker.as_ref()
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.microphone.deadline()
    }

    pub fn task(&self) -> Option<Task> {
        self.transcriber.task()
    }

    pub fn cancel_task(&mut self) {
        self.transcriber.cancel();
    }

    pub fn model<'a>(&'a self, tabs: &'a Tabs) -> LessonModel<'a> {
        let player = self.open.as_ref().and_then(|open| open.model(tabs.active()));
        // Only this panel asks, so that no other frame looks at the disk.
        let offers_captions =
            player.as_ref().is_some_and(|player| player.shows_transcript && player.captions.is_empty());
        LessonModel {
            recorder: recorder_in(tabs).map(|recorder| RecorderModel {
                seconds: recorder.seconds(tabs.active().now),
                is_paused: recorder.is_paused(),
            }),
            player,
            microphones: &self.microphone.devices,
            microphone: self.microphone.device.as_deref(),
            level: self.microphone.level(),
            has_speech_model: offers_captions && tabs.profile.folders.models.has(Model::SPEECH),
            is_transcribing: self.transcriber.is_working(),
        }
    }

    /// Returns the banner for a recording that has no sound.
    pub fn banner(&self, tabs: &Tabs) -> Option<Banner> {
        let cause = recorder_in(tabs).and(self.microphone.level())?.err()?;
        Some(Banner {
            name: "microphone",
            text: tr!("banner-no-microphone", cause = cause),
            is_error: true,
            buttons: vec![
                ("button-try-again", LessonAction::ChooseMicrophone(self.microphone.device.clone()).into()),
                ("command-microphone", commands::MICROPHONE.into()),
            ],
        })
    }

    pub fn update(&mut self, tabs: &mut Tabs, window: &mut Window, is_simulating: bool) {
        if let Some(Err(error)) = tabs.recording_mut().map(recording::update) {
            window.show_error(tr!("error-record", cause = error.to_string()));
        }
        let is_choosing = window.ui.shows_microphones();
        if is_choosing && !self.was_choosing_microphone {
            window.requests.push(Request::ListMicrophones);
        }
        self.was_choosing_microphone = is_choosing;
        self.microphone.update(recorder_in(tabs), is_choosing, tabs.active().now);

        if let Some((recording, seconds)) = tabs.active_mut().recording_to_play.take() {
            self.play(recording, Start::Playing(seconds), tabs, window);
        }
        self.open.take_if(|open| !open.playback.update(tabs.active_mut(), window, is_simulating));
        if self.transcriber.update(tabs, window)
            && let Some(open) = &mut self.open
        {
            open.read_captions(tabs.active());
        }
    }

    pub fn handle(&mut self, event: AudioEvent, window: &mut Window) {
        match event {
            AudioEvent::Microphones(names) => self.microphone.devices = names,
            AudioEvent::MicrophoneFailed(cause) => {
                log::warn!("the microphone cannot be used: {cause}");
                self.microphone.fail(cause);
            }
            AudioEvent::SpeakerFailed(cause) => window.ui.toast(tr!("toast-no-speaker", cause = cause)),
        }
    }

    pub fn action_for_key(&self, chord: Chord, command: Option<&Command>) -> Option<LessonAction> {
        self.open.as_ref().and_then(|_| OpenRecording::action_for(chord, command))
    }

    pub fn watch_for_tap(&mut self, tab: &mut Tab, input: &input::Input) {
        if let Some(open) = &mut self.open {
            open.playback.watch_for_tap(tab, input);
        }
    }

    pub fn toggle_recording(&mut self, tabs: &mut Tabs, window: &mut Window) {
        let Some(tab) = tabs.recording_mut() else { return start_recording(tabs.active_mut(), window) };
        if let Err(error) = recording::stop(tab) {
            return window.show_error(tr!("error-record", cause = error.to_string()));
        }
        if let Some(recording) = tab.document.recordings().last() {
            window.ui.toast(tr!(
                "toast-recorded",
                name = &recording.details.name,
                length = clock_time(recording.seconds())
            ));
        }
    }

    /// Plays what was said as `item` was made.
    pub fn listen(&mut self, item: Arc<Item>, tabs: &mut Tabs, window: &mut Window) {
        let recordings = tabs.active().document.recordings().iter();
        let earlier = recordings.filter(|recording| recording.details.started <= item.created);
        match earlier.max_by_key(|recording| recording.details.started).map(|recording| recording.id) {
            // The editor has picked from the present board, which is not the one that shows.
            _ if self.open.is_some() => {}
            Some(recording) => self.play(recording, Start::Item(item), tabs, window),
            None => window.ui.toast(tr!("toast-not-recorded")),
        }
    }

    /// Returns the recording that is being played.
    pub fn open_recording(&self) -> Option<Id> {
        self.open.as_ref().map(|open| open.playback.recording)
    }

    pub fn perform(&mut self, action: LessonAction, tabs: &mut Tabs, window: &mut Window) {
        let tab = tabs.active_mut();
        let details = |id| tab.document.recording(id).map(|recording| recording.details.clone());
        match action {
            LessonAction::Play(id, seconds) => self.play(id, Start::Playing(seconds), tabs, window),
            LessonAction::Close => presentation::end(tab, window),
            LessonAction::Transcribe if let Some(id) = self.open_recording() => {
                self.transcriber.request(id, tabs)
            }
            LessonAction::Rename(id, name) if let Some(details) = details(id) => {
                tab.document.edit_recordings(RecordingEdit::SetDetails(id, Details { name, ..details }));
                window.ui.open(Modal::Recordings);
            }
            LessonAction::AskToDelete(id) if let Some(details) = details(id) => {
                window.ui.open(Modal::Confirm {
                    title: tr!("delete-recording-title", name = details.name),
                    text: tr!("delete-recording-text"),
                    buttons: vec![("recordings-delete", LessonAction::Delete(id).into())],
                })
            }
            LessonAction::Delete(id) => {
                presentation::end(tab, window);
                tab.document.edit_recordings(RecordingEdit::Delete(id));
                window.ui.open(Modal::Recordings);
            }
            LessonAction::ChooseMicrophone(device) => {
                tabs.profile.remember_microphone(device.clone());
                self.microphone.choose(device);
            }
            action => {
                if let Some(open) = &mut self.open {
                    open.perform(action, tab, window);
                }
            }
        }
    }

    fn play(&mut self, recording: Id, start: Start, tabs: &mut Tabs, window: &mut Window) {
        if recorder_in(tabs).is_some() {
            return window.ui.toast(tr!("toast-still-recording"));
        }
        let is_open = self.open_recording() == Some(recording) && tabs.active().document.lesson.is_some();
        match (start, &mut tabs.active_mut().document.replay) {
            (Start::Playing(seconds), Some(player)) if is_open => {
                player.seek(seconds);
                player.is_playing = true;
            }
            (start, _) => {
                presentation::end(tabs.active_mut(), window);
                self.open = Some(OpenRecording::new(tabs.active(), recording, start));
            }
        }
    }
}

fn recorder_in(tabs: &Tabs) -> Option<&Recorder> {
    tabs.iter().find_map(|tab| tab.recorder.as_ref())
}

fn start_recording(tab: &mut Tab, window: &mut Window) {
    let file = &tab.document.file;
    if tab.opening.is_some() {
        window.ui.toast(tr!("toast-still-opening"));
    } else if file.refusal().is_some() || file.is_in_place() {
        window.ui.toast(tr!("toast-cannot-record"));
    } else {
        if tab.document.replay.is_some() {
            presentation::end(tab, window);
        }
        recording::start(tab);
    }
}
