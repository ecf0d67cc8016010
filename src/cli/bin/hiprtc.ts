// The process that libhiprtc starts. It reads a request from standard input, and answers on descriptor 3.
import { readFileSync, writeFileSync } from "node:fs";
import { answerRequest } from "../../compiler/rtc/index.ts";

writeFileSync(3, await answerRequest(readFileSync(0)));
