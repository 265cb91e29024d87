/** The address of the double at `index` in a list. */
export function at(list: usize, index: i32): usize {
  return list + ((<usize>index) << 3);
}

export function get(list: usize, index: i32): f64 {
  return load<f64>(at(list, index));
}

export function set(list: usize, index: i32, value: f64): void {
  store<f64>(at(list, index), value);
}

export function add(list: usize, index: i32, value: f64): void {
  set(list, index, get(list, index) + value);
}

/** The doubles at `index` and the one after. */
export function getPair(list: usize, index: i32): v128 {
  return v128.load(at(list, index));
}

export function setPair(list: usize, index: i32, value: v128): void {
  v128.store(at(list, index), value);
}

export function addPair(list: usize, index: i32, value: v128): void {
  setPair(list, index, f64x2.add(getPair(list, index), value));
}

export function wordAt(list: usize, index: i32): usize {
  return list + ((<usize>index) << 2);
}

export function word(list: usize, index: i32): i32 {
  return load<i32>(wordAt(list, index));
}

export function setWord(list: usize, index: i32, value: i32): void {
  store<i32>(wordAt(list, index), value);
}

export function address(list: usize, index: i32): usize {
  return load<usize>(wordAt(list, index));
}

export function clear(list: usize, count: i32): void {
  for (let index = 0; index < count; index += 2) setPair(list, index, f64x2.splat(0));
}
