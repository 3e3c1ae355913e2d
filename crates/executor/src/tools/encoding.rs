//! The encodings that Node's file functions know, under the same names.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use crate::Failure;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Latin1,
    Base64,
    Base64Url,
    Hex,
}

pub fn default_name() -> String {
    "utf-8".to_owned()
}

impl Encoding {
    pub fn named(name: &str) -> Result<Self, Failure> {
        match name.to_ascii_lowercase().replace('-', "").as_str() {
            "utf8" | "ascii" => Ok(Self::Utf8),
            "utf16le" | "ucs2" => Ok(Self::Utf16),
            "latin1" | "binary" => Ok(Self::Latin1),
            "base64" => Ok(Self::Base64),
            "base64url" => Ok(Self::Base64Url),
            "hex" => Ok(Self::Hex),
            _ => Err(Failure::Invalid(format!(
                "encoding: {name:?} is none of utf-8, utf16le, latin1, base64, base64url and hex"
            ))),
        }
    }

    pub fn text(self, bytes: &[u8]) -> String {
        match self {
            Self::Utf8 => String::from_utf8_lossy(bytes).into_owned(),
            Self::Utf16 => {
                let units = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
                String::from_utf16_lossy(&units.collect::<Vec<_>>())
            }
            Self::Latin1 => bytes.iter().copied().map(char::from).collect(),
            Self::Base64 => STANDARD.encode(bytes),
            Self::Base64Url => URL_SAFE_NO_PAD.encode(bytes),
            Self::Hex => hex::encode(bytes),
        }
    }

    pub fn bytes(self, text: String) -> Result<Vec<u8>, Failure> {
        let bytes = match self {
            Self::Utf8 => Some(text.into_bytes()),
            Self::Utf16 => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Self::Latin1 => text.chars().map(|character| u8::try_from(character).ok()).collect(),
            Self::Base64 | Self::Base64Url => {
                let digits =
                    text.replace(['\r', '\n', ' '], "").replace('-', "+").replace('_', "/");
                STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).ok()
            }
            Self::Hex => hex::decode(text.trim()).ok(),
        };
        bytes.ok_or_else(|| Failure::Invalid("content: it does not fit the encoding".into()))
    }
}
