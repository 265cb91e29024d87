import { expect, test } from "vitest";
import { checkLevel, criticalValue, fTail, twoSidedTail } from "../../src/statistics/distributions.ts";

// Expected values are R's, from pt, pnorm, pf, qt and qnorm.

test.each([
  [2.5, 7, 0.0409922185857529],
  [-30, 1000, 1.53746874440451e-141],
  [1e10, 3, 2.20531558168715e-30],
  [37, 1e7, 1.2001212322638e-299],
  [1, Infinity, 0.317310507862914],
  [-30, Infinity, 9.81342785429637e-198],
  [0, 4, 1],
])("t = %d on %d degrees has the p-value %d", (statistic, degrees, expected) => {
  expect(twoSidedTail(statistic, degrees) / expected).toBeCloseTo(1, 9);
});

test.each([
  [0.5, 2, 10, 0.620921323059155],
  [3, 7, 1e6, 0.00377039870314048],
  [1e4, 50, 30, 1.17942796403643e-53],
])("F = %d on %d and %d degrees has the p-value %d", (value, numerator, denominator, expected) => {
  expect(fTail(value, numerator, denominator) / expected).toBeCloseTo(1, 9);
});

test.each([
  [0.95, 1, 12.7062047361747],
  [0.5, 5, 0.726686843800423],
  [0.999, 30, 3.64595863504202],
  [0.95, 1e7, 1.95996422176721],
  [0.95, Infinity, 1.95996398454005],
])("a share %d of t on %d degrees lies within %d", (level, degrees, expected) => {
  expect(criticalValue(level, degrees)).toBeCloseTo(expected, 9);
});

test.each([95, 0, 1, Number.NaN, "0.9", null])("the level %s is refused", (level) => {
  expect(() => checkLevel(level)).toThrow(/`level`.*0\.95/);
});
