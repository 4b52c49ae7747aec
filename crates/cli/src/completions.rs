//! `inkband completions`.

use crate::{
    args::Cli,
    terminal::{Failure, print},
};
use clap::{Arg, CommandFactory, ValueHint, builder::PossibleValuesParser};
use clap_complete::Shell;
use inkband::Look;

const EXAMPLES: &str = "\
Examples:
  inkband completions bash > ~/.local/share/bash-completion/completions/inkband
  inkband completions fish > ~/.config/fish/completions/inkband.fish";

/// Print a script with which a shell completes commands, flags and looks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

pub fn run(args: &CompletionsArgs) -> Result<(), Failure> {
    let looks: Vec<&str> = Look::built_in().map(|(name, _)| name).collect();
    let hinted = |arg: Arg| match arg.get_long() {
        Some("look") => arg.value_parser(PossibleValuesParser::new(&looks)),
        // Or else files would be offered for a number or a name.
        Some(_) if arg.get_action().takes_values() && arg.get_value_hint() == ValueHint::Unknown => {
            arg.value_hint(ValueHint::Other)
        }
        _ => arg,
    };
    let (mut command, mut script) = (Cli::command().mut_subcommands(|command| command.mut_args(hinted)), Vec::new());
    clap_complete::generate(args.shell, &mut command, "inkband", &mut script);
    // clap offers words or files, and `--look` takes both. Bash turns to files by itself where no word fits.
    let (script, words, first) = (String::from_utf8_lossy(&script), looks.join(" "), looks[0]);
    print(&match args.shell {
        Shell::Zsh => script.replace(&format!(":({words})"), &format!(":{{_files; compadd {words}}}")),
        Shell::Fish => script.replace(&format!("-f -a \"{first}\\t"), &format!("-F -a \"{first}\\t")),
        _ => script.into(),
    })
}
