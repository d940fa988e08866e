//! What the compiler and the runtime agree on. Both read these tables, so they cannot drift apart.

pub mod codec;
pub mod decl;
pub mod layout;
pub mod module;
pub mod operator_like;
pub mod ops;
pub mod primitives;
pub mod request;
pub mod service;
pub mod sqlite;
pub mod types;
