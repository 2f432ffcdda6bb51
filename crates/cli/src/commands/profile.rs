//! `wayline profile`

use std::io::{self, Write};

use wayline::Profile;

const EXAMPLES: &str = "\
Examples:
  wayline profile
  wayline profile road-bike > gravel.toml";

/// Print a built-in profile as a file to read or adapt
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ProfileCommand {
    /// The name of the profile; without it, the names are listed
    name: Option<String>,
}

impl ProfileCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let text = match self.name {
            Some(name) => Profile::get_built_in_toml(&name)?,
            None => Profile::list_names().join("\n") + "\n",
        };
        Ok(io::stdout().write_all(text.as_bytes())?)
    }
}
