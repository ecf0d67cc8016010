// thread_group, and the groups that are at least a block.
#pragma once
#include <hip/detail/grid_barrier.h>

namespace cooperative_groups {

namespace internal {
enum group_type { cg_invalid, cg_multi_grid, cg_grid, cg_workgroup, cg_tiled_group, cg_coalesced_group };
}

// Any group converts to this one. Its kind is nearly always a constant once calls are inlined.
class thread_group {
 public:
  __ROSEHIP_DEVICE unsigned size() const { return size_; }
  __ROSEHIP_DEVICE unsigned num_threads() const { return size_; }
  __ROSEHIP_DEVICE unsigned thread_rank() const { return rank_; }
  __ROSEHIP_DEVICE unsigned cg_type() const { return kind_; }

  __ROSEHIP_DEVICE bool is_valid() const {
    if (kind_ == internal::cg_multi_grid) return __rosehip::inMultiGrid();
    return kind_ != internal::cg_grid || __rosehip::gridState() != nullptr;
  }

  __ROSEHIP_DEVICE void sync() const {
    if (kind_ == internal::cg_workgroup) return __syncthreads();
    if (kind_ == internal::cg_grid) return __rosehip::syncGrid();
    if (kind_ == internal::cg_multi_grid) return __rosehip::syncAllGrids();
    __rosehip_warp_barrier(lanes_);
  }

 protected:
  __ROSEHIP_DEVICE thread_group(internal::group_type kind, unsigned size, unsigned rank, __rosehip::Lanes lanes = 0)
      : kind_(kind), size_(size), rank_(rank), lanes_(lanes) {}

  internal::group_type kind_;
  unsigned size_;
  unsigned rank_;
  __rosehip::Lanes lanes_;  // The members, if the group lies within a warp.
  unsigned metaRank_ = 0;   // Which part of its parent this group is,
  unsigned metaSize_ = 1;   // and of how many.

  friend class tiled_group;
  friend class coalesced_group;
};

class thread_block : public thread_group {
 public:
  static __ROSEHIP_DEVICE unsigned size() { return __rosehip::threadsInBlock(); }
  static __ROSEHIP_DEVICE unsigned thread_rank() { return __rosehip::rankInBlock(); }
  static __ROSEHIP_DEVICE bool is_valid() { return true; }
  static __ROSEHIP_DEVICE void sync() { __syncthreads(); }
  static __ROSEHIP_DEVICE dim3 group_index() { return blockIdx; }
  static __ROSEHIP_DEVICE dim3 thread_index() { return threadIdx; }
  static __ROSEHIP_DEVICE dim3 group_dim() { return blockDim; }

 private:
  __ROSEHIP_DEVICE thread_block() : thread_group(internal::cg_workgroup, size(), thread_rank()) {}
  friend __device__ thread_block this_thread_block();
};

class grid_group : public thread_group {
 public:
  __ROSEHIP_DEVICE void sync() const { __rosehip::syncGrid(); }
  // The size of a block, as on AMD. CUDA gives that of the grid.
  __ROSEHIP_DEVICE dim3 group_dim() const { return blockDim; }

 private:
  __ROSEHIP_DEVICE grid_group()
      : thread_group(internal::cg_grid, __rosehip::threadsInGrid(), __rosehip::rankInGrid()) {}
  friend __device__ grid_group this_grid();
};

// Outside a multi-device launch this group is not valid, and holds the one grid.
class multi_grid_group : public thread_group {
 public:
  __ROSEHIP_DEVICE unsigned num_grids() const { return metaSize_; }
  __ROSEHIP_DEVICE unsigned grid_rank() const { return metaRank_; }
  __ROSEHIP_DEVICE void sync() const { __rosehip::syncAllGrids(); }

 private:
  __ROSEHIP_DEVICE multi_grid_group()
      : thread_group(internal::cg_multi_grid, __rosehip::threadsInGrid(), __rosehip::rankInGrid()) {
    if (!__rosehip::inMultiGrid()) return;
    const __rosehip::GridState& state = *__rosehip::gridState();
    size_ = static_cast<unsigned>(state.threadsInAll);
    rank_ += static_cast<unsigned>(state.threadsBefore);
    metaRank_ = state.gridRank;
    metaSize_ = state.gridCount;
  }

  friend __device__ multi_grid_group this_multi_grid();
};

__ROSEHIP_DEVICE thread_block this_thread_block() { return {}; }
__ROSEHIP_DEVICE grid_group this_grid() { return {}; }
__ROSEHIP_DEVICE multi_grid_group this_multi_grid() { return {}; }

template <class Group> __ROSEHIP_DEVICE unsigned group_size(const Group& group) { return group.size(); }
template <class Group> __ROSEHIP_DEVICE unsigned thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group> __ROSEHIP_DEVICE bool is_valid(const Group& group) { return group.is_valid(); }
template <class Group> __ROSEHIP_DEVICE void sync(const Group& group) { group.sync(); }

}  // namespace cooperative_groups
