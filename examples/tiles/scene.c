#include "scene.h"

#include <stdlib.h>

typedef struct Pixel {
  uint32_t sums[3];
  uint32_t light;
} Pixel;

static int32_t random_below(int32_t limit) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return (int32_t)(state >> 8) % limit;
}

void make_scene(Shape shapes[SPLATS], uint32_t colors[SPLATS]) {
  for (int i = 0; i < SPLATS; ++i) {
    shapes[i].x = random_below(2 * WIDTH) - WIDTH / 2;
    shapes[i].y = random_below(2 * HEIGHT) - HEIGHT / 2;
    shapes[i].radius = 1 + random_below(20);
    shapes[i].depth = random_below(80) * 1000 - 5000;
    colors[i] = (uint32_t)random_below(1 << 24);
  }
}

static void blend(Shape shape, uint32_t color, Pixel* pixels) {
  const int whole = shape.radius * shape.radius;
  for (int y = shape.y - shape.radius; y <= shape.y + shape.radius; ++y) {
    for (int x = shape.x - shape.radius; x <= shape.x + shape.radius; ++x) {
      const int inside = whole - (x - shape.x) * (x - shape.x) - (y - shape.y) * (y - shape.y);
      if (inside <= 0 || x < 0 || x >= WIDTH || y < 0 || y >= HEIGHT) continue;
      Pixel* pixel = &pixels[y * WIDTH + x];
      const uint32_t taken = pixel->light * (uint32_t)(128 * inside / whole) >> 8;
      for (int c = 0; c < 3; ++c) pixel->sums[c] += taken * (color >> 8 * c & 0xFF);
      pixel->light -= taken;
    }
  }
}

static int compare_numbers(const void* a, const void* b) {
  return (*(const uint64_t*)a > *(const uint64_t*)b) - (*(const uint64_t*)a < *(const uint64_t*)b);
}

void render_on_host(const Shape shapes[SPLATS], const uint32_t colors[SPLATS],
                    uint32_t image[WIDTH * HEIGHT]) {
  static uint64_t order[SPLATS]; /* A depth above an id. */
  size_t count = 0;
  for (uint32_t id = 0; id < SPLATS; ++id) {
    const int32_t depth = shapes[id].depth;
    if (depth >= 0 && depth < 1 << DEPTH_BITS) order[count++] = (uint64_t)depth << 32 | id;
  }
  qsort(order, count, sizeof *order, compare_numbers);

  static Pixel pixels[WIDTH * HEIGHT];
  for (int i = 0; i < WIDTH * HEIGHT; ++i) pixels[i] = (Pixel){.light = 1 << 16};
  for (size_t i = 0; i < count; ++i)
    blend(shapes[(uint32_t)order[i]], colors[(uint32_t)order[i]], pixels);
  for (int i = 0; i < WIDTH * HEIGHT; ++i) {
    const uint32_t* sums = pixels[i].sums;
    image[i] = sums[0] >> 16 | sums[1] >> 16 << 8 | sums[2] >> 16 << 16;
  }
}
