/**
 * The products of which only a triangle is wanted. OpenBLAS has some of them, for a whole square. Those and the others
 * are cut into squares on the diagonal, and rectangles beside it that are plain products.
 */
import type { Calls } from "../common/calls.ts";
import { openBlas } from "../common/foreign.ts";
import { int32, letter, scratch, type Operand } from "../common/operands.ts";
import { adjoint, elements, plain, transposed, upper } from "./elements.ts";
import { depthUnlessZero, directly, letterOf, numberIn } from "./on-cpu.ts";
import type { Plan } from "./plan.ts";
import type { Problem } from "./problem.ts";
import { edgeOf, partsOf, wholeOf, type Tile } from "./tiles.ts";

/** A square of this order is computed whole, in scratch memory. */
const smallOrder = 48;
/** Complex copies of the scalars, and the depth, come before it. */
const [alphaAt, conjugateAt, betaAt, depthAt, squareAt] = [0, 16, 32, 48, 64].map(scratch);

type Span = readonly [first: number, count: number];

class Triangle {
  private readonly transA: number;
  private readonly transB: number;
  private readonly isHermitian: boolean;
  private readonly isTwoSided: boolean;
  private readonly isInOpenBlas: boolean;

  constructor(
    private readonly calls: Calls,
    private readonly problem: Problem,
    private readonly whole: Tile,
  ) {
    const { family } = problem.routine.selection;
    const { trans, transA = trans, transB } = problem.sizes;
    this.isHermitian = family.startsWith("her");
    this.isTwoSided = family.endsWith("2k");
    this.isInOpenBlas = family.endsWith("k");
    this.transA = transA;
    this.transB = transB ?? (trans !== plain ? plain : this.isHermitian ? adjoint : transposed);
  }

  /** The triangle's part in these columns. */
  addStrip([first, count]: Span): void {
    const { uplo, n } = this.problem.sizes;
    if (count < n || !this.isInOpenBlas) this.copyScalars();
    this.addSquare([first, count]);
    this.addRectangle(uplo === upper ? [0, first] : [first + count, n - first - count], [first, count]);
  }

  private call(name: string, type: string, ...args: (Operand | number)[]): void {
    this.calls.call(
      `${type}${name}_`,
      args.map((each) => (typeof each === "number" ? int32(each) : each)),
    );
  }

  private copyScalars(): void {
    const { type, views } = this.problem;
    this.call("copy", "d", 6, numberIn(elements.d, 0), 0, alphaAt, 1);
    this.call("copy", views.alpha.type.letter, 1, views.alpha.pointer, 1, alphaAt, 1);
    this.call("copy", views.beta.type.letter, 1, views.beta.pointer, 1, betaAt, 1);
    this.call("copy", type.letter, 1, alphaAt, 1, conjugateAt, 1);
    if (this.isHermitian) this.call("lacgv", type.letter, 1, conjugateAt, 1);
    if (this.problem.isDeviceMode) depthUnlessZero(this.calls, this.problem, depthAt);
  }

  private factor(name: string, isAlongRows: boolean, [first, count]: Span): [Operand, number] {
    const view = this.problem.views[name] ?? this.problem.views.A;
    return [view.part(isAlongRows ? "rows" : "columns", first, count), view.step];
  }

  private outputAt(row: number, column: number): [Operand, number] {
    const { C } = this.problem.views;
    return [C.part("rows", row, 1, C.part("columns", column, 1)), C.step];
  }

  private addRectangle(rows: Span, columns: Span, output = this.outputAt(rows[0], columns[0])): void {
    const { transA, transB, problem } = this;
    if (rows[1] === 0) return;
    const shape = [
      ...[transA, transB].map((each) => letter(letterOf("operation", each))),
      rows[1],
      columns[1],
      problem.isDeviceMode ? depthAt : problem.sizes.k,
    ];
    const add = (alpha: Operand, first: string, second: string, beta: Operand) => {
      const factors = [
        ...this.factor(first, transA === plain, rows),
        ...this.factor(second, transB !== plain, columns),
      ];
      this.call("gemm", problem.type.letter, ...shape, alpha, ...factors, beta, ...output);
    };
    add(alphaAt, "A", "B", betaAt);
    if (this.isTwoSided) add(conjugateAt, "B", "A", numberIn(problem.type, 1));
  }

  private addSquare(span: Span): void {
    const [first, count] = span;
    if (this.isInOpenBlas) {
      const [[A], [B]] = ["A", "B"].map((name) => this.factor(name, this.transA === plain, span));
      const { sizes, pointers } = this.whole;
      const tile = {
        sizes: { ...sizes, n: count },
        pointers: { ...pointers, A, B, C: this.outputAt(first, first)[0] },
      };
      return directly(this.calls, tile, this.problem);
    }
    if (count <= smallOrder) return this.addSmallSquare(span);
    const half = Math.ceil(count / 32) * 16;
    const halves: Span[] = [
      [first, half],
      [first + half, count - half],
    ];
    for (const each of halves) this.addSquare(each);
    const [rows, columns] = this.problem.sizes.uplo === upper ? halves : halves.reverse();
    this.addRectangle(rows, columns);
  }

  private addSmallSquare(span: Span): void {
    const [first, count] = span;
    const { type, sizes } = this.problem;
    const [part, output] = [letter(letterOf("fill", sizes.uplo)), this.outputAt(first, first)];
    const makeDiagonalReal = () => {
      const imaginary = squareAt.plus(type.bytes / 2);
      if (this.isHermitian) this.call("copy", type.real, count, numberIn(type, 0), 0, imaginary, 2 * (count + 1));
    };
    this.call("lacpy", type.letter, part, count, count, ...output, squareAt, count);
    makeDiagonalReal();
    this.addRectangle(span, span, [squareAt, count]);
    makeDiagonalReal();
    this.call("lacpy", type.letter, part, count, count, squareAt, count, ...output);
  }
}

export function isTriangularProduct({ family, sizes }: Problem): boolean {
  return family.level === 3 && sizes.uplo !== undefined && sizes.k !== undefined;
}

export function planTriangleOnCpu(plan: Plan): boolean {
  const { problem } = plan;
  const { uplo, n } = problem.sizes;
  const [calls, parts] = [plan.calls(openBlas), partsOf(plan)];
  calls.cost = problem.cost / parts;
  calls.scratchBytes = squareAt.offset + smallOrder ** 2 * problem.type.bytes;
  const triangle = new Triangle(calls, problem, wholeOf(plan));
  const spread = (share: number) => (uplo === upper ? Math.sqrt(share) : 1 - Math.sqrt(1 - share));
  for (let index = 0; index < parts; index++) {
    const first = edgeOf(n, index, parts, spread);
    const count = edgeOf(n, index + 1, parts, spread) - first;
    calls.nextTask();
    if (count > 0) triangle.addStrip([first, count]);
  }
  return true;
}
