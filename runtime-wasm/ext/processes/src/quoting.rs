//! Making text safe for the shell. Bytes that are not UTF-8 are dropped, as PHP drops them in a UTF-8 locale.

use phpc_core::prelude::*;

fn valid_bytes(text: &[u8]) -> Vec<u8> {
    text.utf8_chunks().flat_map(|chunk| chunk.valid().bytes()).collect()
}

/// Refuses what cannot fit on a command line.
fn within_limit(ctx: &mut Ctx, what: &str, length: usize) -> Result<()> {
    const LIMIT: usize = 2 << 20;
    if length < LIMIT {
        Ok(())
    } else {
        Err(ctx.value_error(text!("{} exceeds the allowed length of {} bytes", what, LIMIT)))
    }
}

#[php_function("escapeshellarg(path $arg): string")]
fn escapeshellarg(ctx: &mut Ctx, argument: &[u8]) -> Result<Str> {
    within_limit(ctx, "Argument", argument.len() + 2)?;
    let quoted =
        text!("'{}'", valid_bytes(argument).split(|&byte| byte == b'\'').collect::<Vec<_>>().join(&b"'\\''"[..]));
    within_limit(ctx, "Escaped argument", quoted.len()).map(|()| quoted)
}

#[php_function("escapeshellcmd(path $command): string")]
pub fn escapeshellcmd(ctx: &mut Ctx, command: &[u8]) -> Result<Str> {
    within_limit(ctx, "Command", command.len() + 2)?;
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
    within_limit(ctx, "Escaped command", escaped.len()).map(|()| escaped)
}
