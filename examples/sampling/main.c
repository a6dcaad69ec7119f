/* Top-k sampling, as a language model does it for each token: the GPU takes the K best logits of
 * every sequence, and the host draws one of those. Usage: example-sampling [BUNDLE] */
#include <hotsort/hotsort.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "../common/start.h"

enum { SEQUENCES = 4, VOCABULARY = 50257, K = 40 };

static const float TEMPERATURE = 0.8F;

static float random_fraction(void) { return (float)(rand() % 32768) / 32768; }

/* Stands in for the model. The last sequence is under a grammar that forbids most tokens. */
static void make_logits(float* logits) {
  for (int i = 0; i < SEQUENCES * VOCABULARY; ++i) {
    const int forbidden = i / VOCABULARY == SEQUENCES - 1 && i % 5000 != 0;
    logits[i] = forbidden ? -INFINITY : 20 * random_fraction() * random_fraction();
  }
}

/* The token of rank r has exactly r that beat it: by logit, or else by a lower number. */
static void check_row(const float* logits, const float* best, const uint32_t* tokens) {
  for (int rank = 0; rank < K; ++rank) {
    const uint32_t token = tokens[rank];
    if (token >= VOCABULARY || logits[token] != best[rank]) app_fail("A logit is wrong.");
    int better = 0;
    for (uint32_t i = 0; i < VOCABULARY; ++i) {
      better += logits[i] > best[rank] || (logits[i] == best[rank] && i < token);
    }
    if (better != rank) app_fail("A token is out of place.");
  }
}

/* Returns a rank, with the chances of a softmax. The best logit is first, so nothing overflows. */
static int draw(const float* best) {
  float through[K], total = 0;
  for (int rank = 0; rank < K; ++rank) {
    through[rank] = total += expf((best[rank] - best[0]) / TEMPERATURE);
  }
  const float drawn = random_fraction() * total;
  int rank = 0;
  while (rank < K - 1 && through[rank] <= drawn) ++rank;
  return rank;
}

int main(int argc, char** argv) {
  HotSortTargetInfo info = {.key_type = HOTSORT_KEY_F32, .operations = HOTSORT_OPERATION_TOP_K};
  void* bundle = app_read_file(argc > 1 ? argv[1] : BUNDLE_PATH, &info.bundle_bytes);
  info.bundle = bundle;
  App app;
  HotSortSorter* sorter = app_start(&app, info, VOCABULARY);
  free(bundle);

  const AppBuffer logits = app_create_buffer(&app, sizeof(float) * SEQUENCES * VOCABULARY);
  const AppBuffer best = app_create_buffer(&app, sizeof(float) * SEQUENCES * K);
  const AppBuffer tokens = app_create_buffer(&app, sizeof(uint32_t) * SEQUENCES * K);
  HotSortTopK top_k = {.size = sizeof top_k,
                       .k = K,
                       .row_count = SEQUENCES,
                       .row_length = VOCABULARY,
                       .keys_in = logits.whole,
                       .keys_out = best.whole,
                       .indices_out = tokens.whole};
  VkDeviceSize scratch_bytes = 0;
  hotsort_top_k_scratch_bytes(sorter, &top_k, &scratch_bytes);
  const AppBuffer scratch = app_create_buffer(&app, scratch_bytes);
  top_k.scratch = scratch.whole;

  make_logits(logits.mapped);
  app_begin(&app);
  hotsort_record_top_k(sorter, app.commands, 1, &top_k);
  app_submit(&app);

  for (size_t sequence = 0; sequence < SEQUENCES; ++sequence) {
    const float* own_best = (const float*)best.mapped + sequence * K;
    const uint32_t* own_tokens = (const uint32_t*)tokens.mapped + sequence * K;
    check_row((const float*)logits.mapped + sequence * VOCABULARY, own_best, own_tokens);
    const int rank = draw(own_best);
    printf("Sequence %zu: token %u, of rank %d and logit %.2f.\n", sequence, own_tokens[rank], rank,
           own_best[rank]);
  }
  printf("The top %d of %d rows of %d logits are correct.\n", K, SEQUENCES, VOCABULARY);

  const AppBuffer buffers[] = {logits, best, tokens, scratch};
  for (size_t i = 0; i < sizeof buffers / sizeof *buffers; ++i)
    app_destroy_buffer(&app, buffers[i]);
  hotsort_destroy_sorter(sorter);
  app_close(&app);
  return EXIT_SUCCESS;
}
