//! The IR's text form, for `--emit ir`, tests and the verifier's messages.

use std::fmt::{Display, Formatter, Result};

use phpc_abi::decl::ConstExpr;
use phpc_abi::ops::ArgumentMode;

use super::{Action, Block, BlockId, Body, Function, FunctionId, Instruction, Operand, Terminator, Unit};

impl Display for Unit {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for diagnostic in &self.decl.diagnostics {
            writeln!(f, "; line {}: {}", diagnostic.line, String::from_utf8_lossy(&diagnostic.message))?;
        }
        for (index, function) in self.functions.iter().enumerate() {
            let printer = Printer { unit: self, function };
            write!(
                f,
                "{}{} {}(",
                if index == 0 { "" } else { "\n" },
                FunctionId(index as u32),
                self.name_of(function)
            )?;
            separated(f, &function.signature.params, |f, param| write!(f, "${}", param.name.escape_ascii()))?;
            writeln!(f, ")")?;
            if let Some(body) = &function.body {
                printer.body(f, body)?;
            }
            if let Some(body) = &function.generator_body {
                writeln!(f, "resumed:")?;
                printer.body(f, body)?;
            }
        }
        Ok(())
    }
}

fn separated<T>(
    f: &mut Formatter,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Formatter, T) -> Result,
) -> Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)
    })
}

fn constant(f: &mut Formatter, value: &ConstExpr) -> Result {
    match value {
        ConstExpr::Null => f.write_str("null"),
        ConstExpr::Bool(value) => write!(f, "{value}"),
        ConstExpr::Int(value) => write!(f, "{value}"),
        ConstExpr::Float(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
        ConstExpr::Str(text) => write!(f, "{text:?}"),
        ConstExpr::Array(elements) => {
            f.write_str("[")?;
            separated(f, elements, |f, (key, value)| {
                key.iter().try_for_each(|key| constant(f, key).and_then(|()| f.write_str(" => ")))?;
                constant(f, value)
            })?;
            f.write_str("]")
        }
        other => write!(f, "{other:?}"),
    }
}

struct Printer<'a> {
    unit: &'a Unit,
    function: &'a Function,
}

impl Printer<'_> {
    fn body(&self, f: &mut Formatter, body: &Body) -> Result {
        body.blocks.iter().enumerate().try_for_each(|(index, block)| self.block(f, BlockId(index as u32), block))
    }

    fn block(&self, f: &mut Formatter, id: BlockId, block: &Block) -> Result {
        write!(f, "{id}")?;
        if !block.params.is_empty() {
            f.write_str("(")?;
            separated(f, &block.params, |f, param| write!(f, "{param}"))?;
            f.write_str(")")?;
        }
        block.handler.iter().try_for_each(|handler| write!(f, " handler {handler}"))?;
        writeln!(f, ":")?;
        block.instructions.iter().try_for_each(|instruction| self.instruction(f, instruction))?;
        write!(f, "{:>5}  ", block.line)?;
        match &block.terminator {
            Terminator::Jump(target, arguments) => {
                write!(f, "jump {target}")?;
                self.operands(f, arguments, &[])?;
            }
            Terminator::Branch { condition, then, otherwise } => {
                f.write_str("branch")?;
                self.operands(f, &[*condition], &[])?;
                write!(f, " ? {then} : {otherwise}")?;
            }
            Terminator::Switch { index, cases, default } => {
                write!(f, "switch {index} [")?;
                separated(f, cases, |f, case| write!(f, "{case}"))?;
                write!(f, "] else {default}")?;
            }
            Terminator::Return(value) => {
                f.write_str("return")?;
                self.operands(f, &[*value], &[])?;
            }
            Terminator::Unreachable => f.write_str("unreachable")?,
        }
        writeln!(f)
    }

    fn instruction(&self, f: &mut Formatter, instruction: &Instruction) -> Result {
        write!(f, "{:>5}  ", instruction.line)?;
        instruction.result.iter().try_for_each(|result| write!(f, "{result} = "))?;
        let mut modes = &[][..];
        match &instruction.action {
            Action::Op(op) => f.write_str(op.info().name)?,
            Action::Call(argument_modes) => {
                modes = argument_modes;
                f.write_str("call")?;
            }
            Action::CallFunction(function) => write!(f, "call_function {function}")?,
            Action::CallBuiltin(name) => write!(f, "call_builtin {name}")?,
            Action::Suspend => f.write_str("suspend")?,
        }
        self.operands(f, &instruction.operands, modes)?;
        writeln!(f)
    }

    /// `modes` belong to the operands after the first.
    fn operands(&self, f: &mut Formatter, operands: &[Operand], modes: &[ArgumentMode]) -> Result {
        f.write_str(if operands.is_empty() { "" } else { " " })?;
        separated(f, operands.iter().enumerate(), |f, (index, operand)| {
            if let Some(mode) = index.checked_sub(1).and_then(|index| modes.get(index)) {
                write!(f, "{mode:?}:")?;
            }
            match *operand {
                Operand::Temp(temp) => write!(f, "{temp}"),
                Operand::Var(var) => match self.function.signature.variables.get(var.index()) {
                    Some(name) if !name.is_empty() => write!(f, "${}", name.escape_ascii()),
                    _ => write!(f, "{var}"),
                },
                Operand::Literal(literal) => match self.unit.decl.literals.get(literal.index()) {
                    Some(value) => constant(f, value),
                    None => write!(f, "{literal}"),
                },
                Operand::This => f.write_str("$this"),
                Operand::Immediate(number) => write!(f, "#{number}"),
                Operand::Absent => f.write_str("_"),
            }
        })
    }
}
