//! Reading graphs and coordinates in the DIMACS shortest-path challenge formats.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use wayline_formats::{describe_io_error, open_text};

use super::list::{EdgeList, Row};
use crate::IngestError;
use crate::network::MAX_EDGES;

const MAX_LINE_BYTES: u64 = 1 << 16;
/// The maximum number of declared nodes beyond two for each arc. Isolated nodes take memory but no
/// input bytes, so a header alone could otherwise exhaust memory.
const MAX_UNUSED_NODES: usize = 1 << 20;

/// Reads a `.gr` file. Each node's name is its number.
pub fn read_arcs(path: &Path, list: &mut EdgeList) -> Result<(), IngestError> {
    let (mut declared_counts, mut arcs) = (None::<[usize; 2]>, Vec::new());
    for_each_line(path, |tokens| match (tokens, declared_counts) {
        (["p" | "P", "sp" | "SP", node_count, arc_count, ""], None) => {
            declared_counts = Some([
                parse_integer(node_count, "count of nodes", 0, MAX_EDGES)?,
                parse_integer(arc_count, "count of arcs", 0, MAX_EDGES)?,
            ]);
            Ok(())
        }
        (["a" | "A", tail, head, weight, ""], Some([node_count, _])) => {
            let weight = weight
                .parse()
                .ok()
                .filter(|weight| (0.0..f64::INFINITY).contains(weight))
                .ok_or_else(|| {
                    format!("the weight is {weight:?}; give a number that is not negative")
                })?;
            arcs.push((
                [
                    parse_integer(tail, "node", 1, node_count)?,
                    parse_integer(head, "node", 1, node_count)?,
                ],
                weight,
            ));
            Ok(())
        }
        (["p" | "P", "aux" | "AUX", ..], None) => {
            Err("it has coordinates and no arcs; give it as `nodes`, with a .gr input".into())
        }
        (_, None) => Err(format_syntax_error("`p sp NODES ARCS`")),
        (_, Some(_)) => Err(format_syntax_error("`a FROM TO WEIGHT`")),
    })?;

    let mut add_arcs = || {
        let [node_count, declared_arc_count] =
            declared_counts.ok_or("it has no line `p sp NODES ARCS`; give a DIMACS .gr file")?;
        let arc_count = arcs.len();
        if declared_arc_count != arc_count {
            return Err(format!(
                "it declares {declared_arc_count} arcs and has {arc_count}; copy it again, or correct its `p` line"
            ).into());
        } else if node_count > 2 * arc_count + MAX_UNUSED_NODES {
            return Err(format!(
                "it declares {node_count} nodes for only {arc_count} arcs; number the nodes from 1 without gaps"
            ).into());
        }
        let nodes: Vec<_> = (1..=node_count)
            .map(|node| list.intern_node(&node.to_string()))
            .collect::<Result<_, _>>()?;
        list.rows.reserve(arc_count);
        for &(ends, weight) in &arcs {
            let ends = ends.map(|node| nodes[node - 1]);
            list.push(Row { ends, weights: [Some(weight), None], id: None, street_name: None })?;
        }
        Ok::<_, Box<dyn std::error::Error>>(())
    };
    add_arcs().map_err(|cause| IngestError::from_invalid_input(path, cause))
}

/// Reads a `.co` file, whose coordinates are millionths of a degree.
pub fn read_positions(path: &Path, list: &mut EdgeList) -> Result<(), IngestError> {
    let parse_degrees = |token: &str| {
        let millionths = token.parse::<i64>().map(|millionths| millionths as f64 / 1e6);
        millionths.map_err(|_| {
            format!("a coordinate is {token:?}; give an integer number of millionths of a degree")
        })
    };
    for_each_line(path, |tokens| match tokens {
        ["p" | "P", "aux" | "AUX", ..] => Ok(()),
        ["v" | "V", node, lon, lat, ""] => list
            .set_position(node, (parse_degrees(lon)?, parse_degrees(lat)?))
            .map_err(|cause| cause.to_string()),
        _ => Err(format_syntax_error("`v NODE LON LAT`")),
    })
}

/// Calls `visit` with the first five tokens, padded with empty strings, of each line that is neither
/// empty nor a comment.
fn for_each_line(
    path: &Path,
    mut visit: impl FnMut([&str; 5]) -> Result<(), String>,
) -> Result<(), IngestError> {
    let reader = open_text(path)
        .map_err(|cause| IngestError::Input { path: path.into(), cause: cause.into() })?;
    let (mut reader, mut line) = (BufReader::with_capacity(1 << 16, reader), Vec::new());
    for line_number in 1u64.. {
        line.clear();
        match reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
            Ok(0) => break,
            Ok(length) if length as u64 == MAX_LINE_BYTES => {
                Err(format!("it reaches the limit of {MAX_LINE_BYTES} bytes; give a DIMACS file"))
            }
            // A carriage return alone ends a line too.
            Ok(_) => line.split(|&byte| byte == b'\r').try_for_each(|line| {
                if matches!(line.trim_ascii_start(), [] | [b'c' | b'C', ..]) {
                    return Ok(());
                }
                let mut tokens = str::from_utf8(line).unwrap_or("?").split_whitespace();
                visit(std::array::from_fn(|_| tokens.next().unwrap_or_default()))
            }),
            Err(error) => Err(describe_io_error(&error, "download or copy the file again")),
        }
        .map_err(|cause| {
            IngestError::from_invalid_input(path, format!("line {line_number}: {cause}"))
        })?;
    }
    Ok(())
}

fn format_syntax_error(line: &str) -> String {
    format!("expected {line}, or a comment that starts with c")
}

/// Parses `token` as an integer in `min..=max`. `description` names it in the error.
fn parse_integer(token: &str, description: &str, min: usize, max: usize) -> Result<usize, String> {
    let number = token.parse().ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| {
        format!("the {description} is {token:?}; it must be an integer from {min} to {max}")
    })
}
