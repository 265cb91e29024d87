import { extendedProducts, residuals } from "./extended";
import {
  EXTENDED_PRODUCTS_KERNEL,
  HISTOGRAM_KERNEL,
  KERNEL,
  LOSS_KERNEL,
  MOMENTS_KERNEL,
  PRODUCTS_KERNEL,
  RESIDUALS_KERNEL,
  SANDWICH_KERNEL,
  STOCHASTIC_KERNEL,
  SUM_COUNT,
  SUMS,
} from "./layout";
import { addPair, address, clear, getPair, word } from "./memory";
import { moments } from "./moments";
import { objective } from "./objective";
import { products } from "./products";
import { histogram, sandwich } from "./spread";
import { stochastic } from "./stochastic";

/** Runs a task's kernel on its block. */
export function run(task: usize): void {
  const kernel = word(task, KERNEL);
  clear(address(task, SUMS), word(task, SUM_COUNT));
  if (kernel === MOMENTS_KERNEL) moments(task);
  if (kernel === PRODUCTS_KERNEL) products(task);
  if (kernel === EXTENDED_PRODUCTS_KERNEL) extendedProducts(task);
  if (kernel === RESIDUALS_KERNEL) residuals(task);
  if (kernel === LOSS_KERNEL) objective(task);
  if (kernel === SANDWICH_KERNEL) sandwich(task);
  if (kernel === HISTOGRAM_KERNEL) histogram(task);
  if (kernel === STOCHASTIC_KERNEL) stochastic(task);
}

export function addSums(total: usize, sums: usize, count: i32): void {
  for (let index = 0; index < count; index += 2) addPair(total, index, getPair(sums, index));
}
