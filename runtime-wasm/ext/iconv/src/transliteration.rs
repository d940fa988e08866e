//! `//TRANSLIT`: text that looks like a character which the target charset lacks, as GNU libiconv gives it.

use std::sync::LazyLock;

/// Each is a character and what may stand for it, in order of code point and then of preference.
static LOOKALIKES: LazyLock<Vec<&str>> = LazyLock::new(|| include_str!("../data/lookalikes.txt").lines().collect());

pub fn lookalikes(point: u32) -> impl Iterator<Item = &'static str> {
    let character = char::from_u32(point).unwrap_or_default();
    let start = LOOKALIKES.partition_point(|entry| entry.chars().next() < Some(character));
    LOOKALIKES[start..].iter().map_while(move |entry| entry.strip_prefix(character))
}
