/* Preloaded into a process, this shows Mesa's Intel driver a GPU with the PCI id in
 * $HOTSORT_INTEL_DEVICE. With INTEL_NO_HW=1 the driver then compiles for it, and runs nothing. */
#define _GNU_SOURCE
#include <errno.h>
#include <i915_drm.h>
#include <stdarg.h>
#include <stdlib.h>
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
    case DRM_IOCTL_I915_QUERY: errno = EINVAL; return -1;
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
