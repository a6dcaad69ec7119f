// A made-up GPU for the tuner: the time of a sort follows from its algorithm, count and tier.
#pragma once

#include <json/value.h>

#include <cmath>
#include <string>
#include <vector>

namespace hotsort::test {

// The item of a list that takes `count`, without its end. Null if the list ends before that.
inline Json::Value item_for(const Json::Value& list, double count) {
  for (Json::Value item : list) {
    if (item.isMember("up_to") && item["up_to"].asDouble() < count) continue;
    item.removeMember("up_to");
    return item;
  }
  return {};
}

inline Json::Value tier_of(const Json::Value& config, const std::string& algorithm,
                           const std::string& width, double count) {
  if (algorithm == "rank") return {};
  if (algorithm == "bitonic") return item_for(config["bitonic"][width]["blocks"], count);
  if (algorithm == "sample") return item_for(config["partition"][width], count);
  return item_for(config["radix"][width]["tiles"], count);
}

// With the best tier for that count. The rank, bitonic, sample and radix sorts each win somewhere.
inline double least_us(const std::string& algorithm, double count) {
  if (algorithm == "rank") return 4 + std::pow(count / 3000, 2);
  if (algorithm == "bitonic") return 2.5 + count * std::log2(count) / 15000;
  if (algorithm == "sample") return 10 + count / 8000 + std::pow(count / 60000, 2);
  return 25 + count / 30000;
}

inline double model_us(const std::string& algorithm, const Json::Value& tier, double count) {
  const auto miss = [](const Json::Value& knob, double usual, double best) {
    return 0.06 * std::pow(std::log2((knob.isNull() ? usual : knob.asDouble()) / best), 2);
  };
  double loss = 1;
  if (algorithm == "bitonic") {
    loss += miss(tier["rows"], 16, count <= 2048 ? 4 : 8) + miss(tier["slabs"], 4, 16);
  } else if (algorithm == "sample") {
    loss += miss(tier["bucket_keys"], 256, count < 40000 ? 64 : 256) +
            miss(tier["finish"]["rows"], 5, 3);
  } else if (algorithm != "rank") {
    loss += miss(tier["invocations"], 256, count < 300000 ? 128 : 512) +
            miss(tier["rows"], 16, count < 300000 ? 4 : 20);
  }
  return loss * least_us(algorithm, count);
}

// How many times slower than the optimum `auto` sorts u32 keys, as a geometric mean.
inline double behind_optimum(const Json::Value& config, const std::vector<uint64_t>& sizes) {
  double sum = 0;
  for (const uint64_t size : sizes) {
    const auto count = static_cast<double>(size);
    std::string algorithm = item_for(config["auto"]["32"], count)["algorithm"].asString();
    if (algorithm == "partition")
      algorithm = tier_of(config, "sample", "32", count).isNull() ? "radix" : "sample";
    const Json::Value& rank = config["rank"]["32"];
    if (size > rank["above"].asUInt64() && size <= rank["up_to"].asUInt64()) algorithm = "rank";
    double least = INFINITY;
    for (const char* any : {"rank", "bitonic", "sample", "radix"})
      least = std::min(least, least_us(any, count));
    sum += std::log(model_us(algorithm, tier_of(config, algorithm, "32", count), count) / least);
  }
  return std::exp(sum / static_cast<double>(sizes.size()));
}

constexpr const char* kBareGpu = R"({"format": 1, "name": "model",
    "device": {"lanes": 32, "max_invocations": 1024, "shared_bytes": 49152}})";

}  // namespace hotsort::test
