//! `gridwright completions` and `gridwright man`, both made from the definition of the command line.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::exit::{EXIT_STATUSES, Exit};
use super::output::{Output, in_memory};
use crate::Error;

pub(super) fn completions(mut root: Command, shell: Shell) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut root, "gridwright", &mut script);
    print(&script)
}

/// One page for all the commands, so that there is one file to install and to search.
pub(super) fn man(root: Command) -> Result<Exit, Error> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    print(&in_memory(|page| {
        let man = Man::new(root.clone());
        man.render_title(page)?;
        man.render_name_section(page)?;
        man.render_synopsis_section(page)?;
        man.render_options_section(page)?;
        describe_commands(page, &root)?;
        writeln!(page, ".SH NOTES\n{EXIT_STATUSES}")
    }))
}

fn describe_commands(page: &mut Vec<u8>, parent: &Command) -> io::Result<()> {
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        if command.has_subcommands() {
            describe_commands(page, command)?;
            continue;
        }
        let (man, mut sections) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut sections)?;
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        let title = command.get_bin_name().unwrap_or(command.get_name()).to_uppercase();
        let subsections = String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ");
        write!(page, ".SH \"{title}\"\n{subsections}")?;
    }
    Ok(())
}

fn print(text: &[u8]) -> Result<Exit, Error> {
    Output::open(None)?.write_whole(text).map(|()| Exit::ANSWERED)
}
