// A key and its value as one Element, ordered by key and then by value.
#include "block/element.glsl"
#include "lib/sink.glsl"
#include "lib/source.glsl"

#if VALUE_WORDS == 0
Element make_pair(Key key, Value value) { return key; }
Key key_of(Element pair) { return pair; }
Value value_of(Element pair) { return 0u; }
#elif VALUE_WORDS == 1
Element make_pair(Key key, Value value) { return join(key, value); }
Key key_of(Element pair) { return Key(padded(pair).yz); }
Value value_of(Element pair) { return pair.x; }
#else
Element make_pair(Key key, Value value) { return join(key, value); }
Key key_of(Element pair) { return Key(padded(pair).zw); }
Value value_of(Element pair) { return pair.xy; }
#endif

Element load_pair(const Source from, uint index) { return make_pair(load_key(from, index), load_value(from, index)); }

void store_pair(const Sink to, uint index, Element pair) {
  store_key(to, index, key_of(pair));
  store_value(to, index, value_of(pair));
}
