#include "../block_scan.h"

// A Hillis-Steele scan through shared memory.
struct Problem : BlockScan {
  void launch() { LAUNCH(scan_shared, blocks, 256, in.device, out.device, n); }
};
