//! Studies against the types of their columns, and where values come from.

use indexmap::IndexMap;
use prespec::lang::{self, Diagnostic, Study, Type};

use super::{FULL, compile, with};

fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

fn category(levels: &[&str], coded: bool) -> Type {
    Type::Category { levels: strings(levels), coded }
}

fn columns() -> IndexMap<String, Type> {
    let numbers = ["n", "status", "age", "BMI", "Body mass", "w", "year"].map(|name| (name, Type::Number));
    let others = [
        ("sex", category(&["male", "female"], true)),
        ("town", Type::Text { values: strings(&["Leeds", "York"]) }),
        ("smoker", Type::Logical),
        ("seen", Type::Date),
        ("dataset", category(&["d"], false)),
    ];
    numbers.into_iter().chain(others).map(|(name, found)| (name.to_owned(), found)).collect()
}

pub fn try_bind(study: &Study) -> Result<Study, Vec<Diagnostic>> {
    lang::bind(study, &columns(), &strings(&["undecoded"]))
}

#[test]
fn expressions_have_their_types() {
    let cases = [
        ("smoker + 2 * sex", Type::Number),
        ("smoker == 1 and sex == 2 and sex != \"male\" and town in [\"York\"]", Type::Logical),
        ("seen >= \"2015-01-31\" or date(\"2015-01-31\") == seen", Type::Logical),
        ("days(\"2015-01-31\", seen) + year(seen)", Type::Number),
        ("max(seen, date(\"2015-01-31\"))", Type::Date),
        ("if smoker then unknown else age > 3", Type::Logical),
        ("if smoker then 2 else age > 3", Type::Number),
        (
            "case { smoker: \"z\", age > 3: \"a\", age > 2: \"z\", else: town }",
            category(&["z", "a", "Leeds", "York"], false),
        ),
        ("levels(sex, { 2: \"f\", 1: \"m\", 9: \"f\" })", category(&["f", "m"], false)),
        ("bands(age, [45, 65.5])", category(&["under 45", "45 to under 65.5", "65.5 or more"], false)),
        ("first_known(BMI, `Body mass`)", Type::Number),
    ];
    for (expression, expected) in cases {
        let study = with(&format!("variables {{ x = {expression} }}"));
        assert_eq!(lang::bind_variables(&study.variables, &columns(), &[]).unwrap()["x"], expected, "{expression}");
    }
}

#[test]
fn summaries_have_their_types() {
    let study = with(
        r#"dataset e { read "e", summarise "l" on n { a = last(town, by = seen), b = max(seen), c = any(smoker), d = mean(town) } }"#,
    );
    let types = study.datasets[1].summaries().map(|summary| lang::type_of_summary(summary, &columns(), &[]).ok());
    assert_eq!(
        types.collect::<Vec<_>>(),
        [Some(columns()["town"].clone()), Some(Type::Date), Some(Type::Logical), None]
    );
}

#[test]
fn dates_count_days_from_1970() {
    // 45 years with 11 leap days, and 30 days.
    assert_eq!(lang::dates::parse("2015-01-31"), Some(45.0 * 365.0 + 11.0 + 30.0));
    assert_eq!(lang::dates::parse("1969-12-31"), Some(-1.0));
    assert_eq!(["2015-02-30", "20150131", "31/01/2015"].map(lang::dates::parse), [None; 3]);
}

#[test]
fn all_columns_leaves_out_what_defines_the_study() {
    let study = compile(
        r#"dataset d { read "d.csv", id = n }
        variables { ill = status == 1 }
        outcome sick { positive = ill }
        survey { weight = w }
        split { test late = year > 2015 }
        scenario all = columns(except = [seen, undecoded]) + [spline(age)]
        model plain = logistic()
        variant wider { outcome sick { positive = ill or smoker } }"#,
    );
    assert!(study.needs_every_column());
    let bound = try_bind(&study).unwrap();
    assert_eq!(bound.scenarios["all"].predictors(), ["BMI", "Body mass", "sex", "town", "smoker", "age"]);
    assert_eq!(bound.variants["wider"].study.scenarios["all"].predictors(), ["BMI", "Body mass", "sex", "town", "age"]);
    assert_eq!(bound.columns["Body mass"].to_string(), "`Body mass`");
}

fn routes(study: &Study, key: &str) -> Vec<String> {
    let route = |chain: lang::Chain| {
        chain.links.into_iter().map(|link| link.name).chain([chain.column]).collect::<Vec<_>>().join(" < ")
    };
    let mut routes: Vec<_> = study.lineage(&study.columns[key]).into_iter().map(route).collect();
    routes.sort();
    routes
}

#[test]
fn lineage_passes_through_variables_functions_datasets_and_summaries() {
    let study = compile(FULL);
    assert_eq!(
        routes(&study, "pressure"),
        ["dbp", "dbp2", "sbp", "sbp2"].map(|end| format!("pressure < raised < {end}"))
    );
    let ends = ["admitted", "creatinine", "taken", "value"];
    assert_eq!(routes(&study, "kidney"), ends.map(|end| format!("kidney < capped < creatinine < {end}")));
    for chain in study.lineage(&study.columns["kidney"]) {
        assert_eq!(&FULL[chain.links[1].span.start..chain.links[1].span.end], "capped");
    }
}

#[test]
fn lineage_follows_each_variable_once() {
    let lines: String = (1..90).map(|step| format!("v{step} = v{0} * v{0}\n", step - 1)).collect();
    let study = with(&format!("variables {{\n{lines}}}\nscenario deep = [v89]"));
    let chains = study.lineage(&study.columns["v89"]);
    assert_eq!((chains.len(), chains[0].column.as_str(), chains[0].links.len()), (1, "v0", 89));
}
