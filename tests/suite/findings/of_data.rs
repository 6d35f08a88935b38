use super::{SILENT, audit_built, messages, raised};
use crate::cohorts::folder::{asking, build, generate};

const PUBLIC: &str = "study { data = public }\n";

/// A public study with the predictor `x`.
fn of_x(more: &str) -> String {
    format!("{PUBLIC}{more}{}", asking("x"))
}

/// Rows of `y`, which alternates from 0, the row's number `n`, and `x`.
fn with_x<X: std::fmt::Display>(rows: usize, x: impl Fn(usize) -> X) -> String {
    generate("y,n,x", rows, |row| format!("{},{row},{}", row % 2, x(row)))
}

fn or_missing(missing: bool, value: usize) -> String {
    if missing { String::new() } else { value.to_string() }
}

#[test]
fn zero_weight() {
    let study = format!("{PUBLIC}survey {{ weight = w }}");
    assert_eq!(
        raised("zero_weight", &study, "y,w 1,0 1, 0,2 1,3"),
        ["the survey weight is zero or missing in 2 of 4 cohort rows (50%), all of them cases"]
    );
    assert_eq!(raised("zero_weight", &(study + "\ncohort { include when w > 0 }"), "y,w 1,0 0,1e-300 1,3"), SILENT);
}

#[test]
fn partition_overlap() {
    let study = format!(
        "{PUBLIC}dataset a {{ read \"a.csv\", person = who }}\nsurvey {{ cluster = y }}\nsplit {{ test late = year > 1 }}"
    );
    let rows = "y,who,year 1,1,1 0,2,1 1,3,2 0,4,2";
    assert_eq!(raised("partition_overlap", &study, rows), SILENT);
    assert_eq!(
        raised("partition_overlap", &study, &format!("{rows} 0,1,2 1,1,3")),
        ["the partitions `fit` and `late` share 1 person"]
    );
}

#[test]
fn outcome_unknown() {
    let study = format!("{PUBLIC}outcome d {{ positive = a == 1 or b == 1 }}");
    assert_eq!(
        raised("outcome_unknown", &study, "a,b,c 1,,1 0,,1 ,,1 0,0,1"),
        ["the outcome is unknown in 2 of 4 rows (50%); missing there: `b` in all and `a` in 1 of 2 rows (50%)"]
    );
    assert_eq!(raised("outcome_unknown", &study, "a,b 1, ,1 0,0"), SILENT);
}

#[test]
fn ignored_design() {
    let rows = "y,x,WTMEC2YR,SDMVSTRA,SDMVPSU 1,1,1,1,1 0,2,1,1,2";
    assert_eq!(
        raised("ignored_design", "survey { strata = SDMVSTRA }", rows),
        ["the data have `WTMEC2YR` and `SDMVPSU` for a survey design, but the study sets no `weight` or `cluster`"]
    );
    let whole = of_x("survey { weight = WTMEC2YR, strata = SDMVSTRA, cluster = SDMVPSU }\nmodel old = score(x)");
    let compared = |study: &str, test| format!("{study}analysis gain = compare(against = plain, test = {test})");
    assert_eq!(raised("ignored_design", &compared(&whole, "bootstrap"), rows), SILENT);
    assert_eq!(
        raised("ignored_design", &compared(&whole, "delong"), rows),
        ["`gain` uses DeLong's test, which ignores the survey design"]
    );
    assert_eq!(raised("ignored_design", &compared(&of_x("model old = score(x)"), "delong"), "y,x 1,1 0,2"), SILENT);
}

#[test]
fn subsample_weight() {
    let raised = |weight, predictor| {
        let study = format!(
            "dataset a {{ id = id, read \"a.csv\", join \"b.csv\" }}\nsurvey {{ weight = {weight} }}{}",
            asking(predictor)
        );
        let files = [("a.csv", "id,y,age,WTMEC2YR 1,1,40,1 2,0,50,1"), ("b.csv", "id,glucose,WTSAF2YR 1,5,2 2,6,2")];
        messages(&audit_built(&build(&study, &files), false), "subsample_weight")
    };
    assert_eq!(
        raised("WTMEC2YR", "glucose"),
        ["the study uses `glucose` from b.csv, a subsample with its own weight `WTSAF2YR`"]
    );
    assert_eq!(raised("WTSAF2YR / 2", "glucose"), SILENT);
    assert_eq!(raised("WTMEC2YR", "age"), SILENT);
}

#[test]
fn near_perfect_predictor() {
    // With k of the 20 cases tied with every non-case, the AUC is 1 − k / 40.
    let raised = |tied: usize, [low, high]: [&str; 2]| {
        raised(
            "near_perfect_predictor",
            &of_x(""),
            &with_x(40, |row| if row % 2 == 1 && row / 2 >= tied { high } else { low }),
        )
    };
    for values in [["1", "2"], ["2", "1"], ["b", "a"]] {
        assert_eq!(raised(2, values), ["`x` alone has an AUC of 0.95 on the development rows"]);
        assert_eq!(raised(3, values), SILENT);
    }
    let only_in_test = with_x(1000, |row| if row < 10 { 0 } else { row % 2 });
    assert_eq!(super::raised("near_perfect_predictor", &of_x("split { test late = n >= 10 }"), &only_in_test), SILENT);
}

#[test]
fn informative_missingness() {
    // Among 100 known rows, half are cases.
    let raised = |missing: usize, cases: usize| {
        let rows = generate("y,x", 100 + missing, |row| {
            format!(
                "{},{}",
                if row < 100 { row % 2 } else { usize::from(row < 100 + cases) },
                or_missing(row >= 100, row)
            )
        });
        raised("informative_missingness", &of_x(""), &rows)
    };
    assert_eq!(
        raised(20, 16),
        ["`x` is missing in 20 of 120 development rows (17%), and 80% of those are cases, against 50% of the rest"]
    );
    assert_eq!(raised(20, 4).len(), 1);
    assert_eq!(raised(20, 15), SILENT);
    assert_eq!(raised(19, 19), SILENT);
}

#[test]
fn sentinel_codes() {
    let raised =
        |study: &str, values: &[i32]| raised("sentinel_codes", study, &with_x(values.len(), |row| values[row]));
    let plain = asking("x");
    assert_eq!(raised(&plain, &[1, 5, 7, 9]), ["`x` is read as a number, but 7 and 9 may stand for no answer there"]);
    assert_eq!(raised(&plain, &[30, 84, 99]).len(), 1);
    assert_eq!(raised(&plain, &[30, 85, 99, 7, 77]), SILENT);
    assert_eq!(raised(&plain, &[30, -99]).len(), 1);
    assert_eq!(raised(&plain, &[30, -99, -1]), SILENT);

    assert_eq!(raised(&plain, &[vec![1; 100], Vec::from_iter(0..23)].concat()), SILENT, "a count");
    let measured = |others: &[i32]| raised(&plain, &[others, &Vec::from_iter(201..220)].concat());
    assert_eq!(measured(&[0, 51]), ["`x` is read as a number, but 0 may stand for no answer there"]);
    assert_eq!(
        measured(&[0, 51, -9, 9999]),
        ["`x` is read as a number, but -9, 0 and 9999 may stand for no answer there"]
    );
    for others in [&[51][..], &[0], &[0, 50], &[0, 51, 7], &[0, 51, -1]] {
        assert_eq!(measured(others), SILENT, "{others:?}");
    }

    let through = |definition: &str| raised(&format!("{definition}{}", asking("v")), &[1, 2, 9]);
    assert_eq!(through("variables { v = bands(x, [2]) }").len(), 1);
    assert_eq!(through("dataset a { read \"a.csv\", variables { v = 18 * x } }").len(), 1);
    assert_eq!(through("variables { v = x == 1 }"), SILENT);
    assert_eq!(through("variables { v = if x < 7 then x else unknown }"), SILENT);
    assert_eq!(through("dataset a { read \"a.csv\", missing [9] in [x] }\nvariables { v = x }"), SILENT);
}

#[test]
fn sentinel_codes_in_the_outcome() {
    let raised = |study: &str| raised("sentinel_codes", study, "a,b 0,5 1,6 9,5 0,99 1,8");
    assert_eq!(
        raised("outcome d { positive = a == 1 }"),
        ["`a` decides the outcome, but 9 may stand for no answer there"]
    );
    assert_eq!(
        raised("outcome d { positive = b >= 6.5 }"),
        ["`b` decides the outcome, but 99 may stand for no answer there"]
    );
    assert_eq!(raised("outcome d { positive = a == 1, negative = a != 1 }").len(), 1);
    assert_eq!(raised("outcome d { positive = a == 1, negative = a == 0 }"), SILENT);
    assert_eq!(raised("outcome d { positive = a == 1, negative = a in [0, 9] }"), SILENT);
    assert_eq!(raised("outcome d { positive = a == 1 }\ncohort { exclude when a == 9 }"), SILENT);
}

#[test]
fn complete_case_loss() {
    let raised = |line: &str, missing| {
        raised("complete_case_loss", &format!("{PUBLIC}{line}"), &with_x(100, |row| or_missing(row < missing, row)))
    };
    let lines = [
        "cohort { include \"known\" when complete([x]) }",
        "cohort { exclude when missing(x) }",
        "cohort { include when x >= 0 }",
        "outcome d { positive = x > 50, negative = x <= 50 }",
    ];
    assert_eq!(raised(lines[0], 11), ["the step \"known\" removes 11 of 100 rows (11%) for missing values"]);
    for line in lines {
        assert_eq!((raised(line, 11).len(), raised(line, 10).len()), (1, 0), "{line}");
    }
    assert_eq!(raised("cohort { exclude when x > 50 }", 30), SILENT);
}

#[test]
fn borderline_excluded() {
    let rows = with_x(100, |row| or_missing(row < 20, row));
    let raised = |limit| {
        raised(
            "borderline_excluded",
            &format!("{PUBLIC}outcome d {{ positive = x >= 60, negative = x < {limit} }}"),
            &rows,
        )
    };
    assert_eq!(
        raised(54),
        [
            "the outcome is known to be neither positive nor negative in 6 of 100 eligible rows (6.0%), which are left out"
        ]
    );
    assert_eq!(raised(55), SILENT);
}

#[test]
fn duplicate_rows() {
    let raised = |repeats: usize, predictors| {
        let original = |row: usize| if row >= 200 - repeats { row - 100 } else { row };
        let rows = generate("y,n,a,b,c", 200, |row| format!("{},{row},{1},{1},{1}", row % 2, original(row)));
        raised("duplicate_rows", &format!("{PUBLIC}split {{ test late = n >= 100 }}{}", asking(predictors)), &rows)
    };
    assert_eq!(
        raised(2, "a, b, c"),
        ["in `late`, a development row has the same outcome and `asked` predictors as 2 of 100 rows (2.0%)"]
    );
    assert_eq!(raised(1, "a, b, c"), SILENT);
    assert_eq!(raised(2, "a, b"), SILENT);
}

#[test]
fn unseen_level() {
    let raised = |levels: [&str; 4]| {
        raised("unseen_level", &of_x("split { test late = n >= 2 }"), &with_x(4, |row| levels[row]))
    };
    assert_eq!(
        raised(["a", "b", "a", "c"]),
        ["in 1 of 2 rows (50%) of `late`, `x` has a level that the development rows lack: \"c\""]
    );
    assert_eq!(raised(["a", "b", "a", ""]), SILENT);
    assert_eq!(raised(["1", "2", "3", "4"]), SILENT);
}

#[test]
fn mostly_imputed() {
    let raised = |missing| {
        raised(
            "mostly_imputed",
            &of_x("split { test late = n < 10 }"),
            &with_x(40, |row| or_missing(row < missing, row)),
        )
    };
    assert_eq!(raised(6), ["`x` is missing in most of `late`: in 6 of 10 rows (60%)"]);
    assert_eq!(raised(5), SILENT);
}

#[test]
fn small_sample() {
    // At a prevalence of one half the largest R² is 0.75, so 9 parameters need 9 / (−0.1 ln(1 − 0.1125 / 0.9)) = 674.0 rows,
    // and any number needs (1.96 / 0.05)² / 4 = 384.2 for the overall risk.
    let raised = |rows, predictors| {
        raised(
            "small_sample",
            &format!("{PUBLIC}{}", asking(predictors)),
            &with_x(rows, |row| format!("level{}", row % 4)),
        )
    };
    assert_eq!(
        raised(672, "x, spline(n, knots = 4), interaction(x, n)"),
        ["`asked` has 9 parameters and by Riley's criteria needs at least 674 rows, but `fit` has 672 rows"]
    );
    assert_eq!(raised(674, "x, spline(n, knots = 4), interaction(x, n)"), SILENT);
    assert_eq!((raised(384, "n").len(), raised(386, "n").len()), (1, 0));
}

#[test]
fn few_test_events() {
    let split = format!("{PUBLIC}split {{ test late = n >= 10 }}");
    assert_eq!(
        raised("few_test_events", &split, &with_x(209, |row| row)),
        ["`late` has 99 events, and validation needs at least 100"]
    );
    assert_eq!(raised("few_test_events", &split, &with_x(210, |row| row)), SILENT);
    let reversed = format!("{PUBLIC}outcome d {{ positive = y == 0 }}");
    assert_eq!(
        raised("few_test_events", &reversed, &with_x(199, |row| row)),
        ["the cohort has 99 non-events, and validation needs at least 100"]
    );
}

#[test]
fn dichotomised_predictor() {
    let raised = |definition: &str, predictors, distinct| {
        raised(
            "dichotomised_predictor",
            &format!("{definition}{}", asking(predictors)),
            &with_x(42, |row| row % distinct),
        )
    };
    let definitions = [
        "variables { v = x >= 10 }",
        "variables { v = bands(x, [5, 10]) }",
        "dataset a { read \"a.csv\", variables { v = 10 < x } }",
    ];
    for definition in definitions {
        assert_eq!(raised(definition, "v", 21), ["the predictor `v` cuts `x` into groups"]);
        assert_eq!(raised(definition, "v", 20), SILENT);
        assert_eq!(raised(definition, "v, x", 21), SILENT);
    }
    assert_eq!(raised("variables { v = if x > 10 then 10 else x }", "v", 21), SILENT);
}
