//! `inkband man`: one page, with a section for each command.

use crate::{
    args::Cli,
    terminal::{Failure, print},
};
use clap::{Arg, Command, CommandFactory};
use clap_mangen::{
    Man,
    roff::{Roff, bold, roman},
};
use std::io::{self, Write};

pub fn run() -> Result<(), Failure> {
    print(&page().map_err(Failure::failed)?)
}

type Section = fn(&Man, &mut dyn Write) -> io::Result<()>;

fn page() -> io::Result<String> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let man = Man::new(root.clone())
        .title("INKBAND")
        .date(env!("CARGO_PKG_VERSION"))
        .source("inkband")
        .manual("User Commands");
    let mut page = String::new();
    for section in
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_options_section]
    {
        page += &text(&man, section)?;
    }
    page += &examples(&root, "SH");
    for command in root.get_subcommands() {
        page += &section(command)?;
    }
    Ok(page)
}

fn section(command: &Command) -> io::Result<String> {
    let (mut command, mut head) = (command.clone(), Roff::new());
    let usage = command.render_usage().to_string();
    head.control("SH", [format!("inkband {}", command.get_name()).to_uppercase().as_str()]);
    head.text([bold(usage.trim_start_matches("Usage: "))]).control("PP", []);
    head.text([roman(command.get_about().unwrap_or_default().to_string() + ".")]);
    // Those that every command takes are at the top of the page.
    let own = command
        .get_arguments()
        .filter(|arg| !arg.is_global_set() && arg.get_id() != "help")
        .cloned()
        .map(with_choices_inline);
    let own = Command::new("inkband").disable_help_flag(true).args(own);
    let options = text(&Man::new(own), Man::render_options_section)?.replace("\n.SH ", "\n.SS ");
    Ok(head.render() + &options + &examples(&command, "SS"))
}

/// Bare words need no list of their own.
fn with_choices_inline(arg: Arg) -> Arg {
    let choices = arg.get_possible_values();
    if choices.is_empty() || choices.iter().any(|choice| choice.get_help().is_some()) {
        return arg;
    }
    let words: Vec<&str> = choices.iter().map(|choice| choice.get_name()).collect();
    let help = format!("{} [one of: {}]", arg.get_help().unwrap_or_default(), words.join(", "));
    arg.help(help).hide_possible_values(true)
}

/// The text after a command's help. What is indented there is a command line, and is not filled.
fn examples(command: &Command, heading: &'static str) -> String {
    let (mut roff, text) = (Roff::new(), command.get_after_help().unwrap_or_default().to_string());
    for line in text.lines() {
        match line.strip_prefix("  ") {
            Some(example) => roff.control("nf", []).text([roman(example)]).control("fi", []),
            None if line == "Examples:" => roff.control(heading, ["EXAMPLES"]),
            None if line.is_empty() => roff.control("PP", []),
            None => roff.text([roman(line)]),
        };
    }
    roff.render()
}

fn text(man: &Man, section: Section) -> io::Result<String> {
    let mut bytes = Vec::new();
    section(man, &mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}
