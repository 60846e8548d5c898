//! Reads a board's handwriting for the find bar, and hands over each line as soon as it is known.

use std::sync::mpsc::{self, Receiver};

use crate::jobs::{Job, JobPool, Priority};
use crate::model::Scene;
use crate::recognition::RecognitionError;
use crate::recognition::handwriting::{HandwritingReader, InkLine, Scope};

pub struct Finding {
    pub lines: Vec<InkLine>,
    arriving: Receiver<InkLine>,
    job: Option<Job<Result<bool, RecognitionError>>>,
}

impl Finding {
    pub fn start(reader: HandwritingReader, scene: Scene, pool: &JobPool) -> Self {
        let (sender, arriving) = mpsc::channel();
        let waker = pool.waker().clone();
        let job = pool.spawn(Priority::Background, move |progress| {
            reader.read_each(&scene, Scope::All, progress, |line| {
                let _ = sender.send(line);
                waker.wake();
            })
        });
        Self { lines: Vec::new(), arriving, job: Some(job) }
    }

    pub fn percent_read(&self) -> Option<u32> {
        self.job.as_ref().map(|job| job.progress().percent())
    }

    /// Takes the lines that have arrived, and returns whether there were any.
    pub fn update(&mut self) -> Result<bool, RecognitionError> {
        let outcome = Job::take_result(&mut self.job);
        let before = self.lines.len();
        self.lines.extend(self.arriving.try_iter());
        if let Some(outcome) = outcome {
            outcome.map_err(RecognitionError::from)??;
        }
        Ok(self.lines.len() > before)
    }
}
