/* Splats that are already projected, and their image as the host makes it. All is in integers, so
 * that every device gives the same bits. */
#ifndef HOTSORT_EXAMPLES_TILES_SCENE_H
#define HOTSORT_EXAMPLES_TILES_SCENE_H

#include <stdint.h>

enum { SPLATS = 5000, TILE_PIXELS = 8, TILES_X = 32, TILES_Y = 24, DEPTH_BITS = 16 };
enum { WIDTH = TILES_X * TILE_PIXELS, HEIGHT = TILES_Y * TILE_PIXELS };

typedef struct Shape {
  int32_t x, y, radius, depth;
} Shape;

/* Many lie off the screen, too near or too far. */
void make_scene(Shape shapes[SPLATS], uint32_t colors[SPLATS]);

/* With no tiles. Of two splats at one depth, the first is nearer. */
void render_on_host(const Shape shapes[SPLATS], const uint32_t colors[SPLATS],
                    uint32_t image[WIDTH * HEIGHT]);

#endif /* HOTSORT_EXAMPLES_TILES_SCENE_H */
