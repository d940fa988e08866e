//! The types of a function's variables and live temporaries at one point.

use std::collections::BTreeMap;

use phpc_frontend::ir::{Temp, Var};

use super::ty::Ty;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    /// Empty if variables are not tracked, so that each may hold anything.
    ///
    /// A variable that will not be read again and holds nothing counted is taken to be unset, though its slot may
    /// still have a scalar in it.
    pub variables: Vec<Ty>,
    pub temps: BTreeMap<Temp, Ty>,
}

impl State {
    pub fn variable(&self, var: Var) -> Ty {
        self.variables.get(var.index()).copied().unwrap_or(Ty::ALL)
    }

    pub fn set_variable(&mut self, var: Var, ty: Ty) {
        if let Some(tracked) = self.variables.get_mut(var.index()) {
            *tracked = ty;
        }
    }

    pub fn temp(&self, temp: Temp) -> Ty {
        *self.temps.get(&temp).unwrap_or_else(|| panic!("{temp} is used where it is not defined"))
    }

    /// Takes in another state of the same point, and says whether that changed this one.
    pub fn merge(&mut self, other: &Self, combine: fn(Ty, Ty) -> Ty) -> bool {
        let mine = self.variables.iter_mut().chain(self.temps.values_mut());
        let mut changed = false;
        for (mine, theirs) in mine.zip(other.variables.iter().chain(other.temps.values())) {
            let merged = combine(*mine, *theirs);
            changed |= merged != *mine;
            *mine = merged;
        }
        changed
    }
}
