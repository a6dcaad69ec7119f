/* A target of hs_vk.h. Each is declared by hs/vk/<vendor>/<architecture>/<u32|u64>/hs_target.h. */
#ifndef HOTSORT_HS_VK_TARGET_H
#define HOTSORT_HS_VK_TARGET_H

#include <stddef.h>
#include <stdint.h>

struct hs_vk_target_config {
  /* Slab order puts rank l * height + r of each slab at (r << width_log2) + l. */
  struct {
    uint8_t threads_log2;
    uint8_t width_log2;
    uint8_t height;
  } slab;

  /* Of 32 bits each. There are no values. */
  struct {
    uint8_t key;
    uint8_t val;
  } words;

  struct {
    uint8_t slabs;
  } block;

  /* These chose among the first HotSort's merge kernels, and are all 0. */
  struct {
    struct {
      uint8_t scale_min;
      uint8_t scale_max;
    } fm, hm;
  } merge;

  uint8_t pad[2];
};

struct hs_vk_target {
  struct hs_vk_target_config config;

  /* The library's own. */
  const unsigned char* bundle;
  const size_t* bundle_bytes;
};

#endif /* HOTSORT_HS_VK_TARGET_H */
