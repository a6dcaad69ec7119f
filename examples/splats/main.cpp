// The command line and the files. See README.md.
#include <png.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>

#include "renderer.h"

namespace {

constexpr const char* kUsage =
    "Usage: example-splats CLOUD.ply|CLOUD.obj PICTURE.png [--width=N] [--height=N]\n"
    "         [--up=y|-y|z|-z] [--yaw=DEGREES] [--pitch=DEGREES] [--zoom=FACTOR]\n"
    "         [--shuffle=SEED] [--ties=value|stable]";

struct Options {
  std::vector<std::string> files;
  View view;
  uint32_t shuffle_seed = 0;
  bool ties_by_value = true;
};

// Returns whether `argument` is --name=NUMBER.
template <class Number>
bool take_number(const std::string& argument, const std::string& name, double least, double most,
                 Number& number) {
  if (!argument.starts_with(name + "=")) return false;
  const char* const end = argument.data() + argument.size();
  const auto [stop, error] = std::from_chars(&argument[name.size() + 1], end, number);
  if (error == std::errc() && stop == end && number >= least && number <= most) return true;
  char range[64];
  std::snprintf(range, sizeof range, " must be a number from %.10g to %.10g.", least, most);
  throw std::runtime_error(argument + ": it" + range);
}

Options parse_options(std::span<char*> arguments) {
  constexpr uint32_t kMaxSide = 4096;  // What every device can draw.
  Options options;
  View& view = options.view;
  for (const std::string argument : arguments) {
    if (!argument.starts_with("-")) {
      options.files.push_back(argument);
    } else if (argument == "--up=y" || argument == "--up=-y") {
      view.up = {0, argument == "--up=y" ? 1.0F : -1.0F, 0};
    } else if (argument == "--up=z" || argument == "--up=-z") {
      view.up = {0, 0, argument == "--up=z" ? 1.0F : -1.0F};
    } else if (argument == "--ties=value" || argument == "--ties=stable") {
      options.ties_by_value = argument == "--ties=value";
    } else if (!take_number(argument, "--width", 1, kMaxSide, view.width) &&
               !take_number(argument, "--height", 1, kMaxSide, view.height) &&
               !take_number(argument, "--yaw", -360, 360, view.yaw_degrees) &&
               !take_number(argument, "--pitch", -90, 90, view.pitch_degrees) &&
               !take_number(argument, "--zoom", 0.125, 1000, view.zoom) &&
               !take_number(argument, "--shuffle", 0, UINT32_MAX, options.shuffle_seed)) {
      throw std::runtime_error(argument + " is not an option.\n" + kUsage);
    }
  }
  if (options.files.size() != 2) throw std::runtime_error(kUsage);
  // Files named in the wrong order must not cost anyone a scan.
  if (!options.files[1].ends_with(".png"))
    throw std::runtime_error("The picture's name, " + options.files[1] + ", must end in .png.");
  return options;
}

using File = std::unique_ptr<FILE, decltype([](FILE* file) { std::fclose(file); })>;

Cloud read_cloud(const std::string& path) {
  try {
    const File file(std::fopen(path.c_str(), "rb"));
    std::string bytes;
    char piece[1 << 16];
    while (file && !std::feof(file.get()) && !std::ferror(file.get()))
      bytes.append(piece, std::fread(piece, 1, sizeof piece, file.get()));
    if (!file || std::ferror(file.get())) throw std::runtime_error(std::strerror(errno));
    return parse_cloud(bytes);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("Cannot read " + path + ": " + error.what() + ".");
  }
}

// The picture gets its name only once it is whole.
void write_png(const std::string& path, const View& view, const void* pixels) {
  const std::string draft = path + ".part";
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = view.width,
                  .height = view.height,
                  .format = PNG_FORMAT_RGBA};
  if (png_image_write_to_file(&image, draft.c_str(), 0, pixels, 0, nullptr) &&
      std::rename(draft.c_str(), path.c_str()) == 0) {
    return;
  }
  const std::string cause = std::strerror(errno);
  std::remove(draft.c_str());
  throw std::runtime_error("Cannot write " + path + ": " + cause + ".");
}

void run(const Options& options) {
  Cloud cloud = read_cloud(options.files[0]);
  const Camera camera = set_scene(cloud, options.view);

  Gpu gpu;
  gpu.create_device(pick_sort_target(gpu));
  const Renderer renderer(gpu, cloud.points, {options.view.width, options.view.height},
                          options.ties_by_value);
  write_png(options.files[1], options.view, renderer.render(camera, options.shuffle_seed));
  std::printf("Rendered %zu points on %s, sorting with %s.\n", cloud.points.size(),
              gpu.properties.deviceName, renderer.depth_sort().config_name());
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(parse_options({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
