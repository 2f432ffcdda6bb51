use wayline::{Maneuver, Step};

use crate::{FROM, ROUTER, TO, TestResult};

#[test]
fn steps_start_with_depart_and_end_with_arrive() -> TestResult {
    let steps: Vec<Step<'_>> = ROUTER.steps(&ROUTER.route(FROM, TO)?)?.remove(0);
    let (first, last) = (&steps[0], &steps[steps.len() - 1]);
    assert_eq!([first.maneuver, last.maneuver], [Maneuver::Depart, Maneuver::Arrive]);
    assert!(first.to_string().starts_with("Head ") && first.to_string().ends_with(first.name));
    assert!(first.exit.is_none() && !first.intersections.is_empty());
    assert!(steps[1].modifier.is_some());
    Ok(())
}
