// Runs before `npm pack`. npm packs no links, so each library's link is a copy until the next build.
import { copyFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";

for (const link of readdirSync("lib").filter((name) => name.endsWith(".so"))) {
  copyFileSync(`lib/${link}.6`, "lib/library.tmp");
  renameSync("lib/library.tmp", `lib/${link}`);
}
writeFileSync("lib/rosehip/built", "");
