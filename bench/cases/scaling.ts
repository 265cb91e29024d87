import type { Case, Data, Topic } from "../case.ts";
import { ours } from "./contenders.ts";

const rowCounts = [1000, 10_000, 100_000, 1_000_000, 10_000_000];

function ladder(title: string, loss: "squared" | "logistic", target: Data["target"]): Case[] {
  return rowCounts.map((rows, rung) => ({
    name: `rows-${loss}-${rows}`,
    title: `${title}, ${rows.toLocaleString("en")} x 12`,
    data: { rows, columns: 12, target },
    objective: { loss },
    ours: ours({ loss }),
    targets: rung === 0 ? {} : { growth: { from: `rows-${loss}-${rows / 10}`, atMost: 12 } },
  }));
}

export const scaling: Topic = {
  name: "scaling",
  title: "Growth with the number of rows",
  cases: [
    ...ladder("Least squares", "squared", "linear"),
    ...ladder("Logistic", "logistic", "binary"),
    {
      name: "above-4gb",
      title: "Least squares, 11,000,000 x 50: 4.4 GB in one array",
      data: { rows: 1_000_000, columns: 50, target: "linear", copies: 11 },
      objective: { loss: "squared" },
      ours: ours(),
      targets: { growth: { from: "least-squares", atMost: 13.2 } },
    },
  ],
};
