#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include "setting.h"

int askDevice();

int main() {
  printf("%d %d %d %d %s\n", askDevice(), SETTING, FROM_OPTIONS, FROM_TARGET, hiprtcGetErrorString(HIPRTC_SUCCESS));
}
