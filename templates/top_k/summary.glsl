// A row's summary, through which the workgroups of its chunks share one radix select.
//
//   PASSES              of the search
//   SUMMARY_HISTOGRAMS  the word at which the histogram of each pass begins, BINS apart
//   SUMMARY_WORDS       of one row's, a multiple of 4
//
// Its quad p of words holds what passes 0 to p - 1 have found.
#include "top_k/radix_select.glsl"

Address summary_of(Address summaries, uint row_index) { return advance(summaries, row_index * SUMMARY_WORDS); }
Address histogram_of(Address summary, uint pass) { return advance(summary, SUMMARY_HISTOGRAMS + pass * BINS); }

// Of the pass that has begun. The last digit of a word may be short.
uint bins_of(const Search search) { return (any_word(search.digit) >> search.shift) + 1u; }

void save_search(Address summary, uint passes, const Search search) {
  uvec4 words = padded(make_pair(key_of(search.prefix), search.ahead));
  store(summary, 2u * passes, words.xy);
  store(summary, 2u * passes + 1u, words.zw);
}

// The search for the key of that `rank`, after at least one pass. Every workgroup ends the last of them
// for itself, which saves a dispatch. It leaves the histogram clear.
Search resume_search(Address summary, uint passes, uint rank) {
  Search search = begin_key_search();
  begin_pass(search);
  for (uint pass = 1u; pass < passes; ++pass) {
    search.open &= ~search.digit;
    begin_pass(search);
  }
  if (passes > 1u) {
    Element saved = Element(load_word_quad(summary, index_if(passes > 1u, passes - 1u)));
    search.prefix = make_pair(key_of(saved), 0u);
    search.ahead = value_of(saved);
  }
  uint counts[OWN_BINS], last_bin = bins_of(search) - 1u;
  FOR_EACH_OWN_BIN(b) counts[b] = load_word(histogram_of(summary, passes - 1u), min(own_bin(b), last_bin));
  FOR_EACH_OWN_BIN(b) histogram[own_bin(b)] = own_bin(b) <= last_bin ? counts[b] : 0u;
  end_pass(search, rank);
  return search;
}
