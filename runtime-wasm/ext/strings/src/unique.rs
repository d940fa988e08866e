//! `uniqid`.

use std::cell::Cell;

use phpc_core::os;
use phpc_core::prelude::*;

/// The microsecond that the last id was made from.
static LAST: Global<Cell<u64>> = Global::new(Cell::new(0));

#[php_function(r#"uniqid(string $prefix = "", bool $more_entropy = false): string"#)]
fn uniqid(prefix: &[u8], more_entropy: bool) -> Str {
    LAST.update(|last| (os::now() / 1000).max(last + 1));
    let mut id = text!("{}{}", prefix, format!("{:08x}{:05x}", LAST.get() / 1_000_000, LAST.get() % 1_000_000));
    if more_entropy {
        let mut bytes = [0; 8];
        os::random(&mut bytes);
        let random = u64::from_le_bytes(bytes);
        id.append(format!("{}.{:08}", random % 10, random / 10 % 100_000_000));
    }
    id
}
