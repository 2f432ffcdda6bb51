use wayline::Report;

use crate::ROUTER;

#[test]
fn complete_extract_has_no_truncation_notes() {
    let report: &Report = ROUTER.report().unwrap();
    assert!(report.inputs_ending_full.is_empty() && report.inputs_without_relations.is_empty());
}
