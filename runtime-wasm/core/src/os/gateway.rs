use super::Result;
use crate::linking::Installed;

/// Stands in for the process, where a request comes as a call into the module.
pub trait Gateway {
    fn settings(&self) -> Vec<(Vec<u8>, Vec<u8>)>;
    fn environment(&self) -> Vec<Vec<u8>>;
    /// From standard input.
    fn read(&self, buffer: &mut [u8]) -> usize;
    /// To standard output.
    fn write(&self, bytes: &[u8]) -> Result<()>;
    /// The program has ended.
    fn close(&self);
}

pub static GATEWAY: Installed<&'static dyn Gateway> = Installed::nothing();
