/** Writes what every module in outputs/ generates. Run it in the checkout's root. */
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

interface Output {
  /** Gives each file's text by its path from the root. */
  generate(): Record<string, string>;
}

const folder = new URL("outputs/", import.meta.url);
for (const name of readdirSync(folder)) {
  const output: Output = await import(new URL(name, folder).href);
  for (const [path, text] of Object.entries(output.generate())) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
