//! The compressed OSM ids of the nodes of the roads.

use integer_encoding::VarInt;

use crate::stored::sections;
use crate::{CsrArray, EdgeId, Id, JunctionId, TooLarge};

/// The number of junctions or edges whose ids are encoded as one block.
pub(crate) const BLOCK_SIZE: usize = 32;
const MAX_VARINT_BYTES: usize = i64::BITS.div_ceil(7) as usize;

sections! {
    /// The OSM node ids, delta-encoded in blocks as zigzag LEB128 varints, because the nodes of a
    /// way usually have similar ids.
    pub struct NodeIds {
        junctions: CsrArray<'a, u8> = "junctions",
        /// The ids of the points between each edge's junctions.
        inner: CsrArray<'a, u8> = "inner",
    }
}

impl NodeIds<'_> {
    /// Encodes the ids of `junctions`, and of the nodes that `get_inner_nodes` gives for each of
    /// `edges`.
    pub fn new<'n, N: 'n, E>(
        junctions: &[N],
        edges: &[E],
        get_inner_nodes: impl Fn(&E) -> &'n [N],
        get_id: impl Fn(&N) -> i64,
    ) -> Result<Self, TooLarge> {
        Ok(Self {
            junctions: encode_blocks(
                junctions.chunks(BLOCK_SIZE).map(|nodes| nodes.iter().map(&get_id)),
            )?,
            inner: encode_blocks(
                edges
                    .chunks(BLOCK_SIZE)
                    .map(|edges| edges.iter().flat_map(&get_inner_nodes).map(&get_id)),
            )?,
        })
    }

    /// Returns the OSM node id of `junction`.
    pub(crate) fn get_junction_id(&self, junction: JunctionId) -> i64 {
        let block = &self.junctions[junction.index() / BLOCK_SIZE];
        decode_block(block).nth(junction.index() % BLOCK_SIZE).unwrap_or_default()
    }

    /// Decodes the ids of all junctions, in order.
    pub(crate) fn decode_junction_ids(&self) -> impl Iterator<Item = i64> {
        decode_blocks(&self.junctions)
    }

    /// Decodes the ids of the inner nodes of `edge`. `count_inner_nodes` gives their count for any
    /// edge.
    pub(crate) fn decode_inner_ids(
        &self,
        edge: EdgeId,
        count_inner_nodes: impl Fn(EdgeId) -> usize,
    ) -> impl Iterator<Item = i64> {
        let block = edge.index() / BLOCK_SIZE;
        let offset = (block * BLOCK_SIZE..edge.index())
            .map(EdgeId::from_index)
            .map(&count_inner_nodes)
            .sum();
        decode_block(&self.inner[block]).skip(offset).take(count_inner_nodes(edge))
    }

    /// Appends the ids of the inner nodes of the edges of `block` to `ids`, in order.
    pub(crate) fn append_inner_ids(&self, block: usize, ids: &mut Vec<i64>) {
        ids.extend(decode_block(&self.inner[block]));
    }
}

fn encode_blocks(
    blocks: impl Iterator<Item = impl Iterator<Item = i64>>,
) -> Result<CsrArray<'static, u8>, TooLarge> {
    let (mut lists, mut bytes) = (CsrArray::default(), Vec::new());
    for ids in blocks {
        let mut previous = 0;
        for id in ids {
            let delta = id.wrapping_sub(std::mem::replace(&mut previous, id));
            // Encoding in place is twice as fast as copying a slice of variable length.
            let start = bytes.len();
            bytes.extend([0; MAX_VARINT_BYTES]);
            let length = delta.encode_var(&mut bytes[start..]);
            bytes.truncate(start + length);
        }
        TooLarge::check_count(
            "bytes of node ids",
            lists.items.len() + bytes.len(),
            TooLarge::MAX_ID_COUNT,
        )?;
        lists.push(bytes.drain(..));
    }
    Ok(lists)
}

fn decode_blocks(blocks: &CsrArray<'_, u8>) -> impl Iterator<Item = i64> {
    blocks.iter_ids().flat_map(|block| decode_block(&blocks[block]))
}

fn decode_block(mut block: &[u8]) -> impl Iterator<Item = i64> {
    let mut id = 0_i64;
    std::iter::from_fn(move || {
        let (delta, length) = i64::decode_var(block)?;
        (id, block) = (id.wrapping_add(delta), &block[length..]);
        Some(id)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_of_any_size_and_sign_round_trip() {
        let ids = [0, 1, -1, 127, 128, i64::MAX, i64::MIN, 12_345_678_901, -7];
        let blocks = encode_blocks(ids.chunks(6).map(|ids| ids.iter().copied())).unwrap();
        assert_eq!(Vec::from_iter(decode_blocks(&blocks)), ids);
    }
}
