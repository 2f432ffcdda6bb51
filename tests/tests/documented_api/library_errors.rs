//! The error table of `library.md`, and its section on stopping a call.

use std::time::Instant;

use wayline::matching::MatchError;
use wayline::trip::TripError;
use wayline::{
    BuildError, BuildOptions, ChangeError, Changes, FormatError, OpenError, PointError, QueryError,
    Role, RouteOptions, Router,
};
use wayline_tests::HELSINKI;

use crate::{FROM, ROUTER, TO, create_cancelled_flag};

/// Compiles only if each pattern is valid for the type. This also covers the variants that only a
/// corrupt or very large map produces.
macro_rules! assert_variants {
    ($error:ty: $($pattern:pat),* $(,)?) => {
        $(const _: fn(&$error) -> bool = |error| matches!(error, $pattern);)*
    };
}

assert_variants!(QueryError:
    QueryError::Point { role: _, index: _, cause: _, .. },
    QueryError::NoRoute { leg: _, .. },
    QueryError::VehicleLimit { index: _, limit: _, .. },
    QueryError::UnknownNode(_),
    QueryError::BadRequest(_),
    QueryError::Overflow,
    QueryError::Interrupted(_),
    QueryError::Damaged(wayline::Damaged),
);
assert_variants!(PointError:
    PointError::Invalid,
    PointError::Swapped,
    PointError::OffMap { .. },
    PointError::OffCourse,
    PointError::InAvoidedArea,
    PointError::NoCoordinates,
    PointError::OnClosedRoad { .. },
);
assert_variants!(ChangeError:
    ChangeError::UnknownWay(_),
    ChangeError::UnknownStreet { near: _, .. },
    ChangeError::UnknownNode(_),
    ChangeError::UnknownEdge { .. },
    ChangeError::Invalid(_),
    ChangeError::Damaged(_),
);
assert_variants!(TripError: TripError::Query(_));
assert_variants!(MatchError: MatchError::Query(_));
assert_variants!(OpenError: OpenError::Io { .. }, OpenError::Format { cause: _, .. });
assert_variants!(FormatError:
    FormatError::NotAMap,
    FormatError::TooNew { .. },
    FormatError::WrongLength { .. },
    FormatError::BadChecksum(_),
    FormatError::BadSection(_),
);
assert_variants!(BuildError:
    BuildError::NoInput,
    BuildError::Input(_),
    BuildError::OutputIsInput(_),
    BuildError::Output { .. },
    BuildError::TooLarge(_),
    BuildError::Interrupted(_),
    BuildError::Damaged(_),
);

#[test]
fn errors_report_their_cause() {
    assert!(matches!(
        ROUTER.route(FROM, (TO.1, TO.0)),
        Err(QueryError::Point { role: Role::Point, index: 1, cause: PointError::Swapped, .. })
    ));
    assert!(matches!(
        ROUTER.with_changes(&Changes::default().close_street("Unionikatu")),
        Err(ChangeError::UnknownStreet { near, .. }) if near[0] == "Unioninkatu"
    ));
    assert!(matches!(
        Router::open(HELSINKI),
        Err(OpenError::Format { cause: FormatError::NotAMap, .. })
    ));
}

#[test]
fn deadline_or_a_cancel_flag_interrupts_a_call() {
    let options = RouteOptions::default;
    for interrupted_options in
        [options().cancel(create_cancelled_flag()), options().deadline(Instant::now())]
    {
        let result = ROUTER.route_with(&[FROM, TO], &interrupted_options);
        assert!(matches!(result, Err(QueryError::Interrupted(_))));
    }
    let options = BuildOptions::default;
    for interrupted_options in
        [options().cancel(create_cancelled_flag()), options().deadline(Instant::now())]
    {
        assert!(matches!(
            Router::build([HELSINKI], &interrupted_options),
            Err(BuildError::Interrupted(_))
        ));
    }
}
