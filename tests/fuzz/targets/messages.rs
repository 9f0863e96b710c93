#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    targeting_tests::hostile_input::messages(bytes);
});
