//! Looking up an option by name, and applying its value to a request.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::option_table::list_options;
use super::options::{OptionSpec, Setter};
use super::parsed::Request;
use super::raw_value::RawValue;
use crate::error::{ErrorCode, Result, truncate_input};

impl OptionSpec {
    pub(super) fn apply(&self, request: &mut Request, raw_value: RawValue<'_>) -> Result<()> {
        if matches!(raw_value, RawValue::Json(value) if value.is_null() || value.as_array().is_some_and(Vec::is_empty))
        {
            return Ok(());
        }
        let make_error = || {
            let code = if self.name == "exclude" {
                ErrorCode::InvalidValue
            } else {
                ErrorCode::InvalidQuery
            };
            let expected = match raw_value {
                RawValue::Text(_) => self.value_type.description.into(),
                RawValue::Json(_) => self
                    .value_type
                    .description
                    .replace("a ;-list", "an array")
                    .replace("a ,-list", "an array"),
            };
            code.with_message(format!("{} must be {expected}, not {raw_value}", self.name))
        };
        match self.set {
            Setter::Field(set) => set(request, raw_value).ok_or_else(make_error),
            Setter::Param { convert, is_repeatable } => request.add_param(
                self.name,
                convert(raw_value).ok_or_else(make_error)?,
                is_repeatable,
            ),
        }
    }
}

impl Request {
    pub(super) fn set_option(&mut self, name: &str, raw_value: RawValue<'_>) -> Result<()> {
        let service = self.service;
        let Some(option) = list_options(service).find(|option| option.name == name) else {
            let (name, service_name) = (truncate_input(name), service.name());
            let similarity = |option: &&OptionSpec| {
                strsim::normalized_damerau_levenshtein(option.name, &name.to_lowercase())
            };
            let most_similar = list_options(service)
                .max_by(|left, right| similarity(left).total_cmp(&similarity(right)));
            let hint = match most_similar.filter(|option| similarity(option) > 0.6) {
                Some(option) => format!("did you mean {}?", option.name),
                None => "remove it".into(),
            };
            return Err(ErrorCode::InvalidQuery
                .with_message(format!("{name:?} is not an option of {service_name}; {hint}")));
        };
        option.apply(self, raw_value)
    }

    fn add_param(&mut self, name: &str, value: Value, is_repeatable: bool) -> Result<()> {
        match (self.param_values.entry(name).or_insert(Value::Null), value) {
            (Value::Array(items), Value::Array(added)) if is_repeatable => items.extend(added),
            (Value::Array(_), _) => {
                return Err(ErrorCode::InvalidOptions
                    .with_message(format!("{name} is repeated; give all of its values once")));
            }
            (entry, value) => *entry = value,
        }
        Ok(())
    }

    /// Fills the parameter groups, once all options are set.
    pub(super) fn deserialize_params(&mut self) -> Result<()> {
        if self.param_values.is_empty() {
            return Ok(());
        }
        let values = std::mem::take(&mut self.param_values);
        update_group(&mut self.changes, &values)?;
        update_group(&mut self.snapping, &values)?;
        update_group(&mut self.off_road, &values)?;
        update_group(&mut self.time, &values)?;
        for time in [&mut self.time.depart_at, &mut self.time.arrive_by].into_iter().flatten() {
            // A URL turns the unescaped `+` of an offset into a space.
            if let Some((local_time, offset)) =
                time.trim().rsplit_once(' ').filter(|(local_time, _)| local_time.contains(':'))
            {
                *time = format!("{local_time}+{offset}");
            }
        }
        update_group(&mut self.dwell, &values)?;
        update_group(&mut self.search, &values)?;
        update_group(&mut self.details, &values)?;
        update_group(&mut self.isochrone, &values)?;
        update_group(&mut self.matching, &values)?;
        update_group(&mut self.loop_params, &values)?;
        update_group(&mut self.places, &values)?;
        update_group(&mut self.trip, &values)
    }
}

/// Sets the fields of `group` that `values` names. The other fields keep their values, because
/// the protocol's options may have set them.
fn update_group<T: Serialize + DeserializeOwned>(
    group: &mut T,
    values: &Map<String, Value>,
) -> Result<()> {
    let mut fields = json!(group);
    for (name, value) in values {
        if let Some(field) = fields.get_mut(name) {
            field.clone_from(value);
        }
    }
    *group = T::deserialize(fields).map_err(|cause| {
        // The cause does not name its field, so find the first that is invalid by itself.
        let describe_error = |(name, value): (&String, &Value)| {
            let cause = T::deserialize(json!({name: value})).err()?;
            Some(format!("{name} is invalid: {cause}"))
        };
        let message = values.iter().find_map(describe_error).unwrap_or_else(|| cause.to_string());
        ErrorCode::InvalidQuery.with_message(message)
    })?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::url::RequestUri;

    #[test]
    fn derived_option_keeps_fields_set_by_protocol_options() {
        let uri = RequestUri::new(
            "/trip/v1/car/1,1;2,2?roundtrip=false&steps=true&exclude=toll&height=3",
        );
        let request = uri.parse_request(&uri.parse_path().unwrap(), None).unwrap();
        assert!(request.trip.open && request.details.steps);
        assert_eq!((request.changes.avoid.len(), request.changes.height), (1, Some(3.0)));
    }
}
