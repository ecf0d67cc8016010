// What is known to have happened before. A lane is anything whose steps follow one another: the
// host, a queue, or a chain of nodes in a graph.
#pragma once
#include <algorithm>
#include <cstdint>
#include <vector>

namespace rosehip::check {

struct Point {
  uint64_t lane = 0, step = 0;
};

constexpr uint64_t kHostLane = 0;

class VectorClock {
 public:
  bool covers(Point point) const {
    const auto known = std::ranges::lower_bound(points_, point.lane, {}, &Point::lane);
    return point.step == 0 || (known != points_.end() && known->lane == point.lane && known->step >= point.step);
  }

  void add(Point point) {
    const auto known = std::ranges::lower_bound(points_, point.lane, {}, &Point::lane);
    if (known == points_.end() || known->lane != point.lane) {
      points_.insert(known, point);
    } else {
      known->step = std::max(known->step, point.step);
    }
  }

  void join(const VectorClock& other) {
    for (Point point : other.points_) add(point);
  }

  size_t size() const { return points_.size(); }

 private:
  std::vector<Point> points_;  // By lane.
};

}  // namespace rosehip::check
