//! Any text gives a study or diagnostics, and what is past a limit is refused.

use prespec::lang::{self, limits};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::binding::try_bind;
use super::{FULL, SMALLEST, meaning, messages, try_compile, with};

#[track_caller]
fn refused(declarations: &str, words: &str) {
    let errors = try_compile(&format!("{SMALLEST}{declarations}")).map(|_| ()).unwrap_err();
    assert!(errors.len() == 1 && errors[0].message.contains(words), "{:?}", messages(&errors));
}

fn variable(expression: &str) -> String {
    format!("variables {{ x = {expression} }}")
}

fn numbered(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|number| line(number, number - 1)).collect()
}

#[test]
fn size_is_limited() {
    refused(&" ".repeat(limits::STUDY_BYTES), "longer than 1000000 bytes");
    refused(&numbered(limits::DECLARATIONS, |n, _| format!("let a{n} = 1\n")), "more than 2000 declarations");
    assert_eq!(try_compile(&"model = 1\n".repeat(1000)).unwrap_err().len(), limits::ERRORS);
}

#[test]
fn nesting_is_limited() {
    for (open, close) in [("(", ")"), ("abs(", ")"), ("if a then 1 else ", ""), ("case { a: ", " }")] {
        let nested = |depth: usize| variable(&format!("{}b{}", open.repeat(depth), close.repeat(depth)));
        with(&nested(limits::NESTING - 1));
        refused(&nested(limits::NESTING), "nested more than 50 deep");
        refused(&nested(50_000), "nested more than 50 deep");
    }
}

#[test]
fn chains_of_operators_are_limited() {
    for link in ["a + ", "a ^ ", "not ", "- ", "a or\n", "a\n* "] {
        let chain = |length: usize| variable(&format!("{}a", link.repeat(length)));
        let study = with(&chain(limits::DEPTH - 1));
        assert!(study.variables["x"].expression.to_string().len() > limits::DEPTH);
        refused(&chain(100_000), "250 operations deep");
    }
    let tail = format!("{})", " + a".repeat(200));
    refused(&variable(&format!("{}a{}", "(".repeat(40), tail.repeat(40))), "250 operations deep");
}

#[test]
fn a_syntax_error_deep_inside_conditionals_is_found_at_once() {
    for open in ["if a then if a then 1 else 1 + ", "f(g = ", "case { a: 1, else: ", "[{ a: "] {
        assert_eq!(
            try_compile(&format!("{SMALLEST}{}", variable(&format!("{}?", open.repeat(24))))).unwrap_err().len(),
            1
        );
    }
}

#[test]
fn expansion_is_limited() {
    let functions = numbered(60, |n, before| format!("let f{n}(x) = f{before}(x) + f{before}(x)\n"));
    refused(&format!("let f0(x) = x\n{functions}{}", variable("f60(a)")), "more than 1000000 steps");
    let scenarios = numbered(60, |n, before| format!("scenario s{n} = s{before} + s{before}\n"));
    refused(&format!("scenario s0 = [a]\n{scenarios}"), "more than 1000000 steps");
    let strings = numbered(60, |n, before| format!("let t{n} = \"{{t{before}}}{{t{before}}}\"\n"));
    refused(&format!("let t0 = \"abc\"\n{strings}study \"{{t60}}\""), "longer than 10000 bytes");
    let constants = numbered(1500, |n, before| format!("let c{n} = c{before}\n"));
    refused(&format!("{constants}{}", variable("c1500")), "250 operations deep");
    let models = numbered(1500, |n, _| format!("model m{n} = easy_ensemble(m{})\n", n + 1));
    refused(&models, "250 operations deep");
    let scenarios = numbered(1500, |n, _| format!("scenario s{n} = [complete(s{})]\n", n + 1));
    refused(&scenarios, "250 operations deep");
}

#[test]
fn chains_of_variables_are_limited_in_either_order() {
    for line in [|n, before| format!("v{n} = v{before}\n"), |n, before| format!("v{before} = v{n}\n")] {
        with(&format!("variables {{\n{}}}", numbered(limits::DERIVATION, line)));
        refused(&format!("variables {{\n{}}}", numbered(5000, line)), "more than 100 variables");
    }
}

#[test]
fn sources_and_grids_are_limited() {
    let values = numbered(30, |n, _| format!("{n},"));
    let stacks = numbered(12, |n, _| format!("stack s{n} in [{values}] {{ "));
    refused(&format!("dataset e {{ {stacks} read \"x\" {} }}", "}".repeat(12)), "more than 10000 files");
    refused(&format!("model f = forest(tune({values}), tune({values}), tune({values}))"), "more than 10000 candidates");
}

/// Runs everything that takes a study's text, and holds the formatter to its promises.
fn exercise(text: &str) {
    lang::outline(text);
    let compiled = try_compile(text);
    if let Ok(formatted) = lang::format(text) {
        assert_eq!(lang::format(&formatted).as_ref(), Ok(&formatted), "{text}");
        assert_eq!(try_compile(&formatted).as_ref().map(meaning).ok(), compiled.as_ref().map(meaning).ok(), "{text}");
    }
    if let Ok(study) = &compiled {
        // The stand-in for a faulty expression must never get out without an error.
        assert!(!format!("{study:?}").contains("branches: []"), "{text}");
        assert!(
            study.models.len() >= lang::outline(text).iter().filter(|symbol| symbol.kind == "model").count(),
            "{text}"
        );
    }
    let errors = compiled.and_then(|study| try_bind(&study)).err().unwrap_or_default();
    assert!(errors.iter().all(|error| error.hint.is_some() && text.get(error.span.unwrap().start..error.span.unwrap().end).is_some()));
    lang::render(&errors[..errors.len().min(3)], "a.study", text, false);
}

/// `PRESPEC_MUTATIONS` sets how many are tried.
#[test]
fn a_damaged_study_gives_diagnostics_and_no_panic() {
    let count = std::env::var("PRESPEC_MUTATIONS").map_or(500, |count| count.parse().unwrap());
    let pieces: Vec<_> = FULL
        .split_inclusive(|letter: char| !letter.is_alphanumeric())
        .flat_map(|piece| {
            let (word, mark) = piece.split_at(piece.char_indices().last().unwrap().0);
            [word, mark].into_iter().filter(|part| !part.is_empty())
        })
        .collect();
    let odd = [
        "\r", "\u{FEFF}", "“", "é", "`", "\0", "1e999", "%", "\n", "none", "unknown", "-", "[]", "{}", "()", "😀",
        "if ",
    ];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..count {
        let mut damaged = pieces.clone();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..damaged.len());
            match random.random_range(0..8) {
                0 => drop(damaged.drain(at..damaged.len().min(at + random.random_range(1..9)))),
                1 => damaged.insert(at, odd[random.random_range(0..odd.len())]),
                2 => damaged[at] = odd[random.random_range(0..odd.len())],
                3 => damaged.truncate(at + 1),
                _ => damaged[at] = pieces[random.random_range(0..pieces.len())],
            }
            damaged.push("");
        }
        exercise(&damaged.concat());
    }
}
