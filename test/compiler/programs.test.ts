import { testCases } from "../support/hip.ts";

testCases("test/compiler/language.hip");
testCases("test/compiler/language.hip", { flags: ["-O0", "-g", "--rosehip-no-ptx"] });
testCases("test/compiler/builtins.hip");
testCases("test/compiler/builtins.hip", { flags: ["--offload-arch=gfx90a:xnack-"] });
testCases("test/compiler/rtc.hip", { flags: ["-lhiprtc"] });
