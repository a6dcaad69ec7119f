// Sorts with random data and options, for `hotsort check` and the property tests.
#pragma once

#include "tools/harness/random.h"
#include "tools/operations/sort/case.h"

namespace hotsort::tools {

// From one of the benchmark's distributions, or of a few that are made of edge cases.
Column random_keys(Random& random, const runtime::KeyType& type, size_t count);

// Any count up to `max_count`, small ones as often as large ones.
size_t random_count(Random& random, size_t max_count);

// Any request for elements of that width, with any key type of it.
SortCase random_sort_case(Random& random, const ElementType& width, size_t count);

// The same, among the requests that the sorter's algorithm is bound to serve.
SortCase random_sort_case(Random& random, const ReadySorter& sorter, size_t count);

}  // namespace hotsort::tools
