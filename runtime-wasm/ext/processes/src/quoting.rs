//! Making text safe for the shell. Bytes that are not UTF-8 are dropped, as PHP drops them in a UTF-8 locale.

use phpc_core::prelude::*;

fn valid_bytes(text: &[u8]) -> Vec<u8> {
    text.utf8_chunks().flat_map(|chunk| chunk.valid().bytes()).collect()
}

#[php_function("escapeshellarg(path $arg): string")]
fn escapeshellarg(argument: &[u8]) -> Str {
    text!("'{}'", valid_bytes(argument).split(|&byte| byte == b'\'').collect::<Vec<_>>().join(&b"'\\''"[..]))
}

#[php_function("escapeshellcmd(path $command): string")]
fn escapeshellcmd(command: &[u8]) -> Str {
    let (command, mut escaped, mut open_quote) = (valid_bytes(command), Str::new(), None);
    for (at, &byte) in command.iter().enumerate() {
        let is_special = match (byte, open_quote) {
            // Quotes that come in pairs stay as they are.
            (b'"' | b'\'', None) => {
                open_quote = command[at + 1..].contains(&byte).then_some(byte);
                open_quote.is_none()
            }
            (b'"' | b'\'', Some(_)) => open_quote.take_if(|open| *open == byte).is_none(),
            _ => b"#&;`|*?~<>^()[]{}$\\\n".contains(&byte),
        };
        escaped.extend(is_special.then_some(b'\\').into_iter().chain([byte]));
    }
    escaped
}
