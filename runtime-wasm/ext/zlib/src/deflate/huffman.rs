//! Huffman codes. Many are equally short, so the order of the heap and the repair of long codes are zlib's.

#[derive(Clone)]
pub struct Code {
    /// In bits, for each symbol up to the last that is used.
    pub lengths: Vec<u8>,
    /// Each with its first bit lowest.
    words: Vec<u16>,
}

#[derive(Clone, Copy)]
struct Node {
    /// Its frequency and then its height.
    weight: (u32, u8),
    index: usize,
}

fn sift_down(heap: &mut [Node], mut at: usize) {
    while 2 * at + 1 < heap.len() {
        let left = 2 * at + 1;
        let child = left + usize::from(heap.get(left + 1).is_some_and(|right| right.weight <= heap[left].weight));
        if heap[at].weight <= heap[child].weight {
            return;
        }
        heap.swap(at, child);
        at = child;
    }
}

/// A leaf for each symbol that is used, and at least two, since decoders need that.
fn leaves(frequencies: &[u32]) -> Vec<Node> {
    let used = frequencies.iter().enumerate().filter(|(_, frequency)| **frequency > 0);
    let mut leaves: Vec<Node> = used.map(|(index, &frequency)| Node { weight: (frequency, 0), index }).collect();
    while leaves.len() < 2 {
        let next = leaves.last().map_or(0, |last| last.index + 1);
        leaves.push(Node { weight: (1, 0), index: if next <= 2 { next } else { 0 } });
    }
    leaves
}

impl Code {
    pub fn of_lengths(lengths: Vec<u8>) -> Self {
        let (mut next, mut word) = ([0_u32; 16], 0);
        lengths.iter().for_each(|&length| next[usize::from(length)] += 1);
        for slot in &mut next[1..] {
            word = (word + std::mem::replace(slot, word)) << 1;
        }
        let assign = |&length: &u8| {
            next[usize::from(length)] += 1;
            ((next[usize::from(length)] - 1) as u16).reverse_bits().unbounded_shr(16 - u32::from(length))
        };
        Self { words: lengths.iter().map(assign).collect(), lengths }
    }

    /// A shortest code in which no word is longer than `limit`.
    pub fn of_frequencies(frequencies: &[u32], limit: usize) -> Self {
        let mut heap = leaves(frequencies);
        let symbols = heap.iter().map(|leaf| leaf.index + 1).max().unwrap_or(0);
        (0..heap.len() / 2).rev().for_each(|at| sift_down(&mut heap, at));
        // Each node but the root with its parent, from the lightest on.
        let (mut children, mut parent) = (Vec::new(), symbols);
        while heap.len() > 1 {
            let first = heap.swap_remove(0);
            sift_down(&mut heap, 0);
            let second = heap[0];
            children.extend([(first.index, parent), (second.index, parent)]);
            let weight = (first.weight.0 + second.weight.0, first.weight.1.max(second.weight.1) + 1);
            heap[0] = Node { weight, index: parent };
            sift_down(&mut heap, 0);
            parent += 1;
        }

        let (mut depths, mut counts, mut too_deep) = (vec![0; parent], [0; 16], 0_usize);
        for &(node, parent) in children.iter().rev() {
            too_deep += usize::from(depths[parent] == limit);
            depths[node] = limit.min(depths[parent] + 1);
            counts[depths[node]] += usize::from(node < symbols);
        }
        if too_deep > 0 {
            // Each step moves a leaf down, and gives it one of those that are too deep as its sibling.
            for _ in 0..too_deep.div_ceil(2) {
                let depth = counts[..limit].iter().rposition(|&count| count > 0).expect("the symbols fit the limit");
                counts[depth] -= 1;
                counts[depth + 1] += 2;
                counts[limit] -= 1;
            }
            let deepest_first = (1..=limit).rev().flat_map(|depth| std::iter::repeat_n(depth, counts[depth]));
            let leaves = children.iter().filter(|(node, _)| *node < symbols);
            leaves.zip(deepest_first).for_each(|(&(leaf, _), depth)| depths[leaf] = depth);
        }
        Self::of_lengths(depths[..symbols].iter().map(|&depth| depth as u8).collect())
    }

    /// The bits that symbols of these frequencies take.
    pub fn cost(&self, frequencies: &[u32]) -> usize {
        self.lengths.iter().zip(frequencies).map(|(&length, &count)| usize::from(length) * count as usize).sum()
    }

    pub fn write(&self, bits: &mut Bits, symbol: usize) {
        bits.write(self.words[symbol].into(), self.lengths[symbol].into());
    }
}

/// Output, in which each byte is filled from its lowest bit.
#[derive(Default)]
pub struct Bits {
    bytes: Vec<u8>,
    pending: u64,
    count: usize,
}

impl Bits {
    pub fn write(&mut self, value: usize, width: usize) {
        self.pending |= (value as u64) << self.count;
        self.count += width;
        if self.count >= 32 {
            self.settle(4);
        }
    }

    #[inline]
    fn settle(&mut self, length: usize) {
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..length]);
        self.pending >>= 8 * length;
        self.count = self.count.saturating_sub(8 * length);
    }

    /// They start on the next whole byte.
    pub fn write_bytes(&mut self, bytes: &[u8]) {
        self.settle(self.count.div_ceil(8));
        self.bytes.extend_from_slice(bytes);
    }

    pub fn take_whole_bytes(&mut self) -> Vec<u8> {
        self.settle(self.count / 8);
        std::mem::take(&mut self.bytes)
    }
}
