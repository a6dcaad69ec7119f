/* A shader splits a point cloud into cells. For each it enqueues a sort by depth, and a kernel that
 * waits for that sort and ranks the points. It is one submit, and the host never learns the size of
 * a cell until it checks the result. */
#include <hotsort/hotsort.h>
#include <stdio.h>
#include <stdlib.h>

#include "../common/start.h"
#include "jobs_bundle.h"
static const uint32_t split_spirv[] = {
#include "split.comp.h"
};
static const uint32_t rank_spirv[] = {
#include "rank.comp.h"
};

enum { POINTS = 60000, CELLS_ACROSS = 8, CELLS = CELLS_ACROSS * CELLS_ACROSS };

typedef struct Point {
  float x, y, z;
  uint32_t id;
} Point;

typedef struct Frame {
  VkDeviceAddress queue, points, depths, ids, listed, ranks;
  uint32_t point_count;
} Frame;

typedef struct Shaders {
  AppPipeline split;
  AppPipeline rank;
  Frame frame;
} Shaders;

static float random_fraction(void) { return (float)(rand() % 1024) / 1024; }

/* Crowded towards one corner, so that cells hold from a few dozen points to thousands. */
static void make_points(Point* points) {
  for (uint32_t id = 0; id < POINTS; ++id) {
    const float x = random_fraction() * random_fraction();
    const float y = random_fraction() * random_fraction();
    points[id] = (Point){x, y, random_fraction(), id};
  }
}

static void bind_kind(void* user, VkCommandBuffer commands, uint32_t kind) {
  (void)kind; /* There is only one. */
  const Shaders* shaders = user;
  app_bind(commands, shaders->rank, &shaders->frame, sizeof shaders->frame);
}

static int cell_of(const Point* point) {
  return (int)(point->y * CELLS_ACROSS) * CELLS_ACROSS + (int)(point->x * CELLS_ACROSS);
}

static int compare_points(const void* first, const void* second) {
  const Point* a = first;
  const Point* b = second;
  if (cell_of(a) != cell_of(b)) return cell_of(a) - cell_of(b);
  if (a->z != b->z) return a->z < b->z ? -1 : 1;
  return (int)a->id - (int)b->id;
}

static void check(const HotSortJobStatus* status, Point* points, const uint32_t* ranks) {
  printf("%u jobs finished, %u failed, %u were refused and %u are left over.\n", status->finished,
         status->failed, status->refused, status->left_over);
  if (status->finished != 2 * CELLS || status->events != 0) app_fail("The queue did not drain.");
  qsort(points, POINTS, sizeof *points, compare_points);
  for (uint32_t i = 0, rank = 0; i < POINTS; ++i, ++rank) {
    if (i > 0 && cell_of(&points[i]) != cell_of(&points[i - 1])) rank = 0;
    if (ranks[points[i].id] != rank) app_fail("A point has the wrong rank.");
  }
  printf("Ranked %d points in %d cells correctly.\n", POINTS, CELLS);
}

int main(void) {
  App app;
  HotSortSorter* sorter = app_start(&app,
                                    (HotSortTargetInfo){.bundle = jobs_bundle,
                                                        .bundle_bytes = jobs_bundle_bytes,
                                                        .key_type = HOTSORT_KEY_F32,
                                                        .value_bytes = 4,
                                                        .operations = HOTSORT_OPERATION_JOBS},
                                    POINTS);
  Shaders shaders = {app_create_pipeline(&app, split_spirv, sizeof split_spirv),
                     app_create_pipeline(&app, rank_spirv, sizeof rank_spirv)};

  /* Atomics fill a cell in any order, so ties go by value. */
  HotSortJobQueue queue = {.size = sizeof queue,
                           .job_count = 2 * CELLS,
                           .event_count = CELLS,
                           .argument_bytes = 8,
                           .kind_count = 1,
                           .max_sort_count = POINTS,
                           .round_sort_count = POINTS,
                           .sort_flags = HOTSORT_SORT_TIES_BY_VALUE,
                           .bind_kind = bind_kind,
                           .user = &shaders};
  VkDeviceSize queue_bytes = 0;
  hotsort_job_queue_bytes(sorter, &queue, &queue_bytes);
  const AppBuffer memory = app_create_buffer(&app, queue_bytes);
  queue.memory = memory.whole;

  const AppBuffer points = app_create_buffer(&app, POINTS * sizeof(Point));
  const AppBuffer depths = app_create_buffer(&app, POINTS * sizeof(float));
  const AppBuffer ids = app_create_buffer(&app, POINTS * sizeof(uint32_t));
  const AppBuffer listed = app_create_buffer(&app, sizeof(uint32_t));
  const AppBuffer ranks = app_create_buffer(&app, POINTS * sizeof(uint32_t));
  shaders.frame = (Frame){memory.address, points.address, depths.address, ids.address,
                          listed.address, ranks.address,  POINTS};
  make_points(points.mapped);
  *(uint32_t*)listed.mapped = 0;

  app_begin(&app);
  hotsort_record_job_queue_reset(sorter, app.commands, &queue);
  app_barrier(&app);
  app_bind(app.commands, shaders.split, &shaders.frame, sizeof shaders.frame);
  vkCmdDispatch(app.commands, CELLS_ACROSS, CELLS_ACROSS, 1);
  app_barrier(&app);
  hotsort_record_job_queue_drain(sorter, app.commands, &queue, 2); /* The sorts, then the ranks. */
  app_submit(&app);
  check(memory.mapped, points.mapped, ranks.mapped);

  const AppBuffer buffers[] = {memory, points, depths, ids, listed, ranks};
  for (size_t i = 0; i < sizeof buffers / sizeof *buffers; ++i)
    app_destroy_buffer(&app, buffers[i]);
  app_destroy_pipeline(&app, shaders.split);
  app_destroy_pipeline(&app, shaders.rank);
  hotsort_destroy_sorter(sorter);
  app_close(&app);
  return EXIT_SUCCESS;
}
