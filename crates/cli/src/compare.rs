//! The output of `wayline route --compare`.

use std::io::{self, Write};

use serde_json::{Value, json};
use wayline::Trial;

use crate::text::format_count;

pub fn write_table(out: &mut dyn Write, trials: &[Trial]) -> io::Result<()> {
    writeln!(out, "algorithm                   cost   excess     settled          time  optimal")?;
    trials.iter().try_for_each(|Trial { name, route, time, excess, .. }| {
        let (settled, optimality) = (
            format_count(route.settled).to_string(),
            if route.optimal { "always" } else { "not always" },
        );
        writeln!(
            out,
            "{name:20}{:12.2}{:8.2}%{settled:>12}{:11.3} ms  {optimality}",
            route.cost,
            excess * 100.0,
            time.as_secs_f64() * 1e3
        )
    })
}

pub fn to_json(trials: &[Trial]) -> Value {
    let to_object = |Trial { name, route, time, excess, .. }: &Trial| {
        json!({
            "algorithm": name,
            "cost": route.cost,
            "excess": excess,
            "settled": route.settled,
            "time_s": time.as_secs_f64(),
            "optimal": route.optimal,
        })
    };
    trials.iter().map(to_object).collect()
}
