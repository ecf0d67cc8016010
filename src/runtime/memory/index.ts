/** What the rest of the core uses of memory. */
export { Allocation, enter, findAllocation, withdraw, type AllocationOwner } from "./allocations.ts";
export { isEmptyCopy, linearCopy, type CheckedCopy } from "./copy-command.ts";
export { copyParameters, driverCopy, volumeCopy } from "./copy-parameters.ts";
export { fromSymbolCopy, toSymbolCopy } from "./copy-symbol.ts";
export { fillParameters, nodeFill } from "./fill.ts";
export { adoptVariable, allocateManaged, deviceAddressOf, freeManaged } from "./variables.ts";
