//! Reduces a result to two numbers that can be compared between interfaces.

use anyhow::Result;
use serde_json::Value;
use wayline::Matrix;
use wayline::isochrone::Isochrones;

/// The maximum difference per number. Some interfaces round to one decimal.
const TOLERANCE: f64 = 0.06;
/// The path of the latitudes in the GeoJSON of isochrones.
pub const LATITUDES_PATH: &str = "features/*/geometry/coordinates/*/*/*/1";

/// The count and the sum of the numbers that a job selects from a result.
#[derive(Clone, Copy, Debug, Default)]
pub struct Digest {
    pub count: usize,
    pub sum: f64,
}

impl Digest {
    /// Selects the numbers at `paths`, which are separated by spaces. A path has keys and indices
    /// between slashes, and `*` for every item of an array.
    pub fn from_json(json: &str, paths: &str) -> Result<Self> {
        Ok(select_numbers(&serde_json::from_str(json)?, paths).into_iter().collect())
    }

    /// Selects the column `name` of `csv`, which has no quoted fields.
    pub fn from_csv(csv: &str, name: &str) -> Self {
        let mut rows = csv.lines().map(|line| line.split(','));
        let column = rows.next().and_then(|mut header| header.position(|field| field == name));
        rows.filter_map(|mut row| row.nth(column?)?.parse().ok()).collect()
    }

    pub fn agrees_with(self, other: Self) -> bool {
        self.count == other.count && (self.sum - other.sum).abs() <= TOLERANCE * self.count as f64
    }
}

impl FromIterator<f64> for Digest {
    fn from_iter<I: IntoIterator<Item = f64>>(numbers: I) -> Self {
        numbers.into_iter().fold(Self::default(), |Self { count, sum }, number| Self {
            count: count + 1,
            sum: sum + number,
        })
    }
}

/// A result of the library. Large ones are reduced after the timed call.
pub enum Output {
    Digest(Digest),
    Matrix(Matrix),
    Isochrones(Vec<Isochrones>),
}

impl Output {
    pub fn from_numbers(numbers: impl IntoIterator<Item = f64>) -> Self {
        Self::Digest(numbers.into_iter().collect())
    }

    pub fn into_digest(self) -> Result<Digest> {
        Ok(match self {
            Self::Digest(digest) => digest,
            Self::Matrix(matrix) => {
                let cells = matrix.sources().flat_map(|source| matrix.row(source)).flatten();
                cells.map(|cell| cell.duration_s).collect()
            }
            Self::Isochrones(results) => {
                let documents = results.iter().map(|it| serde_json::from_str(&it.to_geojson()));
                let documents = documents.collect::<Result<Vec<Value>, _>>()?;
                documents.iter().flat_map(|json| select_numbers(json, LATITUDES_PATH)).collect()
            }
        })
    }
}

fn select_numbers(root: &Value, paths: &str) -> Vec<f64> {
    fn select_children<'a>(parents: Vec<&'a Value>, key: &str) -> Vec<&'a Value> {
        let parents = parents.into_iter();
        match (key, key.parse::<usize>()) {
            ("*", _) => parents.filter_map(Value::as_array).flatten().collect(),
            (_, Ok(index)) => parents.filter_map(|parent| parent.get(index)).collect(),
            _ => parents.filter_map(|parent| parent.get(key)).collect(),
        }
    }
    let values =
        paths.split(' ').flat_map(|path| path.split('/').fold(vec![root], select_children));
    values.filter_map(Value::as_f64).collect()
}
