// What a scan tells its caller. The order agrees with `Report` in files/scan/kernel.ts.
const table = memory.data(32, 4);

export const noFault = 0;
export const openQuote = 1;
export const strayQuote = 2;
export const ragged = 3;
export const badToken = 4;

export function reportTable(): usize {
  return table;
}

export function report(fault: i32, stop: usize, lines: i32, rows: i32, entries: i32, detail: i32, extra: i32): void {
  store<i32>(table, fault);
  store<i32>(table, i32(stop), 4);
  store<i32>(table, lines, 8);
  store<i32>(table, rows, 12);
  store<i32>(table, entries, 16);
  store<i32>(table, detail, 20);
  store<i32>(table, extra, 24);
}
