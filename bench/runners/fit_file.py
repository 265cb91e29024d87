"""A file to a saved least-squares model. Its arguments are the reader, the file and the model's file."""

import json
import sys
import warnings

from sklearn.linear_model import Ridge

warnings.simplefilter("ignore")
reader, source, destination = sys.argv[1:]

if reader == "polars":
    import polars

    read = {"csv": polars.read_csv, "jsonl": polars.read_ndjson, "parquet": polars.read_parquet}[source.split(".")[-1]]
    table = read(source).to_numpy(writable=True)
    x, y = table[:, :-1], table[:, -1]
else:
    import pandas

    x = pandas.read_csv(source, engine=reader)
    y = x.pop("y")

model = Ridge(alpha=0, solver="cholesky", copy_X=False).fit(x, y)
with open(destination, "w") as file:
    json.dump({"intercept": model.intercept_, "coefficients": model.coef_.tolist()}, file)
