// A Vulkan driver for the machine, with as much of the API as `hotsort check` uses. A fault is
// printed, and loses the device.
#include <llvm/ADT/APFloat.h>
#include <vulkan/vk_icd.h>

#include <cstring>
#include <deque>
#include <functional>
#include <iostream>
#include <mutex>

#include "gen/support/error.h"
#include "tests/strict/machine.h"
#include "tests/strict/properties.h"

namespace hotsort::strict {
namespace {

// The loader writes to the first word of an instance, a device, a queue or a command buffer.
struct Dispatchable {
  uintptr_t loader = ICD_LOADER_MAGIC;
};

struct Instance : Dispatchable {
  Dispatchable physical_device;
};

struct Device : Dispatchable {
  struct Queue : Dispatchable {
    Device* device;
  } queue{{}, this};
  std::mutex mutex;
  Machine machine;
};

struct Allocation {
  Memory memory;
  uint64_t address = 0;
  char* bytes() { return reinterpret_cast<char*>(memory.words().data()); }
};

struct Buffer {
  VkDeviceSize size;
  Allocation* allocation = nullptr;  // Which it has to itself.
};

struct Pipeline {
  std::shared_ptr<const Kernel> kernel;
  uint32_t lanes;
};

struct Commands : Dispatchable {
  std::vector<std::function<void(Machine&)>> list;
  Dispatch bound;
};

using Module = std::vector<uint32_t>;
using CommandPool = std::deque<Commands>;
using DescriptorPool = std::deque<DescriptorSet>;

template <class Object, class Handle>
Object& as(Handle handle) {
  return *reinterpret_cast<Object*>(handle);
}

template <class Handle, class Object>
VkResult give(Handle* handle, Object* object) {
  *handle = reinterpret_cast<Handle>(object);
  return VK_SUCCESS;
}

// Allocation callbacks are ignored.
using Callbacks = const VkAllocationCallbacks*;

template <class Object>
VkResult create(VkDevice /*parent*/, const void* /*info*/, Callbacks /*callbacks*/, void** made) {
  return give(made, new Object);
}

template <class Object>
void destroy(VkDevice /*device*/, Object* object, Callbacks /*callbacks*/) {
  delete object;
}

template <class Object>
void destroy_itself(Object* object, Callbacks /*callbacks*/) {
  delete object;
}

VkResult succeed() { return VK_SUCCESS; }

VkResult reporting(VkResult failure, const std::function<void()>& action) try {
  action();
  return VK_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << concat("The strict device stops. ", error.what(), "\n");
  return failure;
}

VkResult create_instance(const void* /*info*/, Callbacks /*callbacks*/, VkInstance* made) {
  return give(made, new Instance);
}

VkResult list_devices(VkInstance instance, uint32_t* count, VkPhysicalDevice* devices) {
  *count = 1;
  return devices == nullptr ? VK_SUCCESS : give(devices, &as<Instance>(instance).physical_device);
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, Callbacks /*callbacks*/,
                  VkDeviceMemory* made) {
  return reporting(VK_ERROR_OUT_OF_DEVICE_MEMORY, [&] {
    auto* allocation = new Allocation{Memory((info->allocationSize + 3) / 4, false)};
    const std::lock_guard lock(as<Device>(device).mutex);
    allocation->address = as<Device>(device).machine.map(allocation->memory);
    give(made, allocation);
  });
}

void free_allocation(VkDevice device, Allocation* allocation, Callbacks /*callbacks*/) {
  const std::lock_guard lock(as<Device>(device).mutex);
  as<Device>(device).machine.unmap(allocation->address);
  delete allocation;
}

VkResult create_image(VkDevice /*device*/, const VkImageCreateInfo* info, Callbacks /*callbacks*/,
                      VkImage* made) {
  const VkExtent3D& size = info->extent;
  return give(made,
              new Image{size.width, size.height, info->format == VK_FORMAT_R16G16B16A16_SFLOAT,
                        Memory(size_t{size.width} * size.height * 4, false)});
}

VkResult create_module(VkDevice /*device*/, const VkShaderModuleCreateInfo* info,
                       Callbacks /*callbacks*/, VkShaderModule* made) {
  return give(made, new Module(info->pCode, info->pCode + info->codeSize / 4));
}

// The ids of the specialization constants that are set to true.
std::set<uint32_t> true_constants(const VkSpecializationInfo* info) {
  std::set<uint32_t> ids;
  for (uint32_t i = 0; info != nullptr && i < info->mapEntryCount; ++i) {
    VkBool32 value = VK_FALSE;
    std::memcpy(&value, static_cast<const char*>(info->pData) + info->pMapEntries[i].offset,
                sizeof value);
    if (value) ids.insert(info->pMapEntries[i].constantID);
  }
  return ids;
}

VkResult create_pipelines(VkDevice /*device*/, VkPipelineCache /*cache*/, uint32_t count,
                          const VkComputePipelineCreateInfo* infos, Callbacks /*callbacks*/,
                          VkPipeline* made) {
  std::fill_n(made, count, VK_NULL_HANDLE);
  return reporting(VK_ERROR_UNKNOWN, [&] {
    for (uint32_t i = 0; i < count; ++i) {
      const VkPipelineShaderStageCreateInfo& stage = infos[i].stage;
      const auto* size =
          static_cast<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo*>(stage.pNext);
      auto kernel = std::make_shared<const Kernel>(
          decode(as<Module>(stage.module), true_constants(stage.pSpecializationInfo)));
      give(&made[i], new Pipeline{std::move(kernel),
                                  size != nullptr ? size->requiredSubgroupSize : kUsualLanes});
    }
  });
}

void update_sets(VkDevice /*device*/, uint32_t count, const VkWriteDescriptorSet* writes) {
  for (const VkWriteDescriptorSet& write : std::span(writes, count)) {
    Descriptor& descriptor = as<DescriptorSet>(write.dstSet)[write.dstBinding];
    if (write.descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) {
      const auto [buffer, offset, bytes] = *write.pBufferInfo;
      descriptor = {nullptr, as<Buffer>(buffer).allocation->address + offset, bytes};
    } else {
      descriptor = {&as<Image>(write.pImageInfo->imageView)};
    }
  }
}

char* bytes_of(VkBuffer buffer) { return as<Buffer>(buffer).allocation->bytes(); }

void copy_buffer(Commands* commands, VkBuffer from, VkBuffer to, uint32_t count,
                 const VkBufferCopy* pieces) {
  for (const VkBufferCopy& piece : std::span(pieces, count)) {
    commands->list.emplace_back([=](Machine&) {
      std::memcpy(bytes_of(to) + piece.dstOffset, bytes_of(from) + piece.srcOffset, piece.size);
    });
  }
}

void fill_buffer(Commands* commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize bytes,
                 uint32_t word) {
  commands->list.emplace_back([=](Machine&) {
    std::fill_n(&as<Buffer>(buffer).allocation->memory.words()[offset / 4],
                std::min(bytes, as<Buffer>(buffer).size - offset) / 4, word);
  });
}

// Between a whole image and a place in a buffer.
void copy_image(Commands* commands, Image* image, VkBuffer buffer, VkDeviceSize offset,
                bool to_image) {
  commands->list.emplace_back([=](Machine&) {
    const llvm::fltSemantics& single = llvm::APFloat::IEEEsingle();
    const llvm::fltSemantics& stored = image->has_halves ? llvm::APFloat::IEEEhalf() : single;
    const auto convert = [](uint32_t bits, const auto& from, const auto& to) -> uint32_t {
      if (&from == &to) return bits;
      // A copy keeps a signalling NaN, which a conversion would make quiet.
      if (&to == &llvm::APFloat::IEEEsingle() && (bits & 0x7C00) == 0x7C00)
        return (bits & 0x8000) << 16 | 0x7F800000 | (bits & 0x3FF) << 13;
      if (&to == &llvm::APFloat::IEEEhalf() && (bits & 0x7F801FFF) == 0x7F800000)
        return (bits >> 16 & 0x8000) | (bits >> 13 & 0x7FFF);
      llvm::APFloat number(from, llvm::APInt(llvm::APFloat::getSizeInBits(from), bits));
      bool inexact = false;
      number.convert(to, llvm::APFloat::rmNearestTiesToEven, &inexact);
      return number.bitcastToAPInt().getZExtValue();
    };
    const size_t width = image->has_halves ? 2 : 4;
    char* at = bytes_of(buffer) + offset;
    for (uint32_t& word : image->memory.words()) {
      uint32_t bits = to_image ? 0 : convert(word, single, stored);
      if (to_image) {
        std::memcpy(&bits, at, width);
        word = convert(bits, stored, single);
      } else {
        std::memcpy(at, &bits, width);
      }
      at += width;
    }
  });
}

void dispatch(Commands* commands, uint32_t x, uint32_t y, uint32_t z) {
  commands->bound.grid = {x, y, z};
  commands->list.emplace_back([bound = commands->bound](Machine& machine) { machine.run(bound); });
}

void dispatch_indirect(Commands* commands, Buffer* buffer, VkDeviceSize offset) {
  commands->list.emplace_back([=, bound = commands->bound](Machine& machine) mutable {
    bound.grid = machine.read_grid(buffer->allocation->address + offset);
    machine.run(bound);
  });
}

VkResult submit(Device::Queue* queue, uint32_t count, const VkSubmitInfo* infos) {
  const std::lock_guard lock(queue->device->mutex);
  return reporting(VK_ERROR_DEVICE_LOST, [&] {
    for (const VkSubmitInfo& info : std::span(infos, count)) {
      for (VkCommandBuffer commands : std::span(info.pCommandBuffers, info.commandBufferCount)) {
        for (const auto& command : as<Commands>(commands).list) command(queue->device->machine);
      }
    }
  });
}

// An entry point names only the parameters up to the last that it uses, and gives handles the types
// that they point to. The C calling conventions allow both.
struct Entry {
  template <class Function>
  Entry(Function function) : pointer(reinterpret_cast<PFN_vkVoidFunction>(+function)) {}
  PFN_vkVoidFunction pointer;
};

PFN_vkVoidFunction find_function(void* /*instance_or_device*/, const char* name) {
  static const std::map<std::string, Entry> functions = {
      {"vkGetDeviceProcAddr", find_function},
      {"vkEnumerateInstanceVersion",
       [](uint32_t* version) {
         *version = VK_API_VERSION_1_3;
         return VK_SUCCESS;
       }},
      {"vkEnumerateInstanceExtensionProperties",
       [](const char*, uint32_t* count) {
         *count = 0;
         return VK_SUCCESS;
       }},
      {"vkEnumerateDeviceExtensionProperties",
       [](VkPhysicalDevice, const char*, uint32_t* count) {
         *count = 0;
         return VK_SUCCESS;
       }},
      {"vkCreateInstance", create_instance},
      {"vkDestroyInstance", destroy_itself<Instance>},
      {"vkEnumeratePhysicalDevices", list_devices},
      {"vkGetPhysicalDeviceProperties", get_properties},
      {"vkGetPhysicalDeviceProperties2", get_all_properties},
      {"vkGetPhysicalDeviceFeatures2", get_features},
      {"vkGetPhysicalDeviceQueueFamilyProperties", get_queue_families},
      {"vkGetPhysicalDeviceMemoryProperties", get_memory_types},
      // The loader insists on these four, and nobody calls them.
      {"vkGetPhysicalDeviceFeatures", std::abort},
      {"vkGetPhysicalDeviceFormatProperties", std::abort},
      {"vkGetPhysicalDeviceImageFormatProperties", std::abort},
      {"vkGetPhysicalDeviceSparseImageFormatProperties", std::abort},
      {"vkCreateDevice", create<Device>},
      {"vkDestroyDevice", destroy_itself<Device>},
      {"vkGetDeviceQueue",
       [](Device* device, uint32_t, uint32_t, VkQueue* queue) { give(queue, &device->queue); }},
      {"vkQueueSubmit", submit},
      {"vkQueueWaitIdle", succeed},

      {"vkAllocateMemory", allocate},
      {"vkFreeMemory", free_allocation},
      {"vkMapMemory",
       [](VkDevice, Allocation* allocation, VkDeviceSize offset, VkDeviceSize, VkFlags,
          void** mapped) { return give(mapped, allocation->bytes() + offset); }},
      {"vkCreateBuffer", [](VkDevice, const VkBufferCreateInfo* info, Callbacks,
                            VkBuffer* made) { return give(made, new Buffer{info->size}); }},
      {"vkDestroyBuffer", destroy<Buffer>},
      {"vkGetBufferMemoryRequirements",
       [](VkDevice, Buffer* buffer, VkMemoryRequirements* needs) {
         *needs = {buffer->size, 256, 1};
       }},
      {"vkBindBufferMemory",
       [](VkDevice, Buffer* buffer, Allocation* allocation) {
         buffer->allocation = allocation;
         return VK_SUCCESS;
       }},
      {"vkGetBufferDeviceAddress",
       [](VkDevice, const VkBufferDeviceAddressInfo* info) {
         return as<Buffer>(info->buffer).allocation->address;
       }},

      // An image holds its own texels, and is its own view.
      {"vkCreateImage", create_image},
      {"vkDestroyImage", destroy<Image>},
      {"vkGetImageMemoryRequirements",
       [](VkDevice, VkImage, VkMemoryRequirements* needs) { *needs = {4, 4, 1}; }},
      {"vkBindImageMemory", succeed},
      {"vkCreateImageView", [](VkDevice, const VkImageViewCreateInfo* info, Callbacks,
                               VkImageView* made) { return give(made, info->image); }},
      {"vkDestroyImageView", succeed},
      {"vkCreateSampler", create<char>},
      {"vkDestroySampler", destroy<char>},
      {"vkCreateDescriptorSetLayout", create<char>},
      {"vkDestroyDescriptorSetLayout", destroy<char>},
      {"vkCreateDescriptorPool", create<DescriptorPool>},
      {"vkDestroyDescriptorPool", destroy<DescriptorPool>},
      {"vkAllocateDescriptorSets",
       [](VkDevice, const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* made) {
         for (VkDescriptorSet& set : std::span(made, info->descriptorSetCount))
           give(&set, &as<DescriptorPool>(info->descriptorPool).emplace_back());
         return VK_SUCCESS;
       }},
      {"vkUpdateDescriptorSets", update_sets},

      {"vkCreateShaderModule", create_module},
      {"vkDestroyShaderModule", destroy<Module>},
      {"vkCreatePipelineLayout", create<char>},
      {"vkDestroyPipelineLayout", destroy<char>},
      {"vkCreateComputePipelines", create_pipelines},
      {"vkDestroyPipeline", destroy<Pipeline>},

      {"vkCreateCommandPool", create<CommandPool>},
      {"vkDestroyCommandPool", destroy<CommandPool>},
      {"vkAllocateCommandBuffers",
       [](VkDevice, const VkCommandBufferAllocateInfo* info, VkCommandBuffer* made) {
         return give(made, &as<CommandPool>(info->commandPool).emplace_back());
       }},
      {"vkBeginCommandBuffer", succeed},
      {"vkEndCommandBuffer", succeed},
      {"vkCmdPipelineBarrier",
       [](Commands* commands) { commands->list.emplace_back(&Machine::barrier); }},
      {"vkCmdCopyBuffer", copy_buffer},
      {"vkCmdFillBuffer", fill_buffer},
      {"vkCmdCopyBufferToImage",
       [](Commands* commands, VkBuffer buffer, Image* image, VkImageLayout, uint32_t,
          const VkBufferImageCopy* copy) {
         copy_image(commands, image, buffer, copy->bufferOffset, true);
       }},
      {"vkCmdCopyImageToBuffer",
       [](Commands* commands, Image* image, VkImageLayout, VkBuffer buffer, uint32_t,
          const VkBufferImageCopy* copy) {
         copy_image(commands, image, buffer, copy->bufferOffset, false);
       }},
      {"vkCmdBindPipeline",
       [](Commands* commands, VkPipelineBindPoint, Pipeline* pipeline) {
         commands->bound.kernel = pipeline->kernel.get();
         commands->bound.lanes = pipeline->lanes;
       }},
      {"vkCmdBindDescriptorSets",
       [](Commands* commands, VkPipelineBindPoint, VkPipelineLayout, uint32_t first, uint32_t,
          const VkDescriptorSet* sets) {
         commands->bound.sets.at(first) = &as<DescriptorSet>(*sets);
       }},
      {"vkCmdPushConstants",
       [](Commands* commands, VkPipelineLayout, VkShaderStageFlags, uint32_t offset, uint32_t bytes,
          const void* words) { std::memcpy(&commands->bound.push[offset / 4], words, bytes); }},
      {"vkCmdDispatch", dispatch},
      {"vkCmdDispatchIndirect", dispatch_indirect}};
  const auto found = functions.find(name);
  return found == functions.end() ? nullptr : found->second.pointer;
}

}  // namespace
}  // namespace hotsort::strict

extern "C" [[gnu::visibility("default")]] VkResult vk_icdNegotiateLoaderICDInterfaceVersion(
    uint32_t* version) {
  *version = std::min(*version, 5U);
  return VK_SUCCESS;
}

extern "C" [[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetInstanceProcAddr(
    VkInstance instance, const char* name) {
  return hotsort::strict::find_function(instance, name);
}
