# An app written against release 1.1. SHA256SUMS holds every file here to its bytes.
hotsort_add_bundle(release_1_1_sorts CONFIGS config.json TYPES u32+u32 ALGORITHMS auto radix
  OPS sort top-k scan select gather unique ADDRESSING bindings EMBED)
hotsort_add_bundle(release_1_1_embedded FROM "${CMAKE_CURRENT_SOURCE_DIR}/../1.0/bundle.hsb" EMBED)

add_executable(release-1.1-client client.c)
set_target_properties(release-1.1-client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(release-1.1-client PRIVATE
  release_1_1_sorts release_1_1_embedded HotSort::hotsort Vulkan::Vulkan)
