//! A game as the text that a link carries: `VERSION.DATA`, where the data is JSON, deflated and in base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use evenboard_eval::Record;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};

use crate::refusal::{Answer, Refusal};

const VERSION: u32 = 1;
pub(crate) const MAX_LINK_LENGTH: usize = 60_000;
const MAX_UNPACKED_BYTES: usize = 512 << 10;

#[derive(Serialize, Deserialize)]
pub(crate) struct Linked {
    record: Record,
    /// How many of the actions lead to the position to show.
    cursor: usize,
    /// The seed of the game's rolls, so that a move that is played again meets the same roll.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    dice: Option<u32>,
    /// The face of the die for each action, and 0 for one that has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    faces: Vec<u32>,
}

impl Linked {
    pub fn pack(&self) -> Answer<String> {
        let json = serde_json::to_vec(self).expect("a record is plain data");
        let text = format!("{VERSION}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(&json, 9)));
        if json.len() > MAX_UNPACKED_BYTES || text.len() > MAX_LINK_LENGTH {
            return Err(Refusal::bad_request("this game is too long for a link; save it as a file"));
        }
        Ok(text)
    }

    pub fn unpack(text: &str) -> Answer<Self> {
        let damaged = || Refusal::bad_request("the link is damaged or cut short");
        let too_large = |limit| Refusal::bad_request(format!("the link is past the limit of {limit}"));
        if text.len() > MAX_LINK_LENGTH {
            return Err(too_large(format!("{MAX_LINK_LENGTH} characters")));
        }
        let (version, data) = text.split_once('.').ok_or_else(damaged)?;
        if version.parse::<u32>().map_err(|_| damaged())? > VERSION {
            return Err(Refusal::bad_request("the link is from a newer Evenboard"));
        }
        let packed = URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
        let json =
            decompress_to_vec_zlib_with_limit(&packed, MAX_UNPACKED_BYTES).map_err(|error| {
                match error.status {
                    TINFLStatus::HasMoreOutput => {
                        too_large(format!("{} KiB unpacked", MAX_UNPACKED_BYTES >> 10))
                    }
                    _ => damaged(),
                }
            })?;
        let linked: Self = serde_json::from_slice(&json).map_err(|_| damaged())?;
        if linked.cursor > linked.record.actions.len() { Err(damaged()) } else { Ok(linked) }
    }
}
