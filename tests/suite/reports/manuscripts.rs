//! The author's prose, and its citations.

use prespec::report::Manuscript;

use super::fixture::{self, Report};

fn with_prose(text: &str) -> Result<Report, String> {
    Report::with(&fixture::results(2), &format!("background: |\n  {text}"), &[]).map_err(|error| error.to_string())
}

#[test]
fn a_citation_prints_its_result() {
    let cases = [
        ("cohort.n", "10,000"),
        ("cohort.prevalence:%1", "19.0%"),
        ("performance.later.full.m1.auc", "0.876 (95% CI 0.856 to 0.897)"),
        ("performance.later.basic.best.auc.estimate:2", "0.85"),
        ("analyses.groups[model=m1].p", "0.011"),
        ("analyses.groups[level=\"group 0\", n=1200]:2", "−0.25 (95% CI −0.30 to −0.20)"),
        ("flow.steps.1.removed", "345"),
    ];
    let prose: String = cases.iter().map(|(citation, _)| format!("«{{{{ {citation} }}}}» ")).collect();
    let printed: Vec<String> = cases.iter().map(|(_, printed)| format!("«{printed}»")).collect();
    with_prose(&prose).unwrap().shows(&printed.join(" "));
}

#[test]
fn a_citation_of_nothing_is_an_error_that_says_what_to_type() {
    for (prose, words) in [
        ("{{ performance.later.full.m1.acu }}", "did you mean `auc`"),
        ("{{ analyses.groups[model=m9] }}", "no row of `analyses.groups` has model = m9"),
        ("{{ cohort }}", "lengthen the path"),
        ("{{ cohort.n:wide }}", "`wide` is no format"),
        ("It was { cohort.n }.", "double braces"),
        ("It was `r cohort.n`.", "double braces"),
        ("{{ cohort.n", "cannot read the citation"),
        ("[](#table-group)", "did you mean `table-groups`"),
    ] {
        let error = with_prose(prose).err().unwrap();
        assert!(error.contains("`background`") && error.contains(words), "{error}");
    }
}

#[test]
fn a_faulty_file_is_refused() {
    for (text, words) in [
        ("backgrund: x", "did you mean `background`"),
        ("funding: a\nfunding: b", "twice"),
        ("keywords: a\nkeywords: [b]", "duplicate field `keywords`"),
        ("conflicts_of_interest: none", "did you mean `conflicts`"),
        ("funding: Grant: 12", "key: |"),
        ("funding: {{ cohort.n }} people", "key: |"),
        ("funding: Grant #12 of the trust", "key: |"),
    ] {
        let error = Report::with(&fixture::results(1), text, &[]).err().unwrap_or_else(|| panic!("{text}")).to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn a_key_that_takes_a_list_reads_a_bare_number_as_it_is_typed() {
    for key in ["authors", "affiliations", "keywords", "funding"] {
        for text in ["2024", "2.10", "007", "0x1F", "12e4567", "true", "no"] {
            assert_eq!(Manuscript::parse(&format!("{key}: {text}")).unwrap().get(key), Some(text));
        }
    }
    let mixed =
        Manuscript::parse("authors:\n  - A\n  - 1.50\nkeywords: 19\nfunding: 123456789012345678901234").unwrap();
    let found = ["authors", "keywords", "funding"].map(|key| mixed.get(key).unwrap());
    assert_eq!(found, ["A, 1.50", "19", "123456789012345678901234"]);
}

#[test]
fn a_link_keeps_its_address_in_every_format() {
    let report = with_prose("[a](<https://example.org/b c(1)é?d=1&e=%20>)").unwrap();
    assert!(report.text("report.md").contains("[a](https://example.org/b%20c%281%29%C3%A9?d=1&e=%20)"));
    assert!(report.text("report.html").contains("href=\"https://example.org/b c(1)é?d=1&amp;e=%20\""));
    let target = "Target=\"https://example.org/b%20c(1)%C3%A9?d=1&amp;e=%20\"";
    assert!(report.word_parts().iter().any(|(_, xml)| xml.contains(target)));
}

#[test]
fn a_no_break_space_may_follow_a_key() {
    Report::with(&fixture::results(1), "funding:\u{a0}None.", &[]).unwrap().shows("Funding\nNone.");
}

#[test]
fn absent_prose_is_a_gap() {
    Report::of(&fixture::results(1)).shows("Funding\nAwaiting the author. Who paid");
}

#[test]
fn prose_has_no_html_and_fetches_nothing() {
    let report = with_prose("a <script>b</script> ![c](https://example.org/d.png) [e](javascript:f) **g**").unwrap();
    report.shows("a <script>b</script> c (https://example.org/d.png) e (javascript:f) g");
    assert!(report.text("report.html").contains("<strong>g</strong>"));
}
