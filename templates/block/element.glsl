// What a network sorts: an unsigned number of ELEMENT_WORDS words (1 to 4), the lowest in x. The
// order is total, so two lanes never disagree about a tie, which would duplicate an element.
#include "lib/key.glsl"

#if ELEMENT_WORDS == 1
#define Element uint
#define ELEMENT_LESS(a, b) ((a) < (b))
#define PICK(take_a, a, b) mix(b, a, take_a)
#elif ELEMENT_WORDS == 2
#define Element uvec2
#define ELEMENT_LESS(a, b) LESS_64(a, b)
#define PICK(take_a, a, b) mix(b, a, bvec2(take_a))
#elif ELEMENT_WORDS == 3
#define Element uvec3
#define ELEMENT_LESS(a, b) mix(LESS_64((a).yz, (b).yz), (a).x < (b).x, (a).yz == (b).yz)
#define PICK(take_a, a, b) mix(b, a, bvec3(take_a))
#else
#define Element uvec4
#define ELEMENT_LESS(a, b) mix(LESS_64((a).zw, (b).zw), LESS_64((a).xy, (b).xy), (a).zw == (b).zw)
#define PICK(take_a, a, b) mix(b, a, bvec4(take_a))
#endif

// Stands for the elements past the end, and is never stored. One that equals it is no different.
const Element INFINITY = Element(~0u);

// Leaves the smaller element in a.
Element exchanged;
#if ELEMENT_WORDS == 1
#define COMPARE_EXCHANGE(a, b) \
  exchanged = min(a, b);       \
  b = max(a, b);               \
  a = exchanged;
#else
bool in_order;
#define COMPARE_EXCHANGE(a, b)      \
  in_order = ELEMENT_LESS(a, b);    \
  exchanged = PICK(in_order, a, b); \
  b = PICK(in_order, b, a);         \
  a = exchanged;
#endif

// The smaller of two elements, or else the larger.
#define KEEP(smaller, a, b) PICK(ELEMENT_LESS(a, b) == (smaller), a, b)

// An element from a high and a low part.
uvec2 join(uint high, uint low) { return uvec2(low, high); }
uvec3 join(uint high, uvec2 low) { return uvec3(low, high); }
uvec3 join(uvec2 high, uint low) { return uvec3(low, high); }
uvec4 join(uvec2 high, uvec2 low) { return uvec4(low, high); }

// An element's words, with zeros above them.
uvec4 padded(uint word) { return uvec4(word, 0u, 0u, 0u); }
uvec4 padded(uvec2 words) { return uvec4(words, 0u, 0u); }
uvec4 padded(uvec3 words) { return uvec4(words, 0u); }
uvec4 padded(uvec4 words) { return words; }
