//! Recording a lesson, playing it and editing it.

use std::f64::consts::TAU;
use std::time::Duration;

use super::rig::{MS, Rig};
use crate::app::{AudioEvent, Event};
use crate::audio::SAMPLE_RATE;
use crate::formats::export::{Export, Output};
use crate::input::Button;
use crate::jobs::Progress;
use crate::lesson::Lesson;
use crate::recording::{Caption, Details, Recording};
use crate::store::RecordingEdit;

impl Rig {
    /// Lets time pass while the microphone, if it is open, hears a tone of this loudness.
    fn speak(&mut self, milliseconds: u32, loudness: f64) {
        let sample = |index: u32| ((f64::from(index) * TAU / 96.0).sin() * loudness * 32_000.0) as i16;
        let samples = Vec::from_iter((0..SAMPLE_RATE / 50).map(sample));
        for _ in 0..milliseconds / 20 {
            self.wait(20);
            if let (Some(microphone), _) = self.app.audio() {
                microphone.push(self.now, &samples);
            }
        }
    }

    fn recorded(&self) -> &Recording {
        self.tab().document.recordings().last().unwrap()
    }

    fn lesson(&self) -> Lesson {
        Lesson::of(self.recorded(), &self.tab().document.snapshot()).unwrap()
    }

    fn play_recording(&mut self) {
        self.run("recordings");
        self.tap_id("recording-1");
        self.until_playing();
    }

    fn until_playing(&mut self) {
        self.until(|rig| rig.tab().document.lesson.is_some());
    }

    fn playback_time(&self) -> f64 {
        self.tab().document.replay.as_ref().unwrap().time()
    }

    fn pause_at(&mut self, seconds: f64) {
        let player = self.tab_mut().document.replay.as_mut().unwrap();
        player.is_playing = false;
        player.seek(seconds);
    }

    /// Waits until the player has this length, to a twentieth of a second.
    fn until_length(&mut self, seconds: f64) {
        self.until(|rig| (rig.tab().document.replay.as_ref().unwrap().length() - seconds).abs() < 0.05);
    }

    fn add_captions(&mut self, captions: &[(f64, f64, &str)]) {
        let captions = captions.iter().map(|&(start, end, text)| Caption { start, end, text: text.into() });
        let details = Details { captions: Some(captions.collect()), ..self.recorded().details.clone() };
        let edit = RecordingEdit::SetDetails(self.recorded().id, details);
        self.tab_mut().document.edit_recordings(edit);
    }

    fn note(&mut self, text: &str, at: [f64; 2]) {
        self.place("T", at);
        self.enter(text);
        self.keys("Escape");
    }

    fn exported(&self, output: Output) -> String {
        let path = self.path("lesson").with_extension(output.extension());
        let board = self.tab().document.snapshot();
        let export =
            Export { recording: Some(self.recorded().clone()), board: Some(board), ..Export::default() };
        export.write(output, &path, true, &Progress::default()).unwrap();
        std::fs::read_to_string(path).unwrap()
    }
}

/// Records ten seconds, with a stroke from 2 and another from 6 seconds on.
fn with_recording() -> Rig {
    let mut rig = Rig::new();
    rig.keys("Ctrl+Shift+R");
    for y in [300.0, 400.0] {
        rig.speak(2000, 0.3);
        rig.drag([400.0, y], [700.0, y]);
        rig.speak(1940, 0.3);
    }
    rig.speak(2000, 0.3);
    rig.keys("Ctrl+Shift+R");
    rig
}

fn shown_texts(lesson: &Lesson, time: f64) -> Vec<String> {
    let scene = lesson.script.versions.board_after(lesson.script.finished_by(time));
    scene.items().iter().map(|item| item.text().trim().into()).collect()
}

#[test]
fn sound_and_ink_stay_together_across_a_pause_and_in_the_file() {
    let mut rig = Rig::new();
    rig.keys("Ctrl+Shift+R");
    assert!(rig.app.title().starts_with('●') && rig.says("Recording"));
    rig.speak(1000, 0.0);
    rig.tap_id("pause_recording");
    assert!(rig.app.audio().0.is_none() && !rig.app.title().starts_with('●'));
    rig.speak(5000, 0.9);
    rig.keys("Ctrl+Shift+P");
    rig.speak(30_000, 0.03);
    rig.move_to([400.0, 300.0]);
    rig.press(Button::Left);
    rig.speak(400, 0.5);
    rig.glide_to([600.0, 300.0]);
    rig.release(Button::Left);
    rig.speak(1000, 0.0);

    let rig = Rig::in_home(rig.close(), |_| {});
    let lesson = rig.lesson();
    assert!((lesson.seconds() - 32.5).abs() < 0.1 && rig.recorded().parts.len() > 1, "{}", lesson.seconds());
    let samples = lesson.sound.decode(0..usize::MAX, 8000).unwrap();
    let heard = samples.iter().position(|sample| sample.abs() > 0.1).unwrap() as f64 / 8000.0;
    let [stroke] = &lesson.script.steps[..] else { panic!("{:?}", lesson.script.steps) };
    assert!(
        (heard - stroke.start).abs() < 0.03 && (stroke.end - stroke.start - 0.44).abs() < 0.01,
        "{heard} {stroke:?}"
    );
}

#[test]
fn all_but_the_last_second_is_in_the_file_while_recording() {
    let mut rig = Rig::new();
    rig.keys("Ctrl+Shift+R");
    rig.speak(3000, 0.3);
    let now = rig.now;
    rig.until(|rig| {
        // The clock stands still, so only the sound that has been heard can be saved.
        rig.now = now - 10 * MS;
        let saved = rig
            .tab()
            .document
            .file
            .path()
            .and_then(|path| crate::store::read(path, &Progress::default()).ok());
        saved.is_some_and(|saved| saved.recordings.first().is_some_and(|recording| recording.seconds() > 2.4))
    });
}

#[test]
fn a_lost_microphone_gets_a_banner_and_the_board_is_still_recorded() {
    let mut rig = Rig::new();
    rig.keys("Ctrl+Shift+R");
    rig.speak(1000, 0.3);
    rig.send(Event::Audio(AudioEvent::MicrophoneFailed("it was unplugged".into())));
    assert!(rig.says("it was unplugged") && rig.says("No sound") && rig.app.audio().0.is_none());
    rig.drag([400.0, 500.0], [700.0, 500.0]);
    rig.wait(3000);
    rig.tap("Microphone…");
    rig.tap("Headset");
    assert_eq!(rig.app.audio().0.unwrap().device(), Some("Headset"));
    rig.keys("Escape");
    rig.speak(1000, 0.3);
    assert!(!rig.says("unplugged"));
    rig.keys("Ctrl+Shift+R");
    assert!(rig.lesson().script.steps.len() == 1 && (rig.recorded().seconds() - 5.1).abs() < 0.1);

    let mut rig = Rig::in_home(rig.close(), |_| {});
    assert!(rig.app.audio().0.is_none());
    rig.run("microphone");
    assert_eq!(rig.app.audio().0.unwrap().device(), Some("Headset"));
    rig.keys("Escape");
    assert!(rig.app.audio().0.is_none());
}

#[test]
fn erasing_typing_dragging_the_view_the_laser_and_instruments_play_as_they_happened() {
    let mut rig = Rig::new();
    rig.drag([400.0, 300.0], [700.0, 300.0]);
    rig.keys("Ctrl+Shift+R");
    let start = rig.now;
    let linger = |rig: &mut Rig| {
        rig.wait(300);
        (rig.now - start).as_secs_f64() - 0.02
    };
    let at_first = linger(&mut rig);
    rig.keys("E");
    rig.begin_drag([500.0, 250.0], [500.0, 350.0]);
    let erasing = linger(&mut rig);
    rig.release(Button::Left);
    rig.place("T", [500.0, 500.0]);
    rig.write("ab");
    let typing = linger(&mut rig);
    rig.write("c");
    rig.keys("Escape V");
    rig.begin_drag([510.0, 502.0], [710.0, 502.0]);
    let dragging = linger(&mut rig);
    rig.keys("Escape");
    rig.release(Button::Left);
    rig.keys("K");
    rig.begin_drag([800.0, 200.0], [900.0, 200.0]);
    let pointing = linger(&mut rig);
    rig.release(Button::Left);
    rig.keys("U");
    rig.wheel(3.0);
    rig.wait(2000);
    let at_last = linger(&mut rig);
    rig.keys("Ctrl+Shift+R");

    let lesson = rig.lesson();
    assert_eq!(
        [at_first, erasing, typing].map(|time| shown_texts(&lesson, time)),
        [vec![""], vec![], vec!["ab"]]
    );
    let left_at = |time| lesson.script.versions.board_after(lesson.script.finished_by(time)).bounds().min.x;
    assert!((left_at(dragging) - left_at(at_last) - 200.0).abs() < 1.0);
    assert_eq!(lesson.laser_at(pointing).last().unwrap().position, [900.0, 200.0].into());
    assert!(lesson.laser_at(at_last).is_empty() && lesson.aids_at(pointing).is_empty());
    assert_eq!(lesson.aids_at(at_last).instruments.len(), 1);
    assert!(lesson.area_at(at_first).min.y == 0.0 && lesson.area_at(at_last) == rig.state().camera.visible());
}

#[test]
fn a_tap_on_a_stroke_plays_from_just_before_it() {
    let mut rig = with_recording();
    rig.drag([400.0, 600.0], [700.0, 600.0]);
    rig.run("tap to listen");
    rig.click([500.0, 600.0]);
    rig.until(|rig| rig.says("not made during a recording"));
    rig.click([500.0, 400.0]);
    rig.until_playing();
    assert!((rig.playback_time() - 5.0).abs() < 0.1, "{}", rig.playback_time());
    rig.click([500.0, 300.0]);
    assert!((rig.playback_time() - 1.0).abs() < 0.1, "{}", rig.playback_time());
    rig.keys("Escape");
    assert!(rig.app.audio().1.is_none() && !rig.state().view_only);
}

#[test]
fn ink_near_the_edge_does_not_pull_a_lesson_away_from_the_teachers_view() {
    let mut rig = Rig::new();
    let taught = rig.view();
    rig.keys("Ctrl+Shift+R");
    rig.speak(500, 0.3);
    rig.drag([1180.0, 400.0], [1250.0, 400.0]);
    rig.speak(2000, 0.3);
    rig.keys("Ctrl+Shift+R");
    rig.play_recording();
    rig.until(|rig| {
        rig.wait(20);
        rig.playback_time() > 2.0
    });
    assert_eq!(rig.view(), taught);
}

#[test]
fn the_picture_follows_the_speaker_and_the_speaker_follows_the_user() {
    let mut rig = with_recording();
    rig.play_recording();
    let speaker = rig.app.audio().1.unwrap();
    let mut second = vec![0.0; SAMPLE_RATE as usize];
    speaker.fill(&mut second);
    rig.wait(10);
    assert!(second.iter().any(|&sample| sample > 0.2) && (rig.playback_time() - 1.0).abs() < 0.06);
    rig.keys("Right Up Up");
    speaker.fill(&mut second);
    assert!((speaker.seconds() - 7.5).abs() < 0.1, "{}", speaker.seconds());
    rig.keys("Space");
    speaker.fill(&mut second);
    assert!(second.iter().all(|&sample| sample == 0.0));
}

#[test]
fn trims_and_cuts_can_be_undone_even_after_reopening() {
    let mut rig = with_recording();
    rig.play_recording();
    rig.tap_id("lesson-edit");
    rig.pause_at(1.0);
    rig.tap_id("lesson-trim-start");
    rig.until_length(9.0);
    rig.pause_at(2.0);
    rig.tap_id("lesson-cut");
    rig.pause_at(4.0);
    rig.tap_id("lesson-cut");
    rig.until_length(7.0);
    rig.pause_at(6.0);
    rig.keys("]");
    rig.until_length(6.0);
    let starts = Vec::from_iter(rig.lesson().script.steps.iter().map(|step| step.start.round()));
    assert_eq!(starts, [1.0, 3.0]);
    rig.keys("Ctrl+Z");
    rig.until_length(7.0);
    rig.keys("Ctrl+Y");
    rig.until_length(6.0);

    let mut rig = Rig::in_home(rig.close(), |_| {});
    rig.play_recording();
    for length in [7.0, 9.0, 10.0] {
        rig.keys("Ctrl+Z");
        rig.until_length(length);
    }
    assert_eq!(rig.items().len(), 2);
}

#[test]
fn an_export_holds_only_what_the_recording_showed() {
    let mut rig = Rig::new();
    let erase_last = |rig: &mut Rig| {
        rig.wait(300);
        rig.keys("Ctrl+Z");
    };
    rig.note("erased beforehand", [400.0, 200.0]);
    erase_last(&mut rig);
    rig.keys("Ctrl+L");
    rig.tap_id("layer-add");
    rig.note("hidden answer", [400.0, 250.0]);
    rig.tap("Hide");
    rig.tap("Layer 1");
    rig.note("far away", [400.0, 200.0]);
    rig.wheel(30.0);
    rig.rest();
    rig.note("behind the curtain", [400.0, 700.0]);
    rig.keys("Shift+U Ctrl+Shift+R");
    rig.wait(1000);
    rig.note("</script> shown", [400.0, 150.0]);
    rig.keys("Ctrl+Shift+P");
    rig.note("during a pause", [700.0, 150.0]);
    erase_last(&mut rig);
    rig.keys("Ctrl+Shift+P");
    rig.wait(2000);
    rig.note("cut out", [700.0, 150.0]);
    erase_last(&mut rig);
    rig.wait(2000);
    rig.keys("Ctrl+Shift+R");
    rig.note("afterwards", [700.0, 150.0]);
    rig.add_captions(&[(0.0, 1.0, "kept words"), (3.0, 4.0, "cut words")]);
    assert!(rig.exported(Output::Html).contains("cut out"));

    rig.play_recording();
    for time in [2.5, 4.5] {
        rig.pause_at(time);
        rig.keys("X");
    }
    let page = rig.exported(Output::Html);
    assert!(
        page.contains("/script&gt; shown")
            && page.contains("kept words")
            && page.matches("</script>").count() == 2
    );
    for words in [
        "erased beforehand",
        "hidden answer",
        "far away",
        "behind the curtain",
        "during a pause",
        "cut out",
        "afterwards",
        "cut words",
    ] {
        assert!(!page.contains(words), "{words}");
    }
    assert_eq!(rig.exported(Output::Vtt), "WEBVTT\n\n00:00:00.000 --> 00:00:01.000\nkept words\n");
}

#[test]
fn captions_can_be_corrected_and_a_search_plays_from_them() {
    let mut rig = with_recording();
    rig.add_captions(&[(1.0, 3.0, "the hippo tenuse"), (7.0, 9.0, "a right angle")]);
    rig.play_recording();
    rig.keys("C");
    rig.tap("the hippo");
    rig.keys("Ctrl+A");
    rig.enter("the hypotenuse");
    assert!(rig.says("the hypotenuse"));
    rig.keys("Escape Ctrl+F");
    rig.write("right angle");
    assert!(rig.says("1 of 1") && rig.tab().document.lesson.is_none());
    rig.keys("Enter");
    rig.until_playing();
    assert!((rig.playback_time() - 7.0).abs() < 0.1);

    rig.keys("Escape Escape");
    rig.until_saved();
    rig.keys("Ctrl+W Ctrl+Shift+F");
    rig.write("hypotenuse");
    rig.until(|rig| rig.cards() == ["the hypotenuse"]);
    rig.keys("Enter");
    rig.until_playing();
    assert!((rig.playback_time() - 1.0).abs() < 0.1);
}

#[test]
fn recordings_are_named_kept_on_an_empty_board_and_deleted_for_good() {
    let mut rig = Rig::new();
    for _ in 0..2 {
        rig.keys("Ctrl+Shift+R");
        rig.speak(500, 0.3);
        rig.keys("Ctrl+Shift+R");
    }
    rig.run("recordings");
    rig.tap_id("recordings-rename-1");
    rig.enter("Fractions");
    let sound = rig.recorded().parts[0].data.bytes().unwrap()[100..132].to_vec();
    rig.until_saved();
    rig.tap_id("recordings-delete-2");
    rig.tap_id("recordings-delete");
    let rig = Rig::in_home(rig.close(), |_| {});
    assert_eq!(
        Vec::from_iter(rig.tab().document.recordings().iter().map(|each| &each.details.name)),
        ["Fractions"]
    );
    // Both recordings have the same sound.
    assert_eq!(
        std::fs::read(rig.file()).unwrap().windows(sound.len()).filter(|bytes| *bytes == sound).count(),
        1
    );
}

#[test]
fn a_recording_goes_on_in_another_tab_and_follows_its_board_to_a_new_name() {
    let mut rig = Rig::new();
    rig.keys("Ctrl+Shift+R");
    rig.speak(1000, 0.3);
    rig.send(Event::Chosen(crate::commands::FilePurpose::Rename, Some(rig.path("week.inkfield"))));
    rig.keys("Ctrl+N");
    rig.speak(1000, 0.3);
    assert!(rig.says("Recording"));
    rig.keys("Ctrl+Tab Ctrl+W");
    assert!(rig.app.audio().0.is_none());
    rig.app.wait_for_board(Duration::ZERO);
    rig.open("week.inkfield");
    assert!((rig.lesson().seconds() - 2.0).abs() < 0.1);
}
