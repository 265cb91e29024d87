export { powerTable } from "../text/decimal";
export { scanColumns, scanRecord, setDialect } from "../text/delimited";
export { scanJsonLines } from "../text/json-lines";
export { scanLibsvm } from "../text/libsvm";
export { startListing } from "../text/listing";
export { reportTable } from "../text/report";
export { joinLines } from "../text/write";
