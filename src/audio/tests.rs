use std::f64::consts::TAU;
use std::sync::Arc;

use super::*;

const RATE: f64 = SAMPLE_RATE as f64;

fn tone(hertz: f64, seconds: f64) -> Sound {
    let sample = |index: usize| ((index as f64 / RATE * hertz * TAU).sin() * 12_000.0) as i16;
    let mut sound = Sound::default();
    let samples = Vec::from_iter((0..(seconds * RATE) as usize).map(sample));
    SoundEncoder::new().unwrap().encode(&samples, &mut sound).unwrap();
    sound
}

/// Sends `seconds` of sound from a card that runs `drift` too fast, in buffers that arrive up to 40 ms late.
/// It has a click every ten seconds. Returns how far the worst of those is from its true time.
fn worst_offset(seconds: f64, drift: f64, is_lost: impl Fn(f64) -> bool) -> f64 {
    let mut random = fastrand::Rng::with_seed(1);
    let mut aligner = Aligner::default();
    let mut out = Vec::new();
    let mut written = 0;
    let mut arrival = 0.0f64;
    let mut sent = Vec::new();
    let mut heard = Vec::new();
    let buffer_seconds = 0.02 / (1.0 + drift);
    for number in 0..(seconds / buffer_seconds) as usize {
        let start = number as f64 * buffer_seconds;
        arrival = arrival.max(start + buffer_seconds + random.f64().powi(4) * 0.04);
        if is_lost(start) {
            aligner.wait_until(arrival, &mut out);
        } else {
            let mut samples = [0; 960];
            if number % 500 == 250 {
                samples[..4].fill(i16::MAX);
                sent.push(start);
            }
            aligner.push(arrival, &samples, &mut out);
        }
        heard.extend(
            out.iter().position(|&sample| sample > 20_000).map(|index| (written + index) as f64 / RATE),
        );
        written += std::mem::take(&mut out).len();
    }
    assert_eq!(sent.len(), heard.len());
    sent.iter().zip(heard).map(|(sent, heard)| (sent - heard).abs()).fold(0.0, f64::max)
}

#[test]
fn sound_stays_in_step_for_an_hour_with_a_card_that_gains_two_seconds() {
    assert!(worst_offset(3600.0, 0.0006, |_| false) < 0.01);
}

#[test]
fn sound_stays_in_step_with_a_card_that_is_far_too_slow_or_fast() {
    for drift in [-0.02, 0.02] {
        assert!(worst_offset(120.0, drift, |_| false) < 0.035, "{drift}");
    }
}

#[test]
fn lost_samples_become_silence() {
    for lost in [0.0..2.0, 7.0..7.1, 16.0..23.0] {
        assert!(worst_offset(60.0, 0.0, |time| lost.contains(&time)) < 0.02, "{lost:?}");
    }
}

#[test]
fn speed_changes_the_length_and_not_the_pitch() {
    let output = Output::new(Arc::new(tone(440.0, 3.0))).unwrap();
    for speed in [0.5, 1.0, 2.0] {
        output.play(0.5, speed);
        let mut second = vec![0.0; SAMPLE_RATE as usize];
        output.fill(&mut second);
        let cycles = second.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        assert!(cycles.abs_diff(440) < 8, "{cycles} at {speed}");
        assert_eq!(output.seconds(), 0.5 + speed);
    }
    let mut next_second = vec![0.0; SAMPLE_RATE as usize];
    output.fill(&mut next_second);
    assert!(next_second[next_second.len() / 3..].iter().all(|&sample| sample == 0.0));
}

#[test]
fn packets_that_are_cut_short_or_damaged_keep_the_rest() {
    let whole = tone(440.0, 1.0);
    let mut bytes = whole.as_bytes().to_vec();
    bytes.pop();
    bytes[2] = 0xff;
    let mut sound = Sound::default();
    sound.extend_from_bytes(&bytes);
    assert_eq!(sound.decode(0..usize::MAX, 16_000).unwrap().len(), 49 * 320);
}
