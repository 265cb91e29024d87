export { firstFreeByte, powerTable } from "../text/decimal";
export { scanColumns, scanRecord, setDialect } from "../text/delimited";
export { scanLibsvm } from "../text/libsvm";
export { reportTable } from "../text/report";
