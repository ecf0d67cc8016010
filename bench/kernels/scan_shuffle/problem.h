#include "../block_scan.h"

// A scan through shuffles.
struct Problem : BlockScan {
  void launch() { LAUNCH(scan_shuffle, blocks, 256, in.device, out.device, n); }
};
