//! One round of the crash test, from starting Inkfield to killing it.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::boards::{Board, Boards};
use super::fault::{Fault, SmallDisk, limit_file_size_at_start};
use super::model::{self, Model, Step};
use super::{Outcome, verify};
use crate::faults::{last_saved_step, limit_file_size};
use crate::support::{Desktop, Home, Program, until};

/// The data folder, on which a small disk may be mounted, and the default folder for boards inside it.
const DATA: &str = "data";
pub const FOLDER: &str = "data/inkfield/boards";
pub const BOARD: &str = "data/inkfield/boards/a.inkfield";
pub const IMPORT: &str = "import.json";

/// The longest wait for something that a fault may have prevented.
const PATIENCE: Duration = Duration::from_millis(600);
/// The longest wait for saving to resume. A board with no file tries for one every two seconds.
const RETRY_PATIENCE: Duration = Duration::from_millis(2500);
/// The most strokes that the mouse draws in a round.
const MOUSE_STROKES: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Drawing,
    /// Drawing while an import loads. This takes a mouse, since a replay waits for the load.
    LoadingImport,
    /// Drawing while an import is first written to a board's file.
    WritingImport,
    Undoing,
    Migrating,
    /// Clearing the history now and then, while drawing.
    Compacting,
}

impl Activity {
    fn is_import(self) -> bool {
        matches!(self, Self::LoadingImport | Self::WritingImport)
    }
}

pub struct Round {
    pub seed: u64,
    pub fault: Fault,
    pub activity: Activity,
    random: Rng,
}

impl Round {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let faults = [Fault::Kill, Fault::SizeLimitAtStart, Fault::SizeLimitLater, Fault::FullDisk];
        let fault = pick(&mut random, faults, [3, 1, 2, 2]);
        let activities = [
            Activity::Drawing,
            Activity::LoadingImport,
            Activity::WritingImport,
            Activity::Undoing,
            Activity::Migrating,
            Activity::Compacting,
        ];
        // Imports are the slowest to check, so they are the rarest.
        let activity = pick(&mut random, activities, [3, 1, 1, 4, 5, 5]);
        Self { seed, fault, activity, random }
    }

    /// Plays the round, and panics if it loses anything. A desktop is started when first needed.
    pub fn play(&mut self, boards: &Boards, desktop: &mut Option<Desktop>) -> Vec<Outcome> {
        let home = Home::new();
        fs::create_dir(home.path(DATA)).unwrap();
        let disk = (self.fault == Fault::FullDisk).then(|| SmallDisk::mount(&home.path(DATA)).unwrap());
        let disk = disk.as_ref();
        fs::create_dir_all(home.path(FOLDER)).unwrap();
        // This file takes some room, since a tmpfs cannot be given a size of zero.
        fs::write(home.path(DATA).join("other"), "other").unwrap();

        let steps = self.choose_steps();
        // The seed of the ids must differ from those that the prepared boards were made with.
        fs::write(home.path("log"), model::input_log(&steps, 8000, self.seed + 1_000_000)).unwrap();
        let replay = |file| inkfield(&home, &[file, "--replay", "log", "--run-for", "60"]);
        let board = match self.activity {
            Activity::Drawing => None,
            Activity::LoadingImport => Some(&boards.small_import),
            Activity::WritingImport => Some(&boards.large_import),
            Activity::Undoing => Some(&boards.lesson),
            Activity::Migrating => self.random.choice(&boards.version_1),
            Activity::Compacting => Some(&boards.crowded),
        };
        let is_import = self.activity.is_import();
        let file = if is_import { IMPORT } else { BOARD };
        if let Some(Board { bytes, .. }) = board {
            fs::write(home.path(file), bytes).unwrap();
        }

        let mut outcomes = Vec::new();
        let mut program = if self.activity == Activity::LoadingImport {
            let desktop = desktop.get_or_insert_with(Desktop::new);
            self.crash_while_loading(&home, disk, desktop, &mut outcomes)
        } else {
            let (mut program, limit) = self.start(&mut replay(file), disk, Program::start);
            self.crash(&mut program, &home, disk, limit, &mut outcomes);
            program
        };
        let status = program.wait();
        let could_not_create = board.is_none() && self.fault != Fault::Kill && !home.path(BOARD).exists();
        assert!(status.signal() == Some(libc::SIGKILL) || could_not_create, "it ended by itself: {status}");
        if let Some(disk) = disk {
            disk.make_room();
        }

        let empty = Model::default();
        let mut remains = verify::Remains {
            home: &home,
            activity: self.activity,
            start: board.map_or(&empty, |board| &board.model),
            steps: &steps,
            acknowledged: last_saved_step(&program).unwrap_or(0),
            random: &mut self.random,
        };
        outcomes.extend(if is_import { remains.verify_import() } else { remains.verify_board() });
        if self.fault != Fault::Kill {
            // These two say where a kill struck, but a failed write also leaves the old file in place.
            outcomes.retain(|outcome| !matches!(outcome, Outcome::LeftVersion1 | Outcome::HistoryKept));
        }
        outcomes
    }

    fn choose_steps(&mut self) -> Vec<Step> {
        let weights = match self.activity {
            Activity::Drawing | Activity::LoadingImport | Activity::WritingImport => [1, 0, 0, 0],
            Activity::Undoing => [1, 8, 6, 0],
            Activity::Migrating => [4, 2, 2, 0],
            Activity::Compacting => [16, 3, 2, 2],
        };
        let choose = |number| {
            pick(&mut self.random, [Step::Draw(number), Step::Undo, Step::Redo, Step::ClearHistory], weights)
        };
        (0..500).map(choose).collect()
    }

    /// Starts the program with any fault that is there from the start. Also returns its limit on file size.
    fn start(
        &mut self,
        command: &mut Command,
        disk: Option<&SmallDisk>,
        launch: impl FnOnce(&mut Command) -> Program,
    ) -> (Program, Option<u64>) {
        let limit = (self.fault == Fault::SizeLimitAtStart).then(|| self.choose_size_limit());
        if let Some(limit) = limit {
            limit_file_size_at_start(command, limit);
        }
        if let Some(disk) = disk.filter(|_| self.random.u32(..3) == 0) {
            disk.leave_room(self.random.u64(..60));
        }
        (launch(command), limit)
    }

    /// The limit also applies to the file that takes the program's output, so it leaves room for that.
    fn choose_size_limit(&mut self) -> u64 {
        let most = pick(&mut self.random, [60_000, 300_000], [1, 2]);
        self.random.u64(16_000..most)
    }

    /// Lets the program run for a while, makes writing fail, perhaps lets it work again, and kills it.
    fn crash(
        &mut self,
        program: &mut Program,
        home: &Home,
        disk: Option<&SmallDisk>,
        mut limit: Option<u64>,
        outcomes: &mut Vec<Outcome>,
    ) {
        self.wait_for_random_moment(program, home);
        if self.fault != Fault::Kill && program.is_running() {
            if let Some(disk) = disk {
                disk.leave_room(self.random.u64(..30));
            } else if limit.is_none() {
                limit_file_size(program, *limit.insert(self.choose_size_limit()));
            }
            let has_struck = wait_briefly(PATIENCE / 3, || match disk {
                Some(disk) => disk.is_full(),
                None => {
                    files_in(home).iter().any(|file| fs::metadata(file).ok().map(|file| file.len()) == limit)
                }
            });
            if has_struck {
                outcomes.push(if disk.is_some() { Outcome::DiskFilled } else { Outcome::WriteCutShort });
            }
            self.pause(60_000);
            if self.random.bool() && program.is_running() {
                let saved = last_saved_step(program);
                match disk {
                    Some(disk) => disk.make_room(),
                    None => limit_file_size(program, libc::RLIM_INFINITY),
                }
                let is_import = self.activity.is_import();
                let patience = if is_import { RETRY_PATIENCE } else { PATIENCE / 2 };
                if wait_briefly(patience, || last_saved_step(program) > saved) && has_struck {
                    outcomes.push(Outcome::SavingResumed);
                }
                self.pause(30_000);
            }
        }
        program.signal(libc::SIGKILL);
    }

    /// Waits for a moment that is early, or while a whole file is being written, or among the saves.
    fn wait_for_random_moment(&mut self, program: &Program, home: &Home) {
        let patience = match self.fault {
            Fault::Kill | Fault::SizeLimitLater => 10 * PATIENCE,
            _ if self.activity.is_import() => 2 * PATIENCE,
            _ => PATIENCE,
        };
        let has_saved = || last_saved_step(program).is_some();
        let writes_whole_file = self.activity != Activity::Undoing;
        match self.random.u32(..8) {
            0 => self.pause(250_000),
            1..=3 if writes_whole_file => {
                // Only a compaction can begin after the first save.
                let is_too_late = || self.activity != Activity::Compacting && has_saved();
                wait_briefly(patience, || has_temporary_file(home) || is_too_late());
                self.pause(if self.activity == Activity::Compacting { 30_000 } else { 5000 });
            }
            _ => {
                wait_briefly(patience, has_saved);
                let may_outlast_import = self.activity.is_import() && self.random.bool();
                self.pause(if may_outlast_import { 800_000 } else { 120_000 });
            }
        }
    }

    /// Draws with the mouse while the import is held up. In most rounds it then loads, at a random moment.
    fn crash_while_loading(
        &mut self,
        home: &Home,
        disk: Option<&SmallDisk>,
        desktop: &Desktop,
        outcomes: &mut Vec<Outcome>,
    ) -> Program {
        let lease = Lease::take(&home.path(IMPORT));
        let mut command = inkfield(home, &[IMPORT]);
        command.env("DISPLAY", desktop.home.display.as_ref().unwrap());
        let (mut program, limit) = self.start(&mut command, disk, |command| desktop.open_with(command));
        let strokes_before_load = self.random.u32(1..8);
        let may_load = self.random.u32(..4) > 0;
        let is_over = AtomicBool::new(false);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for number in (0..MOUSE_STROKES).take_while(|_| !is_over.load(Ordering::Relaxed)) {
                    if may_load && number == strokes_before_load {
                        lease.release();
                    }
                    desktop.mouse.drag(1, &verify::mouse_stroke(number));
                    sleep(Duration::from_millis(30));
                }
            });
            self.crash(&mut program, home, disk, limit, outcomes);
            is_over.store(true, Ordering::Relaxed);
        });
        program
    }

    fn pause(&mut self, max_microseconds: u64) {
        sleep(Duration::from_micros(self.random.u64(..max_microseconds)));
    }
}

/// Makes other processes wait when they open a file, as a slow disk would.
struct Lease(File);

impl Lease {
    fn take(path: &Path) -> Self {
        let lease = Self(File::open(path).unwrap());
        // A process that another thread has just forked may still have the file open.
        until("the lease is granted", || lease.control(libc::F_SETLEASE, libc::F_WRLCK));
        // The owner would be sent a fatal signal when the file is opened.
        assert!(lease.control(libc::F_SETOWN, 0));
        lease
    }

    fn release(&self) {
        self.control(libc::F_SETLEASE, libc::F_UNLCK);
    }

    fn control(&self, command: i32, argument: i32) -> bool {
        // SAFETY: the descriptor is open, and these commands take no pointers.
        unsafe { libc::fcntl(self.0.as_raw_fd(), command, argument) == 0 }
    }
}

pub fn inkfield(home: &Home, arguments: &[&str]) -> Command {
    let mut command = home.inkfield(arguments);
    command.env("RUST_LOG", "inkfield::store=debug").env("XDG_DATA_HOME", home.path(DATA));
    command
}

pub fn files_in(home: &Home) -> Vec<PathBuf> {
    fs::read_dir(home.path(FOLDER)).unwrap().flatten().map(|entry| entry.path()).collect()
}

pub fn has_temporary_file(home: &Home) -> bool {
    files_in(home).iter().any(|file| file.file_name().unwrap().as_encoded_bytes().starts_with(b".inkfield-"))
}

/// Returns one of `choices`, each with a chance in proportion to its weight.
fn pick<T: Copy, const N: usize>(random: &mut Rng, choices: [T; N], weights: [usize; N]) -> T {
    let tickets = choices.into_iter().zip(weights).flat_map(|(choice, weight)| vec![choice; weight]);
    random.choice(Vec::from_iter(tickets)).unwrap()
}

/// Waits for a condition that may be fleeting or may never hold, and returns whether it did.
fn wait_briefly(patience: Duration, mut condition: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while start.elapsed() < patience {
        if condition() {
            return true;
        }
        sleep(Duration::from_micros(500));
    }
    false
}
