import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  cacheDir: "build/vitest",
  test: {
    include: ["test/**/*.test.ts"],
    // Tests mostly wait for a compiler or a program, so no core is kept for Vitest itself.
    maxWorkers: availableParallelism(),
    // These catch hangs. They are generous, since a loaded machine must not fail a test.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
