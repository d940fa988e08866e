//! Seeded forms, whole and damaged, that arrive in pieces of any size.

use fastrand::Rng;
use phpc_multipart::{Reader, boundary};

#[derive(Debug, PartialEq)]
struct Field {
    name: Option<Vec<u8>>,
    contents: Vec<u8>,
    is_whole: bool,
}

fn parse(boundary: &[u8], mut body: &[u8], mut piece_size: impl FnMut() -> usize) -> Vec<Field> {
    let mut reader = Reader::new(boundary, |buffer: &mut [u8]| {
        let piece = body.split_off(..piece_size().min(buffer.len()).min(body.len())).unwrap();
        buffer[..piece.len()].copy_from_slice(piece);
        piece.len()
    });
    let mut fields = Vec::new();
    while let Some(part) = reader.next_part() {
        let mut contents = Vec::new();
        while let piece @ [_, ..] = reader.contents() {
            contents.extend_from_slice(piece);
        }
        fields.push(Field { name: part.disposition("name"), contents, is_whole: reader.is_whole() });
    }
    fields
}

fn text(random: &mut Rng, pieces: &[&[u8]], most: usize) -> Vec<u8> {
    (0..random.usize(..=most)).flat_map(|_| pieces[random.usize(..pieces.len())]).copied().collect()
}

/// The contents come as close to the boundary, `ab`, as they may.
fn form(random: &mut Rng) -> (Vec<u8>, Vec<Field>) {
    let (mut body, mut fields) = (text(random, &[b"preamble\r\n"], 1), Vec::new());
    for _ in 0..random.usize(..5) {
        let name = text(random, &[b"x", b";", b"=", b" ", b"'", b"\"", b"\xff", b"name="], 6);
        let most = if random.u8(..50) == 0 { 90_000 } else { 20 };
        let contents = text(random, &[b"\r", b"\n", b"\r\n--a.", b"-", b".--ab", b"\0", b"\xfe"], most);
        let quoted = name.split(|&byte| byte == b'"').collect::<Vec<_>>().join(&b"\\\""[..]);
        body.extend([b"--ab\r\nContent-Disposition: form-data; name=\"", &*quoted, b"\"\r\n\r\n"].concat());
        body.extend([&*contents, b"\r\n"].concat());
        fields.push(Field { name: Some(name), contents, is_whole: true });
    }
    body.extend(b"--ab--\r\n");
    (body, fields)
}

#[test]
fn a_form_is_read_back_as_it_was_written() {
    for seed in 0..2000 {
        let random = &mut Rng::with_seed(seed);
        let (body, fields) = form(random);
        let most = 1 << random.u32(..18);
        assert_eq!(parse(b"ab", &body, || random.usize(1..=most)), fields, "seed {seed}");
    }
}

#[test]
fn a_damaged_form_reads_the_same_however_it_arrives() {
    for seed in 0..2000 {
        let random = &mut Rng::with_seed(seed);
        let (mut body, _) = form(random);
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=body.len());
            let end = body.len().min(start + random.usize(..30));
            body.splice(start..end, text(random, &[b"\n", b"\r", b"--ab", b"\"", b"\\", b":", b"\0"], 4));
        }
        let in_pieces = parse(b"ab", &body, || random.usize(1..9));
        assert_eq!(in_pieces, parse(b"ab", &body, || usize::MAX), "seed {seed}");
    }
}

#[test]
fn a_boundary_is_part_of_its_header() {
    let pieces: &[&[u8]] = &[b"boundary", b"BOUNDARY", b"=", b"\"", b";", b",", b"x"];
    for seed in 0..2000 {
        let header = text(&mut Rng::with_seed(seed), pieces, 8);
        if let Ok(found @ [_, ..]) = boundary(&header) {
            assert!(header.windows(found.len()).any(|window| window == found), "seed {seed}");
        }
    }
    assert_eq!(boundary(b"multipart/form-data; Boundary=\"a;b\"; x"), Ok(&b"a;b"[..]));
}
