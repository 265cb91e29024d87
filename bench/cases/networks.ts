import type { Case, Topic } from "../case.ts";
import { ours, python } from "./contenders.ts";

const [hidden, epochs, batchSize, rate] = [[64, 32], 10, 200, 0.001];

// Every side runs the same Adam on all rows. The peers' columns are scaled with the clock stopped, and ours with it running.
const training = {
  data: { rows: 100_000, columns: 50, target: "linear" },
  objective: { loss: "squared" },
  // Starts and shuffles differ, and so do the ends by a few percent.
  accuracy: { peer: 0.05, tie: 0.05 },
  ours: ours({ hidden, epochs, batchSize, rate }, undefined, "network"),
} satisfies Partial<Case>;

const perceptron = { hidden_layer_sizes: hidden, max_iter: epochs, batch_size: batchSize, learning_rate_init: rate };
const title = "Ten epochs of a 50-64-32-1 network, 100,000 rows in batches of 200";

export const networks: Topic = {
  name: "networks",
  title: "Neural networks",
  cases: [
    {
      ...training,
      name: "network",
      title,
      peers: [
        python("scikit-learn MLPRegressor", "perceptron", perceptron, {}, { scale: "free", blasThreads: 1 }),
        python(
          "scikit-learn MLPRegressor, float32",
          "perceptron",
          perceptron,
          {},
          { scale: "free", blasThreads: 1, input: "float32" },
        ),
      ],
      alternatives: [python("scikit-learn MLPRegressor", "perceptron", perceptron, {}, { scale: "free" })],
      targets: { faster: 2 },
    },
    {
      ...training,
      name: "network-javascript",
      title: `${title}, against JavaScript`,
      peers: [{ ...training.ours, library: "TensorFlow.js", setting: "WebAssembly", call: "tensorflow" }],
      targets: { faster: 10 },
    },
  ],
};
