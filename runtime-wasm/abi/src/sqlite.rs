//! The messages of the SQLite service, which is a thin layer over SQLite's C interface.
//!
//! A message is a list of [`Datum`]s. A request sends one that starts with a [`Call`], and the directory that relative
//! paths start from (a relative one stands for the host's). Connections, statements and blobs are *handles*.
//!
//! While it serves a request, the host may leave a message that starts with a [`Callback`] as the reply, and call the
//! request's callback with its argument and that length. The callback returns the bytes of its answer, as one word.
//!
//! A request fails with `EBUSY` if a callback uses what SQLite is in the middle of, and with `ELOOP` if callbacks nest
//! more than [`MAX_NESTING`] deep.

pub const MAX_NESTING: usize = 200;

/// A value of SQLite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum<'a> {
    Null,
    Int(i64),
    Float(f64),
    Text(&'a [u8]),
    Blob(&'a [u8]),
}

impl Datum<'_> {
    /// Appends a tag, then for all but `Null` a word, which is the number or the length of the bytes that follow.
    pub fn encode(self, out: &mut Vec<u8>) {
        let (tag, word, bytes) = match self {
            Self::Null => return out.push(0),
            Self::Int(number) => (1, number as u64, &[][..]),
            Self::Float(number) => (2, number.to_bits(), &[][..]),
            Self::Text(bytes) => (3, bytes.len() as u64, bytes),
            Self::Blob(bytes) => (4, bytes.len() as u64, bytes),
        };
        out.reserve(9 + bytes.len());
        out.push(tag);
        out.extend_from_slice(&word.to_le_bytes());
        out.extend_from_slice(bytes);
    }
}

pub fn encode<'a>(data: impl IntoIterator<Item = Datum<'a>>) -> Vec<u8> {
    let mut message = Vec::with_capacity(64);
    data.into_iter().for_each(|datum| datum.encode(&mut message));
    message
}

/// Stops at whatever is not a datum.
pub fn decode(mut message: &[u8]) -> impl Iterator<Item = Datum<'_>> {
    std::iter::from_fn(move || {
        let tag = *message.split_off_first()?;
        if tag == 0 {
            return Some(Datum::Null);
        }
        let word = u64::from_le_bytes(*message.split_off(..8)?.first_chunk()?);
        Some(match tag {
            1 => Datum::Int(word as i64),
            2 => Datum::Float(f64::from_bits(word)),
            3 => Datum::Text(message.split_off(..usize::try_from(word).ok()?)?),
            4 => Datum::Blob(message.split_off(..usize::try_from(word).ok()?)?),
            _ => return None,
        })
    })
}

/// Built modules hold these numbers, so a new one goes last.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            pub fn from_number(number: i64) -> Option<Self> {
                [$(Self::$variant,)*].get(usize::try_from(number).ok()?).copied()
            }
        }
    };
}

numbered! {
    /// Each replies with SQLite's result code, unless it says what else.
    Call {
        /// Replies with the version as text and as a number.
        Version,
        /// `(name, flags)`. Replies with the code, and the handle or else the message.
        Open,
        /// `(handle)`. A connection closes once its statements and blobs are gone too.
        Release,
        /// `(connection, bytes)`. Makes a copy of the bytes of a database file its read-only contents.
        LoadImage,
        /// `(connection)`. Replies with the last code, the extended code and the message.
        LastError,
        /// `(connection)`. Replies with the count of changed rows, the last row id, and whether a transaction is open.
        Progress,
        /// `(connection, milliseconds)`
        SetBusyTimeout,
        /// `(connection, whether)`
        SetExtendedCodes,
        /// `(connection)`
        SetDefensive,
        /// `(connection, whether there is one)`
        SetAuthorizer,
        /// `(connection, name, count of arguments, flags, id)`
        DefineFunction,
        /// `(connection, name, count of arguments, flags, id)`
        DefineAggregate,
        /// `(connection, name, id)`
        DefineCollation,
        /// `(connection, path)`. Replies with null, or with why it failed.
        LoadExtension,
        /// `(connection, database, target connection, target database)`
        Backup,
        /// `(connection, text of any number of statements)`
        Execute,
        /// `(connection, text)`. Replies with the code and the handle, which is null if the text holds no statement.
        Prepare,
        /// `(connection, database, table, column, row id, writable)`. Replies with the code, the handle and the size.
        OpenBlob,
        /// `(statement, position, datum)`
        Bind,
        /// `(statement)`
        ClearBindings,
        /// `(statement)`. Replies with the code and the row.
        Step,
        /// `(statement)`
        Reset,
        /// `(statement)`. Replies with the name, the declared type and the table of each column.
        Columns,
        /// `(statement, name)`. Replies with the position of that parameter, or zero.
        FindParameter,
        /// `(statement)`. Replies with the counts of parameters and of columns, whether it is read-only, whether it is
        /// busy, and its mode of explaining.
        Describe,
        /// `(statement, mode)`
        SetExplain,
        /// `(statement, with the values of parameters)`. Replies with the text.
        Sql,
        /// `(blob, offset, length)`. Replies with the code and the bytes.
        ReadBlob,
        /// `(blob, offset, bytes)`
        WriteBlob,
    }
}

numbered! {
    /// Each is answered with one datum, or with none if it failed.
    Callback {
        /// `(id, arguments…)`
        Function,
        /// `(id, group, arguments…)`. The number of a group tells it from all others.
        AggregateStep,
        /// `(id, group)`
        AggregateEnd,
        /// `(id, left, right)`
        Compare,
        /// `(action, four texts or nulls)`
        Authorize,
    }
}

#[cfg(test)]
mod tests {
    use super::{Datum, decode, encode};

    #[test]
    fn messages_round_trip_and_damaged_ones_stay_in_bounds() {
        let mut seed = 1_u64;
        let mut random = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (seed >> 33) as usize
        };
        let bytes: Vec<u8> = (0..=255).collect();
        for _ in 0..5000 {
            let mut datum = || match (random() % 5, random()) {
                (0, _) => Datum::Null,
                (1, number) => Datum::Int(-(number as i64)),
                (2, number) => Datum::Float(number as f64 / 7.0),
                (3, length) => Datum::Text(&bytes[..length % 20]),
                (_, length) => Datum::Blob(&bytes[..length % 20]),
            };
            let data = [datum(), datum(), datum()];
            let mut message = encode(data);
            assert_eq!(decode(&message).collect::<Vec<_>>(), data);
            let place = random() % message.len();
            message[place] = random() as u8;
            assert!(message.starts_with(&encode(decode(&message))));
        }
    }
}
