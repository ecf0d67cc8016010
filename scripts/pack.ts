// Runs before `npm pack`. npm packs no links, so each library's link is a copy until the next build.
import { copyFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";

for (const link of readdirSync("lib", { withFileTypes: true }).filter((entry) => entry.isSymbolicLink())) {
  copyFileSync(`lib/${link.name}`, "lib/library.tmp");
  renameSync("lib/library.tmp", `lib/${link.name}`);
}
writeFileSync("lib/rosehip/built", "");
