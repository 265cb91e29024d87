import { isFullBuild } from "../base/build.ts";
import { FallLineError } from "../base/error.ts";
import { type LossName, lossNames } from "../base/options.ts";
import { addTo, copy, range, zeros } from "../base/vector.ts";
import * as layout from "../kernels/layout.ts";
import { readLoss, readMedian, readMoments, readProducts, readSandwich, whitened } from "./answers.ts";
import { keptRows, maskRows, readBlock } from "./blocks.ts";
import { type Pass, runPass } from "./pass.ts";
import { threadsFor } from "./pool.ts";
import type * as requests from "./requests.ts";
import type { Rows } from "./rows.ts";
import { blockRows, entriesPerRow, inOrder, sampled, shuffled } from "./schedule.ts";
import { roundUp, Storage } from "./storage.ts";

type Request = Exclude<requests.Request, requests.RowsRequest>;

/** How a kernel is to run for a request. */
interface Plan {
  kernel: number;
  /** The length of its sums, past the totals. */
  length: number;
  /** About how many multiplications a row takes. */
  work: number;
  read(sums: Float64Array): requests.Answer;
  room?: number;
  fields?: number[];
  lists?: Pass["lists"];
  combine?: Pass["combine"];
}

interface StoredFrame {
  asked: requests.Frame;
  frame: requests.Frame;
  shift: Float64Array;
  scale: Float64Array;
}

/** Answers requests by running kernels over rows. */
export class RowSource {
  readonly costs: requests.Costs;
  private rows: Rows;
  private readonly storage: Storage;
  private readonly loss: number;
  private readonly outputs: number;
  private readonly threads: number | undefined;
  private isChecked = false;
  private last: StoredFrame | undefined;

  constructor(rows: Rows, loss: LossName, outputs: number, threads: number | undefined) {
    this.costs = { rowCount: rows.count, entriesPerRow: entriesPerRow(rows), isRemote: false };
    this.rows = rows;
    this.storage = new Storage(rows);
    this.loss = lossNames.indexOf(loss);
    this.outputs = outputs;
    this.threads = threads;
  }

  answer(request: requests.Request): requests.Answer {
    if (request.kind === "rows") return this.masked(request);
    const { pass, plan, threads } = this.prepare(request);
    return plan.read(
      runPass(pass, 0, pass.schedule.blocks, threads, request.kind === "epoch" ? request.state : undefined),
    );
  }

  private masked({ keep }: requests.Request): Rows {
    return keep ? maskRows(this.rows, keep) : this.rows;
  }

  /** A fit keeps to one frame for many passes, and with millions of columns, laying it out costs as much as one. */
  private stored(asked: requests.Frame): StoredFrame {
    const { storage, last } = this;
    if (last && (asked === last.asked || asked === last.frame)) return last;
    const frame = storage.applied(asked);
    this.last = {
      asked,
      frame,
      shift: storage.store(frame.shift).subarray(0, storage.width),
      scale: storage.store(frame.scale),
    };
    return this.last;
  }

  /** The pass that answers a request. */
  prepare(request: Request): { pass: Pass; plan: Plan; threads: number } {
    const { storage, outputs } = this;
    // A pass for the loss is followed by several more, which repay keeping the terms that a table has to work out.
    if (request.kind === "loss" && !request.sample) this.rows = keptRows(this.rows);
    const rows = this.masked(request);
    const { frame, shift, scale } = this.stored(request.frame ?? this.typicalFrame(rows));
    const plan = this.plan(request, frame);
    const combine = plan.combine ?? "add";
    const size = blockRows(
      rows,
      combine === "serial" ? 0 : Math.max((16 * plan.length) / plan.work, Math.sqrt(plan.length)),
    );
    const { sample, parameters, delta = 0 } = request as Partial<requests.LossRequest>;
    let schedule = isFullBuild && sample ? sampled(rows, size, sample) : inOrder(rows, size);
    if (request.kind === "epoch")
      schedule = shuffled(rows, size, request.seed, request.state[layout.IS_ANCHORED] === 1);
    const lists: Pass["lists"] = plan.lists ?? [];
    lists.push([layout.SHIFT, shift], [layout.SCALE, scale]);
    if (parameters) lists.push([layout.PARAMETERS, storage.store(parameters, outputs, frame.scale)]);
    const fields = [layout.KERNEL, plan.kernel, layout.LOSS, this.loss, layout.OUTPUTS, outputs];
    fields.push(layout.DENSE_COLUMNS, rows.denseColumns, layout.SPARSE_COLUMNS, rows.sparseColumns);
    fields.push(layout.WIDTH, storage.width, layout.STRIDE, storage.stride);
    if (plan.fields) fields.push(...plan.fields);
    const chunkLists = (layout.ROW_LISTS + layout.OUTPUT_LISTS * outputs) * layout.CHUNK;
    const scaledBlock =
      combine === "serial" ? Math.min(schedule.runRows * schedule.runsPerBlock, rows.count) * (storage.width + 1) : 0;
    const pass: Pass = {
      rows,
      schedule,
      fields,
      lists,
      delta,
      room: chunkLists + 2 * storage.width + 4 + (plan.room ?? 0) + scaledBlock,
      length: combine === "serial" ? plan.length : (layout.TOTALS + plan.length) * (combine === "add" ? 1 : 2),
      combine,
    };
    const isShared = isFullBuild && schedule.blocks > 1;
    return { pass, plan, threads: isShared ? threadsFor(plan.work * rows.count * (sample ?? 1), this.threads) : 1 };
  }

  private plan(request: Request, frame: requests.Frame): Plan {
    const { storage, outputs } = this;
    const { stride, width } = storage;
    const entries = this.costs.entriesPerRow + 2;
    const linear = 8 * (entries + 16);
    const square = linear + entries ** 2 / 2;
    const panels = (columns: number): number => (columns / 4) * (layout.PANEL / 8);
    switch (request.kind) {
      case "moments": {
        const read = (sums: Float64Array): requests.Answer => readMoments(storage, frame, this.checked(sums, request));
        return { kernel: layout.MOMENTS_KERNEL, length: 4 * stride, work: linear, read };
      }
      case "products": {
        const { extended = false } = request;
        return {
          kernel: extended ? layout.EXTENDED_PRODUCTS_KERNEL : layout.PRODUCTS_KERNEL,
          length: stride ** 2,
          work: square * (extended ? 12 : 1),
          room: panels(width),
          combine: extended ? "add-extended" : "add",
          read: (sums) => readProducts(storage, frame, this.checked(sums, request), extended),
        };
      }
      case "residuals": {
        const combination = zeros(2 * stride);
        combination.set(storage.store(request.combination));
        combination.set(storage.store(request.remainders), stride);
        function read(sums: Float64Array): requests.Answer {
          const half = sums.length / 2;
          for (let index = 0; index < half; index++) sums[index] += sums[half + index];
          return { squares: sums[layout.VALUE], products: storage.load(sums, layout.TOTALS, storage.places.length) };
        }
        const lists: Pass["lists"] = [[layout.PARAMETERS, combination]];
        return {
          kernel: layout.RESIDUALS_KERNEL,
          length: stride,
          work: 4 * linear,
          room: layout.RESIDUAL_ROWS * (2 * width + 4),
          lists,
          combine: "add-extended",
          read,
        };
      }
      case "loss": {
        const isSoftmax = outputs > 1 && this.loss === layout.LOGISTIC;
        const matrices = !request.withCurvature ? 0 : isSoftmax ? (outputs * (outputs - 1)) / 2 : outputs;
        return {
          kernel: layout.LOSS_KERNEL,
          length: outputs * stride + matrices * stride ** 2,
          work: outputs * linear + matrices * square,
          room: matrices > 0 ? panels(width) : 0,
          fields: [layout.WITH_CURVATURE, matrices, layout.WITH_SATURATED, request.withSaturated ? 1 : 0],
          read: (sums) => readLoss(storage, request, this.checked(sums, request), isSoftmax),
        };
      }
      case "sandwich": {
        const size = roundUp(request.size, 4);
        const rows = storage.store(request.whitening, request.size);
        const whitening = zeros(stride * size).map(
          (_, index) => rows[(index % size) * stride + Math.floor(index / size)] ?? 0,
        );
        const plan: Plan = {
          kernel: layout.SANDWICH_KERNEL,
          length: size ** 2,
          work: linear + size * (size + 2 * entries),
          room: size + panels(size),
          fields: [layout.WHITENED_WIDTH, size, layout.WITH_LEVERAGE, request.withLeverage ? 1 : 0],
          lists: [[layout.WHITENING, whitening]],
          read: (sums) => ({ matrix: readSandwich(sums, request.size, size), lone: sums[layout.VALUE] }),
        };
        // A whitened row is dense, so rows of few entries are better summed as they are.
        if (!(isFullBuild && request.isSound && size > 4 * entries && this.costs.rowCount > 20 * size)) return plan;
        plan.fields?.push(layout.IS_UNWHITENED, 1);
        const read = (sums: Float64Array): requests.Answer => ({
          matrix: whitened(request.whitening, storage.loadMatrix(sums, layout.TOTALS, storage.places.length - 1)),
          lone: sums[layout.VALUE],
        });
        return { ...plan, length: stride ** 2, work: square + size * entries, read };
      }
      case "median":
        return { kernel: layout.HISTOGRAM_KERNEL, length: 2 * layout.HISTOGRAM_BINS, work: linear, read: readMedian };
      case "epoch": {
        const { length } = request.state;
        return { kernel: layout.STOCHASTIC_KERNEL, length, work: 2 * outputs * linear, combine: "serial", read: copy };
      }
    }
  }

  /** Input is not checked on its way in: a value that is not finite spoils a sum, and only then is it looked for. */
  private checked(sums: Float64Array, { sample }: { sample?: number }): Float64Array {
    if (this.isChecked) return sums;
    let spoilt = 0;
    for (let index = 0; index < sums.length; index++) spoilt += sums[index] * 0;
    if (spoilt !== 0) this.rows.checkFinite();
    this.isChecked = !sample;
    if (sample || sums[layout.USED_ROWS] > 0) return sums;
    throw new FallLineError("too-few-rows", "No rows are left to fit. Give more rows, or hold fewer out.");
  }

  /** Each shift is the middle value of three rows, so that a constant column becomes exactly 0, and one outlier is no harm. */
  private typicalFrame(rows: Rows): requests.Frame {
    const { places } = this.storage;
    const { denseColumns } = rows;
    const count = Math.min(rows.count, 8);
    const { dense, targets, offsets, weights } = readBlock(rows, 0, count);
    const [one, two = one, three = one] = range(count).filter((row) => weights[row] > 0);
    function typical(values: Float64Array, first: number, step: number): number {
      const [a, b, c] = [values[first + one * step], values[first + two * step], values[first + three * step]];
      return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c)) || 0;
    }
    const shift = zeros(places.length);
    for (let column = 0; column < places.length; column++) {
      if (places[column] < denseColumns) shift[column] = typical(dense, places[column], denseColumns);
    }
    shift[places.length - 1] = typical(this.loss > layout.HUBER ? targets : addTo(targets, -1, offsets), 0, 1);
    return { shift, scale: zeros(places.length).fill(1) };
  }
}
