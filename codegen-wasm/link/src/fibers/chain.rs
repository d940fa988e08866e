//! The chain of structs that holds a suspended stack, outermost frame on top.
//!
//! Allocating a struct takes much machine code, so each shape of struct has one function that pushes it and one that
//! pops it, and sites only call those.

use std::collections::HashMap;

use phpc_abi::module::{RUNTIME, fiber};
use walrus::ir::Value;
use walrus::{
    ConstExpr, FieldType, FunctionBuilder, FunctionId, GlobalId, HeapType, Module, RefType, StorageType, ValType,
};

const ANY: ValType = ValType::Ref(RefType::ANYREF);
/// The fields before the saved values: the rest of the chain, and its site.
const HEADER: [ValType; 2] = [ANY, ValType::I32];

#[derive(Clone, Copy)]
pub struct Shape {
    /// Takes a site and the values.
    pub push: FunctionId,
    /// Gives the values.
    pub pop: FunctionId,
}

pub struct Chain {
    /// The site of the frame on top, or zero while no stack is unwinding or rewinding.
    pub site: GlobalId,
    pub top: GlobalId,
    shapes: HashMap<Vec<ValType>, Shape>,
}

impl Chain {
    pub fn define(module: &mut Module) -> Self {
        let site = module.globals.add_local(ValType::I32, true, false, ConstExpr::Value(Value::I32(0)));
        let top = module.globals.add_local(ANY, true, false, ConstExpr::RefNull(RefType::ANYREF));
        Self { site, top, shapes: HashMap::new() }
    }

    pub fn import(module: &mut Module) -> Self {
        let (site, _) = module.add_import_global(RUNTIME, fiber::SITE, ValType::I32, true, false);
        let (top, _) = module.add_import_global(RUNTIME, fiber::CHAIN, ANY, true, false);
        Self { site, top, shapes: HashMap::new() }
    }

    pub fn shape(&mut self, module: &mut Module, values: &[ValType]) -> Shape {
        if let Some(&shape) = self.shapes.get(values) {
            return shape;
        }
        let fields =
            HEADER.iter().chain(values).map(|&ty| FieldType { element_type: StorageType::Val(ty), mutable: false });
        let record = module.types.add_struct(fields.collect());

        let params = [&[ValType::I32], values].concat();
        let arguments: Vec<_> = params.iter().map(|&ty| module.locals.add(ty)).collect();
        let mut push = FunctionBuilder::new(&mut module.types, &params, &[]);
        let mut body = push.func_body();
        body.global_get(self.top).global_get(self.site);
        for &value in &arguments[1..] {
            body.local_get(value);
        }
        body.struct_new(record).global_set(self.top).local_get(arguments[0]).global_set(self.site);
        let push = push.finish(arguments, &mut module.funcs);

        let heap_type = HeapType::Concrete(record);
        let frame = module.locals.add(ValType::Ref(RefType { nullable: true, heap_type }));
        let mut pop = FunctionBuilder::new(&mut module.types, &[], values);
        let mut body = pop.func_body();
        body.global_get(self.top).ref_cast(false, heap_type).local_set(frame);
        body.local_get(frame).struct_get(record, 0).global_set(self.top);
        body.local_get(frame).struct_get(record, 1).global_set(self.site);
        for index in 0..values.len() {
            body.local_get(frame).struct_get(record, (HEADER.len() + index) as u32);
        }
        let pop = pop.finish(Vec::new(), &mut module.funcs);

        *self.shapes.entry(values.to_vec()).or_insert(Shape { push, pop })
    }
}
