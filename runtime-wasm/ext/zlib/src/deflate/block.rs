//! Blocks: literals and matches are gathered, and then written in the shortest of the three forms.

use super::huffman::{Bits, Code};
use super::{Compression, Strategy};

pub const MIN_MATCH: usize = 3;
pub const MAX_MATCH: usize = 258;
pub const MAX_STORED: usize = u16::MAX as usize;
const END_OF_BLOCK: usize = 256;
/// The order in which a header gives the code of the code lengths.
const LENGTH_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

#[derive(Clone, Copy)]
enum Form {
    Stored,
    Fixed,
    Dynamic,
}

#[derive(Clone, Copy)]
enum Token {
    Literal(u8),
    Match { length: u16, distance: u16 },
}

/// A symbol, and a number that follows it in plain bits.
#[derive(Clone, Copy)]
struct Coded {
    symbol: usize,
    extra: usize,
    width: usize,
}

impl Coded {
    fn plain(symbol: usize) -> Self {
        Self { symbol, extra: 0, width: 0 }
    }

    /// Each power of two is shared among `1 << precision` symbols.
    fn logarithmic(number: usize, precision: usize, first_symbol: usize) -> Self {
        let width = ((number | 1).ilog2() as usize).saturating_sub(precision);
        Self { symbol: first_symbol + (width << precision) + (number >> width), extra: number % (1 << width), width }
    }

    fn length(length: u16) -> Self {
        match usize::from(length) {
            MAX_MATCH => Self::plain(285),
            length => Self::logarithmic(length - MIN_MATCH, 2, END_OF_BLOCK + 1),
        }
    }

    fn distance(distance: u16) -> Self {
        Self::logarithmic(usize::from(distance) - 1, 1, 0)
    }

    fn write(self, code: &Code, bits: &mut Bits) {
        code.write(bits, self.symbol);
        bits.write(self.extra, self.width);
    }
}

/// Code lengths as a header has them, with runs shortened.
fn shorten(mut lengths: &[u8]) -> Vec<Coded> {
    let (mut coded, mut previous) = (Vec::new(), None);
    while let Some(&length) = lengths.first() {
        let is_new = length != 0 && previous.replace(length) != Some(length);
        let longest = if length == 0 { 138 } else { 6 + usize::from(is_new) };
        let run = lengths.iter().take(longest).take_while(|&&other| other == length).count();
        coded.extend(is_new.then_some(Coded::plain(length.into())));
        match (length, run - usize::from(is_new)) {
            (_, count @ ..3) => coded.extend(std::iter::repeat_n(Coded::plain(length.into()), count)),
            (1.., count) => coded.push(Coded { symbol: 16, extra: count - 3, width: 2 }),
            (0, count @ ..11) => coded.push(Coded { symbol: 17, extra: count - 3, width: 3 }),
            (0, count) => coded.push(Coded { symbol: 18, extra: count - 11, width: 7 }),
        }
        (previous, lengths) = (Some(length), &lengths[run..]);
    }
    coded
}

/// What describes the two codes of a dynamic block.
struct Header {
    counts: [usize; 2],
    lengths: Vec<Coded>,
    code: Code,
    /// The lengths of `code` as they are written.
    ordered: Vec<u8>,
}

impl Header {
    fn new(codes: &[Code; 2]) -> Self {
        let lengths: Vec<Coded> = codes.iter().flat_map(|code| shorten(&code.lengths)).collect();
        let mut frequencies = [0; LENGTH_ORDER.len()];
        lengths.iter().for_each(|coded| frequencies[coded.symbol] += 1);
        let code = Code::of_frequencies(&frequencies, 7);
        let mut ordered = LENGTH_ORDER.map(|symbol| code.lengths.get(symbol).copied().unwrap_or(0)).to_vec();
        while ordered.len() > 4 && ordered.pop_if(|length| *length == 0).is_some() {}
        Self { counts: codes.each_ref().map(|code| code.lengths.len()), lengths, code, ordered }
    }

    fn cost(&self) -> usize {
        let lengths = self.lengths.iter().map(|coded| usize::from(self.code.lengths[coded.symbol]) + coded.width);
        5 + 5 + 4 + 3 * self.ordered.len() + lengths.sum::<usize>()
    }

    fn write(&self, bits: &mut Bits) {
        bits.write(self.counts[0] - 257, 5);
        bits.write(self.counts[1] - 1, 5);
        bits.write(self.ordered.len() - 4, 4);
        self.ordered.iter().for_each(|&length| bits.write(length.into(), 3));
        self.lengths.iter().for_each(|coded| coded.write(&self.code, bits));
    }
}

fn fixed_codes() -> [Code; 2] {
    let runs = [(8, 144), (9, 112), (7, 24), (8, 8)].into_iter();
    [runs.flat_map(|(length, count)| std::iter::repeat_n(length, count)).collect(), vec![5; 30]].map(Code::of_lengths)
}

pub struct Blocks {
    pub bits: Bits,
    tokens: Vec<Token>,
    capacity: usize,
    is_always_fixed: bool,
}

impl Blocks {
    pub fn new(how: Compression) -> Self {
        let (capacity, is_always_fixed) = ((64 << how.memory) - 1, how.strategy == Strategy::Fixed);
        Self { bits: Bits::default(), tokens: Vec::new(), capacity, is_always_fixed }
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.tokens.len() == self.capacity
    }

    pub fn add_literal(&mut self, byte: u8) {
        self.tokens.push(Token::Literal(byte));
    }

    pub fn add_match(&mut self, length: usize, distance: usize) {
        self.tokens.push(Token::Match { length: length as u16, distance: distance as u16 });
    }

    fn start(&mut self, form: Form, is_last: bool) {
        self.bits.write((form as usize) << 1 | usize::from(is_last), 3);
    }

    pub fn write_stored(&mut self, bytes: &[u8], is_last: bool) {
        self.start(Form::Stored, is_last);
        self.bits.write_bytes([bytes.len() as u16, !bytes.len() as u16].map(u16::to_le_bytes).as_flattened());
        self.bits.write_bytes(bytes);
    }

    pub fn write_empty_fixed(&mut self) {
        self.start(Form::Fixed, false);
        self.write_tokens(&fixed_codes());
    }

    /// Writes what has been gathered. `source` is the bytes that it stands for, if they are still at hand.
    pub fn write(&mut self, source: Option<&[u8]>, is_last: bool) {
        let (mut literals, mut distances, mut plain_bits) = ([0; 286], [0; 30], 0);
        literals[END_OF_BLOCK] = 1;
        for &token in &self.tokens {
            match token {
                Token::Literal(byte) => literals[usize::from(byte)] += 1,
                Token::Match { length, distance } => {
                    let (length, distance) = (Coded::length(length), Coded::distance(distance));
                    literals[length.symbol] += 1;
                    distances[distance.symbol] += 1;
                    plain_bits += length.width + distance.width;
                }
            }
        }
        let size = |codes: &[Code; 2], header: usize| {
            (3 + header + codes[0].cost(&literals) + codes[1].cost(&distances) + plain_bits).div_ceil(8)
        };
        let (fixed, dynamic) = (fixed_codes(), [&literals[..], &distances].map(|used| Code::of_frequencies(used, 15)));
        let header = Header::new(&dynamic);
        let fixed_size = size(&fixed, 0);
        let best = if self.is_always_fixed { fixed_size } else { fixed_size.min(size(&dynamic, header.cost())) };
        if let Some(source) = source.filter(|source| source.len() + 4 <= best) {
            self.tokens.clear();
            self.write_stored(source, is_last);
        } else if best == fixed_size {
            self.start(Form::Fixed, is_last);
            self.write_tokens(&fixed);
        } else {
            self.start(Form::Dynamic, is_last);
            header.write(&mut self.bits);
            self.write_tokens(&dynamic);
        }
    }

    fn write_tokens(&mut self, [literals, distances]: &[Code; 2]) {
        for token in self.tokens.drain(..) {
            match token {
                Token::Literal(byte) => literals.write(&mut self.bits, byte.into()),
                Token::Match { length, distance } => {
                    Coded::length(length).write(literals, &mut self.bits);
                    Coded::distance(distance).write(distances, &mut self.bits);
                }
            }
        }
        literals.write(&mut self.bits, END_OF_BLOCK);
    }
}
