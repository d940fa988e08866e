//! FastCGI 1.0's records, and the requests that they make up.

use bytes::{Buf, Bytes, BytesMut};

use crate::server::application::Variables;

const VERSION: u8 = 1;
const HEADER_SIZE: usize = 8;
const MAX_PARAMETERS: usize = 1 << 20;

mod kind {
    pub const BEGIN_REQUEST: u8 = 1;
    pub const ABORT_REQUEST: u8 = 2;
    pub const END_REQUEST: u8 = 3;
    pub const PARAMS: u8 = 4;
    pub const STDIN: u8 = 5;
    pub const STDOUT: u8 = 6;
    pub const GET_VALUES: u8 = 9;
    pub const GET_VALUES_RESULT: u8 = 10;
    pub const UNKNOWN_TYPE: u8 = 11;
}

const RESPONDER: [u8; 2] = [0, 1];
const KEEP_CONNECTION: u8 = 1;
const REQUEST_COMPLETE: u8 = 0;
const CANNOT_MULTIPLEX: u8 = 1;
const UNKNOWN_ROLE: u8 = 3;

#[derive(Debug, PartialEq)]
pub struct Request {
    pub id: u16,
    pub keeps_connection: bool,
    pub variables: Variables,
    /// Absent if it was too large.
    pub body: Option<Bytes>,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Request(Request),
    /// Records to send back.
    Answer(Vec<u8>),
}

struct Partial {
    id: u16,
    keeps_connection: bool,
    parameters: Vec<u8>,
    body: Option<Vec<u8>>,
}

pub struct Reader {
    max_body: u64,
    partial: Option<Partial>,
}

fn put(output: &mut Vec<u8>, kind: u8, id: u16, content: &[u8]) {
    let ([id_high, id_low], [high, low]) = (id.to_be_bytes(), (content.len() as u16).to_be_bytes());
    output.extend([VERSION, kind, id_high, id_low, high, low, 0, 0]);
    output.extend_from_slice(content);
}

fn answer(kind: u8, id: u16, content: &[u8]) -> Option<Step> {
    let mut output = Vec::new();
    put(&mut output, kind, id, content);
    Some(Step::Answer(output))
}

fn ending(status: u8) -> [u8; 8] {
    [0, 0, 0, 0, status, 0, 0, 0]
}

pub fn put_output(output: &mut Vec<u8>, id: u16, bytes: &[u8]) {
    bytes.chunks(u16::MAX.into()).for_each(|piece| put(output, kind::STDOUT, id, piece));
}

pub fn put_end(output: &mut Vec<u8>, id: u16) {
    put(output, kind::STDOUT, id, b"");
    put(output, kind::END_REQUEST, id, &ending(REQUEST_COMPLETE));
}

fn take_length(bytes: &mut &[u8]) -> Option<usize> {
    let length = if *bytes.first()? < 0x80 { bytes.get_u8().into() } else { bytes.try_get_u32().ok()? & 0x7fff_ffff };
    Some(length as usize)
}

fn pairs(mut bytes: &[u8]) -> Option<Variables> {
    let mut variables = Variables::default();
    while !bytes.is_empty() {
        let lengths = (take_length(&mut bytes)?, take_length(&mut bytes)?);
        let (name, value) = (bytes.split_off(..lengths.0)?, bytes.split_off(..lengths.1)?);
        // An environment cannot hold these, and would take the rest for another variable.
        if !name.contains(&0) && !name.contains(&b'=') && !value.contains(&0) {
            variables.0.push((name.into(), value.into()));
        }
    }
    Some(variables)
}

impl Reader {
    pub fn new(max_body: u64) -> Self {
        Self { max_body, partial: None }
    }

    pub fn is_idle(&self) -> bool {
        self.partial.is_none()
    }

    /// Takes whole records from the input until there is something to do. Gives nothing if it needs more.
    pub fn read(&mut self, input: &mut BytesMut) -> Result<Option<Step>, &'static str> {
        while let Some(&[version, kind, id_high, id_low, high, low, padding, _]) = input.first_chunk() {
            if version != VERSION {
                return Err("this is not version 1 of the protocol");
            }
            let end = HEADER_SIZE + usize::from(u16::from_be_bytes([high, low]));
            if input.len() < end + usize::from(padding) {
                break;
            }
            let record = input.split_to(end + usize::from(padding));
            if let Some(step) = self.accept(kind, u16::from_be_bytes([id_high, id_low]), &record[HEADER_SIZE..end])? {
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    fn accept(&mut self, kind: u8, id: u16, content: &[u8]) -> Result<Option<Step>, &'static str> {
        let end = |status| Ok(answer(kind::END_REQUEST, id, &ending(status)));
        match (kind, &mut self.partial) {
            (kind::GET_VALUES, _) if id == 0 => {
                let is_asked = pairs(content).is_some_and(|names| names.get("FCGI_MPXS_CONNS").is_some());
                return Ok(answer(
                    kind::GET_VALUES_RESULT,
                    0,
                    if is_asked { b"\x0f\x01FCGI_MPXS_CONNS0" } else { b"" },
                ));
            }
            _ if id == 0 => return Ok(answer(kind::UNKNOWN_TYPE, 0, &[kind, 0, 0, 0, 0, 0, 0, 0])),
            (kind::BEGIN_REQUEST, Some(partial)) if partial.id == id => return Err("a request begins twice"),
            (kind::BEGIN_REQUEST, Some(_)) => return end(CANNOT_MULTIPLEX),
            (kind::BEGIN_REQUEST, None) => {
                let &[high, low, flags, ..] = content else { return Err("the start of a request is cut short") };
                if [high, low] != RESPONDER {
                    return end(UNKNOWN_ROLE);
                }
                let keeps_connection = flags & KEEP_CONNECTION != 0;
                self.partial = Some(Partial { id, keeps_connection, parameters: Vec::new(), body: Some(Vec::new()) });
            }
            (kind::ABORT_REQUEST, Some(partial)) if partial.id == id => {
                self.partial = None;
                return end(REQUEST_COMPLETE);
            }
            (kind::PARAMS, Some(partial)) if partial.id == id => {
                if partial.parameters.len() + content.len() > MAX_PARAMETERS {
                    return Err("the parameters are longer than 1 MiB");
                }
                partial.parameters.extend_from_slice(content);
            }
            (kind::STDIN, Some(partial)) if partial.id == id && content.is_empty() => {
                let variables = pairs(&partial.parameters).ok_or("a parameter is cut short")?;
                let (keeps_connection, body) = (partial.keeps_connection, partial.body.take().map(Bytes::from));
                self.partial = None;
                return Ok(Some(Step::Request(Request { id, keeps_connection, variables, body })));
            }
            (kind::STDIN, Some(partial)) if partial.id == id => {
                partial.body.take_if(|body| (body.len() + content.len()) as u64 > self.max_body);
                partial.body.iter_mut().for_each(|body| body.extend_from_slice(content));
            }
            // The protocol says to ignore the records of a request that is not active.
            _ => {}
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const MAX_BODY: usize = 500;

    /// Written from the specification, apart from the code above.
    fn record(kind: u8, id: u16, content: &[u8], padding: u8) -> Vec<u8> {
        let sizes = [id.to_be_bytes(), (content.len() as u16).to_be_bytes(), [padding, 0]];
        [&[1, kind], sizes.as_flattened(), content, &vec![0xAA; padding.into()]].concat()
    }

    fn length(text: &[u8]) -> Vec<u8> {
        if text.len() < 128 { vec![text.len() as u8] } else { (text.len() as u32 | 1 << 31).to_be_bytes().into() }
    }

    fn steps(bytes: &[u8], piece: usize) -> Result<Vec<Step>, &'static str> {
        let (mut reader, mut input, mut steps) = (Reader::new(MAX_BODY as u64), BytesMut::new(), Vec::new());
        for piece in bytes.chunks(piece) {
            input.extend_from_slice(piece);
            while let Some(step) = reader.read(&mut input)? {
                steps.push(step);
            }
        }
        Ok(steps)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_request_arrives_whole_however_it_is_cut(
            id in 1u16..,
            variables in vec((vec(b'A'..=b'Z', 0..200), vec(1u8.., 0..200)), 0..8),
            body in vec(any::<u8>(), 0..2 * MAX_BODY),
            (size, padding, piece) in (1usize..300, any::<u8>(), 1usize..400),
        ) {
            let parameters: Vec<u8> =
                variables.iter().flat_map(|(name, value)| [length(name), length(value), name.clone(), value.clone()]).flatten().collect();
            let mut bytes = record(1, id, &[0, 1, 1, 0, 0, 0, 0, 0], padding);
            for (kind, stream) in [(4, &parameters), (5, &body)] {
                bytes.extend(stream.chunks(size).chain([&[][..]]).flat_map(|part| record(kind, id, part, padding)));
            }
            let expected = || Step::Request(Request {
                id,
                keeps_connection: true,
                variables: Variables(variables.clone()),
                body: (body.len() <= MAX_BODY).then(|| body.clone().into()),
            });
            prop_assert_eq!(steps(&bytes.repeat(2), piece), Ok(vec![expected(), expected()]));
        }

        #[test]
        fn any_records_give_the_same_however_they_are_cut(
            records in vec((0u8..13, 0u16..3, vec(prop_oneof![0u8..3, any::<u8>()], 0..12), 0u8..3), 0..40),
            noise in vec(any::<u8>(), 0..20),
            piece in 1usize..30,
        ) {
            let mut bytes = record(1, 1, &[0, 1, 0, 0, 0, 0, 0, 0], 0);
            bytes.extend(records.iter().flat_map(|(kind, id, content, padding)| record(*kind, *id, content, *padding)));
            bytes.extend(noise);
            prop_assert_eq!(steps(&bytes, piece), steps(&bytes, bytes.len()));
        }
    }

    #[test]
    fn what_is_not_served_gets_the_answer_that_the_protocol_asks_for() {
        let begin = |id, role| record(1, id, &[0, role, 0, 0, 0, 0, 0, 0], 0);
        let end = |id, status| record(3, id, &[0, 0, 0, 0, status, 0, 0, 0], 0);
        for (input, expected) in [
            (begin(1, 2), end(1, 3)),
            ([begin(1, 1), begin(2, 1)].concat(), end(2, 1)),
            ([begin(1, 1), record(2, 1, b"", 0)].concat(), end(1, 0)),
            (record(9, 0, b"\x0f\x00FCGI_MPXS_CONNS", 0), record(10, 0, b"\x0f\x01FCGI_MPXS_CONNS0", 0)),
            (record(77, 0, b"", 0), record(11, 0, &[77, 0, 0, 0, 0, 0, 0, 0], 0)),
        ] {
            assert_eq!(steps(&input, 5), Ok(vec![Step::Answer(expected)]));
        }
        assert!(steps(b"GET / HTTP/1.1\r\n\r\n", 99).is_err());
        let cut_short = [begin(1, 1), record(4, 1, b"\xff\xff\xff\xff\x01a", 0), record(5, 1, b"", 0)].concat();
        assert_eq!(steps(&cut_short, 99), Err("a parameter is cut short"));
    }
}
