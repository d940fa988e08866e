//! The autoloader that a build writes for a project which has none of its own.

use std::collections::HashSet;

use super::Script;

/// PHP that registers an autoloader for the classes in some files, and then runs some others.
pub fn write(scripts: &[Script], autoloaded: &HashSet<&Vec<u8>>, preloaded: &[Vec<u8>]) -> Vec<u8> {
    let quoted = |text: &[u8]| -> String {
        let escape = |&byte: &u8| {
            if byte.is_ascii_alphanumeric() || byte == b'/' {
                char::from(byte).into()
            } else {
                format!("\\x{byte:02x}")
            }
        };
        format!("\"{}\"", text.iter().map(escape).collect::<String>())
    };
    let mut code = String::from(
        "<?php\nspl_autoload_register(static function (string $class): void {\n    match (strtolower($class)) {\n",
    );
    for script in scripts.iter().filter(|script| autoloaded.contains(&script.path)) {
        for class in script.facts.classes.iter().filter(|class| !class.name.contains(&0)) {
            code += &format!(
                "        {} => require_once {},\n",
                quoted(&class.name.to_ascii_lowercase()),
                quoted(&script.path)
            );
        }
    }
    code += "        default => null,\n    };\n});\n";
    code.extend(preloaded.iter().map(|path| format!("(static fn(): mixed => require_once {})();\n", quoted(path))));
    code.into_bytes()
}
