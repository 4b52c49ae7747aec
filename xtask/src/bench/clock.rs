//! How runs of `inkband` are timed.
//!
//! Jobs that are to be compared take turns within each round, so that a machine whose speed drifts treats them alike.

use super::Bench;
use crate::Result;
use std::{
    fs::{self, File},
    process::{Command, Stdio},
    time::Instant,
};
use wait4::Wait4;

/// The frames of the shorter of two turntables, whose difference leaves start-up out.
const FEW: u32 = 4;

/// The arguments of one run.
pub type Job = Vec<String>;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// Of all cores together.
    pub busy_seconds: f64,
    /// The most that is resident.
    pub megabytes: f64,
}

pub fn with(job: &[String], more: &[&str]) -> Job {
    job.iter().cloned().chain(more.iter().map(|&word| word.into())).collect()
}

pub fn middle(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

impl Bench {
    /// The start of a job that draws a model on the chosen back end.
    pub fn job(&self, command: &str, model: &str) -> Result<Job> {
        Ok(with(&[], &[command, &self.model(model)?, "--backend", &self.options.backend]))
    }

    /// What each job costs, from starting the program to its end. Short ones run several times a round.
    pub fn costs(&self, jobs: &[Job]) -> Result<Vec<Cost>> {
        let mut runs = vec![Vec::new(); jobs.len()];
        for _ in 0..self.options.rounds {
            for (job, runs) in jobs.iter().zip(&mut runs) {
                let start = Instant::now();
                while start.elapsed().as_secs_f64() < 0.3 {
                    runs.push(self.once(job)?);
                }
            }
        }
        let typical = |runs: Vec<Cost>| Cost {
            seconds: middle(runs.iter().map(|run| run.seconds)),
            busy_seconds: middle(runs.iter().map(|run| run.busy_seconds)),
            megabytes: middle(runs.iter().map(|run| run.megabytes)),
        };
        Ok(runs.into_iter().map(typical).collect())
    }

    /// Milliseconds for a frame of each job's turntable.
    pub fn frame_times(&self, jobs: &[Job]) -> Result<Vec<f64>> {
        let turn =
            |job: &Job, frames: u32| self.once(&with(job, &[&format!("--turntable={frames}")])).map(|run| run.seconds);
        // Enough frames to outlast a second, and the start-up whose unevenness would drown them.
        let enough = |job| -> Result<u32> {
            let start = turn(job, FEW)?.min(turn(job, FEW)?);
            let mut extra = FEW;
            while turn(job, FEW + extra)? - start < start.max(1.0) {
                extra *= 2;
            }
            Ok(extra)
        };
        let extras = jobs.iter().map(enough).collect::<Result<Vec<_>>>()?;
        let mut times = vec![Vec::new(); jobs.len()];
        for _ in 0..self.options.rounds {
            for ((job, &extra), times) in jobs.iter().zip(&extras).zip(&mut times) {
                times.push(1e3 * (turn(job, FEW + extra)? - turn(job, FEW)?) / f64::from(extra));
            }
        }
        let times: Vec<f64> = times.into_iter().map(middle).collect();
        let is_sound = times.iter().all(|&time| time > 0.0);
        Ok(is_sound.then_some(times).ok_or("more frames took no more time, so the machine is too busy")?)
    }

    /// What a job with `--json` prints.
    pub fn report(&self, job: &Job) -> Result<serde_json::Value> {
        let report = self.scratch("stdout");
        self.timed(job, File::create(&report)?.into())?;
        Ok(serde_json::from_slice(&fs::read(report)?)?)
    }

    fn once(&self, job: &Job) -> Result<Cost> {
        self.timed(job, Stdio::null())
    }

    fn timed(&self, job: &Job, stdout: Stdio) -> Result<Cost> {
        // Without a terminal there is no progress bar to pay for.
        let (mut command, complaints) = (Command::new(&self.inkband), self.scratch("stderr"));
        command.args(job).stdout(stdout).stderr(File::create(&complaints)?);
        let start = Instant::now();
        let end = command.spawn()?.wait4()?;
        let (seconds, used) = (start.elapsed().as_secs_f64(), end.rusage);
        if !end.status.success() {
            return Err(format!("{command:?} ended with {}\n{}", end.status, fs::read_to_string(complaints)?).into());
        }
        Ok(Cost { seconds, busy_seconds: (used.utime + used.stime).as_secs_f64(), megabytes: used.maxrss as f64 / 1e6 })
    }
}
