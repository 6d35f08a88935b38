//! Text that does not parse, or that is past a limit.

problems! {
    expected(wanted, found) => "expected {wanted}, but found {found}", "check the line against docs/language.md";
    no_declaration(word, keywords) => "`{word}` does not start a declaration", "start the line with {keywords}";
    bare_assignment(name) => "`{name}` is defined outside any declaration",
        "write `let {name} = …` for a constant, or `variables {{ {name} = … }}` for a value in each row";
    belongs_in(word, home) => "`{word}` does not belong here", "put this line inside `{home} {{ … }}`";
    fixed_in_variant(keyword) => "a variant cannot change `{keyword}`",
        "it may hold `variables`, `survey`, `cohort`, `outcome`, `procedure` and `scenario`";
    unnamed_test() => "a test partition needs a name", "write `test holdout = …`";
    if_without_else() => "this `if` has no `else`", "add `else` and a value, or `else unknown` to leave the rest missing";

    curly_quotes() => "curly quotation marks do not make a string", "use the straight mark \" at both ends";
    single_quotes() => "single quotation marks do not make a string", "use the double mark \" at both ends";
    unclosed_quote(mark) => "this {mark} is never closed", "add a closing {mark} on the same line";
    unclosed_bracket(open, close) => "this `{open}` is never closed", "add the `{close}` that ends it";
    unopened_bracket(close) => "this `{close}` closes nothing", "remove it, or add the bracket that opens it";
    unquoted_path(path) => "a path needs quotation marks", "write \"{path}\"";

    foreign_command(hint) => "this is a command of R or Stata, and no line of a study", "{hint}";
    if_for_when() => "a cohort's condition does not follow `if`", "write `when`";
    trailing_if(condition, value) => "an `if` cannot follow its value", "write `if {condition} then {value} else unknown`, with a value of your own after `else`";
    bare_condition(condition) => "this condition is not set to anything", "write `positive = {condition}`";
    bare_predictors(names) => "a scenario's predictors stand in square brackets", "write `[{names}]`";
    names_in_a_row(list, name) => "nothing stands between these names",
        "write `{list}` with commas, or, if it is one column, `{name}` with the backticks";
    foreign_interaction(one, other) => "`:` does not make an interaction", "write `interaction({one}, {other})`";
    hash_between_names(one, other) => "`#` starts a comment, and does not make an interaction",
        "write `interaction({one}, {other})`; if a comment is meant, put a space before the `#`";
    foreign_missing_test(not, column) => "this is not how a missing value is tested", "write `{not}missing({column})`";
    foreign_symbol(symbol, ours) => "`{symbol}` is not an operator here", "write `{ours}`";
    foreign_in() => "this is not how a list of values is tested", "write `x in [1, 2]`";
    foreign_comment(symbol) => "`{symbol}` does not start a comment", "write `#`";
    foreign_logical(word, ours) => "`{word}` is not a value here", "write `{ours}`";
    foreign_missing(word) => "`{word}` is not a value here",
        "test with `missing(x)`, or write `unknown` for a missing value; a column named {word} needs backticks";
    dot_as_missing() => "`.` is not a value here", "test with `missing(x)`, or write `unknown` for a missing value";
    decimal_comma() => "a number has no comma inside", "write a decimal point, as in `0.5`, and no separator, as in `1500`";
    sign_or_minus() => "this could be two numbers or a subtraction", "put a comma between them, or a space after the `-`";
    semicolon() => "`;` does not end a statement", "use a new line, or a comma inside a block";
    arrow() => "`<-` is not an operator here", "write `=` to define a name, or `< -` to compare with a negative number";
    formula() => "a study has no formulas",
        "list the predictors in `scenario main = [age, sex]`, define the `outcome`, and write `model m = logistic()`";
    dollar() => "`$` does not pick a column", "write the column's name alone";
    percent(share) => "a share is not written with `%`", "write `{share}`";
    percent_or_share(number, share) => "a number is not written with `%`",
        "write `{number}` if the column holds percentages, or `{share}` if it holds shares";
    unit(word, number) => "`{word}` cannot follow a number", "write `{number}` alone, with any unit in a label; or put a comma or an operator between the two";
    training_line(word) => "`split` has no `{word}` line", "remove it: the model learns from the rows that no `test` line takes";
    not_equals(symbol) => "`{symbol}` does not define a name", "write a single `=`";
    single_equals() => "`=` defines a name, and does not compare", "write `==` to compare; if a new name starts here, put a comma before it";
    entry_colon() => "a key and its value are not joined by `=`", "write `:`, as in `{{ 1: \"male\", 2: \"female\" }}`";
    range() => "`:` does not make a range", "list the values, as in `[1, 2, 3]`, or write `x >= 1 and x <= 3`";
    digit_first(name) => "`{name}` is neither a number nor a name",
        "for a column, write `{name}` with the backticks; to multiply, write `*`";
    chained_comparison() => "comparisons cannot be chained", "name the middle value twice: `a <= x <= b` is written `a <= x and x <= b`";
    bare_date() => "a date needs quotation marks", "write year, month and day, like \"2015-01-31\"";
    leading_zero(number) => "`{number}` has a leading zero",
        "write numbers like 1000 and 0.05, with no comma inside; a code with leading zeros is text, \"{number}\"";
    number_too_large() => "this number is too large", "write one below 1e308";

    study_too_long(limit) => "the study is longer than {limit} bytes", "check that this is a study and not a data file";
    too_many_declarations(limit) => "the study has more than {limit} declarations", "split it into several studies";
    nested_too_deeply(limit) => "brackets and `if`s are nested more than {limit} deep",
        "name the inner parts in `variables`, or use `case {{ … }}` for many branches";
    expression_too_deep(limit) => "this expression is more than {limit} operations deep",
        "name its parts in `variables`, or add many terms with `sum(a, b, …)`";
    derived_too_deeply(name, limit) => "`{name}` comes from a chain of more than {limit} variables",
        "define it in fewer steps";
    expands_too_far(limit) => "filling in the study's functions, stacks and variants takes more than {limit} steps",
        "name repeated parts in `variables`, or use fewer variants";
    text_too_long(limit) => "this string is longer than {limit} bytes", "shorten it; long prose belongs in the manuscript";
    too_many_sources(limit) => "the study reads more than {limit} files", "append some of them beforehand";
    grid_too_large(limit) => "this tuning grid has more than {limit} candidates", "list fewer values in `tune(…)`";
}

pub const SEPARATE: &str =
    "put a comma or an operator between the two; a name with spaces is written in backticks, like `Body mass`";

/// A hint that shows how a declaration is written.
pub fn example(keyword: &str) -> String {
    let example = match keyword {
        "study" => r#"study "Title" { seed = 1 }"#,
        "let" => "let limit = 18",
        "dataset" => r#"dataset patients { read "patients.csv" }"#,
        "missing" => "missing [7, 9] in [smoking, alcohol]",
        "join" => r#"join "labs.csv" on patient"#,
        "rename" => "rename AGE to age",
        "absent" => "absent [pulse]",
        "stack" => r#"stack year in [2019, 2020] { read "visits_{year}.csv" }"#,
        "survey" => "survey { weight = w, strata = stratum, cluster = psu }",
        "variables" => r#"variables { older "Aged 65 or more" = age >= 65 }"#,
        "cohort" => r#"cohort { include "adults" when age >= 18 }"#,
        "outcome" => "outcome death { positive = died == 1 }",
        "scenario" => "scenario main = [age, sex]",
        "split" => "split { test holdout = random(0.2) }",
        "procedure" => "procedure { threshold = 0.2 }",
        "intervals" => "intervals = bootstrap(replicates = 1000)",
        "variant" => r#"variant older { cohort { include "65 or more" when age >= 65 } }"#,
        "analysis" => "analysis gain = compare(against = plain)",
        "waive" => r#"waive zero_weight because "…""#,
        _ => "model plain = logistic()",
    };
    format!("write it like `{example}`")
}
