//! What a program can see of memory and of the lives of objects: the collector, weak references and weak maps.

#![forbid(unsafe_code)]

mod collection;
mod watch;
mod weak_map;
mod weak_reference;
