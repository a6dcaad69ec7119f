/* HotSort: sorting on the GPU, recorded into your Vulkan command buffer.
 *
 * In the order of an app's life:
 *   1. hotsort_pick_target       which target of a bundle suits a physical device
 *   2. hotsort_enable_features   what to turn on when the device is made
 *   3. hotsort_create_sorter     the pipelines
 *   4. hotsort_record_self_test  optional: do the driver's subgroups work as it says?
 *   5. hotsort_sort_scratch_bytes
 *   6. hotsort_record_sort
 * For a device that exists already, hotsort_open_sorter takes the place of 1 to 3.
 * The other operations follow the sort below, each with a call for its size and one to record it.
 *
 * Every struct that begins with `size` is set up alike: zero it, set `size` to its sizeof, and fill
 * in what you need. Where there is a default, it is zero. These structs grow only at the end.
 *
 * The library never submits, waits, allocates device memory, prints, aborts or throws. A sorter is
 * immutable, so any number of threads may use it at once, until it is destroyed.
 */
#ifndef HOTSORT_HOTSORT_H
#define HOTSORT_HOTSORT_H

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

/* A shared library's build defines this as its export attribute, and a DLL's user may define it as
 * __declspec(dllimport). The CMake target does both. */
#ifndef HOTSORT_API
#define HOTSORT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Results ---- */

typedef int32_t HotSortResult;
enum {
  HOTSORT_SUCCESS = 0,
  HOTSORT_ERROR_INVALID_ARGUMENT = 1,
  HOTSORT_ERROR_DAMAGED_BUNDLE = 2,
  HOTSORT_ERROR_NEWER_BUNDLE = 3,  /* The bundle needs a later runtime. */
  HOTSORT_ERROR_NOT_IN_BUNDLE = 4, /* The request is beyond what the bundle holds or takes. */
  HOTSORT_ERROR_DEVICE_UNFIT = 5,  /* The device lacks something that the work needs. */
  HOTSORT_ERROR_OUT_OF_MEMORY = 6,
  HOTSORT_ERROR_VULKAN = 7 /* A Vulkan function is missing, or failed. */
};

/* A static string, such as "HOTSORT_ERROR_DEVICE_UNFIT". It is never null. */
HOTSORT_API const char* hotsort_result_name(HotSortResult result);

/* Called once by a call that fails, on its thread, with one sentence for a person. `message` lives
 * until the callback returns. */
typedef void (*HotSortErrorCallback)(void* user, HotSortResult result, const char* message);

/* ---- Targets ---- */

/* Key types. Floats order as -inf < ... < -0 < +0 < ... < +inf < NaN. */
enum {
  HOTSORT_KEY_U32 = 1,
  HOTSORT_KEY_I32 = 2,
  HOTSORT_KEY_F32 = 3,
  HOTSORT_KEY_U64 = 4,
  HOTSORT_KEY_I64 = 5,
  HOTSORT_KEY_F64 = 6,
  /* For the sorts and top-k. Their arrays are reached through aligned 32-bit words, which the
   * buffer must cover; the neighbouring bytes keep their values. */
  HOTSORT_KEY_F16 = 7,
  HOTSORT_KEY_BF16 = 8,
  HOTSORT_KEY_U16 = 9,
  HOTSORT_KEY_I16 = 10
};

/* Operations, as in `hotsort-gen --ops`. */
enum {
  HOTSORT_OPERATION_SORT = 1 << 0,
  HOTSORT_OPERATION_SEGMENTED_SORT = 1 << 1,
  HOTSORT_OPERATION_RUN_TABLE = 1 << 2,
  HOTSORT_OPERATION_TOP_K = 1 << 3,
  HOTSORT_OPERATION_TOP_K_IMAGES = 1 << 4, /* For f32 and f16; `--ops=top-k` includes it. */
  HOTSORT_OPERATION_JOBS = 1 << 5,
  HOTSORT_OPERATION_SCAN = 1 << 6,
  HOTSORT_OPERATION_SELECT = 1 << 7,
  HOTSORT_OPERATION_GATHER = 1 << 8,
  HOTSORT_OPERATION_UNIQUE = 1 << 9
};

/* Vulkan features, named after their members in the feature structs. */
enum {
  HOTSORT_FEATURE_BUFFER_DEVICE_ADDRESS = 1 << 0,
  HOTSORT_FEATURE_SHADER_INT64 = 1 << 1,
  HOTSORT_FEATURE_SUBGROUP_SIZE_CONTROL = 1 << 2,
  HOTSORT_FEATURE_COMPUTE_FULL_SUBGROUPS = 1 << 3,
  HOTSORT_FEATURE_NONE = 1 << 15 /* For an `enabled_features` in which 0 has another meaning. */
};

enum {
  /* Consider only targets that use no subgroup operations. Set it when the self-test fails. */
  HOTSORT_TARGET_PORTABLE = 1 << 0,
  /* Consider only targets with bindings. Without it they are picked where none with addresses fits.
   */
  HOTSORT_TARGET_BINDINGS = 1 << 1
};

/* What to pick a target for. */
typedef struct HotSortTargetInfo {
  uint32_t size;
  uint32_t flags; /* HOTSORT_TARGET_* */

  /* The bytes of a bundle, at any alignment. They are code: take them from a source you trust. */
  const void* bundle;
  size_t bundle_bytes;

  PFN_vkGetInstanceProcAddr get_instance_proc_addr;
  VkInstance instance;
  VkPhysicalDevice physical_device;
  uint32_t api_version; /* The instance's VkApplicationInfo::apiVersion; 0 means 1.1. */

  /* For a device that was made without asking hotsort_pick_target: the HOTSORT_FEATURE_* bits that
   * it has on. 0 means that it has, or will have, what the target asks for. */
  uint32_t enabled_features;

  uint32_t key_type;    /* HOTSORT_KEY_*; 0 means u32. */
  uint32_t value_bytes; /* 0, 4 or 8. An argsort takes 4. */
  uint32_t operations;  /* HOTSORT_OPERATION_* bits; 0 means sort. */
  uint32_t reserved;

  /* Consider only this config's target, even where the driver's subgroup size is in doubt: then run
   * the self-test. May be null. */
  const char* config_name;

  HotSortErrorCallback on_error; /* May be null. A sorter keeps it, and `user`. */
  void* user;
} HotSortTargetInfo;

enum { HOTSORT_MAX_NAME_BYTES = 64, HOTSORT_MAX_EXTENSIONS = 8, HOTSORT_MAX_REASON_BYTES = 252 };

/* A picked target. Set `size`; the library fills in the rest. */
typedef struct HotSortTarget {
  uint32_t size;
  uint32_t subgroup_lanes; /* The subgroup size that it runs at; 0 if it is portable. */
  char config_name[HOTSORT_MAX_NAME_BYTES];

  /* What the device must have on, for this target and for the bundle's portable one. */
  uint32_t features; /* HOTSORT_FEATURE_* */
  uint32_t extension_count;
  const char* extensions[HOTSORT_MAX_EXTENSIONS]; /* Static strings. */

  /* Slab order puts rank l * slab_rows + r of each slab at r * slab_lanes + l. */
  uint32_t slab_lanes;
  uint32_t slab_rows;
  /* Up to this count, an "auto" or a "bitonic" sorter serves every sort without scratch. */
  uint32_t block_count;
  uint32_t reserved;

  /* 0 if it reaches memory by addresses. Otherwise it has bindings, its sorter needs `get_sets`,
   * and a set has at most so many storage buffers. */
  uint32_t storage_buffers;
  /* If it is portable, which is slow, one sentence that says why. Otherwise empty. */
  char portable_reason[HOTSORT_MAX_REASON_BYTES];
} HotSortTarget;

/* Picks, among the targets whose requirements the device meets, the one made for the most similar
 * device. Where a driver is known to run other subgroup sizes than it reports, that is the portable
 * one. The same `info` always gives the same target. */
HOTSORT_API HotSortResult hotsort_pick_target(const HotSortTargetInfo* info, HotSortTarget* target);

/* Room for the structs that hotsort_enable_features links. Keep it until vkCreateDevice returns. */
typedef struct HotSortFeatureStorage {
  uint64_t opaque[128];
} HotSortFeatureStorage;

/* Turns `features` on in the structs chained to `device_info`, which must be writable, and links
 * one from `storage` where none of them has the member. For several targets, pass the union of
 * their features. Add the targets' extensions to `device_info` yourself. */
HOTSORT_API HotSortResult hotsort_enable_features(uint32_t features,
                                                  VkDeviceCreateInfo* device_info,
                                                  HotSortFeatureStorage* storage);

/* ---- Sorters ---- */

typedef struct HotSortSorter HotSortSorter;

/* Calls task(work, i) once for each i below `count`, on any threads, and returns when all of them
 * have. `user` is that of the HotSortTargetInfo. */
typedef void (*HotSortParallelFor)(void* user, uint32_t count, void (*task)(void* work, uint32_t i),
                                   void* work);

/* For a target with bindings. A record call asks once, on its thread, for `count` descriptor sets
 * of `layout`, and writes them. They must stay as they are while `commands` may run; the array
 * need last only until the call returns. Null fails the call. */
typedef const VkDescriptorSet* (*HotSortGetSets)(void* user, VkCommandBuffer commands,
                                                 VkDescriptorSetLayout layout, uint32_t count);

enum {
  /* Names the pipelines, and puts a label around the work of each record call, for RenderDoc and
   * Nsight. It does nothing unless the instance has VK_EXT_debug_utils on. */
  HOTSORT_SORTER_DEBUG_LABELS = 1 << 0,
  /* Its sorts and top-k order floats as NumPy does: -0 ties with +0, and all NaNs tie, last. Keys
   * keep their bits. A bit range short of the whole key still compares bits. */
  HOTSORT_SORTER_NUMPY_ORDER = 1 << 1,
  /* Its flat and segmented sorts take records of 8 aligned bytes: a 32-bit key, and then a 4-byte
   * value. They lie at `keys_in` and `keys_out`; leave `values_in` and `values_out` zeroed. */
  HOTSORT_SORTER_RECORDS = 1 << 2,
  /* With HOTSORT_SORTER_RECORDS: the value comes before the key. */
  HOTSORT_SORTER_VALUE_FIRST = 1 << 3
};

typedef struct HotSortSorterInfo {
  uint32_t size;
  /* The largest count that it must serve; a small one makes fewer pipelines. 0 means any. */
  uint32_t max_count;
  const HotSortTargetInfo* target_info;
  VkDevice device;
  VkPipelineCache pipeline_cache;         /* May be null. */
  const VkAllocationCallbacks* allocator; /* May be null. Copied. */
  /* One of the sort algorithms that `hotsort inspect` lists. Null means "auto". */
  const char* algorithm;
  /* May be null. With it, the pipelines are compiled on the app's threads, which the allocator and
   * the pipeline cache must then allow. */
  HotSortParallelFor parallel_for;
  /* The device's multiprocessors (SMs, compute units or shader cores), for a driver that has no
   * extension to tell them. It sizes grids and scratch, and any value sorts correctly. 0 means the
   * config's number; above 1,024 means 1,024. */
  uint32_t multiprocessors;
  uint32_t flags;          /* HOTSORT_SORTER_* */
  HotSortGetSets get_sets; /* With bindings. Its `user` is that of the HotSortTargetInfo. */
} HotSortSorterInfo;

/* Makes the pipelines of the target that `info->target_info` picks. The bundle's bytes may be freed
 * afterwards. On failure `*sorter` is null. */
HOTSORT_API HotSortResult hotsort_create_sorter(const HotSortSorterInfo* info,
                                                HotSortSorter** sorter);

/* A device that the app has made. Any number of sorters can be opened on it. */
typedef struct HotSortDevice {
  uint32_t size;
  uint32_t api_version; /* The instance's VkApplicationInfo::apiVersion; 0 means 1.1. */
  PFN_vkGetInstanceProcAddr get_instance_proc_addr;
  VkInstance instance;
  VkPhysicalDevice physical_device;
  VkDevice device;
  /* The HOTSORT_FEATURE_* bits that it has on. The fast targets need COMPUTE_FULL_SUBGROUPS, and on
   * some GPUs SUBGROUP_SIZE_CONTROL. */
  uint32_t enabled_features;
  uint32_t sorter_flags;          /* HOTSORT_SORTER_* */
  VkPipelineCache pipeline_cache; /* May be null. */
  HotSortGetSets get_sets;        /* For a device without addresses. */
  HotSortErrorCallback on_error;  /* May be null. A sorter keeps it, and `user`. */
  void* user;
} HotSortDevice;

/* Picks a target and makes its sorter, for any count and every operation of the bundle. The bundle
 * must hold one width of keys and values, as the ready ones do. The sorter's own key type is the
 * unsigned one. On failure `*sorter` is null. */
HOTSORT_API HotSortResult hotsort_open_sorter(const HotSortDevice* device, const void* bundle,
                                              size_t bundle_bytes, HotSortSorter** sorter);

/* Describes the sorter's target, as hotsort_pick_target does. */
HOTSORT_API HotSortResult hotsort_sorter_target(const HotSortSorter* sorter, HotSortTarget* target);

/* The usage that serves every array and the scratch of those HOTSORT_OPERATION_* bits; 0 means all
 * of the sorter's. A buffer that your own shaders bind needs their usage too. */
HOTSORT_API VkBufferUsageFlags hotsort_buffer_usage(const HotSortSorter* sorter,
                                                    uint32_t operations);

/* The work that it recorded must have ended. Null is allowed. */
HOTSORT_API void hotsort_destroy_sorter(HotSortSorter* sorter);

/* ---- Recording ----
 *
 * A record call adds dispatches and barriers to a command buffer, outside any render pass, and
 * leaves the compute pipeline, push constants and, with bindings, sets 0 and 1 changed. It does not
 * touch the heap, and records nothing if it fails. Put a barrier before it, to compute-stage reads
 * and writes, and one after it, from compute-stage writes.
 *
 * One call takes an array of independent problems, which then share their barriers. No problem may
 * write memory that another one uses.
 */

/* A range of a buffer with VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT. With a null `buffer`,
 * `offset` is a device address. With bindings it needs storage usage instead, and a `buffer`. An
 * array needs only its element's alignment. */
typedef struct HotSortMemory {
  VkBuffer buffer;
  VkDeviceSize offset;
  VkDeviceSize bytes; /* How much is there; never VK_WHOLE_SIZE. */
} HotSortMemory;

enum { HOTSORT_SCRATCH_ALIGNMENT = 16, HOTSORT_SELF_TEST_PASSED = 0x600D };

/* Writes one 32-bit word to `verdict`: HOTSORT_SELF_TEST_PASSED if the device runs subgroups as
 * the target needs them. Otherwise make another sorter with HOTSORT_TARGET_PORTABLE. */
HOTSORT_API HotSortResult hotsort_record_self_test(const HotSortSorter* sorter,
                                                   VkCommandBuffer commands,
                                                   const HotSortMemory* verdict);

enum {
  /* Reverses the order of keys, but not of ties. */
  HOTSORT_SORT_DESCENDING = 1 << 0,
  /* `values_out` gets each key's 32-bit input position; `values_in` is not read. */
  HOTSORT_SORT_ARGSORT = 1 << 1,
  /* In an argsort: `keys_out` is not written. */
  HOTSORT_SORT_NO_KEY_OUTPUT = 1 << 2,
  /* Equal keys order by their values, as unsigned numbers, and only then by input position. */
  HOTSORT_SORT_TIES_BY_VALUE = 1 << 3,
  /* Only bits [low_bit, high_bit) of the order-mapped key are compared. */
  HOTSORT_SORT_BIT_RANGE = 1 << 4,
  /* The count is the word at `device_count`, clamped to `count`. */
  HOTSORT_SORT_COUNT_ON_DEVICE = 1 << 5,
  /* Needs no scratch, or is refused with the reason. */
  HOTSORT_SORT_NO_SCRATCH = 1 << 6,
  /* The outputs are in slab order, and need room for whole slabs. Spare slots of the last slab get
   * the key that sorts last, and a value of all ones. */
  HOTSORT_SORT_SLAB_ORDER = 1 << 7
};

/* One array to sort. Ties are stable unless the flags say otherwise. */
typedef struct HotSortSort {
  uint32_t size;
  uint32_t flags;    /* HOTSORT_SORT_* */
  uint32_t count;    /* With a count on the device, the capacity. */
  uint32_t key_type; /* Any type as wide as the sorter's; 0 means the sorter's own. */

  /* An output is its input exactly (in place), or overlaps nothing. */
  HotSortMemory keys_in;
  HotSortMemory keys_out;
  HotSortMemory values_in;
  HotSortMemory values_out;

  HotSortMemory scratch; /* May hold anything. */

  HotSortMemory device_count; /* One 32-bit word, which must hold still until the work ends. */
  uint32_t typical_count;     /* A hint at that word, for speed alone. 0 means unknown. */

  uint32_t low_bit;
  uint32_t high_bit;
  /* For ties by value: a promise that every value is below 2^value_bits. 0 means no promise. */
  uint32_t value_bits;
} HotSortSort;

/* A stable, ascending sort in place. `values` is zeroed for keys alone. */
HOTSORT_API HotSortSort hotsort_sort_in_place(uint32_t key_type, uint32_t count, HotSortMemory keys,
                                              HotSortMemory values);

/* The scratch that `sort` needs. It reads none of the HotSortMemory members, and the answer also
 * serves every smaller count. If it is 0, make no buffer, and leave `scratch` zeroed. */
HOTSORT_API HotSortResult hotsort_sort_scratch_bytes(const HotSortSorter* sorter,
                                                     const HotSortSort* sort, VkDeviceSize* bytes);

HOTSORT_API HotSortResult hotsort_record_sort(const HotSortSorter* sorter, VkCommandBuffer commands,
                                              uint32_t sort_count, const HotSortSort* sorts);

/* ---- Segmented sort ---- */

enum {
  /* Segment i is [begins[i], begins[i + 1]). */
  HOTSORT_SEGMENTS_BOUNDARIES = 0,
  /* Segment i is [begins[i], ends[i]). */
  HOTSORT_SEGMENTS_BEGINS_AND_ENDS = 1,
  /* Segment i is the `row_length` elements from i * row_stride on. */
  HOTSORT_SEGMENTS_ROWS = 2,
  /* `begins` is a run table, and segment i is its HotSortRun i. */
  HOTSORT_SEGMENTS_RUN_TABLE = 3
};

enum {
  /* The number of segments is the word at `device_segment_count`, clamped to `segment_count`. */
  HOTSORT_SEGMENTED_COUNT_ON_DEVICE = 1 << 0,
  /* An argsort's positions count from the start of the segment, not of the array. */
  HOTSORT_SEGMENTED_LOCAL_POSITIONS = 1 << 1
};

/* Sorts each segment of an array by itself. Offsets are 32-bit words, clamped to the array; an end
 * before its begin means empty. Output between segments is not written. Overlapping segments get
 * unspecified contents. */
typedef struct HotSortSegmentedSort {
  uint32_t size;
  uint32_t flags; /* HOTSORT_SEGMENTED_* */
  /* The whole array, its order and the scratch; anything but slab order. The scratch must name its
   * buffer, and that must have VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT. */
  const HotSortSort* sort;

  uint32_t layout; /* HOTSORT_SEGMENTS_* */
  uint32_t segment_count;
  uint32_t row_length;
  uint32_t row_stride; /* In elements; 0 means `row_length`. */
  HotSortMemory begins;
  HotSortMemory ends;
  HotSortMemory device_segment_count;
} HotSortSegmentedSort;

HOTSORT_API HotSortResult hotsort_segmented_sort_scratch_bytes(const HotSortSorter* sorter,
                                                               const HotSortSegmentedSort* sort,
                                                               VkDeviceSize* bytes);

HOTSORT_API HotSortResult hotsort_record_segmented_sort(const HotSortSorter* sorter,
                                                        VkCommandBuffer commands,
                                                        uint32_t sort_count,
                                                        const HotSortSegmentedSort* sorts);

/* ---- Run table ---- */

enum { HOTSORT_MAX_FIELD_BITS = 24 };

enum {
  /* The count is the word at `device_count`, clamped to `count`. */
  HOTSORT_RUN_TABLE_COUNT_ON_DEVICE = 1 << 0,
  /* Fill in `matches`, which is otherwise 0. */
  HOTSORT_RUN_TABLE_MATCHES = 1 << 1
};

/* The keys whose field has one value. It is all zeros if there are none. */
typedef struct HotSortRun {
  uint32_t start; /* The index of the first. */
  uint32_t count;
  uint32_t matches; /* How many have (key & match_mask) == match_value. */
  /* How many differ from the key before them in the run in none of `same_mask`, and in some of
   * `differ_mask`. */
  uint32_t steps;
} HotSortRun;

/* Reduces keys that are grouped by their raw bits [low_bit, high_bit). */
typedef struct HotSortRunTable {
  uint32_t size;
  uint32_t flags; /* HOTSORT_RUN_TABLE_* */
  uint32_t count; /* With a count on the device, the capacity. */
  uint32_t low_bit;
  uint32_t high_bit;
  uint32_t reserved;

  HotSortMemory keys;
  HotSortMemory table; /* Gets a HotSortRun for each value of the field. */
  HotSortMemory scratch;
  HotSortMemory device_count;

  uint64_t match_mask;
  uint64_t match_value;
  uint64_t same_mask;
  uint64_t differ_mask;
} HotSortRunTable;

HOTSORT_API HotSortResult hotsort_run_table_scratch_bytes(const HotSortSorter* sorter,
                                                          const HotSortRunTable* table,
                                                          VkDeviceSize* bytes);

HOTSORT_API HotSortResult hotsort_record_run_table(const HotSortSorter* sorter,
                                                   VkCommandBuffer commands, uint32_t table_count,
                                                   const HotSortRunTable* tables);

/* ---- Scan, select and unique ----
 *
 * Each arrives at a number: the sum of all words, the elements kept, or the runs. Two outputs hand
 * it on, and either may be left zeroed:
 *   total_out or count_out  one 32-bit word, which can be a later call's count on the device
 *   grid_out                a VkDispatchIndirectCommand that covers so many items, with
 *                           `workgroup_size` to a workgroup
 * The grid is (workgroups, 1, 1). Past the device's maxComputeWorkGroupCount[0] it is folded into
 * rows, and rounded up. Their scratch need not name its buffer.
 */

enum {
  /* The count is the word at `device_count`, clamped to `count`. */
  HOTSORT_SCAN_COUNT_ON_DEVICE = 1 << 0,
  /* Each sum includes its own word. */
  HOTSORT_SCAN_INCLUSIVE = 1 << 1
};

/* For each 32-bit word, the sum of those before it. Sums wrap. A sorter of any type serves. */
typedef struct HotSortScan {
  uint32_t size;
  uint32_t flags; /* HOTSORT_SCAN_* */
  uint32_t count; /* With a count on the device, the capacity. */
  uint32_t workgroup_size;

  HotSortMemory words_in;
  HotSortMemory sums_out; /* It is `words_in` exactly (in place), or overlaps nothing. */
  HotSortMemory scratch;
  HotSortMemory device_count;
  HotSortMemory total_out;
  HotSortMemory grid_out;
} HotSortScan;

HOTSORT_API HotSortResult hotsort_scan_scratch_bytes(const HotSortSorter* sorter,
                                                     const HotSortScan* scan, VkDeviceSize* bytes);

HOTSORT_API HotSortResult hotsort_record_scan(const HotSortSorter* sorter, VkCommandBuffer commands,
                                              uint32_t scan_count, const HotSortScan* scans);

enum {
  /* The count is the word at `device_count`, clamped to `count`. */
  HOTSORT_SELECT_COUNT_ON_DEVICE = 1 << 0,
  /* `keys_in` is not read, and `keys_out` is not written. */
  HOTSORT_SELECT_NO_KEYS = 1 << 1,
  /* The same for the values, of a sorter that has them. */
  HOTSORT_SELECT_NO_VALUES = 1 << 2,
  /* `positions_out` gets each kept element's 32-bit input position. */
  HOTSORT_SELECT_POSITIONS = 1 << 3
};

/* Keeps, in order, the elements whose 32-bit word of `keep` is not zero. Keys and values are as
 * wide as the sorter's. */
typedef struct HotSortSelect {
  uint32_t size;
  uint32_t flags; /* HOTSORT_SELECT_* */
  uint32_t count; /* With a count on the device, the capacity. */
  uint32_t workgroup_size;

  /* Each output has room for `count`, and overlaps nothing. Only the kept elements are written. */
  HotSortMemory keep;
  HotSortMemory keys_in;
  HotSortMemory keys_out;
  HotSortMemory values_in;
  HotSortMemory values_out;
  HotSortMemory positions_out;
  HotSortMemory scratch;
  HotSortMemory device_count;
  HotSortMemory count_out;
  HotSortMemory grid_out;
} HotSortSelect;

HOTSORT_API HotSortResult hotsort_select_scratch_bytes(const HotSortSorter* sorter,
                                                       const HotSortSelect* select,
                                                       VkDeviceSize* bytes);

HOTSORT_API HotSortResult hotsort_record_select(const HotSortSorter* sorter,
                                                VkCommandBuffer commands, uint32_t select_count,
                                                const HotSortSelect* selects);

enum {
  /* The count is the word at `device_count`, clamped to `count`. */
  HOTSORT_UNIQUE_COUNT_ON_DEVICE = 1 << 0,
  /* Only the raw bits [low_bit, high_bit) are compared. */
  HOTSORT_UNIQUE_BIT_RANGE = 1 << 1,
  HOTSORT_UNIQUE_NO_KEY_OUTPUT = 1 << 2,
  HOTSORT_UNIQUE_NO_BOUNDARY_OUTPUT = 1 << 3
};

/* Finds the runs of neighbouring keys with equal bits. Keys are as wide as the sorter's. */
typedef struct HotSortUnique {
  uint32_t size;
  uint32_t flags; /* HOTSORT_UNIQUE_* */
  uint32_t count; /* With a count on the device, the capacity. */
  uint32_t workgroup_size;
  uint32_t low_bit;
  uint32_t high_bit;

  /* No output overlaps anything. */
  HotSortMemory keys_in;
  HotSortMemory keys_out; /* Has room for `count` keys, and gets the first of each run. */
  /* Has room for `count` + 1 words. It gets where each run begins, and then where the last ends. */
  HotSortMemory boundaries_out;
  HotSortMemory scratch;
  HotSortMemory device_count;
  HotSortMemory count_out;
  HotSortMemory grid_out;
} HotSortUnique;

HOTSORT_API HotSortResult hotsort_unique_scratch_bytes(const HotSortSorter* sorter,
                                                       const HotSortUnique* unique,
                                                       VkDeviceSize* bytes);

HOTSORT_API HotSortResult hotsort_record_unique(const HotSortSorter* sorter,
                                                VkCommandBuffer commands, uint32_t unique_count,
                                                const HotSortUnique* uniques);

/* ---- Gather ---- */

enum {
  /* The count is the word at `device_count`, clamped to `count`. */
  HOTSORT_GATHER_COUNT_ON_DEVICE = 1 << 0
};

/* elements_out[i] = elements_in[indices[i]]. A sorter of any type serves, and it needs no scratch.
 */
typedef struct HotSortGather {
  uint32_t size;
  uint32_t flags;         /* HOTSORT_GATHER_* */
  uint32_t count;         /* Of the indices. With a count on the device, the capacity. */
  uint32_t element_bytes; /* A multiple of 4; 0 means 4. Elements need only 4-byte alignment. */

  /* Its `bytes` say where it ends. An index past its last whole element gives zeros. */
  HotSortMemory elements_in;
  HotSortMemory indices;      /* 32-bit words. */
  HotSortMemory elements_out; /* It overlaps nothing. */
  HotSortMemory device_count;
} HotSortGather;

HOTSORT_API HotSortResult hotsort_record_gather(const HotSortSorter* sorter,
                                                VkCommandBuffer commands, uint32_t gather_count,
                                                const HotSortGather* gathers);

/* ---- Top-k ---- */

enum {
  HOTSORT_TOP_K_SMALLEST = 1 << 0,
  HOTSORT_TOP_K_NO_KEY_OUTPUT = 1 << 1,
  HOTSORT_TOP_K_NO_INDEX_OUTPUT = 1 << 2,
  /* Each row's length is its word of `row_lengths`, clamped to `row_length`. */
  HOTSORT_TOP_K_LENGTHS_ON_DEVICE = 1 << 3,
  /* Each row's keys before its word of `row_begins` are left out. Indices still count from the
   * row's start. A begin past the row's length means an empty row. */
  HOTSORT_TOP_K_BEGINS_ON_DEVICE = 1 << 4,
  /* The same keys come by rising index, and then the spare slots. */
  HOTSORT_TOP_K_UNSORTED = 1 << 5
};

/* The best `k` keys of each row, best first, with the lower index first on a tie. NaN counts as
 * largest. Where a row is shorter than `k`, the spare slots get zero bits and index 0xFFFFFFFF.
 * 16-bit arrays are reached through aligned 32-bit words, which their buffers must cover. */
typedef struct HotSortTopK {
  uint32_t size;
  uint32_t flags;    /* HOTSORT_TOP_K_* */
  uint32_t key_type; /* Any type as wide as the sorter's; 0 means the sorter's own. */
  uint32_t k;
  uint32_t row_count;
  uint32_t row_length; /* This is what a sorter's `max_count` bounds. */
  uint32_t row_stride; /* In elements; 0 means `row_length`. Rows may overlap. */
  uint32_t reserved;

  HotSortMemory keys_in;
  HotSortMemory keys_out;    /* row_count * k keys. */
  HotSortMemory indices_out; /* row_count * k 32-bit words, counting from the row's start. */
  HotSortMemory row_lengths;
  HotSortMemory scratch;

  /* For the calls on images, which ignore `row_stride`, `keys_in` and the two outputs: a set of the
   * layout that hotsort_top_k_set_layout gives. */
  VkDescriptorSet images;

  HotSortMemory row_begins;
} HotSortTopK;

/* The size also serves fewer rows, shorter rows and a smaller k. */
HOTSORT_API HotSortResult hotsort_top_k_scratch_bytes(const HotSortSorter* sorter,
                                                      const HotSortTopK* top_k,
                                                      VkDeviceSize* bytes);

HOTSORT_API HotSortResult hotsort_record_top_k(const HotSortSorter* sorter,
                                               VkCommandBuffer commands, uint32_t top_k_count,
                                               const HotSortTopK* top_ks);

/* On 2D images, element i of row r is component i & 3 of texel (i >> 2, r). The bindings are:
 *   0  the input, a combined image sampler
 *   1  the keys, a storage image: RGBA32F for an f32 sorter, RGBA16F for an f16 one
 *   2  the indices, a storage image of RGBA32_SINT
 * An output that is left out still needs a valid descriptor. The sorter owns the layout, which is
 * null if it was made without HOTSORT_OPERATION_TOP_K_IMAGES. Recording leaves set 0 changed. */
HOTSORT_API VkDescriptorSetLayout hotsort_top_k_set_layout(const HotSortSorter* sorter);

HOTSORT_API HotSortResult hotsort_top_k_images_scratch_bytes(const HotSortSorter* sorter,
                                                             const HotSortTopK* top_k,
                                                             VkDeviceSize* bytes);

HOTSORT_API HotSortResult hotsort_record_top_k_images(const HotSortSorter* sorter,
                                                      VkCommandBuffer commands,
                                                      uint32_t top_k_count,
                                                      const HotSortTopK* top_ks);

/* ---- Job queue ----
 *
 * Shaders fill a queue through hotsort/jobs.glsl, and a drain runs their jobs in rounds. A round
 * runs every job whose waits were over before it began, as far as `round_sort_count` allows.
 */

/* Records, into `commands`, what the app's kind of job needs before a dispatch: its compute
 * pipeline, and its push constants and descriptor sets. It must record nothing else. */
typedef void (*HotSortBindKindCallback)(void* user, VkCommandBuffer commands, uint32_t kind);

/* A drain takes the sorter of the queue's reset, and the same members before `memory`. */
typedef struct HotSortJobQueue {
  uint32_t size;
  uint32_t job_count;      /* The most that are queued at once, with parents that await children. */
  uint32_t event_count;    /* The most that are in use at once. */
  uint32_t argument_bytes; /* The most of one job, up to 128. */
  uint32_t kind_count;     /* The app's kinds are numbered from 0; up to 32. */

  /* The longest sort job. A sorter's `max_count` bounds it. */
  uint32_t max_sort_count;
  /* How many elements a round sorts in all; at least `max_sort_count`. Ready sorts beyond that wait
   * for a later round. */
  uint32_t round_sort_count;
  uint32_t sort_flags; /* HOTSORT_SORT_DESCENDING and HOTSORT_SORT_TIES_BY_VALUE, for every sort. */
  uint32_t key_type;   /* Any type as wide as the sorter's; 0 means the sorter's own. */
  uint32_t reserved;

  /* Aligned as scratch is. It must name its buffer, which must have indirect usage. Shaders take
   * its device address, and it begins with a HotSortJobStatus. */
  HotSortMemory memory;

  HotSortBindKindCallback bind_kind; /* For a drain, if there are kinds. */
  void* user;
} HotSortJobQueue;

/* The first three count from the reset, and wrap. */
typedef struct HotSortJobStatus {
  uint32_t finished;
  uint32_t failed;    /* By themselves, through a child, or through a wait. */
  uint32_t refused;   /* Enqueues that failed. */
  uint32_t left_over; /* Jobs that are not yet complete. */
  uint32_t events;    /* In use: not released, or still needed by a job. */
} HotSortJobStatus;

/* The size of `queue->memory`, which it does not read. */
HOTSORT_API HotSortResult hotsort_job_queue_bytes(const HotSortSorter* sorter,
                                                  const HotSortJobQueue* queue,
                                                  VkDeviceSize* bytes);

/* Makes an empty queue of memory that may hold anything. Once is enough for any number of frames.
 */
HOTSORT_API HotSortResult hotsort_record_job_queue_reset(const HotSortSorter* sorter,
                                                         VkCommandBuffer commands,
                                                         const HotSortJobQueue* queue);

/* Jobs that are left after `rounds` stay queued for the next drain. Nothing but its own jobs may
 * use the queue meanwhile. */
HOTSORT_API HotSortResult hotsort_record_job_queue_drain(const HotSortSorter* sorter,
                                                         VkCommandBuffer commands,
                                                         const HotSortJobQueue* queue,
                                                         uint32_t rounds);

#ifdef __cplusplus
}
#endif

#endif /* HOTSORT_HOTSORT_H */
