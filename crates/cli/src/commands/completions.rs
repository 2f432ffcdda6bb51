//! `wayline completions`

use std::io::{self, Write};

use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  source <(wayline completions bash)
  wayline completions fish > ~/.config/fish/completions/wayline.fish";

/// Print a shell completion script for the commands and options
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct CompletionsCommand {
    /// The shell to generate the script for
    shell: Shell,
}

impl CompletionsCommand {
    /// Prints the completion script for `program`, the definition of the whole command line.
    pub fn run(self, mut program: clap::Command) -> anyhow::Result<()> {
        // Buffer the script, because the generator panics on a write error such as a broken pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "wayline", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
