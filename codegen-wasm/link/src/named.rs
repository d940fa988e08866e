//! What the runtime finds by name as it runs, and so has no relocation for.

use std::collections::HashMap;

use phpc_abi::codec::Codec;
use phpc_abi::decl::{BuiltinDecl, ConstExpr};
use phpc_abi::module::{BUILTIN_PREFIXES, DEPENDENCY_PREFIX};

use crate::error::Result;
use crate::runtime::{NodeId, Runtime};

/// For each node that names builtins, those builtins.
pub fn edges(runtime: &Runtime) -> Result<HashMap<NodeId, Vec<NodeId>>> {
    let [functions, classes, constants, settings, _] = BUILTIN_PREFIXES;
    let find = |prefix: &str, name: &[u8]| {
        runtime.exports.get(format!("{prefix}{}", String::from_utf8_lossy(name)).as_str())?.node()
    };
    let mut edges: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
    let mut add = |from: Option<NodeId>, to: Option<NodeId>| {
        from.into_iter().for_each(|from| edges.entry(from).or_default().extend(to));
    };
    for (name, target) in runtime.exports_under(DEPENDENCY_PREFIX) {
        let name = name.split(' ').next().unwrap_or_default().as_bytes();
        add(target.node(), find(functions, name).or_else(|| find(settings, name)));
    }
    let mut declarations = crate::builtins_section(runtime.file)?;
    while !declarations.is_empty() {
        let BuiltinDecl::Class(_, builtin) = BuiltinDecl::decode(&mut declarations) else { continue };
        let class = builtin.get().class;
        let user = find(classes, &class.name.to_ascii_lowercase());
        let defaults = class.properties.into_iter().map(|property| property.default);
        let mut values: Vec<_> = defaults.chain(class.constants.into_iter().map(|it| it.value)).flatten().collect();
        while let Some(value) = values.pop() {
            match value {
                ConstExpr::Constant(name, _) => add(user, find(constants, &name)),
                ConstExpr::ClassConstant(class, _) => add(user, find(classes, &class.to_ascii_lowercase())),
                ConstExpr::BitOr(operands) => values.extend(operands),
                _ => {}
            }
        }
    }
    Ok(edges)
}
