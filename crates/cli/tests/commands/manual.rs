//! Completions and the manual page, held against `--help`.

use crate::desk::Desk;

fn text(desk: &Desk, line: &str) -> String {
    String::from_utf8(desk.out(line)).unwrap()
}

/// Each command that the help lists, with its own long flags.
fn commands(desk: &Desk) -> Vec<(String, Vec<String>)> {
    let help = text(desk, "--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let flags = |name: &str| {
        let help = text(desk, &format!("{name} -h"));
        let flags = help.lines().filter_map(|line| line.strip_prefix("      --").or(line.strip_prefix("  -o, --")));
        let flags = flags.filter_map(|line| line.split([' ', '[']).next()).filter(|flag| *flag != "threads");
        flags.map(String::from).collect()
    };
    let commands: Vec<(String, Vec<String>)> = names.map(|name| (name.into(), flags(name))).collect();
    assert!(commands[0].0 == "render" && commands[0].1.contains(&"same-scale".into()), "{commands:?}");
    commands
}

#[test]
fn the_manual_page_has_a_section_for_each_command_with_its_flags() {
    let desk = Desk::new();
    let page = text(&desk, "man").replace("\\-", "-");
    assert_eq!(page.matches("\n.TH ").count(), 1);
    for (name, flags) in commands(&desk) {
        let title = format!("\"INKBAND {}\"", name.to_uppercase());
        let section = page.split("\n.SH ").find(|section| section.starts_with(&title)).expect(&name);
        assert!(flags.iter().all(|flag| section.contains(&format!("\\fB--{flag}\\fR"))), "{section}");
    }
}

#[test]
fn each_shells_script_knows_every_flag() {
    let desk = Desk::new();
    let commands = commands(&desk);
    for (shell, before) in [("bash", "--"), ("zsh", "--"), ("fish", "-l "), ("powershell", "--"), ("elvish", "--")] {
        let script = text(&desk, &format!("completions {shell}"));
        for flag in commands.iter().flat_map(|(_, flags)| flags) {
            assert!(script.contains(&format!("{before}{flag}")), "{shell}: {flag}");
        }
    }
    assert!(desk.err(2, "completions csh").contains("zsh"));
}

#[test]
fn zsh_and_fish_offer_look_files_beside_the_built_in_looks() {
    let desk = Desk::new();
    for (shell, flag, both) in [("zsh", "'--look=", "{_files; compadd comic "), ("fish", "-l look ", "-F -a \"comic")] {
        let script = text(&desk, &format!("completions {shell}"));
        let lines: Vec<&str> = script.lines().filter(|line| line.contains(flag)).collect();
        assert!(lines.len() >= 5 && lines.iter().all(|line| line.contains(both)), "{lines:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_commands_flags_looks_and_paths() {
    let desk = Desk::new();
    desk.write("inkband.bash", desk.out("completions bash"));
    for (typed, offered) in [
        ("spr", "sprites"),
        ("print --crop", "--crop-marks"),
        ("render --look man", "manga"),
        ("render -o fl", "flat.toml"),
    ] {
        let script = format!(
            "source inkband.bash; COMP_WORDS=(inkband {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _inkband inkband ${{COMP_WORDS[-1]}} ${{COMP_WORDS[-2]}}; echo ${{COMPREPLY[*]}}"
        );
        let output = std::process::Command::new("bash").args(["-c", &script]).current_dir(desk.path("")).output();
        assert_eq!(String::from_utf8_lossy(&output.unwrap().stdout).trim(), offered);
    }
}
