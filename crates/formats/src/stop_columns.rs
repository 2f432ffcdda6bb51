//! The columns of a table of stops, and of a table of pairs of stops.

use std::sync::LazyLock;

use crate::Column;

/// The indices, among the requested columns, of those that describe one stop.
#[derive(Clone, Copy)]
pub struct StopColumns {
    /// The id, which is a node name if the table has no coordinates.
    pub id: usize,
    /// The longitude.
    pub lon: usize,
    /// The latitude.
    pub lat: usize,
    /// The street.
    pub street: usize,
}

/// The stop of a row of [`STOP_COLUMN_SETS`].
pub const STOP: StopColumns = StopColumns { id: 0, lon: 1, lat: 2, street: 3 };
/// The start and the end of a row of [`PAIR_COLUMN_SETS`].
pub const PAIR: [StopColumns; 2] = [
    StopColumns { id: 4, lon: 0, lat: 1, street: 6 },
    StopColumns { id: 5, lon: 2, lat: 3, street: 7 },
];
/// The layout of a file of pairs without a header: only the coordinates.
pub const PAIR_HEADERLESS_LAYOUTS: &[&[usize]] = &[&[0, 1, 2, 3]];

const STREET: Column = Column::optional(&["street", "addr:street", "street_name"]);

/// The columns of a table of points, or else of nodes. The coordinates of nodes are optional, so
/// that a file with only one of them, whose header is mistyped, can be rejected.
pub const STOP_COLUMN_SETS: [[Column; 4]; 2] = [
    [Column::optional(&["id", "name", "stop_id", "label"]), Column::LON, Column::LAT, STREET],
    [
        Column::NODE,
        Column::optional(Column::LON.names),
        Column::optional(Column::LAT.names),
        STREET,
    ],
];

/// The synonyms for the start and for the end, in a column name such as `from_lon` or `x2`.
const ENDPOINT_WORDS: [&[&str]; 2] = [
    &["from", "start", "origin", "orig", "source", "src", "pickup", "o", "1"],
    &["to", "end", "destination", "dest", "target", "dst", "dropoff", "d", "2"],
];

/// The columns of a table with two points in each row, or else two nodes. With points, a column such
/// as `from` is not a node.
pub static PAIR_COLUMN_SETS: LazyLock<[[Column; 8]; 2]> = LazyLock::new(|| {
    let [mut points, mut nodes] = [[Column::ABSENT; 8]; 2];
    let streets = [Column::optional(&["from_street"]), Column::optional(&["to_street"])];
    for (endpoint, columns) in PAIR.into_iter().enumerate() {
        for (index, axis) in [(columns.lon, Column::LON), (columns.lat, Column::LAT)] {
            let names = generate_column_names(ENDPOINT_WORDS[endpoint], axis.names);
            points[index] = Column::required(names).numeric();
        }
        nodes[columns.id] = [Column::SOURCE, Column::TARGET][endpoint];
        (points[columns.street], nodes[columns.street]) = (streets[endpoint], streets[endpoint]);
    }
    [points, nodes]
});

/// Returns every combination of one of `endpoint_words` and one of `axis_words`, in both orders, with
/// and without an underscore. The names are leaked, because they belong to a static.
fn generate_column_names(endpoint_words: &[&str], axis_words: &[&str]) -> &'static [&'static str] {
    let combine_words = |endpoint, axis| {
        [
            format!("{endpoint}_{axis}"),
            format!("{axis}_{endpoint}"),
            format!("{endpoint}{axis}"),
            format!("{axis}{endpoint}"),
        ]
    };
    let names = endpoint_words
        .iter()
        .flat_map(|endpoint| axis_words.iter().flat_map(move |axis| combine_words(endpoint, axis)));
    Vec::from_iter(names.map(|name| &*name.leak())).leak()
}
