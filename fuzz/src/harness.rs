//! The entry point for `cargo fuzz`.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    evenboard_fuzz::check(input);
});
