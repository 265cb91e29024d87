import { eastAsianWidth } from "get-east-asian-width";
import { printable } from "./printable.ts";

/** A longer cell pushes the rest of its own row along, and leaves the other rows as they are. */
const widestColumn = 48;

function displayWidth(text: string): number {
  let width = 0;
  for (const character of text.replace(/\p{M}/gu, "")) width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}

/** Lines of aligned cells. The first `textColumns` are set to the left, and the numbers after them to the right. */
export function grid(rows: readonly (readonly string[])[], textColumns = 1): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(cell)));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(displayWidth(cell), widestColumn));
    }
  }
  const align = (cell: string, column: number): string => {
    const padding = " ".repeat(Math.max(0, widths[column] - displayWidth(cell)));
    return column < textColumns ? cell + padding : padding + cell;
  };
  return cells.map((row) => row.map(align).join("  ").trimEnd());
}

/** A column of a table: its heading, and an item's cell, where the item has one. */
export type Field<Item> = [heading: string, cell: (item: Item) => string | undefined];

/** A row for each item, under headings. A column that no item fills is left out. */
export function fieldGrid<Item>(items: readonly Item[], names: Field<Item>[], numbers: Field<Item>[]): string[] {
  const isFilled = ([, cell]: Field<Item>): boolean => items.some((item) => cell(item) !== undefined);
  const textFields = names.filter(isFilled);
  const fields = [...textFields, ...numbers.filter(isFilled)];
  const rows = items.map((item) => fields.map(([, cell]) => cell(item) ?? ""));
  return grid([fields.map(([heading]) => heading), ...rows], textFields.length);
}

/** Blocks of lines as one text, with a blank line between them. */
export function paragraphs(...blocks: string[][]): string {
  const filled = blocks.filter((lines) => lines.length > 0);
  return `${filled.map((lines) => lines.map((line) => printable(line)).join("\n")).join("\n\n")}\n`;
}
