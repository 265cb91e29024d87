import type { Job } from "../case.ts";

interface Training {
  hidden: number[];
  epochs: number;
  batchSize: number;
  rate: number;
}

/** Scales the columns, and returns a function that trains a new network and gives a way to predict the first rows. */
export async function tensorflowTrainer(job: Job, x: Float64Array, y: Float64Array): Promise<() => () => number[]> {
  const [tf, layers] = await Promise.all(
    ["core", "layers", "backend-wasm"].map((part) => import(`@tensorflow/tfjs-${part}`)),
  ).then((parts) => parts.map((part) => part.default ?? part));
  await tf.setBackend("wasm");
  const { rows, columns } = job.data;
  const { hidden, epochs, batchSize, rate } = job.options as unknown as Training;
  const raw = tf.tensor2d(new Float32Array(x), [rows, columns]);
  const { mean, variance } = tf.moments(raw, 0);
  const inputs = tf.div(tf.sub(raw, mean), tf.sqrt(variance));
  const targets = tf.tensor2d(new Float32Array(y), [rows, 1]);
  return () => {
    const model = layers.sequential();
    for (const [depth, units] of hidden.entries())
      model.add(layers.layers.dense({ units, activation: "relu", inputShape: [hidden[depth - 1] ?? columns] }));
    model.add(layers.layers.dense({ units: 1 }));
    const optimizer = tf.train.adam(rate);
    // Its own `fit` is asynchronous, and adds metrics and callbacks to this loop.
    for (let epoch = 0; epoch < epochs; epoch++) {
      const order = Int32Array.from(tf.util.createShuffledIndices(rows));
      for (let first = 0; first < rows; first += batchSize) {
        tf.tidy(() => {
          const batch = tf.tensor1d(order.slice(first, first + batchSize), "int32");
          const [some, wanted] = [inputs, targets].map((all) => tf.gather(all, batch));
          optimizer.minimize(() => tf.mean(tf.squaredDifference(model.apply(some), wanted)));
        });
      }
    }
    return () => Array.from<number>(model.apply(tf.slice(inputs, 0, job.predictions)).dataSync());
  };
}
