use prespec::data::Joined;

use super::folder::{asking, build, refusal};
use crate::project::Project;

fn dataset(lines: &str, names: &str) -> String {
    format!("dataset a {{\n{lines}\n}}{}", asking(names))
}

const JOINED: &str = "id = id\nread \"a.csv\"\njoin \"b.csv\"";

#[test]
fn a_join_matches_by_id_and_counts_what_it_misses() {
    let built = build(&dataset(JOINED, "x"), &[("a.csv", "id,y 3,1 1,0 2,1"), ("b.csv", "id,x 1,10 4,40 3,30 5,50")]);
    assert_eq!(built.values("x"), "30 10 -");
    assert_eq!(built.table.joins, [Joined { source: "b.csv".into(), unmatched: 1, unused: 2 }]);
    assert_eq!(built.table.sources.iter().map(|source| &source.name).collect::<Vec<_>>(), ["a.csv", "b.csv"]);
}

#[test]
fn a_header_may_be_in_another_letter_case() {
    let files = [("a.csv", "ID,Y 03,1 1,0 3,1"), ("b.csv", "Id,X 1,10 03,30 3,-9")];
    let built = build(&dataset(&format!("{JOINED}\nmissing [-9] in [x]"), "x"), &files);
    assert_eq!(built.values("x"), "30 10 -");
    assert_eq!(built.ids("fit"), ["03", "1", "3"]);

    let files = [("a.csv", "Y,Age,NOTE 1,5,a 0,6,b"), ("b.csv", "y,AGE,Note 1,7,c 0,8,d")];
    let appended = "dataset a {\nread \"a.csv\"\nread \"b.csv\"\n}";
    assert_eq!(build(&format!("{appended}{}", asking("age")), &files).values("age"), "5 6 7 8");
    let all = build(&format!("{appended}\nscenario all = columns(except = [note])\nmodel plain = logistic()"), &files);
    assert_eq!(all.study.scenarios["all"].predictors(), ["Age"]);
    assert_eq!(all.values("Age"), "5 6 7 8");
}

#[test]
fn no_column_is_read_under_two_spellings_or_guessed_among_two() {
    let twins = [("a.csv", "y,Age,AGE 1,5,7 0,6,8")];
    assert_eq!(build(&asking("AGE"), &twins).values("AGE"), "7 8");
    assert!(refusal(&asking("age"), &twins).contains("\"AGE\" and \"Age\" differ from it only in letter case"));
    assert_eq!(refusal(&asking("Y"), &twins), "the data have no column `Y`");
}

#[test]
fn a_full_stop_or_a_wide_letter_makes_no_level_unasked() {
    for other in ["south.", "ｓｏｕｔｈ", "South."] {
        let files = [("a.csv", &*format!("y,site 1,south 0,north 0,{other}"))];
        assert!(refusal(&asking("site"), &files).contains("the form of a letter or a full stop"), "{other}");
        let listed = format!("levels(site, {{ \"south\": \"s\", {other:?}: \"s\", \"north\": \"n\" }})");
        let lines = format!("variables {{ place = {listed} }}{}", asking("place"));
        assert_eq!(build(&lines, &files).values("place"), "s n s");
    }
    assert_eq!(build(&asking("site"), &[("a.csv", "y,site 1,A1.0 0,A10")]).values("site"), "A1.0 A10");
}

#[test]
fn ids_keep_their_leading_zeros() {
    let files = [("a.csv", "id,y 042,1 42,0 0042,1"), ("b.csv", "id,x 0042,3 42,2 042,1")];
    let built = build(&dataset(JOINED, "x"), &files);
    assert_eq!(built.values("x"), "1 2 3");
    assert_eq!(built.ids("fit"), ["042", "42", "0042"]);
}

#[test]
fn a_numeric_key_matches_text() {
    for other in ["id,x 7,1 42,2 A3,3", "id,x 007,1 042,2", "id,x 7.0,1 42.0,2", "id,x 7,1 042,9 42,2"] {
        assert_eq!(build(&dataset(JOINED, "x"), &[("a.csv", "id,y 42,1 7,0"), ("b.csv", other)]).values("x"), "2 1");
    }
}

#[test]
fn bad_keys_are_refused() {
    let refused = |first, second| refusal(&dataset(JOINED, "x"), &[("a.csv", first), ("b.csv", second)]);
    let (first, second) = ("id,y 1,1 2,0", "id,x 1,5 2,6");
    assert_eq!(
        refused(first, "id,x 1,5 2,6 1,7"),
        "the key `id` is repeated: `1` is in data row 1 of b.csv and data row 3 of b.csv"
    );
    assert_eq!(
        refused("id,y 1,1 1,0", second),
        "the key `id` is repeated: `1` is in data row 1 of a.csv and data row 2 of a.csv"
    );
    assert_eq!(refused(first, "id,x 1,5 ,6"), "the key `id` is missing in data row 2 of b.csv");
    assert_eq!(refused("id,y 1,1 ,0", second), "the key `id` is missing in data row 2 of a.csv");
    assert_eq!(refused(first, "key,x 1,5"), "b.csv has no column `id`");
    assert_eq!(refused(first, "id,x P1,5 P2,6"), "no `id` in b.csv matches one in a.csv");
}

#[test]
fn only_a_used_column_may_not_be_in_two_files() {
    let files = [("a.csv", "id,y,x 1,1,5 2,0,6"), ("b.csv", "id,x,z 1,7,1 2,8,2")];
    assert_eq!(
        refusal(&dataset(JOINED, "x"), &files),
        "`x` is in both a.csv and b.csv, so it is unclear which is meant"
    );
    assert_eq!(build(&dataset(JOINED, "z"), &files).values("z"), "1 2");
}

#[test]
fn many_rows_join_one() {
    let study = dataset("read \"a.csv\"\njoin \"b.csv\" on centre", "beds, centre");
    let built = build(&study, &[("a.csv", "centre,y 2,1 1,0 2,0 ,1"), ("b.csv", "centre,beds 1,100 2,200 3,300")]);
    assert_eq!(built.values("beds"), "200 100 200 -");
    assert_eq!(built.values("centre"), "2 1 2 -");
    assert_eq!((built.table.joins[0].unmatched, built.table.joins[0].unused), (1, 1));
}

#[test]
fn a_long_table_is_summarised_for_each_visit() {
    let visits = "patient,admitted,y 1,2020-03-01,1 1,2020-01-15,0 2,2020-01-01,0 3,2020-01-01,1 ,2020-01-01,1";
    let labs =
        "patient,taken,value 1,2020-02-01,8 2,2020-06-01,5 1,2020-01-01,2 1,2020-02-15, 1,2020-04-01,20 9,2020-01-01,1";
    let cases = [
        ("last(value, by = taken, when = taken < admitted)", "8 2 - - -"),
        ("first(value, by = taken)", "2 2 5 - -"),
        ("min(value)", "2 2 5 - -"),
        ("max(value, when = taken < admitted)", "8 2 - - -"),
        ("mean(value)", "10 10 5 - -"),
        ("sum(value, when = taken < admitted)", "10 2 - - -"),
        ("count(when = taken < admitted)", "3 1 0 0 -"),
        ("count(value > 4)", "2 2 1 0 -"),
        ("any(value > 10, when = taken < admitted)", "- false false false -"),
        ("any(value > 10)", "true true false false -"),
        ("max(ln(value - 2) > 0, when = value > 2)", "true true true - -"),
    ];
    let study =
        |summary| dataset(&format!("read \"a.csv\"\nsummarise \"labs.csv\" on patient {{ v = {summary} }}"), "v");
    let files = [("a.csv", visits), ("labs.csv", labs)];
    for (summary, expected) in cases {
        assert_eq!(build(&study(summary), &files).values("v"), expected, "{summary}");
    }
    assert!(refusal(&study("mean(ln(value - 2))"), &files).ends_with("in 2 rows, first in data row 1 of a.csv"));
}

const STACKED: &str = "stack wave in [1, 2] {\nread \"{wave}.csv\"\n";

#[test]
fn parts_are_renamed_recoded_and_appended() {
    let study = dataset(
        &format!("{STACKED}rename old to x when wave == 1\n}}\nmissing [9, \"n/a\"] in [x, word]"),
        "x, word, wave",
    );
    let built = build(&study, &[("1.csv", "y,old,word 1,9,c 0,2,n/a"), ("2.csv", "word,x,y a,n/a,1 c,4,0")]);
    assert_eq!(built.values("x"), "- 2 - 4");
    assert_eq!(built.values("word"), "c - a c");
    assert_eq!(built.levels("word"), ["a", "c"]);
    assert_eq!(built.values("wave"), "1 1 2 2");
    assert_eq!(built.ids("fit"), ["1", "2", "3", "4"]);
}

#[test]
fn a_part_may_lack_a_column_only_where_the_study_says_so() {
    let files = [("1.csv", "y,x 1,a 0,b"), ("2.csv", "y,z 1,1")];
    assert_eq!(refusal(&dataset(&format!("{STACKED}}}"), "x"), &files), "`x` is in 1.csv, but not in 2.csv");
    for absent in ["absent [x] when wave == 2", "absent [x]"] {
        assert_eq!(build(&dataset(&format!("{STACKED}{absent}\n}}"), "x"), &files).values("x"), "a b -");
    }
}

#[test]
fn appended_types_must_agree() {
    let study = dataset(&format!("{STACKED}}}"), "x");
    assert_eq!(
        refusal(&study, &[("1.csv", "y,x 1,5"), ("2.csv", "y,x 0,five")]),
        "`x` holds numbers in 1.csv, but text in 2.csv"
    );
    assert_eq!(build(&study, &[("1.csv", "y,x 1,"), ("2.csv", "y,x 0,five")]).values("x"), "- five");
}

#[test]
fn a_declaration_that_finds_no_column_is_an_error() {
    for line in ["missing [9] in [agee]", "rename agee to years"] {
        let study = dataset(&format!("read \"a.csv\"\n{line}"), "age");
        assert_eq!(refusal(&study, &[("a.csv", "y,age 1,5 0,6")]), "no file that this applies to has a column `agee`");
    }
    let clash = dataset("read \"a.csv\"\nrename old to x", "x");
    assert_eq!(refusal(&clash, &[("a.csv", "y,x,old 1,5,1 0,6,2")]), "after renaming, a.csv has two columns named `x`");
}

const TWO: &str = r#"
    dataset a { read "a.csv", id = id, variables { size = levels(code, { 1: "small", 2: "large" }) } }
    dataset b { read "b.csv", id = id, variables { size = case { size > 50: "huge", size > 20: "large", else: "small" } } }"#;
const TWO_FILES: [(&str, &str); 2] =
    [("a.csv", "id,y,code,age 1,1,2,50 2,0,1,60"), ("b.csv", "id,y,size,age 1,1,10,70 2,0,60,80")];

#[test]
fn datasets_have_their_own_variables_and_ids() {
    let built = build(&(TWO.to_owned() + &asking("size, dataset")), &TWO_FILES);
    assert_eq!(built.values("size"), "large small small huge");
    assert_eq!(built.levels("size"), ["small", "large", "huge"]);
    assert_eq!(built.values("dataset"), "a a b b");
    assert_eq!(built.ids("fit"), ["1", "2", "1", "2"]);
    assert_eq!(
        refusal(&(TWO.to_owned() + &asking("code")), &TWO_FILES),
        "`code` is in the dataset `a`, but not in the dataset `b`"
    );
}

#[test]
fn all_columns_leaves_out_private_and_excepted_ones() {
    let all = |except| format!("\nscenario all = columns(except = [{except}])\nmodel plain = logistic()");
    let built = build(&(TWO.to_owned() + &all("y")), &TWO_FILES);
    assert_eq!(built.study.scenarios["all"].predictors(), ["age", "size"]);
    let built = build(&all("messy"), &[("a.csv", "y,messy,x 1,<5,1 0,7,2 0,8,3 1,9,4")]);
    assert_eq!(built.study.scenarios["all"].predictors(), ["x"]);
}

#[test]
fn codes_that_differ_only_in_leading_zeros_make_no_groups() {
    let files = [("a.csv", "y,site,other 1,007,1 0,7,2 1,8,3 0,8.0,4")];
    let clash = "`site` is used as a code, and holds 007 and 7 in a.csv, which differ only in leading zeros";
    for lines in [
        asking("category(site)"),
        asking("levels(site, { 7: \"a\", 8: \"b\" })"),
        format!("variables {{ place = if y == 1 then first_known(site, other) else 0 }}{}", asking("category(place)")),
        dataset("read \"a.csv\", variables { site = category(site) }", "site"),
        dataset("read \"a.csv\", summarise \"a.csv\" on other { seen = last(site) }", "category(seen)"),
        "survey { strata = site }".to_owned(),
        "survey { cluster = site }".to_owned(),
        "split { test held = random(0.5, by = site) }".to_owned(),
        "variant clustered { survey { cluster = site } }".to_owned(),
    ] {
        assert_eq!(refusal(&lines, &files), clash, "{lines}");
    }
    assert_eq!(build(&asking("site"), &files).values("site"), "7 7 8 8");
    assert_eq!(build(&asking("category(number(site))"), &files).levels("category(number(site))"), ["7", "8"]);
    let as_text = dataset("read \"a.csv\" { text = [\"site\"] }", "site");
    assert_eq!(build(&as_text, &files).values("site"), "007 7 8 8.0");

    // One way of padding is no doubt, nor is a decimal point, nor a code that means missing.
    let files = [("a.csv", "y,site 1,007 0,007.0 1,0 0,0.0 1,.5 0,0.5 1,12 0,09 1,9")];
    let built = build(&dataset("read \"a.csv\", missing [9] in [site]", "category(site)"), &files);
    assert_eq!(built.values("category(site)"), "7 7 0 0 0.5 0.5 12 - -");
}

#[test]
fn leading_zeros_count_however_the_number_is_typed() {
    // The first 200 rows show no decimal mark.
    let rows = |first: &str, last: &str| format!("y,site{} 0,{last}", format!(" 1,{first} 0,12").repeat(150));
    for last in ["007.0", "007\u{a0}", "００７"] {
        let same = build(&asking("category(site)"), &[("a.csv", &rows("007", last))]);
        assert_eq!(same.levels("category(site)"), ["7", "12"], "{last}");
        let refused = refusal(&asking("category(site)"), &[("a.csv", &rows("7", last))]);
        assert!(refused.contains("differ only in leading zeros"), "{last}: {refused}");
    }
}

#[test]
fn codes_are_compared_across_files_and_in_an_analysis() {
    let files = [("a.csv", "y,site 1,07 0,08"), ("b.csv", "y,site 1,9 0,7")];
    let own = |name| format!("dataset {name} {{ read \"{name}.csv\", variables {{ site = category(site) }} }}\n");
    for lines in [dataset("read \"a.csv\", read \"b.csv\"", "category(site)"), own("a") + &own("b") + &asking("site")] {
        assert!(refusal(&lines, &files).contains("holds 07 in a.csv and 7 in b.csv"), "{lines}");
    }
    let study = "dataset a { read \"a.csv\", rename SITE_NO to site }
        outcome ill { positive = y == 1 }
        model old = risk(0.5)
        analysis people = characteristics(by = site)";
    let project = Project::new(study).file("a.csv", "y,SITE_NO\n1,07\n0,7\n");
    project.refuse("check .", "{ text = [\"SITE_NO\"] }");
}

#[test]
fn codes_too_long_for_a_number_make_no_groups() {
    // 2^53 + 1 has no number of its own, and is read as 2^53.
    let files = [("a.csv", "y,home 1,9007199254740992 0,9007199254740993")];
    assert!(refusal("survey { cluster = home }", &files).contains("more digits than a number can keep"));
}
