import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parse } from "csv-parse/sync";

/** The path of a file of the reference data. */
export function dataPath(name) {
  return fileURLToPath(new URL(`../../../shared/data/${name}`, import.meta.url));
}

export function readJson(name) {
  return JSON.parse(readFileSync(dataPath(name), "utf8"));
}

/** A CSV file's rows as objects of text, read by a parser that is not ours. */
export function readRecords(name) {
  return parse(readFileSync(dataPath(name)), { columns: true, delimiter: name.includes("wine") ? ";" : "," });
}

/** A LIBSVM file's labels, and its rows made dense. */
export function readLibsvm(name, columns) {
  const lines = readFileSync(dataPath(name), "utf8").trim().split("\n");
  const labels = lines.map((line) => Number.parseFloat(line));
  const rows = lines.map((line) => {
    const row = new Array(columns).fill(0);
    for (const [, index, value] of line.matchAll(/(\d+):(\S+)/g)) row[index - 1] = Number(value);
    return row;
  });
  return { labels, rows };
}

/** The value of each term, such as "age" or "sex=male", on the rows of a CSV file that have them all. */
export function readTerms(name, terms) {
  const value = (record, term) => {
    const [column, level] = term.split("=");
    if (["", "NA", "?"].includes(record[column])) return Number.NaN;
    return level === undefined ? Number(record[column]) : Number(record[column] === level);
  };
  const rows = readRecords(name).map((record) => terms.map((term) => value(record, term)));
  return rows.filter((row) => !row.includes(Number.NaN));
}
