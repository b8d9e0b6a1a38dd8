#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| plenum_fuzz::search(input));
