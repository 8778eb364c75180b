#pragma once

#include <cstddef>
#include <mutex>

namespace samovar {

// What the steps of a run that hold rows may hold together. Thread-safe.
class MemoryBudget {
 public:
  // `total` is for the whole process; a part is set aside for code and for batches on their way.
  explicit MemoryBudget(size_t total);

  // Half of what the machine, the control group and the resource limits allow.
  static size_t default_total();

  size_t limit() const { return limit_; }

 private:
  friend class Reservation;

  std::mutex mutex_;
  size_t limit_, used_ = 0, holders_ = 0;
};

// One holder's part of the budget, returned on destruction.
class Reservation {
 public:
  explicit Reservation(MemoryBudget& budget);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  // Changes the amount held. False, with no change, means that the holder should spill. A quarter of the budget is
  // kept in equal shares, so a holder that came first cannot starve the rest.
  [[nodiscard]] bool resize(size_t bytes);
  void clear();
  size_t size() const { return size_; }

 private:
  MemoryBudget& budget_;
  size_t size_ = 0;
};

}  // namespace samovar
