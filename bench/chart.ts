import { meanOf, type KernelTimes } from "./measure-kernels.ts";

const left = 130;
const plotWidth = 560;
const top = 72;
const rowHeight = 24;
const barHeight = 9;
const colors = { rosehip: "#c8324b", pocl: "#8a94a0", text: "#24292f", grid: "#e1e4e8" };

function text(x: number, y: number, content: string, attributes = ""): string {
  const escaped = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x.toFixed(1)}" y="${y}" ${attributes}>${escaped}</text>`;
}

function box(x: number, y: number, width: number, height: number, color: string): string {
  return `<rect x="${x.toFixed(1)}" y="${y}" width="${width.toFixed(1)}" height="${height}" fill="${color}"/>`;
}

/** An SVG of each kernel's time as a multiple of OpenMP's. Bars start at 1, on a logarithmic axis. */
export function drawChart(kernels: KernelTimes[], machine: string): string {
  const rows = [meanOf(kernels), ...kernels];
  const series = (["rosehip", "pocl"] as const).filter((name) => rows[0][name] !== undefined);
  const powers = rows.flatMap((row) => series.map((name) => Math.log2(row[name]! / row.openMp)));
  // The margins leave room for a bar's label.
  const lowest = Math.floor(Math.min(0, ...powers) - 0.5);
  const highest = Math.ceil(Math.max(0, ...powers));
  const xOf = (power: number) => left + (plotWidth * (power - lowest)) / (highest - lowest);
  const [width, bottom] = [left + plotWidth + 50, top + rows.length * rowHeight];

  const parts = [
    box(0, 0, width, bottom + 30, "white"),
    text(12, 24, "Time as a multiple of tuned OpenMP SIMD code (less is better)", 'font-size="15" font-weight="bold"'),
    text(12, 43, machine),
  ];
  series.forEach((name, index) => {
    const x = left + index * 90;
    parts.push(box(x, 53, 10, 10, colors[name]), text(x + 15, 62, name === "pocl" ? "PoCL" : name));
  });
  for (let power = lowest; power <= highest; power++) {
    parts.push(box(xOf(power) - 0.5, top, 1, bottom - top, power === 0 ? colors.text : colors.grid));
    parts.push(text(xOf(power), bottom + 16, `${2 ** power}×`, 'text-anchor="middle"'));
  }
  rows.forEach((row, index) => {
    const y = top + index * rowHeight + 2;
    parts.push(text(left - 8, y + 14, row.name, `text-anchor="end"${index === 0 ? ' font-weight="bold"' : ""}`));
    series.forEach((name, position) => {
      const multiple = row[name]! / row.openMp;
      const [from, to] = [xOf(0), xOf(Math.log2(multiple))].sort((a, b) => a - b);
      const barTop = y + position * (barHeight + 1);
      parts.push(box(from, barTop, to - from, barHeight, colors[name]));
      parts.push(text(to + 4, barTop + 8, multiple.toFixed(1), 'font-size="10"'));
    });
  });

  const style = `font-family="sans-serif" font-size="12" fill="${colors.text}"`;
  const size = `width="${width}" height="${bottom + 30}" viewBox="0 0 ${width} ${bottom + 30}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${style}>\n${parts.join("\n")}\n</svg>\n`;
}
