//! Faults of names and types in expressions.

problems! {
    unknown_column(name) => "the data have no column `{name}`", "`prespec describe FILE` lists a file's columns";
    unknown_function(name, functions) => "there is no function `{name}`", "use {functions}";
    computed_placeholder(inside) => "only a name can stand in a string's braces, and not `{inside}`",
        "pass the value to a function, as in `let file(year) = \"visits_{{year}}.csv\"` and `read file(start + 1)`";
    unknown_placeholder(name) => "this string uses `{{{name}}}`, but no constant has that name",
        "define it with `let {name} = …`, or write `{{{{{name}}}}}` to keep the braces";
    unknown_base(name) => "`{name}` names nothing that this block can replace",
        "`base.NAME` is the study's own setting, variable or scenario of that name";
    circle(name, route) => "`{name}` is defined in terms of itself: {route} → {name}", "define one of these without the others";
    wrong_arguments(name, example) => "`{name}` is given the wrong arguments", "write it like `{example}`";
    across_rows(name, example) => "`{name}` works across the columns of one row, and is given only one",
        "write it like `{example}`; no expression looks across rows";
    list_as_value() => "a list cannot stand where one value is wanted", "to test for any of several values, write `x in [1, 2]`";
    map_as_value() => "`{{ … }}` cannot stand where one value is wanted", "write `case {{ … }}` or `levels(x, {{ … }})`";
    scenario_as_value(name) => "`{name}` is a scenario, and one value is wanted here",
        "write `complete({name})` to test its predictors, or rename the scenario if a column is meant";
    empty_case() => "this `case` has no condition", "write it like `case {{ age < 65: \"younger\", else: \"older\" }}`";
    empty_list() => "this list is empty", "put at least one item in it";
    repeated_key(key) => "`{key}` is listed twice", "remove one of them";
    bad_cuts() => "cut points must be numbers in rising order", "write them like `[45, 65]`";
    bad_date(text) => "{text} is not a date", "write year, month and day, like \"2015-01-31\"";
    date_of_value() => "`date` takes only a written date", "write `date(\"2015-01-31\")`; a column of dates needs no call";
    not_constant(name) => "a fixed value is wanted here, but `{name}` is no constant",
        "put text in quotation marks, \"{name}\", or define it with `let {name} = …`";
    not_computable(value) => "`{value}` gives no fixed value", "write the value itself";
    quoted_name(name) => "this is text, and a column is wanted", "write {name} with no quotation marks";
    ambiguous_column(key) => "`{key}` stands for two different values", "give one of them a name in `variables`";
    outcome_as_column(name) => "`{name}` is the outcome, and cannot be used here",
        "remove it; if a column of the same name is meant, rename the outcome";

    not_a_condition(value, found, example) => "a condition is wanted, but `{value}` is {found}", "compare it, as in `{value} {example}`";
    value_as_condition(value) => "a condition is wanted, but `{value}` is only a value",
        "name the column in each comparison, as in `x == {value}`, or write `x in [{value}, …]`";
    not_a_number(value, found) => "a number is wanted, but `{value}` is {found}",
        "give its levels numbers with `case {{ … }}`; if it should hold numbers, list its stray text under `missing`";
    quoted_value(value) => "a number is wanted, but {value} is text", "remove the quotation marks";
    not_a_date(value, found) => "a date is wanted, but `{value}` is {found}",
        "use a column that holds dates, or write `date(\"2015-01-31\")`";
    date_as_number(value) => "a number is wanted, but `{value}` is a date", "write `days(from, to)` or `year({value})`";
    compared_with_unknown(not, value) => "a comparison with `unknown` is never true", "write `{not}missing({value})`";
    always_true(value) => "every value of `{value}` passes one of these two tests", "write `and` if both must hold";
    never_true(value) => "no value of `{value}` passes both of these tests", "write `or` if either will do";
    range_of_codes(from, to) => "this is arithmetic, and not the range from {from} to {to}",
        "list every value with commas; a condition can also say `x >= {from} and x <= {to}`";
    unordered(value, found) => "`{value}` is {found}, which has no order",
        "list the levels, as in `{value} in [\"a\", \"b\"]`, or compare a labelled column's codes with `number({value})`";
    logical_with_number(value, number) => "`{value}` is true or false, and is never {number}", "write `{value}` or `not {value}`";
    unknown_level(value, level, levels) => "`{value}` has no level {level}", "its levels are {levels}";
    unquoted_level(level, quoted) => "`{level}` is a level, and not a column", "write {quoted}, in quotation marks";
    incomparable(left, left_type, right, right_type) => "`{left}` is {left_type}, and cannot be compared with `{right}`, which is {right_type}",
        "write numbers and `true` bare, and levels and dates in quotation marks";
    wrong_code(value, found, code) => "`{value}` is {found}, and cannot hold the code {code}",
        "write number codes bare, and text codes in quotation marks";
    level_before_code(code, level) => "a level stands before its code here", "turn each pair round, as in `{{ {code}: {level} }}`";
    word_for_code(value, word) => "`{value}` holds numbers, and no text such as {word}",
        "write its code, as in `{value} == 1`; `prespec describe FILE` lists the codes";
    mixed_branches(value, found, first) => "`{value}` is {found}, but the first choice is {first}",
        "give every choice the same type; `unknown` fits any";
    date_as_predictor(value) => "`{value}` is a date, and cannot be a predictor", "use `year({value})` or `days(from, {value})`";
    date_among_columns(name) => "`columns(…)` takes `{name}`, a date, which cannot be a predictor", "add `{name}` to `except = […]`";
    spline_of(value, found) => "a spline needs a number, but `{value}` is {found}", "list `{value}` without `spline`";
}

/// What to write for a function from R or Stata, or one that belongs elsewhere in a study.
pub fn instead_of_function(name: &str) -> Option<&'static str> {
    Some(match name {
        "c" | "list" => super::USE_LIST,
        "is.na" | "isna" | "is_na" | "is.null" | "mi" => "write `missing(x)`",
        "complete.cases" => "write `complete([a, b])`",
        "log" => "write `ln(x)` for the natural logarithm, or `log10(x)`",
        "ifelse" | "if_else" | "cond" => "write `if condition then a else b`",
        "case_when" | "switch" | "case" => "write `case { condition: value, else: value }`",
        "factor" | "as.factor" => {
            "write `category(x)`, or `levels(x, { 1: \"male\", 2: \"female\" })` to name the levels"
        }
        "as.numeric" | "as.integer" => "write `number(x)`",
        "as.Date" | "mdy" | "td" => "write `date(\"2015-01-31\")`",
        "difftime" => "write `days(from, to)`",
        "cut" => "write `bands(x, [45, 65])`; 45 itself goes in the band above, as with `right = FALSE` in R",
        "inlist" => "write `x in [1, 2]`",
        "inrange" | "between" => "write `x >= low and x <= high`",
        "pmin" | "rowmin" => "write `min(a, b)`",
        "pmax" | "rowmax" => "write `max(a, b)`",
        "rowMeans" | "rowmean" => "write `mean(a, b)`",
        "rowSums" | "rowtotal" => "write `sum(a, b)`",
        "coalesce" => "write `first_known(a, b)`",
        "plogis" | "invlogit" => "write `expit(x)`",
        "rcs" | "ns" | "bs" | "poly" => "write `spline(x, knots = 4)` in a scenario",
        "median" | "sd" | "quantile" | "scale" => {
            "no expression looks across rows; scaling and imputation are learned by the `procedure`"
        }
        "spline" | "interaction" | "columns" => "this can only be an item of a scenario",
        "random" => "this can only be a whole line of `split`, as in `test holdout = random(0.2)`",
        "tune" => "this can only be a whole setting of a learner",
        "first" | "last" | "any" => "this can only be a line of `summarise`",
        _ => return None,
    })
}
