//! `inkband init`.

use crate::{
    args::Init,
    terminal::{Failure, print},
};
use inkband::Look;
use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

pub fn run(args: &Init) -> Result<(), Failure> {
    let text = if args.schema { Look::schema() } else { Look::starter(&args.look)? };
    if args.file == Path::new("-") {
        return print(&text);
    }
    let name = args.file.display();
    match fs::metadata(&args.file) {
        Ok(earlier) if !earlier.is_file() => Err(Failure::failed(format!("{name} is not a regular file"))),
        Ok(_) if !args.force => Err(Failure::failed(format!("{name} exists already; --force replaces it"))),
        _ => write_whole(&args.file, &text).map_err(|error| Failure::failed(format!("cannot write {name}: {error}"))),
    }
}

fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().prefix(".inkband-").make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(text.as_bytes())?;
    Ok(draft.into_temp_path().persist(&path)?)
}
