//! `inkband init`.

use crate::{
    args::Init,
    terminal::{Failure, print},
};
use inkband::Look;
use std::{fs, path::Path};

pub fn run(args: &Init) -> Result<(), Failure> {
    let text = if args.schema { Look::schema() } else { Look::starter(&args.look)? };
    if args.file == Path::new("-") {
        return print(&text);
    }
    let name = args.file.display();
    match fs::metadata(&args.file) {
        Ok(earlier) if !earlier.is_file() => Err(Failure::failed(format!("{name} is not a regular file"))),
        Ok(_) if !args.force => Err(Failure::failed(format!("{name} exists already; --force replaces it"))),
        _ => Ok(inkband::write_file(&args.file, text)?),
    }
}
