export type { Query } from "./database.ts";
export { fitSql } from "./fit-sql.ts";
export type { SqlOptions } from "./options.ts";
export type { DialectName } from "./spelling/dialects.ts";
export { type ToSqlOptions, toSql } from "./to-sql.ts";
