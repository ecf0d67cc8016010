/** How many blocks fit on a compute unit. */
import { api } from "../schema.ts";

export default {
  hipOccupancyMaxActiveBlocksPerMultiprocessor: api("4.2", "Counts resident blocks.", [
    "out int* numBlocks", "const void* f", "int blockSize", "size_t dynSharedMemPerBlk",
  ]),
  hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: api("4.2", "Counts resident blocks, with flags.", [
    "out int* numBlocks", "const void* f", "int blockSize", "size_t dynSharedMemPerBlk",
    "unsigned flags = hipOccupancyDefault",
  ]),
  hipOccupancyMaxPotentialBlockSize: api("4.2", "Suggests a grid and block size.", [
    "out int* gridSize", "out int* blockSize", "const void* f", "size_t dynSharedMemPerBlk", "int blockSizeLimit",
  ]),
  hipModuleOccupancyMaxActiveBlocksPerMultiprocessor: api("4.2", "Counts a module kernel's resident blocks.", [
    "out int* numBlocks", "hipFunction_t f", "int blockSize", "size_t dynSharedMemPerBlk",
  ]),
  hipModuleOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: api("4.2",
    "Counts a module kernel's resident blocks, with flags.", [
    "out int* numBlocks", "hipFunction_t f", "int blockSize", "size_t dynSharedMemPerBlk", "unsigned flags",
  ]),
  hipModuleOccupancyMaxPotentialBlockSize: api("4.2", "Suggests a module kernel's grid and block size.", [
    "out int* gridSize", "out int* blockSize", "hipFunction_t f", "size_t dynSharedMemPerBlk", "int blockSizeLimit",
  ]),
  hipModuleOccupancyMaxPotentialBlockSizeWithFlags: api("4.2",
    "Suggests a module kernel's grid and block size, with flags.", [
    "out int* gridSize", "out int* blockSize", "hipFunction_t f", "size_t dynSharedMemPerBlk", "int blockSizeLimit",
    "unsigned flags",
  ]),
};
