//! Files as editors and spreadsheets encode them.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// The text in UTF-8, UTF-16 with a byte order mark, or Windows' default, with `\n` ending each line.
pub fn decode(bytes: &[u8]) -> String {
    let guess = if Encoding::utf8_valid_up_to(bytes) == bytes.len() { UTF_8 } else { WINDOWS_1252 };
    // A byte order mark overrules the guess, and is removed.
    let (text, ..) = guess.decode(bytes);
    text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16: Vec<u8> = "\u{feff}é\r\n1".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in ["é\n1".as_bytes(), "\u{feff}é\r1".as_bytes(), b"\xe9\r\n1", &utf16] {
            assert_eq!(decode(bytes), "é\n1");
        }
    }
}
