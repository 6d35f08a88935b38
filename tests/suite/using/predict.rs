//! `prespec predict`.

use super::*;

const HEADER: &str = "patient,age,sex,ln(dose),smoker,colour\n";

fn finished_rows() -> String {
    let line = |row: &Row| format!("{},{}\n", row["patient"], finished(row).map(|(_, cell)| cell).join(","));
    HEADER.to_owned() + &records(&text("rows.csv")).iter().map(line).collect::<String>()
}

#[test]
fn it_gives_the_runs_probabilities_from_source_columns_or_predictors() {
    for study in STUDIES {
        let (project, expected) = fitted(study);
        project.write("finished.csv", finished_rows());
        for (name, expected) in &expected {
            for data in ["rows.csv", "finished.csv"] {
                let output = project.succeed(&format!("predict out/models/all.{name}.model {data}")).stdout;
                assert_agree(name, &probabilities(&output, "patient"), expected, 1e-12);
            }
        }
    }
}

#[test]
fn every_format_gives_the_same() {
    let project = with_model("pooled_competing", "");
    let names = ["AGE", "SEX", "DOSE", "SMOKES", "colour", "patient"];
    let line = |row: &Row| names.map(|name| format!("{:>8}", row[name])).concat() + "\n";
    project.write("fixed.txt", records(&text("rows.csv")).iter().map(line).collect::<String>());
    project.write("semicolons.csv", text("rows.csv").replace(',', ";").replace('.', ","));
    project.write("minus.csv", text("rows.csv").replace("-9", "−9"));
    let fixed = format!("fixed.txt --with widths=[8,8,8,8,8,8] --with columns={names:?}").replace(", ", ",");
    let mut files = vec![fixed, "semicolons.csv".to_owned(), "minus.csv".to_owned()];
    for ending in ["parquet", "xlsx", "dta", "sav", "xpt", "sas7bdat"] {
        project.write(&format!("rows.{ending}"), fs::read(fixture(&format!("formats/rows.{ending}"))).unwrap());
        files.push(format!("rows.{ending}"));
    }
    for file in files {
        let output = project.succeed(&format!("predict m.model {file}")).stdout;
        assert_agree(&file, &probabilities(&output, "patient"), &pinned("pooled_competing"), 1e-6);
    }
}

#[test]
fn it_keeps_ids_and_tells_of_flags_and_imputation() {
    let project = with_model("logistic", "");
    let body = "007,75,male,-2.5,TRUE,red\n\"=1+1,x\",35,female,,0,\n";
    project.write("new.csv", format!("{HEADER}{body}"));
    let outcome = project.succeed("predict m.model new.csv");
    assert!(outcome.stdout.starts_with("patient,probability,flagged,imputed\n"));
    let cells: Vec<_> = records(&outcome.stdout)
        .iter()
        .map(|row| ["patient", "flagged", "imputed"].map(|name| row[name].clone()))
        .collect();
    assert_eq!(cells, [["007", "1", "0"], ["'=1+1,x", "0", "2"]]);
    assert!(outcome.stderr.contains("`colour` is imputed in 1 of 2 rows"), "{}", outcome.stderr);

    project.edit("new.csv", "patient", "visit");
    assert!(project.succeed("predict m.model new.csv").stdout.starts_with("row,probability,flagged,imputed\n1,"));
    assert!(project.succeed("predict m.model new.csv --id visit").stdout.contains("\n007,"));
    assert!(project.succeed("predict m.model new.csv --id Visit").stdout.contains("\n007,"));
    project.refuse("predict m.model new.csv --id visitt", "no column `visitt` (is it `visit`?)");
    project.write("new.csv", format!("{HEADER}a,600,male,-3,1,red\n"));
    assert!(project.succeed("predict m.model new.csv").stderr.contains("check its unit"));
    project.write("new.csv", format!("{HEADER}a,1e200,male,-3,1,red\n"));
    project.refuse("predict m.model new.csv", "row 1 has values too large");
}

#[test]
fn it_names_every_missing_column_but_none_that_selection_dropped() {
    let project = with_model("logistic", "").file("new.csv", "agee,smoker,colour\n50,1,red\n");
    let outcome = project.refuse("predict m.model new.csv", "column `age` (is it `agee`?)");
    for words in ["column `SEX`", "column `sex`", "\"male\" or \"female\"", "ln(DOSE / 1000)"] {
        assert!(outcome.stderr.contains(words), "{}", outcome.stderr);
    }
    assert!(outcome.stdout.is_empty() && !outcome.stderr.contains("smoker"));
    let listing = with_model("selected", "").succeed("predict m.model").stdout;
    assert!(listing.contains("age \"Age (years)\": a number, usually") && !listing.contains("colour"), "{listing}");
}

#[test]
fn it_streams_and_names_every_unknown_level() {
    let project = with_model("logistic", "");
    let many = format!("{},50,male,-3,yes,red\n", "a".repeat(80)).repeat(200_000);
    project.write("new.csv", format!("{HEADER}{many}").replacen("patient", "note", 1));
    let output = project.succeed("predict m.model new.csv").stdout;
    assert!(output.lines().count() == 200_001 && output.lines().last().unwrap().starts_with("200000,"));

    project.write("new.csv", format!("{HEADER}{many}b,50,Male,-3,2,pink\n"));
    let outcome = project.refuse("predict m.model new.csv", "so it is incomplete");
    assert!(outcome.stdout.lines().count() > 1000);

    project.write("new.csv", format!("{HEADER}b,50,Male,-3,2,pink\n{many}c,old,male,-3,1,mauve\n"));
    let outcome = project.refuse("predict m.model new.csv", "does not know: \"pink\" and \"mauve\"");
    for words in ["\"Male\"", "neither true nor false: \"2\"", "\"old\""] {
        assert!(outcome.stderr.contains(words), "{}", outcome.stderr);
    }
    assert!(outcome.stdout.is_empty());
}

#[test]
fn a_rule_refuses_what_the_studys_data_never_held() {
    let project = with_model("logistic", "");
    for (row, words) in [
        ("50,1,60,y,red", "`SMOKES` has values that the study's rule does not know: \"y\""),
        ("50,3,60,Y,red", "a code that `levels` does not list, such as `3`"),
        ("50,1,0,Y,red", "`ln(dose)` cannot be worked out"),
        ("50,1,2020-01-31,Y,red", "`DOSE` holds dates, where the study's data held numbers"),
        ("2020-01-31,1,60,Y,red", "`age` has values that are no numbers"),
    ] {
        project.write("new.csv", format!("AGE,SEX,DOSE,SMOKES,colour\n{row}\n"));
        project.refuse("predict m.model new.csv", words);
    }
}

#[test]
fn a_column_that_could_be_source_or_predictor_needs_a_choice() {
    let study = r#"
        let tenth(x) = x / 10
        dataset people { read "data.csv", id = id, rename x3 to third, variables { x1 = tenth(x1) } }
        variables { x1 = ln(x1), site = levels(site, { 0: "a", 1: "b", 2: "c", 3: "d", 4: "NA" }) }
        outcome ill { positive = y == 1 }
        split { test later = id >= 360 }
        scenario all = [x1, third, site]
        model plain = logistic()"#;
    let project = Project::new(study).file("data.csv", crate::project::simulated(400));
    project.run("");
    let predict = |arguments: &str| format!("predict out/models/all.plain.model {arguments}");
    let outcome = project.refuse(&predict("data.csv"), "`x1` could be ln(x1 / 10) or the column of that name");
    assert!(
        outcome.stderr.contains("`--columns people` or `--columns predictors`") && !outcome.stderr.contains("`site`")
    );
    let expected = probabilities(&project.read("out/private/predictions.csv"), "id");
    let found = probabilities(&project.succeed(&predict("data.csv --columns people")).stdout, "id");
    assert_agree("source", &found, &expected, 1e-12);

    let row = records(&project.read("data.csv")).pop().unwrap();
    let x1 = (row["x1"].parse::<f64>().unwrap() / 10.0).ln();
    project.write("new.csv", format!("id,x1,third,site\n399,{x1},{},NA\n", row["x3"]));
    project.refuse(&predict("new.csv"), "`x1` could be");
    project.refuse(&predict("new.csv --columns predictors"), "keep = [\"NA\"]");
    let output = project.succeed(&predict("new.csv --columns predictors --with keep=[\"NA\"]")).stdout;
    assert_near(probabilities(&output, "id")["399"], expected["399"], 1e-12);
    assert_eq!(project.call(&predict("new.csv --columns other")).status, 2);
    assert_eq!(project.call(&predict("new.csv --with colour=1")).status, 2);
}
