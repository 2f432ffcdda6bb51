//! One module for each command.

mod build;
mod completions;
mod explain;
mod grid;
mod info;
mod isochrone;
mod loops;
mod matching;
mod matrix;
mod nearest;
mod profile;
mod route;
mod search;
mod serve;
mod trip;

#[derive(clap::Subcommand)]
pub enum Command {
    Build(build::BuildCommand),
    Info(info::InfoCommand),
    Explain(explain::ExplainCommand),
    Profile(profile::ProfileCommand),
    Search(search::SearchCommand),
    Nearest(nearest::NearestCommand),
    Route(route::RouteCommand),
    Matrix(matrix::MatrixCommand),
    Isochrone(isochrone::IsochroneCommand),
    Trip(trip::TripCommand),
    Loop(loops::LoopCommand),
    Match(matching::MatchCommand),
    Grid(grid::GridCommand),
    Serve(serve::Serve),
    Completions(completions::CompletionsCommand),
}

impl Command {
    /// Runs the command. `build_program` returns the definition of the whole command line, which only
    /// `completions` needs.
    pub fn run(self, build_program: fn() -> clap::Command) -> anyhow::Result<()> {
        match self {
            Self::Build(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Profile(command) => command.run(),
            Self::Search(command) => command.run(),
            Self::Nearest(command) => command.run(),
            Self::Route(command) => command.run(),
            Self::Matrix(command) => command.run(),
            Self::Isochrone(command) => command.run(),
            Self::Trip(command) => command.run(),
            Self::Loop(command) => command.run(),
            Self::Match(command) => command.run(),
            Self::Grid(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Completions(command) => command.run(build_program()),
        }
    }
}
