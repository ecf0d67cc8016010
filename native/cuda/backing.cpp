#include "backing.h"

#include "../engine/engine.h"
#include "errors.h"

namespace rosehip::cuda {

namespace {

api::Location locationOf(const Device& device) { return {api::kDeviceLocation, device.handle()}; }

api::BackingProperties propertiesOn(const Device& device, bool shareable) {
  return {api::kPinnedAllocation, shareable ? api::kFileDescriptorHandle : 0, locationOf(device), {}};
}

// One of CUDA's allocations.
struct Piece {
  Piece(const Device& device, uint64_t bytes, bool shareable) : bytes(bytes) {
    const api::BackingProperties properties = propertiesOn(device, shareable);
    driver().createBacking(&handle, bytes, &properties, 0);
  }
  explicit Piece(int descriptor) { driver().importBacking(&handle, descriptor, api::kFileDescriptorHandle); }
  Piece(const Piece&) = delete;
  ~Piece() { driver().releaseBacking.attempt(handle); }

  uint64_t handle = 0;
  uint64_t bytes = 0;  // An import's is unknown.
};

using Pieces = std::vector<std::shared_ptr<Piece>>;

// Maps pieces one after another, or none of them.
void mapPieces(uint64_t address, const Pieces& pieces) {
  uint64_t mapped = 0;
  try {
    for (const auto& piece : pieces) {
      driver().map(address + mapped, piece->bytes, 0, piece->handle, 0);
      mapped += piece->bytes;
    }
  } catch (const EngineError&) {
    if (mapped != 0) driver().unmap.attempt(address, mapped);
    throw;
  }
}

// The two parts together have the size of the whole.
void copyToParts(const Device& device, const std::shared_ptr<Piece>& whole, const Pieces& parts) {
  struct Window {
    explicit Window(uint64_t bytes) : bytes(bytes) { driver().reserve(&address, bytes, 0, 0, 0); }
    ~Window() {
      driver().unmap.attempt(address, bytes);
      driver().unreserve.attempt(address, bytes);
    }
    uint64_t address = 0, bytes;
  } const window(2 * whole->bytes);
  mapPieces(window.address, {whole, parts[0], parts[1]});
  const api::Access access{locationOf(device), api::kReadAndWrite};
  driver().setAccess(window.address, window.bytes, &access, 1);
  driver().copyLinear(window.address + whole->bytes, window.address, whole->bytes, nullptr);
  driver().drainStream(nullptr);
}

}  // namespace

struct Backings::Backing {
  // The pieces that make up the first `bytes`.
  Pieces start(uint64_t bytes) {
    size_t count = 0;
    for (; bytes != 0; bytes -= pieces[count++]->bytes) {
      if (pieces[count]->bytes > bytes) cut(count, bytes);
    }
    return {pieces.begin(), pieces.begin() + count};
  }

  void cut(size_t index, uint64_t firstBytes) {
    const auto whole = pieces[index];
    if (isShareable || (mappings != 0 && index < piecesUsed)) {
      throw EngineError(hipErrorNotSupported, "on a GPU, memory that is shareable, or mapped, is mapped only whole");
    }
    device->makeCurrent();
    const Pieces parts{std::make_shared<Piece>(*device, firstBytes, false),
                       std::make_shared<Piece>(*device, whole->bytes - firstBytes, false)};
    if (index < piecesUsed) {
      copyToParts(*device, whole, parts);
      piecesUsed++;
    }
    pieces[index] = parts[1];
    pieces.insert(pieces.begin() + index, parts[0]);
  }

  Device* device;  // Null for an import.
  bool isShareable;
  Pieces pieces;
  size_t piecesUsed = 0;  // Those that have ever been mapped, and so may hold data.
  size_t mappings = 0;
};

uint64_t Backings::granularity(const Device& device) {
  const api::BackingProperties properties = propertiesOn(device, false);
  size_t bytes = 0;
  driver().granularity(&bytes, &properties, 0);
  return bytes;
}

uint64_t Backings::create(Device& device, uint64_t bytes, bool shareable) {
  device.makeCurrent();
  const Pieces whole{std::make_shared<Piece>(device, bytes, shareable)};
  return reinterpret_cast<uint64_t>(new Backing{&device, shareable, whole});
}

uint64_t Backings::import(int descriptor) {
  return reinterpret_cast<uint64_t>(new Backing{nullptr, true, {std::make_shared<Piece>(descriptor)}});
}

int Backings::exportDescriptor(uint64_t backing) {
  int descriptor = -1;
  const uint64_t handle = reinterpret_cast<Backing*>(backing)->pieces.front()->handle;
  driver().exportBacking(&descriptor, handle, api::kFileDescriptorHandle, 0);
  return descriptor;
}

void Backings::release(uint64_t backing) { delete reinterpret_cast<Backing*>(backing); }

void Backings::map(uint64_t address, uint64_t bytes, uint64_t handle) {
  Backing& backing = *reinterpret_cast<Backing*>(handle);
  const std::lock_guard lock(mutex_);
  if (backing.device) {
    const Pieces pieces = backing.start(bytes);
    mapPieces(address, pieces);
    backing.piecesUsed = std::max(backing.piecesUsed, pieces.size());
  } else {
    driver().map(address, bytes, 0, backing.pieces.front()->handle, 0);
  }
  backing.mappings++;
  mappedAt_[address] = &backing;
}

void Backings::unmap(uint64_t address, uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  mappedAt_.extract(address).mapped()->mappings--;
  driver().unmap(address, bytes);
  unmapCount++;
}

}  // namespace rosehip::cuda
