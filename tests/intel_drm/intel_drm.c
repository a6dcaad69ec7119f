/* Preloaded into a process, this shows Mesa's Intel driver a GPU with the PCI id in
 * $HOTSORT_INTEL_DEVICE. The driver then compiles for it, and nothing runs. */
#define _GNU_SOURCE
#include <errno.h>
#include <i915_drm.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xf86drm.h>

static drmDevicePtr the_device(void) {
  static char* nodes[DRM_NODE_MAX] = {"/dev/null", "/dev/null", "/dev/null"};
  static drmPciBusInfo bus;
  static drmPciDeviceInfo ids = {.vendor_id = 0x8086};
  static drmDevice device = {nodes, 1 << DRM_NODE_RENDER, DRM_BUS_PCI, {&bus}, {&ids}};
  const char* id = getenv("HOTSORT_INTEL_DEVICE");
  ids.device_id = id != NULL ? (uint16_t)strtoul(id, NULL, 16) : 0;
  return &device;
}

int drmGetDevices2(uint32_t flags, drmDevicePtr devices[], int max_devices) {
  (void)flags;
  if (devices != NULL && max_devices > 0) devices[0] = the_device();
  return 1;
}

int drmGetDevice2(int fd, uint32_t flags, drmDevicePtr* device) {
  (void)fd, (void)flags;
  *device = the_device();
  return 0;
}

void drmFreeDevice(drmDevicePtr* device) { (void)device; }
void drmFreeDevices(drmDevicePtr devices[], int count) { (void)devices, (void)count; }

static uint32_t new_handle(void) {
  static uint32_t last;
  return __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
}

/* libdrm asks twice: for the lengths, and then with room for the strings. */
static void name_the_driver(struct drm_version* version) {
  static const char name[] = "i915";
  char* const strings[] = {version->name, version->date, version->desc};
  for (int i = 0; i < 3; ++i) {
    if (strings[i] != NULL) memcpy(strings[i], name, sizeof name);
  }
  version->name_len = version->date_len = version->desc_len = strlen(name);
}

/* One slice of four subslices of eight EUs: a byte for each mask. */
static void describe_topology(struct drm_i915_query_topology_info* topology) {
  const uint8_t masks[] = {0x1, 0xF, 0xFF, 0xFF, 0xFF, 0xFF};
  *topology = (struct drm_i915_query_topology_info){.max_slices = 1,
                                                    .max_subslices = 4,
                                                    .max_eus_per_subslice = 8,
                                                    .subslice_offset = 1,
                                                    .subslice_stride = 1,
                                                    .eu_offset = 2,
                                                    .eu_stride = 1};
  memcpy(topology->data, masks, sizeof masks);
}

static void describe_memory(struct drm_i915_query_memory_regions* memory) {
  memory->num_regions = 1;
  memory->regions[0].region.memory_class = I915_MEMORY_CLASS_SYSTEM;
  memory->regions[0].probed_size = memory->regions[0].unallocated_size = 1ULL << 32;
}

/* The driver asks twice here too. */
static void answer(struct drm_i915_query_item* item) {
  void* reply = (void*)(uintptr_t)item->data_ptr;  // NOLINT(performance-no-int-to-ptr)
  const int is_topology = item->query_id == DRM_I915_QUERY_TOPOLOGY_INFO ||
                          item->query_id == DRM_I915_QUERY_GEOMETRY_SUBSLICES;
  if (!is_topology && item->query_id != DRM_I915_QUERY_MEMORY_REGIONS) {
    item->length = -EINVAL;
  } else if (item->length == 0) {
    item->length = 256; /* Enough for either. */
  } else if (is_topology) {
    describe_topology(reply);
  } else {
    describe_memory(reply);
  }
}

static void map_anonymously(struct drm_i915_gem_mmap* map) {
  map->addr_ptr =
      (uintptr_t)mmap(NULL, map->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int ioctl(int fd, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  void* data = va_arg(arguments, void*);
  va_end(arguments);
  if (_IOC_TYPE(request) != DRM_IOCTL_BASE) return (int)syscall(SYS_ioctl, fd, request, data);

  switch (request) {
    case DRM_IOCTL_VERSION: name_the_driver(data); break;
    case DRM_IOCTL_I915_QUERY:
      answer((void*)(uintptr_t)((struct drm_i915_query*)data)->items_ptr);  // NOLINT(*-int-to-ptr)
      break;
    case DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM: /* The size of the address space. */
      ((struct drm_i915_gem_context_param*)data)->value = 1ULL << 48;
      break;
    case DRM_IOCTL_I915_GETPARAM: *((drm_i915_getparam_t*)data)->value = 1; break;
    case DRM_IOCTL_GET_CAP: ((struct drm_get_cap*)data)->value = 1; break;
    case DRM_IOCTL_I915_GEM_MMAP: map_anonymously(data); break;
    case DRM_IOCTL_I915_GEM_CREATE:
      ((struct drm_i915_gem_create*)data)->handle = new_handle();
      break;
    case DRM_IOCTL_I915_GEM_CREATE_EXT:
      ((struct drm_i915_gem_create_ext*)data)->handle = new_handle();
      break;
    case DRM_IOCTL_I915_GEM_USERPTR:
      ((struct drm_i915_gem_userptr*)data)->handle = new_handle();
      break;
    /* These begin with the handle. */
    case DRM_IOCTL_I915_GEM_CONTEXT_CREATE:
    case DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT:
    case DRM_IOCTL_SYNCOBJ_CREATE: *(uint32_t*)data = new_handle(); break;
    default: break;
  }
  return 0;
}
