// Runs cases on a device: between guards for `hotsort check` and the tests, and bare for the other
// commands and the timer.
#pragma once

#include "tools/harness/case.h"

namespace hotsort::tools {

// Cases recorded once, in one call, with exactly the scratch that they ask for. They can be run
// many times; each run finds the scratch as the last one left it. Run<C> makes one.
class Runner {
 public:
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  virtual ~Runner() = default;

  // Without guards: records the cases for another sorter, which spares a second upload.
  void use(const ReadySorter& sorter);

  void upload();
  void submit() const { gpu_.submit({commands()}); }
  // Throws if a guard changed, or if a case's outputs are wrong.
  void verify();

  const Call& call() const { return call_; }
  VkCommandBuffer commands() const { return commands_->handle(); }
  const DeviceArrays& arrays() const { return arrays_; }
  const Placed& placed(size_t index = 0) const { return places_[index]; }

  void fill_scratch(char byte) { arrays_.fill_scratch(byte); }
  std::string scratch(size_t index) const { return placed(index).read("scratch").bytes; }

 protected:
  Runner(const Gpu& gpu, Guards guards) : gpu_(gpu), arrays_(gpu, guards) {}

  void check_guards() { arrays_.check_guards(); }
  void keep_only_arrays();

 private:
  virtual size_t case_count() const = 0;
  virtual std::vector<Array> arrays_of(size_t index, const ReadySorter& sorter) const = 0;
  virtual Call make_call(const ReadySorter& sorter, std::span<const Placed> places) const = 0;
  virtual void verify_case(size_t index) const = 0;
  void lay_out(const ReadySorter& sorter);

  const Gpu& gpu_;
  const ReadySorter* sorter_ = nullptr;
  DeviceArrays arrays_;
  std::vector<Placed> places_;
  Call call_;
  std::optional<Commands> commands_;
};

template <Case C>
class Run final : public Runner {
 public:
  Run(const Gpu& gpu, const ReadySorter& sorter, std::vector<C> cases)
      : Runner(gpu, Guards::kOn), cases_(std::move(cases)) {
    use(sorter);
  }
  Run(const Gpu& gpu, const ReadySorter& sorter, C one, Guards guards) : Runner(gpu, guards) {
    cases_.push_back(std::move(one));
    use(sorter);
  }

  // Change only what lies on the device: the contents of arrays, and counts that are there.
  C& job(size_t index) { return cases_[index]; }

  // For cases that have a result(). It throws if a guard changed.
  auto download() {
    check_guards();
    std::vector<decltype(cases_[0].result(placed()))> results;
    results.reserve(cases_.size());
    for (size_t i = 0; i < cases_.size(); ++i) results.push_back(cases_[i].result(placed(i)));
    return results;
  }
  auto run() {
    upload();
    submit();
    return download();
  }

  // Without guards: runs for the last time, in the least memory. The case goes once it is uploaded,
  // and the scratch once the work ends.
  const Placed& consume() {
    upload();
    cases_.clear();
    submit();
    keep_only_arrays();
    return placed();
  }

 private:
  size_t case_count() const override { return cases_.size(); }
  std::vector<Array> arrays_of(size_t index, const ReadySorter& sorter) const override {
    return cases_[index].arrays(sorter);
  }
  Call make_call(const ReadySorter& sorter, std::span<const Placed> places) const override {
    return C::call(sorter, cases_, places);
  }
  void verify_case(size_t index) const override try {
    cases_[index].verify(placed(index));
  } catch (const Error& error) {
    if (cases_.size() == 1) throw;
    throw Error(cases_[index].describe(), ": ", error.what());
  }

  std::vector<C> cases_;
};

// Runs the cases in one call, between guards, and throws unless each result is right.
template <Case C>
void check_cases(const Gpu& gpu, const ReadySorter& sorter, const std::vector<C>& cases) try {
  Run<C> run(gpu, sorter, cases);
  run.upload();
  run.submit();
  run.verify();
} catch (const Error& error) {
  throw Error(cases.size() == 1 ? cases[0].describe() : concat(cases.size(), " cases in one call"),
              ": ", error.what());
}

}  // namespace hotsort::tools
