//! Any bytes give a study or diagnostics that can be shown, and formatting changes neither.

#![no_main]

use prespec::{data, lang, plan};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = data::read::text(bytes);
    lang::outline(&text);
    let compiled = plan::compile(&text, &[]);
    if let Err(diagnostics) = &compiled {
        assert!(!diagnostics.is_empty());
        lang::render(diagnostics, "a.study", &text, false);
    }
    if let Ok(formatted) = lang::format(&text) {
        assert_eq!(lang::format(&formatted).as_ref(), Ok(&formatted));
        assert_eq!(plan::compile(&formatted, &[]).is_ok(), compiled.is_ok());
    }
});
