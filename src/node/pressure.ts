/** An array is a small object to the garbage collector, which would let forgotten ones fill the device. */

/** V8 starts a full collection when this much is newly held in buffers. */
const promptBytes = 96 * 2 ** 20;

let heldBytes = 0;
let heldAtLastPrompt = 0;

export function noteHeldBytes(change: number): void {
  heldBytes += change;
  if (heldBytes < heldAtLastPrompt * 1.5 + promptBytes) return;
  heldAtLastPrompt = heldBytes;
  // Its pages are never touched, so it costs no memory.
  Buffer.allocUnsafeSlow(promptBytes);
}

/** Something was forgotten and has been collected, so the next prompt must not wait for an ever higher peak. */
export function noteCollection(): void {
  heldAtLastPrompt = Math.min(heldAtLastPrompt, heldBytes);
}
