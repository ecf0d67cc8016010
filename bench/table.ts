/** Prints a Markdown table a row at a time, aligned so that it reads in a terminal too. */
export function startTable(
  firstWidth: number,
  headings: string[],
): (...cells: (string | number | undefined)[]) => void {
  const widths = headings.map((heading, column) => (column === 0 ? firstWidth : Math.max(heading.length, 8)));
  const printRow = (...cells: (string | number | undefined)[]) => {
    const padded = widths.map((width, column) => {
      const cell = cells[column] ?? "";
      const text = typeof cell === "number" ? cell.toFixed(2) : cell;
      return column === 0 ? text.padEnd(width) : text.padStart(width);
    });
    console.log(`| ${padded.join(" | ")} |`);
  };
  console.log();
  printRow(...headings);
  printRow(...widths.map((width, column) => (column === 0 ? "-".repeat(width) : `${"-".repeat(width - 1)}:`)));
  return printRow;
}

export function ratio(time: number | undefined, other: number | undefined): number | undefined {
  return time === undefined || other === undefined ? undefined : time / other;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}
