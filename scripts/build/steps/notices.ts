import { readFileSync } from "node:fs";
import { join } from "node:path";
import { requireQuickJs } from "../../setup/quickjs.ts";
import { textFile, type Step } from "../tasks.ts";

/** Copies the notice of the QuickJS that is linked in, which opens its header. */
export default {
  run() {
    const header = readFileSync(join(requireQuickJs().include, "quickjs.h"), "utf8");
    const notice = header.slice(header.indexOf("\n") + 1, header.indexOf(" */")).replace(/^ \* ?/gm, "");
    return textFile("lib/rosehip/licenses/quickjs.txt", notice);
  },
} satisfies Step;
