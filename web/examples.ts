import chocolate from "../examples/chocolate.csv?raw";
import multiple from "../examples/multiple.csv?raw";
import simple from "../examples/simple.csv?raw";
import exam from "../examples/simulated-exam.csv?raw";
import type { Settings } from "./settings.ts";
import { surfaces } from "./surfaces/surfaces.ts";

/** Something to try, with the settings that show it best. */
export interface Example {
  id: string;
  title: string;
  about: string;
  file?: { name: string; text: string };
  settings: Partial<Settings>;
}

export const examples: Example[] = [
  {
    id: "chocolate",
    title: "Chocolate",
    about: "Chocolate eaten and Nobel laureates in 23 countries, after Messerli (2012). A correlation, and no cause.",
    file: { name: "examples/chocolate.csv", text: chocolate },
    settings: { scaling: "off", rate: "0.001", reduction: "sum", start: "4, 1", epochs: "300" },
  },
  {
    id: "simple",
    title: "One column: a race",
    about: "100 simulated points around a line, and three methods at the same rate.",
    file: { name: "examples/simple.csv", text: simple },
    settings: { methods: ["batch", "momentum", "nesterov"], scaling: "off", rate: "0.01", epochs: "400" },
  },
  {
    id: "multiple",
    title: "Five columns",
    about: "100 simulated rows. With six parameters there is no line to draw, so watch the predictions instead.",
    file: { name: "examples/multiple.csv", text: multiple },
    settings: { scaling: "off", rate: "0.01", epochs: "1000" },
  },
  {
    id: "exam",
    title: "Pass or fail",
    about: "120 simulated students in two classes. Try the hinge loss with a ridge penalty, or a degree of 2.",
    file: { name: "examples/simulated-exam.csv", text: exam },
    settings: { scaling: "off", methods: ["momentum"], epochs: "1000" },
  },
  ...surfaces.map(({ id, title, about, start, rate, epochs }) => ({
    id,
    title,
    about,
    settings: {
      methods: ["batch", "momentum", "nesterov", "lbfgs"],
      scaling: "off",
      start: start.join(", "),
      rate: `${rate}`,
      epochs: `${epochs}`,
    },
  })),
];
