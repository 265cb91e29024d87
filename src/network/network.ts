// A network in the kernels' memory, with its rows.
import { lossNames } from "../base/options.ts";
import { shuffleInto } from "../base/random.ts";
import { encoded } from "../compute/generated/fitting.ts";
import type { Rows } from "../compute/rows.ts";
import { roundUp } from "../compute/storage.ts";
import { Workspace } from "../compute/workspace.ts";
import * as layout from "../kernels/network/layout.ts";
import type { Layer } from "../model/model.ts";
import { loadRecords, type Records, type Surveyed } from "./records.ts";

/** The exports of kernels/network/propagate.ts. */
interface NetworkKernels {
  configure(...settings: number[]): void;
  propagate(order: number, count: number, isLearning: boolean, cap: number): number;
  update(scale: number, step: number, share: number, kept: number): void;
}

/** Where a layer's parameters lie in a list. */
interface Shape {
  units: number;
  first: number;
  /** From one input's weights to the next's. */
  stride: number;
  inputs: number;
}

/** One weight's place in a list, the place of its input in the model, and how that input was scaled. */
type Visitor = (index: number, place: number, centre: number, scale: number) => void;

export class Network {
  readonly records: Records;
  /** The rows to train on, in the order of the next epoch, and then those that are held back. */
  readonly order: Int32Array;
  readonly kernels: NetworkKernels;
  private readonly space: Workspace<NetworkKernels> = new Workspace(encoded);
  private readonly rows: Rows;
  private readonly shapes: Shape[] = [];
  private readonly lists: number;
  /** The length of a list of parameters, padding included. */
  readonly size: number = 0;

  /** @param delta The Huber loss's, in the user's units. */
  constructor(rows: Rows, setup: Surveyed, hidden: readonly number[], isHeldBack: (row: number) => boolean, delta = 0) {
    const { space, shapes } = this;
    const { denseColumns, sparseColumns } = rows;
    const { rowCount } = setup.survey;
    this.kernels = space.kernels;
    this.rows = rows;
    const widths = [denseColumns, ...hidden, setup.scaling.outputs];
    const strides = widths.map((units) => roundUp(units, layout.LANES));
    for (let layer = 1; layer < widths.length; layer++) {
      const extra = layer === 1 ? sparseColumns : 0;
      shapes.push({
        units: widths[layer],
        first: this.size,
        stride: strides[layer],
        inputs: widths[layer - 1] + extra,
      });
      this.size += (1 + strides[layer - 1] + extra) * strides[layer];
    }
    this.lists = space.allocate(layout.LISTS * this.size);
    const table = space.allocate(widths.length * layout.LAYER_WORDS);
    for (const [layer, units] of widths.entries()) {
      const chunk = (): number => space.allocate((layout.CHUNK * strides[layer]) / 2);
      const weights = this.lists + 8 * layout.SINGLES * this.size + 4 * (shapes[layer - 1]?.first ?? 0);
      const fields = [units, 4 * strides[layer], weights, chunk(), chunk()];
      space.words.set(fields, table / 4 + layer * layout.LAYER_WORDS);
    }
    const scratch = space.allocate(this.size - shapes[1].first + 8 * setup.scaling.outputs);
    this.order = space.wordsAt(space.allocate(rowCount / 2), rowCount);
    for (let row = 0; row < rowCount; row++) this.order[row] = row;
    this.records = loadRecords(space, rows, setup, isHeldBack);
    const last = table + 4 * layout.LAYER_WORDS * shapes.length;
    const loss = lossNames.indexOf(setup.design.loss);
    const { address, unit } = this.records;
    this.kernels.configure(table, last, this.lists, this.size, address, scratch, loss, delta / unit, sparseColumns);
  }

  list(index: number): Float64Array {
    return this.space.doublesAt(this.lists + 8 * index * this.size, this.size);
  }

  /** Has the kernels work with these parameters. */
  use(point: Float64Array): void {
    new Float32Array(this.space.buffer, this.list(layout.SINGLES).byteOffset).set(point);
  }

  shuffle(count: number, random: () => number): void {
    shuffleInto(this.order.subarray(0, count), random);
  }

  /** The weighted sum of the losses of `count` rows, from a place in the order. */
  propagate(first: number, count: number, isLearning = false, cap = Infinity): number {
    return this.kernels.propagate(this.order.byteOffset + 4 * first, count, isLearning, cap);
  }

  /** A list with a value for each real parameter, and 0 for padding and for the weights of constant columns. */
  fill(value: (layer: number, inputs: number, isBias: boolean) => number): Float64Array {
    const list = new Float64Array(this.size);
    for (const [layer, { units, first, inputs }] of this.shapes.entries()) {
      for (let unit = 0; unit < units; unit++) {
        list[first + unit] = value(layer, inputs, true);
        this.visit(layer, unit, (index) => {
          list[index] = value(layer, inputs, false);
        });
      }
    }
    return list;
  }

  /** The layers that a point stands for, the output's last, in the data's own units. */
  toLayers(point: Float64Array): Layer[] {
    return this.shapes.map(({ units, first, inputs }, layer) => {
      const [shift, size] = this.outputScale(layer);
      const intercept: number[] = [];
      const coefficients: number[][] = [];
      for (let unit = 0; unit < units; unit++) {
        intercept[unit] = shift + size * point[first + unit];
        coefficients[unit] = new Array(inputs).fill(0);
        this.visit(layer, unit, (index, place, centre, scale) => {
          coefficients[unit][place] = size * point[index] * scale || 0;
          intercept[unit] -= coefficients[unit][place] * centre;
        });
      }
      return { intercept, coefficients };
    });
  }

  /** The reverse of `toLayers`. */
  fromLayers(layers: Layer[]): Float64Array {
    const point = new Float64Array(this.size);
    for (const [layer, { intercept, coefficients }] of layers.entries()) {
      const [shift, size] = this.outputScale(layer);
      for (const [unit, run] of coefficients.entries()) {
        const bias = this.shapes[layer].first + unit;
        point[bias] = (intercept[unit] - shift) / size;
        this.visit(layer, unit, (index, place, centre, scale) => {
          point[index] = run[place] / scale / size;
          point[bias] += run[place] * centre;
        });
      }
    }
    return point;
  }

  private outputScale(layer: number): [shift: number, unit: number] {
    return layer === this.shapes.length - 1 ? [this.records.shift, this.records.unit] : [0, 1];
  }

  private visit(layer: number, unit: number, visitor: Visitor): void {
    const { first, stride, inputs } = this.shapes[layer];
    const { denseColumns, places } = this.rows;
    const { centres, scales } = this.records;
    const padding = roundUp(denseColumns, layout.LANES) - denseColumns;
    for (let input = 0; input < inputs; input++) {
      const index = first + (1 + input) * stride + unit;
      if (layer > 0) visitor(index, input, 0, 1);
      else if (scales[input] > 0)
        visitor(
          input < denseColumns ? index : index + padding * stride,
          places?.[input] ?? input,
          centres[input],
          scales[input],
        );
    }
  }
}
