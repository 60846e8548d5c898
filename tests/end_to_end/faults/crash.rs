//! The crash test: no acknowledged gesture is lost to a kill, a failed write or a full disk.
//!
//! Each round picks a fault and an activity from its seed, runs Inkfield, kills it, and compares what is
//! left with a model. A gesture is acknowledged once Inkfield has logged "saved to step N" for it.
//! `INKFIELD_CRASH_ROUNDS` sets the number of rounds, and `INKFIELD_CRASH_SEED` the first seed. A seed fixes
//! a round's choices and delays, but not how far the program gets in that time.

mod boards;
mod fault;
mod model;
mod round;
mod verify;

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::time::Instant;

use boards::Boards;
use fault::{Fault, SmallDisk};
use round::{Activity, Round};

const DEFAULT_ROUNDS: u64 = 24;
const THREADS: usize = 2;
/// How many further seeds are searched for rounds that reach the outcomes that are still missing.
const SPARE_SEEDS: u64 = 2000;

/// Something that shows where a fault struck. A run must see each of them, or it has proved too little.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    StrokesSaved,
    OnlyDrawnWhileOpening,
    PartialImport,
    WholeImport,
    UndoneFromFile,
    LeftVersion1,
    KilledWhileMigrating,
    LeftVersion2,
    HistoryKept,
    KilledWhileCompacting,
    HistoryCleared,
    WriteCutShort,
    DiskFilled,
    SavingResumed,
}

/// Each outcome, with the kind of round that is likeliest to reach it.
const REQUIRED: [(Outcome, Fault, Activity); 14] = [
    (Outcome::StrokesSaved, Fault::Kill, Activity::Drawing),
    (Outcome::OnlyDrawnWhileOpening, Fault::Kill, Activity::LoadingImport),
    (Outcome::PartialImport, Fault::Kill, Activity::WritingImport),
    (Outcome::WholeImport, Fault::Kill, Activity::WritingImport),
    (Outcome::UndoneFromFile, Fault::Kill, Activity::Undoing),
    (Outcome::LeftVersion1, Fault::Kill, Activity::Migrating),
    (Outcome::KilledWhileMigrating, Fault::Kill, Activity::Migrating),
    (Outcome::LeftVersion2, Fault::Kill, Activity::Migrating),
    (Outcome::HistoryKept, Fault::Kill, Activity::Compacting),
    (Outcome::KilledWhileCompacting, Fault::Kill, Activity::Compacting),
    (Outcome::HistoryCleared, Fault::Kill, Activity::Compacting),
    (Outcome::WriteCutShort, Fault::SizeLimitLater, Activity::Drawing),
    (Outcome::DiskFilled, Fault::FullDisk, Activity::Drawing),
    (Outcome::SavingResumed, Fault::SizeLimitLater, Activity::Drawing),
];

#[derive(Default)]
struct Tally {
    rounds: BTreeMap<(Activity, Fault), usize>,
    outcomes: BTreeMap<Outcome, usize>,
    skipped: usize,
    failed_seeds: Vec<u64>,
}

struct Run {
    boards: Boards,
    can_mount: bool,
    tally: Mutex<Tally>,
}

impl Run {
    /// Plays the rounds among `seeds` that `is_wanted` accepts, on several threads.
    fn play(&self, seeds: Range<u64>, is_wanted: impl Fn(&Round) -> bool + Sync) {
        let seeds = Mutex::new(seeds);
        let next_seed = || seeds.lock().unwrap().next();
        std::thread::scope(|scope| {
            for _ in 0..THREADS {
                scope.spawn(|| {
                    let mut desktop = None;
                    while let Some(seed) = next_seed() {
                        let round = Round::new(seed);
                        if is_wanted(&round) {
                            self.record(round, |round| round.play(&self.boards, &mut desktop));
                        }
                    }
                });
            }
        });
    }

    /// Counts a round. One that fails does not stop the others, so that a long run reports every failure.
    fn record(&self, mut round: Round, play: impl FnOnce(&mut Round) -> Vec<Outcome>) {
        if !self.can_inject(round.fault) {
            self.tally.lock().unwrap().skipped += 1;
            return;
        }
        let result = panic::catch_unwind(AssertUnwindSafe(|| play(&mut round)));
        let mut tally = self.tally.lock().unwrap();
        *tally.rounds.entry((round.activity, round.fault)).or_default() += 1;
        match result {
            Ok(outcomes) => {
                for outcome in outcomes {
                    *tally.outcomes.entry(outcome).or_default() += 1;
                }
            }
            Err(_) => {
                eprintln!("that was seed {}: {:?} while {:?}", round.seed, round.fault, round.activity);
                tally.failed_seeds.push(round.seed);
            }
        }
    }

    fn can_inject(&self, fault: Fault) -> bool {
        self.can_mount || fault != Fault::FullDisk
    }

    fn missing(&self) -> Vec<(Outcome, Fault, Activity)> {
        let tally = self.tally.lock().unwrap();
        let mut missing = REQUIRED.to_vec();
        missing
            .retain(|(outcome, fault, _)| self.can_inject(*fault) && !tally.outcomes.contains_key(outcome));
        missing
    }
}

fn number_from_environment(name: &str) -> Option<u64> {
    Some(std::env::var(name).ok()?.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[test]
fn no_acknowledged_gesture_is_lost_to_a_kill_a_failed_write_or_a_full_disk() {
    let started = Instant::now();
    let first_seed = number_from_environment("INKFIELD_CRASH_SEED").unwrap_or(0);
    let end = first_seed + number_from_environment("INKFIELD_CRASH_ROUNDS").unwrap_or(DEFAULT_ROUNDS);
    let can_mount = SmallDisk::mount(tempfile::tempdir().unwrap().path()).is_some();
    let run = Run { boards: Boards::prepare(), can_mount, tally: Mutex::default() };
    run.play(first_seed..end, |_| true);
    // Where a fault strikes depends on the machine's speed, so a short run may need a few more rounds.
    run.play(end..end + SPARE_SEEDS, |round| {
        let has_failed = !run.tally.lock().unwrap().failed_seeds.is_empty();
        let kind = (round.fault, round.activity);
        !has_failed && run.missing().iter().any(|&(_, fault, activity)| (fault, activity) == kind)
    });

    let missing = run.missing();
    let tally = run.tally.into_inner().unwrap();
    println!("{} rounds in {:.0?}", tally.rounds.values().sum::<usize>(), started.elapsed());
    for ((activity, fault), count) in &tally.rounds {
        println!("{count:5} {activity:?}, {fault:?}");
    }
    for (outcome, count) in &tally.outcomes {
        println!("{count:5} {outcome:?}");
    }
    if !can_mount {
        // Writing directly gets past the capture of a passing test's output.
        let message = format!("skipped: {} full-disk rounds, as a tmpfs cannot be mounted\n", tally.skipped);
        std::io::stderr().write_all(message.as_bytes()).unwrap();
    }
    assert!(tally.failed_seeds.is_empty(), "these seeds failed: {:?}", tally.failed_seeds);
    assert!(missing.is_empty(), "no round reached {missing:?}");
}
