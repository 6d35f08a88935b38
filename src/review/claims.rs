//! The numbers that a manuscript prints, each with its place in the results.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::{Error, check_version, from_yaml};
use super::printed::Printed;
use crate::report;

const VERSION: u32 = 1;

/// Every field is read as text, so that `0.80` keeps its last digit.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    says: String,
    path: String,
    #[serde(default, rename = "where")]
    conditions: IndexMap<String, String>,
    #[serde(default)]
    field: Option<String>,
    value: String,
    #[serde(default)]
    within: Option<String>,
}

/// A bare list is version 1.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Versioned {
    version: u32,
    claims: Vec<Claim>,
}

#[derive(Debug, Serialize)]
pub struct CheckedClaim {
    pub says: String,
    /// With its row and field.
    pub path: String,
    pub value: String,
    pub within: Option<String>,
    /// What the results hold there, or why they hold nothing.
    pub found: String,
    pub matches: bool,
}

pub fn parse_claims(text: &str) -> Result<Vec<Claim>, Error> {
    let claims = match from_yaml::<Option<Value>>(text)? {
        None => Vec::new(),
        Some(Value::Array(_)) => from_yaml(text)?,
        Some(Value::Object(fields)) if fields.contains_key("claims") => {
            let file: Versioned = from_yaml(text)?;
            check_version("the file", file.version, VERSION)?;
            file.claims
        }
        Some(_) => return Err(Error(format!("it is no list of claims. Start each with a dash: {EXAMPLE}"))),
    };
    if claims.is_empty() {
        return Err(Error(format!("it holds no claim. Write one for each number of the manuscript: {EXAMPLE}")));
    }
    claims.iter().try_for_each(|claim| claim.tolerance().map(drop))?;
    Ok(claims)
}

const EXAMPLE: &str = r#"- { says: "Table 1", path: cohort.n, value: "1,234" }"#;

impl Claim {
    /// In the unit of the claim's value: beside a percentage, `0.5` and `0.5%` are both half a point.
    fn tolerance(&self) -> Result<Option<f64>, Error> {
        let Some(within) = &self.within else { return Ok(None) };
        let fault = |cause| Error(format!("in the claim {:?}, `within` {cause}", self.says));
        let value = Printed::parse(&self.value).filter(|value| !value.is_bound());
        let value = value.ok_or_else(|| fault("needs a plain number as its `value`"))?;
        let within = Printed::parse(within).filter(|within| within.value >= 0.0 && !within.is_bound());
        match within.ok_or_else(|| fault("must be a number from 0 up, such as 0.005"))? {
            within if within.is_percentage && !value.is_percentage => Err(fault("must be in the unit of `value`")),
            within => Ok(Some(within.value)),
        }
    }

    pub fn check(&self, results: &Value) -> CheckedClaim {
        let (found, matches) = self.compare(results).unwrap_or_else(|reason| (reason, false));
        let conditions = Vec::from_iter(self.conditions.iter().map(|(name, value)| format!("{name}={value}")));
        let row = if conditions.is_empty() { String::new() } else { format!("[{}]", conditions.join(", ")) };
        let field = self.field.as_ref().map(|field| format!(".{field}")).unwrap_or_default();
        CheckedClaim {
            says: self.says.clone(),
            path: format!("{}{row}{field}", self.path),
            value: self.value.clone(),
            within: self.within.clone(),
            found,
            matches,
        }
    }

    fn compare(&self, results: &Value) -> Result<(String, bool), String> {
        let conditions = Vec::from_iter(self.conditions.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        let nothing = |error: report::Error| format!("nothing: {error}");
        let holder = report::lookup(results, &self.path, &conditions).map_err(nothing)?;
        let found = match &self.field {
            Some(field) => report::field(holder, &self.path, field).map_err(nothing)?,
            None => holder.get("estimate").unwrap_or(holder),
        };
        match found {
            Value::Number(number) => {
                let found = number.as_f64().unwrap_or(f64::NAN);
                let unread =
                    || format!("{found}, but the claim is not one number such as 0.836, 1,234, 13.2% or <0.001");
                let printed = Printed::parse(&self.value).ok_or_else(unread)?;
                Ok((printed.show(found), printed.matches(found, self.tolerance().map_err(|error| error.0)?)))
            }
            Value::String(text) => Ok((text.clone(), *text == self.value)),
            Value::Bool(logical) => Ok((logical.to_string(), logical.to_string() == self.value)),
            Value::Null => {
                Err(format!("no value: {}", holder["reason"].as_str().unwrap_or("it is undefined or withheld")))
            }
            _ => Err("several values: lengthen the path, or add `where` and `field`".to_owned()),
        }
    }
}
