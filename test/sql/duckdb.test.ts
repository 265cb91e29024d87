import { afterAll } from "vitest";
import { engineSuite } from "../support/sql/engine-suite.ts";
import { openDuckDb } from "../support/sql/engines.ts";

const engine = await openDuckDb();
afterAll(engine.close);
engineSuite(engine);
