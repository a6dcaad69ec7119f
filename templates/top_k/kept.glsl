// What is left to read of each chunk after keep_likely.comp. If a row has at least k keys within its
// sample's bound, they hold all the winners. A bad sample thus costs reads, and changes no result.
//
// The first four slots of a chunk's room hold no keys. Their indices are a note: how many of its keys are
// within the bound, and the first and the count of a stretch of the row that holds all those.
#include "top_k/tile.glsl"

const uint NOTE_SLOTS = 4u;

uint room_of(const Input from, const Kept kept, uint number) {
  return (from.live.row_index * kept.row_chunks + number) * kept.room;
}

uint load_note(const Input from, const Kept kept, uint number, uint word) {
  return load_word(kept.indices, index_if(kept.room > 0u, room_of(from, kept, number) + word));
}

// Whether the keys within the bound hold the `rank` best of the row. Every invocation must reach it.
bool bound_suffices(const Input from, const Kept kept, uint rank) {
  uint within = 0u;
  if (kept.room > 0u) {
    uint own = 0u;
    for (uint number = invocation(); number < kept.row_chunks; number += INVOCATIONS) own += load_note(from, kept, number, 0u);
    workgroup_exclusive_add(own, within);
    barrier();
  }
  return kept.room > 0u && within >= rank;
}

// As much of a chunk as can hold winners.
Chunk remains_of(const Input from, const Kept kept, uint number, bool suffices) {
  Chunk chunk;
  BRANCH if (suffices) {
    chunk = Chunk(room_of(from, kept, number) + NOTE_SLOTS, load_note(from, kept, number, 0u), true);
    BRANCH if (NOTE_SLOTS + chunk.count > kept.room) {
      chunk = Chunk(load_note(from, kept, number, 1u), load_note(from, kept, number, 2u), false);
    }
  } else {
    chunk = chunk_of_row(from, kept, number);
  }
  return chunk;
}
