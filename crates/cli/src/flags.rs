//! Translates the parameter names in the library's error messages to flags.

use clap::{Arg, Command};

/// Replaces each parameter name in backticks with its flag in a subcommand of `program`.
pub fn replace_parameters(message: String, program: &Command) -> String {
    let arguments = program.get_subcommands().flat_map(Command::get_arguments);
    arguments.filter_map(Arg::get_long).fold(message, |message, flag| {
        message.replace(&format!("`{}`", flag.replace('-', "_")), &format!("--{flag}"))
    })
}
