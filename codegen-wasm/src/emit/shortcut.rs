//! The entry of a method or a closure that only works out a value. It sets up nothing, which is most of what an
//! ordinary call of a getter costs.

use phpc_abi::decl::TypeDecl;
use phpc_abi::layout::frame;
use phpc_abi::ops::Op;
use phpc_abi::types::Tags;

use super::code::Odds;
use super::frame::RESULT;
use super::source::{Address, Source};
use super::{Emitter, FRAME};
use crate::infer::context::Entry;
use crate::infer::ty::Ty;

impl Emitter<'_> {
    pub fn shortcut(&mut self) {
        let function = self.subject.function();
        let count = function.decl.param_count;
        let (gave_up, frees) = (self.code.block(), self.code.block());
        self.load_word(Address::from(FRAME, frame::INFO));
        self.code.op().i32_const(count as i32).i32_ne();
        self.code.branch_if(gave_up, Odds::Unlikely);
        let returned = self.emit_frameless(Vec::new(), gave_up);
        for (slot, parameter) in (0..count).zip(&function.signature.params) {
            let tags = parameter.ty.as_ref().map_or(Tags::ANY, TypeDecl::possible_tags);
            self.when(Source::memory(Address::of_slot(slot), Ty::of(tags)), Tags::COUNTED, |this, argument| {
                let pointer = this.pointer(argument);
                this.push_is_unshared(pointer);
                this.code.branch_if(frees, Odds::Even);
                this.count(Source::local(pointer, argument.ty.tags), -1);
                this.clear(Address::of_slot(slot));
            });
        }
        self.code.op().i32_const(0).return_();
        self.code.end();
        if count > 0 {
            self.call_op_with(Op::Leave, &[count], returned.address());
            self.code.op().return_();
        }
        self.code.end();
        let ordinary = self.subject.context.find(self.version.function, &Entry::Uniform).expect("it has a body");
        self.code.op().local_get(FRAME).local_get(RESULT);
        self.code.call(ordinary);
        self.code.op().end();
    }
}
