"""Times one job of a Python peer's. Its arguments are the job's file and the timing's. case.ts describes both."""

import importlib
import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np

# Whether a fit has converged is for the neutral routine to say.
warnings.simplefilter("ignore")

job = json.loads(Path(sys.argv[1]).read_text())
data, files, options = job["data"], job["files"], job.get("options", {})
rows, columns, levels = data["rows"], data["columns"], data.get("levels", [])
y = np.fromfile(files["y"])


def read_inputs():
    x = np.fromfile(files["x"])
    if "indices" in files:
        from scipy.sparse import csr_matrix

        structure = [np.fromfile(files[name], np.int32) for name in ("indices", "indptr")]
        return csr_matrix((x, *structure), shape=(rows, columns))
    x = x.reshape(rows, columns)
    if job.get("input") == "columns":
        import pandas as pd

        frame = pd.DataFrame(x, columns=[f"x{column + 1}" for column in range(columns)])
        codes = np.fromfile(files["codes"], np.int32).reshape(rows, -1)
        for category, count in enumerate(levels):
            labels = [f"level{level:04}" for level in range(count)]
            frame[f"c{category + 1}"] = pd.Categorical.from_codes(codes[:, category], labels)
        return frame
    if job.get("input") == "column-major":
        return np.asfortranarray(x)
    return x.astype(np.float32) if job.get("input") == "float32" else x


def standardize(x):
    """In place, which takes a fraction of StandardScaler's time."""
    means = np.ones(rows) @ x / rows
    x -= means
    spreads = np.sqrt(np.einsum("ij,ij->j", x, x) / rows)
    x *= 1 / spreads
    return means, spreads


def estimator():
    module, name = job["call"].rsplit(".", 1)
    make = getattr(importlib.import_module(module), name)

    def fit(x):
        model = make(**options).fit(x, y)
        return model.intercept_, model.coef_

    if job.get("predict"):
        return make(**options).fit(inputs, y).predict
    return fit


def perceptron():
    from sklearn.neural_network import MLPRegressor

    return lambda x: MLPRegressor(alpha=0, random_state=0, **options).fit(x, y)


def lasso_path():
    from sklearn.linear_model import lasso_path

    # scikit-learn halves the squared loss.
    alphas = np.array(job["strengths"]) / 2
    return lambda x: (y.mean(), lasso_path(x, y - y.mean(), alphas=alphas, **options)[1].T)


def huber_lbfgs():
    from scipy.optimize import minimize

    def objective(parameters, x):
        residuals = x @ parameters[1:] + parameters[0] - y
        clipped = np.clip(residuals, -options["delta"], options["delta"])
        return clipped @ (2 * residuals - clipped) / rows, np.append(clipped.sum(), clipped @ x) * 2 / rows

    def fit(x):
        start = np.zeros(columns + 1)
        found = minimize(objective, start, (x,), "L-BFGS-B", jac=True, options={"ftol": options["ftol"], "maxcor": 50})
        return found.x[0], found.x[1:]

    return fit


def ols_summary():
    from statsmodels.api import OLS, add_constant

    def fit(x):
        result = OLS(y, add_constant(x, has_constant="add")).fit(**options)
        result.summary()
        return result.params[0], result.params[1:]

    return fit


def formula_summary():
    from statsmodels.formula.api import ols

    formula = "y ~ " + " + ".join(inputs.columns)
    inputs["y"] = y

    def fit(frame):
        result = ols(formula, frame).fit(**options)
        result.summary()
        # The formula puts the levels of categories before the numbers.
        return result.params.iloc[0], np.roll(result.params.to_numpy()[1:], columns)

    return fit


def status_megabytes(field):
    return int(Path("/proc/self/status").read_text().split(field + ":")[1].split()[0]) * 1024 / 1e6


inputs = read_inputs()
y = y.astype(np.float32) if job.get("input") == "float32" else y
means, spreads = standardize(inputs) if job.get("scale") == "free" else (0, 1)
calls = {call.__name__: call for call in (perceptron, lasso_path, huber_lbfgs, ols_summary, formula_summary)}
call = calls.get(job["call"], estimator)()

# A peer may overwrite its input, which is put back with the clock stopped.
overwrites = job.get("scale") == "timed" or options.get("copy_X") is False
original = inputs.copy(order="K") if overwrites and isinstance(inputs, np.ndarray) else None


def timed_call():
    global means, spreads
    if original is not None:
        np.copyto(inputs, original)
    start = time.perf_counter()
    if job.get("scale") == "timed":
        means, spreads = standardize(inputs)
    result = call(inputs)
    seconds.append(time.perf_counter() - start)
    return result


seconds = []
Path("/proc/self/clear_refs").write_text("5")
before = status_megabytes("VmRSS")
result = timed_call()
megabytes = status_megabytes("VmHWM") - before

repeats, later = job["repeats"], 0
while seconds[0] + later < repeats["mostSeconds"] and (
    len(seconds) <= repeats["calls"] or later < repeats["leastSeconds"]
):
    timed_call()
    later += seconds[-1]

if job.get("predict"):
    answer = {"predictions": result[: job["predictions"]].tolist()}
elif job["call"] == "perceptron":
    answer = {"predictions": result.predict(inputs[: job["predictions"]]).tolist()}
else:
    coefficients = np.atleast_2d(result[1]) / spreads
    runs = np.column_stack([result[0] - (coefficients * means).sum(axis=1), coefficients])
    answer = {"parameters": runs.tolist() if "strengths" in job else [runs.ravel().tolist()]}
Path(sys.argv[2]).write_text(json.dumps({"seconds": seconds, "megabytes": megabytes, "answer": answer}))
