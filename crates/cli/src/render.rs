//! `inkband render`.

mod guard;
mod idle;
mod job;
mod lanes;
mod list;
mod models;
mod numbered;
mod recipe;
mod report;
mod round;
mod take;
mod watch;

use crate::{
    args::Render,
    terminal::{Failure, advise},
};
use job::Job;
use round::Round;
use std::{num::NonZeroUsize, path::Path};

pub fn run(args: &Render, threads: Option<NonZeroUsize>) -> Result<(), Failure> {
    let timer = args.stats.start();
    let job = Job::new(args, threads)?;
    idle::flags(&job).iter().for_each(|advice| advise(advice));
    if args.watch {
        return watch::run(&job);
    }
    let models: Vec<&Path> = job.models.iter().map(|model| model.as_path()).collect();
    Round::run(&job, job.look()?, &models, args.skip_existing)?.conclude(args.json, timer)
}
