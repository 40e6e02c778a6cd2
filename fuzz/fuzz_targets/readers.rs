//! Coverage-guided fuzzing of every reader, with the checks that the tests use.

#![no_main]

#[path = "../../tests/format/readers.rs"]
mod readers;

libfuzzer_sys::fuzz_target!(|case: &[u8]| {
    readers::check(case);
});
