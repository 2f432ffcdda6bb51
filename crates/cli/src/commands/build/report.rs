//! Prints the build summary: the counts of objects read, kept and skipped.

use wayline::{Info, Mode, Report, Source};

use crate::output::{print_notes, print_notice};
use crate::text::{format_count, format_count_with_noun};

pub fn print_summary(report: &Report, info: &Info) {
    if info.source == Source::Osm {
        print_osm_summary(report, info)
    } else {
        print_custom_network_summary(report, info)
    }
    if info.has_elevation {
        let covered_count = info.edges - report.edges_without_elevation;
        print_notice(format_args!(
            "Sampled  the elevation of {} from {}",
            format_count_with_noun(covered_count, "edge"),
            format_count_with_noun(report.elevation_rasters_used, "raster")
        ));
    }
    print_notes(report.iter_warnings());
}

/// Prints the summary for a network built from GeoJSON lines or from an edge list.
fn print_custom_network_summary(report: &Report, info: &Info) {
    let (noun, skip_reason) = match info.source {
        Source::Lines => ("feature", "without a line, or reversible"),
        _ => ("row", "leading nowhere"),
    };
    print_notice(format_args!("Read     {}", format_count_with_noun(report.ways_read, noun)));
    print_notice(format_args!(
        "Kept     {} between {}",
        format_count_with_noun(info.edges, "edge"),
        format_count_with_noun(info.junctions, "junction")
    ));
    let summary_lines = [
        ("Skipped", report.ways_closed, skip_reason),
        ("Default", report.speeds_defaulted, "without a speed"),
        ("Default", report.directions_defaulted, "without a known direction"),
    ];
    for (label, count, reason) in summary_lines.into_iter().filter(|&(_, count, _)| count > 0) {
        print_notice(format_args!("{label:9}{} {reason}", format_count_with_noun(count, noun)));
    }
    if !info.has_hierarchy {
        print_notice(
            "Note     too densely linked for a hierarchy, so each route is searched for in full",
        );
    }
    if report.component_count > 1 {
        let hint =
            if info.source == Source::Lines { "; --tolerance closes small gaps" } else { "" };
        print_notice(format_args!(
            "Apart    {} with no route between them{hint}",
            format_count_with_noun(report.component_count, "part")
        ));
    }
}

fn print_osm_summary(report: &Report, info: &Info) {
    print_notice(format_args!(
        "Read     {}, {}, {}",
        format_count_with_noun(report.nodes_read, "node"),
        format_count_with_noun(report.ways_read, "way"),
        format_count_with_noun(report.relations_read, "relation"),
    ));
    print_notice(format_args!(
        "Kept     {}, as {} between {}; {}",
        format_count_with_noun(report.ways_kept, "way"),
        format_count_with_noun(info.edges, "edge"),
        format_count_with_noun(info.junctions, "junction"),
        format_count_with_noun(report.restrictions_kept, "turn restriction"),
    ));
    if info.mode != Mode::Foot {
        print_notice(format_args!(
            "Traffic  keeps {}; --driving-side overrides that",
            info.driving_side.name()
        ));
    }
    if report.conditions_read > 0 {
        let unparsed = match &report.conditions_unparsed[..] {
            [] => String::new(),
            all @ [first, ..] => format!(
                "; {} not understood, such as {:?}, and so taken as possible at any time",
                format_count(all.len()),
                first
            ),
        };
        print_notice(format_args!(
            "Timed    {}{unparsed}",
            format_count_with_noun(report.conditions_read, "condition")
        ));
    }
    let closed_reason = format!(" closed to the {} profile", info.profile);
    let missing_reason = format!(
        " that the input lacks, cutting {}",
        format_count_with_noun(report.ways_clipped, "way")
    );
    let skipped = [
        (report.ways_closed, "way", closed_reason.as_str()),
        (report.nodes_missing, "node", &missing_reason),
        (report.restrictions_off_network, "turn restriction", " on closed or absent ways"),
        (report.restrictions_malformed, "malformed turn restriction", ""),
    ];
    for (count, noun, reason) in skipped.into_iter().filter(|&(count, ..)| count > 0) {
        print_notice(format_args!("Skipped  {}{reason}", format_count_with_noun(count, noun)));
    }
    let consequence = if info.mode == Mode::Foot { "" } else { ", and so no turn restrictions" };
    for path in report.inputs_without_relations.iter().map(|path| path.display()) {
        print_notice(format_args!(
            "Note     {path} has no relations{consequence}; it may be filtered or truncated"
        ));
    }
    for path in report.inputs_ending_full.iter().map(|path| path.display()) {
        print_notice(format_args!(
            "Note     {path} ends with a full block, so it may be truncated"
        ));
    }
}
