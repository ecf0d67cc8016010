import { IrModule } from "../llvm/index.ts";

/**
 * Reduces debug information to `.file` and `.loc` directives, as nvcc's `-lineinfo` has. DWARF would stop the
 * driver from optimising, and its call sites crash LLVM's NVPTX printer. The C API cannot edit such
 * metadata, so this goes through text. It consumes `module`.
 */
export function keepOnlyLines(module: IrModule): IrModule {
  const text = module
    .toString()
    .replace(/^(!\d+ = distinct !DICompileUnit\(.*emissionKind: )\w+/gm, "$1DebugDirectivesOnly")
    .replace(/^(!\d+ = distinct !DISubprogram\(.*)DIFlagAllCallsDescribed/gm, "$1DIFlagPrototyped")
    .replace(/^ +#dbg_.*\n/gm, "");
  module.dispose();
  return IrModule.parse(text);
}
