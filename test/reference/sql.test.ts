import { afterAll } from "vitest";
import { openDuckDb } from "../support/sql/engines.ts";
import { referenceSuite } from "../support/sql/reference-suite.ts";

const engine = await openDuckDb();
afterAll(engine.close);
referenceSuite(engine);
